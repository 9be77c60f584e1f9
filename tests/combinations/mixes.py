"""Seeded files, and keywords for `evaluate`, that mix the features. A new feature is one more `@axis`."""

import csv
import os
import random
from dataclasses import dataclass, field, replace
from itertools import combinations

ROWS = 180
AXES = {}
SPELLINGS = (
    ("north", "south", "it's east"),
    ("EU", "NA", "APAC"),
    ("Gold", "None", "Basic"),
    ("01", "02", "10"),
    ("İzmir", "Straße", ""),
    ("2026-01", "2026-02", "2026-03"),
)


@dataclass(eq=False)
class Mix:
    seed: int
    features: list = field(default_factory=list)
    rows: list = field(default_factory=lambda: [{} for _ in range(ROWS)])
    options: dict = field(default_factory=dict)
    classes: tuple = ("ok", "fraud")
    models: tuple = ("p_fraud",)
    score_columns: dict = field(default_factory=dict)  # by model, then by the class that the column is for

    def has(self, *features):
        return set(features) <= set(self.features)

    @property
    def is_overview(self):
        """Whether all classes or labels are in view, with no one class to flag."""
        return "positive" not in self.options

    def add_column(self, name, draw):
        for row in self.rows:
            row[name] = draw()

    def on_scale(self, chance):
        """A threshold at this place among the scores in view."""
        if self.has("recalibration"):
            return chance + 0.00137  # off the round values that an isotonic fit gives
        return round(20 * chance - 10, 6) if self.has("raw scores") else chance

    def is_audited(self, row):
        score = row[self.score_columns[self.models[0]]["fraud"]] if self.has("audit") else ""
        return score != "" and score < (0 if self.has("raw scores") else 0.5)

    def with_only(self, model):
        """The same data, with only this of its models."""
        options = self.options | {"score": list(self.score_columns[model].values())}
        rows = [row for row in self.rows if row.get("model", model) == model]
        return replace(self, rows=rows, options=options, models=(model,))

    def write(self, path):
        path.parent.mkdir(exist_ok=True)
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(self.rows[0]))
            writer.writeheader()
            writer.writerows(self.rows)
        return path


@dataclass(frozen=True)
class Axis:
    apply: object
    chance: float
    needs: tuple
    without: tuple


def axis(name, chance=0.4, needs=(), without=()):
    """Axes are drawn, and applied, in the order of this file."""

    def register(apply):
        AXES[name] = Axis(apply, chance, needs, without)
        return apply

    return register


def read_by_later_axes(mix, rng):
    """For a feature that changes nothing by itself."""


def features_of(seed):
    rng, found = random.Random(seed), []
    for name, each in AXES.items():
        if rng.random() < each.chance and set(each.needs) <= set(found) and set(each.without).isdisjoint(found):
            found.append(name)
    return found


def draw(seed):
    mix = Mix(seed, features_of(seed))
    for name in mix.features:
        AXES[name].apply(mix, random.Random(f"{seed} {name}"))
    return mix


def seeds():
    """Few, among which any two features that can meet do so. `CUTLINE_SEEDS=500`, or `500:1000`, names others."""
    if wanted := os.environ.get("CUTLINE_SEEDS"):
        return list(range(*map(int, wanted.split(":"))))
    pairs = {seed: set(combinations(features_of(seed), 2)) for seed in range(3000)}
    unmet, chosen = set().union(*pairs.values()), []
    while unmet:
        chosen.append(max(pairs, key=lambda seed: len(pairs[seed] & unmet)))
        unmet -= pairs[chosen[-1]]
    return chosen


# What is predicted, and by which models


@axis("many classes", 0.15)
def _(mix, rng):
    mix.classes = ("fraud", "late", "ok")


@axis("many labels", 0.2, without=["many classes"])
def _(mix, rng):
    mix.classes = ("fraud", "late")


axis("all classes", 0.35, needs=["many classes"])(read_by_later_axes)
axis("all labels", 0.5, needs=["many labels"])(read_by_later_axes)
MANY = ("many classes", "many labels")
OVERVIEW = ("all classes", "all labels")


