"""Finds a YOLO set's images and label files, by Ultralytics' and Darknet's rules."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.detection.finding import (
    IMAGE_FOLDERS,
    IMAGE_SUFFIXES,
    absolute,
    files_under,
    has,
    locate,
    part_folder,
    parts_by_folder,
)
from mlstrat_weka.formats.detection.images import filled_lines
from mlstrat_weka.formats.detection.yolo_settings import (
    Settings,
    is_names_file,
    part_entries,
    read_yaml,
    settings_in,
)

_REMEDY = (
    "Correct the path, remove the part from the YAML file, or give the set's folder in place of "
    "that file, to read all that the folder holds"
)


class YoloLayout(NamedTuple):
    settings: Settings
    read: list[Path]
    """The files that say what the set holds."""
    label_files: dict[Path, Path | None]
    """Each annotated image, with its label file. A background may have none."""
    parts: dict[str, list[int]]
    not_annotated: list[Path]


def is_marked_as_yolo(files: Iterable[PurePosixPath]) -> bool:
    """Whether a folder has ``labels`` or a ``data.yaml``, whatever other annotations it has."""
    return any(_is_under_labels(file) or str(file) == "data.yaml" for file in files)


def layout_of_folder(folder: Path, files: Sequence[PurePosixPath], encoding: str) -> YoloLayout:
    """All images in the folder, wherever its YAML file points."""
    top = absolute(folder)
    if top.name == "labels":
        top = top.parent
        files = files_under(top)
    settings, read = settings_in(top, files, encoding)
    images, strays = _images_in(top, files)
    folder_of = {
        image: part_folder(PurePosixPath(*image.parts[len(top.parts) :])) for image in images
    }
    by_folder: dict[str, list[Path]] = {}
    for image, name in folder_of.items():
        by_folder.setdefault(name, []).append(image)
    label_files, not_annotated = _annotated(images, by_folder.values())
    parts = parts_by_folder(folder_of[image] for image in label_files)
    return YoloLayout(settings, read, label_files, parts, not_annotated + strays)


def layout_of_yaml(path: Path, encoding: str) -> YoloLayout:
    """The images of the parts that the file lists."""
    settings = read_yaml(path, encoding)
    root = str(settings.get("path") or ".")
    read = [path]
    listed: dict[str, list[Path]] = {}
    for key, places in _places(path, root, part_entries(settings)).items():
        listed[key] = []
        for place in places:
            if place.is_file():
                read.append(place)
                anchors = [place.parent, path.parent / root, path.parent]
                listed[key] += _images_listed(place, anchors, encoding)
            elif place.is_dir():
                listed[key] += _images_in(place, files_under(place))[0]
            else:
                listed[key] += _images_in(place, [])[0]
    images = list(dict.fromkeys(chain.from_iterable(listed.values())))
    label_files, not_annotated = _annotated(images, listed.values())
    for image in not_annotated:
        if not image.exists():
            raise InputError(f"{path} lists {image}, but neither it nor a label file is there")
    row_of = {image: row for row, image in enumerate(label_files)}
    parts = {
        key: [row_of[image] for image in part if image in row_of] for key, part in listed.items()
    }
    return YoloLayout(settings, read, label_files, parts, not_annotated)


def _places(path: Path, root: str, entries: Mapping[str, list[str]]) -> dict[str, list[Path]]:
    """The folders and lists of each part."""
    places: dict[str, list[Path]] = {key: [] for key in entries}
    first_stated: dict[Path, str] = {}
    for key in entries:
        for entry in entries[key]:
            stated = _joined(root, entry)
            try:
                place = locate(stated, [path.parent], _is_there)
                other = first_stated.setdefault(place, stated)
                if absolute(path.parent / other) != absolute(path.parent / stated):
                    raise InputError(f"both {other} and {stated} could only mean {place}")
            except InputError as error:
                raise InputError(f"{path}, under {key}: {error}. {_REMEDY}") from None
            places[key].append(place)
    return places


def _joined(root: str, entry: str) -> str:
    is_absolute = entry.startswith(("/", "\\")) or entry[1:2] == ":"
    if is_absolute or root == ".":
        return entry
    return f"{root}/{entry}"


def _is_there(place: Path) -> bool:
    """A set may come without its images."""
    return place.exists() or _label_folder(place).is_dir()


def _images_listed(listing: Path, anchors: Sequence[Path], encoding: str) -> list[Path]:
    images = []
    folders: dict[str, Path] = {}
    has_images: dict[Path, bool] = {}
    for place, line in filled_lines(listing, encoding):
        stated = PurePosixPath(line.replace("\\", "/"))
        if not has(stated, *IMAGE_SUFFIXES):
            raise InputError(f"{place}: {line!r} is not the name of an image")
        parent = str(stated.parent)
        if parent not in folders:
            try:
                folders[parent] = folder = locate(parent, anchors, _is_there)
            except InputError as error:
                raise InputError(f"{place}: {error}. {_REMEDY}") from None
            has_images[folder] = any(has(file, *IMAGE_SUFFIXES) for file in folder.glob("*"))
        image = folders[parent] / stated.name
        if has_images[image.parent] and not image.exists():
            raise InputError(f"{place}: there is no image {image}")
        images.append(image)
    return images


def _images_in(folder: Path, files: Sequence[PurePosixPath]) -> tuple[list[Path], list[Path]]:
    """The set's images, and other pictures, such as the plots of a training run.

    Where a folder has no images, its label files stand for them.
    """
    images = [folder / file for file in files if has(file, *IMAGE_SUFFIXES)]
    strays: list[Path] = []
    labels = [folder / file for file in files if _is_under_labels(file)]
    twin = _label_folder(folder)
    if labels:
        images, strays = _without_strays(folder, images)
    elif twin != folder and twin.is_dir():
        labels = [twin / file for file in files_under(twin) if has(file, ".txt")]
    are_apart = bool(labels)
    if not are_apart:
        labels = _labels_beside(folder, files)

    used = set(map(label_file, images))
    image_folders = {image.parent for image in images}
    stray_names = {stray.stem: stray for stray in strays}
    assumed = []
    for label in labels:
        if label in used or is_names_file(label) or label.name.startswith("README"):
            continue
        image = label.with_suffix(".jpg")
        if are_apart:
            image = _image_folder(label.parent, image_folders) / image.name
        if image.parent in image_folders or (image_folders and not are_apart):
            raise InputError(f"{label} is the label file of no image in {image.parent}")
        if label.stem in stray_names:
            raise InputError(
                f"trainers look for the image of {label} in {image.parent}, and would not find "
                f"{stray_names[label.stem]}. Rename its folder"
            )
        assumed.append(image)
    if assumed:
        warn(
            f"{folder} has label files and no images, so each image's name is taken to end in "
            ".jpg. With the images in place, the lists get their real names",
            InputWarning,
        )
    return sorted(images + assumed, key=Path.as_posix), strays


def _without_strays(folder: Path, pictures: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """Beside ``labels``, the images are those in ``images``, or with label files beside them."""
    labelled = {picture.parent for picture in pictures if label_file(picture)}
    known = set(pictures)
    images, strays = [], []
    for picture in pictures:
        linked = _swapped(picture, "JPEGImages", "images")
        if linked != picture and linked in known:
            continue
        folders = picture.parts[len(folder.parts) : -1]
        if picture.parent in labelled or any(name in IMAGE_FOLDERS for name in folders):
            images.append(picture)
        else:
            strays.append(picture)
    return images, strays


def _labels_beside(folder: Path, files: Sequence[PurePosixPath]) -> list[Path]:
    """Text files at the top are notes, if label files lie further down."""
    texts = [folder / file for file in files if has(file, ".txt")]
    labels = [text for text in texts if not is_list_of_images(text)]
    return [label for label in labels if label.parent != folder] or labels


def is_list_of_images(file: Path) -> bool:
    try:
        return has(file.read_text("latin-1").strip(), *IMAGE_SUFFIXES)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None


def _annotated(
    images: Sequence[Path], parts: Iterable[Sequence[Path]]
) -> tuple[dict[Path, Path | None], list[Path]]:
    """An image with no label file is a background, if another in its part or folder has one."""
    label_files = {image: label_file(image) for image in images}
    annotated: set[Path] = set()
    for part in parts:
        if any(label_files[image] for image in part):
            annotated.update(part)
    folders = {image.parent for image in images if label_files[image]}
    annotated.update(image for image in images if image.parent in folders)
    others = [image for image in images if image not in annotated]
    return {image: label_files[image] for image in images if image in annotated}, others


def label_file(image: Path) -> Path | None:
    """It lies under ``labels`` in place of ``images`` or ``JPEGImages``, or beside the image."""
    beside = image.with_suffix(".txt")
    for file in _label_folder(image.parent) / beside.name, beside:
        if file.is_file():
            return file
    return None


def ultralytics_label_file(image: Path) -> Path:
    """The one place in which Ultralytics looks."""
    return _swapped(image, "images", "labels").with_suffix(".txt")


def _is_under_labels(file: PurePosixPath) -> bool:
    return "labels" in file.parts[:-1] and has(file, ".txt")


def _label_folder(folder: Path) -> Path:
    for name in reversed(folder.parts):
        if name in IMAGE_FOLDERS:
            return _swapped(folder, name, "labels")
    return folder


def _image_folder(label_folder: Path, known: set[Path]) -> Path:
    darknets = _swapped(label_folder, "labels", "JPEGImages")
    if darknets in known:
        return darknets
    return _swapped(label_folder, "labels", "images")


def _swapped(path: Path, old: str, new: str) -> Path:
    """The path with ``new`` in place of the last ``old``."""
    return Path(f"/{new}/".join(f"{path.as_posix()}/".rsplit(f"/{old}/", 1)))
