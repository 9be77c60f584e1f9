"""What the Calibration page and the gains say."""

import json
import re

import numpy as np
import pandas as pd
import pytest

from cutline.components.reports.summary import summary
from cutline.topics.calibration.view import probabilities
from cutline.topics.threshold.gains import gains
from tests.support import analyse, read


def counted_rows(*rows, **settings):
    return analyse(read("actual,score,n\n" + "\n".join(",".join(map(str, row)) for row in rows), count="n"), **settings)


def table_of(html):
    rows = re.findall(r"<tr>(.*?)</tr>", html.partition("<tbody>")[2], re.DOTALL)
    return [re.sub(r"<[^>]+>", " ", row).split() for row in rows]


@pytest.mark.parametrize(
    ("hits", "others", "verdict", "sentence"),
    [
        (417, 327, "off", "Scores from 0.96 up are too high to be read as chances: their 744 cases average 0.960"),
        (714, 30, "calibrated", "The scores are calibrated: they can be read as chances."),
        (3, 1, "unsure", "There is too little data to say"),
    ],
)
def test_the_three_answers(hits, others, verdict, sentence):
    analysis = counted_rows((1, 0.25, 50), (0, 0.25, 150), (1, 0.96, hits), (0, 0.96, others))
    assert summary(analysis)["calibration"]["verdict"] == verdict
    assert sentence in json.loads(probabilities(analysis).payload)["html"]


def test_net_benefit_beside_flagging_all():
    analysis = counted_rows((1, 0.1, 10), (0, 0.1, 110), (1, 0.6, 50), (0, 0.6, 30), threshold=0.25)
    shown = probabilities(analysis.steady).cursor(analysis)["columns"]
    assert (shown["net_benefit"][0], shown["net_benefit_of_all"][0]) == (0.2, 0.067)
    assert summary(analysis)["scores"]["net_benefit"] == pytest.approx(0.2)


def test_grades_show_the_observed_rate_at_each():
    analysis = counted_rows((1, 1, 1), (0, 1, 9), (1, 5, 6), (0, 5, 2))
    shown = table_of(json.loads(probabilities(analysis).payload)["html"])
    assert [row[:4] for row in shown] == [["1", "10", "1.000", "0.100"], ["5", "8", "5.000", "0.750"]]
    assert summary(analysis)["observed_rates"]["observed"].tolist() == [0.1, 0.75]


def test_what_the_top_tenth_catches():
    rows = pd.DataFrame({"actual": np.isin(np.arange(100), [99, 98, 95, 85, 3]), "score": np.arange(100) / 100})
    section = gains(analyse(read(rows.to_csv(index=False))))
    assert table_of(section.html)[:2] == [
        ["10%", "0.9", "60%", "0.300", "6.000", "0.300"],
        ["20%", "0.8", "80%", "0.200", "4.000", "0.100"],
    ]
    shown = section.columns(np.array([0.8]))
    assert (shown["caught.among"][0], shown["@recall"][0], shown["caught.lift"][0]) == (20, 0.8, 4)
