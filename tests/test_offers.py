import pytest

from cutline.components.shell.intake.offers import offers_for
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source


def offers(text, **said):
    sources = [Source("a.csv", text.encode())]
    with pytest.raises(AmbiguousError) as question:
        read_predictions(sources, Choices(**said))
    return offers_for(sources, Choices(**said), question.value)


def test_each_reading_has_its_columns_and_its_matrix():
    found = offers("sold,returned,score\n1,0,.9\n1,1,.7\n0,0,.2\n0,1,.6\n1,0,.3\n")
    assert {offer.lines: offer.matrix for offer in found} == {
        (("Truth", "sold"), ("Score", "score")): [[1, 1], [1, 2]],
        (("Truth", "returned"), ("Score", "score")): [[2, 1], [0, 2]],
    }
    assert [offer.said.positive for offer in found] == [None, None]  # still the reader's to decide


def test_answers_that_share_a_matrix_are_offered_without_it():
    found = offers("actual,score,when\n1,.9,03/01/2026\n0,.2,04/01/2026\n", time="when")
    assert [(offer.said.day_first, offer.matrix) for offer in found] == [(True, None), (False, None)]
