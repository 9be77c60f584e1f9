"""Whether delimited text is quoted as RFC 4180 says, and where its quoted cells run over a line end."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from cutline.metrics.arrays import Array

from ..limits import MAX_LINE_BYTES
from ..sources import Source

_BLOCK = 1 << 20
_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'


@dataclass(frozen=True, eq=False)
class Quoting:
    has_quotes: bool = True
    inner_lines: Array = field(default_factory=lambda: np.empty(0, np.int64))  # begin within a quoted cell; from 0
    swallowed: tuple[int, int] | None = None  # the first and last line, from 1, of a cell that seems to hold rows


def quoting_of(source: Source, separator: str, width: int) -> Quoting | None:
    """None if some quote neither opens a cell, closes one, nor is doubled."""
    if not any(b'"' in block for block in _blocks(source)):
        return Quoting(has_quotes=False)
    is_edge = np.isin(np.arange(256), [ord(separator), _QUOTE, _LINE_FEED, _RETURN])
    found, swallowed, done = [np.empty(0, np.int64)], None, 0
    for block in _blocks(source):
        text = np.frombuffer(block, np.uint8)
        is_end = text == _LINE_FEED
        if b'"' in block:
            quotes = np.flatnonzero(text == _QUOTE)
            beside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]) % len(text)  # a block ends in a line feed
            if len(quotes) % 2 or not is_edge[text[beside]].all():
                return None
            ends = np.flatnonzero(is_end)
            closing = np.searchsorted(quotes, ends)
            inner = np.flatnonzero(closing % 2)
            found.append(done + inner + 1)
            if len(inner) and width > 1 and not swallowed:
                marks = np.flatnonzero(text == ord(separator))
                stops = np.minimum(ends[inner + 1], quotes[closing[inner]])
                rows = inner[np.searchsorted(marks, stops) - np.searchsorted(marks, ends[inner]) == width - 1]
                if len(rows):
                    first, last = done + 1 + np.searchsorted(ends, quotes[closing[rows[0]] - 1 :][:2])
                    swallowed = int(first), int(last)
        done += int(np.count_nonzero(is_end))
    return Quoting(True, np.concatenate(found), swallowed)


def _blocks(source: Source) -> Iterator[bytes]:
    """Whole lines, up to one that ends outside quotes."""
    with source.open() as stream:
        stream.seek(3 if source.start(3) == b"\xef\xbb\xbf" else 0)
        while block := stream.read(_BLOCK) + stream.readline():
            is_open = b'"' in block and bool(np.count_nonzero(np.frombuffer(block, np.uint8) == _QUOTE) % 2)
            rest = bytearray()
            while is_open and len(rest) < MAX_LINE_BYTES and (line := stream.readline()):
                rest += line
                is_open = not line.count(b'"') % 2
            block += rest
            yield block if block.endswith(b"\n") else block + b"\n"
