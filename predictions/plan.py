"""Which column plays which role: settled from names and first rows, before the file is read in full."""

from dataclasses import dataclass, field
from enum import Enum

from .formats.requests import Form, Request
from .model import ColumnRole

# ONE names no class; NAMED has a class for each column; NUMBERED has columns p0, p1 for classes with other names.
Shape = Enum("Shape", "ONE NAMED NUMBERED VECTOR LABELS")


@dataclass(frozen=True)
class Output:
    """The columns of one model."""

    name: str
    shape: Shape
    columns: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # for NAMED
    class_list: str | None = None  # for VECTOR, the column that names its places
    predicted: str | None = None

    @property
    def requests(self) -> list[Request]:
        form = Form.VECTOR if self.shape == Shape.VECTOR else Form.NUMBER
        optional = [(self.class_list, Form.LABEL_LIST), (self.predicted, Form.LABEL)]
        return [Request(name, form) for name in self.columns] + [Request(*pair) for pair in optional if pair[0]]  # type: ignore[arg-type]


@dataclass(frozen=True)
class Why:
    text: str
    guessed: bool = True


CHOSEN = Why("You chose it.", guessed=False)
BY_NAME = Why("Its name says so.")


@dataclass
class Plan:
    truth: str
    outputs: list[Output] = field(default_factory=list)
    weight: str = ""
    count: str = ""
    id: str = ""
    model: str = ""
    groups: list[Request] = field(default_factory=list)
    keep: tuple[str, ...] = ()
    why: dict[str, Why] = field(default_factory=dict)  # by column
    notes: list[str] = field(default_factory=list)

    @property
    def truth_request(self) -> Request:
        return Request(self.truth, Form.LABEL)

    @property
    def details(self) -> list[Request]:
        return [Request(name, Form.AS_IS) for name in dict.fromkeys([self.id, *self.keep]) if name]

    @property
    def requests(self) -> list[Request]:
        optional = [Request(self.weight, Form.NUMBER), Request(self.count, Form.COUNT), Request(self.model, Form.LABEL)]
        outputs = [wanted for output in self.outputs for wanted in output.requests]
        every = [self.truth_request, *outputs, *optional, *self.groups, *self.details]
        return [wanted for wanted in dict.fromkeys(every) if wanted.column]

    @property
    def used(self) -> set[str]:
        return {wanted.column for wanted in self.requests}

    def role(self, column: str, role: str) -> ColumnRole:
        why = self.why.get(column, CHOSEN)
        return ColumnRole(column, role, why.guessed, why.text)
