"""Every metric that follows from a confusion matrix, with its formula and its meaning in plain words."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Floats, floats, ratio
from .counts import CELLS, EVEN_STAKES, Cell, Counts, Stakes, priced
from .vocabulary import Worded


@dataclass(frozen=True, kw_only=True)
class Described:
    key: str
    name: Worded = Worded()  # noqa: RUF009
    aliases: tuple[str, ...] = ()
    meaning: Worded = Worded()  # noqa: RUF009
    use: Worded = Worded()  # noqa: RUF009 (when this is the metric to care about)
    undefined: str  # why it can have no value
    higher_is_better: bool | None = True  # None: it describes, and judges nothing
    bounds: tuple[float, float] = (0, 1)


@dataclass(frozen=True, kw_only=True)
class Metric(Described):
    formula: str  # {placeholders} are cells, cells in amounts (amount_tp), fields of Stakes, or the threshold
    above: tuple[Cell, ...]
    below: tuple[Cell, ...]
    compute: Callable[[Counts, Stakes], Floats] | None = None  # None: the sum above over the sum below
    needs: Literal["amounts", "probability"] | None = None  # a field of Counts that must be there

    @property
    def is_proportion(self) -> bool:
        return self.compute is None

    def __call__(self, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Floats:
        """The value for each matrix in `counts`; NaN where it is undefined."""
        if self.needs and getattr(counts, self.needs) is None:
            return np.full(np.shape(counts.tp), math.nan)
        if self.compute is None:
            return ratio(counts.sum_of(self.above), counts.sum_of(self.below))
        return self.compute(counts, stakes)


def _f_score(c: Counts, beta: float) -> Floats:
    caught = (1 + beta**2) * c.tp
    return ratio(caught, caught + beta**2 * c.fn + c.fp)


def agreement(c: Counts) -> Floats:
    return c.tp * c.tn - c.fp * c.fn


def _youden(c: Counts) -> Floats:
    return ratio(agreement(c), c.positives * c.negatives)


def _cost(c: Counts, stakes: Stakes) -> Floats:
    final = c.after_review
    tn, fp, fn, tp = (priced(final, cell, stakes.price(cell)) for cell in CELLS)
    calls = fp + fn - tp - tn
    return calls + (stakes.cost_review or 0) * c.reviewed if c.at_review else calls


def _by_amount(key: str) -> Callable[[Counts, Stakes], Floats]:
    return lambda c, _: METRICS[key](c.amounts or c)


def _net_benefit(c: Counts, _: Stakes) -> Floats:
    assert c.probability is not None
    threshold = floats(np.where((c.probability >= 0) & (c.probability < 1), c.probability, math.nan))
    return ratio(c.tp - c.fp * threshold / (1 - threshold), c.total)


_NO_POSITIVES = "there are no actual positives"
_NO_NEGATIVES = "there are no actual negatives"
_ONE_CLASS = "only one class is present"
_NO_CASES = "there are no cases"
_NOTHING_POSITIVE = "there are no actual positives and nothing is flagged"

_METRICS = (
    Metric(
        key="precision",
        name="Precision",
        aliases=("positive predictive value", "PPV"),
        meaning="Flags that are right",
        use="Watch it when false alarms are costly, such as good mail sent to the spam folder.",
        undefined="nothing is flagged",
        formula="{tp} / ({tp} + {fp})",
        above=("tp",),
        below=("tp", "fp"),
    ),
    Metric(
        key="recall",
        name="Recall",
        aliases=("sensitivity", "true positive rate"),
        meaning="Positives that are caught",
        use="Watch it when misses are costly, such as a disease going unnoticed.",
        undefined=_NO_POSITIVES,
        formula="{tp} / ({tp} + {fn})",
        above=("tp",),
        below=("tp", "fn"),
    ),
    Metric(
        key="f1",
        name="F1",
        aliases=("Dice coefficient",),
        meaning="Precision and recall in one",
        use="Watch it when both mistakes matter about equally and correct passes do not count.",
        undefined=_NOTHING_POSITIVE,
        formula="2 × {tp} / (2 × {tp} + {fp} + {fn})",
        above=("tp",),
        below=("tp", "fp", "fn"),
        compute=lambda c, _: _f_score(c, 1),
    ),
    Metric(
        key="specificity",
        name="Specificity",
        aliases=("true negative rate",),
        meaning="Negatives left alone",
        use="Watch it when a false alarm harms the one flagged, such as a needless treatment.",
        undefined=_NO_NEGATIVES,
        formula="{tn} / ({tn} + {fp})",
        above=("tn",),
        below=("tn", "fp"),
    ),
    Metric(
        key="accuracy",
        name="Accuracy",
        meaning="All calls that are right",
        use="Watch it only when the classes are about equally common and both mistakes cost the same.",
        undefined=_NO_CASES,
        formula="({tp} + {tn}) / ({tp} + {tn} + {fp} + {fn})",
        above=("tp", "tn"),
        below=CELLS,
    ),
    Metric(
        key="mcc",
        name="MCC",
        aliases=("Matthews correlation", "phi"),
        meaning="How well flags track the truth",
        use="Watch it for one number that is high only when all four cells are good; 0 is guessing.",
        undefined="a whole row or column of the matrix is empty",
        bounds=(-1, 1),
        formula="({tp} × {tn} − {fp} × {fn}) / √(({tp} + {fp})({tp} + {fn})({tn} + {fp})({tn} + {fn}))",
        above=CELLS,
        below=CELLS,
        compute=lambda c, _: ratio(agreement(c), np.sqrt(c.flagged * c.positives * (c.negatives * c.unflagged))),
    ),
    Metric(
        key="fbeta",
        name="F-beta",
        meaning="F1 with recall counted β times as much",
        use="Watch it when one mistake matters more: β above 1 for misses, below 1 for false alarms.",
        undefined=_NOTHING_POSITIVE,
        formula="(1 + {beta}²) × {tp} / ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
        above=("tp",),
        below=("tp", "fp", "fn"),
        compute=lambda c, stakes: _f_score(c, stakes.beta),
    ),
    Metric(
        key="balanced_accuracy",
        name="Balanced accuracy",
        meaning="The average of recall and specificity",
        use="Watch it in place of accuracy when one class is rare; 0.5 is guessing.",
        undefined=_ONE_CLASS,
        formula="({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
        above=("tp", "tn"),
        below=CELLS,
        compute=lambda c, _: (1 + _youden(c)) / 2,
    ),
    Metric(
        key="npv",
        name="Negative predictive value",
        aliases=("NPV",),
        meaning="All-clears that are right",
        use="Watch it when people rely on not being flagged, such as after a negative test.",
        undefined="everything is flagged",
        formula="{tn} / ({tn} + {fn})",
        above=("tn",),
        below=("tn", "fn"),
    ),
    Metric(
        key="fpr",
        name="False positive rate",
        aliases=("fall-out",),
        meaning="Negatives flagged by mistake",
        use="Watch it to know how many ordinary cases get disturbed.",
        undefined=_NO_NEGATIVES,
        higher_is_better=False,
        formula="{fp} / ({fp} + {tn})",
        above=("fp",),
        below=("fp", "tn"),
    ),
    Metric(
        key="fnr",
        name="False negative rate",
        aliases=("miss rate",),
        meaning="Positives that slip through",
        use="Watch it when you must answer for each miss.",
        undefined=_NO_POSITIVES,
        higher_is_better=False,
        formula="{fn} / ({fn} + {tp})",
        above=("fn",),
        below=("fn", "tp"),
    ),
    Metric(
        key="kappa",
        name="Cohen's kappa",
        meaning="Agreement with the truth beyond chance",
        use="Watch it when the model stands in for a human rater; 0 is chance.",
        undefined="truth and prediction are all one class",
        bounds=(-1, 1),
        formula="2 × ({tp} × {tn} − {fp} × {fn}) / (({tp} + {fp})({fp} + {tn}) + ({tp} + {fn})({fn} + {tn}))",
        above=CELLS,
        below=CELLS,
        compute=lambda c, _: ratio(2 * agreement(c), c.flagged * c.negatives + c.positives * c.unflagged),
    ),
    Metric(
        key="youden",
        name="Youden's J",
        aliases=("informedness",),
        meaning="Recall minus the false positive rate",
        use="Watch it when both classes matter equally, however rare one is; 0 is guessing.",
        undefined=_ONE_CLASS,
        bounds=(-1, 1),
        formula="{tp} / ({tp} + {fn}) − {fp} / ({fp} + {tn})",
        above=("tp", "fp"),
        below=CELLS,
        compute=lambda c, _: _youden(c),
    ),
    Metric(
        key="lr_positive",
        name="Positive likelihood ratio",
        aliases=("LR+",),
        meaning="How much a flag multiplies the odds",
        use="Watch it to carry a result to a population where positives are more or less common.",
        undefined="there are no false alarms, or no actual positives",
        bounds=(0, math.inf),
        formula="({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
        above=("tp", "fn"),
        below=("fp", "tn"),
        compute=lambda c, _: ratio(c.tp * c.negatives, c.fp * c.positives),
    ),
    Metric(
        key="lr_negative",
        name="Negative likelihood ratio",
        aliases=("LR−",),
        meaning="How much an all-clear multiplies the odds",
        use="Watch it when an all-clear is used to rule a case out; lower is better.",
        undefined="there are no correct passes, or no actual positives",
        higher_is_better=False,
        bounds=(0, math.inf),
        formula="({fn} / ({tp} + {fn})) / ({tn} / ({fp} + {tn}))",
        above=("tp", "fn"),
        below=("fp", "tn"),
        compute=lambda c, _: ratio(c.fn * c.negatives, c.tn * c.positives),
    ),
    Metric(
        key="lift",
        name="Lift",
        meaning="How many times better than picking at random",
        use="Watch it when you can act on only a few cases, as in a campaign.",
        undefined="nothing is flagged, or there are no actual positives",
        bounds=(0, math.inf),
        formula="({tp} / ({tp} + {fp})) / (({tp} + {fn}) / ({tp} + {tn} + {fp} + {fn}))",
        above=("tp", "fp"),
        below=CELLS,
        compute=lambda c, _: ratio(c.tp * c.total, c.flagged * c.positives),
    ),
    Metric(
        key="flagged_share",
        name="Share flagged",
        aliases=("selection rate",),
        meaning="Cases that get a flag",
        use="Watch it when each flag is work for someone.",
        undefined=_NO_CASES,
        higher_is_better=None,
        formula="({tp} + {fp}) / ({tp} + {tn} + {fp} + {fn})",
        above=("tp", "fp"),
        below=CELLS,
    ),
    Metric(
        key="prevalence",
        name="Prevalence",
        aliases=("base rate",),
        meaning="Cases that really are positive",
        use="Check that it matches real life: precision, accuracy and cost all move with it.",
        undefined=_NO_CASES,
        higher_is_better=None,
        formula="({tp} + {fn}) / ({tp} + {tn} + {fp} + {fn})",
        above=("tp", "fn"),
        below=CELLS,
    ),
    Metric(
        key="cost",
        name="Cost",
        meaning="What the mistakes cost, less what right calls earn",
        use="Watch it above all others once you can put a price on each mistake.",
        undefined=_NO_CASES,
        higher_is_better=False,
        bounds=(-math.inf, math.inf),
        formula="{cost_fp} × {fp} + {cost_fn} × {fn} − {value_tp} × {tp} − {value_tn} × {tn}",
        above=("fp", "fn"),
        below=(),
        compute=_cost,
    ),
)

# These need more than the four counts, and are left out where that is missing.
_FURTHER_METRICS = (
    Metric(
        key="amount_recall",
        name="Recall by amount",
        aliases=("value detection rate",),
        meaning="The positives' amount that is caught",
        use="Watch it when a large miss hurts more than a small one, as with fraud.",
        undefined="the actual positives amount to nothing",
        formula="{amount_tp} / ({amount_tp} + {amount_fn})",
        above=("tp",),
        below=("tp", "fn"),
        compute=_by_amount("recall"),
        needs="amounts",
    ),
    Metric(
        key="amount_precision",
        name="Precision by amount",
        meaning="The flagged amount that is rightly flagged",
        use="Watch it to know how much good business is stopped along with the bad.",
        undefined="the flagged cases amount to nothing",
        formula="{amount_tp} / ({amount_tp} + {amount_fp})",
        above=("tp",),
        below=("tp", "fp"),
        compute=_by_amount("precision"),
        needs="amounts",
    ),
    Metric(
        key="net_benefit",
        name="Net benefit",
        meaning="Catches per case, less false alarms at the threshold's odds",
        use="Watch it when the threshold is the risk at which acting is worth it; flagging nothing gives 0.",
        undefined="the threshold is not from 0 to under 1",
        bounds=(-math.inf, 1),
        formula="({tp} − {fp} × {threshold} / (1 − {threshold})) / ({tp} + {tn} + {fp} + {fn})",
        above=("tp", "fp"),
        below=CELLS,
        compute=_net_benefit,
        needs="probability",
    ),
)

_NOT_PROBABILITIES = "the scores are not probabilities"

# These judge the scores as a whole. Each is the attribute of a Sweep with the same key.
_CURVE_METRICS = (
    Described(
        key="roc_auc",
        name="ROC AUC",
        aliases=("c-statistic",),
        meaning="The chance that a positive outscores a negative",
        use="Watch it to compare how well models rank, before any threshold; 0.5 is guessing.",
        undefined=_ONE_CLASS,
    ),
    Described(
        key="average_precision",
        name="Average precision",
        aliases=("AP",),
        meaning="Precision, averaged over each positive caught",
        use="Watch it in place of ROC AUC when positives are rare; guessing scores the prevalence.",
        undefined=_NO_POSITIVES,
    ),
    Described(
        key="brier",
        name="Brier score",
        meaning="The average squared error of the probabilities",
        use="Watch it when people read the score as a chance; lower is better.",
        undefined=_NOT_PROBABILITIES,
        higher_is_better=False,
    ),
    Described(
        key="log_loss",
        name="Log loss",
        aliases=("cross-entropy",),
        meaning="The average surprise at the true outcome",
        use="Watch it when being confidently wrong is what hurts; lower is better.",
        undefined=_NOT_PROBABILITIES,
        higher_is_better=False,
        bounds=(0, math.inf),
    ),
)

METRICS = {metric.key: metric for metric in _METRICS}
ALL_METRICS = METRICS | {metric.key: metric for metric in _FURTHER_METRICS}
CURVE_METRICS = {metric.key: metric for metric in _CURVE_METRICS}


def metrics_for(counts: Counts) -> dict[str, Metric]:
    """METRICS, which any matrix has, and the further ones that these counts allow."""
    return {
        key: metric
        for key, metric in ALL_METRICS.items()
        if metric.needs is None or getattr(counts, metric.needs) is not None
    }


def formula_of(key: str, stakes: Stakes) -> str:
    """A metric's formula without reviews, with a term for each cost that is a share of the amount."""
    signs: dict[Cell, str] = {"fp": "+", "fn": "+", "tp": "−", "tn": "−"}
    shared = [cell for cell in signs if key == "cost" and stakes.price(cell).share]
    return ALL_METRICS[key].formula + "".join(f" {signs[cell]} {{share_{cell}}} × {{amount_{cell}}}" for cell in shared)
