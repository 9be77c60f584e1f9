"""Starting points for a goal, in plain words."""

from typing import Any

from cutline.metrics.counts import price_fields


def _least_cost(false_alarm: float, miss: float) -> dict[str, Any]:
    prices = {"cost_fp": false_alarm, "cost_fn": miss, "value_tp": 0, "value_tn": 0}
    return {"goal": "cost"} | {name: value for price in prices.items() for name, value in price_fields(*price).items()}


SCENARIOS: dict[str, dict[str, Any]] = {
    "Disease screening: miss at most 1 in 20": {"goal": "recall>=0.95"},
    "CV screening: keep 9 in 10 good candidates": {"goal": "recall>=0.9"},
    "Fraud review: time for 100 cases": {"goal": "flagged<=100"},
    "Search ranking: only the top 10 are read": {"goal": "flagged<=10"},
    "Spam filter: 98% of flags must be right": {"goal": "precision>=0.98"},
    "Cautious lender: a miss costs 10 false alarms": _least_cost(1, 10),
    "High-volume retailer: a false alarm costs 2 misses": _least_cost(2, 1),
}
