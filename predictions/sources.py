"""A file as the user gave it."""

import io
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from .limits import MAX_CELLS, MAX_UPLOAD_CELLS


@dataclass(frozen=True)
class Source:
    name: str  # only ever shown, never opened
    data: bytes | Path = field(repr=False)

    @property
    def short_name(self) -> str:
        """Without folders, whichever slash they use."""
        return PureWindowsPath(self.name).name or self.name

    @property
    def size(self) -> int:
        return self.data.stat().st_size if isinstance(self.data, Path) else len(self.data)

    @property
    def max_cells(self) -> int:
        return MAX_CELLS if isinstance(self.data, Path) else MAX_UPLOAD_CELLS

    def open(self) -> BinaryIO:
        return self.data.open("rb") if isinstance(self.data, Path) else io.BytesIO(self.data)

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)
