"""The options of a split and its row constraints. Each is named and validated here alone."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import LabelFormat, Labels, Missing, as_labels
from mlstrat_weka.splitting.constraints import Constraints
from mlstrat_weka.splitting.cover import Cover, as_cover

_MOST_EFFORT = 10**6


@dataclass(frozen=True)
class Options:
    """How to read the labels and how to split them. ``stratify`` explains each field."""

    method: str = "optimized"
    effort: float = 1.0
    cover: Cover = False
    pairs: bool = False
    equal_chance: bool = False
    missing: Missing = "error"
    counts: bool = False
    tag_separator: str | None = None
    label_format: LabelFormat | None = None

    def __post_init__(self) -> None:
        effort = self.effort
        if not isinstance(effort, numbers.Real) or not 0 < effort <= _MOST_EFFORT:
            raise InputError(f"effort must be a number above 0, up to a million, not {effort!r}")
        object.__setattr__(self, "effort", float(effort))
        object.__setattr__(self, "cover", as_cover(self.cover))
        for name in _SWITCHES:
            object.__setattr__(self, name, _switch(name, getattr(self, name)))


_OPTIONS = {field.name: field.default for field in fields(Options)}
_SWITCHES = [field.name for field in fields(Options) if field.type is bool]
DEFAULTS = _OPTIONS | {field.name: None for field in fields(Constraints)}


def as_options(given: Mapping[str, Any]) -> Options:
    """The options among ``given``, whose other keys must be row constraints."""
    for name in given.keys() - DEFAULTS.keys():
        raise InputError(f"unknown option {name!r}. The options are {', '.join(DEFAULTS)}")
    return Options(**{name: value for name, value in given.items() if name in _OPTIONS})


def split_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The options and row constraints among a function's ``locals()``, or a command's flags."""
    return {name: arguments[name] for name in DEFAULTS if name in arguments}


def changed(arguments: Mapping[str, Any]) -> list[str]:
    """The names of the options and row constraints that are not at their default."""
    return [
        name
        for name, value in split_options(arguments).items()
        if value is not None and (DEFAULTS[name] is None or value != DEFAULTS[name])
    ]


def _switch(name: str, value: Any) -> bool:
    # Any text is true to Python, even "false".
    if value is None or (isinstance(value, numbers.Real | np.bool_) and value in (0, 1)):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {value!r}")


def read_labels(Y: Any, options: Options) -> Labels:
    """Y as the options say to read it."""
    return as_labels(
        Y,
        options.missing,
        counts=options.counts,
        tag_separator=options.tag_separator,
        label_format=options.label_format,
    )
