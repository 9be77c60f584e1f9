"""The live panel in a notebook, or in someone else's Streamlit app."""
