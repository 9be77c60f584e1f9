"""Settings from an address that may have been cut short or mangled on its way here."""

from collections.abc import Mapping

from cutline.analysis.settings import Settings
from cutline.metrics import InputError
from cutline.predictions.errors import quoted
from cutline.predictions.model import Predictions

# These mean something only on one model's scores for one class.
_ON_THE_SCALE = {"reverse", "recalibrate", "threshold", "review_from", "confidence", "pins"}


def settings_from(query: Mapping[str, str], base: Settings, predictions: Predictions) -> tuple[Settings, list[str]]:
    """All that can be used, and a sentence on each part that cannot."""
    query = {name: value for name, value in query.items() if name != "spots"}  # only a link's author vouches for those
    known = {
        "model": ("model", [model.name for model in predictions.models]),
        "positive": ("class", [*predictions.classes, *predictions.labels]),
    }
    problems = []
    for field, (noun, names) in known.items():
        if query.get(field) and query[field] not in names:
            problems.append(
                f"There is no {noun} {quoted(query[field])}, so the address may have been cut short. "
                f"That {noun}, and any threshold or pins set for it, were ignored."
            )
            query = {name: value for name, value in query.items() if name not in {field, *_ON_THE_SCALE}}
    try:
        return base.updated(query), problems
    except InputError:
        settings = base
        for name, value in query.items():
            try:
                settings = settings.updated({name: value})
            except InputError as error:
                problems.append(f"“{name}” in this address was ignored, and the other settings were kept. {error}")
        return settings, problems
