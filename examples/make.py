"""Write the example files: `python -m examples.make`. Seeded, so the output is the same each time."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Floats = NDArray[np.float64]
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)), dtype=np.float64)


def _either_side(rng: np.random.Generator, centre: float, spread: float, below: int, above: int) -> Floats:
    """Scores from a logit-normal curve, with exactly so many on each side of 0.5."""
    pool = _logistic(rng.normal(centre, spread, 100_000)).round(3).clip(0.001, 0.999)
    return np.concatenate([pool[pool < 0.5][:below], pool[pool >= 0.5][:above]])


def _shuffled(id_column: str, truth: str, score: str, by_class: dict[str, Floats]) -> pd.DataFrame:
    table = pd.concat(pd.DataFrame({truth: name, score: scores}) for name, scores in by_class.items())
    table = table.sample(frac=1, random_state=0)
    table.insert(0, id_column, np.arange(1001, 1001 + len(table)))
    return table


def deliveries() -> pd.DataFrame:
    rng = np.random.default_rng(4)
    on_time, late = _either_side(rng, -1.65, 1.05, 162, 13), _either_side(rng, -0.45, 1.0, 33, 17)
    late[late.argmax()] = round(max(late.max(), on_time.max()) + 0.03, 3)
    return _shuffled("order_id", "actual", "p_late", {"on time": on_time, "late": late})


def spam() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    by_class = {"not spam": _either_side(rng, -3.2, 1.4, 955, 10), "spam": _either_side(rng, 2.6, 1.8, 11, 139)}
    return _shuffled("message_id", "actual", "p_spam", by_class)


def fraud() -> pd.DataFrame:
    rng = np.random.default_rng(2)
    log_odds = {"genuine": rng.normal(-10.4, 2.9, 39_880), "fraud": rng.normal(-1.6, 2.9, 120)}
    by_class = {name: np.array([float(f"{p:.4g}") for p in _logistic(values)]) for name, values in log_odds.items()}
    return _shuffled("payment_id", "actual", "p_fraud", by_class)


def loans() -> pd.DataFrame:
    rng = np.random.default_rng(3)
    region = rng.choice(["north", "south", "east", "west", "islands"], 4000, p=[0.32, 0.3, 0.2, 0.172, 0.008])
    seen_by_both, seen_by_new = rng.normal(0, 1.25, 4000), rng.normal(0, 0.8, 4000)
    hidden = rng.normal(0, np.where(region == "west", 1.6, 0.3))
    base = np.where(region == "south", -1.4, -2.1)
    defaulted = rng.random(4000) < _logistic(base + seen_by_both + seen_by_new + hidden)
    return pd.DataFrame(
        {
            "loan_id": np.arange(1001, 5001),
            "actual": np.where(defaulted, "default", "repaid"),
            "score_new": _logistic(base + seen_by_both + seen_by_new).round(4),
            "score_current": _logistic(0.9 * (base + seen_by_both)).round(4),
            "region": region,
        }
    )


def payments() -> pd.DataFrame:
    """The model is blind to small frauds by phone, and in June to a new kind of fraud."""
    rng, rows = np.random.default_rng(5), 18_000
    day = np.sort(np.datetime64("2026-01-01") + rng.integers(0, 181, rows))
    channel = rng.choice(["web", "app", "store", "phone"], rows, p=[0.38, 0.27, 0.17, 0.18])
    amount = rng.lognormal(3.7, 1.25, rows).round(2).clip(1)
    is_fraud = rng.random(rows) < _logistic(-2.7 + 0.25 * (np.log(amount) - 3.7) + 0.9 * (channel == "phone"))
    is_unseen = ((channel == "phone") & (amount < 30)) | (
        (day >= np.datetime64("2026-06-01")) & (rng.random(rows) < 0.45)
    )
    split = rng.choice(["train", "validation", "test"], rows, p=[0.2, 0.3, 0.5])
    signal = np.where(is_unseen, 0.4, 2.7) + 0.9 * (split == "train") + 0.2 * (np.log(amount) - 3.7)
    table = pd.DataFrame(
        {
            "payment_id": np.arange(100_001, 100_001 + rows),
            "date": day,
            "split": split,
            "region": rng.choice(["north", "south", "east", "west"], rows),
            "channel": channel,
            "account_months": rng.integers(0, 120, rows),
            "amount": amount,
            "actual": np.where(is_fraud, "fraud", "genuine"),
            "p_fraud": _logistic(1.6 * rng.normal(signal * is_fraud, 1) - 3.4).round(4),
        }
    )
    # The truth about the latest payments is not in yet.
    return table.assign(actual=table["actual"].mask((day >= np.datetime64("2026-06-24")) & (rng.random(rows) < 0.8)))


def comments() -> pd.DataFrame:
    """Each comment can have several labels, and the rare ones are scored low and less well."""
    rng, rows = np.random.default_rng(6), 3000
    hostility = rng.normal(0, 1.6, rows)
    labels = {
        "toxic": (-1.6, 1, 3.0),
        "insult": (-2.6, 1, 2.5),
        "obscene": (-3, 0.8, 3.2),
        "threat": (-4.6, 0.9, 1.8),
        "spam": (-2.4, -0.2, 3.6),
    }
    table = pd.DataFrame({"comment_id": np.arange(1001, 1001 + rows)})
    for name, (base, pull, signal) in labels.items():
        is_true = rng.random(rows) < _logistic(base + pull * hostility)
        evidence = signal * (rng.normal(signal * is_true, 1) - signal / 2)
        table[f"true_{name}"] = is_true.astype(int)
        table[f"prob_{name}"] = _logistic(base + 0.5 * evidence).round(4)
    return table


def patients() -> pd.DataFrame:
    """A patient's scans share their truth and much of their score. No clinic, and no age, is served worse."""
    rng, count = np.random.default_rng(7), 300
    is_ill, looks = rng.random(count) < 0.25, rng.normal(0, 0.85, count)
    each = pd.DataFrame(
        {
            "patient_id": np.arange(1001, 1001 + count),
            "clinic": rng.choice(["north", "south", "east"], count),
            "age": rng.integers(25, 90, count),
            "actual": np.where(is_ill, "ill", "well"),
        }
    )
    owner = np.repeat(np.arange(count), rng.geometric(1 / 6, count))
    evidence = 1.8 * is_ill[owner] + looks[owner] + rng.normal(0, 0.5, len(owner))
    return each.iloc[owner].assign(p_ill=_logistic(1.8 * (evidence - 0.9) - 1.1).round(3))


def tumours() -> pd.DataFrame:
    features, is_benign = load_breast_cancer(return_X_y=True)
    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(C=0.05)),
        "forest": RandomForestClassifier(200, random_state=0),
        "naive_bayes": GaussianNB(),
    }
    table = pd.DataFrame({"actual": np.where(is_benign, "benign", "malignant")})
    for name, model in models.items():
        chances = cross_val_predict(model, features[:, :10], is_benign, cv=FOLDS, method="predict_proba")
        table[f"score_{name}"] = chances[:, 0].round(6)
    return table


def digits() -> pd.DataFrame:
    features, digit = load_digits(return_X_y=True)
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
    top_half = features[:, :32]  # half of each image, so that there are mistakes to look at
    chances = cross_val_predict(model, top_half, digit, cv=FOLDS, method="predict_proba").round(5)
    return pd.DataFrame({"actual": digit, **{f"prob_{index}": chances[:, index] for index in range(10)}})


if __name__ == "__main__":
    for make in (deliveries, spam, fraud, loans, payments, comments, patients, tumours, digits):
        make().to_csv(Path(__file__).with_name(f"{make.__name__}.csv"), index=False, lineterminator="\n")
