"""The threshold's effect on each group."""

from cutline.analysis.core import Analysis
from cutline.analysis.grouping import group_column, groups_of
from cutline.metrics.arrays import Floats
from cutline.metrics.counts import CELLS
from cutline.metrics.groups import FEWEST_TO_JUDGE, can_judge, could_be_chance, counts_by_group, largest_gap
from cutline.metrics.intervals import proportion_interval, withheld
from cutline.metrics.registry import METRICS

from ..formatting import amounts, percents, scores
from ..live.panel import Columns, Panel, Section
from ..markup import render
from .steering import steering, threshold_track

GROUP_SCORES = ("recall", "precision", "fpr", "flagged_share")
GROUPS_PER_PAGE = 20


def audit(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis), by_group(analysis)], threshold_track(analysis))


def page_count(analysis: Analysis) -> int:
    return -(-len(groups_of(analysis).names) // GROUPS_PER_PAGE)


def _page(analysis: Analysis) -> tuple[int, list[int]]:
    """Its number, and the groups on it."""
    groups, pages = groups_of(analysis), page_count(analysis)
    order = list(range(len(groups.names)))
    if pages > 1:
        order.sort(key=lambda index: -groups.curves[index].total)
    page = min(max(analysis.settings.group_page, 1), pages)
    return page, order[(page - 1) * GROUPS_PER_PAGE : page * GROUPS_PER_PAGE]


def other_groups(analysis: Analysis) -> Section:
    """For a report, which cannot turn the page: the remaining groups, at its own threshold."""
    groups, (_, shown) = groups_of(analysis), _page(analysis)
    rest = [
        (name, curve.at(analysis.threshold), observed.counts(analysis.threshold))
        for index, (name, curve, observed) in enumerate(zip(groups.names, groups.curves, groups.observed, strict=True))
        if index not in shown
    ]
    return Section(render("other_groups", rest=rest, keys=GROUP_SCORES, analysis=analysis, can_judge=can_judge))


def by_group(analysis: Analysis) -> Section:
    groups, (page, shown) = groups_of(analysis), _page(analysis)
    no_intervals = withheld(analysis.two_class.curve)
    html = render(
        "groups",
        column=group_column(analysis),
        groups=groups,
        total=analysis.two_class.curve.total,
        shown=shown,
        page=page,
        pages=page_count(analysis),
        keys=GROUP_SCORES,
        fewest=FEWEST_TO_JUDGE,
        withheld=no_intervals,
        is_restated=analysis.settings.is_restated,
    )

    def columns(stops: Floats) -> Columns:
        counts = counts_by_group(groups.curves, stops)
        observed = counts if groups.observed is groups.curves else counts_by_group(groups.observed, stops)
        each: Columns = {cell: amounts(getattr(counts, cell)[shown]) for cell in CELLS}
        found: Columns = {}
        for key in GROUP_SCORES:
            values, judged = METRICS[key](counts), can_judge(METRICS[key], observed)
            each |= {key: scores(values[shown]), f"{key}.judged": judged[shown]}
            gap = largest_gap(values, judged)
            if not no_intervals:
                low, high = proportion_interval(METRICS[key], counts)
                each |= {f"{key}.low": scores(low[shown]), f"{key}.high": scores(high[shown])}
                found[f"{key}.chance"] = could_be_chance(gap, low, high)
            found |= {
                f"{key}.gap": percents(gap.difference),
                f"{key}.highest": gap.highest,
                f"{key}.lowest": gap.lowest,
            }
            if key == "flagged_share":
                found["flag_ratio"] = scores(gap.ratio)
        rows = {f"g{index}.{name}": column[place] for name, column in each.items() for place, index in enumerate(shown)}
        return found | rows

    return Section(html, columns)
