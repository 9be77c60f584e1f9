"""Which settings still hold when a file is read again, or a newer one with the same columns arrives."""

from collections.abc import Callable
from dataclasses import replace

from cutline.metrics import InputError
from cutline.predictions.model import Model, Predictions

from .analysis import Analysis
from .conditions import filter_columns
from .dataset import Dataset
from .settings import DEFAULTS, Settings, Tie
from .switching import switched


def carried_over(before: Analysis, after: Dataset, *, is_reread: bool) -> Settings:
    """All of them if the same score is judged against the same truth. Else no threshold means what it did.

    `is_reread` says that the files are the same ones, perhaps with another joined to them.
    """
    old, new = before.dataset.predictions, after.predictions
    settings = before.settings.without(["spots"] if is_reread else ["spots", "decision"])
    is_same_truth = _truth(old) == _truth(new)
    models = Analysis(after, replace(DEFAULTS, positive=settings.positive)).predictions.models
    same = [model for model in models if _is_same(before.model, model)]
    is_successor = old.name == new.name or set(old.table.columns) == set(new.table.columns)
    if not is_reread and not (is_same_truth and same and is_successor):
        return DEFAULTS
    if is_same_truth and same:
        settings = replace(settings, model=same[0].name if len(models) > 1 else "")
    else:
        settings = settings.untied(Tie.SCALE, Tie.SCORE, *([] if is_same_truth else [Tie.CLASS]))
    if not is_reread and old.name != new.name:
        settings = settings.untied(Tie.ROWS, Tie.PARTS)
    settings = _on_the_columns_there(settings, after)
    if not is_reread:
        settings = _on_the_same_scale(before, Analysis(after, settings))
    is_fitted = not settings.recalibrate or _works(lambda: Analysis(after, settings).two_class)
    return settings if is_fitted else switched(Analysis(after, settings), {"recalibrate": ""})


def _on_the_columns_there(settings: Settings, after: Dataset) -> Settings:
    def selects(**rows: object) -> bool:
        return _works(lambda: Analysis(after, DEFAULTS.updated(rows)).rows)

    settings = replace(settings, where=tuple(text for text in settings.where if selects(where=[text])))
    if not all(selects(report_on=part) for part in (settings.report_on, settings.choose_on) if part):
        settings = settings.untied(Tie.PARTS)
    columns = filter_columns(after.predictions)
    has_groups = settings.group in columns if settings.group else bool(after.predictions.groups)
    if not has_groups or (settings.crossed and settings.crossed not in columns):
        settings = settings.untied(Tie.GROUPS)
    return settings.untied(Tie.AMOUNTS) if after.predictions.amounts is None else settings


def _on_the_same_scale(before: Analysis, after: Analysis) -> Settings:
    """A newer file may have had its score turned round, or put in other units."""
    settings = replace(after.settings, shelf=tuple(entry for entry in after.settings.shelf if not entry.reverse))
    if not (before.has_threshold and after.has_threshold):
        return settings
    is_corrected = settings.reverse and not after.on_every_row.curve.roc_auc > 0.5
    is_rescaled = before.on_every_row.is_probability != after.on_every_row.is_probability
    return settings.untied(Tie.SCALE) if is_corrected or is_rescaled else settings


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except InputError:
        return False
    return True


def _truth(predictions: Predictions) -> tuple[object, ...]:
    return predictions.choices.truth, predictions.classes, predictions.positive, tuple(predictions.labels)


def _is_same(old: Model, new: Model) -> bool:
    """A column whose name a joined file has too gains its own file's name, in brackets."""
    before, after = _columns(old), _columns(new)
    if (old.confidence is None) != (new.confidence is None) or len(before) != len(after):
        return False
    return all(now == then or now.startswith(f"{then} (") for then, now in zip(before, after, strict=True))


def _columns(model: Model) -> list[str]:
    scores = [score.label for score in (model.score, model.confidence, *model.class_scores.values()) if score]
    return scores or [model.predicted_column or ""]
