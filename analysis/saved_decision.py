"""Write a decision down, and apply it, unchanged, to other data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from cutline.metrics import InputError
from cutline.predictions import conventions as known
from cutline.predictions.errors import AmbiguousError, listed, quoted
from cutline.predictions.labels import key
from cutline.predictions.names import is_called
from cutline.predictions.schema import ROLES, Choices

from .analysis import Analysis
from .dataset import Dataset
from .decision_file import COSTS, FORMAT, GOAL, PARTS, READING, ROWS, VERSION, SavedDecision, SavedPolicy
from .saved_results import results_of
from .settings import DEFAULTS, Settings, Shelved

_OPTIONAL_ROLES = ("count", "amount", "time", "split", "cluster", "groups")  # unless the policy or costs rest on them
# Were a column with such a name left without its role, the reader would give it that again.
_NAMES_OF_ROLES = {
    "weight": known.WEIGHT_NAMES,
    "count": known.COUNT_NAMES | known.POSSIBLE_COUNT_NAMES,
    "amount": known.AMOUNT_NAMES,
    "model": known.MODEL_NAMES,
    "cluster": known.CLUSTER_WORDS | {f"{word}{end}" for word in known.CLUSTER_WORDS for end in ("id", "_id")},
}


def decision_of(analysis: Analysis) -> SavedDecision:
    if not analysis.has_threshold:
        raise InputError("A decision is a threshold on one class's scores. Choose a positive class that has scores.")
    judged, pin, predictions = analysis.two_class, analysis.as_pin, analysis.predictions
    score = analysis.on_every_row.score
    assert score is not None
    settings = replace(analysis.settings, where=lasting_filter(analysis))
    rivals = [model for model in predictions.models if predictions.choices.model and model is not analysis.model]
    groups = analysis.grouping.categories.names if pin.group_cuts else ()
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
            reversed_rivals=tuple(model.name for model in rivals if analysis.reverses(model)),
            review_from=pin.review_from if analysis.policy.has_band else None,
            group_columns=pin.group_columns,
            by_group={name: at for name, at, _ in pin.group_cuts},
            review_by_group={name: lower for name, _, lower in pin.group_cuts if lower is not None},
            other_groups=tuple(name for name in groups if name not in analysis.policy.by_group),
            recalibration=judged.score.calibrator if judged.score else None,
        ),
        _chosen(settings, GOAL),
        _chosen(settings, COSTS),
        _chosen(settings, ROWS),
        results_of(analysis),
        _parts(analysis),
    )


def lasting_filter(analysis: Analysis) -> tuple[str, ...]:
    """Next month's rows have other dates, and are in no part of this split."""
    passing = {analysis.predictions.choices.time, analysis.predictions.choices.split}
    return tuple(str(condition) for condition in analysis.conditions if condition.column not in passing)


def _parts(analysis: Analysis) -> dict[str, Any]:
    split = analysis.predictions.choices.split
    where = tuple(str(condition) for condition in analysis.conditions if condition.column == split)
    return _chosen(replace(analysis.settings, where=where), PARTS)


def decision_file(analysis: Analysis) -> bytes:
    return msgspec.json.format(decision_of(analysis).text.encode()) + b"\n"


def _chosen(settings: Settings, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in names if getattr(settings, name) != getattr(DEFAULTS, name)}


def _roles(analysis: Analysis) -> dict[str, str | bool | tuple[str, ...]]:
    """An empty name says that a column which looks the part was set aside."""
    predictions, model = analysis.predictions, analysis.model
    choices = predictions.choices
    roles = {name: getattr(choices, name) for name in ("weight", "model", *_OPTIONAL_ROLES, *READING)}
    roles["groups"] = tuple(name for name in choices.groups or () if name != choices.split)
    roles["is_confidence"] = bool(model.confidence)
    if not predictions.labels:  # which are told by their columns' names
        sources = filter(None, (model.score, model.confidence, *model.class_scores.values()))
        scores = tuple(dict.fromkeys(each.column for each in sources if each.column))
        # In a long file, a model's name depends on which other scores there are.
        roles |= {"truth": choices.truth, "scores": choices.scores if choices.model else scores}
        roles["expected_truths"] = predictions.truth_values
    if model.confidence:
        roles["predicted"] = (model.predicted_column,)
    set_aside = {
        role: ""
        for role, names in _NAMES_OF_ROLES.items()
        if any(is_called(column, names) for column in predictions.table.columns)
    }
    said = {name: value for name, value in roles.items() if value or (name == "day_first" and value is not None)}
    return set_aside | said


