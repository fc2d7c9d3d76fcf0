import json
from collections import Counter

import pytest
from pycocotools.coco import COCO

import mlstrat_weka as ms
from tests.formats.detection.sets import BOXES, boxes_in, coco, write, write_coco

PARTS = ("--proportions", "train=80,val=10,test=10")


def parts_in(folder):
    paths = sorted(set(folder.glob("*.json")) - {folder / "report.json"})
    return [json.loads(path.read_text("utf-8")) for path in paths]


def boxes_by_name(documents):
    """Every annotation without its ids, under the names of its image and its class."""
    found = Counter()
    for document in documents:
        index = COCO()
        index.dataset = document
        index.createIndex()
        for image in index.imgs.values():
            found[image["file_name"]] += 1
            for box in index.loadAnns(index.getAnnIds(imgIds=[image["id"]])):
                name = index.cats[box["category_id"]]["name"]
                found[image["file_name"], name, str(box["bbox"])] += 1
    return found


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_it_is_known_by_its_content(tmp_path, indent):
    assert boxes_in(ms.load(write_coco(tmp_path / "set.json", indent=indent))) == BOXES


def test_json_lines_with_the_same_keys_are_not_taken_for_it(tmp_path):
    line = json.dumps({"images": ["a"], "annotations": [], "categories": ["b"]})
    with pytest.raises(ms.InputError, match="--labels"):
        ms.load(write(tmp_path / "rows.json", f"{line}\n\n{line}\n"))


def test_every_entry_lands_unchanged_in_the_part_of_its_image(mlstrat, tmp_path):
    source, whole = write_coco(tmp_path / "set.json"), coco()
    assert mlstrat("split", source, *PARTS, "--out", tmp_path / "out")[0] == 0
    assert len(COCO(tmp_path / "out" / "set-val.json").imgs) == 6
    parts = parts_in(tmp_path / "out")
    for key in "images", "annotations", "captions":
        entries = [entry for part in parts for entry in part[key]]
        assert sorted(entries, key=whole[key].index) == whole[key]
    for part in parts:
        assert list(part) == list(whole)
        assert all(part[key] == whole[key] for key in ("info", "categories", "licenses"))
        ids = {image["id"] for image in part["images"]}
        assert {entry["image_id"] for entry in part["annotations"] + part["captions"]} == ids


def test_files_whose_ids_mean_other_things_are_joined_by_name(mlstrat, tmp_path):
    first, second = coco(list(BOXES)[:40]), coco(list(BOXES)[40:])
    for entry in second["categories"] + second["annotations"]:
        field = "id" if "name" in entry else "category_id"
        entry[field] = 30 - entry[field]
    files = [write_coco(tmp_path / f"set-{n}.json", one) for n, one in enumerate([first, second])]
    status, _, errors = mlstrat("split", *files, *PARTS, "--out", tmp_path / "out")
    assert (status, "different annotations, categories, images" in errors) == (0, True)
    parts = parts_in(tmp_path / "out")
    assert boxes_by_name(parts) == boxes_by_name([first, second])
    for part in parts:
        names = {image["id"]: image["file_name"] for image in part["images"]}
        assert {entry["image_id"]: entry["text"] for entry in part["captions"]} == names
        assert part["licenses"] == [{"id": 1}]


def test_repeated_annotation_ids_and_class_names_lose_nothing(tmp_path):
    document = coco()
    document["categories"].insert(0, {"id": -1, "name": "dog"})
    for annotation in document["annotations"]:
        annotation["id"] = 1
    data = ms.load(write_coco(tmp_path / "set.json", document))
    assert data.labels.names == ("dog (class 0)", "cat", "dog", "no", "unused")
    assert boxes_in(data) == BOXES


@pytest.mark.parametrize(
    ("key", "field", "value", "message"),
    [
        ("annotations", "image_id", 999, r"annotations\[3\] has the image_id 999, which the file"),
        ("annotations", "image_id", [1], r"annotations\[3\] has the image_id \[1\]"),
        ("annotations", "category_id", 7, r"annotations\[3\] has the category_id 7, which"),
        ("annotations", "category_id", None, r"annotations\[3\] has no category_id"),
        ("captions", "image_id", 999, r"captions\[3\] has the image_id 999"),
        ("images", "id", 1, r"the id 1 of images\[3\] is not its own"),
        ("categories", "id", None, r"categories\[3\] has no id"),
    ],
)
def test_a_faulty_entry_is_named(tmp_path, key, field, value, message):
    document = coco()
    document[key][3][field] = value
    if value is None:
        del document[key][3][field]
    with pytest.raises(ms.InputError, match=rf"set\.json: {message}"):
        ms.load(write_coco(tmp_path / "set.json", document))


def test_a_file_that_is_cut_off_or_incomplete_says_so(tmp_path):
    with pytest.raises(ms.InputError, match=r"line \d+, column \d+: this is not valid JSON"):
        ms.load(write(tmp_path / "cut.json", json.dumps(coco(), indent=1)[:5000]))
    with pytest.raises(ms.InputError, match="nesting too deep"):
        ms.load(write(tmp_path / "deep.json", '{"images": ' + "[" * 100_000))
    with pytest.raises(ms.InputError, match="no list of annotations"):
        ms.load(write_coco(tmp_path / "set.json", coco() | {"annotations": None}))


def test_the_chess_set_is_exact_and_whole(mlstrat, unpacked, tmp_path):
    files = sorted(unpacked.glob("chess-coco/*/*.json"))
    status, output, _ = mlstrat("split", *files, *PARTS, "--out", tmp_path, "--json")
    assert (status, json.loads(output)["quality"]["exact"]) == (0, True)
    before = boxes_by_name(json.loads(file.read_text("utf-8")) for file in files)
    assert boxes_by_name(parts_in(tmp_path)) == before
    assert before.total() == 289 + 2870
