from datetime import date

import pytest

from cutline.analysis.filter_options import Span, Values, options_for
from cutline.components.shell.controls.parts import rows_in_words
from cutline.predictions.read import from_counts
from tests.support import analyse, read

_PARTS = ("train", "validation", "test")
CASES = read(
    "actual,score,channel,stars,age,seen,paid,split\n"
    + "".join(
        f"{n % 2},{n % 2 / 2 + n / 100},{('Web', 'web', '', 'app')[n % 4]},{n % 3 + 0.5 if n else ''},{20 + n},"
        f"2026-03-{n + 1:02},{n < 5},{_PARTS[n % 3]}\n"
        for n in range(30)
    )
)


def test_numbers_and_dates_are_offered_as_a_range():
    assert options_for(CASES, "age") == Span(20, 49)
    assert options_for(CASES, "seen") == Span(date(2026, 3, 1), date(2026, 3, 30))


@pytest.mark.parametrize(("column", "sizes"), [("channel", [7, 7, 16]), ("stars", [1, 9, 10, 10]), ("paid", [5, 25])])
def test_the_values_on_offer_share_out_all_the_rows(column, sizes):
    options = options_for(CASES, column)
    assert isinstance(options, Values)
    assert sorted(analyse(CASES, where=(f"{column}={name}",), all_parts=True).rows for name in options.names) == sizes


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "test rows: 10 of 30 · goals chosen on validation"),
        ({"report_on": "validation", "where": ("age<26",)}, "validation rows: 2 of 30"),
        ({"all_parts": True}, "all parts: 30 rows"),
    ],
)
def test_the_line_says_which_rows_are_in_view(settings, words):
    assert rows_in_words(analyse(CASES, **settings)) == words


def test_typed_counts_are_cases():
    assert rows_in_words(analyse(from_counts(100, 10, 15, 25))) == "150 cases"
