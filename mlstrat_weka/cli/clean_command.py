"""The ``mlstrat split`` command with which ``check`` ends."""

import argparse
import os
import shlex
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path

from mlstrat_weka.cli.data_options import add_reading_options
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.keys import Captured
from mlstrat_weka.splitting.quality.audit import Audit
from mlstrat_weka.writing.names import require_part_names


def clean_command(args: argparse.Namespace, data: Dataset, audit: Audit) -> str:
    """It reads the same data in the same way, and keeps together whatever could leak."""
    reading = argparse.ArgumentParser()
    add_reading_options(reading)
    defaults = vars(reading.parse_args([]))
    flags = {name: vars(args)[name] for name in defaults if vars(args)[name] != defaults[name]}
    for name, value in data.reading.items():  # A stored split may have supplied them.
        flags.setdefault(name, ",".join(value) if isinstance(value, list) else value)
    flags |= _parts_flag(audit, data.labels.n_rows) | _leak_flags(args, data, audit)
    folders = (f"clean-{number}" if number > 1 else "clean" for number in count(1))
    flags |= {"balance": args.balance, "out": next(f for f in folders if not Path(f).exists())}

    words = ["mlstrat", "split", *(f"./{f}" if f.startswith("-") else f for f in args.files)]
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool) or value is None:
            words += [flag] if value else []
        else:
            words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    step = "First remove the rows whose ids repeat. Then:\n"
    return step * bool(flags["id"] and "ids" in audit.repeating) + " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if os.name != "nt" or shlex.quote(word) == word:
        return shlex.quote(word)
    # On Windows only double quotes protect | and &, and a leading space makes Python add them.
    return f'"{subprocess.list2cmdline([f" {word}"])[2:]}'


def _parts_flag(audit: Audit, n_rows: int) -> dict[str, object]:
    request = audit.request(n_rows)
    if isinstance(request, dict):
        with suppress(InputError):  # Not every name can be in a file's name.
            require_part_names(list(request))
            return {"proportions": ",".join(f"{name}={share}" for name, share in request.items())}
        request = len(request) if audit.parts.equal else list(request.values())
    if isinstance(request, int):
        return {"folds": request}
    return {"proportions": ",".join(map(str, request))}


def _leak_flags(args: argparse.Namespace, data: Dataset, audit: Audit) -> dict[str, object]:
    ids, sources = audit.resolved.ids, [one.source for one in audit.resolved.group_columns]
    pattern = next((source.pattern for source in sources if isinstance(source, Captured)), None)
    id_column = None if ids is None else ids.column_name
    groups = [name for name in audit.resolved.key_columns if name != id_column]
    # A split refuses ids that repeat, so they become groups.
    if id_column and "ids" in audit.repeating and pattern is None:
        groups, id_column = [*groups, id_column], None
    has_duplicates = "duplicates" in audit.repeating
    ignored = list(filter(None, [args.assignment_column, args.fixed]))
    if args.ignore is not None:  # A count of columns cannot be in a list.
        ignored += data.column_names(args.ignore) if ignored else [args.ignore]
    return {
        "id": id_column,
        "groups": ",".join(groups) or None,
        "group_pattern": pattern,
        "group_duplicates": has_duplicates,
        "ignore": ",".join(ignored) if ignored and has_duplicates else None,
    }
