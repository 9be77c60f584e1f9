"""What `evaluate` returns."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlencode

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.memo import Memo
from cutline.analysis.options import Origin
from cutline.analysis.saved_decision import decision_file
from cutline.analysis.settings import DEFAULTS
from cutline.components.reports.document import html_report, record_page
from cutline.components.reports.slides import slides
from cutline.components.reports.summary import headline, json_report
from cutline.components.reports.text import short_report, text_report
from cutline.components.reports.workbook import workbook
from cutline.metrics import InputError
from cutline.metrics.point import whole_if_possible
from cutline.predictions.errors import listed, quoted

from .estimators import Scorer
from .keywords import in_keywords
from .notebooks import can_show_widget

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure
    from sklearn.model_selection import FixedThresholdClassifier

    from cutline.components.hosts.widget import PanelWidget

T = TypeVar("T")


class Result:
    """A classifier, judged. In a notebook it shows the live panel, and follows the threshold that is dragged there."""

    def __init__(self, analysis: Analysis, origin: Origin, scorer: Scorer | None) -> None:
        self._analysis, self._origin, self._scorer = analysis, origin, scorer
        self._latest = Memo(2)  # the headline and the tables, until a drag changes the analysis

    def __reduce__(self) -> tuple[Any, ...]:
        """As it stands, without the widget, the cached numbers or the engine's table."""
        return Result, (replace(self.analysis), Origin(self._origin.sources, self._origin.choices), self._scorer)

    @property
    def analysis(self) -> Analysis:
        return self._widget.analysis if "_widget" in vars(self) else self._analysis

    @property
    def _headline(self) -> dict[str, Any]:
        return self._kept(headline)

    def _kept(self, work_out: Callable[[Analysis], T]) -> T:
        analysis = self.analysis
        with in_keywords():
            return self._latest((work_out, analysis), lambda: work_out(analysis))

    @property
    def threshold(self) -> float | None:
        """A case is flagged when score >= threshold. None where no one threshold gives the results."""
        threshold: float | None = self._headline["threshold"]
        return None if threshold is None or self.analysis.policy.group_cuts else threshold

    @property
    def thresholds(self) -> dict[str, float]:
        """Each group's own, under `per_group`."""
        cuts = self.analysis.policy.group_cuts if self.analysis.has_threshold else ()
        return {name: cut.flag_from for name, cut in cuts}

    @property
    def review_from(self) -> float | None:
        """From here up to the threshold, a case goes to a reviewer."""
        return self.analysis.review_from if self.analysis.has_threshold else None

    @property
    def matrix(self) -> list[list[float]] | None:
        """Rows are the truth and columns the prediction: [[tn, fp], [fn, tp]]. None with many labels in view."""
        matrix = self._headline["matrix"]
        return None if matrix is None else [list(map(whole_if_possible, row)) for row in np.asarray(matrix).tolist()]

    @property
    def scores(self) -> dict[str, float]:
        """Each metric by its key; NaN where it is undefined."""
        return dict(self._headline["scores"])

    @property
    def passed(self) -> bool:
        """Whether every limit given as `require=` is met."""
        return not self.analysis.settings.require or all(each["met"] for each in self.to_dict()["requirements"])

    def to_dict(self) -> dict[str, Any]:
        """The JSON report."""
        with in_keywords():
            report: dict[str, Any] = json.loads(json_report(self.analysis))
        return report

    def to_text(self) -> str:
        """The report that `cutline report` prints."""
        with in_keywords():
            return text_report(self.analysis).decode()

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """One file in which the slider is still live. It is returned, and written if a path is given."""
        with in_keywords():
            return _written(html_report(self.analysis), path)

    def to_record(self, path: str | PathLike[str] | None = None) -> str:
        """HTML to print, for an auditor or a journal. It is returned, and written if a path is given."""
        with in_keywords():
            return _written(record_page(self.analysis), path)

    def to_slides(self, path: str | PathLike[str]) -> None:
        """A short PowerPoint deck."""
        with in_keywords():
            Path(path).write_bytes(slides(self.analysis))

    def to_excel(self, path: str | PathLike[str]) -> None:
        """A workbook with a sheet for each table."""
        with in_keywords():
            Path(path).write_bytes(workbook(self.analysis))

    def to_decision(self, path: str | PathLike[str] | None = None) -> str:
        """The decision as JSON, for `decision=` on other data. It is returned, and written if a path is given."""
        return _written(decision_file(self.analysis), path)

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes for this data."""
        from .tables import tables_of

        return list(self._kept(tables_of))

    def table(self, name: str) -> "pd.DataFrame":
        """A table of the dashboard, such as "matrix", "metrics", "thresholds", "groups" or "rows"."""
        from .tables import tables_of

        with in_keywords():
            frame: pd.DataFrame = _pick(self._kept(tables_of), name, "table")()
        return frame

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes for this data."""
        from cutline.components.reports.pictures import plotly_figures

        return list(plotly_figures(self.analysis))

    def figure(self, name: str) -> "Figure":
        """A chart of the dashboard, such as "matrix", "roc" or "precision_recall"."""
        from plotly.graph_objects import Figure

        from cutline.components.reports.pictures import plotly_figures

        return Figure(_pick(plotly_figures(self.analysis), name, "figure"))

    def predict(self, data: Any) -> "pd.Series[Any] | pd.DataFrame":
        """The policy, applied to new rows: each row's class, or "review" in the review band.

        `data` has the score's columns (with an estimator, its features), or is the scores themselves. A row with no
        score gets a missing value. With many labels, the result has a column of booleans for each.
        """
        from .predicting import predicted

        with in_keywords():
            return predicted(self.analysis, self._origin.choices, self._scorer, data)

    def classifier(self) -> "FixedThresholdClassifier":
        """The estimator, whose `predict` then gives exactly the matrix shown."""
        if reason := _why_no_classifier(self.analysis, self._scorer):
            raise InputError(f"This cannot be a FixedThresholdClassifier: {reason}")
        assert self._scorer is not None
        return self._scorer.with_threshold(self.analysis.threshold)

    def open(self) -> str:
        """Serve the whole dashboard on this data, for as long as this process runs, and return its address."""
        from cutline.store.working_copies import hand_over

        from .serving import dashboard_url

        analysis, site = self.analysis, dashboard_url()
        query = hand_over(analysis.dataset.predictions, self._origin.sources, self._origin.choices)
        return f"{site}?{urlencode(query | analysis.settings.spelled(DEFAULTS))}"

    def __repr__(self) -> str:
        return short_report(self.analysis, self._headline)

    @cached_property
    def _widget(self) -> "PanelWidget":
        from cutline.components.hosts.widget import PanelWidget

        return PanelWidget(self._analysis)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from cutline.components.reports.static import static_summary

        shown = {"text/plain": repr(self), "text/html": static_summary(self.analysis)}
        live = self._widget._repr_mimebundle_(**options) if can_show_widget() else None
        data, metadata = live or ({}, {})
        return data | shown, metadata


def _pick(found: dict[str, Any], name: str, kind: str) -> Any:
    if name not in found:
        raise InputError(f"This data has no {kind} {quoted(name)}. It has {listed(found, 30)}.")
    return found[name]


def _written(content: bytes, path: str | PathLike[str] | None) -> str:
    if path is not None:
        Path(path).write_bytes(content)
    return content.decode()


def _why_no_classifier(analysis: Analysis, scorer: Scorer | None) -> str:
    settings = analysis.settings
    if scorer is None:
        return "the scores did not come from estimator=. Use predict() to apply the threshold to new scores."
    if scorer.positive is None:
        return "that holds one threshold between two classes, and this estimator has more."
    if not analysis.has_threshold:
        return "the estimator has no predict_proba or decision_function to set a threshold on."
    differences = {
        "a review band is a third action": analysis.policy.has_band,
        "each group has its own threshold": settings.per_group,
        "the threshold is on recalibrated scores": settings.recalibrate,
        "the score is reversed": settings.reverse,
    }
    return next((f"{reason}. Use predict() instead." for reason, applies in differences.items() if applies), "")
