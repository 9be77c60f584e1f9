"""What the numbers should be, worked out one row at a time. It imports nothing from Cutline.

It is given a mix: the rows of a file, and the keywords of `evaluate`. Where Cutline makes a choice (a goal's threshold,
a recalibration's fit) it takes that choice as given, and can say whether a better one exists.
"""

import math
import operator
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

PASS, REVIEW, FLAG = "pass", "review", "flag"
SIGNS = {">=": operator.ge, "<=": operator.le, "!=": operator.ne, "=": operator.eq, "<": operator.lt, ">": operator.gt}
ROUNDING = 1e-12


@dataclass(frozen=True)
class Case:
    line: int
    is_positive: bool
    score: float
    weight: float
    amount: float
    group: str | None
    month: str


class Cut(NamedTuple):
    threshold: float
    review_from: float | None = None


@dataclass(frozen=True)
class Policy:
    cut: Cut
    by_group: dict = field(default_factory=dict)

    def action(self, case):
        threshold, review_from = self.by_group.get(case.group, self.cut)
        if case.score >= threshold - ROUNDING:
            return FLAG
        if review_from is not None and case.score >= review_from - ROUNDING:
            return REVIEW
        return PASS


def listed(value):
    return [] if not value else [value] if isinstance(value, str) else list(value)


def ratio(above, below):
    return above / below if below else None


# Which rows


def meets(row, condition):
    column, sign, value = re.fullmatch(r"(\w+)(>=|<=|!=|=|<|>)(.*)", condition).groups()
    if sign in ("=", "!="):
        return SIGNS[sign](str(row[column]), value)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):  # a month counts as its first day
        return row[column] != "" and SIGNS[sign](f"{row[column]}-01"[:10], value)
    return row[column] != "" and SIGNS[sign](row[column], float(value))


def part_reported(mix):
    return mix.options.get("report_on", "test") if mix.options.get("split") else None


def part_chosen_on(mix):
    return mix.options.get("choose_on", "validation") if mix.options.get("split") else None


def rows_in(mix, part, *, filtered=True):
    """Each with its line in the file."""
    conditions = listed(mix.options.get("where")) if filtered else []
    for line, row in enumerate(mix.rows, start=2):
        if (part is None or row["split"] == part) and all(meets(row, each) for each in conditions):
            yield line, row


def weight_of(mix, row):
    own = math.prod(row[column] for role in ("weight", "count") if (column := mix.options.get(role)))
    return 3 * own if mix.is_audited(row) else own


def group_of(mix, row):
    columns = [mix.options[role] for role in ("group", "crossed") if role in mix.options]
    return " × ".join(row[column] or "(missing)" for column in columns) or None


# Which score


def chance(mapping, score):
    if mapping["method"] == "sigmoid":
        if within := mapping["logit_within"]:
            score = min(max(score, within[0]), within[1])
            score = math.log(score / (1 - score))
        return 1 / (1 + math.exp(-mapping["slope"] * score - mapping["intercept"]))
    points = list(zip(mapping["scores"], mapping["chances"], strict=True))
    for (left, low), (right, high) in pairwise(points):
        if left <= score < right:
            return low + (high - low) * (score - left) / (right - left)
    return points[0][1] if score < points[0][0] else points[-1][1]


def score_of(mix, row, model, positive, mapping=None):
    """None where this model did not score the row."""
    if mix.options.get("model") and row["model"] != model:
        return None
    own = mix.score_columns[model].get(positive)
    (column,) = [own] if own else mix.score_columns[model].values()
    score = row[column]
    if score == "":
        return None
    if (own is None) != mix.options.get("reverse", False):
        score = -score if "raw scores" in mix.features else round(1 - score, 9)
    return chance(mapping, score) if mapping else score


def cases_in(mix, part, *, model=None, positive=None, mapping=None, filtered=True):
    """Those with a truth and a score, as observed."""
    model, positive, cases = model or mix.models[0], positive or mix.options["positive"], []
    for line, row in rows_in(mix, part, filtered=filtered):
        truth = row[f"true_{positive}"] if "many labels" in mix.features else row["actual"]
        score = score_of(mix, row, model, positive, mapping)
        if truth != "" and score is not None:
            is_positive, month = truth in (1, positive), row.get("date", "")[:7]
            amount = row.get("amount", 0)
            cases.append(Case(line, is_positive, score, weight_of(mix, row), amount, group_of(mix, row), month))
    return cases


def restated(mix, cases):
    total = sum(case.weight for case in cases)
    seen = sum(case.weight for case in cases if case.is_positive) / total
    wanted, growth = mix.options.get("prevalence", seen), mix.options.get("volume", total) / total
    factors = {True: wanted / seen, False: (1 - wanted) / (1 - seen)}
    return [replace(case, weight=case.weight * growth * factors[case.is_positive]) for case in cases]


def split_by(cases, attribute):
    found = defaultdict(list)
    for case in cases:
        found[getattr(case, attribute)].append(case)
    return found


