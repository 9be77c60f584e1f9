"""From the plan and the cells that it asked for to Predictions."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ..formats.extraction import Loaded
from ..groups import as_categories
from ..model import CLASS_LIST, ROW_LABEL, ColumnRole, Model, Predictions, Reason
from ..plan import Layout, Plan
from ..schema import ROLES, Choices
from ..table import NO_COLUMNS, Table
from . import indicators, one_label
from .clusters import clusters_of, without_lone_clusters
from .context import with_context, with_parts
from .long_files import split_by_model
from .positive import chosen_class, positive_class
from .rows import Rows, take


def convert(plan: Plan, loaded: Loaded) -> Predictions:
    """Its table holds only the id. A recognised role that the whole column does not bear out leaves the plan."""
    rows = Rows(plan, loaded)
    if plan.layout == Layout.CLASS and indicators.has_sets_further_down(rows):
        plan.layout = Layout.CELLS
    if plan.layout == Layout.CLASS:
        predicted = {name: rows.cells(plan.label_request(name)) for name in plan.roles["predicted"]}
        judged = one_label.judge(rows, rows.cells(plan.label_request(plan.truth.name)), predicted)
    else:
        indicators.restore_empty_sets(plan, loaded)
        judged = indicators.judge(rows)
    ids = rows.cells(plan.request("id")) if plan.name_of("id") else None
    predictions = Predictions(
        name=" + ".join(plan.files.names),
        **judged._asdict(),
        positive=None,
        positive_reason=Reason.MANY_CLASSES,
        lines=rows.lines,
        choices=plan.choices,
        weights=rows.sizes.get("weight"),
        counts=rows.sizes.get("count"),
        table=NO_COLUMNS if ids is None else Table.of(pl.DataFrame([ids])),
        clusters=clusters_of(rows),
        left_out=tuple(loaded.left_out),
    )
    predictions = with_context(predictions, rows)
    if plan.name_of("model"):
        predictions = split_by_model(predictions, as_categories(rows.cells(plan.request("model"))), plan, loaded.notes)
        predictions = without_lone_clusters(predictions, plan)
    unlabelled = None
    if rows.labelled is not None:
        is_labelled = predictions.truth >= 0
        if not is_labelled.all():
            unlabelled = take(predictions, np.flatnonzero(~is_labelled))
        predictions = take(predictions, np.flatnonzero(is_labelled))
    predictions = with_parts(predictions, plan, loaded.notes)
    positive, reason = positive_class(predictions, plan.choices.positive)
    settled: dict[str, Any] = {
        "positive": positive,
        "positive_reason": reason,
        "choices": _complete_choices(plan, predictions, positive),
        "roles": _roles(plan, predictions),
    }
    if unlabelled:
        split = predictions.split and unlabelled.split and replace(predictions.split, parts=unlabelled.split.parts)
        unlabelled = replace(unlabelled, **settled, split=split, left_out=())
    notes = (*(note for table in plan.files.tables for note in table.notes), *loaded.notes)
    return replace(predictions, **settled, unlabelled=unlabelled, notes=notes)


def _complete_choices(plan: Plan, predictions: Predictions, positive: int | None) -> Choices:
    """What one value cannot say stays None, to be recognised again."""
    columns: dict[str, Any] = {
        field: plan.roles.get(field, ()) if role.is_repeated else plan.name_of(field) for field, role in ROLES.items()
    }
    columns["truth"] = None if plan.layout == Layout.COLUMNS else columns["truth"]
    if plan.layout == Layout.CLASS:
        columns["predicted"] = tuple(
            dict.fromkeys(each.predicted_column for each in predictions.models if each.predicted_column)
        )
    confident = {model.confidence is not None for model in predictions.models if model.is_scored} or {False}
    tables = [table for table in plan.files.tables if len(table.sheets) > 1] or plan.files.tables
    sheets = {table.sheet for table in tables if table.sheet}
    return replace(
        plan.choices,
        **columns,
        sheet=sheets.pop() if len(sheets) == 1 else None,
        is_confidence=confident.pop() if len(confident) == 1 else None,
        positive=_positive_choice(plan, predictions, positive),
    )


def _positive_choice(plan: Plan, predictions: Predictions, positive: int | None) -> str | None:
    """Among many labels, it is the one to open, if any."""
    if labels := list(predictions.labels):
        return labels[chosen_class(plan.choices.positive, labels)] if plan.choices.positive else None
    return None if positive is None else predictions.classes[positive]


def _roles(plan: Plan, predictions: Predictions) -> tuple[ColumnRole, ...]:
    found = [("truth", name, "truth") for name in plan.roles["truth"]]
    for label, each in predictions.labels.items():
        for model in each.models:
            is_its_own = model.score and model.score.element is None and not model.score.is_indirect
            role = f"score for {label}" if is_its_own else "a score for each label"
            found += [("scores", model.score.column, role)] if model.score else []
    found += [("predicted", name, "predicted labels") for name in plan.roles["predicted"] if predictions.labels]
    for model in () if predictions.labels else predictions.models:
        found += [("scores", name, role) for name, role in _score_roles(model, predictions.classes)]
        found.append(("predicted", model.predicted_column or "", "predicted label"))
    found += [("scores", output.class_list or "", CLASS_LIST) for output in plan.outputs]
    others = {field: "kept" if field == "keep" else role.option for field, role in ROLES.items()}
    if predictions.labels and plan.layout == Layout.CLASS:
        others["model"] = ROW_LABEL
    for field in [field for field in others if field not in ("truth", "scores", "predicted")]:
        found += [(field, name, others[field]) for name in plan.roles.get(field, ())]
    reasons = [(name, role, plan.reasons.get((field, name), Reason.NAME)) for field, name, role in found if name]
    return tuple(ColumnRole(name, role, why != Reason.CHOSEN, why) for name, role, why in dict.fromkeys(reasons))


def _score_roles(model: Model, classes: tuple[str, ...]) -> list[tuple[str, str]]:
    found = [(model.score.column, "score")] if model.score else []
    found += [(model.confidence.column, "confidence in the predicted label")] if model.confidence else []
    for place, column in model.class_scores.items():
        role = f"score for {classes[place]}" if column.element is None else "a score for each class"
        found.append((column.column, role))
    return found
