"""A small cache for slow results."""

from collections.abc import Callable, Hashable
from functools import wraps
from threading import Condition
from typing import Any, Protocol, TypeVar, TypeVarTuple, cast

from cachetools import LRUCache, cached

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Memo:
    """Keeps the latest few results. Viewers who ask for one at the same moment wait for a single computation."""

    def __init__(self, size: int) -> None:
        @cached(LRUCache(size), key=lambda key, _: key, condition=Condition())
        def get(_: Hashable, make: Callable[[], Any]) -> Any:
            return make()

        self._get, self._size = get, size

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts empty."""
        return Memo, (self._size,)

    def __call__(self, key: Hashable, make: Callable[[], T]) -> T:
        return cast(T, self._get(key, make))


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


Owner = TypeVar("Owner", bound=_HasMemo)


def kept(function: Callable[[Owner, *Arguments], T]) -> Callable[[Owner, *Arguments], T]:
    """Keeps the result with the first argument, under all the others, so that none can be left out of the key."""

    @wraps(function)
    def look_up(owner: Owner, /, *arguments: *Arguments) -> T:
        return owner.memo((function, *arguments), lambda: function(owner, *arguments))

    return look_up
