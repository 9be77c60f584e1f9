"""The roles that a column can have. The command's options, the Data page and the Python keywords follow from these."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Role:
    field: str  # of Choices
    option: str  # --option on the command line, and the keyword in Python
    title: str
    meaning: str
    is_repeated: bool = False


_ROLES = (
    Role("truth", "truth", "Truth", "The column of true labels."),
    Role("scores", "score", "Score", "The column of scores. Repeat it to compare models.", is_repeated=True),
    Role(
        "predicted",
        "predicted",
        "Predicted label",
        "The column of predicted labels. Repeat it to compare models.",
        is_repeated=True,
    ),
    Role("weight", "weight", "Weight", "The column of sampling weights."),
    Role("count", "count", "Count", "The column that says how many cases each row stands for."),
    Role("amount", "amount", "Amount", "The column that says what each case is worth."),
    Role("time", "time", "Time", "The column of dates, for results by period."),
    Role("split", "split", "Split", "The column that tells training, validation and test rows apart."),
    Role("groups", "group", "Group", "A column to break the results down by.", is_repeated=True),
    Role("cluster", "cluster", "Cluster", "The column whose rows belong together: one patient, customer or document."),
    Role("id", "id", "Id", "The column of row ids, on which files are joined."),
    Role("model", "model", "Model", "In a long file, the column that names the model."),
    Role("keep", "keep", "Kept in links", "A further column that a shared link keeps.", is_repeated=True),
)
ROLES = {role.field: role for role in _ROLES}


@dataclass(frozen=True)
class FileOptions:
    """What was said of one file among several. The fields are those of Choices, and come before them."""

    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Choices:
    """What the user has said about a file. None leaves it to recognition; "" or () says there is no such column."""

    sheet: str | None = None
    header_row: int | None = None  # the line or row of the header, from 1; 0 says that there is none
    encoding: str | None = None
    by_file: tuple[FileOptions, ...] = ()  # in the order of the files
    day_first: bool | None = None  # whether 01/02/2026 is in February
    blank_amounts: Literal["zero", "unknown"] | None = None
    truth: str | None = None
    scores: tuple[str, ...] | None = None  # one a model, or the columns of one model's classes
    predicted: tuple[str, ...] | None = None
    is_confidence: bool | None = None  # the score is confidence in the predicted label
    keeps_percent: bool = False  # scores from 0 to 100 stay so, as a threshold was given on that scale
    positive: str | None = None
    weight: str | None = None
    count: str | None = None
    amount: str | None = None
    time: str | None = None
    split: str | None = None
    id: str | None = None
    model: str | None = None  # in a long file, the column that names the model
    groups: tuple[str, ...] | None = None
    keep: tuple[str, ...] = ()
    cluster: str | None = None
    no_truth: tuple[str, ...] | None = None  # the truth's values that mean "not known"; () says that each is a class
    expected_truths: tuple[str, ...] = ()  # those that a decision was made on. Any other is a question

    def for_file(self, place: int) -> "Choices":
        own = vars(self.by_file[place]) if place < len(self.by_file) else {}
        return replace(self, **{name: value for name, value in own.items() if value is not None})

    def settled_on(self, files: int) -> "Choices":
        """So that a further file does not inherit how these are read."""
        each = (self.for_file(place) for place in range(files))
        by_file = tuple(FileOptions(own.sheet, own.header_row, own.encoding) for own in each)
        is_said = set(by_file) != {FileOptions()}
        return replace(self, sheet=None, header_row=None, encoding=None, by_file=by_file if is_said else ())
