"""The data sets of an experiment: loading and naming them, and finding their groups."""

import os
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.known import known_name
from mlstrat_weka.datasets.locating import SetFiles, locate
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.formats.loading import load
from mlstrat_weka.splitting.request import Request

# The other options are for the user's own files, which may be in the same run.
_FOR_EVERY_SET = ("missing", "counts", "encoding")


def load_sets(located: Sequence[SetFiles], reading: Mapping[str, Any]) -> dict[str, Dataset]:
    """Each set by its name. ``reading`` holds options of ``load``."""
    return _named([_loaded(one, reading) for one in located])


def as_sets(given: Any, published: bool) -> dict[str, Dataset]:
    """From a list or dictionary of data sets, paths, lists of paths and known names."""
    if not isinstance(given, Mapping | list | tuple) or not given:
        raise InputError(f"give the data sets in a list or a dictionary, not as {given!r:.60}")
    sets = []
    for name, one in (
        given.items() if isinstance(given, Mapping) else ((None, one) for one in given)
    ):
        if isinstance(one, Dataset):
            own_name, data = one.name, one
        elif isinstance(one, str | os.PathLike):
            own_name, data = _loaded(locate(os.fspath(one), None, published), {})
        elif isinstance(one, list | tuple) and all(isinstance(p, str | os.PathLike) for p in one):
            own_name, data = _loaded(SetFiles(None, one), {})
        else:
            raise InputError(
                f"a data set is a path or comes from load(), not a {type(one).__name__}"
            )
        sets.append((own_name if name is None else str(name), data))
    return _named(sets)


def requests_by_set(
    datasets: Mapping[str, Dataset], ids: Any, groups: Any, independent: bool
) -> dict[str, Request]:
    """From the keywords of ``rank``."""
    ids, groups = _by_set("ids", ids, datasets), _by_set("groups", groups, datasets)
    return {
        name: Request.of(ids=ids.get(name), groups=groups.get(name), independent=independent)
        for name in datasets
    }


def _by_set(keyword: str, given: Any, datasets: Mapping[str, Dataset]) -> Mapping[str, Any]:
    if isinstance(given, str | None):
        return columns_by_set(given, datasets)
    if not isinstance(given, Mapping) or given.keys() - datasets.keys():
        raise InputError(
            f"{keyword} must name columns, or be a dictionary with keys among: "
            + ", ".join(datasets)
        )
    return given


def columns_by_set(columns: str | None, datasets: Mapping[str, Dataset]) -> dict[str, str]:
    """The user's own sets must have the columns of groups and ids. Public sets need not."""
    found = {}
    for name, data in datasets.items() if columns else ():
        with suppress(InputError) if known_name(name) else working_on(name):
            data.column_names(str(columns))
            found[name] = str(columns)
    if columns and not found:
        raise InputError(f"no data set has the column {columns!r}")
    return found


def _loaded(found: SetFiles, reading: Mapping[str, Any]) -> tuple[str, Dataset]:
    if found.labels:
        reading = {name: reading[name] for name in reading.keys() & _FOR_EVERY_SET}
        reading |= {"labels": found.labels}
    data = load(found.files, **reading)
    return found.name or data.name, data


def _named(sets: Sequence[tuple[str, Dataset]]) -> dict[str, Dataset]:
    for name, data in sets:
        with working_on(name):
            check_mulan_labels(data.labels)
    check_names([name for name, _ in sets], "data sets", "NAME=FILE")
    return dict(sets)


def check_names(names: Sequence[str], kind: str, form: str) -> None:
    """Each must head a row or column of its own."""
    lowered = [name.lower() for name in names]
    for name in names:
        if lowered.count(name.lower()) > 1:
            raise InputError(f"two {kind} are named {name!r}. Drop one, or name it as {form}")
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
            raise InputError(f"the name {name!a} cannot be printed. Give another as {form}")


def check_folds(folds: int, repeats: int, seed: int) -> None:
    for option, value, least in (("folds", folds, 2), ("repeats", repeats, 1), ("seed", seed, 0)):
        if not hasattr(value, "__index__") or value < least:
            raise InputError(f"--{option} must be at least {least}, not {value!r}")


@contextmanager
def working_on(dataset: str) -> Iterator[None]:
    """An error names the data set. Rare labels get no warning, since the tables count them."""
    try:
        with warnings.catch_warnings(action="ignore", category=RareLabelWarning):
            yield
    except InputError as error:
        raise InputError(f"{dataset}: {error}") from error
