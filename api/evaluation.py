"""From whatever Python hands over to a Result."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from cutline.analysis.options import analyse, choices_of, given_options
from cutline.metrics import InputError
from cutline.predictions.model import Predictions
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import ROLES, Choices
from cutline.predictions.sources import Source

from .estimators import Scorer
from .keywords import KEYWORDS, Keywords, in_keywords
from .result import Result
from .roles import assembled, is_names

_ROLES = {role.option for role in ROLES.values()}
_VALUES_OF_CELLS = ("positive", "choose_on", "report_on", "reference")


def evaluate(
    data: Any = None,
    *,
    estimator: Any = None,
    name: str | None = None,
    decimals: int | None = None,
    **keywords: Unpack[Keywords],
) -> Result:
    """Judge a classifier, and choose its threshold. The keywords are the options of `cutline report`.

    Parameters
    ----------
    data
        A pandas or Polars frame, a path or a list of paths, a DuckDB relation or a Spark DataFrame. With `estimator`,
        its features. Leave it out if `truth` and `score` are arrays.
    estimator
        A fitted scikit-learn classifier or pipeline, which scores `data`.
    name
        What reports call the data.
    decimals
        For DuckDB and Spark: round the scores down to this many decimals before counting.
    truth, score, predicted, weight, count, amount, time, split, group, id, model, keep
        Each a column's name or its values. Those not given are recognised, and "" says that there is none. Several
        scores, predictions or groups go in a list of names, or a dict or frame of values.
    positive, confidence, sheet, header_row, encoding, day_first
        The class to flag; whether the score is confidence in the predicted label; and how to read a file.
    where, choose_on, report_on
        Only these rows, such as "age>=40"; the parts of the split on which a goal is chosen and reported.
    threshold, review_from, reverse, reverse_model, recalibrate
        Flag when score >= threshold, and review from a lower one; low scores mean positive; map scores to chances.
    goal, reason, per_group, review_limit, beta
        Choose the threshold: "f1", "cost", "recall>=0.9". In a list, the rest are limits that must hold too.
    cost_fp, cost_fn, value_tp, value_tn, cost_review, unit
        What each outcome costs or earns: a number, or with amounts a text such as "15+100%".
    prevalence, volume
        Restate the results at this share of positives, and this many cases a month.
    match, least_confidence, crossed, reference, period, segments
        For several models, many classes, groups, the trend, and the search for weak spots.
    decision, require
        A decision file to apply unchanged; limits such as "recall>=0.9", for `Result.passed`.

    Raises
    ------
    InputError
        For bad input, or data that can be read in two ways. The message names the keyword that settles it.
    """
    options: dict[str, Any] = {key: value for key, value in keywords.items() if value is not None}
    for unknown in options.keys() - KEYWORDS:
        hint = "".join(f" Did you mean {near}=?" for near in get_close_matches(unknown, KEYWORDS, 1))
        raise TypeError(f"evaluate() has no keyword {unknown!r}.{hint}")
    options = {key: value.item() if isinstance(value, np.generic) else value for key, value in options.items()}
    with in_keywords():
        named = tuple(value for key, value in options.items() if key in _ROLES and isinstance(value, str))
        scorer = None if estimator is None else Scorer.of(estimator, options.get("positive"), named)
        options |= {key: str(options[key]) for key in _VALUES_OF_CELLS if key in options}
        if scorer is None and (paths := _paths(data)):
            if not all(map(is_names, (options[key] for key in options.keys() & _ROLES))):
                raise InputError("Beside a path, each role is a column's name. To pass values, read the file first.")
            sources = [Source(path.name, path.resolve()) for path in paths]
        else:
            frame, options = assembled(data, scorer, options)
            sources = [Source(name or "data", frame)]
        is_raw = scorer is not None and scorer.method == "decision_function"
        analysis = analyse(sources, options, _read_raw_scores if is_raw else read_predictions)
    return Result(replace(analysis, title=name or ""), sources, choices_of(given_options(options)), scorer)


def _paths(data: object) -> list[Path]:
    if isinstance(data, str | PathLike):
        return [Path(data).expanduser()]
    is_files = isinstance(data, list | tuple) and all(isinstance(each, str | PathLike) for each in data)
    return [Path(each).expanduser() for each in data] if is_files else []  # type: ignore[attr-defined]


def _read_raw_scores(sources: Sequence[Source], choices: Choices) -> Predictions:
    """A decision function is no probability, whatever its values."""
    predictions = read_predictions(sources, choices)
    (model,) = predictions.models
    assert model.score is not None
    return replace(predictions, models=(replace(model, score=replace(model.score, is_logit=True)),))
