"""What the libraries raise over a bad file, as one plain message. Any other exception is a bug, and passes."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers.expat import ExpatError

from polars.exceptions import ComputeError, NoDataError, OutOfBoundsError, PanicException

from cutline.metrics import InputError

_UNPACKING = (EOFError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_POLARS = (ComputeError, NoDataError, OutOfBoundsError, PanicException)
_BAD_INPUT = (OSError, UnicodeError, ExpatError, *_POLARS, *_UNPACKING)


@contextmanager
def refusing(name: str, *also: type[Exception]) -> Iterator[None]:
    """`also` is for the errors of a library that only one format imports."""
    bad_input: tuple[type[BaseException], ...] = (*_BAD_INPUT, *also)
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{name} is too large for this machine's memory.") from error
    except PermissionError as error:
        raise InputError(f"There is no permission to read {name}.") from error
    except bad_input as error:
        detail = (getattr(error, "strerror", None) or str(error)).strip().partition("\n")[0][:120]
        if isinstance(error, UnicodeError) or "utf8" in detail.lower().replace("-", ""):
            cause = "is not in the text encoding that it was read in, mixes several, or is cut off"
            raise InputError(f"{name} {cause}. Name its encoding, or save it as UTF-8.") from error
        raise InputError(f"{name} cannot be read; it may be damaged or cut off ({detail}).") from error
