"""Replaced by My work."""

import streamlit as st

st.switch_page("pages/work.py")
