"""From the words on the command line to each data set's files and sample size."""

import math
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.datasets.download import downloadable_name, fetch
from mlstrat_weka.datasets.known import MULAN_FILES, THESIS_SIZES, known_name
from mlstrat_weka.errors import InputError
from mlstrat_weka.study.protocol import Settings, Subject


class Source(NamedTuple):
    name: str | None
    """None where the files name the set."""
    files: Sequence[Path]
    xml: Path | None = None


def thesis_sets(folder: Path | None) -> list[str]:
    """The nine that Mulan's repository has, and those of the other three that ``folder`` has."""
    return [name for name in THESIS_SIZES if name in MULAN_FILES or _found(name, folder)]


def locate(word: str, folder: Path | None) -> Source:
    """``word`` is a name, a file, or ``NAME=FILE,FILE``. With no folder, names are fetched."""
    if name := known_name(word):
        if folder is None:
            *files, xml = fetch(downloadable_name(name))
            return Source(name, files, xml)
        if source := _found(name, folder):
            return source
        remedy = f"Run `mlstrat fetch {name} --out DIR`" if name in MULAN_FILES else "Add it"
        raise InputError(
            f"{folder} has no {' and '.join(_layouts(name)[0])}. {remedy}, or give {name}=FILE"
        )
    for path in (Path(word), (folder or Path()) / word):
        if path.is_file():
            return Source(None, [path])
    name, _, listed = word.partition("=")
    if name and listed:
        paths = [listed] if Path(listed).is_file() else listed.split(",")
        return Source(known_name(name) or name, list(map(Path, paths)))
    if source := _found(word, folder):
        return source
    raise InputError(
        f"{word!r} is neither a file nor a known data set: {', '.join(THESIS_SIZES | MULAN_FILES)}"
    )


def make_subjects(
    named: Sequence[tuple[str, Dataset]], sizes: Sequence[str], settings: Settings
) -> list[Subject]:
    """Each of ``sizes`` is ``SIZE`` for every set, or ``NAME=SIZE`` for one."""
    names = [name.lower() for name, _ in named]
    for name, _ in named:
        if names.count(name.lower()) > 1:
            raise InputError(f"two data sets are named {name!r}. Name one as NAME=FILE")
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
            raise InputError(f"the name {name!a} cannot be printed. Give another as NAME=FILE")
    chosen = {name.lower(): size for name, _, size in (word.rpartition("=") for word in sizes)}
    for name in chosen.keys() - {"", *names}:
        raise InputError(f"--size names {name!r}, which is not one of: {', '.join(names)}")
    return [
        _subject(name, data, chosen.get(name.lower(), chosen.get("")), settings)
        for name, data in named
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


def _layouts(name: str) -> list[list[str]]:
    """The ways a set's rows may be filed, the Mulan repository's first."""
    published = [list(MULAN_FILES[name])[:-1]] if name in MULAN_FILES else []
    return [*published, [f"{name}.arff"], [f"{name}-train.arff", f"{name}-test.arff"]]


def _found(name: str, folder: Path | None) -> Source | None:
    """Looks in ``folder``, and in its subfolder ``name`` as in a checkout of Mulan."""
    xml = list(MULAN_FILES.get(name, [f"{name}.xml"]))[-1]
    for place in () if folder is None else (folder, folder / name):
        present = {path.name.lower(): path for path in sorted(place.glob("*"))}
        for layout in _layouts(name):
            if all(file.lower() in present for file in layout):
                files = [present[file.lower()] for file in layout]
                return Source(name, files, present.get(xml.lower()))
    return None
