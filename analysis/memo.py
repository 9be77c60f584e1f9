"""A small cache for slow results."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

T = TypeVar("T")


class Memo:
    """Keeps the latest few results. Viewers who ask for one at the same moment wait for a single computation."""

    def __init__(self, size: int) -> None:
        @cached(LRUCache(size), key=lambda key, _: key, condition=Condition())
        def get(_: Hashable, make: Callable[[], Any]) -> Any:
            return make()

        self._get = get

    def __call__(self, key: Hashable, make: Callable[[], T]) -> T:
        return cast(T, self._get(key, make))
