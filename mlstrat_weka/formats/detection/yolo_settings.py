"""A YOLO set's ``data.yaml``, or the file with its class names."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.detection.finding import IMAGE_FOLDERS, PART_NAME, has
from mlstrat_weka.formats.detection.images import text_of

Settings = dict[Any, Any]
"""The keys of a YAML file, with ``names`` by class number."""

YAML_SUFFIXES = (".yaml", ".yml")
_MOST_CLASSES = 100_000
# LVIS lists some of its validation images once more as minival.
_OLD_PLACES = ("path", "download", "minival")


def read_yaml(path: Path, encoding: str) -> Settings:
    import yaml

    text = text_of(path, encoding)
    try:
        if _has_nested_aliases(text):
            raise InputError("an alias is used inside another's anchor. Write its value out")
        settings = yaml.safe_load(text)
        # This loader makes only texts, so that a class named no or 007 keeps its name.
        texts = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path} is not a YOLO data.yaml: it has no keys")
    n_classes = settings.get("nc")
    if not isinstance(n_classes, int):
        n_classes = 0
    if n_classes > _MOST_CLASSES:
        raise InputError(f"{path}: nc is {n_classes:,}, and the limit is {_MOST_CLASSES:,} classes")
    names = texts.get("names") or [f"class_{number}" for number in range(n_classes)]
    return settings | {"names": _by_number(path, names)}


def _has_nested_aliases(text: str) -> bool:
    """A few lines of them can stand for billions of values."""
    import yaml

    open_anchors = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_anchors.append(event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            open_anchors.pop()
        elif isinstance(event, yaml.AliasEvent) and any(open_anchors):
            return True
    return False


def _by_number(path: Path, names: Any) -> dict[int, str]:
    if isinstance(names, list):
        names = {str(number): name for number, name in enumerate(names)}
    if isinstance(names, dict):
        are_numbers = all(number.isdecimal() and len(number) < 10 for number in names)
        if are_numbers and all(isinstance(name, str) for name in names.values()):
            return {int(number): name for number, name in names.items()}
    raise InputError(f"{path}: names must be a list, or give each class number a name")


def settings_in(
    folder: Path, files: Sequence[PurePosixPath], encoding: str
) -> tuple[Settings, list[Path]]:
    """The settings of a set that is given as a folder, and the files that they are from."""
    yamls = [file for file in files if len(file.parts) == 1 and has(file, *YAML_SUFFIXES)]
    for file in sorted(yamls, key=lambda file: file.stem != "data"):
        settings = read_yaml(folder / file, encoding)
        if settings["names"]:
            return settings, [folder / file]
    candidates = [file for file in files if is_names_file(file)]
    if not candidates:
        return {"names": {}}, []
    # Labelling tools leave a copy in each part's folder, so the topmost files count.
    depth = min(len(file.parts) for file in candidates)
    paths = [folder / file for file in candidates if len(file.parts) == depth]
    paths.sort(key=lambda path: path.name not in ("classes.txt", "obj.names"))
    names = _names_in(paths[0], encoding)
    for path in paths[1:]:
        if path.parent != paths[0].parent and _names_in(path, encoding) != names:
            raise InputError(f"{paths[0]} and {path} name different classes")
    return {"names": names}, paths


def is_names_file(file: PurePosixPath | Path) -> bool:
    return file.name == "classes.txt" or has(file, ".names")


def _names_in(path: Path, encoding: str) -> dict[int, str]:
    lines = enumerate(text_of(path, encoding).split("\n"))
    return {number: line.strip() for number, line in lines if line.strip()}


def part_entries(settings: Settings) -> dict[str, list[str]]:
    """The folders and lists of each key that is named like a part, or that points at images."""
    parts = {}
    for key, value in settings.items():
        if key == "names" or str(key).lower() in _OLD_PLACES:
            continue
        entries = value or []
        if not isinstance(entries, list):
            entries = [entries]
        if PART_NAME.fullmatch(str(key)) or any(map(_points_at_images, entries)):
            parts[str(key)] = list(map(str, entries))
    return parts


def _points_at_images(entry: Any) -> bool:
    if not isinstance(entry, str) or "://" in entry:
        return False
    path = PurePosixPath(entry.replace("\\", "/"))
    is_list = has(path, ".txt") and not is_names_file(path)
    return is_list or any(name in IMAGE_FOLDERS for name in path.parts)


def without_parts(settings: Settings) -> Settings:
    """What still holds once the set has new parts."""
    parts = part_entries(settings)
    kept = {
        key: value
        for key, value in settings.items()
        if str(key) not in parts and str(key).lower() not in _OLD_PLACES
    }
    if "nc" in kept:
        kept["nc"] = len(kept["names"])
    return kept
