"""Whether the scores can be read as chances, and what acting on them gains."""

from dataclasses import asdict

import msgspec

from cutline.analysis.analysis import Analysis
from cutline.analysis.results import defined
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.topics.threshold.gains import gains_table
from cutline.topics.threshold.slider import heading

from .numbers import before_recalibration, calibration_of, observed_rates
from .view import calibration_section, calibration_words, fitting_words, standing


def numbers(analysis: Analysis) -> Summary:
    if analysis.positive is None:
        return {}
    found: Summary = {"calibration": None, "notes": [words] if (words := fitting_words(analysis)) else []}
    if not analysis.has_threshold:
        return found
    found["deciles"] = gains_table(analysis)
    calibration = calibration_of(analysis)
    if calibration is None:
        return found | {"observed_rates": asdict(observed_rates(analysis))}
    verdict = asdict(calibration)
    bands = verdict.pop("bands") | {"mean_gap": calibration.bands.mean_gap}
    fit = verdict.pop("fit") | {"intervals": defined(calibration.fit.intervals)}
    found["calibration"] = bands | verdict | fit | {"words": " ".join(calibration_words(analysis))}
    return found | ({"recalibration": recalibration(analysis)} if analysis.settings.recalibrate else {})


def recalibration(analysis: Analysis) -> Summary:
    score, before = analysis.two_class.score, before_recalibration(analysis)
    assert score is not None
    assert score.calibrator is not None
    assert before is not None
    return {
        "score": before.two_class.score and before.two_class.score.label,
        "positive": analysis.positive_name,
        "mapping": asdict(score.calibrator),
        "out_of_fold": score.out_of_fold is not None,
        "before": standing(before),
        "after": standing(analysis),
    }


def mapping_json(analysis: Analysis) -> bytes:
    """For other programs: the fit, and how to apply it."""
    found = recalibration(analysis)
    formula = "numpy.interp(score, scores, chances)"
    if found["mapping"]["method"] == "sigmoid":
        value = "logit(clip(score, *logit_within))" if found["mapping"]["logit_within"] else "score"
        formula = f"1 / (1 + exp(-(slope * {value} + intercept)))"
    head = {"score": found["score"], "positive": found["positive"], "chance": formula, "fit": fitting_words(analysis)}
    return msgspec.json.format(msgspec.json.encode(head | found["mapping"])) + b"\n"


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Calibration"), calibration_section(analysis)] if analysis.has_threshold else []
