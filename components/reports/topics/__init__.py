"""One module for each topic of a report. Each has three functions, which give nothing where it does not apply.

`numbers(analysis)` is its keys in the JSON report, `lines(report)` its blocks in the text report, and
`sections(analysis)` its part of the HTML report's panel for two classes.
"""

from . import calibration, decision, groups, labels, models, segments, then_now, trend

TOPICS = (labels, then_now, decision, models, segments, groups, trend, calibration)
