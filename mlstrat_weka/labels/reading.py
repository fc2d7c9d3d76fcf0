"""How labels are to be read, and the error for labels that cannot be."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from mlstrat_weka import errors
from mlstrat_weka.errors import InputError, InputWarning

Missing = Literal["error", "negative", "unknown"]


@dataclass(frozen=True)
class Reading:
    """The user's options, validated, and two facts about where the cells come from."""

    missing: Missing = "error"
    counts: bool = False
    tag_separator: str | None = None
    is_strict: bool = False
    """Whether ``cat|dog`` with no separator is refused, as by ``load``, or only warned of."""
    has_nulls: bool = True
    """False for a text table, which has only words such as NA to say that a value is missing."""

    def __post_init__(self) -> None:
        if self.missing not in get_args(Missing):
            raise InputError(
                f'missing must be "error", "negative" or "unknown", not {self.missing!r}'
            )
        if not isinstance(self.counts, bool | np.bool_):
            raise InputError(f"counts must be True or False, not {self.counts!r}")
        if not isinstance(self.tag_separator, str | None):
            raise InputError(f"the tag separator must be a text, not {self.tag_separator!r}")
        if self.tag_separator == "":
            raise InputError("the tag separator is empty")


class LabelError(InputError):
    """A fault in the labels. Its row, if it has one, is named between two pieces of text.

    Whoever knows the file names the line there instead.
    """

    def __init__(self, before: str, row: int | None = None, after: str = "") -> None:
        super().__init__(before, row, after)
        self.before, self.row, self.after = before, row, after

    def __str__(self) -> str:
        return self.at("" if self.row is None else f"row {self.row} (from 0)")

    def at(self, place: str) -> str:
        return f"{self.before}{place}{self.after}"


def warn(doubt: str) -> None:
    errors.warn(doubt, InputWarning)


def missing_error(row: int, detail: str, meaning: str = "negative") -> LabelError:
    return LabelError(
        "a label is missing at ",
        row,
        f'{detail}. If that means {meaning}, pass missing="negative" (--missing negative); if it '
        'was not measured, missing="unknown" (--missing unknown)',
    )
