"""Rows that are placed already, as a part number per row."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.splitting.groups import Groups
from mlstrat_weka.splitting.keys import values_per_row
from mlstrat_weka.splitting.parts import Parts

FREE = -1


def as_fixed(fixed: Any, n_rows: int, parts: Parts) -> NDArray[np.int64]:
    """From a part's number or name for each row, with -1 or a missing value where it is free."""
    values = values_per_row("fixed", fixed, n_rows)
    part_of = {value: _part(value, parts) for value in set(values)}
    if None in part_of.values():
        row = next(row for row, value in enumerate(values) if part_of[value] is None)
        names = f" or {first_few(parts.names)}" if parts.names else ""
        raise InputError(
            f"row {row} (from 0) is fixed to {values[row]!r}, but the parts are 0 to "
            f"{len(parts) - 1}{names}. A free row has -1 or no value"
        )
    return np.array([part_of[value] for value in values], np.int64)


def _part(value: Any, parts: Parts) -> int | None:
    if isinstance(value, str) and parts.names and value.strip() in parts.names:
        return parts.names.index(value.strip())
    if is_missing(value):
        return FREE
    folded = [name.casefold() for name in parts.names or ()]
    if isinstance(value, str) and folded.count(value.strip().casefold()) == 1:
        return folded.index(value.strip().casefold())
    with suppress(TypeError, ValueError):
        # True and False would be a mask, which does not say where its rows belong.
        if not isinstance(value, bool | np.bool_) and float(value) in range(FREE, len(parts)):
            return int(float(value))
    return None


def for_whole_groups(fixed: NDArray[np.int64], groups: Groups, parts: Parts) -> NDArray[np.int64]:
    """One fixed row fixes its whole group."""
    part_of = np.full(len(groups.names), FREE, np.int64)
    np.maximum.at(part_of, groups.codes, fixed)
    whole: NDArray[np.int64] = part_of[groups.codes]
    if (clashes := (fixed != FREE) & (fixed != whole)).any():
        row = int(clashes.argmax())
        other = int(((groups.codes == groups.codes[row]) & (fixed == whole)).argmax())
        one, two = sorted((row, other))
        raise InputError(
            f"rows {one} and {two} (from 0) are both in the group "
            f"{groups.names[groups.codes[row]]!r}, but are fixed to {parts.title(fixed[one])} and "
            f"{parts.title(fixed[two])}. Leave out the rows that link them, or split anew"
            + groups.hint()
        )
    return whole
