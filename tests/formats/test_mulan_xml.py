"""Which attributes are the labels: by an XML file, by MEKA's option, or by the user's choice."""

import bz2
import gzip
import lzma

import pytest

import mlstrat_weka as ms
from mlstrat_weka.data import limits
from tests.formats.samples import flat_xml, label_xml

FILTER = "-weka.filters.unsupervised.attribute."


def arff(relation="x"):
    attributes = "".join(f"@attribute {name} {{0,1}}\n" for name in "abcde")
    return f"@relation '{relation}'\n{attributes}@data\n1,0,1,0,1\n0,1,1,0,0\n"


def names(*arguments):
    return "".join(ms.load(*arguments).labels.names)


@pytest.mark.parametrize("name", ["x.arff", "x-train.arff", "X-sparse.arff", "other.arff"])
def test_the_one_xml_that_fits_is_found_under_any_name(write, name):
    write("x.xml", flat_xml("d", "e"))
    write("unfit.xml", flat_xml("d", "z"))
    write("pom.xml", "<project/>")
    write("broken.xml", "<labels")
    assert names(write(name, arff())) == "de"


def test_two_that_fit_need_a_choice_unless_one_has_the_same_name(write):
    one, _ = write("one.xml", flat_xml("a", "b")), write("two.xml", flat_xml("d", "e"))
    path = write("x.arff", arff("x: -C 1"))
    with pytest.raises(ms.InputError, match=r"one\.xml, two\.xml\. Choose one with --labels"):
        ms.load(path)
    assert names(path, one) == names(path, str(one)) == "ab"
    assert names(write("two.arff", arff())) == "de"


def test_with_nothing_to_go_by_it_asks_and_tells_of_a_near_miss(write):
    write("x.xml", flat_xml("a", "z"))
    with pytest.raises(ms.InputError, match=r"lacks: 'z'.*--labels"):
        ms.load(write("x-train.arff", arff()))


@pytest.mark.parametrize("name", ["x.arff", "x-fold0.arff"])
def test_the_xml_wins_over_mekas_option_and_a_warning_says_what_meka_would_do(write, name):
    write("x.xml", flat_xml("d", "e"))
    with pytest.warns(UserWarning, match="-C 2. MEKA would learn a, b instead") as seen:
        assert names(write(name, arff("x: -C 2"))) == "de"
    assert "--labels" not in str(seen[0].message)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("labels", [None, -2, "e,d"])
def test_a_relation_name_that_agrees_gives_no_warning(write, labels):
    write("x.xml", flat_xml("e", "d"))
    assert names(write("x.arff", arff("x: -C -2")), labels) == "de"


def test_an_xml_of_an_unrelated_name_wins_with_a_warning(write):
    write("colours.xml", flat_xml("d", "e"))
    with pytest.warns(UserWarning, match="disagrees with its -C 2.*--labels 2"):
        assert names(write("x.arff", arff("x: -C 2"))) == "de"


def test_labels_come_in_the_arffs_order(write):
    write("x.xml", flat_xml("e", "a", "c"))
    assert names(write("x.arff", arff())) == "ace"


def test_nested_labels_all_count_and_the_output_keeps_the_hierarchy(write, mlstrat, tmp_path):
    xml = write(
        "tree.xml", label_xml('<label name="c"><label name="a"><label name="e"/></label></label>')
    )
    path = write("x.arff", arff())
    assert names(path) == "ace"
    assert ms.load(path).table().label_parents == {"a": "c", "e": "a"}
    assert mlstrat("split", path, "--folds", 2, "--out", tmp_path / "out")[0] == 0
    assert (tmp_path / "out" / "x.xml").read_bytes() == xml.read_bytes()


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ("x: -C 2", "ab"),
        ("x: -C -2", "de"),
        ("x:-c 3", "abc"),
        ("x: -split-percentage 50 -C -1 -R", "e"),
        (f"x: -C 2{FILTER}Remove-R3-45,last{FILTER}StringToWordVector-R3", "ab"),
        (f"x: -C -2{FILTER}Normalize-S1.0-T0.0", "de"),
        ("x: -C 2-weka.filters.unsupervised.instance.Randomize-S42", "ab"),
        (f"x{FILTER}AddID-Cfirst-NID: -C 2", "ab"),
    ],
)
def test_mekas_option(write, relation, expected):
    assert names(write("x.arff", arff(relation))) == expected


def test_the_users_choice_wins_over_both(write):
    write("x.xml", flat_xml("d", "e"))
    with pytest.warns(UserWarning, match="your choice, which disagrees with its -C 2"):
        assert names(write("x.arff", arff("x: -C 2")), "b:d") == "bcd"


