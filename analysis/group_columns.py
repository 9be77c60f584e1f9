"""The columns that rows can be grouped by, and the choices that go with them."""

from collections.abc import Sequence

from cutline.metrics import InputError
from cutline.predictions.errors import listed, quoted
from cutline.predictions.groups import MANY_VALUES, MISSING_GROUP
from cutline.predictions.labels import key
from cutline.predictions.model import Predictions
from cutline.predictions.names import mentions

from .analysis import Analysis
from .conditions import Condition
from .spare_columns import OTHER_OUTPUT, SpareColumn, is_slow_to_survey, spare_columns, spare_names

_USUAL_GROUPS = frozenset({"race", "ethnicity", "sex", "gender", "region", "country", "site", "channel", "segment"})
_MOST_TRIED = 3  # each is a pass over the file


def is_by_part(analysis: Analysis) -> bool:
    split = analysis.predictions.split
    return split is not None and split.column in analysis.group_columns


def grouped_view(analysis: Analysis) -> Analysis:
    """Grouping by the split column shows every part, not only the one reported on."""
    return analysis.across_parts if is_by_part(analysis) else analysis


def reference_among(analysis: Analysis, names: list[str]) -> int | None:
    wanted = analysis.settings.reference
    if wanted in names:
        return names.index(wanted)
    return next((place for place, name in enumerate(names) if wanted and key(name) == key(wanted)), None)


def refuse_unusable_groups(analysis: Analysis) -> None:
    """For the command and Python, where an option that does nothing would go unnoticed."""
    settings, columns = analysis.settings, analysis.group_columns
    if settings.crossed and len(columns) < 2:
        raise InputError(f"The groups cannot be crossed with {quoted(settings.crossed)}: name two different columns.")
    if settings.per_group and analysis.per_group_obstacle:
        raise InputError(analysis.per_group_obstacle)
    if settings.reference and not columns:
        raise InputError("A reference group needs a column of groups.")
    if settings.reference:
        view, categories = grouped_view(analysis), analysis.grouping.categories
        rows = view.many_class.rows if view.positive is None else view.two_class.rows
        names = [categories.names[code] for code in sorted(set(categories.codes[rows].tolist()))]
        if reference_among(analysis, names) is None:
            raise InputError(f"There is no group {quoted(settings.reference)}. The groups are {listed(names)}.")


def can_be_grouped(predictions: Predictions) -> bool:
    """Without reading any column."""
    return bool(predictions.groups or predictions.split or spare_names(predictions))


def suitable_columns(analysis: Analysis) -> list[str]:
    """To offer, the likeliest first: those with the role, then a few labels, then numbers, then many labels."""
    predictions, spare = analysis.predictions, spare_columns(analysis)
    usable = [column.name for column in sorted(spare.usable, key=_unsuitability)]
    scores = [name for name, reason in spare.left_out.items() if reason == OTHER_OUTPUT]
    split = [predictions.split.column] if predictions.split else []
    with_role = [name for name in predictions.groups if name not in split]
    return list(dict.fromkeys([*with_role, *usable, *split, *scores, *analysis.group_columns]))


def likeliest_column(analysis: Analysis) -> str:
    """The one to open on, if any. A large file is not read whole if its first rows point to a column that will do."""
    predictions = analysis.predictions
    if is_slow_to_survey(predictions):
        head = predictions.table.head()
        few = [name for name in spare_names(predictions) if name in head and head[name].n_unique() <= MANY_VALUES]
        for name in sorted(few, key=lambda name: not mentions(name, _USUAL_GROUPS))[:_MOST_TRIED]:
            if any(not any(_drawbacks(column)) for column in spare_columns(analysis, [name]).usable):
                return name
    return next(iter(suitable_columns(analysis)), "")


def lacks_groups(analysis: Analysis) -> bool:
    """There are none, or only the split's parts, which nobody chose: they say nothing of whom the model fails."""
    return not analysis.group_columns or (is_by_part(analysis) and not analysis.settings.group)


def _unsuitability(column: SpareColumn) -> tuple[bool, ...]:
    return *_drawbacks(column), not mentions(column.name, _USUAL_GROUPS)


def _drawbacks(column: SpareColumn) -> tuple[bool, ...]:
    is_mostly_missing = column.labels[:1] == (MISSING_GROUP,)
    return len(column.labels) > MANY_VALUES, is_mostly_missing, column.feature.is_ordered


def narrowed(analysis: Analysis, conditions: Sequence[Condition]) -> list[str]:
    """The filter in force, and these too. An earlier = on the same column would be read as an alternative."""
    settled = {condition.column for condition in conditions if condition.sign == "="}
    kept = [each for each in analysis.conditions if not (each.sign == "=" and each.column in settled)]
    return [str(condition) for condition in dict.fromkeys([*kept, *conditions])]
