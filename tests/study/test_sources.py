import pytest

from mlstrat_weka.errors import InputError
from mlstrat_weka.study.protocol import Settings
from mlstrat_weka.study.sources import locate, make_subjects, thesis_sets
from tests.real_data import THESIS_SETS
from tests.study.made_up import subject


@pytest.mark.parametrize(
    ("word", "name", "files", "xml"),
    [
        ("scene", "scene", ["scene-train.arff", "scene-test.arff"], "scene.xml"),
        ("scene", "scene", ["scene.arff"], None),
        ("Corel5K", "corel5k", ["corel5k/Corel5k-sparse.arff"], "corel5k/Corel5k.xml"),
        ("imageclef2011", "ImageCLEF2011", ["imageclef2011.arff"], None),
        ("birds", "birds", ["birds-train.arff", "birds-test.arff"], "birds.xml"),
    ],
)
def test_a_name_finds_its_files(tmp_path, word, name, files, xml):
    for file in filter(None, [*files, xml]):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    assert locate(word, tmp_path) == (name, [tmp_path / f for f in files], xml and tmp_path / xml)


def test_files_may_be_named_and_may_have_signs_in_their_names(tmp_path):
    odd = tmp_path / "a=b,c.arff"
    odd.touch()
    assert locate(str(odd), None) == locate(odd.name, tmp_path) == (None, [odd], None)
    assert locate(f"MediaMill={odd}", None) == ("mediamill", [odd], None)
    assert [file.name for file in locate("mine=a.csv,b.csv", None).files] == ["a.csv", "b.csv"]


def test_the_three_other_sets_join_when_they_are_supplied(tmp_path):
    assert set(thesis_sets(None)) == set(thesis_sets(tmp_path)) == set(THESIS_SETS)
    (tmp_path / "mediamill.arff").touch()
    assert set(thesis_sets(tmp_path)) == {*THESIS_SETS, "mediamill"}


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([], [78, None]),
        (["30"], [30, 30]),
        (["Mine=0.25", "curve"], [None, 27]),
        (["mine=40"], [78, 40]),
    ],
)
def test_a_size_is_the_users_or_the_thesiss_or_the_curves(sizes, expected):
    data = subject("").data
    subjects = make_subjects([("emotions", data), ("mine", data)], sizes, Settings())
    assert [found.size for found in subjects] == expected


@pytest.mark.parametrize(
    ("names", "sizes", "message"),
    [
        (["a", "A"], [], "two data sets are named 'a'"),
        (["caf\udce9"], [], "cannot be printed"),
        (["a"], ["b=3"], "--size names 'b'"),
        (["a"], ["-3"], "not '-3'"),
        (["a"], ["0"], "at least one row"),
        (["a"], ["108"], "fewer than the 108"),
        (["mediamill"], [], r"2,940 rows \(from the thesis\)"),
    ],
)
def test_a_wrong_size_or_name_is_refused(names, sizes, message):
    with pytest.raises(InputError, match=message):
        make_subjects([(name, subject("").data) for name in names], sizes, Settings())
