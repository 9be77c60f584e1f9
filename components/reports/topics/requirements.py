"""The limits that a build must keep. They are checked last, on the metrics that every other topic has given."""

import math
from collections.abc import Iterable, Iterator

from cutline.metrics import InputError
from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS
from cutline.metrics.requirements import parse_requirement

from ...formatting import apart_from, text_by_key
from ..blocks import Summary


def checked(limits: Iterable[str], scores: dict[str, float]) -> list[Summary]:
    found = []
    for limit in limits:
        requirement = parse_requirement(limit)
        if requirement.key not in scores | ALL_METRICS | CURVE_METRICS:
            raise InputError(
                f"There is no metric named {requirement.key!r} to require. There are: {', '.join(scores)}."
            )
        value = math.nan if (known := scores.get(requirement.key)) is None else known
        found.append({"limit": limit, "value": value, "met": requirement.is_met_by(value)})
    return found


def in_words(result: Summary) -> str:
    requirement, value = parse_requirement(result["limit"]), result["value"]
    shown = text_by_key(value, requirement.key)
    if not result["met"] and shown == text_by_key(requirement.bound, requirement.key):
        shown = apart_from(value, requirement.bound)
    return f"The requirement {result['limit']} is {'met' if result['met'] else 'NOT met'}: it is {shown}."


def lines(report: Summary) -> Iterator[list[str]]:
    yield [in_words(result) for result in report.get("requirements", ())]
