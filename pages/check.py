"""Does the decision still meet its goal on new data? With `?history=`, from the stored counts alone."""

import streamlit as st
from markupsafe import Markup

from cutline.analysis.decision_file import parse_decision
from cutline.components.shell import address
from cutline.components.shell.controls import check_history, checking
from cutline.components.shell.controls.widgets import number_setting
from cutline.components.shell.frame import begin, brand
from cutline.components.shell.intake import loading
from cutline.components.shell.messages import notice, say
from cutline.components.shell.navigation import PAGES
from cutline.store.histories import History
from cutline.topics.check.changes import ThenNow, chosen_again, then_now
from cutline.topics.check.history import checks_in
from cutline.topics.check.view import answer, then_beside_now
from cutline.topics.check.words import again_words, policy_words


def show(html: Markup) -> None:
    st.html(Markup('<div class="cl cl-check-cards">{}</div>').format(html))


def choose_again() -> None:
    if visit := loading.visit_in_view():
        address.change(chosen_again(visit.analysis))
        st.session_state["wanted_page"] = "decide"


own: History | None
visit, found, again, shown = None, None, "", ""
if "history" in st.query_params:
    own = stored = check_history.own_history(st.query_params["history"])
    saved, checks, title = parse_decision(stored.decision), checks_in(stored.checks), stored.title
    with st.container(key="top", horizontal=True, vertical_alignment="center"):
        brand()
        st.page_link(PAGES["work"].script, label="My work", icon=":material/arrow_back:")
        say(f"Checks of {title}")
    if checks:
        shown = wanted if (wanted := st.query_params.get("check", "")) in checks else list(checks)[-1]
        found = ThenNow(saved, checks[shown])
else:
    visit = begin()
    analysis = visit.analysis
    with st.container(key="working"), st.spinner("Working out the numbers…", show_time=True):
        saved, (checks, own) = check_history.decision_in(analysis), check_history.history_of(visit)
        title = analysis.title if analysis.title and not analysis.decided else saved.results.name
        if analysis.decided:
            found = then_now(analysis)
            again = again_words(analysis, found)
            fingerprints = {check.results.fingerprint: cases for cases, check in checks.items()}
            shown = fingerprints.get(found.check.results.fingerprint, "")

# Each part keeps its place, or it would be on screen twice while the page is drawn again.
left, right = st.columns([2, 1])
result, controls = left.container(), left.container(horizontal=True, vertical_alignment="bottom")
history, details = st.container(), st.container()
with result:
    if found:
        show(answer(found, again))
    elif visit and visit.analysis.settings.decision:
        made_for = parse_decision(visit.analysis.settings.decision).policy
        notice(
            f"The decision flags “{made_for.positive}” by {made_for.model or made_for.score}. The class, score or "
            "recalibration in view differs: change it back to see its check."
        )
    else:
        say(f"Does the decision still hold? Give a newer file with the same columns. {policy_words(saved)}.")
with controls:
    if visit and found and found.again:
        st.button("Choose again on this data", on_click=choose_again)
    if visit and found and found.check.volume:
        number_setting("Cases a month", "volume", whole=True, width=160)
with right:
    checking.upload(saved, title, visit)
with history:
    check_history.show(checks, own, shown)
if found:
    with details:
        show(then_beside_now(found))
