import pytest

from mlstrat_weka.datasets.locating import locate, thesis_sets
from tests.real_data import THESIS_SETS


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
