"""What the rows with a truth say of those without, how many more truths are needed, and which rows to label next."""

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.memo import kept
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.policy import FLAG, REVIEW
from cutline.analysis.two_class import TwoClass, among
from cutline.analysis.unlabelled import unlabelled_in_view
from cutline.components.render.blocks import Summary
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.curves.sweeps import case_weights
from cutline.metrics.truths.needed import Known, surprises, truths_for_share, truths_needed
from cutline.metrics.truths.prevalence import Share, by_calls, by_classes, least_margin
from cutline.predictions.groups import MISSING_GROUP

NARROWED = ("recall", "precision")
_USUAL_SAMPLE = 100
_SEED = 314


def blank_rows(analysis: Analysis) -> TwoClass | None:
    """Those in view, with any that are in no part of the split."""
    rows = unlabelled_in_view(analysis, (MISSING_GROUP,) if analysis.report_on else ())
    return rows if rows and rows.has_cases else None


def share_among(analysis: Analysis, blank: TwoClass, whole: Outcomes) -> Share:
    """Of positives, as the flags of `whole` tell it."""
    seen, known = whole.as_observed, whole.cases
    if analysis.settings.labelled_by == "score":
        known = _standing_for_blanks(known, analysis.dataset)
        if known.unseen or not known.has_cases:
            return Share(*np.full((3, len(seen.swept[1])), np.nan))
    curve, thresholds, _ = seen.on(known).swept
    estimate = by_classes if analysis.settings.labelled_by == "class" else by_calls
    return estimate(curve, seen.on(blank).swept[0], thresholds)


@kept
def _standing_for_blanks(cases: TwoClass, data: Dataset) -> TwoClass:
    assert data.labelling is not None
    return cases.weighted_by(case_weights(data.labelling.by_score.blanks_each, data.predictions.weights))


def needed(analysis: Analysis) -> dict[str, int | None]:
    """To bring each interval within the margin. None where the metric is undefined."""
    outcomes, margin = analysis.outcomes, analysis.settings.margin
    if margin is None:
        return {}
    cases, truth = outcomes.cases, outcomes.cases.truth
    ones = np.ones(len(truth))
    weights = among(cases.predictions.weights, cases.rows)
    weight = np.where(truth, *outcomes.multipliers) * (ones if weights is None else weights)
    counts = ones if cases.counts is None else cases.counts
    each, actions = _blanks_each(analysis, counts), outcomes.actions
    hits = {"recall": np.where(truth, actions >= REVIEW, np.nan), "precision": np.where(actions == FLAG, truth, np.nan)}
    found = {
        key: truths_needed(
            Known(counts, weight, hits[key], each), outcomes.number(key), (low.item(), high.item()), margin
        )
        for key, (low, high) in outcomes.intervals(NARROWED).items()
    }
    if blank := blank_rows(analysis):
        share, by_class = share_among(analysis, blank, outcomes), analysis.settings.labelled_by == "class"
        curve, thresholds, _ = outcomes.as_observed.swept
        floor = least_margin(curve, outcomes.as_observed.on(blank).swept[0], thresholds, share, by_class=by_class)
        errors = surprises(truth, actions == FLAG, counts * each, by_class=by_class)
        found["prevalence"] = truths_for_share(Known(counts, each, errors, each), share, floor, margin)
    return found


def _blanks_each(analysis: Analysis, counts: Floats) -> Floats:
    """For each row with a truth, how many cases like it have none."""
    blank, cases, labelling = blank_rows(analysis), analysis.two_class, analysis.dataset.labelling
    if not (blank and labelling):
        return np.zeros(len(counts))
    like = np.ones(len(counts))
    if analysis.settings.labelled_by == "score":
        like = labelling.by_score.blanks_each[cases.rows]
    elif analysis.settings.labelled_by == "class":
        like = np.where(cases.truth, *analysis.outcomes.multipliers)
    return floats(like * cases_in(blank) / ((like * counts).sum() or 1))


def cases_in(rows: TwoClass) -> int:
    return rows.row_count if rows.counts is None else round(float(rows.counts.sum()))


def next_to_label(analysis: Analysis) -> Array:
    """Rows of the unlabelled predictions, in a seeded random order: a larger sample begins with the smaller one."""
    blank = blank_rows(analysis)
    if blank is None or blank.counts is not None:  # the rows of a tally are no cases to look at
        return np.arange(0)
    wanted = [count for count in needed(analysis).values() if count is not None]
    return blank.rows_at(_shuffled(blank)[: max(wanted, default=_USUAL_SAMPLE)])


@kept
def _shuffled(blank: TwoClass) -> Array:
    return np.random.default_rng(_SEED).permutation(blank.row_count)


def basis(analysis: Analysis, blank: TwoClass) -> Summary:
    """What the JSON report says of the rows with no truth, whatever the threshold."""
    labelled_by, labelling = analysis.settings.labelled_by or "chance", analysis.dataset.labelling
    found: Summary = {"rows": cases_in(blank), "labelled_by": labelled_by}
    if analysis.population.plausible:
        found["restated_at"] = analysis.population.prevalence
    if labelled_by == "score" and labelling:
        weighting = labelling.by_score
        found["stood_for"] = cases_in(blank.within(~(weighting.is_unseen | weighting.is_waiting)))
        if span := analysis.two_class.unseen:
            low, high = (float(f"{end:.6g}") for end in span)
            unseen = blank.whole or blank
            found["unseen"] = {"rows": cases_in(unseen.within(weighting.is_unseen)), "from": low, "to": high}
    return found
