"""The panel's JavaScript as one module, since inline scripts cannot import their neighbours."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_FOLDER = Path(__file__).with_name("js")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)


@cache
def bundle(entry: str) -> str:
    """`entry` after all that it imports. The modules share one scope, so their top-level names must differ."""
    ordered: dict[str, str] = {}

    def add(name: str) -> None:
        source = (_FOLDER / name).read_text(encoding="utf-8")
        for imported in _IMPORT.findall(source):
            add(imported)
        ordered.setdefault(name, _IMPORT.sub("", source))

    add(entry)
    return "\n".join(ordered.values())


def plotly_path() -> Path:
    """plotly.js as the installed plotly package ships it."""
    spec = find_spec("plotly")
    assert spec
    assert spec.origin
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
