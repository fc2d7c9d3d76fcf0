"""The ``mlstrat split`` command with which an audit ends."""

import os
import re
import shlex
import subprocess
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.labels.missing import is_missing
from mlstrat_weka.splitting.keys import Captured
from mlstrat_weka.splitting.options import Options
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.record.record import has_column
from mlstrat_weka.splitting.resolving import COPIES, Resolved
from mlstrat_weka.splitting.review.inspection import Remedy
from mlstrat_weka.splitting.roles import Role

_MOST_NAMES = 8
_PLAIN = re.compile(r"[^\W\d](?:[\w-]{0,30}\w)?")
_Flags = dict[str, Any]


@dataclass(frozen=True)
class Setting:
    """What the new split repeats, beside all that the resolved request has."""

    options: Options = field(default_factory=Options)
    flags: Mapping[str, Any] = field(default_factory=dict)
    """Further flags by name, such as ``extend``. They replace those that are worked out."""
    is_in_columns: bool = True
    """False if something was given as values, which no flag can name."""


def split_command(
    data: Dataset, resolved: Resolved, parts: Parts, remedy: Remedy, setting: Setting
) -> str | None:
    """It reads the same data in the same way. None if only Python can ask for this split."""
    names = [column.column_name for column in resolved.group_columns if column.column_name]
    is_nameless = any(column.source is None for column in resolved.group_columns)
    if not data.paths or not setting.is_in_columns or is_nameless or len(set(names)) < len(names):
        return None
    if not all(has_column(data, name) for name in (*names, *resolved.balance_columns)):
        return None
    if _has_gaps(remedy, names):
        return None

    flags: _Flags = dict(data.reading)
    if isinstance(flags.get("labels"), list):
        flags["labels"] = _selection(data, flags["labels"])
    if "folds" not in setting.flags:
        flags |= _parts_flags(parts, data.labels.n_rows)
    flags |= _tie_flags(data, resolved, remedy, names)
    flags["independent"] = resolved.independent
    flags["balance"] = _selection(data, resolved.balance_columns)
    flags |= _option_flags(setting.options)
    flags |= setting.flags
    flags["out"] = _free_folder()

    words = ["mlstrat", "split", *map(shown_path, data.paths)]
    for name, value in flags.items():
        words += _words(f"--{name.replace('_', '-')}", value)
    command = " ".join(map(_quoted, words))
    if flags["id"] and resolved.ids is not None and not resolved.ids.are_distinct:
        return f"First remove the rows whose ids repeat. Then:\n{command}"
    return command


def shown_path(path: str | os.PathLike[str]) -> str:
    """From the working folder if it lies there, and never like a flag."""
    path = Path(path)
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return f"./{path}" if str(path).startswith("-") else str(path)


def _has_gaps(remedy: Remedy, names: list[str]) -> bool:
    """Whether the one column of groups has empty cells, which ``--groups`` refuses."""
    groups = [*names, *remedy.further_groups]
    if len(groups) != 1 or remedy.ties is None:
        return False
    return any(one.source == groups[0] and one.codes.min() < 0 for one in remedy.ties.columns)


def _parts_flags(parts: Parts, n_rows: int) -> _Flags:
    request = parts.as_request(n_rows)
    if isinstance(request, int):
        return {"folds": request}
    folds = parts.having(Role.FOLD)
    has_equal_folds = len({int(parts.weights[fold]) for fold in folds}) == 1
    if has_equal_folds and len(folds) == len(parts):
        return {"folds": len(folds)}
    shares = list(request.values()) if isinstance(request, dict) else request
    names = parts.names
    if names is None or not _are_plain(names):
        names = _names_for(parts.roles)
    pairs = [f"{name}={share}" for name, share in zip(names, shares, strict=True)]
    return {"proportions": ",".join(pairs)}


def _are_plain(names: Sequence[str]) -> bool:
    """Whether they are surely fit for the names of files."""
    are_distinct = len(set(map(str.casefold, names))) == len(names)
    return are_distinct and all(_PLAIN.fullmatch(name) and not is_missing(name) for name in names)


def _names_for(roles: Sequence[Role]) -> tuple[str, ...]:
    names, seen = [], Counter[Role]()
    for role in roles:
        number = str(seen[role]) if roles.count(role) > 1 else ""
        names.append(role.value + number)
        seen[role] += 1
    return tuple(names)


def _tie_flags(data: Dataset, resolved: Resolved, remedy: Remedy, names: list[str]) -> _Flags:
    ids, sources = resolved.ids, [column.source for column in resolved.group_columns]
    pattern = next((one.pattern for one in sources if isinstance(one, Captured)), None)
    groups = [*names, *remedy.further_groups]
    id_column = None
    if ids is not None and has_column(data, ids.column_name):
        id_column = ids.column_name
        needs_ids = pattern is not None or COPIES in sources or resolved.fixed is not None
        # A split refuses ids that repeat, so they become groups.
        if id_column and not ids.are_distinct and not needs_ids:
            groups.append(id_column)
            id_column = None
    ignored = []
    if remedy.duplicates is not None:
        for name in remedy.duplicates.ignored:
            if name not in (id_column, *groups) and has_column(data, name):
                ignored.append(name)
    return {
        "id": id_column,
        "groups": _selection(data, groups),
        "group_pattern": pattern,
        "group_duplicates": remedy.duplicates is not None,
        "ignore": _selection(data, [one for one in ignored if one not in data.label_column_names]),
    }


def _option_flags(options: Options) -> _Flags:
    flags: _Flags = {"pairs": options.pairs, "equal_chance": bool(options.equal_chance)}
    if options.effort != Options.effort:
        flags["effort"] = options.effort
    if isinstance(options.cover, Mapping):
        flags["cover_at_least"] = ",".join(f"{part}={n}" for part, n in options.cover.items())
    elif isinstance(options.cover, bool):
        flags["cover"] = options.cover
    else:
        flags["cover_at_least"] = options.cover
    return flags


def _selection(data: Dataset, names: Sequence[str]) -> str | None:
    """Columns as a flag takes them: by name, or by place if there are many or a name has commas."""
    names = list(dict.fromkeys(names))
    if not names:
        return None
    if len(names) == 1 and not names[0].lstrip("+-").isdigit():
        return names[0]
    if len(names) <= _MOST_NAMES and not any("," in name for name in names):
        return ",".join(names) + ("," if len(names) == 1 else "")  # A number alone is a count.
    wanted = set(names)
    runs: list[list[int]] = []
    for place, name in enumerate(data.column_names("first-last"), 1):
        if name not in wanted:
            continue
        if runs and runs[-1][1] == place - 1:
            runs[-1][1] = place
        else:
            runs.append([place, place])
    return ",".join(f"{first}-{last}" for first, last in runs)


def _free_folder() -> str:
    folders = (f"clean-{number}" if number > 1 else "clean" for number in count(1))
    return next(folder for folder in folders if not Path(folder).exists())


def _words(flag: str, value: Any) -> list[str]:
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    text = {"\t": "\\t", "\n": "\\n"}.get(str(value), str(value))
    if text.startswith("-"):
        return [f"{flag}={text}"]
    return [flag, text]


def _quoted(word: str) -> str:
    if os.name != "nt" or shlex.quote(word) == word:
        return shlex.quote(word)
    # On Windows only double quotes protect | and &, and a leading space makes Python add them.
    return f'"{subprocess.list2cmdline([f" {word}"])[2:]}'
