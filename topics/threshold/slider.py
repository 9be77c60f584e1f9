"""The slider, the score distributions on it, and the sentence that says what the threshold does."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.clusters import cluster_words, flagged_clusters, met_in_training
from cutline.analysis.optimum import Best
from cutline.analysis.outcomes import At
from cutline.analysis.policy import NO_FLAGS
from cutline.components.formatting import amount_text, percent_text, percents, shown_counts, tick_text
from cutline.components.live.panel import BothHandles, Columns, Section, Track
from cutline.components.markup import render
from cutline.metrics.arrays import Floats
from cutline.metrics.axis import Bars, distribution
from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.direction import Direction, direction
from cutline.metrics.goal_forms import CAUGHT
from cutline.topics.decide.standing import band_of
from cutline.topics.truths.view import basis_notice

_NO_BEST = Best(None)
_MOST_GROUP_MARKS = 60


@dataclass(frozen=True)
class SliderWords:
    control: str
    action: str
    score: str
    above: str
    below: str


def threshold_track(analysis: Analysis) -> Track | None:
    if not analysis.has_threshold:
        return None
    best = analysis.best
    marks = tuple(mark for mark in (analysis.two_class.start, best.threshold, best.review_from) if mark is not None)
    return Track(analysis.two_class.curve, analysis.two_class.axis, lambda resting: resting.cut.flag_from, marks)


def heading(text: str) -> Section:
    return Section(Markup('<h2 class="cl-heading">{}</h2>').format(text))


def slider(track: Track, words: SliderWords, best: Best = _NO_BEST, band: tuple[float, float] | None = None) -> Section:
    axis = track.axis
    bars = distribution(track.curve, axis)
    ticks = axis.ticks(10)
    html = render(
        "slider",
        words=words,
        setting=track.setting,
        bars=[_path(bars, bars.positives, -1), _path(bars, bars.negatives, 1)],
        ticks=_spaced([(tick_text(tick), float(axis.position(tick))) for tick in ticks]),
        is_stretched=axis.is_stretched,
        stars=[float(axis.position(at)) for at in (best.threshold, best.review_from) if at is not None],
        band=band and axis.position(band).tolist(),
    )

    def slots(resting: Analysis) -> dict[str, Markup]:
        pins, groups, at_rest = resting.settings.pins, {}, Best(track.resting_at(resting))
        if track.setting == "threshold":
            groups = dict(resting.policy.group_cuts[:_MOST_GROUP_MARKS])
            at_rest = Best(resting.cut.flag_from, review_from=resting.cut.caught_from)
        else:
            pins = ()
        values = {
            "pins": pins,
            "pin_marks": [(n, axis.position(pin.threshold)) for n, pin in enumerate(pins, 1) if not pin.group_cuts],
            "group_marks": [(name, axis.position(cut.flag_from)) for name, cut in groups.items()],
            "best": best,
            "back": at_rest,
        }
        return {part: render("slider_rest", part=part, **values) for part in ("pin-marks", "shortcuts")}

    return Section(html, slots=slots)


def _path(bars: Bars, cases: Floats, direction: int) -> str:
    """An SVG path. Each class is scaled to its own tallest bar, so that a rare class is seen."""
    heights = direction * np.maximum(cases / (cases.max() or 1), 0.04) * 0.9
    base, width = 1 + direction * 0.1, round(84 * bars.width, 3)
    shapes = zip(100 * bars.starts[cases > 0], heights[cases > 0], strict=True)
    return "".join(f"M{left:.3f} {base}h{width}v{height:.3f}h{-width}z" for left, height in shapes)


def _spaced(ticks: list[tuple[str, float]]) -> list[tuple[str, float]]:
    kept = ticks[:1]
    for text, position in ticks[1:]:
        if position - kept[-1][1] > 0.005 * (len(text) + len(kept[-1][0])):
            kept.append((text, position))
    return kept


def steering(analysis: Analysis) -> list[Section]:
    judged, track = analysis.two_class, threshold_track(analysis)
    if track is None or judged.score is None:
        return [_sentence(analysis)]
    negative, positive = analysis.names
    words = SliderWords("Threshold", f"Flag as “{positive}” when", judged.score.label, positive, negative)
    return [slider(track, words, analysis.best, band_of(analysis)), _sentence(analysis)]


def _sentence(analysis: Analysis) -> Section:
    judged, curve, settings = analysis.two_class, analysis.curve, analysis.settings
    score = judged.score
    is_reversed = bool(score and settings.reverse and score.form != "confidence")
    unflagged = analysis.outcomes_at(NO_FLAGS).counts
    totals, clusters = shown_counts(unflagged), _clusters_counted(analysis)
    html = render(
        "notices",
        positive=analysis.names[1],
        total=totals["total"].item(),
        positives=totals["positives"].item(),
        has_money=curve.has_amounts,
        period=period(analysis),
        restated=restatement(analysis),
        clusters=clusters,
        leakage=leakage(analysis),
        basis=basis_notice(analysis),
        score_label=score and score.label,
        backwards=backwards_warning(analysis),
        can_reverse=score and score.form != "confidence",
        is_reversed=is_reversed,
        is_negated=score and score.form == "negated",
    )

    def columns(at: At) -> Columns:
        outcomes = analysis.outcomes_at(at)
        keys = ["precision" if curve.unseen else "recall", *(["amount_recall"] if curve.has_amounts else [])]
        found = _count_columns(outcomes.counts) | {f"share.{key}": percents(outcomes.value(key)) for key in keys}
        return found | ({"flagged_clusters": flagged_clusters(outcomes)} if clusters else {})

    names = [name for name in _count_columns(unflagged) if name.partition(".")[0] not in CAUGHT]
    passed = {f"lower.{name}": BothHandles(name) for name in names}
    between = {f"band.{name}": BothHandles(name, -1, name) for name in names}
    return Section(html, columns, band=passed | between)


def _count_columns(counts: Counts) -> Columns:
    cases = shown_counts(counts)
    columns = {name: cases[name] for name in (*CELLS, "flagged")} | {"caught": cases["tp"], "missed": cases["fn"]}
    if counts.amounts:
        money = shown_counts(counts.amounts)
        columns |= {f"amount_{cell}": money[cell] for cell in CELLS}
        columns |= {"caught.amount": money["tp"], "missed.amount": money["fn"]}
    return columns


def score_direction(analysis: Analysis) -> Direction:
    outcomes = analysis.outcomes_at(NO_FLAGS)
    roc_auc = outcomes.curve_scores["roc_auc"]
    return direction(roc_auc, outcomes.curve_intervals.get("roc_auc") if roc_auc < 0.5 else None)


def backwards_warning(analysis: Analysis) -> str:
    found = score_direction(analysis)
    if found == "forwards":
        return ""
    negative, positive = analysis.names
    seen = f"The ROC AUC is under 0.5: higher scores go with “{negative}”, not “{positive}”"
    if found == "backwards":
        return f"{seen}. The score points the wrong way."
    return f"{seen}, though that may be chance. The score may point the other way."


def leakage(analysis: Analysis) -> str:
    clusters = analysis.predictions.clusters
    if not (clusters and (met := met_in_training(analysis.predictions, analysis.report_on))):
        return ""
    parts = analysis.part_words(analysis.report_on)
    return (
        f"The {parts} rows share {cluster_words(clusters.column, met)} with the training rows, which flatters a model."
    )


def _clusters_counted(analysis: Analysis) -> str:
    """Whom the sentence counts beside the rows: nobody where those are estimates for another population."""
    predictions = analysis.predictions
    if predictions.weights is not None or analysis.settings.is_restated or not analysis.cluster_count:
        return ""
    assert predictions.clusters is not None
    return cluster_words(predictions.clusters.column, analysis.cluster_count)


def period(analysis: Analysis) -> str:
    return " a month" if analysis.settings.volume else ""


def restatement(analysis: Analysis) -> str:
    settings, seen = analysis.settings, analysis.two_class.curve
    assumed = []
    if settings.prevalence is not None:
        assumed.append(
            f"{percent_text(settings.prevalence)} of cases being “{analysis.names[1]}” "
            f"(the data has {percent_text(seen.prevalence)})"
        )
    if settings.volume is not None:
        assumed.append(f"{amount_text(settings.volume)} cases a month (the data has {amount_text(seen.total)})")
    return f"Counts and metrics are estimates for {' and '.join(assumed)}." if assumed else ""
