"""One module for each topic of a report. Each has two functions, which give nothing where it does not apply.

`numbers(analysis)` is its keys in the JSON report, and `sections(analysis)` its part of the HTML report's panel for
two classes. A topic's `blocks.py` lays the numbers out for every other medium.
"""

from .calibration import report as calibration
from .check import report as then_now
from .decide import report as decision
from .groups import report as groups
from .labels import report as labels
from .models import report as models
from .trend import report as trend
from .truths import report as truths
from .weak_spots import report as segments

TOPICS = (labels, truths, then_now, decision, models, segments, groups, trend, calibration)
