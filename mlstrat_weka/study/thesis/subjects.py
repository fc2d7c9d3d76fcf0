"""From the data sets and ``--size`` to the subjects of a study."""

import math
import re
from collections.abc import Mapping, Sequence

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.known import THESIS_SIZES, known_name
from mlstrat_weka.errors import InputError
from mlstrat_weka.study.thesis.protocol import Settings, Subject

_SHARE_WITHOUT_CURVE = 0.15


def make_subjects(
    named: Mapping[str, Dataset], sizes: Sequence[str], settings: Settings
) -> list[Subject]:
    """Each of ``sizes`` is ``SIZE`` for every set, or ``NAME=SIZE`` for one."""
    names = [name.lower() for name in named]
    chosen = {}
    for word in sizes:
        name, _, size = word.rpartition("=")
        name = name.lower()
        if name and name not in names:
            raise InputError(f"--size names {name!r}, which is not one of: {', '.join(names)}")
        chosen[name] = size
    for_every_set = chosen.get("")
    return [
        _subject(name, data, chosen.get(name.lower(), for_every_set), settings)
        for name, data in named.items()
    ]


def _subject(name: str, data: Dataset, asked: str | None, settings: Settings) -> Subject:
    thesis_size = THESIS_SIZES.get(known_name(name.removesuffix("-labels")) or name)
    has_features = _has_features(data)
    if asked is None and thesis_size:
        size = thesis_size
        origin = "the thesis"
    elif asked is None or asked == "curve":
        if has_features:
            return Subject(name, data, None, "the rule")
        size = round(_SHARE_WITHOUT_CURVE * settings.training_rows(data))
        origin = "a fixed share"
    elif re.fullmatch(r"[0-9]{1,12}", asked):
        size = int(asked)
        origin = "--size"
    elif re.fullmatch(r"0?\.[0-9]+", asked):
        size = round(float(asked) * settings.training_rows(data))
        origin = "--size"
    else:
        raise InputError(f"--size must be a number of rows, a fraction or 'curve', not {asked!r}")
    smallest_fold = math.floor(settings.training_rows(data))
    if "samples" in settings.experiments and not 0 < size < smallest_fold:
        raise InputError(
            f"{name}: a sample of {size:,} rows (from {origin}) does not fit: it needs at least "
            f"one row, and fewer than the {smallest_fold:,} of a training fold. Change --size"
        )
    return Subject(name, data, size, origin, has_features)


def _has_features(data: Dataset) -> bool:
    """A set of images, as in COCO's format, has no table at all."""
    if data.own_ids() is not None:
        return False
    return len(data.table().attributes) > data.labels.n_labels
