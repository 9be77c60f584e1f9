"""A decision's history of checks, as the visitor may see and change it."""

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.decision_file import SavedDecision
from cutline.analysis.saved_decision import decision_of
from cutline.components.shell.messages import say
from cutline.components.shell.navigation import switch
from cutline.components.shell.rights.access import GoneError
from cutline.components.shell.rights.visitor import current_visitor
from cutline.components.shell.tables import show_actions
from cutline.components.shell.visit import Visit
from cutline.store import histories
from cutline.store.errors import DamageError
from cutline.store.histories import History
from cutline.topics.check.checks import decision_key
from cutline.topics.check.history import Checks, checks_in, checks_of_link, history, period_of


def decision_in(analysis: Analysis) -> SavedDecision:
    """A third month is set beside the month of the decision, as the second was."""
    return analysis.decided or decision_of(analysis)


def history_of(visit: Visit) -> tuple[Checks, History | None]:
    """A link shows the checks that it was made with, for as long as its decision is the one in view."""
    if not (visit.link.snapshot.history if visit.link else histories.owned_by(current_visitor().id)):
        return {}, None
    key = decision_key(decision_in(visit.analysis))
    if visit.link:
        return checks_of_link(visit.link.snapshot.history, key), None
    own = histories.find(current_visitor().id, key)
    return (checks_in(_whole(own).checks) if own else {}), own


def own_history(identifier: str) -> History:
    found = next((each for each in histories.owned_by(current_visitor().id) if each.id == identifier), None)
    if found is None:
        raise GoneError("This history is not here. It was deleted, or it is someone else's, who can share a link.")
    return _whole(found)


def _whole(found: History) -> History:
    if found.is_damaged:
        raise DamageError("The stored history of this decision")
    return found


def show(checks: Checks, own: History | None, in_view: str = "") -> None:
    if checks:
        html = history(checks, in_view=in_view, is_owner=own is not None)
        show_actions(html, "history", lambda action, _: st.session_state.update(history_action=action))
    verb, _, cases = st.session_state.pop("history_action", "").partition(" ")
    if own and cases in checks:
        if verb == "show":
            switch("check", {"history": own.id, "check": cases})
        _ask_to_remove(own.id, cases, period_of(checks[cases]))


@st.dialog("Remove this check?")
def _ask_to_remove(identifier: str, cases: str, period: str) -> None:
    say(f"The counts of {period} will leave the history. Only checking its file again brings them back.")
    if st.button("Remove it", type="primary"):
        histories.remove_check(identifier, cases)
        st.rerun()
