"""``Request``: all that a caller can ask of a split, as it was given."""

from dataclasses import dataclass, field
from typing import Any

from mlstrat_weka.errors import InputError
from mlstrat_weka.labels import Reading
from mlstrat_weka.splitting.keys import KeySource
from mlstrat_weka.splitting.options import Options, as_switch
from mlstrat_weka.splitting.parts import Parts, PartsRequest

_OF_READING = ("missing", "counts", "tag_separator", "label_format")
_OF_OPTIONS = ("method", "effort", "cover", "pairs", "equal_chance")
_OF_ROWS = ("ids", "groups", "fixed", "balance", "duplicates")
_SWITCHES = ("counts", "independent", "allow_removed")
KEYWORDS = (*_OF_OPTIONS, *_OF_READING, *_OF_ROWS, "independent", "allow_removed", "test_size")


@dataclass(frozen=True)
class GroupsBy:
    """A value of ``groups`` that says where in a data set to find them."""

    sources: tuple[KeySource, ...]


@dataclass(frozen=True, eq=False)
class Request:
    """``stratify`` explains each field. None is what was not asked for."""

    parts: PartsRequest | Parts | None = None
    test_size: float | None = None
    reading: Reading = field(default_factory=Reading)
    options: Options = field(default_factory=Options)
    ids: Any = None
    groups: Any = None
    fixed: Any = None
    balance: Any = None
    duplicates: Any = None
    independent: bool = False
    allow_removed: bool = False
    index: Any = None
    """The rows' pandas index, where it is not that of the labels or of the columns above."""
    earlier_groups: tuple[KeySource, ...] = ()
    """Those of an earlier split, which are looked for beside ``groups``."""
    earlier_balance: tuple[str, ...] = ()
    """The columns that an earlier split balanced, where ``balance`` is not given."""

    @classmethod
    def of(cls, parts: PartsRequest | Parts | None = None, /, **keywords: Any) -> "Request":
        """From the keywords of the public functions."""
        reading, options, others = {}, {}, {}
        for name, value in keywords.items():
            if name in _SWITCHES:
                value = as_switch(name, value)
            if name in _OF_READING:
                reading[name] = value
            elif name in _OF_OPTIONS:
                options[name] = value
            elif name in KEYWORDS:
                others[name] = value
            else:
                raise InputError(f"unknown option {name!r}. The options are {', '.join(KEYWORDS)}")
        return cls(parts, reading=Reading(**reading), options=Options(**options), **others)

    def columns(self) -> dict[str, Any]:
        """What was given with a value for each row, by its keyword."""
        return {name: getattr(self, name) for name in _OF_ROWS}

    def asked_of_a_search(self) -> list[str]:
        """The keywords that were given, and that can only apply to a split that is yet to make."""
        names = self.options.asked()
        if self.options.method != Options.method:
            names.append("method")
        names += [name for name in ("fixed", "balance") if getattr(self, name) is not None]
        return names
