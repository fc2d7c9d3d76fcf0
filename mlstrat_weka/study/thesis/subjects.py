"""From the data sets and ``--size`` to the subjects of a study."""

import math
import re
from collections.abc import Mapping, Sequence

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.known import THESIS_SIZES, known_name
from mlstrat_weka.errors import InputError
from mlstrat_weka.study.thesis.protocol import Settings, Subject


def make_subjects(
    named: Mapping[str, Dataset], sizes: Sequence[str], settings: Settings
) -> list[Subject]:
    """Each of ``sizes`` is ``SIZE`` for every set, or ``NAME=SIZE`` for one."""
    names = [name.lower() for name in named]
    chosen = {name.lower(): size for name, _, size in (word.rpartition("=") for word in sizes)}
    for name in chosen.keys() - {"", *names}:
        raise InputError(f"--size names {name!r}, which is not one of: {', '.join(names)}")
    return [
        _subject(name, data, chosen.get(name.lower(), chosen.get("")), settings)
        for name, data in named.items()
    ]


def _subject(name: str, data: Dataset, asked: str | None, settings: Settings) -> Subject:
    thesis_size = THESIS_SIZES.get(known_name(name) or name)
    if asked is None and thesis_size:
        size, origin = thesis_size, "the thesis"
    elif asked is None or asked == "curve":
        return Subject(name, data, None, "the rule")
    elif re.fullmatch(r"[0-9]{1,12}", asked):
        size, origin = int(asked), "--size"
    elif re.fullmatch(r"0?\.[0-9]+", asked):
        size, origin = round(float(asked) * settings.training_rows(data)), "--size"
    else:
        raise InputError(f"--size must be a number of rows, a fraction or 'curve', not {asked!r}")
    smallest_fold = math.floor(settings.training_rows(data))
    if "samples" in settings.experiments and not 0 < size < smallest_fold:
        raise InputError(
            f"{name}: a sample of {size:,} rows (from {origin}) does not fit: it needs at least "
            f"one row, and fewer than the {smallest_fold:,} of a training fold. Change --size"
        )
    return Subject(name, data, size, origin)
