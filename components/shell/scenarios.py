"""Starting points for a goal, in plain words."""

from typing import Any, NamedTuple


class Scenario(NamedTuple):
    reason: str  # says which mistake is worse
    settings: dict[str, Any]


SCENARIOS = {
    "Disease screening": Scenario(
        "A miss is worse: an illness goes untreated, while a false alarm means one more test.",
        {"goal": "recall>=0.95"},
    ),
    "Fraud review": Scenario(
        "A miss is worse, but reviewers can look at only so many cases.",
        {"goal": "flagged<=100"},
    ),
    "Spam filter": Scenario(
        "A false alarm is worse: real mail is lost, while a miss is only a nuisance.",
        {"goal": "precision>=0.98"},
    ),
    "Cautious lender": Scenario(
        "A miss is worse: one loan that defaults wipes out the profit on ten good ones.",
        {"goal": "cost", "cost_fp": 1, "cost_fn": 10, "value_tp": 0, "value_tn": 0},
    ),
    "High-volume retailer": Scenario(
        "A false alarm is worse: turning away a good customer costs twice what a small default does.",
        {"goal": "cost", "cost_fp": 2, "cost_fn": 1, "value_tp": 0, "value_tn": 0},
    ),
    "CV screening": Scenario(
        "A miss is worse: a good candidate is never seen. Audit the result for each group on the Groups page.",
        {"goal": "recall>=0.9"},
    ),
    "Search ranking": Scenario(
        "A false alarm is worse: people read only the top few results, so those must be right.",
        {"goal": "flagged<=10"},
    ),
}
