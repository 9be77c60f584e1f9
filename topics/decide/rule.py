"""The policy as a line of Python and a line of SQL, to copy."""

from typing import NamedTuple

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.rules.criteria import criteria_of
from cutline.analysis.rules.python import can_write_score, python_rule
from cutline.components.live.panel import Section
from cutline.components.markup import render
from cutline.predictions.sql import DIALECTS


class Rule(NamedTuple):
    python: str
    sql: str
    caveat: str = ""


def rule(analysis: Analysis) -> Rule:
    from cutline.analysis.rules.sql import has_own_column, sql_rule  # SQLGlot is slow to import

    criteria, score = criteria_of(analysis), analysis.two_class.score
    assert score is not None
    caveats = []
    if not has_own_column(criteria):
        caveats.append(f"{'In the SQL,' if can_write_score(criteria) else 'Here'} score is {criteria.source.label}.")
    if column := analysis.predictions.choices.model:
        caveats.append(f"It is for the rows of {analysis.model.name}, by the column {column}.")
    if score.calibrator:
        caveats.append(
            "The rule is on the score as the file has it, at the point that recalibration maps to the threshold."
        )
    return Rule(python_rule(criteria), sql_rule(criteria, analysis.settings.dialect), " ".join(caveats))


def rule_to_copy() -> Section:
    def slots(resting: Analysis) -> dict[str, Markup]:
        if not resting.has_threshold:
            return {"rule": Markup()}
        return {"rule": render("rule", rule=rule(resting), analysis=resting, dialects=DIALECTS)}

    return Section(Markup('<div data-slot="rule"></div>'), slots=slots)
