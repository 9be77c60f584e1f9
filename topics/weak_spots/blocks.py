"""Weak spots, the worst first."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.components.formatting import counted, percent_text
from cutline.components.render.blocks import Block, Kind, Note, Summary, Verdict
from cutline.components.render.tables import results_table

_MISTAKES = {"misses": "misses", "false_alarms": "false alarms", "errors": "mistakes"}
_FIELDS: dict[str, tuple[str, Kind]] = {
    "rate": ("Rate", "share"),
    "rate_elsewhere": ("Rate elsewhere", "share"),
    "share": ("Share of all such mistakes", "share"),
}


def blocks(report: Summary) -> Iterator[Block]:
    if "segments" not in report:
        return
    spots, columns = report["segments"], report["searched"]["columns"]
    searched = counted(len(columns), "column")
    if not columns:
        yield Verdict(["There is no column to search for weak spots."])
    elif not spots:
        yield Verdict(
            [f"No weak spot was found in {searched}. So wide a search needs stronger evidence than one gap does."]
        )
    else:
        worst = spots[0]
        headline = f"One weak spot holds {percent_text(worst['share'])} of the {_MISTAKES[worst['kind']]}"
        yield Verdict([spot["words"] for spot in spots], headline)
        yield Note([f"Weak spots were sought in {searched}."])
        yield replace(results_table("segments", "Weak spots", None, spots, fields=_FIELDS), is_detail=True)
