"""Many labels at once, the weakest first."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.components.formatting import counted
from cutline.components.render.blocks import Block, Summary, Verdict
from cutline.components.render.tables import names, results_table
from cutline.metrics.classes import REPORT_KEYS
from cutline.topics.classes.blocks import weakest_first


def blocks(report: Summary) -> Iterator[Block]:
    if not (labels := report.get("labels")):
        return
    order = weakest_first(labels.values(), lambda each: each["scores"]["f1"])
    sentences = []
    if goal := report["goal"]:
        state = "are set" if goal["is_at_best"] else "are not all set"
        sentences.append(f"Goal for each label: {goal['words']}. The thresholds {state} for it.")
    weakest = list(labels)[order[0]]
    headline = f"Of {counted(len(labels), 'label')}, “{weakest}” is the weakest"
    yield Verdict(sentences, headline if labels[weakest]["support"] else "No case has any label")
    areas = ["roc_auc", "average_precision"] if "macro_roc_auc" in report["scores"] else []
    shown = ["threshold", "support", *REPORT_KEYS, *areas]
    yield replace(
        results_table("labels", "Labels", names("label", "Label", labels), labels.values(), shown), order=order
    )
