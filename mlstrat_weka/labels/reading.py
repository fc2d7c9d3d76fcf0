"""How labels are to be read, and the error for labels that cannot be."""

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from mlstrat_weka import errors
from mlstrat_weka.errors import InputError, InputWarning

Missing = Literal["error", "negative", "unknown"]
LabelFormat = Literal["binary", "classes", "tags", "vector", "mapping", "slots", "numbers"]

_OPTIONS_OF_FORMS = {
    "positive": ("binary",),
    "tag_pattern": ("tags",),
    "tag_separator": (None, "tags", "vector", "mapping"),
    "counts": (None, "binary", "tags", "vector", "mapping", "slots"),
}


@dataclass(frozen=True)
class Reading:
    """The user's options, validated, and two facts about where the cells come from."""

    missing: Missing = "error"
    counts: bool = False
    tag_separator: str | None = None
    label_format: LabelFormat | None = None
    """None leaves the form to the guess. The next two imply theirs."""
    positive: Any = None
    tag_pattern: str | None = None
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
        if self.label_format not in (None, *get_args(LabelFormat)):
            forms = ", ".join(get_args(LabelFormat))
            raise InputError(f"label_format must be one of {forms}, not {self.label_format!r}")
        if self.positive is not None and not (
            np.isscalar(self.positive) and str(self.positive).strip()
        ):
            raise InputError(f"positive must be one text or number, not {self.positive!r}")
        if self.tag_pattern is not None:
            try:
                re.compile(self.tag_pattern).search("")
            except RecursionError:
                raise InputError("the tag pattern is nested too deeply") from None
            except (re.error, TypeError, ValueError, OverflowError) as error:
                raise InputError(f"the tag pattern is no regular expression: {error}") from None
        for option, forms_with_it in _OPTIONS_OF_FORMS.items():
            value = getattr(self, option)
            if value is None or (option == "counts" and not value):
                continue
            if self.label_format is None:
                object.__setattr__(self, "label_format", forms_with_it[0])
            if self.label_format not in forms_with_it:
                raise InputError(
                    f"--{option.replace('_', '-')} ({option}= in Python) does not apply to labels "
                    f"in the format {self.label_format}"
                )

    @property
    def has_lists(self) -> bool:
        """Whether a row's label cells are declared to list its labels, or their values."""
        return self.label_format in ("tags", "vector", "mapping", "slots")

    @property
    def accepts_empty_cells(self) -> bool:
        """Whether an empty label cell has a meaning, and so is no error."""
        are_joined_tags = self.label_format is None and self.tag_separator is not None
        are_tags = are_joined_tags or self.label_format in ("tags", "slots")
        return are_tags or self.positive is not None or self.missing != "error"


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


def declaration(form: LabelFormat) -> str:
    """For a message."""
    return f'--label-format {form} (label_format="{form}")'


def warn(doubt: str) -> None:
    errors.warn(doubt, InputWarning)


def missing_error(row: int, detail: str, meaning: str = "negative") -> LabelError:
    return LabelError(
        "a label is missing at ",
        row,
        f'{detail}. If that means {meaning}, pass missing="negative" (--missing negative); if it '
        'was not measured, missing="unknown" (--missing unknown)',
    )
