from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import polars as pl
import pytest

from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.formats.dates import as_dates, looks_like_dates

FIRST_OF_MARCH = date(2026, 3, 1)
WRITTEN = """2026-03-01|2026-03-01T23:30:00-08:00|2026-03-01 00:10:00.123+05:30|2026-03-01T12:00:00Z|2026/3/1 9:05
2026-03|2026/03|3/2026|1 March 2026|March 1st, 2026|01-Mar-26|01MAR2026|Mar-26|March 2026|2026年3月1日
Sun, 01 Mar 2026 23:00:00 GMT|Sun Mar  1 12:00:00 2026|Sunday, March 1, 2026 at 3:04 PM|20260301T120000Z"""
NUMBERS = [20260301, 20260301.0, 202603, 20260301235959, 46082, 46082.99, 1772409599, 1772323200000, 1772323200 * 10**9]
DAYS = [date(2025, 12, 20) + timedelta(days) for days in range(90)]


def read(*cells, day_first=None):
    return as_dates(pl.Series("when", cells), day_first).to_list()


@pytest.mark.parametrize("cell", WRITTEN.replace("\n", "|").split("|"))
def test_a_date_is_the_one_written(cell):
    assert read(cell, None, "", "NaT") == [FIRST_OF_MARCH, None, None, None]
    assert looks_like_dates(pl.Series([cell]), is_named_as_time=cell.startswith("202603"))


@pytest.mark.parametrize("number", NUMBERS)
def test_a_number_is_a_date_only_in_a_column_named_as_a_time(number):
    assert read(number) == read(str(number)) == [FIRST_OF_MARCH]
    for cells in (pl.Series([number]), pl.Series([str(number)])):
        assert (looks_like_dates(cells), looks_like_dates(cells, is_named_as_time=True)) == (False, True)


def test_a_period_stands_for_its_first_day():
    assert read("2026Q2", "Q3 2026", "2026-W10", "2026") == [
        date(2026, *day) for day in ((4, 1), (7, 1), (3, 2), (1, 1))
    ]


def test_a_timestamp_keeps_the_day_of_its_own_zone():
    assert read(datetime(2026, 3, 1, 0, 30, tzinfo=ZoneInfo("Asia/Tokyo"))) == [FIRST_OF_MARCH]


@pytest.mark.parametrize("layout", ["%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%d.%m.%y", "%m-%d-%y %H:%M", "%y-%m-%d"])
def test_the_column_settles_the_order(layout):
    assert read(*(day.strftime(layout) for day in DAYS)) == DAYS


@pytest.mark.parametrize("cell", ["03/01/2026", "3.1.2026", "3/1/26"])
def test_a_day_and_month_that_could_be_swapped_are_a_question(cell):
    with pytest.raises(AmbiguousError, match=f'"{cell}" in "when" 3 January 2026 .* 1 March 2026') as raised:
        read("01/01/2026", cell)
    assert raised.value.field == "day_first"
    assert (read(cell, day_first=True), read(cell, day_first=False)) == ([date(2026, 1, 3)], [FIRST_OF_MARCH])
    assert looks_like_dates(pl.Series([cell]))


def test_orders_that_contradict_each_other_are_refused():
    with pytest.raises(InputError, match='day first in "13/01/2026" and the month first in "01/13/2026"'):
        read("13/01/2026", "01/13/2026", day_first=True)
    with pytest.raises(InputError, match="cannot have the day first"):
        read("01/13/2026", day_first=True)


def test_a_few_cells_may_hold_no_date_but_not_many():
    assert read(*["2026-03-01"] * 9, "2026-02-30")[-2:] == [FIRST_OF_MARCH, None]
    with pytest.raises(InputError, match='no date in 2 cells, such as "soon"'):
        read("2026-03-01", "soon", "soon")


@pytest.mark.parametrize("cells", [["0.25", "12.5"], ["1.2.3", "1.10.0"], ["market 12", "junk 15"], ["10:30"], [None]])
def test_other_things_are_not_dates(cells):
    assert not looks_like_dates(pl.Series(cells, dtype=pl.String), is_named_as_time=True)
