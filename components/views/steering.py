"""The slider, the score distributions on it, and the sentence that says what the threshold does."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.analysis.decision import stability_of
from cutline.metrics.arrays import Floats
from cutline.metrics.axis import Bars, distribution
from cutline.metrics.counts import CELLS

from ..formatting import amount_text, amounts, exact_text, percent_text
from ..live.panel import Columns, Section, Track
from ..markup import render

BACKWARDS_AUC = 0.4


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
    best = analysis.best.threshold
    marks = (analysis.two_class.start,) if best is None else (analysis.two_class.start, best)
    return Track(analysis.two_class.curve, analysis.two_class.axis, lambda resting: resting.threshold, marks)


def all_stops(analysis: Analysis) -> Floats:
    """The slider's stops and the threshold in force."""
    track = threshold_track(analysis)
    return np.union1d(track.stops() if track else [], [analysis.threshold])


def heading(text: str) -> Section:
    return Section(Markup('<h2 class="cl-heading">{}</h2>').format(text))


def slider(
    track: Track, words: SliderWords, best: float | None = None, band: tuple[float, float] | None = None
) -> Section:
    axis = track.axis
    bars = distribution(track.curve, axis)
    ticks = axis.round_values(8 if axis.is_stretched else 10)
    html = render(
        "slider",
        words=words,
        setting=track.setting,
        bars=[_path(bars, bars.positives, -1), _path(bars, bars.negatives, 1)],
        ticks=_spaced([(exact_text(tick), float(axis.position(tick))) for tick in ticks]),
        is_stretched=axis.is_stretched,
        best=None if best is None else float(axis.position(best)),
        band=band and axis.position(band).tolist(),
    )

    def slots(resting: Analysis) -> dict[str, Markup]:
        pins = resting.settings.pins if track.setting == "threshold" else ()
        values = {
            "pins": pins,
            "positions": axis.position([at for _, at in pins]),
            "best": best,
            "resting": track.resting_at(resting),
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
    stability = stability_of(analysis)
    band = None if isinstance(stability, str) else stability.band
    return [slider(track, words, analysis.best.threshold, band), _sentence(analysis)]


def _sentence(analysis: Analysis) -> Section:
    judged, curve, settings = analysis.two_class, analysis.curve, analysis.settings
    score = judged.score
    is_reversed = bool(score and settings.reverse and score.form != "confidence")
    html = render(
        "notices",
        positive=analysis.names[1],
        total=curve.total,
        positives=curve.positives.total,
        period=period(analysis),
        restated=restatement(analysis),
        score_label=score and score.label,
        backwards="" if is_reversed else backwards_warning(analysis),
        can_reverse=score and score.form != "confidence",
        is_reversed=is_reversed,
        is_negated=score and score.form == "negated",
    )

    def columns(stops: Floats) -> Columns:
        counts = curve.counts(stops)
        return {name: amounts(getattr(counts, name)) for name in (*CELLS, "flagged")}

    return Section(html, columns)


def backwards_warning(analysis: Analysis) -> str:
    if not analysis.curve_scores["roc_auc"] < BACKWARDS_AUC:
        return ""
    negative, positive = analysis.names
    return (
        f"The ROC AUC is well under 0.5: higher scores go with “{negative}”, not “{positive}”. "
        "The score may point the other way."
    )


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
    return f"Counts and scores are estimates for {' and '.join(assumed)}." if assumed else ""
