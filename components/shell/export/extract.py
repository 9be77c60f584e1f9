"""What a new link holds: the rows within its filter, and the columns on one list.

Nothing else is stored, so no page, download, filter or variation of the link can give out more.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.conditions import filter_columns, in_words, matching, parse_conditions
from cutline.analysis.dataset import Dataset
from cutline.analysis.grouping import Grouping
from cutline.analysis.policy import Pin
from cutline.analysis.settings import Settings, Shelved
from cutline.analysis.spare_columns import spare_names
from cutline.components.shell.rights.exposure import category_columns, columns_named, identifying
from cutline.metrics import InputError
from cutline.metrics.arrays import Mask
from cutline.metrics.truths.strata import Weighting
from cutline.predictions.errors import counted, listed
from cutline.predictions.labels import key
from cutline.predictions.model import Categories, Fit, Predictions
from cutline.store.cutting import context_columns, id_columns, only_rows, without_context
from cutline.topics.truths.words import WEIGHTED

_GROUPING = ("group", "crossed", "reference")
_PAGES_BY_DATE = ("trend", "check")


@dataclass(frozen=True)
class Extract:
    predictions: Predictions  # the very ones in view, if a link to them needs no rows of its own
    settings: Settings
    columns: tuple[str, ...]  # of the table
    key: str  # equal for equal extracts of one dataset


@dataclass(frozen=True, eq=False)
class Extractor:
    analysis: Analysis
    page: str
    shows_rows: bool

    @property
    def _whole(self) -> Predictions:
        return self.analysis.dataset.predictions

    @cached_property
    def _named(self) -> frozenset[str]:
        """By the filter and the pins."""
        return columns_named(self.analysis.settings.without(_GROUPING), self._names)

    @cached_property
    def _grouped(self) -> frozenset[str]:
        return frozenset(self.analysis.group_columns).intersection(self._names)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """A link may hold a column only in the form that its role uses."""
        return tuple(dict.fromkeys([*self._whole.table.columns, *sorted(context_columns(self._whole))]))

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The columns without which the link would not show these numbers."""
        whole, settings = self._whole, self.analysis.settings
        free = {*spare_names(whole), *id_columns(whole), *context_columns(whole), *self._clusters}
        needed = {*(set(self._names) - free), *self._named, *self._judged}
        needed |= {whole.choices.split, whole.choices.weight, whole.choices.count}
        if settings.stakes.has_shares or "amount_recall" in " ".join((settings.goal, *settings.limits)).lower():
            needed.add(whole.choices.amount)
        if self._page in _PAGES_BY_DATE or self._weighting:  # whose weights follow the dates
            needed.add(whole.choices.time)
        if self._page == "groups" or settings.per_group:
            needed.update(self.analysis.group_columns)
        return tuple(name for name in self._names if name in needed)

    @property
    def _weighting(self) -> Weighting | None:
        """Where the rows with a truth were picked by their score."""
        labelling = self.analysis.dataset.labelling
        return labelling.by_score if labelling and self.analysis.settings.labelled_by == "score" else None

    @property
    def _judged(self) -> set[str | None]:
        choices = self._whole.choices
        return {choices.truth, *(choices.scores or ()), *(choices.predicted or ())}

    @property
    def words(self) -> str:
        """What goes whatever is chosen."""
        further = [name for name in self.required if name not in self._judged]
        rows = counted(int(self.rows.sum())) + " within the filter" * bool(self.analysis.settings.where)
        needs = f" Its numbers also need {listed(further, len(further))}." if further else ""
        return f"The link holds the truth and scores of {rows}.{needs}"

    @property
    def _page(self) -> str:
        return self.analysis.settings.staged if self.page == "present" else self.page

    @property
    def _clusters(self) -> set[str]:
        """The intervals need only which rows belong together, so the ids themselves are as free as any others."""
        return {role.column for role in self._whole.roles if role.role == "cluster"}

    @property
    def optional(self) -> list[str]:
        offered = self._names if self.shows_rows else {*context_columns(self._whole), *self._safe_grouped}
        return [name for name in self._names if name in offered and name not in self.required]

    @property
    def usual(self) -> list[str]:
        """Those of `optional` that are on the list to begin with."""
        whole = self._whole
        usual = {
            *context_columns(whole),
            *self._safe_grouped,
            *whole.choices.keep,
            *(id_columns(whole) - self._clusters),
        }
        return [name for name in self.optional if name in usual]

    @cached_property
    def _safe_grouped(self) -> frozenset[str]:
        return self._grouped.difference(identifying(self._whole, self._grouped))

    @cached_property
    def rows(self) -> Mask:
        return self._within_filter(self._whole)

    def _within_filter(self, part: Predictions) -> Mask:
        """A filter on the split does not change where a goal is chosen, so those rows go too."""
        conditions, split = parse_conditions(self.analysis.settings.where, part), part.split
        on_split = [each for each in conditions if split and each.column == split.column]
        in_parts = matching(on_split, part)
        if split and self.analysis.settings.goal:
            chosen_on = [code for code, name in enumerate(split.parts.names) if name in self.analysis.choose_on]
            in_parts |= np.isin(split.parts.codes, chosen_on)
        return in_parts & matching([each for each in conditions if each not in on_split], part)

    def extract(self, chosen: Collection[str]) -> Extract:
        """`chosen` are those of `optional` that are on the list."""
        on_list = {*self.required, *set(chosen).intersection(self.optional)}
        grouped = self._grouped & on_list
        if not self.shows_rows and (revealing := identifying(self._whole, self._named | grouped)):
            raise InputError(
                f"The filter or grouping on {listed(revealing)} picks out single cases. "
                "Remove it, or share the rows too."
            )
        withheld = context_columns(self._whole) - on_list
        bands = self._bands if grouped == self._grouped else {}
        filtered = self._filtered(bands)
        predictions = without_context(filtered, withheld)
        # Without rows, an amount or a date goes into totals only: a filter on one would pick out single cases.
        in_table = on_list if self.shows_rows else on_list & (self._named | grouped | category_columns(predictions))
        columns = tuple(name for name in predictions.table.columns if name in in_table)
        settings = self._settings(on_list)
        cut_by: tuple[object, ...] | None = None
        if filtered is not self._whole:
            fits = [(fit.scale, fit.calibrator, fit.out_of_fold is None) for fit in self._fits]
            cut_by = (settings.where, self.analysis.choose_on, bool(settings.goal), list(bands), fits)
            cut_by += ("weighted",) * bool(self._weighting)
            settings = _of_groups_in(filtered, settings)
        could_be_asked = predictions is not self._whole and self._whole.unlabelled and not settings.labelled_by
        if could_be_asked or (
            self._weighting and filtered is not self._whole
        ):  # no new question, and no second weighting
            settings = replace(settings, labelled_by="chance")
        if predictions is not self._whole:  # those of the link that this is made from speak of what is left out
            settings = settings.without(("spots",))
        return Extract(predictions, settings, columns, repr((sorted(withheld), cut_by)))

    def _filtered(self, bands: dict[str, Categories]) -> Predictions:
        whole, waiting = self._whole, self._whole.unlabelled
        if not self.analysis.settings.where:
            return whole
        also = np.flatnonzero(self._within_filter(waiting)) if waiting else np.arange(0)
        if self.rows.all() and len(also) == (waiting.rows if waiting else 0):
            return whole
        if weighting := self._weighting:  # the weights rest on rows outside the filter, so they go as they are
            if weighting.is_unseen.any():
                raise InputError("A range of scores has no truths, which a filter could hide. Remove it to share.")
            whole, also = self.analysis.dataset.by_score.predictions, also[weighting.is_waiting[also]]
            whole = replace(whole, notes=(*whole.notes, WEIGHTED))
        return replace(
            only_rows(replace(whole, groups={**whole.groups, **bands}), np.flatnonzero(self.rows)),
            # So that it cannot pass for the whole file once a recipient removes the filter.
            name=f"{whole.name} ({in_words(parse_conditions(self.analysis.settings.where, whole))})",
            unlabelled=only_rows(waiting, also) if waiting and len(also) else None,
            fits=self._fits,
        )

    @cached_property
    def _fits(self) -> tuple[Fit, ...]:
        """Scores are recalibrated on every row, whatever the filter."""
        view, method, found = self.analysis, self.analysis.settings.recalibrate, []
        for model in view.predictions.models if method and view.has_threshold else ():
            with suppress(InputError):  # the Models page says why another model cannot be recalibrated
                if (score := view.two_class_of(model).score) and score.calibrator:
                    scale = (model.name, view.positive_name, view.reverses(model), method)
                    held_out = None if score.out_of_fold is None else score.out_of_fold[self.rows]
                    found.append(Fit(scale, score.calibrator, held_out))
        return tuple(found)

    @property
    def _bands(self) -> dict[str, Categories]:
        """Of the columns that are grouped into bands, whose edges fewer rows would move."""
        if not (self._grouped and self.analysis.settings.where):
            return {}
        return {name: own for name, own in self.analysis.grouping.columns.items() if own.bounds}

    def _settings(self, on_list: set[str]) -> Settings:
        """Without those that can quote a row, or a column that is not on the list."""
        settings, left_off = self.analysis.settings, set(self._names) - on_list
        if not self.shows_rows:
            settings = settings.without(("search", "sort"))
        if settings.sort.removeprefix("-") in left_off:
            settings = settings.without(("sort",))
        return settings.without(_GROUPING) if left_off & self._grouped else settings


