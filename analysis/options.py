"""The command's options and the Python keywords, which are the same, as an Analysis."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cutline.metrics import InputError
from cutline.metrics.choosing.goal_forms import Goal
from cutline.metrics.counts import FIXED_FIELDS, price_fields
from cutline.predictions.errors import listed, quoted
from cutline.predictions.model import Predictions
from cutline.predictions.read import read_predictions, survey
from cutline.predictions.schema import ROLES, Choices
from cutline.predictions.sources import Source

from .analysis import Analysis
from .dataset import Dataset
from .decision_file import MOST_BYTES, SavedDecision, read_decision
from .group_columns import refuse_unusable_groups
from .labels import with_label_thresholds
from .policy import Cut
from .saved_decision import applied, choices_for, settings_of, with_class_renamed, with_groups_renamed
from .settings import DEFAULTS, Settings
from .stand_in import NoTruthError, lacks_truths, with_stand_in
from .switching import switched
from .unfair import require_fair_sample

# Each option that says how to read the data, and its field of Choices.
READING = {role.option: role.field for role in ROLES.values()} | {
    "positive": "positive",
    "sheet": "sheet",
    "header_row": "header_row",
    "encoding": "encoding",
    "day_first": "day_first",
    "blank_amounts": "blank_amounts",
    "no_truth": "no_truth",
    "confidence": "is_confidence",
}
_REPEATED = {role.option for role in ROLES.values() if role.is_repeated} | {
    "where",
    "goal",
    "require",
    "reverse_model",
    "no_truth",
    "group_metric",
}
_OF_THE_POLICY = ("threshold", "review_from", "goal", "reverse", "reverse_model", "recalibrate", "per_group")
_NEED_A_CLASS = ("prevalence", "volume", "cost_review", "cost_fp", "cost_fn", "margin")

Options = Mapping[str, Any]


@dataclass
class Origin:
    """Where the data is. After `read`, `sources` and `choices` are what would read it again."""

    sources: Sequence[Source]
    choices: Choices = field(default_factory=Choices)

    def columns(self, choices: Choices) -> Sequence[str]:
        return survey(self.sources, choices).columns

    def read(self, choices: Choices, settings: Settings) -> Predictions:
        self.choices = choices
        return read_predictions(self.sources, choices)


def given_options(options: Options) -> dict[str, Any]:
    """Without those left unsaid, and with a tuple for each that can be repeated."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in _REPEATED & given.keys():
        values = [given[name]] if isinstance(given[name], str | int) else list(given[name])
        given[name] = tuple(filter(None, map(str, values)))
        if not values:
            del given[name]
    return given


def choices_of(given: Options) -> Choices:
    return Choices(**{name: given[option] for option, name in READING.items() if option in given})


def analyse(origin: Origin, options: Options) -> Analysis:
    given = given_options(options)
    choices, changes = choices_of(given), _changes(given)
    settings = DEFAULTS.updated({"match": "own", **changes})
    if "decision" in given:
        return _by_decision(origin, given, choices, changes)
    if any(abs(cut or 0) > 1 for cut in (settings.threshold, settings.review_from)):
        choices = replace(choices, keeps_percent=True)
    predictions = origin.read(choices, settings)
    analysis = Analysis(Dataset(predictions), settings.with_positive_of(predictions))
    if analysis.positive is not None and ("reverse_model" in given or settings.reverse):
        analysis = _with_reversals(analysis, given.get("reverse_model", ()), is_every=settings.reverse)
    _ = analysis.choose_on  # refuses a part that the data lacks
    analysis.require_rows()
    require_fair_sample(analysis)
    _refuse_what_cannot_apply(analysis, given)
    return _with_thresholds(analysis)


