import pytest

from cutline.metrics import InputError
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source


@pytest.fixture
def read():
    """Reads texts or bytes as the files a.csv, b.csv and so on."""

    def _read(*files, **choices):
        contents = [file.encode() if isinstance(file, str) else file for file in files]
        sources = [Source(f"{letter}.csv", data) for letter, data in zip("abc", contents, strict=False)]
        return read_predictions(sources, Choices(**choices))

    return _read


@pytest.fixture
def refusal(read):
    def _refusal(*files, **choices):
        with pytest.raises(InputError) as raised:
            read(*files, **choices)
        return raised.value

    return _refusal


@pytest.fixture
def cases():
    """Each row as its true class and the first model's score for the positive class."""

    def _cases(predictions):
        model = predictions.models[0]
        column = model.score or model.class_scores[predictions.positive]
        labels = [predictions.classes[code] for code in predictions.truth]
        return list(zip(labels, column.values.tolist(), strict=True))

    return _cases
