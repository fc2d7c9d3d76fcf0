"""What each part is for. Its name decides, and otherwise its position does."""

import re
from collections.abc import Sequence
from enum import Enum
from pathlib import PurePath

from mlstrat_weka.data.selection import name_key


class Role(Enum):
    FOLD = "fold"
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


_PREFIXES = {
    "fold": Role.FOLD,
    "train": Role.TRAIN,
    "val": Role.VALIDATION,
    "dev": Role.VALIDATION,
    "test": Role.TEST,
}
_MOST_IN_A_HOLDOUT = 3


def role_named(name: str) -> Role | None:
    key = name_key(name)
    for prefix, role in _PREFIXES.items():
        if key.startswith(prefix):
            return role
    return None


def part_name_in(file: str) -> str:
    """The end of a file's name that says its role, such as ``train`` in ``scene-train.arff``."""
    name = PurePath(file).name
    words = re.finditer(r"train|test|(?<![a-z])(val|dev|fold)", name, re.IGNORECASE)
    starts = [word.start() for word in words]
    return name[max(starts, default=0) :]


def usual_names(n_parts: int) -> tuple[str, ...] | None:
    """What the parts of a hold-out are called. More than three have no names."""
    if not 1 < n_parts <= _MOST_IN_A_HOLDOUT:
        return None
    return tuple(role.value for role in holdout_roles(None, n_parts))


def roles_of(names: Sequence[str] | None, n_parts: int, are_equal: bool) -> tuple[Role, ...]:
    named = _named_roles(names, n_parts)
    if _are_folds_and_test(names or (), named):
        return tuple(role or Role.FOLD for role in named)
    if Role.TRAIN in named or Role.TEST in named:
        return holdout_roles(names, n_parts)
    if n_parts > _MOST_IN_A_HOLDOUT or Role.FOLD in named:
        return (Role.FOLD,) * n_parts
    if are_equal and Role.VALIDATION not in named:
        return (Role.FOLD,) * n_parts
    return holdout_roles(names, n_parts)


def holdout_roles(names: Sequence[str] | None, n_parts: int) -> tuple[Role, ...]:
    """The parts whose names say nothing take the roles that are left: training first, test last."""
    roles = [None if role is Role.FOLD else role for role in _named_roles(names, n_parts)]
    if Role.TRAIN not in roles and None in roles:
        roles[roles.index(None)] = Role.TRAIN
    others = [part for part, role in enumerate(roles) if role is not Role.TRAIN]
    if Role.TEST not in roles and others and roles[others[-1]] is None:
        roles[others[-1]] = Role.TEST
    if Role.VALIDATION not in roles and None in roles and n_parts == _MOST_IN_A_HOLDOUT:
        roles[roles.index(None)] = Role.VALIDATION
    return tuple(role or Role.TRAIN for role in roles)


def _named_roles(names: Sequence[str] | None, n_parts: int) -> list[Role | None]:
    if names is None:
        return [None] * n_parts
    roles = [role_named(name) for name in names]
    if set(roles) in ({Role.TEST}, {Role.VALIDATION}):  # As test1 and test2, or device1 and device2
        return [None] * n_parts
    return roles


def _are_folds_and_test(names: Sequence[str], named: Sequence[Role | None]) -> bool:
    others = [name for name, role in zip(names, named, strict=False) if role is not Role.TEST]
    are_folds = all(name.isdigit() or role_named(name) is Role.FOLD for name in others)
    return Role.TEST in named and len(others) > 1 and are_folds
