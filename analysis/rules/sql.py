"""The rule as columns for a SELECT, in an engine's own dialect."""

import re

import numpy as np
from sqlglot import exp

from .criteria import Criteria, Inequality
from .spellings import Spellings

_NUMBER = "^[-+]?[0-9]*[.]?[0-9]+([eE][-+]?[0-9]+)?$"
_WITH_FLOAT32 = ("postgres", "duckdb", "spark")
_BELOW_NAN = "1e308"  # most engines rank NaN above every number
_BOOLEANS = {"yes": "true", "no": "false", "t": "true", "f": "false"}


def sql_rule(criteria: Criteria, dialect: str) -> str:
    """`flagged`, and with a review band `reviewed`. Neither is ever NULL."""
    flagged = _any(criteria, criteria.flag, dialect)
    columns = [exp.alias_(flagged, "flagged")]
    if criteria.review:
        columns.append(exp.alias_(exp.and_(_any(criteria, criteria.review, dialect), exp.not_(flagged)), "reviewed"))
    return ", ".join(column.sql(dialect) for column in columns)


def has_own_column(criteria: Criteria) -> bool:
    """Else the rule speaks of a column `score`, which its reader has to make."""
    return criteria.source.element is None and not criteria.source.is_softmax and not criteria.source.is_indirect


def _any(criteria: Criteria, inequalities: list[Inequality], dialect: str) -> exp.Expr:
    tests = []
    for inequality in inequalities:
        score, bound = _score(criteria, inequality, dialect), _bounds(criteria, inequality, dialect)
        parts: list[exp.Expr] = [score <= bound]
        if inequality.sign == ">=":
            parts = [score >= bound, score < exp.Literal.number(_BELOW_NAN)]
        if criteria.source.placeholder is not None:
            parts.append(score.neq(criteria.source.placeholder))
        if criteria.predicted and inequality.predicted is not None:
            parts.insert(0, _label_tests(criteria.predicted)[inequality.predicted])
        tests.append(exp.and_(*parts))
    return exp.Coalesce(this=exp.or_(*tests), expressions=[exp.false()])


def _score(criteria: Criteria, inequality: Inequality, dialect: str) -> exp.Expr:
    source = criteria.source
    if not has_own_column(criteria):
        return exp.column("score", quoted=True)
    column = exp.column(source.header or source.column, quoted=True)
    text: exp.Expr = exp.cast(column, "text")
    if source.is_text:
        for old, new in (("%", ""), (" ", ""), ("−", "-"), (",", "." if source.has_decimal_comma else "")):
            text = exp.func("REPLACE", text, exp.Literal.string(old), exp.Literal.string(new))
        is_number = exp.RegexpLike(this=text, expression=exp.Literal.string(_NUMBER))
        return exp.case().when(is_number, exp.cast(text, "double"))
    # A file cannot say that its 0.7 came from a 32-bit column, where it is 0.699999988. By way of text it is 0.7 again.
    return exp.cast(text, "double") if dialect in _WITH_FLOAT32 and _has_tie_at_risk(criteria, inequality) else column


def _has_tie_at_risk(criteria: Criteria, inequality: Inequality) -> bool:
    values, direction = criteria.source.values, 1 if inequality.sign == ">=" else -1
    bounds = (inequality.bound, *inequality.by_group.values())
    with np.errstate(over="ignore"):
        at_risk = [bound for bound in bounds if direction * float(np.float32(bound)) < direction * bound]
    return values.dtype != np.float32 and bool(at_risk) and bool(np.isin(values, at_risk).any())


def _bounds(criteria: Criteria, inequality: Inequality, dialect: str) -> exp.Expr:
    def number(bound: float) -> exp.Expr:
        text, is_single = repr(criteria.as_filed(bound)).removesuffix(".0"), criteria.source.values.dtype == np.float32
        # With an exponent it is read as a float at once; a long decimal can lose its last digit on the way.
        literal = exp.Literal.number(text + "e0" * (len(text) > (7 if is_single else 15) and "e" not in text))
        if is_single and dialect not in _WITH_FLOAT32:
            return exp.Literal.number(repr(float(np.float32(bound))))
        return exp.cast(literal, "float") if is_single else literal

    if not inequality.by_group:
        return number(inequality.bound)
    choice, columns = exp.case(), list(map(_label_tests, criteria.groups))
    for group, bound in inequality.by_group.items():
        tests = (column[label] for column, label in zip(columns, group, strict=True))
        choice = choice.when(exp.and_(*tests), number(bound), copy=False)
    return choice.else_(number(inequality.bound), copy=False)


def _label_tests(spellings: Spellings) -> dict[str, exp.Expr]:
    """For each label, whether a row has it.

    The lower case of İ is i in one engine, i̇ in another and İ in a third. So beyond ASCII the engine lowers both
    sides, and where it might make two labels one, letter case counts.
    """
    lowered = [{cell.strip().replace("İ", "i").lower() for cell in cells} for cells in spellings.cells.values()]
    words = set[str]().union(*lowered)
    ignores_case = len(words) == sum(map(len, lowered))
    is_boolean = words <= {*_BOOLEANS, "true", "false", ""}

    def tidy(cell: str) -> str:
        return cell.strip(" ").lower() if ignores_case and cell.isascii() else cell.strip(" ")

    def retyped(cell: str) -> list[str]:
        if is_boolean:
            return [_BOOLEANS.get(tidy(cell), cell)]
        if re.fullmatch(r"\d\d:\d\d", cell):
            return [f"{cell}:00"]
        return [cell.strip()]  # DuckDB also trims spaces such as the non-breaking one

    def literal(text: str) -> exp.Expr:
        written = exp.Literal.string(text)
        return exp.Lower(this=written) if ignores_case and not text.isascii() else written

    column: exp.Expr = exp.Trim(this=exp.cast(exp.column(spellings.column, quoted=True), "text"))
    column = exp.Lower(this=column) if ignores_case else column
    filled = exp.Coalesce(this=column.copy(), expressions=[literal("")])
    found = spellings.texts(tidy, retyped).by_label
    return {label: (filled if "" in texts else column).isin(*map(literal, texts)) for label, texts in found.items()}
