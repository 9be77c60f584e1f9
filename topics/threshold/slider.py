"""The slider, and the score distributions on it."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.optimum import Best
from cutline.components.formatting import tick_text
from cutline.components.live.panel import Section, Track
from cutline.components.markup import render
from cutline.metrics.arrays import Floats
from cutline.metrics.curves.axis import Bars, distribution
from cutline.topics.decide.standing import band_of

from .notices import notices
from .sentence import sentence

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


def slider(
    track: Track,
    words: SliderWords,
    best: Best = _NO_BEST,
    band: tuple[float, float] | None = None,
    *,
    is_slim: bool = False,
) -> Section:
    axis = track.axis
    bars = distribution(track.curve, axis)
    ticks = axis.ticks(10)
    html = render(
        "slider",
        words=words,
        sign=axis.sign,
        is_slim=is_slim,
        setting=track.setting,
        bars=[_path(bars, bars.positives, -1), _path(bars, bars.negatives, 1)],
        ticks=_spaced([(tick_text(axis.sign * tick + 0.0), float(axis.position(tick))) for tick in ticks]),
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
            "sign": axis.sign,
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


def steering(analysis: Analysis, *, is_slim: bool = False, has_sentence: bool = True) -> list[Section]:
    """The top of a page. Where the threshold is not the subject, it is slim, so that the page's answer leads."""
    judged, track = analysis.two_class, threshold_track(analysis)
    below = [notices(analysis), *([sentence(analysis)] if has_sentence and not is_slim else [])]
    if track is None or judged.score is None:
        return below
    negative, positive = analysis.names
    words = SliderWords("Threshold", f"Flag as “{positive}” when", judged.score.test[0], positive, negative)
    return [slider(track, words, analysis.best, band_of(analysis), is_slim=is_slim), *below]