def choices_for(saved: SavedDecision, columns: Sequence[str], given: Choices) -> Choices:
    """The decision's roles, but for those that the user has named anew."""
    present = {column.casefold() for column in columns}
    grouped, used = saved.policy.group_columns, {saved.roles.get(name) for name in ("truth", "weight", "count", "time")}
    others = [column for column in columns if column not in used]
    has_shares = any(name.startswith("share_") for name in saved.costs)
    roles = _reading(saved)
    roles.update(positive=saved.policy.positive, is_confidence=saved.policy.form == "confidence")
    for name, role in ROLES.items():
        value = saved.roles.get(name)
        if value is None or isinstance(value, bool) or getattr(given, name) is not None:
            continue
        named = tuple(filter(None, (value,) if isinstance(value, str) else value))
        missing = [column for column in named if column.casefold() not in present]
        if not missing:
            roles[name] = named if role.is_repeated else "".join(named[:1])
        elif name not in _OPTIONAL_ROLES or (name == "amount" and has_shares):
            raise _lacking(missing, f"its {role.title.lower()}", name, others if len(named) == 1 else [])
    if missing := [column for column in grouped if column.casefold() not in present]:
        raise _lacking(missing, "the groups that have their own thresholds", "groups", others * (len(grouped) == 1))
    unsaid = {name: value for name, value in roles.items() if getattr(given, name) == getattr(Choices(), name)}
    if given.no_truth is not None:  # an answer about new values leaves the decision's own as they were
        unsaid |= {"no_truth": (*roles.get("no_truth", ()), *given.no_truth), "expected_truths": ()}
    return replace(given, keeps_percent=not saved.policy.is_probability, **unsaid)


def _reading(saved: SavedDecision) -> dict[str, Any]:
    said = {name: saved.roles[name] for name in READING if name in saved.roles}
    try:
        choices = msgspec.convert(said, Choices)
    except msgspec.ValidationError as error:
        raise InputError(f"The decision's roles cannot be read: {error}.") from error
    return {name: getattr(choices, name) for name in said}


def _lacking(columns: list[str], purpose: str, role: str, candidates: list[str]) -> InputError:
    message = f"This data has no column {listed(columns)}, which the decision needs as {purpose}."
    if candidates:
        return AmbiguousError(f"{message} Has it another name here?", role, candidates)
    return InputError(f"{message} If it has another name here, rename it (or use --{ROLES[role].option}).")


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
        name: value for name, value in (saved.goal | saved.costs | saved.rows).items() if name in (*GOAL, *COSTS, *ROWS)
    }
    return DEFAULTS.updated(
        stated
        | {"positive": policy.positive, "model": policy.model, "reverse": policy.reverse}
        | {"recalibrate": policy.recalibration.method if policy.recalibration else ""}
        | {"shelf": [Shelved(policy.positive, name, reverse=True) for name in policy.reversed_rivals]}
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
    analysis = _on_saved_parts(Analysis(dataset, replace(settings, decision=here.text)), saved)
    _refuse_unknown_groups(analysis, saved)
    return analysis


def _on_saved_parts(analysis: Analysis, saved: SavedDecision) -> Analysis:
    """Where this data has the parts that were chosen by hand, and the user has not chosen anew."""
    settings, split, then = analysis.settings, analysis.predictions.split, DEFAULTS.updated(saved.parts)
    if split is None or split.column != saved.roles.get("split") or settings.all_parts or _parts(analysis):
        return analysis
    if not {key(part) for part in (then.report_on, then.choose_on) if part} <= set(map(key, split.parts.names)):
        return analysis
    where = (*settings.where, *then.where)
    chosen = replace(
        analysis, settings=replace(settings, report_on=then.report_on, choose_on=then.choose_on, where=where)
    )
    return chosen if chosen.rows else analysis


def _refuse_unknown_groups(analysis: Analysis, saved: SavedDecision) -> None:
    """One new group gets the common threshold. Where most cases would, the groups are spelled another way."""
    policy = saved.policy
    if not (policy.by_group and analysis.rows and analysis.policy.by_group):
        return
    groups, seen = analysis.grouping.categories, set(map(key, (*policy.by_group, *policy.other_groups)))
    sizes = np.bincount(groups.codes[analysis.two_class.rows], minlength=len(groups.names))
    unknown = {name: size for name, size in zip(groups.names, sizes, strict=True) if size and key(name) not in seen}
    # Version 1 lists no other groups, so its own file is known by the fingerprint.
    if 2 * sum(unknown.values()) > sizes.sum() and analysis.fingerprint != saved.results.fingerprint:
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
    costs = {name: getattr(saved, name) for name in COSTS}
    return replace(analysis, settings=replace(analysis.settings, **costs))


def _thresholds(policy: SavedPolicy) -> dict[str, Any]:
    """By the fields of Settings."""
    group, crossed = (*policy.group_columns, "", "")[:2]
    groups = {"per_group": bool(policy.by_group), "held": None, "group": group, "crossed": crossed}
    return {"threshold": policy.threshold, "review_from": policy.review_from, **groups}
