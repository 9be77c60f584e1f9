"""All that these tests know of Cutline's insides: what only the dashboard can do."""

import json
import re
from dataclasses import replace

import numpy as np

from cutline.analysis.dataset import Dataset
from cutline.analysis.labels import file_thresholds
from cutline.analysis.settings import DEFAULTS
from cutline.components.hosts.hosted import Hosted
from cutline.components.live.panel import encode
from cutline.components.reports.summary import json_report
from cutline.topics.decide.rule import rule
from cutline.topics.labels.report import thresholds_table


class Tab:
    """A browser's tab, open on a result. Its edits keep whatever has been cached."""

    def __init__(self, analysis):
        self.hosted = Hosted(analysis)

    @classmethod
    def on(cls, result):
        return cls(result.analysis)

    @property
    def analysis(self):
        return self.hosted.analysis

    def edit(self, changes):
        self.hosted = self.hosted.after(changes)
        assert not self.hosted.refusal

    def at(self, query):
        """Another tab on the same data, at an address, with nothing cached."""
        dataset = Dataset(self.analysis.dataset.predictions)
        return Tab(replace(self.analysis, dataset=dataset, settings=DEFAULTS.updated(query)))

    def reopened(self):
        return self.at(self.analysis.settings.spelled(DEFAULTS))

    def report(self):
        return json.loads(json_report(self.analysis))

    def cursor(self):
        return json.loads(encode(self.hosted.cursor(self.hosted.panel)))

    def shown(self):
        """The panel's numbers where the slider rests."""
        cursor = self.cursor()
        columns, band = cursor["columns"], {}
        if "groups" in cursor:
            columns = cursor["groups"]["columns"]
        elif cursor["review_from"] is not None:  # as band.js does
            review = columns["threshold"].index(cursor["review_from"])
            band = {name: columns[lower][review] for name, (lower, sign, _) in cursor["band"].items() if not sign}
            band |= cursor["paired"]
        return {key: np.ravel(column)[0] for key, column in (columns | band).items()}

    def pin(self):
        self.edit({"pins": [self.analysis.as_pin]})

    def pinned(self):
        """The first pin's numbers, by their headings."""
        head, row = re.findall(r"(?s)<tr.*?</tr>", self.cursor()["slots"]["pins"])[:2]
        headings, cells = (re.findall(r"(?s)<t[hd](?: [^>]*)?>(.*?)</t[hd]>", each) for each in (head, row))
        texts = (cell.replace(",", "").replace("−", "-") for cell in cells)
        return {name: float(text) for name, text in zip(headings, texts, strict=True) if re.fullmatch(r"[-\d.]+", text)}

    def rules(self):
        """In Python and in SQL. The JSON report has them only with a goal."""
        found = rule(self.analysis)
        return found.python, found.sql

    def copied_label_thresholds(self):
        return file_thresholds(self.analysis)

    def exported_label_thresholds(self):
        return {row["label"]: row for row in thresholds_table(self.analysis).to_dicts()}
