"""Whatever is made from an analysis for people to read is made in its vocabulary."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from cutline.analysis.analysis import Analysis
from cutline.metrics.vocabulary import using

Rest = ParamSpec("Rest")
Made = TypeVar("Made")


def in_its_words(make: Callable[Concatenate[Analysis, Rest], Made]) -> Callable[Concatenate[Analysis, Rest], Made]:
    @wraps(make)
    def worded(analysis: Analysis, /, *args: Rest.args, **keywords: Rest.kwargs) -> Made:
        with using(analysis.settings.vocabulary):
            return make(analysis, *args, **keywords)

    return worded
