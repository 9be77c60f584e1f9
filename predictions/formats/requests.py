"""A column, and the form in which it is to be read."""

from enum import Enum
from typing import NamedTuple

ReadAs = Enum("ReadAs", "LABEL NUMBER COUNT VECTOR LABEL_LIST AS_IS")


class Request(NamedTuple):
    column: str
    form: ReadAs

    @property
    def alias(self) -> str:
        return f"{self.form.name}:{self.column}"
