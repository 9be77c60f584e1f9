import pytest

from cutline.components.shell.controls.typed_numbers import number_text, read_number
from cutline.metrics import InputError


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("2,5", {}, 2.5),
        ("0,125", {}, 0.125),
        ("1.234,5", {}, 1234.5),
        ("1,234.5", {}, 1234.5),
        ("50 000", {}, 50000),
        ("1.000.000", {}, 1e6),
        ("−3", {}, -3),
        ("50.000", {"whole": True}, 50000),
        ("50,000", {"whole": True}, 50000),
        ("0,5", {"percent": True}, 0.005),
        ("7 %", {"percent": True}, 0.07),
        ("99.995", {"percent": True}, 0.99995),
    ],
)
def test_a_number_is_read_as_it_was_meant(text, kind, value):
    assert read_number(text, **kind) == value


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        ("50.000", {}, "Type 50000 or 50"),
        ("1,234", {}, "Type 1234 or 1.2340"),
        ("50k", {}, "not a number"),
        ("1,2,3", {}, "not a number"),
        ("inf", {}, "not a number"),
        ("nan", {}, "not a number"),
        ("5%", {}, "percent sign"),
        ("2,5", {"whole": True}, "whole number"),
    ],
)
def test_what_is_unclear_is_refused(text, kind, reason):
    with pytest.raises(InputError, match=reason):
        read_number(text, **kind)


@pytest.mark.parametrize("percent", [False, True])
@pytest.mark.parametrize("value", [0, 1.125, 0.01125, 0.07, 1e-9, 50000, -123.456])
def test_what_a_field_shows_reads_back(value, percent):
    assert read_number(number_text(value, percent=percent), percent=percent) == value
