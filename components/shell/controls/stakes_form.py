"""The Decide page's fields for what is at stake: costs, reviews, and the population that results are stated for."""

import re

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.volume import monthly_volume
from cutline.components.shell import address
from cutline.metrics import InputError
from cutline.metrics.counts import FIXED_FIELDS, Cell
from cutline.metrics.prices import Price, in_digits

from .typed_numbers import number_text, read_number
from .widgets import checked_field, controlled, number_field, number_setting, setting

_LABELS: dict[Cell, str] = {
    "fp": "A false alarm costs",
    "fn": "A miss costs",
    "tp": "A catch earns",
    "tn": "A correct pass earns",
}


def costs(*, has_amounts: bool) -> None:
    _price("fp", has_amounts=has_amounts)
    _price("fn", has_amounts=has_amounts)
    setting(st.text_input, "Unit", "unit", max_chars=20, placeholder="USD", width=70)


def reviews(analysis: Analysis) -> None:
    settings = analysis.settings
    is_set = settings.cost_review is not None or settings.review_limit is not None
    if settings.goal != "cost" and not is_set:
        return
    with st.popover("Reviews (on)" if is_set else "Reviews", key="reviews"):
        st.caption(
            "Send doubtful cases to a person, who is assumed to decide rightly. Least cost then sets both thresholds."
        )
        number_setting("A review costs", "cost_review", optional=True, placeholder="No reviews")
        number_setting("Reviews at most (cases)", "review_limit", optional=True, whole=True, placeholder="No limit")


def what_if(analysis: Analysis) -> None:
    settings, has_amounts = analysis.settings, analysis.predictions.amounts is not None
    with st.popover("What if", key="what_if"):
        label, as_seen = "Share of positives in real life (%)", "As in the data"
        number_field(label, settings.prevalence, _set_prevalence, percent=True, optional=True, placeholder=as_seen)
        with st.container():
            _volume(analysis)
        with st.container(horizontal=True):
            if settings.goal != "cost":
                costs(has_amounts=has_amounts)
        with st.container(horizontal=True):
            _price("tp", has_amounts=has_amounts)
            _price("tn", has_amounts=has_amounts)


def _volume(analysis: Analysis) -> None:
    """Dates say how many cases a month has, unless the rows are a sample that is restated."""
    stated = analysis.settings.volume
    dated = monthly_volume(analysis) if analysis.settings.prevalence is None else None
    if dated:
        label = f"Count by the month: {dated:,} cases, going by the dates"
        controlled(st.checkbox, label, stated == dated, lambda on: address.change({"volume": dated if on else None}))
    if stated is None or stated != dated:
        placeholder = "Or type a number" if dated else "As in the data"
        number_setting("Cases a month", "volume", whole=True, optional=True, placeholder=placeholder)


def _set_prevalence(share: float | None) -> None:
    if share is not None and not 0 < share < 1:
        raise InputError(f"The share of positives must be above 0% and below 100%, not {share * 100:g}%.")
    address.change_or_refuse({"prevalence": share})


def _price(cell: Cell, *, has_amounts: bool) -> None:
    def take(text: str) -> None:
        fixed, share = typed_price(text)
        if share and not has_amounts:
            raise InputError("A percentage needs a column of amounts. Choose one on the Data page.")
        address.change_or_refuse({FIXED_FIELDS[cell]: fixed, f"share_{cell}": share})

    shown = price_text(address.current().settings.stakes.price(cell))
    with st.container(width=150 if has_amounts else 140, gap="xxsmall"):
        checked_field(_LABELS[cell], shown, take, key=FIXED_FIELDS[cell], autocomplete="off")
        if has_amounts and cell == "fn" and "%" not in shown:
            st.caption("or by amount: 15 + 100%")


def typed_price(text: str) -> Price:
    """A number, a percentage of the amount, or one plus the other, each read as numbers in a file are."""
    parts = re.split(r"(?<=[^eE])\+", text)
    sums, shares = ([part.strip() for part in parts if ("%" in part) == is_share] for is_share in (False, True))
    if not text or max(len(sums), len(shares)) > 1:
        raise InputError("Type a number such as 15, a percentage of the amount, or both: 15 + 100%.")
    return Price(sum(map(read_number, sums), 0.0), sum((read_number(share, percent=True) for share in shares), 0.0))


def price_text(price: Price) -> str:
    fixed, share = number_text(price.fixed), f"{in_digits(price.share, 2)}%"
    if not price.share:
        return fixed
    return f"{fixed} + {share}" if price.fixed else share
