"""From whatever Python hands over to a Result."""

from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, Unpack
from warnings import warn

import numpy as np

from cutline.analysis.options import Origin, analyse
from cutline.metrics import InputError
from cutline.predictions.engines import is_engine_frame
from cutline.predictions.schema import ROLES
from cutline.predictions.sources import Source

from .estimators import Scorer
from .keywords import KEYWORDS, Keywords, in_keywords
from .origins import Engine, Estimated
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
        What reports call a frame or arrays.
    decimals
        For DuckDB and Spark: round the scores down to this many decimals before counting.
    truth, score, predicted, weight, count, amount, time, split, group, cluster, id, model, keep
        Each a column's name or its values. Those not given are recognised, and "" says that there is none. Several
        scores, predictions or groups go in a list of names, or a dict or frame of values.
    positive, confidence, sheet, header_row, encoding, day_first, blank_amounts
        The class to flag; whether the score is confidence in the predicted label; and how to read a file.
    no_truth
        The truth's values that mean "not known"; "" says that each is a class.
    where, choose_on, report_on
        Only these rows, such as "age>=40"; the parts of the split on which a goal is chosen and reported.
    labelled_by, margin
        How the rows with a truth were picked: by "score", "class" or "chance"; the ± that more truths are to reach.
    threshold, review_from, reverse, reverse_model, recalibrate
        Flag when score >= threshold, and review from a lower one; low scores mean positive; map scores to chances.
    goal, reason, per_group, review_limit, beta
        Choose the threshold: "f1", "cost", "recall>=0.9". In a list, the rest are limits that must hold too.
    cost_fp, cost_fn, value_tp, value_tn, cost_review, unit
        What each outcome costs or earns: a number, or with amounts a text such as "15+100%".
    prevalence, volume
        Restate the results at this share of positives, and this many cases a month.
    match, rank_by, in_use, least_confidence, crossed, reference, group_metric, period, segments
        For several models, many classes, groups, the trend, and the search for weak spots.
    dialect, vocabulary
        That of the SQL rule; "clinical" says sensitivity, PPV and NPV wherever people read.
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
        origin, options = _origin(data, scorer, name or "data", decimals, options)
        analysis = analyse(origin, options)
    return Result(analysis, origin, scorer)


def _origin(
    data: Any, scorer: Scorer | None, name: str, decimals: int | None, options: dict[str, Any]
) -> tuple[Origin, dict[str, Any]]:
    """Also the options, with a column's name in place of any values."""
    is_engine, paths = is_engine_frame(data), [] if scorer else _paths(data)
    if decimals is not None and not is_engine:
        raise InputError("decimals= is for a DuckDB relation or a Spark DataFrame. Other data is never rounded.")
    if not (is_engine or paths):
        frame, options, notes = assembled(data, scorer, options)
        sources = [Source(name, frame)]
        for note in notes:  # a script that only reads the matrix would not see it
            warn(note, stacklevel=3)
        if scorer:
            return Estimated(sources, is_logit=scorer.method == "decision_function", notes=notes), options
        return Origin(sources), options
    if scorer or not all(is_names(options[key]) for key in options.keys() & _ROLES):
        raise InputError("With a file or an engine's table, each role must be the name of one of its columns.")
    if is_engine:
        return Engine((), data=data, name=name, decimals=decimals), options
    return Origin([Source(path.name, path.resolve()) for path in paths]), options


def _paths(data: object) -> list[Path]:
    if isinstance(data, str | PathLike):
        return [Path(data).expanduser()]
    is_files = isinstance(data, list | tuple) and all(isinstance(each, str | PathLike) for each in data)
    return [Path(each).expanduser() for each in data] if is_files else []  # type: ignore[attr-defined]
