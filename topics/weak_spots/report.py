"""Weak spots. A report searches for them only when asked to, as that reads every column and quotes some."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.spare_columns import PAST_LIMIT, spare_columns
from cutline.components.formatting import counted
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary

from .search import weak_spots
from .view import searched_card, spot_sentence


def _applies(analysis: Analysis) -> bool:
    return analysis.settings.segments and not (analysis.predictions.labels and analysis.positive is None)


def numbers(analysis: Analysis) -> Summary:
    if not _applies(analysis):
        return {}
    columns, names = spare_columns(analysis), None if analysis.positive is None else analysis.names
    segments = [
        {
            "kind": spot.finding.kind,
            "where": spot.where,
            "rows": spot.rows,
            "matrix": spot.matrix,
            "rate": spot.finding.rate,
            "rate_elsewhere": spot.finding.rate_elsewhere,
            "share": spot.finding.share,
            "words": spot_sentence(spot.finding, names),
        }
        for spot in weak_spots(analysis)
    ]
    unsearched = list(columns.left_out.values()).count(PAST_LIMIT)
    return {
        "segments": segments,
        "searched": {"columns": [column.name for column in columns.usable], "left_out": columns.left_out},
        "notes": [f"The last {counted(unsearched, 'column')} were not searched for weak spots."] if unsearched else [],
    }


def sections(analysis: Analysis) -> list[Section]:
    return [Section(searched_card(analysis, has_buttons=False))] if _applies(analysis) else []
