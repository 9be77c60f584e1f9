"""Changing the model, the class or the score's direction. A threshold means something on one scale only."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cutline.metrics.curves.reversal import mirrored

from .analysis import Analysis
from .policy import Cut, Pin
from .settings import MOST_HELD_CUTS, Settings, Shelved

_SCALE = ("positive", "model", "reverse", "recalibrate")


def switched(analysis: Analysis, changes: Mapping[str, Any]) -> Settings:
    """The settings after these changes. Applying the same changes again alters nothing."""
    wanted = analysis.settings.updated({name: changes[name] for name in _SCALE if name in changes})
    after = replace(analysis, settings=wanted)
    if after.positive_name != analysis.positive_name or after.model is not analysis.model:
        after = replace(after, settings=_swapped(analysis, after))
    else:
        after = replace(after, settings=replace(wanted, reverse=analysis.settings.reverse))
    if "reverse" in changes and wanted.reverse != after.settings.reverse:
        after = replace(after, settings=_turned_round(after))
    if wanted.recalibrate != analysis.settings.recalibrate:
        after = replace(after, settings=_rescaled(after, analysis.settings.recalibrate))
    settings = after.settings
    if _scale_of(after) != _scale_of(analysis):
        settings = settings.without(["held"])
    elif "where" in changes and _has_cuts_to_hold(analysis):
        settings = replace(settings, held=analysis.as_pin)  # a filter moves no threshold
    return settings.updated({name: value for name, value in changes.items() if name not in _SCALE})


def _has_cuts_to_hold(analysis: Analysis) -> bool:
    is_counted = analysis.settings.per_group and analysis.has_threshold and analysis.rows
    return bool(is_counted) and 0 < len(analysis.policy.group_cuts) <= MOST_HELD_CUTS


def _scale_of(analysis: Analysis) -> tuple[object, ...]:
    return analysis.positive_name, analysis.model.name, analysis.settings.reverse, analysis.settings.recalibrate


def for_model(analysis: Analysis, name: str) -> Analysis:
    """The view of another model, with its own thresholds."""
    return replace(analysis, settings=switched(analysis, {"model": name}))


def for_label(analysis: Analysis, name: str) -> Analysis:
    """The view of one of many labels, with its own threshold."""
    return replace(analysis, settings=switched(analysis, {"positive": name}))


def _swapped(before: Analysis, after: Analysis) -> Settings:
    settings, taken = before.settings, after.shelved(after.model)
    put = _in_view(before)
    shelf = [entry for entry in settings.shelf if entry.view not in (put.view, taken.view)]
    shelf += [put] if put != Shelved(*put.view) else []
    shares = dict(settings.other_prevalences)
    prevalence = settings.prevalence
    is_other_class = after.positive_name != before.positive_name
    if is_other_class and len(before.predictions.classes) == 2 and not before.predictions.labels:
        prevalence = prevalence and mirrored(prevalence, is_probability=True)
    elif is_other_class:
        shares |= {put.positive: prevalence} if prevalence else {}
        prevalence = shares.pop(taken.positive, None)
    return replace(
        after.settings,
        reverse=taken.reverse,
        threshold=taken.threshold,
        pins=taken.pins,
        review_from=taken.review_from,
        shelf=tuple(shelf),
        prevalence=prevalence,
        other_prevalences=tuple(shares.items()),
    )


def _rescaled(after: Analysis, before: str) -> Settings:
    """Each scale keeps its own thresholds and pins. A score's direction is the same on all of them."""
    settings, here = after.settings, _in_view(after)
    left = [entry for entry in (*settings.shelf, here) if entry != Shelved(*entry.view)]
    scales = dict(settings.other_scales) | {before: tuple(left)}
    turned = {entry.view: Shelved(*entry.view, reverse=True) for entry in left if entry.reverse}
    found = scales.pop(settings.recalibrate, ())
    shelf = turned | {entry.view: entry for entry in found if entry.reverse == (entry.view in turned)}
    taken = shelf.pop(here.view, Shelved(*here.view))
    return replace(
        settings,
        threshold=taken.threshold,
        pins=taken.pins,
        review_from=taken.review_from,
        shelf=tuple(shelf.values()),
        other_scales=tuple((method, entries) for method, entries in scales.items() if entries),
    )


def _in_view(analysis: Analysis) -> Shelved:
    settings, view = analysis.settings, analysis.shelved(analysis.model).view
    return Shelved(*view, settings.reverse, settings.threshold, settings.pins, settings.review_from)


def _turned_round(analysis: Analysis) -> Settings:
    """Each pin stays at the same place among the file's own scores."""
    settings = replace(analysis.settings, reverse=not analysis.settings.reverse, threshold=None, review_from=None)
    if not analysis.has_threshold:
        return settings
    forms = {
        score.form for view in (analysis, replace(analysis, settings=settings)) if (score := view.on_every_row.score)
    }
    if "confidence" in forms:  # which is never reversed
        return settings
    return replace(settings, pins=tuple(_mirrored(pin, "negated" not in forms) for pin in settings.pins))


def _mirrored(pin: Pin, is_probability: bool) -> Pin:
    """A band's two ends change places."""

    def ends(cut: Cut) -> tuple[float, float]:
        return mirrored(cut.caught_from, is_probability), mirrored(cut.flag_from, is_probability)

    cuts = tuple((name, *ends(cut)) for name, cut in pin.policy.group_cuts)
    return Pin(pin.name, *Cut.of(*ends(pin.policy.cut)), pin.group_columns, cuts)
