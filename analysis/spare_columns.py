"""The columns that describe the cases, as opposed to ids, free text, and the truth and the scores in any guise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array
from cutline.metrics.slices.association import shared_with_score
from cutline.metrics.slices.features import MOST_LEVELS, Feature, Outputs
from cutline.metrics.slices.segments import Term
from cutline.predictions.conventions import INDEX_NAMES
from cutline.predictions.groups import MISSING_GROUP, are_codes, as_groups
from cutline.predictions.model import Categories, Predictions
from cutline.predictions.names import is_called, mentions, says_id, says_output

from .analysis import Analysis
from .conditions import Condition, edge_text, filter_columns
from .memo import Memo

MOST_COLUMNS = 300
MOST_CELLS = 100_000_000  # rows times columns, as the columns are read into memory
_FEWEST_COLUMNS = 20
_SLOW_CELLS = 500_000
_SAMPLE = 10_000
_FEW_VALUES = 20
_LONGEST_LABEL = 100
_RESULT_ROLES = ("truth", "score", "a score", "confidence", "predicted")
_ERROR_WORDS = frozenset({"error", "err", "abserror", "residual", "resid", "loss", "logloss", "brier", "correct"})
_FOLLOWS, _FOLLOWS_CLOSELY = 0.2, 0.7  # the score: enough beside a telling name, and enough beside values from 0 to 1

ID = "an id or free text"
DERIVED = "derived from the truth or the score"
OTHER_OUTPUT = "another score, or its error"
CONSTANT = "one value only"
UNREADABLE = "not one number or label in each row"
PAST_LIMIT = "past the number of columns searched"


@dataclass(frozen=True, eq=False)
class SpareColumn:
    name: str
    feature: Feature  # for every row of the predictions
    labels: tuple[str, ...] = ()  # by code

    def condition(self, term: Term) -> Condition:
        if term.operator == "missing":
            return Condition(self.name, "=", "")
        if term.operator == "=":
            label = self.labels[int(term.value)]
            return Condition(self.name, "=", "" if label == MISSING_GROUP else label)
        return Condition(self.name, term.operator, edge_text(term.value, is_date=self.feature.is_date))


@dataclass(frozen=True, eq=False)
class SpareColumns:
    usable: list[SpareColumn]
    left_out: dict[str, str]  # the reason, by column


def spare_names(predictions: Predictions) -> list[str]:
    """Without reading any: the columns that have no part in the result itself."""
    choices = predictions.choices
    taken = {choices.truth, choices.weight, choices.count, choices.id, choices.model}
    taken |= {
        *(choices.scores or ()),
        *(choices.predicted or ()),
        predictions.split.column if predictions.split else None,
    }
    taken |= {role.column for role in predictions.roles if role.role.startswith(_RESULT_ROLES)}
    for model in (*predictions.models, *(model for label in predictions.labels.values() for model in label.models)):
        scores = (model.score, model.confidence, *model.class_scores.values())
        taken |= {model.predicted_column, *(score.column for score in scores if score)}
    return [name for name in filter_columns(predictions) if name not in taken]


def is_slow_to_survey(predictions: Predictions) -> bool:
    """Whether a reader would notice the wait for `spare_columns`, and for a search of them."""
    return predictions.rows * len(spare_names(predictions)) >= _SLOW_CELLS


def lasting_memo(analysis: Analysis) -> Memo:
    """For what does not depend on the rows in view."""
    return analysis.many_class.memo if analysis.positive is None else analysis.on_every_row.memo


def spare_columns(analysis: Analysis, names: Sequence[str] = ()) -> SpareColumns:
    """Of these spare columns, or of them all."""
    names = tuple(names or spare_names(analysis.predictions))
    return lasting_memo(analysis)((_surveyed, names), lambda: _surveyed(analysis, names))


def _surveyed(analysis: Analysis, names: Sequence[str]) -> SpareColumns:
    predictions = analysis.predictions
    limit = min(MOST_COLUMNS, max(_FEWEST_COLUMNS, MOST_CELLS // predictions.rows))
    predictions.table.frame(name for name in names[:limit] if not _is_in_hand(predictions, name))  # in one pass
    rows, outputs = _sampled_outputs(analysis)
    found = SpareColumns([], {})
    for name in names[:limit]:
        column = _read(predictions, name)
        if isinstance(column, str):
            found.left_out[name] = column
        elif outputs.determine(sample := column.feature.take(rows)):
            found.left_out[name] = DERIVED
        elif _is_other_output(name, sample, outputs):
            found.left_out[name] = OTHER_OUTPUT
        else:
            found.usable.append(column)
    found.left_out.update(dict.fromkeys(names[limit:], PAST_LIMIT))
    return found


def _is_other_output(name: str, feature: Feature, outputs: Outputs) -> bool:
    """That a model misses the cases which another model also scores low says nothing about the cases."""
    if says_output(name) or mentions(name, _ERROR_WORDS):
        return shared_with_score(feature, outputs) > _FOLLOWS
    is_share = feature.is_ordered and not ((feature.values < 0) | (feature.values > 1)).any()
    return is_share and shared_with_score(feature, outputs) > _FOLLOWS_CLOSELY


def _sampled_outputs(analysis: Analysis) -> tuple[Array, Outputs]:
    truth = analysis.predictions.truth
    if analysis.positive is not None:
        scale = analysis.on_every_row
        rows = scale.rows_at(_evenly_from(scale.truth))
        return rows, Outputs(truth[rows] == scale.positive, (truth[rows],), scale.all_values[rows])
    judged = analysis.many_class
    is_wrong = judged.truth != judged.predicted
    places = _evenly_from(is_wrong)
    confidence = None if judged.confidence is None else judged.confidence[places]
    answers = (judged.truth[places], judged.predicted[places])
    rows = places if isinstance(judged.rows, slice) else judged.rows[places]
    return rows, Outputs(is_wrong[places], answers, confidence)


def _evenly_from(side: Array) -> Array:
    """Places on both sides, in random order, so that a rare side is seen."""
    rng = np.random.default_rng(0)
    sides = (np.flatnonzero(side), np.flatnonzero(~side))
    return rng.permutation(np.concatenate([rng.choice(own, min(len(own), _SAMPLE), replace=False) for own in sides]))


def _is_in_hand(predictions: Predictions, name: str) -> bool:
    """Its role holds all that the search needs, so the file need not be read again."""
    if name == predictions.choices.time and predictions.times is not None:
        return True
    groups = predictions.groups.get(name)
    is_in_words = groups is not None and not groups.bounds and not any(each[:1].isdigit() for each in groups.names)
    return is_in_words or name not in predictions.table.columns


def _read(predictions: Predictions, name: str) -> SpareColumn | str:
    """The column, or why it is of no use."""
    if name == predictions.choices.time and predictions.times is not None:
        return _ordered(pl.Series(name, predictions.times))
    if _is_in_hand(predictions, name):
        return _labelled(name, predictions.groups[name])
    cells = predictions.table.compact(name)
    if cells.dtype in (pl.Date, pl.Datetime):
        return _ordered(cells.dt.date())
    if not (cells.dtype.is_numeric() or isinstance(cells.dtype, pl.String | pl.Categorical | pl.Enum | pl.Boolean)):
        return UNREADABLE
    sample = cells.gather_every(len(cells) // _SAMPLE + 1).drop_nulls()
    if name not in predictions.groups and (_is_index(cells, predictions) or _is_id_or_text(sample, cells)):
        return ID
    is_flag = sample.n_unique() <= 2 and cells.drop_nulls().n_unique() <= 2
    if cells.dtype.is_numeric() and not (is_flag or are_codes(cells)):
        return _ordered(cells)
    try:
        categories = predictions.groups.get(name) or as_groups(cells)
    except InputError:
        return ID
    return UNREADABLE if categories.bounds and name not in predictions.groups else _labelled(name, categories)


def _is_index(cells: pl.Series, predictions: Predictions) -> bool:
    """What pandas writes first. After a shuffle or a split, its numbers have gaps, and may repeat."""
    is_unnamed_first = cells.name == "column 1" and "column 2" not in predictions.table.columns
    is_named = cells.name.startswith("Unnamed: ") or is_called(cells.name, INDEX_NAMES)
    return cells.dtype.is_integer() and (is_unnamed_first or is_named)


def _is_id_or_text(sample: pl.Series, cells: pl.Series) -> bool:
    distinct = sample.n_unique()
    if distinct <= _FEW_VALUES and distinct < len(sample):
        return False
    if says_id(cells.name) and distinct > MOST_LEVELS:
        return True
    if not cells.dtype.is_numeric():
        lengths = sample.cast(pl.String).str.len_chars().to_numpy()
        return bool(distinct > len(sample) / 2 or (len(lengths) and lengths.mean() > _LONGEST_LABEL))
    if distinct < len(sample) or not distinct or not cells.dtype.is_integer():
        return False
    is_row_number = np.ptp(sample.to_numpy().astype(np.float64)) < 2 * len(cells)
    return bool(is_row_number or are_codes(cells))


def _ordered(cells: pl.Series) -> SpareColumn | str:
    numbers = cells.to_physical() if cells.dtype == pl.Date else cells
    values = (numbers if numbers.dtype == pl.Float32 else numbers.cast(pl.Float64)).to_numpy()
    if cells.has_nulls() and cells.null_count() == len(cells):
        return CONSTANT
    if cells.min() == cells.max() and not np.isnan(values).any():
        return CONSTANT
    return SpareColumn(cells.name, Feature(values, is_ordered=True, is_date=cells.dtype == pl.Date))


def _labelled(name: str, categories: Categories) -> SpareColumn | str:
    sizes = np.bincount(categories.codes, minlength=len(categories.names))
    if np.count_nonzero(sizes) < 2:
        return CONSTANT
    by_size = np.argsort(-sizes, kind="stable").tolist()
    commonest = [code for code in by_size if len(categories.names[code]) <= _LONGEST_LABEL][:MOST_LEVELS]
    if 2 * sizes[commonest].sum() < sizes.sum():  # such as first names
        return ID
    codes = np.full(len(sizes), MOST_LEVELS, dtype=np.uint8)
    codes[commonest] = np.arange(len(commonest))
    labels = tuple(categories.names[code] for code in commonest)
    return SpareColumn(name, Feature(codes[categories.codes], is_ordered=False), labels)
