"""What to call two classes that the file only gives as yes and no."""

import re

_YES_OR_NO = ({"0": False, "1": True}, {"false": False, "true": True}, {"no": False, "yes": True})
_QUESTION = re.compile(r"(?i:(is|was|has)[_ ]+)(\w.*)|(is|Is|was|Was|has|Has)([A-Z][a-z].*)")


def spoken_names(names: tuple[str, str], truth_column: str) -> tuple[str, str]:
    """With `is_fraud`, 0 and 1 are "not fraud" and "fraud"; with `has_tumour`, "no tumour" and "tumour"."""
    keys = [name.lower() for name in names]
    answers = next((each for each in _YES_OR_NO if set(keys) == set(each)), None)
    if not (answers and (question := _QUESTION.fullmatch(truth_column))):
        return names
    verb, subject = filter(None, question.groups())
    yes = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", " ", subject).lower().strip()
    no = f"{'no' if verb.lower() == 'has' else 'not'} {yes}"
    negative, positive = (yes if answers[key] else no for key in keys)
    return negative, positive
