"""The Groups page: weak spots, then the threshold's effect on each group."""

from dataclasses import replace
from functools import partial

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.group_columns import is_by_part, likeliest_column, narrowed, reference_among, suitable_columns
from cutline.analysis.outcomes import At
from cutline.analysis.policy import Policy
from cutline.analysis.spare_columns import is_slow_to_survey
from cutline.components.formatting import percents, scores, whole_cases
from cutline.components.live.captions import policy_text
from cutline.components.live.panel import BothHandles, Columns, Panel, Section
from cutline.components.markup import render
from cutline.metrics import InputError
from cutline.metrics.arrays import floats
from cutline.metrics.choosing.goal_forms import as_read
from cutline.metrics.intervals import wilson
from cutline.metrics.registry import METRICS
from cutline.metrics.slices.groups import FEWEST_TO_JUDGE, GROUP_METRICS, Gap
from cutline.topics.threshold.slider import steering, threshold_track
from cutline.topics.weak_spots.view import searched_spots, shared_spots

from .charts import is_stretched, rate_chart, stretched
from .order import GROUPS_PER_PAGE, GroupPage, moving_keys, next_order, orders, page_of
from .own_thresholds import own_thresholds
from .rates import FINAL_CALLS, Audit, Tallies, audit_of, tallies_in_force

MOST_IN_A_REPORT = 500
_MOST_TO_PICK_FROM = 200
_CELLS_AT_ONCE = 2_000_000  # groups times thresholds
_LONGEST_NAME = 80


def audit(analysis: Analysis) -> Panel:
    return _panel(analysis, searched_spots(analysis))


def audit_with_shared_spots(analysis: Analysis) -> Panel:
    """For anyone but the owner, as a search of their few columns would say that there are no weak spots.

    `Settings.spots` must be a stored link's own, never the address bar's.
    """
    return _panel(analysis, shared_spots(analysis.settings.spots, analysis.sign) or Section(Markup()))


def _panel(analysis: Analysis, spots: Section) -> Panel:
    top = [] if analysis.positive is None else steering(analysis, is_slim=True)
    sections = [*top, spots]
    shown = analysis if analysis.group_columns else _by(analysis, likeliest_column(analysis))
    if shown.group_columns:
        menus = _column_menus(shown)
        try:
            sections += [_picker(shown, menus), own_thresholds(shown), by_group(shown)]
        except InputError as error:
            sections.append(replace(menus, html=render("group_picker", menus=menus.html, error=str(error))))
    else:
        sections.append(Section(Markup('<p class="cl-muted">No column of this file can form groups.</p>')))
    return Panel(sections, threshold_track(analysis))


def _by(analysis: Analysis, column: str) -> Analysis:
    """A column that the user did not choose is only shown, and sets no thresholds."""
    return replace(analysis, settings=replace(analysis.settings, group=column, per_group=False))


def _column_menus(analysis: Analysis) -> Section:
    """To list the columns that can form groups, all must be read. The groups of a large file do not wait for that."""
    chosen = analysis.group_columns
    if not is_slow_to_survey(analysis.predictions):
        columns = suitable_columns(analysis)
        return Section(render("group_menus", columns=columns, chosen=chosen, can_cross=len(columns) > 1))
    menus = partial(render, "group_menus", chosen=chosen, can_cross=True)
    html = Markup('<div data-slot="group-menus" class="cl-kept-room">{}</div>').format(menus(columns=chosen))
    return Section(html, late=lambda _: {"group-menus": menus(columns=suitable_columns(analysis))})


def _picker(analysis: Analysis, menus: Section) -> Section:
    groups = audit_of(analysis)
    page, reference = page_of(analysis), reference_among(analysis, groups.names)
    largest = np.argsort(-groups.fixed["cases"], kind="stable")[:_MOST_TO_PICK_FROM].tolist()
    html = render(
        "group_picker",
        menus=menus.html,
        chosen=analysis.group_columns,
        error="",
        references=[groups.names[index] for index in sorted({*largest, *page.shown, reference or 0})],
        reference=None if reference is None else groups.names[reference],
        page=page,
        metrics={} if analysis.positive is None else {key: _toggled(groups.keys, key) for key in GROUP_METRICS},
        shown_metrics=groups.keys,
        per_group=analysis.settings.per_group,
        best=analysis.best.threshold,  # for any group that gets none of its own
        offers_per_group=analysis.has_threshold and not is_by_part(analysis),
        obstacle=analysis.per_group_obstacle,
    )

    def slots(resting: Analysis) -> dict[str, Markup]:
        cut = None if resting.positive is None else resting.cut
        return {"group-order": render("group_order", orders=orders(groups, cut), order=page.order)}

    return replace(menus, html=html, slots=slots) if page.count > 1 else replace(menus, html=html)


def _toggled(keys: tuple[str, ...], key: str) -> list[str]:
    return [each for each in GROUP_METRICS if (each in keys) != (each == key)]


