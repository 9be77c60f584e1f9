import pytest
import streamlit as st

from cutline.components.shell import address
from cutline.components.shell.address import Address


class Query(dict):
    def to_dict(self):
        return dict(self)

    def from_dict(self, values):
        self.clear()
        self.update(values)


@pytest.mark.parametrize(("was_told", "threshold"), [(False, "0.3"), (True, None)], ids=["overtaken", "went back"])
def test_an_old_address_undoes_a_change_only_once_the_browser_was_told(monkeypatch, was_told, threshold):
    start = Address("example", "spam")
    monkeypatch.setattr(st, "session_state", {"address": start})
    monkeypatch.setattr(st, "query_params", Query(start.query))
    address.change({"threshold": 0.3})
    if was_told:
        address.trust_the_browser()
    st.query_params.from_dict(start.query)
    assert address.asked_for().get("threshold") == threshold
