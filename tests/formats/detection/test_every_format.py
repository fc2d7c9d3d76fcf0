"""What holds for COCO, YOLO and VOC alike."""

import json
import pickle

import pandas as pd
import pytest

import mlstrat_weka as ms
from tests.formats.detection import sets
from tests.formats.detection.sets import BOXES

WRITERS = {
    "COCO": lambda top, images=BOXES: sets.write_coco(top / "set.json", sets.coco(images)),
    "YOLO": sets.write_yolo_folder,
    "VOC": sets.write_voc,
}
PARTS = ("--proportions", "train=80,val=10,test=10")


@pytest.fixture(params=WRITERS)
def write(request):
    return WRITERS[request.param]


def parts_by_id(folder):
    return pd.read_csv(folder / "assignment.csv").set_index("id")["part"]


def test_every_command_for_labels_takes_it_with_no_flag(write, mlstrat, tmp_path):
    source = write(tmp_path / "set")
    assert json.loads(mlstrat("describe", source, "--json")[1])["rows"] == len(BOXES)
    assert mlstrat("compare", source, "--folds", 2)[0] == 0
    assert mlstrat("sample", source, "--size", 10, "--out", tmp_path / "sample")[0] == 0
    assert mlstrat("split", source, *PARTS, "--equal-chance", "--out", tmp_path / "out")[0] == 0
    assert mlstrat("check", source, "--assignment", tmp_path / "out", "--strict")[0] == 0
    assert sets.boxes_in(pickle.loads(pickle.dumps(ms.load(source)))) == BOXES


