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
    if name := known_name(word):
        if folder is None:
            *files, xml = fetch(downloadable_name(name))
            return SetFiles(name, files, xml)
        if found := _found(name, folder, published):
            return found
        remedy = f"Run `mlstrat fetch {name} --out DIR`" if name in MULAN_FILES else "Add it"
        raise InputError(
            f"{folder} has no {' and '.join(_layouts(name)[0])}. {remedy}, or give {name}=FILE"
        )
    for path in (Path(word), (folder or Path()) / word):
        if path.is_file():
            return SetFiles(None, [path])
    name, _, listed = word.partition("=")
    if name and listed:
        paths = [listed] if Path(listed).is_file() else listed.split(",")
        return SetFiles(known_name(name) or name, list(map(Path, paths)))
    if found := _found(word, folder, published):
        return found
    raise InputError(
        f"{word!r} is neither a file nor a known data set: {', '.join(THESIS_SIZES | MULAN_FILES)}"
    )


def _layouts(name: str) -> list[list[str]]:
    """The ways a set's rows may be filed, the Mulan repository's first."""
    in_mulan = [list(MULAN_FILES[name])[:-1]] if name in MULAN_FILES else []
    bare = [[f"{name}-labels.csv"], [f"{name}-labels.csv.gz"]]
    return [*in_mulan, [f"{name}.arff"], [f"{name}-train.arff", f"{name}-test.arff"], *bare]


def _found(name: str, folder: Path | None, published: bool = False) -> SetFiles | None:
    """Looks in ``folder``, and in its subfolder ``name`` as in a checkout of Mulan."""
    xml = list(MULAN_FILES.get(name, [f"{name}.xml"]))[-1]
    for place in () if folder is None else (folder, folder / name):
        present = {path.name.lower(): path for path in sorted(place.glob("*"))}
        for layout in sorted(_layouts(name), key=lambda files: -len(files) * published):
            if all(file.lower() in present for file in layout):
                files = [present[file.lower()] for file in layout]
                is_bare = "-labels.csv" in layout[0]
                return SetFiles(name, files, "*" if is_bare else present.get(xml.lower()))
    return None
