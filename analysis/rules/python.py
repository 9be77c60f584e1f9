"""The rule for a pandas frame `df`, as `pd.read_csv` or `pd.read_parquet` gives it."""

import json
import re

from cutline.predictions.model import ScoreColumn

from .criteria import Criteria, Inequality

_NUMBER = r"[-+]?[\d.]*\d(?:[eE][-+]?\d+)?"


def python_rule(criteria: Criteria) -> str:
    """Statements on one line. They set `flagged`, and with a review band `reviewed`."""
    score, steps = _score(criteria)
    if (
        len(criteria.flag) + len(criteria.review) > 1
        or criteria.source.placeholder is not None
        or not score.endswith("]")
    ):
        score, steps = "score", [*steps, f"score = {score}"]
    if criteria.source.placeholder is not None:
        steps.append(f"score = score.mask(score == {_number(criteria.source.placeholder)})")
    if criteria.flag[0].predicted:
        steps.append(f"label = {_lower(criteria.model.predicted_header or str(criteria.model.predicted_column))}")
    if criteria.group_columns:
        steps.append("group = " + ' + "|" + '.join(map(_lower, criteria.group_columns)))
    steps.append(f"flagged = {_any(criteria, criteria.flag, score)}")
    if criteria.review:
        steps.append(f"reviewed = ({_any(criteria, criteria.review, score)}) & ~flagged")
    return "; ".join(steps)


def _any(criteria: Criteria, inequalities: list[Inequality], score: str) -> str:
    tests = []
    for inequality in inequalities:
        bound = _number(criteria.as_filed(inequality.bound))
        if inequality.by_group:
            own = (
                f"{_text('|'.join(group))}: {_number(criteria.as_filed(at))}"
                for group, at in inequality.by_group.items()
            )
            width = "float32" if criteria.source.values.dtype == "float32" else "float"
            bound = f'group.map({{{", ".join(own)}}}).fillna({bound}).astype("{width}")'
        test = f"{score} {inequality.sign} {bound}"
        labels = ", ".join(map(_text, inequality.predicted))
        tests.append(f"(label.isin([{labels}]) & ({test}))" if labels else test)
    return " | ".join(tests)


def can_write_score(criteria: Criteria) -> bool:
    """Else the rule speaks of a column `score`, which its reader has to make."""
    return not criteria.source.is_indirect


def _score(criteria: Criteria) -> tuple[str, list[str]]:
    """The expression, and the statements that must come before it."""
    source = criteria.source
    if not can_write_score(criteria):
        return 'df["score"]', []
    if not source.is_softmax:
        return _numbers(source), []
    scores = list(criteria.model.class_scores.values())
    place = next(place for place, score in enumerate(scores) if score is source)
    if source.element is None:
        logits = "[" + ", ".join(map(_numbers, scores)) + "]"
    else:
        logits, place = f"[{_numbers(source, 'i')} for i in range({len(scores)})]", source.element
    steps = ["import numpy as np", f"logits = [column.astype(float) for column in {logits}]"]
    return f"1 / sum(np.exp(column - logits[{place}]) for column in logits)", steps


def _numbers(source: ScoreColumn, element: object = None) -> str:
    cells = f"df[{_text(source.header or source.column)}]"
    if source.element is not None:
        items = f'{cells}.astype(str).str.findall(r"{_NUMBER}")' if source.is_text else cells
        width = "float32" if source.values.dtype == "float32" else "float"
        return f'{items}.str[{element or source.element}].astype("{width}")'
    if not source.is_text:
        return cells
    marks = r'.str.replace(r"[\s%]|\.(?=.*,)", "", regex=True).str.replace(",", ".")'
    plain = marks if source.has_decimal_comma else r'.str.replace(r"[\s%,]", "", regex=True)'
    return f'{cells}.astype(str){plain}.str.replace("−", "-").str.extract(r"^({_NUMBER})$")[0].astype(float)'


def _lower(column: str) -> str:
    return f'df[{_text(column)}].astype("string").fillna("").str.strip().str.lower().str.removesuffix(".0")'


def _text(text: str) -> str:
    # Python ends a line at these, where JSON does not.
    return re.sub("[\x85\u2028\u2029]", lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(text, ensure_ascii=False))


def _number(number: float) -> str:
    return repr(float(number)).removesuffix(".0")
