"""For many labels: which cases have each label, and each model's score or prediction for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Mask

from .. import conventions as known
from ..errors import counted, listed, quoted
from ..formats.extraction import Loaded
from ..formats.first_pass import LINE
from ..labels import SEPARATOR, as_set, cells_as_text, key, natural_order, polarity, recode, spellings, tidy
from ..limits import MAX_CLASSES
from ..model import Label, Model, ScoreColumn
from ..plan import Layout, Output, Plan, Shape
from ..recognise.many_labels import label_of
from . import one_label
from .class_order import check_label_order
from .models import Judged
from .rows import Rows, with_arrays
from .scores import read_scores

_BY_LABEL = (Shape.LABELS, Shape.NAMED)
_NO_ANSWER = known.IGNORE_LABELS | known.MISSING | known.MISSING_BESIDE_TWO_CLASSES | known.MISSING_OR_CLASS


@dataclass(frozen=True, eq=False)
class Indicators:
    by_label: Mapping[str, Array]  # 1 where a case has the label, 0 where not, and -1 where that is not known
    present: Mask  # where it is known for every label

    def of(self, label: str) -> Array:
        found = next((values for name, values in self.by_label.items() if key(name) == key(label)), None)
        return self.present.astype(np.int8) - 1 if found is None else found

    def as_classes(self, name: str) -> pl.Series | None:
        """Where each case has exactly one label, as with one-hot vectors."""
        total, places = np.zeros((2, len(self.present)), np.int16)
        for place, values in enumerate(self.by_label.values()):
            total += values
            places[values == 1] = place
        if (total[self.present] != 1).any():
            return None
        places[~self.present] = len(self.by_label)
        return pl.Series(name, [*self.by_label, None]).gather(places)


def has_sets_further_down(rows: Rows) -> bool:
    """The first rows may all have one label, as in a sorted file."""
    plan = rows.plan
    cells = rows.cells(plan.label_request(plan.truth.name))
    if not isinstance(cells.dtype, pl.Categorical) or any(each.shape not in _BY_LABEL for each in plan.outputs):
        return False
    distinct = replace(plan.truth, cells=cells.dtype.categories.to_series().head(10 * MAX_CLASSES))
    return distinct.text.str.contains(SEPARATOR).any() and distinct.separator == SEPARATOR


def restore_empty_sets(plan: Plan, loaded: Loaded) -> None:
    """In a file that has nothing but sets, a row of empty cells is a case with no label, and not a blank row."""
    table, *others = plan.files.tables
    if others or not table.is_grid or plan.truth.is_list or len(table.columns) > 1 + len(plan.roles["predicted"]):
        return
    rows = plan.files.scan(0, table.columns)
    empty = rows.filter(pl.all_horizontal(pl.exclude(LINE).fill_null("").str.strip_chars() == ""))[LINE].to_numpy()
    empty = np.setdiff1d(empty, table.short_rows()[0]) if table.short_rows else empty
    within = empty[empty < loaded.frame[LINE].max()]
    if len(lines := within if len(empty) > 2 * len(within) + 1 else empty):  # a spreadsheet may trail off in them
        loaded.frame = pl.concat([loaded.frame, pl.DataFrame({LINE: lines})], how="diagonal").sort(LINE)
        loaded.notes.append(
            f"With every cell empty, {counted(len(lines))} counted as having no label, true or predicted."
        )


def judge(rows: Rows) -> Judged:
    plan = rows.plan
    if plan.layout == Layout.COLUMNS:
        truth = _from_columns({label_of(column): column.name for column in plan["truth"]}, rows)
    else:
        truth = _from_cells(plan.truth.name, rows)
    said = {output.name: _predicted(output, rows) for output in plan.outputs if not output.score_requests}
    classes = {name: indicators.as_classes(name) for name, indicators in {**said, plan.truth.name: truth}.items()}
    if all(cells is not None for cells in classes.values()) and all(each.shape != Shape.FLAGS for each in plan.outputs):
        found = {name: cells for name, cells in classes.items() if cells is not None}
        labelled = {name: rows.cells(plan.label_request(name)) for name in plan.roles["predicted"]}
        return one_label.judge(rows, found[plan.truth.name], labelled | found)

    scores = {output.name: _scores(output, truth, rows) for output in plan.outputs if output.name not in said}
    named = [
        *(label for each in said.values() for label in each.by_label),
        *(label for each in scores.values() for label in each),
    ]
    names = list({key(name): name for name in [*named, *truth.by_label]}.values())
    names = list(truth.by_label) if plan.layout == Layout.COLUMNS else natural_order(names)
    models = {name: [_model(output, name, said, scores) for output in plan.outputs] for name in names}
    truths = {name: truth.of(name) for name in names}
    has_truth = np.logical_or.reduce([values >= 0 for values in truths.values()])
    is_judged = np.zeros(len(has_truth), bool)
    for name in names:
        is_known = (truths[name] >= 0) | ~has_truth  # a row that has no truth at all keeps its scores, for a trend
        models[name] = [_only_where(is_known, model) for model in models[name]]
        has_output = np.logical_or.reduce(list(map(_has_output, models[name])))
        if not (has_output & has_truth).any():
            raise InputError(f"No row has both a truth and a model's output for the label {quoted(name)}.")
        is_judged |= has_output
    rows.require_truth(has_truth)
    rows.require(is_judged, "no label has both its truth and a model's output")
    rows.settle()
    labels = {
        name: Label(
            rows.among(np.where(has_truth, truths[name].clip(min=0), np.int8(-1))),
            tuple(with_arrays(model, lambda values, _: rows.among(values)) for model in models[name]),
        )
        for name in names
    }
    first = labels[names[0]]
    return Judged((f"not {names[0]}", names[0]), first.truth, first.models, labels)


def _only_where(is_known: Mask, model: Model) -> Model:
    """Where one label lacks its truth, no model scores it, so that only that label leaves the row out."""
    return with_arrays(
        model, lambda values, gap: np.where(is_known & np.isfinite(values), values, values.dtype.type(gap))
    )


def _has_output(model: Model) -> Mask:
    return ~np.isnan(model.score.values) if model.score else np.asarray(model.predicted) >= 0


def _predicted(output: Output, rows: Rows) -> Indicators:
    if output.predicted:
        return _from_cells(output.predicted, rows)
    return _from_columns(dict(zip(output.classes, output.columns, strict=True)), rows)


def _from_columns(columns: Mapping[str, str], rows: Rows) -> Indicators:
    by_label = {}
    for label, name in columns.items():
        spelled = spellings(rows.cells(rows.plan.label_request(name)))
        if others := [text for text in spelled.names() if polarity(text) is None and text not in _NO_ANSWER]:
            raise InputError(f"{quoted(name)} should say yes or no for one label, but holds {listed(others, 3)}.")
        by_label[label] = recode(
            spelled.codes, [{True: 1, False: 0, None: -1}[polarity(text)] for text in spelled.texts]
        )
    return Indicators(by_label, np.logical_and.reduce([values >= 0 for values in by_label.values()]))


def _from_cells(name: str, rows: Rows) -> Indicators:
    """An empty cell is the empty set; but among vectors or lists, which have their own way to say that, it is a gap."""
    column = rows.plan.files.columns[name]
    spelled = spellings(cells_as_text(rows.cells(rows.plan.label_request(name))))
    sets = [as_set(text, column.separator or rows.plan.truth.separator or SEPARATOR) for text in spelled.texts]
    is_present = [bool(text.strip()) or not column.is_list for text in spelled.texts]
    if column.holds_indicators:
        width = len(column.set_labels)
        is_present = [len(items) == width and None not in map(polarity, items) for items in sets]
        sets = [tuple(str(place) for place, item in enumerate(items) if polarity(item)) for items in sets]
    is_present = [
        present and key(text) not in known.MISSING - {""}
        for present, text in zip(is_present, spelled.texts, strict=True)
    ]
    holders: dict[str, list[int]] = {label: [] for label in column.set_labels if column.holds_indicators}
    names = {label: label for label in holders}
    occurs = np.bincount(spelled.codes, minlength=len(sets)) > 0
    for code in np.flatnonzero(occurs & is_present).tolist():
        for item in sets[code]:
            holders.setdefault(key(item), []).append(code)
            names.setdefault(key(item), tidy(item))
    if len(names) > MAX_CLASSES:
        raise InputError(f"{quoted(name)} has {len(names):,} different labels; the limit is {MAX_CLASSES:,}.")
    if len(names) * len(spelled.codes) > (most := rows.plan.files.tables[column.file].max_cells):
        raise InputError(f"The rows times the {len(names):,} labels of {quoted(name)} pass the limit of {most:,}.")
    by_label = {
        names[label]: np.where(is_present, np.isin(np.arange(len(sets)), codes), -1).astype(np.int8)[spelled.codes]
        for label, codes in holders.items()
    }
    return Indicators(by_label, np.array(is_present)[spelled.codes])


def _scores(output: Output, truth: Indicators, rows: Rows) -> dict[str, ScoreColumn]:
    scores, labels = read_scores(output, rows), list(truth.by_label)
    names: Iterable[str] = scores.classes
    if not names:
        width, column = len(scores.columns), quoted(output.columns[0])
        if rows.plan.layout != Layout.COLUMNS and all(label.isdecimal() and int(label) < width for label in labels):
            names = map(str, range(width))
        elif width == len(labels):
            names = labels if rows.plan.layout == Layout.COLUMNS else sorted(labels)  # as MultiLabelBinarizer sorts
            check_label_order(scores, {name: truth.by_label[name] for name in names})
            rows.loaded.notes.append(
                f"The scores in {column} name no label; they were taken to be for {listed(names)}."
            )
        else:
            raise InputError(f"{column} has {width:,} scores in each row, but there are {len(labels):,} labels.")
    return dict(zip(names, scores.columns, strict=True))


def _model(
    output: Output, label: str, said: Mapping[str, Indicators], scores: Mapping[str, Mapping[str, ScoreColumn]]
) -> Model:
    if output.name in said:
        column = output.predicted or dict(zip(output.classes, output.columns, strict=True)).get(label)
        return Model(output.name, predicted=said[output.name].of(label), predicted_column=column)
    found = next((column for name, column in scores[output.name].items() if key(name) == key(label)), None)
    if found is None:
        raise InputError(f"{quoted(output.name)} has scores for some labels, but none for {quoted(label)}.")
    return Model(output.name, score=found)
