"""What to call two classes that the file only gives as yes and no."""

import re

from cutline.predictions.names import is_called

_EVENTS = frozenset({"churned", "clicked", "converted", "defaulted", "exited", "fraud", "readmitted", "spam"})
_ANSWERS = {"0": False, "1": True, "false": False, "true": True, "no": False, "yes": True}
_QUESTION = re.compile(r"(?i:(is|was|has)[_ ]+)(\w.*)|(is|Is|was|Was|has|Has)([A-Z][a-z].*)")


def spoken_name(name: str, truth_column: str) -> str:
    """With `is_fraud`, 0 and 1 are "not fraud" and "fraud"; with `has_tumour`, "no tumour" and "tumour"."""
    asked = f"is {truth_column}" if is_called(truth_column, _EVENTS) else truth_column
    if name.lower() not in _ANSWERS or not (question := _QUESTION.fullmatch(asked)):
        return name
    verb, subject = filter(None, question.groups())
    yes = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", subject).lower().strip()
    return yes if _ANSWERS[name.lower()] else f"{'no' if verb.lower() == 'has' else 'not'} {yes}"