def _changes(given: Options) -> dict[str, Any]:
    """By the fields of Settings."""
    changes = {name: value for name, value in given.items() if name not in READING and name != "decision"}
    if goals := changes.pop("goal", None):
        changes |= {"goal": goals[0], "limits": goals[1:]}
    for name in given.keys() & FIXED_FIELDS.values():
        changes |= price_fields(name, given[name])
    if "in_use" in changes:
        changes["rival"] = changes.pop("in_use")
    if "least_confidence" in changes:
        changes["confidence"] = changes.pop("least_confidence")
    if given.get("split") == "":
        changes["all_parts"] = True
    return changes


def _by_decision(origin: Origin, given: Options, choices: Choices, changes: Options) -> Analysis:
    if clash := [name for name in _OF_THE_POLICY if given.get(name, False) is not False]:
        raise InputError(f"--decision applies its policy unchanged, so it cannot go with {_flag(clash[0])}.")
    try:
        with Path(given["decision"]).open("rb") as file:
            saved = read_decision(file.read(4 * MOST_BYTES))
    except OSError as error:
        raise InputError(f"The decision {quoted(given['decision'])} cannot be opened: {error.strerror}.") from error
    if saved.policy.by_group and "crossed" in given:
        raise InputError("The decision has a threshold for each of its own groups, so it cannot go with --crossed.")
    return by_decision(origin, saved, choices, {"match": "own", **changes})


def by_decision(origin: Origin, saved: SavedDecision, choices: Choices, changes: Options) -> Analysis:
    """`changes` are by the fields of Settings. Raises NoTruthError for data that has no truths yet."""
    if not lacks_truths(origin.sources, saved, choices):
        return _decided(origin, saved, choices, changes)
    source, choices = with_stand_in(origin.sources, saved, choices)
    raise NoTruthError(_decided(Origin([source]), saved, choices, {**changes, "labelled_by": "", "prevalence": None}))


def _decided(origin: Origin, saved: SavedDecision, choices: Choices, changes: Options) -> Analysis:
    columns = origin.columns(choices)
    saved = with_groups_renamed(saved, columns, choices.groups or ())
    settings = settings_of(saved)
    settings = settings.updated({**changes, "where": (*settings.where, *changes.get("where", ()))})
    predictions = origin.read(choices_for(saved, columns, choices), settings)
    if choices.positive and predictions.positive is not None and not predictions.labels:
        saved = with_class_renamed(saved, predictions.classes, predictions.classes[predictions.positive])
        settings = replace(settings, positive=saved.policy.positive)
    analysis = applied(saved, Dataset(predictions), settings)
    analysis.require_rows()
    require_fair_sample(analysis)
    return analysis


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _refuse_what_cannot_apply(analysis: Analysis, given: Options) -> None:
    settings = analysis.settings
    needs_scores = [name for name in _OF_THE_POLICY if given.get(name, False) is not False]
    needs_class = needs_scores + [name for name in _NEED_A_CLASS if name in given]
    if analysis.positive is None and analysis.predictions.labels:
        needs_class = [
            name for name in needs_class if name not in ("threshold", "goal", "reverse", "cost_fp", "cost_fn")
        ]
        needs_scores = []
    if analysis.positive is None and needs_class:
        several = "Each case has several labels" if analysis.predictions.labels else "There are more than two classes"
        raise InputError(f"{several}, so {_flag(needs_class[0])} needs --positive to name one.")
    if needs_scores and not analysis.has_threshold:
        raise InputError(f"{_flag(needs_scores[0])} needs scores, and this file has labels only.")
    refuse_unusable_groups(analysis)
    names = [model.name for model in analysis.predictions.models]
    if settings.rival and settings.rival not in names:
        raise InputError(f"There is no model {quoted(settings.rival)} to be in use. The models are {listed(names)}.")
    if settings.rank_by and len(names) < 2:
        raise InputError("--rank-by needs two or more models.")
    if settings.per_group and "threshold" in given:
        raise InputError("--per-group has the goal set each group's threshold, so it cannot go with --threshold.")
    if settings.period and analysis.predictions.times is None:
        raise InputError("--period needs a column of dates. Name it with --time.")
    if settings.stakes.has_shares and analysis.predictions.amounts is None:
        raise InputError("A cost that is a share of the amount needs a column of amounts. Name it with --amount.")
    if (
        settings.review_from is not None
        and not settings.per_group
        and settings.review_from > _threshold_to_be(analysis)
    ):
        raise InputError("--review-from must not be above the threshold: cases between the two go to review.")
    if settings.review_limit is not None and not (settings.goal == "cost" and settings.cost_review is not None):
        raise InputError(
            "--review-limit bounds a choice of both thresholds, which needs --goal cost and --cost-review."
        )
    if needs_scores:
        _refuse_a_wrong_way_round(analysis, given)
    if analysis.positive is not None and analysis.best.shortfall and not settings.per_group:
        raise InputError(analysis.best.shortfall + _within_reach(analysis))


