"""Decision files of version 1, and addresses, open to the numbers that the release which wrote them gave.

Commit f311ffa wrote everything in `released/`. It is never written again.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import cutline
from tests.combinations.comparing import assert_has
from tests.combinations.doors import Tab

RELEASED = Path(__file__).parent / "released"
ORDERS = RELEASED / "orders.csv"
NUMBERS = json.loads((RELEASED / "numbers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", NUMBERS["decisions"])
def test_a_released_decision_opens_whole(name):
    result, saved = cutline.evaluate(ORDERS, decision=RELEASED / name), json.loads((RELEASED / name).read_bytes())
    report, again = result.to_dict(), json.loads(result.to_decision())
    assert_has(report, NUMBERS["decisions"][name])
    assert_has(report["check"]["then"], saved["results"])
    assert_has(again, {key: saved[key] for key in ("goal", "costs", "rows")})


@pytest.mark.parametrize("address", NUMBERS["addresses"], ids=lambda address: address[:60])
def test_a_released_address_opens_to_the_same_numbers(address):
    tab = Tab.on(cutline.evaluate(ORDERS)).at(dict(parse_qsl(address)))
    assert_has(tab.report(), NUMBERS["addresses"][address])
    assert_has(tab.reopened().report(), NUMBERS["addresses"][address])


def test_a_released_address_keeps_its_pins():
    address = next(address for address in NUMBERS["addresses"] if "Today" in address)
    tab = Tab.on(cutline.evaluate(ORDERS)).at(dict(parse_qsl(address)))
    pinned = tab.pinned()
    tab.edit({"threshold": 0.5})
    (_, false_alarms), (missed, caught) = tab.report()["matrix"]
    assert_has(pinned, {"Caught": caught, "Missed": missed, "False alarms": false_alarms})


def test_a_decision_of_version_2_opens_whole():
    """This one is never written again either. It has a band for each group, and parts chosen by hand."""
    path = RELEASED.with_name("version_2") / "groups_with_bands.json"
    report = cutline.evaluate(ORDERS, decision=path).to_dict()
    wanted = {"matrix": [[60, 22], [11, 39]], "review": {"negatives": 11, "positives": 7}, "scores": {"cost": 433.312}}
    assert_has(report, wanted)
    assert_has(report["check"]["then"], json.loads(path.read_bytes())["results"])