@axis("several models", 0.45, without=MANY)
def _(mix, rng):
    mix.models = ("p_fraud_forest", "p_fraud_tree")


@axis("long file", 0.4, needs=["several models"])
def _(mix, rng):
    mix.models = ("forest", "tree")


EACH_CLASS = ("a score for each class", "two scores in a long file")
axis("a score for each class", 0.3, without=[*MANY, "several models"])(read_by_later_axes)
axis("two scores in a long file", 0.5, needs=["long file"])(read_by_later_axes)
axis("other class", 0.25, without=MANY)(read_by_later_axes)
axis("raw scores", 0.3, without=[*MANY, *EACH_CLASS])(read_by_later_axes)


@axis("reverse", 0.25, without=["all classes"])
def _(mix, rng):
    mix.options["reverse"] = True


@axis("predictions", 1)
def _(mix, rng):
    for number, row in enumerate(mix.rows):
        row["id"] = 1000 + number
        if mix.has("many labels"):
            row |= {f"true_{label}": int(rng.random() < 0.4) for label in mix.classes}
        else:
            row["actual"] = rng.choice(mix.classes)
    if not mix.has("many labels"):
        mix.options["truth"] = "actual"
    if not any(map(mix.has, OVERVIEW)):
        mix.options["positive"] = "ok" if mix.has("other class") else "fraud"
    has_each = any(map(mix.has, (*MANY, *EACH_CLASS)))
    for model in mix.models:
        own = model if mix.has("several models") and not mix.has("long file") else "p_fraud"
        mix.score_columns[model] = {name: f"p_{name}" for name in mix.classes} if has_each else {"fraud": own}


# The other columns


@axis("groups", 0.6, without=["all labels"])
def _(mix, rng):
    names = rng.choice(SPELLINGS)
    mix.add_column("region", lambda: rng.choice(names))
    mix.options["group"] = "region"


@axis("crossed", 0.2, needs=["groups"])
def _(mix, rng):
    mix.add_column("channel", lambda: rng.choice(["web", "app"]))
    mix.options["crossed"] = "channel"


@axis("groups with no positives", 0.25, needs=["groups"], without=[*MANY, "other class"])
def _(mix, rng):
    negatives = [row for row in mix.rows if row["actual"] == "ok"]
    mix.rows += [row | {"id": row["id"] + ROWS, "region": rng.choice(["77", "88"])} for row in negatives]
    mix.rows += [row | {"id": row["id"] + 2 * ROWS, "region": "99"} for row in negatives]
    mix.rows += [row | {"id": row["id"] + 3 * ROWS, "region": "99"} for row in negatives[::2]]
    rng.shuffle(mix.rows)


@axis("weights")
def _(mix, rng):
    mix.add_column("weight", lambda: rng.choice([0.5, 1, 2.25, 7]))
    mix.options["weight"] = "weight"


@axis("weights set aside", 0.2, without=["weights"])
def _(mix, rng):
    mix.add_column("sample_weight", lambda: rng.choice([0.5, 1, 2.25, 7]))
    mix.options["weight"] = ""


@axis("model column set aside", 0.15, without=[*MANY, "several models"])
def _(mix, rng):
    mix.add_column("model", lambda: rng.choice(["forest", "tree"]))
    mix.options["model"] = ""


@axis("counts", 0.3)
def _(mix, rng):
    mix.add_column("cases", lambda: rng.randint(1, 5))
    mix.options["count"] = "cases"


@axis("clusters", 0.3)
def _(mix, rng):
    mix.add_column("customer_id", lambda: f"c{rng.randrange(45)}")
    mix.options["cluster"] = rng.choice(["customer_id", "customer_id", ""])


@axis("amounts")
def _(mix, rng):
    mix.add_column("amount", lambda: round(rng.lognormvariate(3, 1), 2))
    mix.options["amount"] = "amount"


@axis("periods", 0.5)
def _(mix, rng):
    mix.add_column("date", lambda: f"2026-0{rng.randint(1, 3)}-{rng.randint(13, 28)}" if rng.random() < 0.98 else "")
    mix.options |= {"time": "date"} if mix.is_overview else {"time": "date", "period": "month"}


