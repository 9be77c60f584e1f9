"""The metrics in another field's words. As with gettext, one vocabulary is in use while a page or file is made."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Vocabulary = Literal["", "clinical"]
in_use: ContextVar[Vocabulary] = ContextVar("vocabulary", default="")

_CLINICAL = {"recall": "sensitivity", "precision": "PPV", "negative predictive value": "NPV"}
_OUR_WORDS = re.compile(rf"\b({'|'.join(_CLINICAL)})\b(?![<>]=)", re.IGNORECASE)  # but not a goal as it is typed


@contextmanager
def using(vocabulary: Vocabulary) -> Iterator[None]:
    token = in_use.set(vocabulary)
    try:
        yield
    finally:
        in_use.reset(token)


def worded(text: str) -> str:
    """For our own sentences alone: a user's class or column may well be called "recall"."""
    return _OUR_WORDS.sub(_clinical, text) if in_use.get() else text


def in_sentence(name: str) -> str:
    """In lower case, but for a name such as ROC AUC or F1."""
    return name.lower() if name[1:].islower() else name


def _clinical(ours: re.Match[str]) -> str:
    theirs = _CLINICAL[ours[0].lower()]
    return theirs[0].upper() + theirs[1:] if ours[0][0].isupper() else theirs


class Worded:
    """A text field that is read in the vocabulary in use."""

    def __set_name__(self, _: type, name: str) -> None:
        self._own = f"_{name}"

    def __get__(self, holder: object, _: type) -> str:
        return worded(getattr(holder, self._own))

    def __set__(self, holder: object, text: str) -> None:
        vars(holder)[self._own] = text
