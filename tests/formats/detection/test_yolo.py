import json
import shutil
from pathlib import Path

import pytest
import yaml

import mlstrat_weka as ms
from tests.formats.detection.sets import (
    BOXES,
    CLASSES,
    boxes_in,
    write,
    write_yolo,
    write_yolo_folder,
)

NAMES = f"names: [{', '.join(CLASSES)}]\n"
HALVES = {"train": list(BOXES)[:40], "valid": list(BOXES)[40:]}


def roboflow(top):
    for part, images in HALVES.items():
        write_yolo(top / part / "images", top / part / "labels", images)
    write(top / "README.roboflow.txt", "Exported.")
    return write(top / "data.yaml", f"train: ../train/images\nval: ../valid/images\n{NAMES}")


def ultralytics(top):
    for part, images in HALVES.items():
        write_yolo(top / "set/images" / part, top / "set/labels" / part, images)
    names = "".join(f"  {number}: {name}\n" for number, name in enumerate(CLASSES))
    text = f"path: set\ntrain: images/train\nval: [images/valid]\ntest:\nnames:\n{names}"
    return write(top / "mine.yml", text)


def lists(top):
    write_yolo(top / "images", top / "labels")
    write(top / "a.txt", "\ufeff" + "".join(f"./images/{name}\r\n" for name in HALVES["train"]))
    write(top / "b.txt", "".join(f"{top}/images/{name}\n\n" for name in HALVES["valid"]))
    return write(top / "data.yaml", f"train: a.txt\nval: b.txt\n{NAMES}")


def darknet(top):
    write_yolo(top / "obj_train_data", top / "obj_train_data")
    write(top / "train.txt", "".join(f"data/obj_train_data/{name}\n" for name in BOXES))
    write(top / "valid.txt")
    write(top / "obj.names", "\n".join(CLASSES) + "\n\n")
    return top


def side_by_side(top):
    write_yolo(top / "images", top / "images")
    return write(top / "images" / "classes.txt", "\n".join(CLASSES)).parent


LAYOUTS = [write_yolo_folder, roboflow, ultralytics, lists, darknet, side_by_side]
LAYOUTS += [lambda top: roboflow(top).parent, lambda top: write_yolo_folder(top / "images" / "set")]


def images_for_a_trainer(settings_file, key):
    """By Ultralytics' rules: a list lies beside the YAML file, and its lines are the paths."""
    settings = yaml.safe_load(settings_file.read_text("utf-8"))
    assert "path" not in settings
    assert settings["names"] == dict(enumerate(CLASSES))
    images = list(map(Path, (settings_file.parent / settings[key]).read_text().splitlines()))
    assert all(image.is_absolute() and image.is_file() for image in images)
    return [image.name for image in images]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_boxes_and_lists_that_lead_back(layout, tmp_path):
    data, out = ms.load(layout(tmp_path / "my set")), tmp_path / "out"
    assert boxes_in(data) == BOXES
    split = ms.stratify(data, {"train": 80, "valid": 10, "test": 10})
    ms.write_parts(data, split, out)
    for key, rows in zip(("train", "val", "test"), split.parts(), strict=True):
        assert images_for_a_trainer(out / "data.yaml", key) == data.own_ids()[rows].tolist()
    assert boxes_in(ms.load(out / "data.yaml")) == BOXES


def test_each_fold_gets_two_lists_and_a_yaml_file(mlstrat, tmp_path):
    source = write(roboflow(tmp_path), roboflow(tmp_path).read_text() + "kpt_shape: [1, 2]\n")
    assert mlstrat("split", source, "--folds", 3, "--out", tmp_path / "out")[0] == 0
    tested = []
    for fold in range(3):
        settings = tmp_path / "out" / f"fold{fold}.yaml"
        train, test = (images_for_a_trainer(settings, key) for key in ("train", "val"))
        assert sorted(train + test) == sorted(BOXES)
        assert yaml.safe_load(settings.read_text())["kpt_shape"] == [1, 2]
        tested += test
    assert sorted(tested) == sorted(BOXES)