def _within_reach(analysis: Analysis) -> str:
    """What to type in place of one limit that cannot be kept."""
    goal, nearest = analysis.goal, analysis.best_policy
    if goal is None or goal.limits or goal.confident or nearest is None:
        return ""
    reached = analysis.chosen_on.outcomes_at(nearest).number(goal.key)
    return f" {Goal(goal.key, math.floor(1000 * reached) / 1000)} can be met." if reached > 0 else ""


def _threshold_to_be(analysis: Analysis) -> float:
    is_chosen = analysis.settings.threshold is None and analysis.best.threshold is not None
    return float(analysis.best.threshold or 0) if is_chosen else analysis.threshold


def _refuse_a_wrong_way_round(analysis: Analysis, given: Options) -> None:
    for model in analysis.predictions.models:
        judged = analysis.two_class_of(model)
        score = judged.score
        if score and analysis.reverses(model) and score.form == "confidence":
            raise InputError("--reverse cannot apply to confidence in the predicted label. See --no-confidence.")
        if score and "threshold" in given and score.form == "negated":
            (lowest, highest), threshold = judged.curve.span, analysis.threshold
            if lowest <= -threshold <= highest and not lowest <= threshold <= highest:
                raise InputError(
                    f"The score is turned round to {score.label}, so to flag {score.source.label} <= "
                    f"{threshold:.15g}, give --threshold {-threshold:.15g}."
                )


def _with_reversals(analysis: Analysis, wanted: Sequence[str], *, is_every: bool) -> Analysis:
    names = [model.name for model in analysis.predictions.models]
    if unknown := set(wanted) - set(names):
        raise InputError(f"There is no model {quoted(min(unknown))} to reverse. The models are {listed(names)}.")
    kept = {"threshold": analysis.settings.threshold, "review_from": analysis.settings.review_from}
    analysis = _for_each_model(analysis, lambda own: {"reverse": is_every or own.model.name in wanted})
    return replace(analysis, settings=analysis.settings.updated(kept))


def _with_thresholds(analysis: Analysis) -> Analysis:
    """Every model gets the thresholds given, or else its own best for the goal."""
    given: Settings = analysis.settings
    if analysis.positive is None:
        return with_label_thresholds(analysis) if analysis.predictions.labels else analysis

    def thresholds(own: Analysis) -> dict[str, Any]:
        if given.threshold is not None:
            return {"threshold": given.threshold, "review_from": given.review_from}
        best = own.best
        band = None if best.threshold is None else Cut.of(best.threshold, best.review_from).review_from
        return {"threshold": best.threshold, "review_from": band if given.review_from is None else given.review_from}

    return _for_each_model(analysis, thresholds)


def _for_each_model(analysis: Analysis, changes_for: Callable[[Analysis], dict[str, Any]]) -> Analysis:
    for model in reversed(analysis.predictions.models):  # so that the first ends up in front
        analysis = replace(analysis, settings=switched(analysis, {"model": model.name}))
        analysis = replace(analysis, settings=analysis.settings.updated(changes_for(analysis)))
    return analysis
