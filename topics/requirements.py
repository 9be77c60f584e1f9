"""The limits that a build must keep. They are checked last, on the metrics that every other topic has given."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cutline.components.formatting import apart_from, counted, text_by_key
from cutline.components.render.blocks import Block, Summary, Verdict
from cutline.components.render.tables import results_table
from cutline.metrics import InputError
from cutline.metrics.choosing.requirements import parse_requirement
from cutline.metrics.registry import ALL_METRICS


def checked(limits: Iterable[str], scores: dict[str, float], *, has_one_class: bool) -> list[Summary]:
    found = []
    for limit in limits:
        requirement = parse_requirement(limit)
        if requirement.key not in scores and not (has_one_class and requirement.key in ALL_METRICS):
            averages = f" Use macro_{requirement.key}, or name a --positive." * (f"macro_{requirement.key}" in scores)
            known = averages or f" There are: {', '.join(scores)}."
            raise InputError(f"There is no metric named {requirement.key!r} here to require.{known}")
        value = math.nan if (own := scores.get(requirement.key)) is None else own
        found.append({"limit": limit, "value": value, "met": requirement.is_met_by(value)})
    return found


def in_words(result: Summary) -> str:
    requirement, value = parse_requirement(result["limit"]), math.nan if result["value"] is None else result["value"]
    shown = text_by_key(value, requirement.key)
    if not result["met"] and shown == text_by_key(requirement.bound, requirement.key):
        shown = apart_from(value, requirement.bound)
    return f"The requirement {result['limit']} is {'met' if result['met'] else 'NOT met'}: it is {shown}."


def blocks(report: Summary) -> Iterator[Block]:
    if not (results := report.get("requirements")):
        return
    failed = sum(not result["met"] for result in results)
    headline = f"Not met: {failed} of {counted(len(results), 'requirement')}" if failed else "Every requirement is met"
    yield Verdict([in_words(result) for result in results], headline)
    yield replace(results_table("requirements", "Requirements", None, results), is_detail=True)
