"""Whether a decision that was made on other data still holds on this."""

from markupsafe import Markup

from cutline.components.markup import render
from cutline.metrics import Point
from cutline.metrics.over_time.shift import intervals_of

from . import words
from .changes import ThenNow


def answer(found: ThenNow, again: str = "") -> Markup:
    return render("check_answer", found=found, check=found.check, words=words, again=again)


def then_beside_now(found: ThenNow) -> Markup:
    return render(
        "then_now",
        found=found,
        described=words.described,
        has_band=words.has_band(found.saved),
        shift_name=words.shift_name,
        value_text=words.value_text,
        points=[Point.of(sample.counts) for sample in (found.then, found.now)],
        intervals=[{} if found.lacks_spreads else intervals_of(found.then), intervals_of(found.now)],
    )