@axis("split", 0.5)
def _(mix, rng):
    mix.add_column("split", lambda: rng.choice(["train", "validation", "test"]))
    mix.options["split"] = "split"


@axis("parts by hand", 0.3, needs=["split"])
def _(mix, rng):
    mix.options |= rng.choice([{"choose_on": "train", "report_on": "validation"}, {"split": ""}])


@axis("filter")
def _(mix, rng):
    mix.add_column("age", lambda: rng.randint(18, 80))
    mix.add_column("plan", lambda: rng.choice(["free", "paid", "paid", "team", "team"]))
    mix.options["where"] = rng.choice([["age>=30"], ["plan!=free"], ["age<=72", "plan!=free"]])


@axis("scores", 1)
def _(mix, rng):
    """Few distinct values, so that there are ties, and rows on each threshold."""

    def chance(row, name):
        is_so = row[f"true_{name}"] if mix.has("many labels") else row["actual"] == name
        step = rng.choice(range(3, 20) if is_so else range(1, 14))
        step = min(19, step + rng.choice([0, 0, 3])) if is_so else max(1, step - rng.choice([0, 0, 3]))
        return (20 - step if mix.has("reverse") else step) / 20

    if mix.has("long file"):
        mix.rows = [row | {"model": model} for model in mix.models for row in mix.rows]
        mix.options |= {"model": "model", "id": "id"}
    for row in mix.rows:
        for model in [row["model"]] if mix.has("long file") else mix.models:
            columns = mix.score_columns[model]
            chances = {name: chance(row, name) for name in columns}
            if mix.has("many classes"):
                chances = {name: round(each / sum(chances.values()), 2) for name, each in chances.items()}
                chances["ok"] = round(1 - chances["fraud"] - chances["late"], 2)
            elif "ok" in chances:
                chances["ok"] = round(1 - chances["fraud"], 2)
            for name, each in chances.items():
                row[columns[name]] = round(20 * each - 10 + 0.5, 1) if mix.has("raw scores") else each
    if not mix.has("many labels"):
        mix.options["score"] = list(dict.fromkeys(name for own in mix.score_columns.values() for name in own.values()))


@axis("unscored rows", 0.3, without=MANY)
def _(mix, rng):
    for row in rng.sample(mix.rows, 8):
        row |= dict.fromkeys(mix.score_columns[rng.choice(mix.models)].values(), "")


@axis("rows with no truth", 0.3, without=["many labels", "long file"])
def _(mix, rng):
    for row in rng.sample(mix.rows, 8):
        row |= {"actual": "", "age": ""} if mix.has("filter") else {"actual": ""}
    if mix.has("counts"):  # a row's cases all lack their truth at one score, which does not look like chance
        mix.options["labelled_by"] = "chance"


@axis("audit", 0.25, without=[*MANY, "several models", "rows with no truth"])
def _(mix, rng):
    """One in three of the lower scores has a truth."""
    if mix.has("recalibration", "counts") and not mix.options.get("split"):  # which would part a row from its copies
        AXES["split"].apply(mix, rng)
    lower = [row for row in mix.rows if mix.is_audited(row)]
    mix.rows += [row | {"actual": "", "id": row["id"] + copy * 10_000} for copy in (1, 2) for row in lower]
    mix.options["labelled_by"] = "score"


# The policy, and what it is judged by


@axis("recalibration", 0.3, without=OVERVIEW)
def _(mix, rng):
    mix.options["recalibrate"] = rng.choice(["isotonic", "sigmoid"])
    if mix.has("counts") and not mix.options.get("split"):  # such rows cannot be dealt into folds
        AXES["split"].apply(mix, rng)


@axis("restating", without=OVERVIEW)
def _(mix, rng):
    mix.options |= rng.choice([{"prevalence": 0.2}, {"volume": 5000}, {"prevalence": 0.1, "volume": 5000}])


