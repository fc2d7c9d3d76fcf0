"""The pandas index of a call's arguments, which tells whether their rows are in one order."""

from collections.abc import Iterator, Mapping
from typing import Any

from mlstrat_weka.errors import InputError


def shared_index(arguments: Mapping[str, Any]) -> Any:
    """The first index among the arguments, or None. The same one in two orders is refused.

    Pandas would align such objects by their index, whereas we take rows by position.
    """
    seen: list[tuple[str, Any]] = []
    for name, argument in arguments.items():
        for index in _indexes_in(argument):
            for earlier_name, earlier in seen:
                if is_reordered(earlier, index):
                    raise InputError(
                        f"{earlier_name} and {name} have the same index in another order, and "
                        "rows are taken by position. Align them first, as with "
                        f"{name}.loc[{earlier_name}.index]"
                    )
            seen.append((name, index))
    if not seen:
        return None
    return seen[0][1]


def is_reordered(index: Any, other: Any) -> bool:
    """Whether two indexes, of which either may be None, differ only in order."""
    if index is None or other is None or len(index) != len(other):
        return False
    return not index.equals(other) and set(index) == set(other)


def _indexes_in(argument: Any) -> Iterator[Any]:
    """That of a frame, a series or a data set, or those of several columns."""
    if argument is None:
        return
    if hasattr(argument, "iloc"):
        yield argument.index
    elif getattr(argument, "row_index", None) is not None:
        yield argument.row_index
    elif isinstance(argument, dict):
        for column in argument.values():
            yield from _indexes_in(column)
    elif isinstance(argument, list) and argument and hasattr(argument[0], "iloc"):
        for column in argument:
            yield from _indexes_in(column)
