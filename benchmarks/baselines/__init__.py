"""The same jobs written plainly with pandas, scikit-learn and stock Streamlit."""
