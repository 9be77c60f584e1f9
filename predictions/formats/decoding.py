"""Any text as UTF-8 with line feeds, perhaps after a byte-order mark. A file that is so already is not copied."""

import codecs
import io

import chardet

from cutline.metrics import InputError

from ..errors import quoted
from ..limits import MAX_UNPACKED_BYTES
from ..sources import Source

_BLOCK = 1 << 17


def as_utf8(source: Source, named: str | None, is_cut: bool) -> tuple[Source, tuple[str, ...]]:
    """With a note, if the encoding is a guess. `named` is the encoding where the user has given one."""
    start = source.start(_BLOCK)
    encoding = _codec(named or _detected(_telling_block(source) or start, source.name))
    has_lone_returns = b"\r" in start.replace(b"\r\n", b"")[:-1]
    if encoding in ("ascii", "utf-8", "utf-8-sig") and not has_lone_returns:
        return source, ()
    is_guess = not named and not encoding.startswith(("utf", "ascii"))
    note = f"The text encoding was guessed to be {encoding}. If letters look wrong, name the encoding."
    return Source(source.name, _converted(source, encoding, is_cut)), (note,) if is_guess else ()


def _detected(sample: bytes, name: str) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, max_bytes=_BLOCK, exclude_encodings=["utf-7"])["encoding"]
    if found is None:
        raise InputError(f"{name} is not CSV, Excel, Parquet, Feather or JSON: it does not hold text.")
    return found


def _codec(encoding: str) -> str:
    try:
        return codecs.lookup(io.TextIOWrapper(io.BytesIO(), encoding).encoding).name  # zip and hex are codecs too
    except (LookupError, ValueError) as error:
        examples = "utf-8, cp1252, shift_jis, gbk and big5"
        raise InputError(f"There is no text encoding {quoted(encoding)}. Some are {examples}.") from error


def _telling_block(source: Source) -> bytes:
    """The first that says anything about the encoding."""
    with source.open() as stream:
        while (block := stream.read(_BLOCK)) and block.isascii():
            continue
        return block + stream.read(4)


def _converted(source: Source, encoding: str, is_cut: bool) -> bytes:
    converted = io.BytesIO()
    with io.TextIOWrapper(source.open(), encoding, errors="replace" if is_cut else "strict") as stream:
        while block := stream.read(_BLOCK):
            converted.write(block.encode())
            if converted.tell() > MAX_UNPACKED_BYTES:
                raise InputError(f"{source.name} is too large to convert from {encoding}. Save it as UTF-8.")
    return converted.getvalue()
