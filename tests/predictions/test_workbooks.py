import io

import openpyxl
import pytest
import xlsxwriter

CASES = [[["no", "yes"][at % 2], at / 40] for at in range(40)]
EXPECTED = [tuple(case) for case in CASES]


def by_xlsxwriter(rows, change=lambda sheet: None):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Cover")
        sheet = book.add_worksheet("Data")
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
        change(sheet)
    return data.getvalue()


def by_openpyxl(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("saved", [by_xlsxwriter, by_openpyxl])
class TestFormulasThatWereNeverCalculated:
    @pytest.mark.parametrize("typed", [0, 30])
    @pytest.mark.parametrize("header", [["actual", "score"], ["Went bad", "Chance"]])
    def test_are_refused_in_a_column_in_use(self, saved, header, typed, refusal):
        rows = [header, *CASES[:typed], *([label, f"={score}*1"] for label, score in CASES[typed:])]
        message = str(refusal(saved(rows)))
        assert f'"{header[1]}" in a.csv holds formulas that were never calculated, first in row {typed + 2}' in message

    def test_do_no_harm_in_a_spare_column_until_it_has_a_role(self, saved, read, refusal, cases):
        data = saved([["actual", "score", "double"], *([*case, "=B2*2"] for case in CASES)])
        assert cases(read(data)) == EXPECTED
        assert "never calculated" in str(refusal(data, weight="double"))

    @pytest.mark.parametrize("name", ["split", "sample_weight"])
    def test_are_refused_in_a_column_that_would_change_the_totals(self, saved, name, refusal):
        assert "never calculated" in str(
            refusal(saved([["actual", "score", name], *([*case, "=Z1"] for case in CASES)]))
        )

    def test_do_no_harm_in_a_totals_row(self, saved, read, cases):
        predictions = read(saved([["actual", "score"], *CASES, ["Total", "=SUM(B2:B41)"]]))
        assert (cases(predictions), predictions.dropped) == (EXPECTED, 1)


def test_formulas_with_stored_results_are_read(read, cases):
    def calculate(sheet):
        for place, (_, score) in enumerate(CASES, 1):
            sheet.write_formula(place, 1, f"={score}*1", None, score)

    assert cases(read(by_xlsxwriter([["actual", "score"], *CASES], calculate))) == EXPECTED


def test_rows_of_errors_are_counted_as_left_out(read):
    predictions = read(by_openpyxl([["actual", "score"], *CASES[:9], ["#N/A"] * 2, ["#REF!", "#DIV/0!"], *CASES[9:]]))
    assert (predictions.rows, predictions.classes) == (40, ("no", "yes"))
    assert [(entry.count, entry.first_lines) for entry in predictions.left_out] == [(2, (11, 12))]


def test_hidden_rows_are_counted_and_remarked_on(read):
    def hide(sheet):
        for place in (5, 6, 40, 90):
            sheet.set_row(place, options={"hidden": True})

    predictions = read(by_xlsxwriter([["actual", "score"], *CASES], hide))
    assert predictions.rows == 40
    assert any("hides 3 rows, as a filter does, first row 6" in note for note in predictions.notes)


@pytest.mark.parametrize(
    "above",
    [
        [["Model", "XGBoost v3"]],
        [["Model", "XGBoost v3"], ["Threshold", 0.5], []],
        [["Score", "calibrated"], []],
        [["Actual", None, "Prediction"]],
    ],
)
@pytest.mark.parametrize("ids", [True, False])
def test_a_title_or_band_that_sounds_like_a_header(above, ids, read, cases):
    table = [["Went bad", "Chance"], *CASES]
    if ids or len(above[0]) == 3:
        table = [[f"K{at}" if at else "Kunde", *row] for at, row in enumerate(table)]
    predictions = read(by_openpyxl([*above, *table]), truth="Went bad", scores=("Chance",))
    assert (cases(predictions), predictions.dropped) == (EXPECTED, 0)


def test_the_header_row_can_be_named(read, refusal, cases):
    rows = [["actual", "score"], ["Went bad", "Chance"], *CASES]
    for data in (by_openpyxl(rows), "".join(f"{label},{score}\n" for label, score in rows)):
        assert cases(read(data, header_row=2, truth="Went bad", scores=("Chance",))) == EXPECTED
        assert read(data, header_row=0, truth="column 1", scores=("column 2",)).dropped == 2
        assert "Line 99 of a.csv cannot be the header" in str(refusal(data, header_row=99))


MANY = [[at % 2, round(0.2 + 0.5 * (at % 2) + at / 200, 3)] for at in range(40)]


@pytest.mark.parametrize(
    ("above", "header"),
    [
        ([["Predictions", "Model A"]], ["actual", "score"]),
        ([["Threshold", 0.5], ["Score", "probability of churn"], []], ["actual", "score"]),
        ([["Model", "XGB"], ["AUC", 0.91], ["Threshold", 0.5], ["Label", "churn"]], ["Went bad", "Chance"]),
        ([["Rows", 40], ["Positives", 20]], ["Went bad", "Chance"]),
    ],
)
@pytest.mark.parametrize("names", [(0, 1), ("no", "yes")])
def test_a_title_as_wide_as_the_table(above, header, names, read):
    predictions = read(by_openpyxl([*above, header, *([names[label], score] for label, score in MANY)]))
    assert (predictions.choices.truth, predictions.rows, predictions.dropped) == (header[0], 40, 0)


def test_tables_of_training_and_test_rows_on_one_sheet_are_not_totalled(read, refusal, cases):
    header, training, test = ["actual", "score"], MANY[:20], MANY[20:]
    stacked = by_openpyxl([["Train"], header, *training, [], ["Test"], header, *test])
    assert 'Line 25 of a.csv starts a second table, titled "Test"' in str(refusal(stacked))
    beside = by_openpyxl([header * 2, *(left + right for left, right in zip(training, test[::-1], strict=True))])
    assert refusal(beside).candidates[:2] == ("actual", "actual (2)")
    assert cases(read(beside, truth="actual (2)")) == [(str(label), score) for label, score in test[::-1]]


@pytest.mark.parametrize("spelled", [str.lower, str.title])
def test_an_earlier_export_with_an_empty_column_is_no_title(spelled, read):
    header = ["actual", "score", "age"]
    predictions = read(by_openpyxl([list(map(spelled, header)), *MANY[:5], header, *([*row, 30] for row in MANY[5:])]))
    assert predictions.rows == 40