@pytest.mark.parametrize(
    ("proportions", "keys"),
    [
        ("a=80,b=20", {"train": "a.txt", "val": "b.txt"}),
        ("test=20,train=80", {"train": "train.txt", "val": "test.txt"}),
        ("test=10,fit=80,dev=10", {"train": "fit.txt", "val": "dev.txt", "test": "test.txt"}),
    ],
)
def test_parts_get_the_keys_that_a_trainer_needs(mlstrat, tmp_path, proportions, keys):
    source, out = write_yolo_folder(tmp_path / "set"), tmp_path / "out"
    assert mlstrat("split", source, "--proportions", proportions, "--out", out)[0] == 0
    settings = yaml.safe_load((out / "data.yaml").read_text())
    assert settings == keys | {"names": dict(enumerate(CLASSES))}


def test_an_image_in_two_parts_is_split_once_and_is_a_leak_to_check(mlstrat, tmp_path):
    write_yolo(tmp_path / "images", tmp_path / "labels")
    source = write(tmp_path / "data.yaml", f"train: images\nval: images\n{NAMES}")
    assert len(ms.stratify(ms.load(source), 2).assignment) == len(BOXES)
    status, output, _ = mlstrat("check", source, "--strict", "--json")
    assert (status, json.loads(output)["leaks"]["ids"]) == (3, len(BOXES))


def test_the_yaml_file_that_was_read_is_never_replaced(mlstrat, tmp_path):
    text = (source := roboflow(tmp_path)).read_text()
    status = mlstrat("split", source, "--proportions", "80,20", "--out", tmp_path, "--force")[0]
    assert (status, source.read_text()) == (2, text)


def test_absent_labels_parts_and_images_are_announced(tmp_path):
    source = roboflow(tmp_path)
    shutil.rmtree(tmp_path / "valid" / "labels")
    with pytest.warns(ms.InputWarning, match="valid.images has no label files"):
        assert len(ms.load(source).labels) == 60
    shutil.rmtree(tmp_path / "valid")
    with pytest.warns(ms.InputWarning, match="valid/images for val, which is not there"):
        assert len(ms.load(source).labels) == 40
    shutil.rmtree(tmp_path / "train" / "images")
    with pytest.warns(ms.InputWarning, match=r"taken to end in \.jpg"):
        assert "clip0_1.jpg" in ms.load(tmp_path).own_ids()


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (
            "labels/clip0_1.txt",
            "0 .1 .1 .1 .1\n\n4 .1 .1 .1 .1",
            "clip0_1.txt, line 3: class 4 has no",
        ),
        ("labels/clip0_1.txt", "-1 .1 .1 .1 .1", "clip0_1.txt, line 1: class -1 has no name"),
        ("labels/clip0_1.txt", "0 .1 .1 .1", "clip0_1.txt, line 1: '0 .1 .1 .1' is not a class"),
        ("labels/clip0_1.txt", "0.5 .1 .1 .1 .1", "clip0_1.txt, line 1: '0.5"),
        ("labels/clip0_1.txt", "cat .1 .1 .1 .1", "clip0_1.txt, line 1: 'cat"),
        ("labels/clip0_1.txt", "0 0,1 0,1 0,1 0,1", "clip0_1.txt, line 1: '0 0,1"),
        ("labels/clip0_1.txt", "0 nan .1 .1 .1", "clip0_1.txt, line 1: '0 nan"),
        ("labels/stray.txt", "0 .1 .1 .1 .1", "stray.txt is the label file of no image"),
        ("data.yaml", "names: [a\n", "data.yaml is not valid YAML"),
        ("data.yaml", "names: !!python/name:os.getcwd\n", "data.yaml is not valid YAML"),
        ("data.yaml", "names: cat\n", "names must be a list"),
    ],
)
def test_a_fault_is_named_with_its_place_and_nothing_is_written(
    mlstrat, tmp_path, file, text, message
):
    write(write_yolo_folder(tmp_path / "set") / file, text)
    status, _, errors = mlstrat("split", tmp_path / "set", "--out", tmp_path / "out")
    assert (status, (tmp_path / "out").exists()) == (2, False)
    assert message in errors
