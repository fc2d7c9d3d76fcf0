import json
import pickle

import pytest

import mlstrat_weka as ms
from tests.formats.detection.sets import BOXES, boxes_in, write, write_voc

STEMS = [image.removesuffix(".png") for image in BOXES]


def test_parts_of_objects_and_the_filename_inside_do_not_count(tmp_path):
    assert boxes_in(ms.load(write_voc(tmp_path))) == BOXES
    assert boxes_in(ms.load(tmp_path / "Annotations")) == BOXES


def test_lists_written_into_the_set_are_its_parts(mlstrat, tmp_path):
    arguments = "--proportions", "train=80,val=10,test=10", "--out", tmp_path, "--json"
    made = json.loads(mlstrat("split", write_voc(tmp_path), *arguments)[1])
    lists = tmp_path / "ImageSets" / "Main"
    parts = [(lists / f"{name}.txt").read_text().split() for name in ("train", "val", "test")]
    assert [len(part) for part in parts] == [48, 6, 6]
    assert sorted(stem for part in parts for stem in part) == sorted(STEMS)

    write(lists / "trainval.txt", "\n".join(parts[0] + parts[1]))
    write(lists / "cat_train.txt", "".join(f"{stem} -1\n" for stem in parts[0]))
    status, output, _ = mlstrat("check", tmp_path, "--strict", "--json")
    assert (status, json.loads(output)["sizes"]) == (0, made["sizes"])

    write(lists / "test.txt", "\n".join([*parts[2], parts[0][0]]))
    assert mlstrat("check", tmp_path, "--strict")[0] == 3
    write(lists / "test.txt", f"{parts[2][0]}\nnobody")
    assert "test.txt, line 2: there is no image" in mlstrat("check", tmp_path)[2]


def write_lists(folder, **lists):
    for name, lines in lists.items():
        write(folder / "ImageSets" / "Main" / f"{name}.txt", "".join(f"{one}\n" for one in lines))


def lists_in(folder):
    files = (folder / "ImageSets" / "Main").iterdir()
    return {file.stem: file.read_text().splitlines() for file in files}


def write_published(folder):
    write_voc(folder)
    write_lists(folder, train=STEMS[:30], val=STEMS[30:45], trainval=STEMS[:45], test=STEMS[45:])
    write_lists(folder, dog_trainval=[f"{stem} -1" for stem in STEMS[:45]], minival=STEMS[30:33])
    write_lists(folder, night=STEMS[:5])
    return folder


def test_earlier_lists_follow_the_new_parts_or_go(mlstrat, tmp_path):
    before = lists_in(write_published(tmp_path))
    command = "split", tmp_path, "--proportions", "60,20,20", "--out", tmp_path
    status, _, errors = mlstrat(*command)
    assert (status, lists_in(tmp_path)) == (2, before)
    assert all(f"{name}.txt" in errors for name in before.keys() - {"night"})

    assert mlstrat(*command, "--force")[0] == 0
    lists = lists_in(tmp_path)
    assert lists.keys() == before.keys() - {"minival"} | {"validation"}
    assert (lists["val"], lists["night"]) == (lists["validation"], before["night"])
    assert sorted(lists["trainval"]) == sorted(lists["train"] + lists["val"])
    assert sorted(lists["trainval"] + lists["test"]) == sorted(STEMS)
    marks = dict.fromkeys(lists["trainval"], "-1")
    marks |= {stem: " 0" for stem in marks if "0_" in stem}
    marks |= {stem: " 1" for stem in marks if BOXES[f"{stem}.png"][1]}
    assert lists["dog_trainval"] == [f"{stem} {mark}" for stem, mark in marks.items()]
    assert mlstrat("check", tmp_path, "--strict")[0] == 0


