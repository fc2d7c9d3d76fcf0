"""One made-up detection set, written in each format."""

import json

import numpy as np

CLASSES = ["cat", "dog", "no", "unused"]
_BOXES = np.random.default_rng(0).poisson([1.5, 0.6, 0.2, 0], (60, 4))
BOXES = {f"clip{n // 3}_{n}.png": row.tolist() for n, row in enumerate(_BOXES)}
"""Each image's boxes per class. Some images have none."""


def kinds(image):
    return [kind for kind, boxes in enumerate(BOXES[image]) for _ in range(boxes)]


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def coco(images=BOXES):
    """Every tenth image also has a crowd, which does not count."""
    boxes = [(number, kind, 0) for number, image in enumerate(images) for kind in kinds(image)]
    boxes += [(number, 1, 1) for number in range(0, len(images), 10)]
    return {
        "info": {"description": "caf\u00e9"},
        "images": [{"id": n + 1, "file_name": image} for n, image in enumerate(images)],
        "annotations": [
            {"id": n, "image_id": image + 1, "category_id": 10 * kind, "iscrowd": is_crowd}
            | {"bbox": [n / 7, 1, 2, 3], "segmentation": [[0.1, 2, 3, 4, 5, 6]]}
            for n, (image, kind, is_crowd) in enumerate(boxes)
        ],
        "categories": [{"id": 10 * kind, "name": name} for kind, name in enumerate(CLASSES)],
        "captions": [{"image_id": n + 1, "text": image} for n, image in enumerate(images)],
        "licenses": [{"id": 1}],
    }


def write_coco(path, document=None, indent=None):
    return write(path, json.dumps(document or coco(), indent=indent))


def write_yolo(images_folder, labels_folder, images=BOXES):
    """Of the images with no box, half have an empty label file and half have none."""
    for number, image in enumerate(images):
        write(images_folder / image)
        further_points = " 0.2 0.3" * (number % 2)
        rows = [f"{kind} 0.5{n} 0.5 0.1 0.1{further_points}" for n, kind in enumerate(kinds(image))]
        if rows or number % 2:
            write(labels_folder / image.replace(".png", ".txt"), "".join(f"{r}\n" for r in rows))


def write_yolo_folder(folder, images=BOXES):
    write_yolo(folder / "images", folder / "labels", images)
    write(folder / "classes.txt", "\n".join(CLASSES))
    return folder


def write_voc(folder, images=BOXES, pictures="JPEGImages", annotations="Annotations"):
    """Some images also have a difficult dog, which does not count."""
    for image in images:
        objects = "".join(
            f"<object><name> {CLASSES[kind]} </name><part><name>head</name></part></object>"
            for kind in kinds(image)
        )
        if "0_" in image:
            objects += "<object><name>dog</name><difficult>1</difficult></object>"
        write(folder / pictures / image)
        text = f"<annotation><filename>other.png</filename>{objects}</annotation>"
        write(folder / annotations / image.replace(".png", ".xml"), text)
    return folder


def boxes_in(data):
    """What was read, in the form of ``BOXES``."""
    labels = data.labels
    found = {image: [0] * len(CLASSES) for image in data.own_ids()}
    for row, label, boxes in zip(labels.entry_rows(), labels.indices, labels.amounts, strict=True):
        found[data.own_ids()[row]][CLASSES.index(labels.names[label])] = boxes
    return found
