"""Recognition. The user's choices stand; the truth and the outputs go to the clear winner, or become a question."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..join.columns import Column
from ..join.files import Files
from ..labels import polarity
from ..model import Reason
from ..names import own_words, says_output
from ..plan import Layout, Plan
from ..schema import Choices
from . import context, many_labels, tallies, truths, vetoes
from .choosing_outputs import settle_outputs
from .chosen import as_chosen
from .evidence import ENOUGH_ROWS
from .models import form_models
from .pool import Pool, has_classes
from .spread import is_in_blocks, spread
from .truths import Truths
from .weighing import FIT, MARGIN, SHOWN, Reading, contenders

_MOST_COLUMNS = 120  # that are read a second time


def recognise(files: Files, choices: Choices) -> Plan:
    """From the first rows. Where those leave a doubt, from rows all through the data."""
    chosen = as_chosen(files, choices)
    tallies.refuse_a_matrix(chosen)
    chosen.assign("split", context.split(chosen)[:1], Reason.PARTS)
    chosen.assign("count", context.numbers_called(chosen, known.COUNT_NAMES)[:1], Reason.NAME)
    has_more = bool(files.id or chosen["count"]) or not all(table.is_whole for table in files.tables)
    plan, doubt = chosen.copy(), None
    try:
        readings = _settle(plan)
    except AmbiguousError as error:
        doubt = error
    if has_more and (doubt or _rests_on_too_little(plan, readings)) and (wider := _with_more_rows(chosen, plan)):
        _settle(plan := wider)
    elif doubt:
        raise doubt
    plan.sample = files.columns
    context.assign_the_rest(plan)
    return plan


def _settle(plan: Plan) -> list[Reading]:
    """The truth and the outputs. It returns the truths that were weighed."""
    readings = [] if plan["truth"] else _settle_truth(plan)
    if plan.layout != Layout.CLASS:
        many_labels.form_models(plan)
    if not plan.outputs:
        settle_outputs(plan)
        form_models(plan)
    return readings


def _settle_truth(plan: Plan) -> list[Reading]:
    pool = Pool(plan)
    weighed = Truths(pool)
    if columns := many_labels.truth_columns(pool):
        plan.assign("truth", columns, Reason.ECHOED)
        return []
    readings = weighed.readings()
    close = contenders(readings)
    if not close:
        names = [column.name for column in pool.columns]
        message = f"No truth column was found among {listed(names)}." if names else "No column is left for the truth."
        message = " ".join([message, *weighed.passed_over[:1], "If another file has it, load the two together."])
        raise HalfError(f"{message} If not, which is it?", "truth", names)
    best, names = close[0], [reading.column.name for reading in close]
    if len(close) > 1:
        message = f"The truth could be any of {listed(names)}. Which is it?"
        raise AmbiguousError(message, "truth", plan.on_offer(names), _completed(plan, close))
    is_named = truths.name_points(best.column) >= truths.MARKED or weighed.is_echoed(best.column)
    if not is_named and (best.skill.is_chance or best.match < 0):
        raise HalfError(
            f"No column is named as the truth, and the model's output does not fit {quoted(names[0])}. "
            "If another file has the truth, load the two together. If not, which is it?",
            "truth",
            plan.on_offer(names),
            _completed(plan, close),
        )
    by_name = Reason.NAME if best.names else Reason.VALUES
    plan.assign("truth", [best.column], Reason.ECHOED if weighed.is_echoed(best.column) else by_name)
    return readings


def _completed(plan: Plan, close: Sequence[Reading]) -> list[Choices]:
    """The likeliest truths, each with the outputs that would go with it."""
    found = []
    for reading in close[:SHOWN]:
        trial = plan.copy()
        trial.assign("truth", [reading.column], Reason.CHOSEN)
        trial.choices = replace(plan.choices, truth=reading.column.name)
        try:
            _settle(trial)
            found.append(replace(trial.choices, scores=trial.roles["scores"], predicted=trial.roles["predicted"]))
        except AmbiguousError as error:
            found += error.readings[:1]
        except InputError:
            continue
    return found


def _rests_on_too_little(plan: Plan, readings: Sequence[Reading]) -> bool:
    """Whether other rows might give another reading. Most files are spared the second pass."""
    if plan.layout != Layout.CLASS:
        return False
    truth, used = plan.truth, plan["scores"] + plan["predicted"]
    has_a_score = any(column.is_fractional for column in used)
    if _thin_outputs(plan.free("scores", "predicted"), has_a_score):
        return True
    is_yes_or_no = None not in map(polarity, truth.labels.union(*(each.labels for each in plan["predicted"])))
    are_plain = not any(own_words(each.own_name) for each in used) and (is_yes_or_no or not plan["predicted"])
    if is_in_blocks(truth) and not are_plain:
        return True
    best = next((reading for reading in readings if reading.column is truth), None)
    if best is None or best.skill.is_real or (best.skill.fewest >= ENOUGH_ROWS and not plan["count"]):
        return False
    untried = [each for each in readings if each is not best and (plan["count"] or not each.skill.is_chance)]
    has_a_rival = any(each.names + each.match + FIT > best.points - MARGIN for each in untried)
    return has_a_rival or best.names < truths.MARKED


def _thin_outputs(columns: Sequence[Column], has_a_score: bool) -> list[Column]:
    """A model may have no score in the first rows, and a sorted `prediction` can begin with a thousand 0s."""
    named = [column for column in columns if says_output(column.own_name) and not column.is_list]
    whole = [each for each in named if each.is_numeric and not each.is_fractional and not each.cells.dtype.is_integer()]
    return [each for each in named if each.is_empty or (each in whole and not has_a_score and is_in_blocks(each))]


def _with_more_rows(chosen: Plan, first: Plan) -> Plan | None:
    """A plan to settle anew. With too many columns to read, the first rows' truth stands, and shows all its classes."""
    pool = Pool(chosen)
    ranked = [each for each in Truths(pool).candidates if has_classes(each) or each.is_empty]
    ranked = chosen["truth"] or [each for each in ranked if truths.name_points(each) or not vetoes.names_cases(each)]
    leading = ranked[:1] + [each for each in ranked[1:SHOWN] if truths.name_points(each)]
    numbers = [each for each in pool.columns if each.is_fractional and (each.is_probability or not pool.named_outputs)]
    labels = [each for each in pool.columns if each.may_be_labels and not vetoes.names_cases(each)]
    others = [*pool.named_outputs, *numbers, *labels]
    if leading and len(set(others)) <= _MOST_COLUMNS:
        return chosen.copy(spread(chosen, leading, _thin_outputs(pool.named_outputs, has_a_score=False), others))
    if len(first["truth"]) != 1 or not is_in_blocks(first.truth):
        return None
    plan = chosen.copy(spread(chosen, first["truth"], (), ()))
    plan.assign("truth", first["truth"], first.reasons["truth", first.truth.name])
    return plan
