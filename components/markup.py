"""HTML from templates. Every value is escaped, so names from a user's file stay text."""

import math
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from cutline.metrics.choosing.goal_forms import CAUGHT
from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS, formula_of
from cutline.metrics.vocabulary import worded

from . import formatting

if TYPE_CHECKING:
    from jinja2 import Environment

_FOLDER = Path(__file__).parent
_RULE = re.compile(r"^([^\n{}]+)\{([^{}]*)\}", re.MULTILINE)
_LIGHT_DARK = re.compile(r"light-dark\((#\w+), (#\w+)\)")


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context  # a text report needs none

    templates = Environment(
        loader=FileSystemLoader([_FOLDER / "templates", *sorted(_FOLDER.parent.glob("topics/*/"))]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "score": formatting.score_text,
        "amount": formatting.amount_text,
        "cases": formatting.cases_text,
        "count": formatting.count_text,
        "percent": formatting.percent_text,
        "as_key": formatting.text_by_key,
        "interval": formatting.interval_text,
        "exact": formatting.exact_text,
        "threshold": formatting.threshold_text,
        "worded": pass_context(lambda _, text: worded(text)),  # or Jinja would word a constant once, as it compiles
        "p": formatting.p_text,
        "counted": formatting.counted,
    }
    templates.tests["nan"] = math.isnan
    templates.tests["amount"] = formatting.is_amount
    templates.globals |= {
        "CAUGHT": CAUGHT,
        "METRICS": ALL_METRICS,
        "CURVE_METRICS": CURVE_METRICS,
        "formula_of": formula_of,
    }
    return templates


def compile_ahead() -> None:
    """Compiling a page's templates takes longer than drawing it."""
    for name in _environment().list_templates(extensions=["html"]):
        _environment().get_template(name)


def render(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(f"{template}.html").render(values))


@cache
def stylesheet() -> str:
    css = "\n".join(path.read_text(encoding="utf-8") for path in sorted((_FOLDER / "styles").glob("*.css")))
    light, dark = (_in_one_scheme(css, side) for side in (r"\1", r"\2"))
    fallback = f"{light} @media (prefers-color-scheme: dark) {{ {dark} }}"
    return f"{css}@supports not (color: light-dark(red, red)) {{ {fallback} }}"


@cache
def scoped_stylesheet() -> str:
    """For someone else's page: nested in the element that holds a panel, so that it can style nothing outside."""
    return f".cl-host {{ {stylesheet()} }}\n{(_FOLDER / 'live' / 'host.css').read_text(encoding='utf-8')}"


def _in_one_scheme(css: str, side: str) -> str:
    """The declarations that use light-dark(), with one of its two colours, for browsers from before 2024."""
    rules = []
    for selector, body in _RULE.findall(css):
        if themed := [declaration for declaration in body.split(";") if _LIGHT_DARK.search(declaration)]:
            rules.append(f"{selector}{{{_LIGHT_DARK.sub(side, ';'.join(themed))}}}")
    return "".join(rules)
