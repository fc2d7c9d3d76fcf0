import gzip
import json
from collections import Counter

import pytest
from pycocotools.coco import COCO

import mlstrat_weka as ms
from tests.formats.detection.sets import BOXES, boxes_in, coco, write, write_coco

PARTS = ("--proportions", "train=80,val=10,test=10")


def parts_in(folder):
    paths = sorted(folder.glob("*-*.json"))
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


def with_videos(images, name="clip"):
    """Three frames to a video. The ids of videos and licences start at 1."""
    document = coco(images)
    for number, image in enumerate(document["images"]):
        image |= {"video_id": 1 + number // 3, "license": 1, "light": ["day", "night"][number % 2]}
    document["videos"] = [{"id": n + 1, "name": f"{name}{n}"} for n in range(len(images) // 3)]
    document["licenses"] = [{"id": 1, "name": name}]
    return document


def test_each_video_stays_whole_and_check_finds_one_that_is_not(mlstrat, tmp_path):
    source = write_coco(tmp_path / "set.json", with_videos(BOXES))
    for flags, status in ((), 0), (["--independent"], 3):
        out = tmp_path / f"out{status}"
        assert mlstrat("split", source, *PARTS, *flags, "--out", out)[0] == 0
        videos = [{image["video_id"] for image in part["images"]} for part in parts_in(out)]
        assert (sum(map(len, videos)) == 20) == (status == 0)
        assert mlstrat("check", *out.glob("set-*.json"), "--strict")[0] == status


def test_any_key_of_the_images_is_a_column(tmp_path):
    data = ms.load(write_coco(tmp_path / "set.json", with_videos(BOXES)))
    light = data.column("light")
    grouped = ms.stratify(data, 2, groups="light", independent=True)
    assert [len(set(light[rows])) for rows in grouped.parts()] == [1, 1]
    balanced = ms.stratify(data, 3, balance="light", independent=True)
    assert [sum(light[rows] == "day") for rows in balanced.parts()] == [10, 10, 10]


def test_each_image_keeps_its_own_video_and_licence_when_files_reuse_ids(mlstrat, tmp_path):
    def sources(documents):
        found = {}
        for document in documents:
            videos = {video["id"]: video["name"] for video in document["videos"]}
            licenses = {one["id"]: one["name"] for one in document["licenses"]}
            assert (len(videos), len(licenses)) == tuple(
                len(document[key]) for key in ("videos", "licenses")
            )
            for image in document["images"]:
                found[image["file_name"]] = videos[image["video_id"]], licenses[image["license"]]
        return found

    images = list(BOXES)
    thirds = [
        with_videos(images[:21]),
        with_videos(images[21:42], "b"),
        with_videos(images[42:], "b"),
    ]
    files = [write_coco(tmp_path / f"set-{n}.json", one) for n, one in enumerate(thirds)]
    assert mlstrat("split", *files, *PARTS, "--out", tmp_path / "out")[0] == 0
    parts = parts_in(tmp_path / "out")
    assert sources(parts) == sources(thirds)
    assert (len(parts[0]["videos"]), len(parts[0]["licenses"])) == (14, 2)


def test_panoptic_segments_count_as_boxes_also_in_a_packed_file(mlstrat, tmp_path):
    document = coco()
    segments = {image["id"]: [] for image in document["images"]}
    for box in document["annotations"]:
        segments[box.pop("image_id")].append(box)
    document["annotations"] = [{"image_id": n, "segments_info": s} for n, s in segments.items()]
    source = tmp_path / "set.json.gz"
    source.write_bytes(gzip.compress(json.dumps(document).encode()))
    assert boxes_in(ms.load(source)) == BOXES
    assert mlstrat("split", source, *PARTS, "--out", tmp_path / "out")[0] == 0
    files = [tmp_path / "out" / f"set-{part}.json" for part in ("train", "val", "test")]
    assert boxes_in(ms.load(files)) == BOXES


@pytest.mark.parametrize("annotations", [{}, {"annotations": []}])
def test_a_file_whose_annotations_are_withheld_gives_no_rows(tmp_path, annotations):
    withheld = {"images": [{"id": 1, "file_name": "x.jpg"}], "categories": []} | annotations
    files = [write_coco(tmp_path / "test-dev.json", withheld), write_coco(tmp_path / "train.json")]
    with pytest.warns(ms.InputWarning, match="in no part: 1 of the images, such as x.jpg"):
        data = ms.load(files)
    assert boxes_in(data) == BOXES


def test_a_folder_with_a_damaged_file_or_two_files_for_a_part_is_refused(tmp_path):
    write_coco(tmp_path / "train" / "instances.json")
    write(tmp_path / "valid" / "instances.json", "")
    with pytest.raises(ms.InputError, match=r"valid.instances\.json is not a COCO file"):
        ms.load(tmp_path)
    write_coco(tmp_path / "train" / "keypoints.json")
    with pytest.raises(ms.InputError, match="more than one COCO file"):
        ms.load(tmp_path)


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