@pytest.mark.parametrize("command", ["evaluate", "train --out m", "convert --to meka --out c"])
def test_a_command_that_needs_features_says_so(command, mlstrat, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, *flags = command.split()
    status, _, errors = mlstrat(name, sets.write_voc(tmp_path / "set"), *flags)
    assert (status, "no features" in errors) == (2, True)


def test_frames_stay_together_and_keep_their_parts_as_the_set_grows(write, mlstrat, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    earlier = write(tmp_path / "earlier", [name for name in BOXES if "1" not in name[-6:]])
    pattern = "--group-pattern", r"(clip\d+)_"
    assert mlstrat("split", earlier, *PARTS, *pattern, "--out", first)[0] == 0
    later = write(tmp_path / "later", list(BOXES)[::-1])
    assert mlstrat("split", later, *PARTS, "--extend", first, "--out", second)[0] == 0
    before, after = parts_by_id(first), parts_by_id(second)
    assert after[before.index].tolist() == before.tolist()
    assert (after.groupby(after.index.str.split("_").str[0]).nunique() == 1).all()


def write_part_folders(top, kind, parts):
    for part, images in parts.items():
        if kind == "COCO":
            sets.write_coco(top / part / "_annotations.coco.json", sets.coco(images))
        elif kind == "VOC":
            sets.write_voc(top / part, images, pictures=".", annotations=".")
        else:
            sets.write_yolo(top / part / "images", top / part / "labels", images)
            sets.write(top / "classes.txt", "\n".join(sets.CLASSES))
    return top


@pytest.mark.parametrize("kind", WRITERS)
def test_folders_named_like_parts_are_one_set_that_check_audits(kind, mlstrat, tmp_path):
    images = list(BOXES)
    parts = {"train": images[:40], "valid": images[40:50], "test": images[50:]}
    source = write_part_folders(tmp_path / "set", kind, parts)
    assert mlstrat("split", source, *PARTS, "--out", source / "parts")[0] == 0
    assert sets.boxes_in(ms.load(source)) == BOXES
    result = json.loads(mlstrat("check", source, "--json")[1])
    assert (result["names"], result["sizes"]) == (list(parts), [40, 10, 10])
    assert not any(result["leaks"].values())

    write_part_folders(source, kind, {"testing": images[:1]})
    assert mlstrat("check", source, "--strict")[0] == 3


@pytest.mark.parametrize("kind", WRITERS)
def test_images_that_are_not_annotated_are_counted_and_in_no_part(kind, mlstrat, tmp_path):
    source, out = write_part_folders(tmp_path / "set", kind, {"train": BOXES}), tmp_path / "out"
    for name in "abc":
        sets.write(source / "test" / "images" / f"{name}.png")
    status, output, _ = mlstrat("split", source, *PARTS, "--out", out)
    assert (status, "Not annotated, and so in no part: 3 of the images" in output) == (0, True)
    assert json.loads((out / "report.json").read_text())["not_annotated"] == 3
    assert sorted(parts_by_id(out).index) == sorted(BOXES)


@pytest.mark.parametrize("kind", WRITERS)
def test_each_file_is_read_once_wherever_links_lead(kind, tmp_path):
    images = list(BOXES)
    source = write_part_folders(tmp_path / "set", kind, {"train": images[:40], "val": images[40:]})
    links = {"train/up": tmp_path, "train/other": source / "val", "val/other": source / "train"}
    try:
        for link, target in links.items():
            (source / link).symlink_to(target, target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make links")
    assert sorted(ms.load(source).own_ids()) == sorted(BOXES)


def test_copies_that_a_table_names_in_its_ids_stay_together():
    ids = [f"photo{number // 3}_jpg.rf.{number:032x}.jpg" for number in range(len(BOXES))]
    split = ms.stratify(list(BOXES.values()), 4, ids=ids, counts=True)
    assert all(len(set(parts)) == 1 for parts in split.assignment.reshape(-1, 3).tolist())


def test_roboflows_copies_stay_together(mlstrat, tmp_path):
    document = sets.coco()
    for number, image in enumerate(document["images"]):
        image["file_name"] = f"photo{number // 3}_jpg.rf.{number:032x}.jpg"
    source = sets.write_coco(tmp_path / "set.json", document)
    report = mlstrat("split", source, *PARTS, "--out", tmp_path)[1]
    assert "Groups that the data states: Roboflow's copies." in report
    parts = parts_by_id(tmp_path)
    assert (parts.groupby(parts.index.str.split("_").str[0]).nunique() == 1).all()


@pytest.mark.filterwarnings("ignore::mlstrat_weka.InputWarning")
def test_the_four_copies_of_voc100_agree_image_by_image(unpacked):
    names = "coco_format_v1/instances_default.json yolo_format pascalvoc_format imagenet_format"
    boxes = []
    for name in names.split():
        data = ms.load(unpacked / "voc100" / name)
        labels, ids = data.labels, data.own_ids()
        cells = zip(labels.entry_rows(), labels.indices, labels.amounts, strict=True)
        boxes.append({(ids[row], labels.names[label]): count for row, label, count in cells})
        assert labels.shape == (100, 20)
    # Only one of them marks boxes as difficult.
    without_difficult = boxes.pop(2)
    assert sum(without_difficult.values()) == 235
    assert all(count <= boxes[0][cell] for cell, count in without_difficult.items())
    assert all(one == boxes[0] for one in boxes)
    assert sum(boxes[0].values()) == 273
    assert sum(count for (_, name), count in boxes[0].items() if name == "person") == 91


@pytest.mark.filterwarnings("ignore::mlstrat_weka.InputWarning")
@pytest.mark.parametrize(
    ("pattern", "images", "boxes"),
    [("chess-coco/*/*.json", 289, 2870), ("robots-yolo", 2399, 4929)],
)
def test_real_sets_are_exact_in_boxes_and_nearly_in_images(unpacked, pattern, images, boxes):
    data = ms.load(sorted(unpacked.glob(pattern)))
    assert (len(data.labels), data.labels.totals.sum()) == (images, boxes)
    for seed in range(5):
        split = ms.stratify(data, (80, 10, 10), seed=seed)
        assert split.quality.exact
        presence = ms.Split.from_assignment(data.labels.toarray(), split.assignment, (80, 10, 10))
        assert presence.quality.misplaced <= 2
