"""Where an owner link leads: the one place in the browser where a shared link can be deleted."""

import streamlit as st

from cutline.components.shell import address
from cutline.components.shell.frame import brand
from cutline.components.shell.memory import forget
from cutline.components.shell.messages import say
from cutline.components.shell.visit import GoneError
from cutline.store import links

# The key leaves the address bar at once, so that it is not copied or shown by accident.
if "owner" in st.query_params:
    st.session_state["owner"] = st.query_params.pop("owner")
key = st.session_state.get("owner", "")
if key == st.session_state.get("deleted"):
    raise GoneError("The link was deleted.")
link = links.owned_by(key)
if link is None:
    raise GoneError("Open an owner link to manage a shared link. If you just did, it was deleted or cut short.")


def delete(link: links.Link) -> None:
    links.delete(link.id)
    forget(link.dataset)
    st.session_state["deleted"] = key


brand()
say(f"You own the link “{link.snapshot.title}”:")
st.code(f"{address.site()}/{link.snapshot.page}?link={link.id}", language=None)
st.write("Deleting it cannot be undone, and also deletes the variations that its recipients shared from it.")
st.button("Delete this link", type="primary", icon=":material/delete:", on_click=delete, args=(link,))
