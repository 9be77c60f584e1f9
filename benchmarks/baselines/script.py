"""What an analyst would write in place of `cutline report`: `python script.py FILE`."""

import sys

import pandas as pd
from sklearn import metrics


def two_classes(rows: pd.DataFrame, score: str) -> None:
    truth, scores = rows["actual"] == (1 if rows["actual"].dtype.kind == "i" else "late"), rows[score]
    weighted = {"sample_weight": rows.get("sample_weight")}
    print(metrics.confusion_matrix(truth, scores >= 0.5, **weighted))
    print(metrics.classification_report(truth, scores >= 0.5, **weighted))
    print(metrics.matthews_corrcoef(truth, scores >= 0.5, **weighted))
    for area in (metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss, metrics.log_loss):
        print(area(truth, scores, **weighted))
    for _, group in rows.groupby("region") if "region" in rows else ():
        print(metrics.confusion_matrix(group["actual"], group[score] >= 0.5, labels=[0, 1]))


def many_classes(rows: pd.DataFrame) -> None:
    print(metrics.confusion_matrix(rows["actual"], rows["predicted"]))
    print(metrics.classification_report(rows["actual"], rows["predicted"]))
    print(metrics.matthews_corrcoef(rows["actual"], rows["predicted"]))


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    if "predicted" in table:
        many_classes(table)
    for column in table.filter(like="score"):
        two_classes(table, str(column))
