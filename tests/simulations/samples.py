"""How intervals and goals fare on clustered and weighted rows: `python -m tests.simulations.samples`."""

import argparse

from tests.simulations.designs import DESIGNS
from tests.simulations.tables import print_shares
from tests.simulations.thresholds import choices, curve_coverage, recall_kept, threshold_coverage

MEASURES = {
    "intervals": lambda design, runs: threshold_coverage(design, runs) | curve_coverage(design, runs),
    "recall": lambda design, runs: recall_kept(design, runs, ["recall>=0.8@95", "recall>=0.9@95"]),
    "band": lambda design, runs: {
        goal: choices(design, runs, goal).band_coverage for goal in ("f1", "cost", "recall>=0.8")
    },
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", choices=MEASURES)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else MEASURES:
        print_shares(name, {design.name: MEASURES[name](design, arguments.runs) for design in DESIGNS})
