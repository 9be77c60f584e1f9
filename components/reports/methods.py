"""How this report's numbers were made. Each sentence is said only where the data and the settings make it true."""

from collections.abc import Iterator
from importlib.metadata import version

from cutline.analysis.analysis import Analysis
from cutline.metrics.counts import CELLS, Stakes
from cutline.metrics.inference.resampling import CELL_DRAWS
from cutline.metrics.inference.sample import BUCKETS
from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS, formula_of
from cutline.metrics.vocabulary import in_sentence, worded

from ..formatting import exact_text
from ..render.blocks import Summary
from ..render.tables import metric_name

_AVERAGES = {
    "macro": "The mean of each {each}’s {metric}",
    "weighted": "The mean of each {each}’s {metric}, weighted by its cases",
    "micro": "The {metric} of the calls for every {each} together",
    "samples": "The mean of each case’s {metric} over its labels",
}
_AMONG_MANY = {
    "accuracy": "Cases whose class is predicted rightly",
    "balanced_accuracy": "The mean of each class’s recall",
    "mcc": "The Matthews correlation between the true and the predicted class",
    "kappa": "Agreement with the truth beyond chance",
    "exact_match": "Cases with every label right",
    "hamming_loss": "Single calls that are wrong",
}


def definition(key: str, report: Summary, stakes: Stakes) -> str:
    average, _, rest = key.partition("_")
    if average in _AVERAGES:
        each = "label" if "labels" in report else "class"
        return _AVERAGES[average].format(each=each, metric=in_sentence(metric_name(rest)))
    if average == "top":
        return f"Cases whose class is among the {rest.partition('_')[0]} highest scores"
    if report["positive"] is None:
        return worded(_AMONG_MANY.get(key, ""))
    if key == "review_recall":
        return "Positives that are flagged or go to review"
    if key in CURVE_METRICS:
        return CURVE_METRICS[key].meaning
    if key == "cost" and report.get("review"):
        return f"{ALL_METRICS[key].meaning}, plus the cost of the reviews"
    terms = {cell: cell.upper() for cell in CELLS} | {f"amount_{cell}": f"amount of {cell.upper()}" for cell in CELLS}
    terms |= {name: exact_text(value) for name, value in vars(stakes).items() if value is not None}
    return f"{ALL_METRICS[key].meaning}: {formula_of(key, stakes).format(threshold='threshold', **terms)}"


def methods(analysis: Analysis, report: Summary) -> str:
    sentences = [*_calls(analysis, report), *_intervals(analysis, report), *_tests(report)]
    return " ".join([*filter(None, sentences), f"The numbers were computed with Cutline {version('cutline')}."])


def _calls(analysis: Analysis, report: Summary) -> Iterator[str]:
    if report["positive"] is None:
        yield f"The rule: {report['rule']}."
        return
    if report["threshold"] is None:
        yield "The predictions are labels, taken as the file gives them."
    else:
        yield f"A case is flagged when its score is at {'most' if report.get('negated') else 'least'} the threshold."
        yield _choice(analysis, report)
    yield "TP, FP, FN and TN are the flagged positives and negatives, and the positives and negatives not flagged."


def _choice(analysis: Analysis, report: Summary) -> str:
    decision = report.get("decision")
    if analysis.decided:
        return "The threshold was fixed on other data, and is applied unchanged."
    if not decision or not (decision["is_at_best"] or decision["per_group"]):
        return "The threshold was set by hand or by default. If it was picked on these rows, the results flatter it."
    if decision["chosen_on"]:
        return f"The threshold was chosen for the goal on the {decision['chosen_on']}, apart from the rows reported on."
    return "The threshold was chosen for the goal on the rows reported on, so the results flatter it."


def _intervals(analysis: Analysis, report: Summary) -> Iterator[str]:
    has = {key for key, ends in report["intervals"].items() if ends}
    if not has:
        yield "No interval is given for the overall metrics."
        return
    clusters, is_weighted = analysis.predictions.clusters, analysis.predictions.weights is not None
    is_weighted |= (report.get("unlabelled") or {}).get("labelled_by", "chance") != "chance"
    yield "Intervals are 95%."
    if report["positive"] is None:
        yield "That of accuracy is Wilson’s."
    else:
        rates = "Recall, specificity and their complements" if analysis.settings.prevalence else "Proportions"
        yield (
            f"{worded(rates)} have Wilson’s interval, and the other metrics of the matrix a Bayesian bootstrap of "
            f"{CELL_DRAWS:,} seeded draws."
        )
    if not (clusters or is_weighted):
        yield "They take cases as independent."
        yield "ROC AUC has DeLong’s interval, widened where few cases are misranked." if "roc_auc" in has else ""
        yield "The other metrics of the scores have a Bayesian bootstrap." if "average_precision" in has else ""
        return
    design = [f"the clusters of “{clusters.column}”"] if clusters else []
    design += ["the rows’ weights"] if is_weighted else []
    yield f"To allow for {' and '.join(design)}, intervals and tests rest on the effective number of cases."
    if clusters or "roc_auc" in has:
        yield f"A delete-a-group jackknife, of at most {BUCKETS} groups, gives the variances."


def _tests(report: Summary) -> Iterator[str]:
    if any(gap["p_value"] is not None for gap in report["gaps"].values()):
        if len(report["groups"]) == 2:
            yield "The two groups are compared by Fisher’s test, each metric by itself."
        else:
            yield (
                "Groups are compared, each metric by itself, by testing each against the rest and by Pearson’s test, "
                "with a correction for their number."
            )
    if "reference_gaps" in report:
        yield (
            "Each group is set against the reference by Fisher’s test, with Bonferroni’s correction. A ratio’s "
            "interval combines two of Wilson’s (Zou and Donner)."
        )
    if (compared := report["comparison"]) and compared["p_value"] is not None:
        yield "Models are compared by paired tests, on the rows that all of them scored."
    if (trend := report.get("trend")) and trend["verdict"] in ("changed", "steady"):
        yield "Each stretch of periods is tested against the others, with Bonferroni’s correction."
    if (check := report.get("check")) and check["verdict"] != "untested":
        yield "The tests of then against now have Holm’s correction."
    if report.get("calibration"):
        yield (
            "Calibration is tested by the likelihood ratio of each run of score bands, against simulations of "
            "calibrated scores. Its slope is that of a logistic regression on the score’s log odds, and its intercept "
            "that of the same with the slope held at 1."
        )
