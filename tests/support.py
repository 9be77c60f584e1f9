from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.policy import FLAG
from cutline.analysis.settings import DEFAULTS
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

SMALL = "actual,score\n0,.1\n0,.2\n0,.3\n0,.4\n0,.6\n0,.7\n0,.8\n1,.45\n1,.65\n1,.9\n"  # [[4, 3], [1, 2]] at 0.5


def read(content=SMALL, **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_predictions([Source("predictions.csv", data)], Choices(**choices))


def _settings(values):
    assert values.keys() <= vars(DEFAULTS).keys()
    return DEFAULTS.updated(values)


def flags_of(analysis):
    return analysis.outcomes.actions == FLAG


def analyse(predictions, **settings):
    return Analysis(Dataset(predictions), _settings(settings))
