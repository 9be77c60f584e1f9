"""A stock Streamlit page with a slider and three charts, and no work to do."""

import plotly.graph_objects as go
import streamlit as st

st.set_page_config(layout="wide")
st.slider("Threshold", 0.0, 1.0, 0.5)
line = go.Scatter(x=[0, 0.2, 1], y=[0, 0.8, 1], mode="lines")
for place, (column, trace) in enumerate(zip(st.columns(3), (go.Heatmap(z=[[9, 1], [2, 5]]), line, line), strict=True)):
    column.plotly_chart(go.Figure(trace), key=str(place))
