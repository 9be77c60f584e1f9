"""The Streamlit around the panel: address, header, forms and dialogs."""