# The numbers


def price(text, amount):
    """Of one case, from `15`, `100%` or `15+100%`."""
    parts = str(text).split("+")
    return sum(float(part[:-1]) / 100 * amount if part.endswith("%") else float(part) for part in parts)


def cost_of(options, case, action):
    if action == REVIEW:  # a reviewer decides rightly
        return options.get("cost_review", 0) + cost_of(options, case, FLAG if case.is_positive else PASS)
    if case.is_positive and action == FLAG:
        return -price(options.get("value_tp", 0), case.amount)
    if case.is_positive:
        return price(options.get("cost_fn", 1), case.amount)
    if action == FLAG:
        return price(options.get("cost_fp", 1), case.amount)
    return -price(options.get("value_tn", 0), case.amount)


def results(options, cases, policy):
    """Under the JSON report's keys."""
    matrix, amounts, reviewed, cost = [[0, 0], [0, 0]], [[0, 0], [0, 0]], [0, 0], 0
    for case in cases:
        action = policy.action(case)
        matrix[case.is_positive][action == FLAG] += case.weight
        amounts[case.is_positive][action == FLAG] += case.weight * case.amount
        reviewed[case.is_positive] += case.weight * (action == REVIEW)
        cost += case.weight * cost_of(options, case, action)
    (tn, fp), (fn, tp) = matrix
    scores = {
        "recall": ratio(tp, tp + fn),
        "precision": ratio(tp, tp + fp),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
        "fpr": ratio(fp, fp + tn),
        "flagged_share": ratio(tp + fp, tn + fp + fn + tp),
        "prevalence": ratio(tp + fn, tn + fp + fn + tp),
        "cost": cost,
    }
    if options.get("amount"):
        scores["amount_recall"] = ratio(amounts[1][1], sum(amounts[1]))
    review = {"negatives": reviewed[0], "positives": reviewed[1], "recall": ratio(tp + reviewed[1], tp + fn)}
    return {"rows": len(cases), "matrix": matrix, "amounts": amounts, "scores": scores, "review": review}


def mistakes(cases, policy, kind):
    """The misses or the false alarms, and the cases that could have been one."""
    is_positive, wrong = (True, PASS) if kind == "misses" else (False, FLAG)
    own = [case for case in cases if case.is_positive == is_positive]
    return sum(case.weight for case in own if policy.action(case) == wrong), sum(case.weight for case in own)


def roc_auc(cases):
    positives = [case for case in cases if case.is_positive]
    negatives = [case for case in cases if not case.is_positive]
    won = pairs = 0
    for one in positives:
        for other in negatives:
            lead = 0.5 if abs(one.score - other.score) < ROUNDING else one.score > other.score
            won += one.weight * other.weight * lead
            pairs += one.weight * other.weight
    return ratio(won, pairs)


def likeliest_class(mix, row, model):
    columns = mix.score_columns[model]
    return max(sorted(columns), key=lambda name: row[columns[name]])


def class_matrix(mix, rows):
    classes = sorted(mix.classes)
    matrix = [[0] * len(classes) for _ in classes]
    for row in rows:
        predicted = likeliest_class(mix, row, mix.models[0])
        matrix[classes.index(row["actual"])][classes.index(predicted)] += weight_of(mix, row)
    return matrix


# Goals


def held_to(found, key):
    """What reviewers find counts toward a limit on recall."""
    return found["review"]["recall"] if key == "recall" else found["scores"][key]


def keeps(found, limit):
    if share := re.fullmatch(r"flagged<=(\d+)%", limit):
        return found["scores"]["flagged_share"] <= int(share[1]) / 100 + ROUNDING
    key, least = limit.split(">=")
    return held_to(found, key) >= float(least) - ROUNDING


def chooses_reviews(options):
    return listed(options.get("goal"))[:1] == ["cost"] and "cost_review" in options


def merit(options, cases, cut):
    """How well a cut serves the goal: more is better, and minus infinity where it breaks a limit."""
    found, goals = results(options, cases, Policy(cut)), listed(options["goal"])
    reviews = found["review"]["negatives"] + found["review"]["positives"]
    if reviews > options.get("review_limit", math.inf) + ROUNDING:
        return -math.inf
    if not all(keeps(found, goal) for goal in goals if "=" in goal):
        return -math.inf
    (_, false_alarms), (_, catches) = found["matrix"]
    if ">=" in goals[0]:
        return -false_alarms
    if "<=" in goals[0]:
        return catches
    return -found["scores"]["cost"] if goals[0] == "cost" else found["scores"][goals[0]]


def best_merit(options, cases):
    stops = [*sorted({case.score for case in cases}), math.inf]
    if chooses_reviews(options):
        cuts = [Cut(upper, lower) for upper in stops for lower in stops if lower <= upper]
    else:
        cuts = [Cut(stop) for stop in stops]
    return max(merit(options, cases, cut) for cut in cuts)
