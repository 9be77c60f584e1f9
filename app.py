"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from cutline.components.shell.frame import run_page
from cutline.components.shell.internals import require_tested_streamlit
from cutline.components.shell.server import MIDDLEWARE, ROUTES, lifespan


def main() -> None:
    run_page()


require_tested_streamlit()
# A callable, because with a script Streamlit would route deep links to pages/ and skip this file.
app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
