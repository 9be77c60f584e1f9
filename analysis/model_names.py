"""What models are called, unless the user has named them."""

import re
from collections.abc import Sequence
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+(?:\.\d+)*")  # a version such as 1.10 is one word


@lru_cache(maxsize=16)
def short_names(names: tuple[str, ...]) -> dict[str, str]:
    """Columns that joined files have alike are named "score (preds_v1.csv)". Only what differs is kept: "v1"."""
    joined = [name for name in names if name.endswith(")")]
    words = [list(_WORD.finditer(name)) for name in joined]
    if len(joined) < 2 or not all(words):
        return {}
    first, last = _alike(words), _alike([each[::-1] for each in words])
    first = min(first, min(map(len, words)) - last - 1)  # the shortest keeps a word
    if first < 0:
        return {}
    short = [name[each[first].start() : each[-1 - last].end()] for name, each in zip(joined, words, strict=True)]
    short = [name + ")" * (name.count("(") > name.count(")")) for name in short]
    others = set(names) - set(joined)
    return dict(zip(joined, short, strict=True)) if len(others | set(short)) == len(names) else {}


def _alike(words: Sequence[Sequence[re.Match[str]]]) -> int:
    """How many of the first words all have in common."""
    differ = (len({word[0] for word in each}) > 1 for each in zip(*words, strict=False))
    return next((place for place, differs in enumerate(differ) if differs), min(map(len, words)))
