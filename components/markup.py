"""HTML from templates. Every value is escaped, so names from a user's file stay text."""

import math
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from cutline.metrics.registry import CURVE_METRICS, METRICS

from . import formatting

_FOLDER = Path(__file__).parent
_templates = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "score": formatting.score_text,
    "amount": formatting.amount_text,
    "percent": formatting.percent_text,
    "as_key": formatting.text_by_key,
    "interval": formatting.interval_text,
    "exact": formatting.exact_text,
    "p": formatting.p_text,
    "counted": formatting.counted,
}
_templates.tests["nan"] = math.isnan
_templates.tests["amount"] = formatting.is_amount
_templates.globals |= {"METRICS": METRICS, "CURVE_METRICS": CURVE_METRICS}


def render(template: str, **values: object) -> Markup:
    return Markup(_templates.get_template(f"{template}.html").render(values))


@cache
def stylesheet() -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted((_FOLDER / "styles").glob("*.css")))