def _of_groups_in(predictions: Predictions, settings: Settings) -> Settings:
    """Without the names and thresholds of the groups that have no row here."""

    @cache
    def groups(columns: tuple[str, ...]) -> set[str]:
        parts = filter(None, (predictions, predictions.unlabelled))
        return {key(name) for part in parts for name in Grouping.of(part, columns).categories.names}

    def trimmed(pin: Pin) -> Pin:
        if not (pin.group_cuts and set(pin.group_columns) <= set(filter_columns(predictions))):
            return pin
        return pin._replace(group_cuts=tuple(cut for cut in pin.group_cuts if key(cut[0]) in groups(pin.group_columns)))

    def on_shelf(shelf: tuple[Shelved, ...]) -> tuple[Shelved, ...]:
        return tuple(entry._replace(pins=tuple(map(trimmed, entry.pins))) for entry in shelf)

    columns = Analysis(Dataset(predictions), settings).group_columns if settings.reference else ()
    return replace(
        settings,
        pins=tuple(map(trimmed, settings.pins)),
        held=settings.held and trimmed(settings.held),
        shelf=on_shelf(settings.shelf),
        other_scales=tuple((method, on_shelf(shelf)) for method, shelf in settings.other_scales),
        reference=settings.reference if columns and key(settings.reference) in groups(columns) else "",
    )
