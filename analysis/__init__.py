"""Predictions and settings in, the numbers behind each view out. Knows nothing of Streamlit or HTML."""
