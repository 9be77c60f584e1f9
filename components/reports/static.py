"""A result as plain HTML, for a notebook that cannot show the live panel."""

import math

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.topics.threshold.blocks import CORNER
from cutline.topics.threshold.view import MAIN_METRICS

from ..live.captions import policy_text
from ..render.blocks import Column, Table
from ..render.html import table_html
from ..render.tables import matrix_table, metric_name
from ..wording import in_its_words
from .summary import headline

_AMONG_MANY = ("accuracy", "balanced_accuracy", "exact_match", "macro_f1", "micro_f1", "mcc")


@in_its_words
def static_summary(analysis: Analysis) -> str:
    """Bare tables, which the notebook styles as it does a data frame."""
    head, facts, tables = headline(analysis), [analysis.rows_label], []
    scores = {key: head["scores"][key] for key in _AMONG_MANY if key in head["scores"]}
    if analysis.positive is not None:
        facts += ["restated"] if analysis.settings.is_restated else []
        facts += [policy_text(analysis.policy, analysis.sign)] if analysis.has_threshold else []
        tables.append(matrix_table("matrix", "Confusion matrix", CORNER, analysis.names, head["matrix"]))
        areas = {key: head["scores"][key] for key in ("roc_auc", "average_precision")}
        scores = {key: analysis.outcomes.number(key) for key in MAIN_METRICS}
        scores |= {key: area for key, area in areas.items() if not math.isnan(area)}
    columns = [Column(key, metric_name(key), "score", [value]) for key, value in scores.items()]
    tables.append(Table("metrics", "Metrics", columns))
    page = Markup("<div><p><b>{}</b> · {}</p>{}</div>")
    return str(page.format(analysis.predictions.name, " · ".join(facts), Markup().join(map(table_html, tables))))
