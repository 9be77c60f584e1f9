"""What a column's name says about it."""

import re
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from functools import lru_cache

from . import conventions as known
from .errors import AmbiguousError, listed, quoted

NUMBER_WORDS = known.PROBABILITY_WORDS | known.LOGIT_WORDS | known.SCORE_WORDS  # of outputs that are never labels
OUTPUT_WORDS = known.PREDICTED_WORDS | NUMBER_WORDS
_TRUTH_MARKS = known.TRUTH_WORDS | {"target", "targets", "gt", "ytrue", "has", "flag", "outcome"}
_EXPLAINED = OUTPUT_WORDS | known.FILLER_WORDS
_WORD = re.compile(r"\d+|[^\W\d_]+")


class Part(StrEnum):
    TRAINING = "train"
    VALIDATION = "validation"
    TEST = "test"


_PART_WORDS = {
    Part.TRAINING: known.TRAINING_WORDS,
    Part.VALIDATION: known.VALIDATION_WORDS,
    Part.TEST: known.TEST_WORDS,
}


@lru_cache(maxsize=65536)
def words(name: str) -> tuple[str, ...]:
    name = re.sub(known.GENERATED_PREFIX, "predicted ", re.sub(r"(?i)log[\W_]?odds", "logit", name))
    name = re.sub(known.RUN_ON_PREFIX, r"\1 ", re.sub(known.FIRST_CHOICE, " predicted ", name))
    return tuple(_WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def is_called(name: str, names: frozenset[str]) -> bool:
    return "_".join(words(name)) in names


def mentions(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name))


@lru_cache(maxsize=65536)
def own_words(name: str) -> tuple[str, ...]:
    """The words that no convention explains: `forest` in `y_score_forest`."""
    explained = _EXPLAINED - {"p"} if _has_p_in_a_code(name) else _EXPLAINED
    return tuple(word for word in words(name) if word not in explained)


def _has_p_in_a_code(name: str) -> bool:
    """The P of `RAC1P` or `owl_P1` stands for no probability."""
    return bool(re.search(r"(?i)\dp(?![a-z])|[a-z]{2}[\W_]p\d", name))


def subject(name: str) -> tuple[str, ...]:
    """What a truth column is about: `fraud` in `is_fraud`, `true_fraud` and `fraud_label`."""
    return tuple(word for word in own_words(name) if word not in _TRUTH_MARKS)


def is_named_after(output: str, truth: str) -> bool:
    """As `p_readmission` is after `readmitted`."""
    about = {word[:5] for word in subject(truth)}
    return bool(about) and about <= {word[:5] for word in words(output)}


def is_runner_up(name: str) -> bool:
    """As `top2_prob` is, which is about the model's second choice."""
    return bool(re.search(r"\b(top ([2-9]|\d\d)|second|2 nd|runner up)\b", " ".join(words(name))))


def is_coded(name: str, other: str) -> bool:
    """Whether it is named as another form of that column, as `indexedLabel` is of `label`."""
    return set(words(other)) < set(words(name))


def ends_with(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(words(name)[-1:])


@lru_cache(maxsize=65536)
def says_output(name: str) -> bool:
    found = (OUTPUT_WORDS | known.MODEL_WORDS).intersection(words(name))
    if found <= {"decision", "risk", "output"} and mentions(name, known.TRUTH_WORDS):  # actual_decision
        return False
    return bool(found) and (found != {"p"} or not _has_p_in_a_code(name))


def says_truth(name: str) -> bool:
    if "true" in words(name) and "y" not in words(name) and ends_with(name, known.OUTCOME_WORDS):
        return False
    return is_called(name, known.TRUTH_NAMES) or (mentions(name, known.TRUTH_WORDS) and not says_output(name))


def says_id(name: str) -> bool:
    if is_called(name, known.LIKELY_TRUTH_NAMES | known.MODEL_NAMES) or says_truth(name) or says_output(name):
        return False
    return is_called(name, known.ID_NAMES) or ends_with(name, known.ID_WORDS)


def says_cluster(name: str) -> bool:
    """`patient`, `user_no` or `primary_customer_id`. A bare `cluster` is more often what k-means found."""
    said = "".join(word for word in words(name) if word not in known.ID_WORDS | known.POSSIBLE_ID_WORDS)
    is_bare = said.removesuffix("id") in known.CLUSTER_WORDS - {"cluster"}
    return is_bare or said in known.CLUSTER_NAMES or (says_id(name) and mentions(name, known.CLUSTER_WORDS))


def is_conventional(name: str) -> bool:
    return says_truth(name) or says_output(name) or is_called(name, known.LIKELY_TRUTH_NAMES | known.ID_NAMES)


def part_named(text: str) -> Part | None:
    """For a cell such as `1_Training` or `hold-out`, a column such as `is_train`, or a file such as `testset.csv`."""
    said = words(text)
    joined = ("".join(said[at : at + size]) for at in range(len(said)) for size in (1, 2, 3))
    found = {word.removesuffix("set").removesuffix("data") for word in joined}
    parts = [part for part, vocabulary in _PART_WORDS.items() if not vocabulary.isdisjoint(found)]
    return parts[0] if len(parts) == 1 else None


def parts_named(texts: Collection[str]) -> dict[str, Part | None]:
    """What they all share says nothing: `eval_val.csv` and `eval_test.csv`."""
    shared = set.intersection(*(set(words(text)) for text in texts)) if len(texts) > 1 else set()
    own = {text: " ".join(word for word in words(text) if word not in shared) for text in texts}
    found = {text: part_named(own[text]) for text in texts}
    return found if any(found.values()) else {text: part_named(text) for text in texts}


def unique_names(cells: Iterable[str | None]) -> list[str]:
    """A header's cells as column names: trimmed, never empty, never the same twice."""
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = base = " ".join((cell or "").replace("\ufeff", "").split()) or f"column {place}"
        if re.fullmatch(r"\*|\^.*\$", name):  # Polars would take it for a pattern
            name = base = f"({name})"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{base} ({repeat})"
        names[name] = None
    return list(names)


def find_column(wanted: str, columns: Sequence[str], field: str) -> str:
    """The column that the user means, whatever its spaces and letter case."""
    if wanted in columns:
        return wanted
    alike = [name for name in columns if name.casefold().split() == wanted.casefold().split()]
    if len(alike) == 1:
        return alike[0]
    message = f"There is no column {quoted(wanted)}. The columns are {listed(columns, 20)}."
    raise AmbiguousError(message, field, columns)
