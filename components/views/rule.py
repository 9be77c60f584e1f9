"""The threshold as a line of Python and a line of SQL that flag exactly the same rows."""

import json
import re
from typing import NamedTuple

import numpy as np

from cutline.analysis.core import Analysis
from cutline.metrics.reversal import complement_bound

from ..formatting import exact_text


class Rule(NamedTuple):
    python: str
    sql: str
    caveat: str = ""


def rule(analysis: Analysis) -> Rule:
    judged, threshold = analysis.two_class, analysis.threshold
    assert judged.score is not None
    source, form = judged.score.source, judged.score.form
    column, caveat = source.column, ""
    if source.element is not None or source.derivation:
        column, caveat = "score", f"Here score is {source.label}."
    original = source.values[judged.rows]

    def test(sign: str, bound: float) -> Rule:
        return Rule(
            f"df[{_python_text(column)}] {sign} {exact_text(bound)}",
            f"{_sql_name(column)} {sign} {_sql_number(bound, original.dtype == np.float32)}",
        )

    if form == "as is":
        python, sql, _ = test(">=", threshold)
    elif form == "negated":
        python, sql, _ = test("<=", 0.0 - threshold)
    elif form == "complement":
        python, sql, _ = test("<=", complement_bound(original, judged.flags(threshold), threshold))
    else:
        assert judged.model.predicted is not None
        against = judged.model.predicted[judged.rows] != judged.positive
        yes = test(">=", threshold)
        no = test("<=", complement_bound(original[against], judged.flags(threshold)[against], threshold))
        said = _says(judged.model.predicted_column or "predicted", judged.names[1])
        python = f"({yes.python}).where({said.python}, {no.python})"
        sql = f"CASE WHEN {said.sql} THEN {yes.sql} ELSE {no.sql} END"
    return Rule(f"flagged = {python}", f"{sql} AS flagged", caveat)


def _says(column: str, label: str) -> Rule:
    if re.fullmatch(r"-?\d+(\.\d+)?", label):
        return Rule(f"df[{_python_text(column)}] == {label}", f"{_sql_name(column)} = {label}")
    text = label.lower()
    literal = text.replace("'", "''")
    return Rule(
        f"df[{_python_text(column)}].astype(str).str.strip().str.lower() == {_python_text(text)}",
        f"LOWER(TRIM(CAST({_sql_name(column)} AS VARCHAR))) = '{literal}'",
    )


def _python_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _sql_number(number: float, is_single: bool) -> str:
    text = exact_text(number)
    # With an exponent it is read as a float at once; a long decimal can lose its last digit on the way.
    text += "e0" if len(text) > (7 if is_single else 15) and "e" not in text else ""
    return f"CAST({text} AS REAL)" if is_single else text