def test_folds_leave_no_list_of_a_holdout_and_a_sample_leaves_all(mlstrat, tmp_path):
    before = lists_in(write_published(tmp_path))
    assert mlstrat("sample", tmp_path, "--size", 9, "--out", tmp_path, "--force")[0] == 0
    assert before.items() < lists_in(tmp_path).items()
    assert mlstrat("split", tmp_path, "--folds", 2, "--out", tmp_path, "--force")[0] == 0
    assert lists_in(tmp_path).keys() == {"fold0", "fold1", "night", "sample"}
    assert json.loads(mlstrat("check", tmp_path, "--strict", "--json")[1])["sizes"] == [30, 30]


@pytest.mark.parametrize(("name", "mark"), [("trainval", ""), ("cat_train", "  1")])
def test_check_finds_a_test_image_in_any_list_that_is_trained_on(mlstrat, tmp_path, name, mark):
    assert mlstrat("check", write_published(tmp_path), "--strict")[0] == 0
    write_lists(tmp_path, **{name: [stem + mark for stem in STEMS[:30] + STEMS[-2:]]})
    status, output, _ = mlstrat("check", tmp_path, "--strict", "--json")
    assert (status, json.loads(output)["leaks"]["ids"]) == (3, 2)


def test_a_listed_part_with_no_xml_file_is_not_annotated(tmp_path):
    write_lists(write_voc(tmp_path), train=STEMS[:40], val=STEMS[40:], test=["x", "y"])
    with pytest.warns(ms.InputWarning, match="in no part: 2 of the images"):
        assert ms.check(ms.load(tmp_path)).names == ("train", "val")
    write_lists(tmp_path, test=[f"JPEGImages/{image}" for image in BOXES])
    with pytest.raises(ms.InputError, match=r"test\.txt, line 1: there is no image"):
        ms.check(ms.load(tmp_path))


def test_a_part_beside_the_annotations_folder_is_not_passed_over(tmp_path):
    write_voc(write_voc(tmp_path) / "test", list(BOXES)[:2])
    with pytest.raises(ms.InputError, match="both in Annotations and in test"):
        ms.load(tmp_path)


def test_xml_is_read_in_the_encoding_that_it_declares_or_that_is_given(tmp_path):
    text = "<annotation><object><name>\u8682\u8681</name></object></annotation>"
    declared = f'<?xml version="1.0" encoding="gb2312"?>{text}'
    (tmp_path / "a.xml").write_bytes(declared.encode("gb2312"))
    (tmp_path / "b.xml").write_bytes(text.encode("utf-16"))
    assert ms.load(tmp_path).labels.names == ("\u8682\u8681",)
    (tmp_path / "c.xml").write_bytes(text.encode("gb2312"))
    with pytest.raises(ms.InputError, match=r"c\.xml is not utf-8 text.*--encoding"):
        ms.load(tmp_path)
    assert ms.load(tmp_path, encoding="gb2312").labels.totals.tolist() == [3]


def test_a_set_that_was_pickled_by_release_0_3_writes_its_lists(tmp_path):
    data = ms.load(write_published(tmp_path))
    source = data._source
    fields = "_stems", "_encoding", "_paths", "_ids", "labels"
    data._source = object.__new__(type(source))
    data._source.__setstate__({name: vars(source)[name] for name in fields} | {"_version": 1})
    data = pickle.loads(pickle.dumps(data))
    ms.write_parts(data, ms.stratify(data, (75, 25)), tmp_path, force=True)
    assert ms.check(data).sizes == (45, 15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<annotation>\n<object></annotation>", "cannot be read as XML: mismatched tag: line 2"),
        ("<annotation><object><name/></object></annotation>", "object 1 has no <name>"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><annotation>&e;</annotation>', "cannot be read as XML"),
        ("<labels/>", "is not a VOC annotation"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, text, message):
    write(write_voc(tmp_path) / "Annotations" / "bad.xml", text)
    with pytest.raises(ms.InputError, match=rf"bad\.xml:? {message}"):
        ms.load(tmp_path)
