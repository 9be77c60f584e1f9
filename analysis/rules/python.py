"""The rule for a pandas frame `df`, as `pd.read_csv` or `pd.read_parquet` gives it."""

import json
import re
from itertools import product

from cutline.predictions.model import ScoreColumn

from .criteria import Criteria, Inequality
from .spellings import Spellings, Texts, missing_advice, number_advice

_NUMBER = r"[-+]?[\d.]*\d(?:[eE][-+]?\d+)?"
_SEPARATORS = "|;~\x1f"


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
    if criteria.predicted:
        steps += [*_guards(criteria.predicted), f"label = {_tidied(criteria.predicted)}"]
    if criteria.groups:
        steps += [guard for column in criteria.groups for guard in _guards(column)]
        steps.append("group = " + f" + {_text(_separator(criteria))} + ".join(map(_tidied, criteria.groups)))
    steps.append(f"flagged = {_any(criteria, criteria.flag, score)}")
    if criteria.review:
        steps.append(f"reviewed = ({_any(criteria, criteria.review, score)}) & ~flagged")
    return "; ".join(steps)


def _any(criteria: Criteria, inequalities: list[Inequality], score: str) -> str:
    tests, separator = [], _separator(criteria)
    texts = [_texts(column).by_label for column in criteria.groups]
    for inequality in inequalities:
        bound = _number(criteria.as_filed(inequality.bound))
        if inequality.by_group:
            own = (
                f"{_text(separator.join(cells))}: {_number(criteria.as_filed(at))}"
                for group, at in inequality.by_group.items()
                for cells in product(*(column[label] for column, label in zip(texts, group, strict=True)))
            )
            width = "float32" if criteria.source.values.dtype == "float32" else "float"
            bound = f'group.map({{{", ".join(own)}}}).fillna({bound}).astype("{width}")'
        test = f"{score} {inequality.sign} {bound}"
        if criteria.predicted and inequality.predicted is not None:
            labels = ", ".join(map(_text, _texts(criteria.predicted).by_label[inequality.predicted]))
            test = f"(label.isin([{labels}]) & ({test}))"
        tests.append(test)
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


def _tidied(spellings: Spellings) -> str:
    return f'df[{_text(spellings.column)}].astype("string").fillna("").str.strip().str.casefold()'


def _texts(spellings: Spellings) -> Texts:
    """As `_tidied` gives them."""
    return spellings.in_pandas(lambda cell: cell.strip().casefold())


def _guards(spellings: Spellings) -> list[str]:
    """Where pandas would by default make two labels one, the rule stops unless they were kept apart."""
    cells, texts = f"df[{_text(spellings.column)}]", _texts(spellings)
    guards = []
    if words := texts.lost_as_missing:
        test = f"{cells}.notna().all() or {cells}.isin({json.dumps(words)}).any()"
        guards.append(f"assert {test}, {_text(missing_advice(words))}")
    if numbers := texts.lost_as_numbers:
        guards.append(f"assert {cells}.dropna().map(type).eq(str).all(), {_text(number_advice(numbers))}")
    return guards


def _separator(criteria: Criteria) -> str:
    """Between the labels of crossed groups: one that none of them holds."""
    held = set("".join(cell for column in criteria.groups for cell in column.every_cell))
    return next((mark for mark in _SEPARATORS if mark not in held), "\0")


def _text(text: str) -> str:
    # Python ends a line at these, where JSON does not.
    return re.sub("[\x85\u2028\u2029]", lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(text, ensure_ascii=False))


def _number(number: float) -> str:
    return repr(float(number)).removesuffix(".0")
