"""The data sets of an experiment: loading them, naming them, and dividing them."""

import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from mlstrat_weka.bridge.instances import check_mulan_labels
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.locating import SetFiles
from mlstrat_weka.errors import InputError, RareLabelWarning
from mlstrat_weka.formats.loading import load

# The other options are for the user's own files, which may be in the same run.
_FOR_SETS_WITH_XML = ("missing", "counts", "encoding")


def load_sets(located: Sequence[SetFiles], reading: Mapping[str, Any]) -> dict[str, Dataset]:
    """Each set by its name. ``reading`` holds options of ``load``."""
    shared = {name: value for name, value in reading.items() if name in _FOR_SETS_WITH_XML}
    sets = [
        load(one.files, one.xml, **shared) if one.xml else load(one.files, **reading)
        for one in located
    ]
    return named_sets(
        [(one.name or data.name, data) for one, data in zip(located, sets, strict=True)]
    )


def named_sets(sets: Sequence[tuple[str, Dataset]]) -> dict[str, Dataset]:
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
