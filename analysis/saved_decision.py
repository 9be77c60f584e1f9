"""Write a decision down, and apply it, unchanged, to other data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from cutline.metrics import InputError
from cutline.predictions.errors import listed, quoted
from cutline.predictions.schema import ROLES, Choices

from .analysis import Analysis
from .dataset import Dataset
from .decision_file import FORMAT, VERSION, SavedDecision, SavedPolicy
from .saved_results import results_of
from .settings import DEFAULTS, Settings

_GOAL = ("goal", "limits", "reason", "review_limit", "beta", "prevalence", "volume")
_COSTS = (
    *("cost_fp", "cost_fn", "value_tp", "value_tn"),
    *("share_fp", "share_fn", "share_tp", "share_tn"),
    *("cost_review", "unit"),
)
_ROWS = ("where", "all_parts", "called")
_OPTIONAL_ROLES = ("count", "amount", "time", "groups")  # unless the policy or the costs rest on them


def decision_of(analysis: Analysis) -> SavedDecision:
    if not analysis.has_threshold:
        raise InputError("A decision is a threshold on one class's scores. Choose a positive class that has scores.")
    judged, pin, predictions = analysis.two_class, analysis.as_pin, analysis.predictions
    score = analysis.on_every_row.score
    assert score is not None
    settings = replace(analysis.settings, where=lasting_filter(analysis))
    return SavedDecision(
        FORMAT,
        VERSION,
        _roles(analysis),
        SavedPolicy(
            positive=analysis.positive_name,
            score=score.label,
            form=score.form,
            is_probability=analysis.on_every_row.is_probability,
            threshold=pin.threshold,
            model=analysis.model.name if predictions.choices.model else "",
            reverse=settings.reverse,
            review_from=pin.review_from if analysis.policy.has_band else None,
            group_columns=pin.group_columns,
            by_group={name: at for name, at, _ in pin.group_cuts},
            review_by_group={name: lower for name, _, lower in pin.group_cuts if lower is not None},
            recalibration=judged.score.calibrator if judged.score else None,
        ),
        _chosen(settings, _GOAL),
        _chosen(settings, _COSTS),
        _chosen(settings, _ROWS),
        results_of(analysis),
    )


def lasting_filter(analysis: Analysis) -> tuple[str, ...]:
    """Next month's rows have other dates, and are in no part of this split."""
    passing = {analysis.predictions.choices.time, analysis.predictions.choices.split}
    return tuple(str(condition) for condition in analysis.conditions if condition.column not in passing)


def decision_file(analysis: Analysis) -> bytes:
    return msgspec.json.format(decision_of(analysis).text.encode()) + b"\n"


def _chosen(settings: Settings, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in names if getattr(settings, name) != getattr(DEFAULTS, name)}


def _roles(analysis: Analysis) -> dict[str, str | bool | tuple[str, ...]]:
    choices, model = analysis.predictions.choices, analysis.model
    roles: dict[str, Any] = {name: getattr(choices, name) for name in ("weight", "model", *_OPTIONAL_ROLES)}
    roles["groups"] = tuple(name for name in choices.groups or () if name != choices.split)
    if not analysis.predictions.labels:  # which are told by their columns' names
        sources = filter(None, (model.score, model.confidence, *model.class_scores.values()))
        roles |= {
            "truth": choices.truth,
            "scores": tuple(dict.fromkeys(each.column for each in sources if each.column)),
        }
    if model.confidence:
        roles |= {"is_confidence": True, "predicted": (model.predicted_column,)}
    return {name: columns for name, columns in roles.items() if columns}


def choices_for(saved: SavedDecision, columns: Sequence[str], given: Choices) -> Choices:
    """The decision's roles, but for those that the user has named anew."""
    present = {column.casefold() for column in columns}
    has_shares = any(name.startswith("share_") for name in saved.costs)
    roles: dict[str, Any] = {"positive": saved.policy.positive, "is_confidence": saved.policy.form == "confidence"}
    for name, role in ROLES.items():
        value = saved.roles.get(name)
        if not value or isinstance(value, bool) or getattr(given, name):
            continue
        named = (value,) if isinstance(value, str) else value
        missing = [column for column in named if column.casefold() not in present]
        if not missing:
            roles[name] = named if role.is_repeated else named[0]
        elif getattr(given, name) is None and (name not in _OPTIONAL_ROLES or (name == "amount" and has_shares)):
            raise _lacking(
                missing, f"its {role.title.lower()}. If it has another name here, rename it (or use --{role.option})"
            )
    if missing := [column for column in saved.policy.group_columns if column.casefold() not in present]:
        raise _lacking(missing, "the groups that have their own thresholds")
    given = replace(given, keeps_percent=not saved.policy.is_probability)
    return replace(given, **{name: value for name, value in roles.items() if getattr(given, name) is None})