@pytest.mark.parametrize(
    ("xml", "problem"),
    [
        (flat_xml("a", "snow"), "lacks: 'snow'"),
        (
            label_xml('<label name="b"><label name="a"/></label><label name="a"/>'),
            "'a' is named twice",
        ),
        (flat_xml(), "names no labels"),
        (label_xml("<label/>"), "a label has no name"),
        (label_xml('<lable name="a"/>'), "found 'lable'"),
        (flat_xml("a")[:-5], "not well-formed.*line 2"),
        (flat_xml("a").replace("utf-8", "klingon"), "encoding"),
        (label_xml("".join(f'<label name="{i}">' for i in range(10**5))), "deeper than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_xml_of_the_same_name_is_refused(write, xml, problem):
    write("x.xml", xml)
    with pytest.raises(ms.InputError, match=rf"x\.xml.*{problem}"):
        ms.load(write("x.arff", arff("x: -C 2")))


@pytest.mark.parametrize(
    "xml",
    [
        flat_xml("a", "b", "a"),
        label_xml('<label name="a"><label name="b"/><label name="b"/></label>'),
        flat_xml("a", "b").replace("<labels", "<!DOCTYPE labels>\n<labels"),
        flat_xml("a", "b").replace("<labels", "<!DOCTYPE labels [<!ELEMENT labels ANY>]><labels"),
    ],
)
def test_a_plain_doctype_and_a_label_repeated_in_one_place_are_read_as_in_mulan(write, xml):
    assert names(write("x.arff", arff()), write("x.xml", xml)) == "ab"


def test_an_xml_beyond_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "XML_BYTES", 50)
    with pytest.raises(ms.InputError, match="larger than the limit"):
        ms.load(write("x.arff", arff()), write("x.xml", flat_xml("a")))


@pytest.mark.parametrize("entity", ['"a"', 'SYSTEM "{}"'])
def test_entities_are_never_expanded(write, entity):
    definition = entity.format(write("name.txt", "a").as_uri())
    xml = f'<!DOCTYPE labels [<!ENTITY n {definition}>]><labels><label name="&n;"/></labels>'
    with pytest.raises(ms.InputError, match="entities, which are never expanded"):
        ms.load(write("x.arff", arff()), write("x.xml", xml))


def test_an_outside_definition_is_never_read(write):
    dtd = write("labels.dtd", '<!ATTLIST label name CDATA "a">')
    xml = f'<!DOCTYPE labels SYSTEM "{dtd.as_uri()}"><labels><label/></labels>'
    with pytest.raises(ms.InputError, match=r"never expanded|has no name"):
        ms.load(write("x.arff", arff()), write("x.xml", xml))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_xml_from_notepad(write, encoding):
    xml = flat_xml("a", "b").replace("utf-8", encoding.removesuffix("-sig")).replace("\n", "\r\n")
    assert names(write("x.arff", arff()), write("x.XML", xml.encode(encoding))) == "ab"


@pytest.mark.filterwarnings("ignore:.*MEKA would learn")
@pytest.mark.parametrize(
    "option",
    [
        f"-C 2{FILTER}AddID-Cfirst-NID",
        f"-C 2 -I 0{FILTER}Normalize-S1.0{FILTER}Reorder-R5,1-4",
        f"-C 2{FILTER}Remove-R4,2",
        f"-C 2{FILTER}Remove-R4,first",
        f"-C 2{FILTER}Remove-V-R3-7",
        f"-C -2{FILTER}Remove-Rlast",
        f"-C -2{FILTER}StringToWordVector-R1",
        "-C 2-weka.filters.supervised.attribute.AttributeSelection-Eweka.attributeSelection",
    ],
)
def test_mekas_option_is_refused_after_a_filter_that_may_have_moved_the_labels(write, option):
    path = write("x.arff", arff(f"x: {option}"))
    with pytest.raises(ms.InputError, match=r"may have moved\. Name them with --labels"):
        ms.load(path)
    assert names(path, "b,c") == "bc"
    write("x.xml", flat_xml("b", "c"))
    assert names(path) == "bc"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_a_compressed_xml_file_is_found_or_named(write, mlstrat, tmp_path, suffix, module):
    xml = write(f"x.xml.{suffix}", module.compress(flat_xml("d", "e").encode()))
    write("other.xml", flat_xml("a", "b"))
    write("x.xml.bak", flat_xml("a", "c"))
    path = write(f"x.arff.{suffix}", module.compress(arff().encode()))
    assert names(path) == names(path, xml) == names(path, str(xml)) == "de"
    assert mlstrat("split", path, "--folds", 2, "--out", tmp_path / "out")[0] == 0
    assert (tmp_path / "out/x.xml").read_text() == flat_xml("d", "e")


def test_a_compressed_xml_file_that_is_cut_or_too_large_is_refused(write, monkeypatch):
    packed = gzip.compress((flat_xml("d", "e") + " " * 10_000).encode())
    path = write("x.arff", arff())
    with pytest.raises(ms.InputError, match=r"cannot read .*cut\.xml\.gz"):
        ms.load(path, write("cut.xml.gz", packed[:-12]))
    monkeypatch.setattr(limits, "XML_BYTES", 5_000)
    with pytest.raises(ms.InputError, match="larger than the limit"):
        ms.load(path, write("large.xml.gz", packed))
