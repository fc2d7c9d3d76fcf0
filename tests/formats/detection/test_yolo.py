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


def roboflow_folder(top):
    return roboflow(top).parent


def under_images(top):
    return write_yolo_folder(top / "images" / "set")


def roboflow_client(top):
    return write(roboflow(top), f"train: Bugs-1/train/images\nvalid: ../valid/images\n{NAMES}")


def moved(top):
    text = f"train: D:\\sets\\train\\images\nval: /content/set/valid/images\n{NAMES}"
    return write(roboflow(top), text)


def under_data_folder(top):
    text = f"path: ../datasets/bugs\ntrain: train/images\nval: valid/images\n{NAMES}"
    return write(roboflow(top), text)


def cvat(top):
    for part, images in zip(("Train", "Validation"), HALVES.values(), strict=True):
        write_yolo(top / "images" / part, top / "labels" / part, images)
        write(top / f"{part}.txt", "".join(f"data/images/{part}/{name}\n" for name in images))
    return write(top / "data.yaml", f"path: .\nTrain: Train.txt\nrest: Validation.txt\n{NAMES}")


def capital_keys(top):
    return write(cvat(top), f"Train: Train.txt\nValidation: Validation.txt\nTest:\n{NAMES}")


LAYOUTS = [write_yolo_folder, roboflow, ultralytics, lists, darknet, roboflow_folder, under_images]
LAYOUTS += [roboflow_client, moved, under_data_folder, cvat, capital_keys]


def images_for_a_trainer(settings_file, key):
    """By Ultralytics' rules: a list lies in ``path``, and its lines are the paths."""
    settings = yaml.safe_load(settings_file.read_text("utf-8"))
    assert settings["path"] == str(settings_file.parent)
    assert settings.keys() <= {"path", "train", "val", "test", "names", "kpt_shape"}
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
    assert settings == keys | {"path": str(out), "names": dict(enumerate(CLASSES))}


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


def test_a_part_without_labels_is_left_out_and_one_that_is_gone_is_refused(tmp_path):
    source = roboflow(tmp_path)
    shutil.rmtree(tmp_path / "valid" / "labels")
    with pytest.warns(ms.InputWarning, match="in no part: 20 of the images"):
        assert len(ms.load(source).labels) == 40
    shutil.rmtree(tmp_path / "valid")
    (tmp_path / "images").mkdir()
    with pytest.raises(ms.InputError, match=r"under val: .*Looked for .*give the set's folder"):
        ms.load(source)
    shutil.rmtree(tmp_path / "train" / "images")
    with pytest.warns(ms.InputWarning, match=r"taken to end in \.jpg"):
        assert "clip0_1.jpg" in ms.load(tmp_path).own_ids()


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        ("train: /old/set/train/images", "could mean .* or "),
        ("train: /old/a/labels\nval: /old/b/labels", "both /old/a/labels and /old/b/labels"),
        ("train: train/images\ntest: gone.txt", r"gone\.txt is not there"),
        ("train: train/images\ntest: bare.txt", "neither it nor a label file is there"),
        ("train: listed.txt", r"listed\.txt, line 1: there is no image"),
    ],
)
def test_paths_that_fit_in_two_ways_or_in_none_are_refused(tmp_path, paths, message):
    source = write(roboflow(tmp_path), f"{paths}\n{NAMES}")
    (tmp_path / "set" / "train" / "images").mkdir(parents=True)
    (tmp_path / "labels").mkdir()
    write(tmp_path / "bare.txt", HALVES["valid"][0])
    write(tmp_path / "listed.txt", "train/images/gone.png")
    with pytest.raises(ms.InputError, match=message):
        ms.load(source)


def test_the_set_in_the_working_folder_is_never_read(tmp_path, monkeypatch):
    other = tmp_path / "other"
    for part in "Train", "Validation":
        write_yolo(other / "images" / part, other / "labels" / part, HALVES["valid"])
        write(other / f"{part}.txt", f"images/{part}/{HALVES['valid'][0]}")
    monkeypatch.chdir(other)
    assert boxes_in(ms.load(cvat(tmp_path / "set"))) == BOXES
    source = write(tmp_path / "far" / "data.yaml", f"path: .\ntrain: images/Train\n{NAMES}")
    with pytest.raises(ms.InputError, match="give the set's folder"):
        ms.load(source)


@pytest.mark.parametrize(("images", "labels"), [("JPEGImages", "labels"), ("images", "images")])
def test_labels_that_ultralytics_would_miss_get_lists_and_no_yaml(
    mlstrat, tmp_path, images, labels
):
    source, out = tmp_path / "set", tmp_path / "out"
    write_yolo(source / images, source / labels)
    write(source / "obj.names", "\n".join(CLASSES))
    assert boxes_in(ms.load(source)) == BOXES
    status, _, errors = mlstrat("split", source, "--proportions", "80,20", "--out", out)
    assert (status, "Ultralytics would not find" in errors) == (0, True)
    assert not (out / "data.yaml").exists()
    listed = ((out / "train.txt").read_text() + (out / "test.txt").read_text()).splitlines()
    assert sorted(listed) == sorted(str(source / images / name) for name in BOXES)


def test_darknets_own_lists_follow_a_split_into_its_folder(mlstrat, tmp_path):
    write(darknet(tmp_path) / "valid.txt", "data/obj_train_data/clip0_1.png")
    flags = "--proportions", "train=80,val=20", "--out", tmp_path, "--force"
    assert mlstrat("split", tmp_path, *flags)[0] == 0
    assert (tmp_path / "valid.txt").read_text() == (tmp_path / "val.txt").read_text()


def test_a_repeated_line_is_one_box_and_plots_are_no_backgrounds(tmp_path):
    labels = write_yolo_folder(tmp_path) / "labels" / "clip0_1.txt"
    write(labels, labels.read_text() * 2)
    write(tmp_path / "plot.png")
    with pytest.warns(ms.InputWarning, match=r"1 of the images, such as .*plot\.png"):
        assert boxes_in(ms.load(tmp_path)) == BOXES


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
        ("data.yaml", "a: &a [x, x]\nb: &b [*a, *a]\nnames: [*b]\n", "an alias is used inside"),
        ("data.yaml", "nc: 1000000000\n", "the limit is 100,000 classes"),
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
