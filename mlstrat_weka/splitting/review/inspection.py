"""Looks through a data set's features for signs of a leak, and for what a new split should tie."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.splitting.groups import Groups, divided, joined
from mlstrat_weka.splitting.keys import Codes, Duplicates, Keys
from mlstrat_weka.splitting.quality.verdict import (
    Evidence,
    Judgement,
    keys_of,
    knows_groups,
    may_be_copies,
    repeat,
)
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.survey import Survey


@dataclass(frozen=True)
class Remedy:
    """What a new split keeps together, so that no leak or doubt is left."""

    ties: Groups | None
    further_groups: list[str]
    """Columns that nobody has named as groups."""
    duplicates: Duplicates | None
    """With the columns that they must leave out."""


class Inspection:
    def __init__(
        self, data: Dataset, split: Split, left_out: Collection[str], *, are_copies: bool
    ) -> None:
        """``left_out`` are the columns that make no difference to duplicates, beside the keys."""
        self._data, self._are_copies = data, are_copies
        self._assignment, self._parts = split.assignment, split.asked_parts
        # Keys that look alike count as one here, even where an earlier release parted them.
        resolved = replace(split.resolved, groups=joined(split.resolved.group_columns))
        self._survey = Survey(data, [*left_out, *resolved.key_columns], split.assignment)
        self._are_given = resolved.duplicates is not None
        self._is_surveyed = False
        if not self._are_given:
            resolved = replace(resolved, duplicates=self._duplicates(resolved))
        self.resolved = resolved

    def evidence(self, *, has_own_ids: bool) -> Evidence:
        compared = [] if self._are_given else self._data.feature_names(self._survey.left_out)
        evidence = Evidence(
            compared,
            is_unreadable=bool(compared) and self.resolved.duplicates is None,
            are_copies=self._are_copies,
            has_own_ids=has_own_ids,
        )
        if self._is_surveyed and not self.resolved.independent:
            evidence = self._with_hidden_duplicates(evidence)
            evidence = replace(evidence, possible_groups=self._possible_groups(evidence))
        rows = Judgement(self.resolved, self._assignment, evidence).example_rows()
        if self._is_surveyed:
            evidence = replace(evidence, texts=self._survey.texts_at(rows, evidence.hiding))
        if self.resolved.ids is None:
            evidence = replace(evidence, places={row: self._data.place_of(row) for row in rows})
        return evidence

    def remedy(self, evidence: Evidence) -> Remedy:
        """It also ties what this split happens to keep whole, since a new one would not."""
        resolved = self.resolved
        columns = list(resolved.group_columns)
        if resolved.ids is not None and not resolved.ids.are_distinct:
            columns.append(resolved.ids)
        further = []
        has_groups = knows_groups(resolved)
        for name, codes in evidence.possible_groups.items():
            is_settled = has_groups and len(divided(codes, self._assignment))
            if not is_settled and self._can_be_split([*columns, keys_of(name, codes)]):
                columns.append(keys_of(name, codes))
                further.append(name)

        hiding = list(evidence.hiding)
        if self._is_surveyed and not resolved.independent:
            hiding += self._survey.unnamed_ids
        numbers = self._duplicates_without([*further, *hiding])
        are_tied = self._are_copies
        if numbers is not None and repeat(numbers):
            with_duplicates = [*columns, keys_of(Duplicates(), numbers)]
            if may_be_copies(numbers, replace(resolved, groups=joined(columns))):
                are_tied = are_tied or self._can_be_split(with_duplicates)
            if are_tied:
                columns = with_duplicates
        if not are_tied or numbers is None:
            return Remedy(joined(columns), further, None)
        ignored = {*self._survey.left_out, *hiding, *self._data.ignored_names()}
        return Remedy(joined(columns), further, Duplicates(tuple(sorted(ignored))))

    def _duplicates(self, resolved: Resolved) -> Groups | None:
        survey = self._survey
        if survey.duplicates() is None:
            return None
        self._is_surveyed = True
        # Groups and parts do not count, even if they were given as values and not by name.
        given = [one.alike_codes for one in resolved.group_columns if one.source is None]
        for column in survey.columns:
            if not column.is_distinct and any(np.array_equal(column.codes, one) for one in given):
                survey.left_out.add(column.name)
        survey.left_out.update(survey.part_columns)
        numbers = survey.duplicates()
        if numbers is None:
            return None
        return Groups(numbers, [])

    def _duplicates_without(self, names: Collection[str]) -> Codes | None:
        if self.resolved.duplicates is None:
            return None
        if self._are_given:
            return self.resolved.duplicates.codes
        return self._survey.duplicates(names)

    def _with_hidden_duplicates(self, evidence: Evidence) -> Evidence:
        plain = self._survey.duplicates()
        if plain is None or len(divided(plain, self._assignment)):
            return evidence
        found = self._survey.hidden_duplicates()
        if found is None:
            return evidence
        hiding, hidden = found
        if self._are_copies or may_be_copies(hidden, self.resolved):
            return replace(evidence, hiding=hiding, hidden=hidden)
        # Beside the unnamed id the features only describe, so nothing can be found in them.
        self.resolved = replace(self.resolved, duplicates=Groups(hidden, []))
        return evidence

    def _possible_groups(self, evidence: Evidence) -> dict[str, Codes]:
        duplicates = self._survey.duplicates(evidence.hiding)
        found = {}
        for column in self._survey.compared_columns:
            if column.name in evidence.hiding or not repeat(column.codes):
                continue
            # A text that repeats only in duplicates is told of once, as a duplicate.
            is_told = duplicates is not None and not len(divided(column.codes, duplicates))
            if not (column.is_prose and is_told):
                found[column.name] = column.codes
        return found

    def _can_be_split(self, columns: list[Keys]) -> bool:
        """Ages, say, would chain all patients into one group."""
        groups = joined(columns)
        assert groups is not None
        largest = np.bincount(groups.codes).max()
        return len(groups.names) >= len(self._parts) and bool(2 * largest <= len(groups.codes))
