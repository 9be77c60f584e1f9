"""The dashboard in stock Streamlit: st.slider, cached and thinned curves, st.plotly_chart."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn import metrics


@st.cache_resource(max_entries=2)
def load(file_id: str, _file: Any) -> tuple[Any, ...]:
    rows = pd.read_csv(_file)
    truth = (rows["actual"] == (1 if rows["actual"].dtype.kind == "i" else "late")).to_numpy()
    scores = rows["score"].to_numpy()
    fpr, tpr, _ = metrics.roc_curve(truth, scores)
    precision, recall, _ = metrics.precision_recall_curve(truth, scores)
    curves = [line[:: max(1, len(line) // 1000)].copy() for line in (fpr, tpr, recall, precision)]
    return truth, scores, curves, metrics.roc_auc_score(truth, scores), metrics.average_precision_score(truth, scores)


st.set_page_config(layout="wide")
if upload := st.file_uploader("Predictions"):
    truth, scores, curves, auc, average_precision = load(upload.file_id, upload)
    flagged = scores >= st.slider("Threshold", 0.0, 1.0, 0.5, 0.001)
    matrix = metrics.confusion_matrix(truth, flagged)
    st.html(f"<p data-metric='tp'>{matrix[1, 1]}</p>")
    st.write(f"{upload.name}: recall {matrix[1, 1] / np.sum(truth):.3f}, AUC {auc:.3f}, AP {average_precision:.3f}")
    lines = [px.line(x=x, y=y, render_mode="svg") for x, y in (curves[:2], curves[2:])]
    figures = [px.imshow(matrix, text_auto=True), *lines]
    for column, figure in zip(st.columns(3), figures, strict=True):
        column.plotly_chart(figure)