@axis("costs", 0.55, without=["all classes"])
def _(mix, rng):
    fixed, by_amount = {"cost_fp": 2, "cost_fn": 7}, {"cost_fp": "5+10%", "cost_fn": "15+100%"}
    mix.options |= (by_amount if mix.has("amounts") else fixed) | rng.choice([{}, {"value_tp": 1.5, "value_tn": 0.25}])


@axis("goal", 0.65, without=["all classes"])
def _(mix, rng):
    goals = ["f1", "recall>=0.8", "flagged<=30%", *(["amount_recall>=0.8"] if mix.has("amounts") else [])]
    mix.options["goal"] = rng.choice(["cost", "cost", ["cost", "recall>=0.8"]] if mix.has("costs") else goals)


@axis("threshold", 1, without=["goal", "all classes"])
def _(mix, rng):
    mix.options["threshold"] = mix.on_scale(rng.choice([0.4, 0.5, 0.65]))


@axis("per group", 0.5, needs=["groups", "goal"])
def _(mix, rng):
    mix.options["per_group"] = True


@axis("band", 0.5, without=OVERVIEW)
def _(mix, rng):
    if mix.has("goal", "costs"):
        mix.options |= {"cost_review": 1.25} | rng.choice(
            [{}, {"review_limit": 1000 if "volume" in mix.options else 20}]
        )
    elif mix.has("goal"):
        mix.options |= {"goal": "f1", "review_from": mix.on_scale(0.05)}
    else:
        mix.options |= {"review_from": mix.on_scale(0.25)} | ({"cost_review": 1.25} if mix.has("costs") else {})


@axis("matched rivals", 0.4, needs=["several models"])
def _(mix, rng):
    mix.options["match"] = rng.choice(["recall", "flagged_share"])


@axis("requirement", 0.4, without=OVERVIEW)
def _(mix, rng):
    mix.options["require"] = "recall>=0.75"


@axis("weak spot", 0.4, without=[*MANY, "long file"])
def _(mix, rng):
    """The cases that the first model scores on the wrong side are nearly all on one device."""
    column, middle = mix.score_columns[mix.models[0]]["fraud"], 0.5  # of raw scores too
    for row in mix.rows:
        is_high = row[column] != "" and (row[column] >= middle) != mix.has("reverse")
        is_wrong = is_high != (row["actual"] == "fraud")
        row["device"] = "kiosk" if rng.random() < (0.9 if is_wrong else 0.08) else "phone"
    mix.options["segments"] = True


@axis("clinical words", 0.25)
def _(mix, rng):
    mix.options["vocabulary"] = "clinical"


def edits(mix):
    """Changes that a user could make next, as an address spells them. Each touches a feature of the mix."""
    rng, found = random.Random(f"{mix.seed} edits"), []
    if not mix.has("all classes"):
        found += [{"goal": rng.choice(["f1", "recall>=0.6"]), "limits": []}, {"cost_fp": 11}]
    if not mix.is_overview:
        found += [{"threshold": mix.on_scale(0.7)}, {"review_from": mix.on_scale(0.35)}, {"prevalence": 0.03}]
        found += [{"volume": 800}]
    by_feature = {
        "filter": {"where": ["age>=24"]},
        "several models": {"model": mix.models[-1]},
        "other class": {"positive": "fraud", "reverse": mix.has("reverse")},
        "many classes": {"positive": "late", "reverse": mix.has("reverse")},
        "many labels": {"positive": "late", "reverse": mix.has("reverse")},
        "recalibration": {"recalibrate": rng.choice(["", "isotonic", "sigmoid"])},
        "per group": {"per_group": False},
        "crossed": {"crossed": ""},
        "periods": {"period": "quarter"},
    }
    if mix.has("several models", "reverse", "recalibration"):  # the rival would point backwards, which is refused
        del by_feature["other class"]
    found += [edit for feature, edit in by_feature.items() if mix.has(feature)]
    found += [{"review_limit": 6}, {"cost_review": 0.25}] if mix.has("band", "goal", "costs") else []
    found += [{"report_on": "train", "choose_on": "validation"}] if mix.options.get("split") else []
    chosen = rng.sample(found, min(2, len(found)))
    return [{"cost_fp": 40}, *chosen] if mix.has("goal", "costs") else chosen
