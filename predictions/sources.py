"""A file or a data frame, as the user gave it."""

import io
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

import polars as pl

from .limits import MAX_CELLS, MAX_UPLOAD_CELLS


@dataclass(frozen=True)
class Source:
    name: str  # only ever shown, never opened
    data: bytes | Path | pl.DataFrame = field(repr=False)

    @property
    def short_name(self) -> str:
        """Without folders, whichever slash they use."""
        return PureWindowsPath(self.name).name or self.name

    @property
    def file(self) -> bytes | Path:
        if isinstance(self.data, pl.DataFrame):
            raise TypeError(f"{self.name} is a data frame, which has no bytes to read.")
        return self.data

    @property
    def size(self) -> int:
        if isinstance(self.data, pl.DataFrame):
            return int(self.data.estimated_size())
        return self.data.stat().st_size if isinstance(self.data, Path) else len(self.data)

    @property
    def max_cells(self) -> int:
        return MAX_UPLOAD_CELLS if isinstance(self.data, bytes) else MAX_CELLS

    def open(self) -> BinaryIO:
        return self.file.open("rb") if isinstance(self.file, Path) else io.BytesIO(self.file)

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)
