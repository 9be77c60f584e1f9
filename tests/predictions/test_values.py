from decimal import Decimal

import pytest

from cutline.predictions.model import LeftOut


def scores(predictions):
    return predictions.models[0].score.values.tolist()


def test_every_percentage_is_its_exact_decimal(read):
    written = [Decimal(tenths) / 10 for tenths in range(1001)]
    predictions = read("actual,score\n" + "".join(f"{at % 2},{value}%\n" for at, value in enumerate(written)))
    assert scores(predictions) == [float(value / 100) for value in written]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "0,5", "2.000"], [1234.5, 0.5, 2000]),
        (["1,234.5", "0.5", "2,000"], [1234.5, 0.5, 2000]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["1 234,5", "−0,5", "1,5E-3"], [1234.5, -0.5, 0.0015]),
        (["0.30000000000000004", "0.3"], [0.1 + 0.2, 0.3]),
    ],
)
def test_the_column_settles_what_a_mark_means(cells, expected, read):
    assert scores(read("actual;score\n" + "".join(f"{at % 2};{cell}\n" for at, cell in enumerate(cells)))) == expected


@pytest.mark.parametrize(
    "rows", ["1;1,234\n0;2,500\n", "1;1.234\n0;0,5\n", "0;0,5\n" * 2000 + "1;1.234\n"], ids=range(3)
)
def test_a_number_that_could_be_two_is_refused(rows, refusal):
    assert "decimal mark or a thousands separator" in str(refusal("actual;score\n" + rows))


def test_another_notation_far_into_the_file_is_read(read):
    assert scores(read("actual;score\n" + "0;0.25\n" * 2000 + "1;0,75\n1;80%\n"))[-3:] == [0.25, 0.75, 0.8]


def test_a_bare_number_among_percentages_is_refused(refusal):
    assert 'On line 3, "12" in "score" has no percent sign' in str(refusal("actual,score\n1,80%\n0,12\n"))


def test_an_infinite_score_has_its_own_reason(read):
    assert read("actual,score\n1,3\n0,-2\n1,inf\n").left_out == (LeftOut("the score is infinite", 1, (4,)),)


@pytest.mark.parametrize(
    ("labels", "classes", "dropped"),
    [
        (["1", "1.0", "0.0", "0"], ("0", "1"), 0),
        (["TRUE", "true", "False"], ("false", "true"), 0),
        (["TRUE", "1", "0", "false"], ("false", "true"), 0),
        (["Wet", " wet", "wet", "dry"], ("dry", "wet"), 0),
        (["NA", "EU", "EU"], ("EU", "NA"), 0),
        (["Some", "None", "None"], ("None", "Some"), 0),
        (["1", "NA", "0"], ("0", "1"), 1),
        (["wet", "NA", "dry"], ("dry", "wet"), 1),
        (["wet", "#N/A", "dry"], ("dry", "wet"), 1),
        (["no", "no"], ("no", "yes"), 0),
    ],
)
def test_labels(labels, classes, dropped, read):
    predictions = read("actual,score\n" + "".join(f"{label},0.{9 - at}\n" for at, label in enumerate(labels)))
    assert (predictions.classes, predictions.dropped) == (classes, dropped)


def test_classes_are_in_natural_order(read):
    assert read("actual,predicted\n10,9\n-2,-1\n9,10\n").classes == ("-2", "-1", "9", "10")
    assert read("actual,predicted\nb10,b9\nA,b10\n").classes == ("A", "b9", "b10")


def test_predicted_labels_may_use_other_words_for_yes_and_no(read):
    assert read("actual,predicted\nyes,0\nno,1\nno,0\n").models[0].predicted.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("actual,score\n0.8,0.9\n0.1,0.2\n", {}, "Soft labels"),
        ("actual,predicted\ncat,0\ndog,1\n", {}, "do not match the true ones"),
        ("actual,predicted\n0,-1\n1,1\n", {}, "do not match the true ones"),
        ("actual,x\nant,bee\nbee,bee\nant,ant\nbee,ant\n", {"scores": ("x",)}, "(--predicted)"),
        ("y,score,w\n1,0.9,2\n0,0.2,-1\n", {"weight": "w"}, 'On line 3, -1 in "w" is negative.'),
        ("y,score,w\n1,0.9,0\n0,0.2,0\n", {"weight": "w"}, '"w" is zero in every row'),
        ("y,score,k\n1,0.9,1.5\n0,0.2,1\n", {"count": "k"}, 'On line 2, 1.5 in "k" is not a whole number'),
    ],
)
def test_values_that_cannot_be_used_are_refused(text, choices, cause, refusal):
    assert cause in str(refusal(text, **choices))


@pytest.mark.parametrize(
    ("truths", "guesses", "classes", "dropped"),
    [
        ("1 0 0 -100", "1 0 1 1", ("0", "1"), 1),
        ("0 1 2 255", "0 1 2 2", ("0", "1", "2"), 1),
        ("no yes yes unlabeled", "no yes no no", ("no", "yes"), 1),
        ("1 0 -1 -1", "1 0 -1 1", ("-1", "0", "1"), 0),
        ("97 98 99 98", "97 98 98 98", ("97", "98", "99"), 0),
        ("spam spam. ham ham ham", "spam **spam** ham! ham ham", ("ham", "spam"), 0),
        ("on-time on-time late", "on_time late late", ("late", "on-time"), 0),
        ("b'ant' b'bee' b'bee'", "['ant'] __label__bee ant", ("ant", "bee"), 0),
        ("C C++ A- A", "C C A A", ("A", "A-", "C", "C++"), 0),
    ],
)
def test_which_labels_are_classes(truths, guesses, classes, dropped, read):
    predictions = read("actual,predicted\n" + "".join(map("{},{}\n".format, truths.split(), guesses.split())))
    assert (predictions.classes, predictions.dropped) == (classes, dropped)


def test_logits_are_marked_even_between_0_and_1(read):
    assert read("actual,logit\n1,0.4\n0,0.1\n").models[0].score.is_logit
    model = read("actual,logit_0,logit_1\n1,0.1,0.4\n0,0.3,0.2\n").models[0]
    assert model.class_scores[1].values.tolist() == pytest.approx([0.574443, 0.475021])