def _lacking(columns: list[str], purpose: str) -> InputError:
    return InputError(f"This data has no column {listed(columns)}, which the decision needs as {purpose}.")


def with_class_renamed(saved: SavedDecision, classes: Sequence[str], positive: str) -> SavedDecision:
    """For data that spells the decision's class another way. The other class would turn the policy upside down."""
    if positive != saved.policy.positive and saved.policy.positive in classes:
        raise InputError(
            f"The decision flags {quoted(saved.policy.positive)}, so --positive cannot be {quoted(positive)}."
        )
    return msgspec.structs.replace(saved, policy=msgspec.structs.replace(saved.policy, positive=positive))


def with_groups_renamed(saved: SavedDecision, columns: Sequence[str], given: Sequence[str]) -> SavedDecision:
    """For data that lacks the columns by which the decision has its thresholds, and names others in their place."""
    own = saved.policy.group_columns
    if not (own and given) or tuple(given) == own:
        return saved
    if len(given) != len(own) or any(old != new and old in columns for old, new in zip(own, given, strict=True)):
        raise InputError(f"The decision has a threshold for each {listed(own)}, so --group cannot be {listed(given)}.")
    return msgspec.structs.replace(saved, policy=msgspec.structs.replace(saved.policy, group_columns=tuple(given)))


def settings_of(saved: SavedDecision) -> Settings:
    policy = saved.policy
    stated = {
        name: value
        for name, value in (saved.goal | saved.costs | saved.rows).items()
        if name in (*_GOAL, *_COSTS, *_ROWS)
    }
    return DEFAULTS.updated(
        stated
        | {"positive": policy.positive, "model": policy.model, "reverse": policy.reverse}
        | {"recalibrate": policy.recalibration.method if policy.recalibration else ""}
        | _thresholds(policy)
    )


def applied(saved: SavedDecision, dataset: Dataset, settings: Settings) -> Analysis:
    """The view of this data under the decision's settings. Nothing is tuned."""
    policy, predictions = saved.policy, dataset.predictions
    if policy.positive not in (*predictions.classes, *predictions.labels):
        raise InputError(
            f"The decision flags {quoted(policy.positive)}, but the classes are {listed(predictions.classes)}."
        )
    if policy.model and policy.model not in (model.name for model in predictions.models):
        raise InputError(f"The decision is for the model {quoted(policy.model)}, which this data does not have.")
    plain = Analysis(dataset, settings).on_every_row
    score = plain.score
    if score is None or score.form != policy.form:
        found = "labels only" if score is None else quoted(score.label)
        raise InputError(f"The decision's threshold is on {quoted(policy.score)}, but this data gives {found}.")
    if plain.is_probability != policy.is_probability:
        then, now = ("", "not") if policy.is_probability else ("not ", "all from 0 to 1")
        raise InputError(
            f"The decision's scores were {then}probabilities, and those in {quoted(score.label)} are {now}. "
            "Its threshold would not mean the same."
        )
    here = msgspec.structs.replace(saved, policy=msgspec.structs.replace(policy, score=score.label))
    analysis = Analysis(dataset, replace(settings, decision=here.text))
    _refuse_unknown_groups(analysis, policy)
    return analysis


def _refuse_unknown_groups(analysis: Analysis, policy: SavedPolicy) -> None:
    """One new group gets the common threshold. Where most cases would, the groups are spelled another way."""
    if not (policy.by_group and analysis.rows and analysis.policy.by_group):
        return
    groups, known = analysis.grouping.categories, analysis.policy.by_group
    sizes = np.bincount(groups.codes[analysis.two_class.rows], minlength=len(groups.names))
    unknown = {name: size for name, size in zip(groups.names, sizes, strict=True) if size and name not in known}
    if 2 * sum(unknown.values()) > sizes.sum():
        raise InputError(
            f"Most rows are in groups that the decision has no threshold for ({listed(unknown, 4)}). "
            f"Its groups are {listed(policy.by_group, 4)}: spell them that way, in the data or in the decision file."
        )


def as_decided(analysis: Analysis) -> Analysis:
    """At the saved policy, wherever the slider has been dragged since."""
    assert analysis.decided is not None
    policy = analysis.decided.policy
    return replace(analysis, settings=analysis.settings.updated(_thresholds(policy)))


def at_saved_costs(analysis: Analysis) -> Analysis:
    """So that a cost now can be set beside the one then, whatever has been typed since."""
    assert analysis.decided is not None
    saved = settings_of(analysis.decided)
    costs = {name: getattr(saved, name) for name in _COSTS}
    return replace(analysis, settings=replace(analysis.settings, **costs))


def _thresholds(policy: SavedPolicy) -> dict[str, Any]:
    """By the fields of Settings."""
    group, crossed = (*policy.group_columns, "", "")[:2]
    groups = {"per_group": bool(policy.by_group), "held": None, "group": group, "crossed": crossed}
    return {"threshold": policy.threshold, "review_from": policy.review_from, **groups}