def by_group(analysis: Analysis, *, turns_pages: bool = True) -> Section:
    groups, page = audit_of(analysis), page_of(analysis)
    grouping, reference = analysis.grouping, reference_among(analysis, groups.names)
    sorts_all = turns_pages and page.count > 1
    html = render(
        "groups",
        title=grouping.title,
        groups=groups,
        page=page,
        filters=[narrowed(analysis, grouping.conditions(groups.names[i], analysis.predictions)) for i in page.shown],
        cells={} if analysis.positive is None else FINAL_CALLS,
        reference=None if reference is None else groups.names[reference],
        sorted_by=page.order if sorts_all else None,
        fewest=FEWEST_TO_JUDGE,
        is_by_part=is_by_part(analysis),
    )
    figures = {f"groups_{key}": rate_chart(key, groups, page.shown) for key in groups.keys}

    def columns(at: At) -> Columns:
        if isinstance(at, Policy):
            return _columns(groups, groups.at(at), page, reference)
        pieces = np.array_split(at, min(len(at), len(at) * len(groups.names) // _CELLS_AT_ONCE + 1))
        each = [_columns(groups, groups.at(piece), page, reference) for piece in pieces]
        return {name: np.concatenate([found[name] for found in each]) for name in each[0]}

    rows = [f"g{place}." for place in range(len(page.shown))]
    reviewed = {f"{row}reviewed": BothHandles(f"{row}flagged", -1, f"{row}flagged") for row in rows}
    section = Section(html, columns, figures, band=reviewed)
    return replace(section, slots=lambda resting: _sorters(resting, groups, page)) if sorts_all else section


def _sorters(resting: Analysis, groups: Audit, page: GroupPage) -> dict[str, Markup]:
    """A heading for each column, which sorts every page by it where the slider rests."""
    cut = None if resting.positive is None else resting.cut
    keys = ("name", *groups.fixed, *moving_keys(groups))
    return {
        f"sort-{key}": render("group_sorter", key=key, order=next_order(groups, key, cut, page.order)) for key in keys
    }


def _columns(groups: Audit, tallies: Tallies, page: GroupPage, reference: int | None) -> Columns:
    counts = tallies.counts.mapped(lambda cell: cell[page.shown])
    each: Columns = {key: whole_cases(as_read(key, counts)) for key in (*FINAL_CALLS, "flagged")}
    found: Columns = {}
    for key in groups.keys:
        values = METRICS[key](counts)
        drawn, (hits, trials) = {key: values}, (part[page.shown] for part in tallies.evidence(key))
        drawn[f"{key}.low"], drawn[f"{key}.high"] = wilson(hits, trials)
        each |= {name: scores(column) for name, column in drawn.items()}
        each[f"{key}.judged"] = trials >= FEWEST_TO_JUDGE
        standard = METRICS[key](tallies.counts.mapped(lambda c: c.sum(axis=0) if reference is None else c[reference]))
        if reference is not None:
            for name, column in zip(("ratio", "ratio.low", "ratio.high"), tallies.ratios(key, reference), strict=True):
                each[f"{key}.{name}"] = scores(column[page.shown])
        if is_stretched(key, groups):
            each |= {f"{name}@": stretched(column) for name, column in drawn.items()}
        found[f"{key}.standard"] = stretched(standard) if is_stretched(key, groups) else scores(standard)
        found |= _gap_columns(key, groups, tallies.gap(key, reference))
    rows = {f"g{place}.{name}": row for name, column in each.items() for place, row in enumerate(column)}
    return found | rows


def _gap_columns(key: str, groups: Audit, gap: Gap) -> Columns:
    names = np.array([_short(name) for name in groups.names])
    named = {f"{key}.{end}": names[getattr(gap, end)] for end in ("lowest", "highest")}
    return named | {
        f"{key}.gap": percents(gap.difference),
        f"{key}.gap_ratio": scores(gap.ratio),
        f"{key}.real": gap.is_real,
        f"{key}.chance": gap.could_be_chance,
        f"{key}.p": np.round(np.maximum(gap.p_value, 0.001), 3),
        f"{key}.p_is_less": gap.p_value < 0.001,
        f"{key}.used": floats(gap.groups_used),
        f"{key}.some_unused": (gap.groups_used < len(groups.names)) & (gap.groups_used >= 2),
    }


def _short(name: str) -> str:
    """Both ends, as names that are alike tend to differ at one of them."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}"


def other_groups(analysis: Analysis) -> Section:
    """For a report, which cannot turn the page: the largest of the remaining groups, under the policy in force."""
    groups, shown = audit_of(analysis), set(page_of(analysis).shown)
    rest = [index for index in np.argsort(-groups.fixed["cases"], kind="stable").tolist() if index not in shown]
    tallies = tallies_in_force(analysis)
    html = render(
        "other_groups",
        groups=groups,
        listed=rest[: MOST_IN_A_REPORT - GROUPS_PER_PAGE],
        unlisted=len(rest[MOST_IN_A_REPORT - GROUPS_PER_PAGE :]),
        cells={} if analysis.positive is None else {key: tallies.values(key)[:, 0] for key in FINAL_CALLS},
        values={key: tallies.values(key)[:, 0] for key in groups.keys},
        is_few={key: tallies.evidence(key)[1][:, 0] < FEWEST_TO_JUDGE for key in groups.keys},
        policy=policy_text(analysis.policy, analysis.sign) if analysis.has_threshold else "",
        short=_short,
    )
    return Section(html)
