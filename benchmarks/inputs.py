"""Seeded predictions of several shapes, as arrays and as files."""

from pathlib import Path

import numpy as np
import polars as pl

_PREVALENCE = {"0.1% positives": 0.001, "50% positives": 0.5}


def table(shape: str, rows: int) -> pl.DataFrame:
    rng = np.random.default_rng(rows)
    if shape == "100 classes":
        actual = rng.integers(0, 100, rows)
        guesses = np.where(rng.random(rows) < 0.8, actual, rng.integers(0, 100, rows))
        return pl.DataFrame({"actual": actual, "predicted": guesses})
    if shape == "10 classes":
        actual = rng.integers(0, 10, rows)
        odds = np.exp(rng.normal(2.0 * (actual == np.arange(10)[:, None])))
        return pl.DataFrame({"actual": actual} | {f"p_{name}": own for name, own in enumerate(odds / odds.sum(axis=0))})
    if shape.startswith("orders"):
        return _orders(rng, rows).rename({"country": "region"} if shape == "orders by region" else {})
    truth = rng.random(rows) < _PREVALENCE.get(shape, 0.1)
    truth[:2] = True, False

    def scores() -> pl.Series:
        return pl.Series(1 / (1 + np.exp(2 - rng.normal(2.0 * truth, 1.2)))).round(2 if shape == "heavy ties" else 16)

    columns = {"actual": pl.Series(truth).cast(pl.Int8), "score": scores()}
    if shape == "text labels":
        columns["actual"] = pl.Series(["on time", "late"]).gather(columns["actual"])
    elif shape == "weights":
        columns["sample_weight"] = pl.Series(rng.uniform(0.5, 2, rows).round(3))
    elif shape == "clusters":
        columns["patient_id"] = pl.Series(rng.integers(0, rows // 5, rows))
    elif shape == "100 columns":
        columns |= {f"feature_{index}": pl.Series(rng.integers(0, 1000, rows, np.int16)) for index in range(98)}
    elif shape.endswith("groups"):
        columns["region"] = "r" + pl.Series(rng.integers(0, int(shape.split()[0]), rows)).cast(pl.String)
    elif shape == "every role":
        columns = {"actual": columns["actual"], "score_new": scores(), "score_old": scores()}
        columns["region"] = "r" + pl.Series(rng.integers(0, 5, rows)).cast(pl.String)
        columns["amount"] = pl.Series(rng.lognormal(4, 1.3, rows).round(2))
        columns["date"] = pl.Series(np.datetime64("2024-01-01") + rng.integers(0, 1095, rows))
        columns["split"] = pl.Series(["train", "validation", "test"]).gather(rng.integers(0, 3, rows))
    elif shape == "5 models":
        columns = {"actual": columns["actual"]} | {f"score_{name}": scores() for name in "abcde"}
    return pl.DataFrame(columns)


def _orders(rng: np.random.Generator, rows: int) -> pl.DataFrame:
    """Two models and seven other columns. Both models are blind to small orders by phone."""

    def labels(*names: str) -> pl.Series:
        return pl.Series(names).gather(rng.integers(0, len(names), rows))

    channel, basket = labels("web", "app", "phone", "shop"), rng.lognormal(4, 1, rows).round(2)
    truth = rng.random(rows) < 0.15
    signal = 2.5 * (truth & ~((channel == "phone").to_numpy() & (basket < 60)))
    scores = {f"score_{name}": (1 / (1 + np.exp(2 - rng.normal(signal, 1.2)))).round(5) for name in ("new", "old")}
    features = {
        "channel": channel,
        "country": labels("DE", "FR", "IT", "ES", "PL", "NL", "SE", "PT"),
        "device": labels("iOS", "Android", "desktop"),
        "basket": basket,
        "age": rng.integers(18, 90, rows),
        "items": rng.poisson(3, rows),
        "date": np.datetime64("2024-01-01") + rng.integers(0, 1095, rows),
    }
    return pl.DataFrame({"actual": truth.astype(np.int8), **scores, **features})


def csv_file(folder: Path, shape: str, rows: int) -> Path:
    path = folder / f"{shape.replace('%', '').replace(' ', '-')}-{rows}.csv"
    if not path.exists():
        table(shape, rows).write_csv(path)
    return path
