import json

import pytest

import mlstrat_weka as ms
from tests.formats.detection.sets import BOXES, boxes_in, write, write_voc

STEMS = [image.removesuffix(".png") for image in BOXES]


def test_parts_of_objects_and_the_filename_inside_do_not_count(tmp_path):
    assert boxes_in(ms.load(write_voc(tmp_path))) == BOXES
    with_boxes = {image: boxes for image, boxes in BOXES.items() if any(boxes)}
    assert boxes_in(ms.load(tmp_path / "Annotations")) == with_boxes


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
