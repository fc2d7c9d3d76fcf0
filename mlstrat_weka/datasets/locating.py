"""From a word on the command line to a data set's files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlstrat_weka.datasets.download import downloadable_name, fetch
from mlstrat_weka.datasets.known import MULAN_FILES, THESIS_SIZES, known_name
from mlstrat_weka.errors import InputError


class SetFiles(NamedTuple):
    name: str | None
    """None where the files name the set."""
    files: Sequence[Path]
    labels: Path | str | None = None
    """Its XML file, or a pattern, where the set brings its own choice of labels."""


def thesis_sets(folder: Path | None) -> list[str]:
    """The nine that Mulan's repository has, and those of the other three that ``folder`` has."""
    return [name for name in THESIS_SIZES if name in MULAN_FILES or _found(name, folder)]


def locate(word: str, folder: Path | None, published: bool = False) -> SetFiles:
    """``word`` is a name, a file, or ``NAME=FILE,FILE``. With no folder, names are fetched.

    With ``published``, a set's training and test files win over a file of all its rows.
    """
    if folder and not folder.is_dir():
        raise InputError(f"--data {folder} is not a folder")
    name = known_name(word)
    if name:
        return _locate_known(name, folder, published)
    for path in (Path(word), (folder or Path()) / word):
        if path.is_file():
            return SetFiles(None, [path])
    name, _, listed = word.partition("=")
    if name and listed:
        if Path(listed).is_file():  # A file's name may hold a comma.
            paths = [Path(listed)]
        else:
            paths = [Path(file) for file in listed.split(",")]
        return SetFiles(known_name(name) or name, paths)
    found = _found(word, folder, published)
    if found:
        return found
    raise InputError(
        f"{word!r} is neither a file nor a known data set: {', '.join(THESIS_SIZES | MULAN_FILES)}"
    )


def _locate_known(name: str, folder: Path | None, published: bool) -> SetFiles:
    if folder is None:
        *files, xml = fetch(downloadable_name(name))
        return SetFiles(name, files, xml)
    found = _found(name, folder, published)
    if found:
        return found
    if name in MULAN_FILES:
        remedy = f"Run `mlstrat fetch {name} --out DIR`"
    else:
        remedy = "Add it"
    expected = " and ".join(_layouts(name)[0])
    raise InputError(f"{folder} has no {expected}. {remedy}, or give {name}=FILE")


def _layouts(name: str) -> list[list[str]]:
    """The ways a set's rows may be filed, the Mulan repository's first."""
    layouts = [
        [f"{name}.arff"],
        [f"{name}-train.arff", f"{name}-test.arff"],
        [f"{name}-labels.csv"],
        [f"{name}-labels.csv.gz"],
    ]
    if name in MULAN_FILES:
        *row_files, _ = MULAN_FILES[name]
        layouts.insert(0, row_files)
    return layouts


def _found(name: str, folder: Path | None, published: bool = False) -> SetFiles | None:
    """Looks in ``folder``, and in its subfolder ``name`` as in a checkout of Mulan."""
    if folder is None:
        return None
    xml = f"{name}.xml"
    if name in MULAN_FILES:
        *_, xml = MULAN_FILES[name]
    layouts = _layouts(name)
    if published:
        # A published split is a layout of two files.
        layouts.sort(key=len, reverse=True)
    for place in (folder, folder / name):
        present = {path.name.lower(): path for path in sorted(place.glob("*"))}
        for layout in layouts:
            if all(file.lower() in present for file in layout):
                files = [present[file.lower()] for file in layout]
                if "-labels.csv" in layout[0]:  # Every column is a label.
                    return SetFiles(name, files, "*")
                return SetFiles(name, files, present.get(xml.lower()))
    return None
