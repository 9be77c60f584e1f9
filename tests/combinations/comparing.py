import pandas as pd
import pytest


def assert_has(found, wanted, path="", *, within=1e-9):
    """`found` may have further keys."""
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            assert key in found, f"{path}/{key} is missing"
            assert_has(found[key], value, f"{path}/{key}", within=within)
    elif isinstance(wanted, list):
        assert len(found) == len(wanted), path
        for place, value in enumerate(wanted):
            assert_has(found[place], value, f"{path}/{place}", within=within)
    elif wanted is None:
        assert pd.isna(found), path
    elif isinstance(wanted, str | bool):
        assert found == wanted, path
    else:
        assert found == pytest.approx(wanted, rel=1e-9, abs=within), path
