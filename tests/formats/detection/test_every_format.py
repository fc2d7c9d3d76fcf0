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
