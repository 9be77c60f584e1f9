"""What data a report was made from, which rows it counts, and what it assumes."""

import hashlib

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.clusters import cluster_words
from cutline.analysis.labels import label_views
from cutline.topics.decide.standing import is_held_out
from cutline.topics.decide.words import assumptions

from ..formatting import amount_text, counted
from ..render.blocks import Summary


def title_of(analysis: Analysis) -> str:
    return analysis.title or analysis.predictions.name


def data_words(analysis: Analysis) -> list[str]:
    predictions, positive = analysis.predictions, analysis.positive
    found = [f"The source is {predictions.name}, as of {analysis.dated.isoformat()}."]
    if truth := predictions.choices.truth:
        where = "" if positive is None else f", where “{analysis.names[1]}” is positive"
        found.append(f"The outcome is the column “{truth}”{where}.")
    if positive is not None and (score := analysis.two_class.score):
        found.append(f"The score is {score.test[0]}{', and low means positive' * (score.sign < 0)}.")
    return found


def count_words(report: Summary) -> str:
    rows = counted(report["rows"], "row")
    if clusters := report.get("clusters"):
        rows += f" of {cluster_words(clusters['column'], clusters['count'])} (by “{clusters['column']}”)"
    cases = f", which stand for {counted(report['cases'], 'case')}" if report["cases"] != report["rows"] else ""
    return f"The results count {rows}{cases}."


def fingerprint_words(analysis: Analysis) -> list[str]:
    """Of the rows reported on, and of any others on which the threshold was chosen."""
    if analysis.positive is None:
        return [f"Their truths and predictions have the fingerprint {_fingerprint_among_many(analysis)}."]
    found = [f"Reported on: {_described(analysis)}"]
    if analysis.decided:
        then = analysis.decided.results
        found.append(f"Decided on: {then.name} ({then.rows}), on {then.date}. Their fingerprint is {then.fingerprint}.")
    elif analysis.goal and is_held_out(analysis) and analysis.chosen_on.rows:
        found.append(f"Goal chosen on: {_described(analysis.chosen_on)}")
    return found


def _described(view: Analysis) -> str:
    seen = view.two_class.curve
    positives = f"{amount_text(seen.positives.total)} of {counted(seen.total, 'case')} are “{view.names[1]}”"
    return f"{view.rows_label}; {positives}. Their fingerprint is {view.fingerprint}."


def _fingerprint_among_many(analysis: Analysis) -> str:
    hashed = hashlib.sha256()
    if analysis.predictions.labels:
        hashed.update("".join(view.fingerprint for view in label_views(analysis).values()).encode())
    else:
        judged = analysis.many_class
        for column in (judged.truth, judged.predicted, judged.weights):
            hashed.update(b"" if column is None else np.ascontiguousarray(column, float).data)
    return hashed.hexdigest()[:16]


def assumed(analysis: Analysis) -> list[str]:
    if analysis.positive is not None:
        return assumptions(analysis)
    return ["Future cases resemble these."]
