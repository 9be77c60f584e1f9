import re

import pytest

from tests.driving import ROOT


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_manual_s_code_runs(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(block, names)
    assert 0 < names["result"].threshold < 1
