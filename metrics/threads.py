"""NumPy lets go of the interpreter while it sorts and searches, so large arrays can use several cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_WORTH_A_THREAD = 80_000  # values
_MOST_THREADS = 4
Item = TypeVar("Item")
Answer = TypeVar("Answer")


def each_at_once(function: Callable[[Item], Answer], items: Iterable[Item], values: int) -> list[Answer]:
    """In the items' order. `values` is how many a second thread would take on."""
    if values < _WORTH_A_THREAD:
        return [function(item) for item in items]
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as threads:
        return list(threads.map(function, items))
