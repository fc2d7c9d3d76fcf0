"""Every doubt names its way out, and following it gives the right labels and no further doubt."""

import re
import warnings

import pytest

import mlstrat_weka as ms
from tests.formats.samples import label_columns
from tests.formats.test_declared import column as with_cells
from tests.formats.test_declared import load
from tests.formats.test_other_tools import HEADERLESS, IDS, PLACES

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = {"fog": [1, 0, 1, 0], "hill": [1, 1, 0, 0], "sun": [0, 1, 1, 1]}
JOINED = ["fog hill", "hill sun", "fog sun", "sun"]
COUNTS = "id,a,b\n1,3,0\n2,1,2\n3,0,2\n"
HINT = re.compile(
    r"""--(?:(?:tag-\w+|positive) (?:'[^']*'|"[^"]*")|(?:label-format|missing) \w+"""
    r"|delimiter (?:\w+|' ')|counts|no-header)"
)


def follow(path, flags, choice=0):
    """As a user would: add an option that the first message names, until there is no message.

    Returns the labels, and the options that were suggested on the way.
    """
    suggested = []
    for _ in range(4):
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            try:
                data, messages = load(path, flags), []
            except ms.InputError as error:
                messages = [error]
        if not (messages := [*messages, *(warning.message for warning in seen)]):
            assert suggested
            return label_columns(data), suggested
        hints = HINT.findall(str(messages[0]))
        flags, choice, suggested = f"{flags} {hints[choice]}", 0, suggested + hints
    raise AssertionError(messages)


def classes(*cells):
    return {f"y={cell}": [int(other == cell) for other in cells] for cell in cells}


def tags(*rows):
    return {tag: [int(tag in row) for row in rows] for row in rows for tag in row}


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        *(
            (with_cells(*(c.replace(" ", s) for c in JOINED)), "--labels y", WORDS)
            for s in "|;, /+>\t\n"
        ),
        (with_cells(*(c.replace(" ", ", ") for c in JOINED)), "--labels y", WORDS),
        (with_cells("3_12", "12", "3", "3_40"), "--labels y", IDS | {"3": [1, 0, 1, 1]}),
        (with_cells("3 12", "12", "3", "3 40"), "--labels y", IDS | {"3": [1, 0, 1, 1]}),
        (with_cells("1,1,0", "0,1,0", "0,0,0", "1,0,1"), "--labels y", PLACES),
        (with_cells("1 1 0", "0 1 0", "0 0 0", "1 0 1"), "--labels y", PLACES),
        (with_cells("[1, 1, 0]", "[0, 1, 0]", "", "[1, 0, 1]"), "--labels y", PLACES),
        (with_cells("3|12", "12", "NA", "3|40"), "--labels y", IDS),
        ("p,1,0\nq,1,1\n", "--labels -2", {"2": [1, 1], "3": [0, 1]}),
        (
            HEADERLESS.replace("\t", ";"),
            "--labels 2-2",
            {"2": [0, 1, 0], "5": [0, 1, 1], "7": [1, 0, 0]},
        ),
        (with_cells("1,0", "1", "0"), "--labels y", {"0": [1, 0, 1], "1": [1, 1, 0]}),
        (
            with_cells("fog hill sun", "hill sun", "sun rain"),
            "--labels y",
            {"fog": [1, 0, 0], "hill": [1, 1, 0], "rain": [0, 0, 1], "sun": [1, 1, 1]},
        ),
        ('"a" "b"\n"1" 1 0\n"2" 1 1\n', "--labels a,b", {"a": [1, 1], "b": [0, 1]}),
        (
            "3,12\n12\n3,40\n",
            "--no-header --labels 1-1 --tag-separator ,",
            {"3": [1, 0, 1], "12": [1, 1, 0], "40": [0, 0, 1]},
        ),
        (COUNTS, "--labels a,b", {"a": [1, 1, 0], "b": [0, 1, 1]}),
        (
            "id,p,q,r\na,3,12,\nb,12,,\nc,40,,\nd,40,3,12\n",
            "--labels p:r",
            IDS | {"12": [1, 1, 0, 1], "40": [0, 0, 1, 1]},
        ),
        (
            "p,q\nfog,hill\nsun,hill\nsun,fog\nsun,sun2\n",
            "--labels p,q",
            WORDS | {"sun2": [0, 0, 0, 1]},
        ),
        ("id,y\n1,fog,hill\n2,hill,sun\n3,fog,sun\n4,sun\n", "--labels y", WORDS),
        ("id  a  b\np   1  0\nq   1  1\n", "--labels a,b", {"a": [1, 1], "b": [0, 1]}),
        ("a,b\nx,\nX,x\n", "--labels a,b", {"a": [1, 1], "b": [0, 1]}),
        ("n,a\n1,x\n2,\n", "--labels a", {"a": [1, 0]}),
        ("a,b\nOn,Out\nOn,On\n", "--labels a,b", {"a": [1, 1], "b": [0, 1]}),
        (with_cells("110", "010", "000", "101"), "--labels y", PLACES),
        (with_cells("[0]", "[1]"), "--labels y", {"0": [0, 1]}),
        (with_cells("[0, 1]", "[0, 1]"), "--labels y", {"0": [1, 1], "1": [1, 1]}),
        (with_cells("[0]", "[2]"), "--labels y --counts", tags("0", "2")),
        (with_cells("[1, 0]", "[0]", "[1]"), "--labels y", tags("10", "0", "1")),
        (with_cells("{4.5}", "{4.50}"), "--labels y", tags(["4.5"], ["4.50"])),
        (with_cells("0389", "389", "401"), "--labels y", classes("0389", "389", "401")),
        (
            with_cells("0", "1", "None", "None"),
            "--labels y",
            {"y=0": [1, 0, 0, 0], "y=1": [0, 1, 0, 0], "y=None": [0, 0, 1, 1]},
        ),
        (with_cells("0", "1", "maybe"), "--labels y", classes("0", "1", "maybe")),
        (with_cells("1", "0", "yes"), "--labels y", classes("1", "0", "yes")),
        (with_cells("4", "7", "9"), "--labels y", classes("4", "7", "9")),
        (with_cells("0.5", "2.25"), "--labels y", classes("0.5", "2.25")),
        (with_cells("EU|NA", "NA"), "--labels y", tags(["EU", "NA"], ["NA"])),
        (with_cells("a|b", "b"), "--labels y --tag-separator ';'", tags("ab", "b")),
        (with_cells("a|b", "A"), "--labels y", tags("ab", "A")),
        ("p,q\n['a'],['b']\n['b'],[]\n", "--labels p,q", tags("ab", "b")),
        ("p,q\na|c,b\nb,\n", "--labels p,q --tag-separator '|'", tags("abc", "b")),
        (with_cells({"a": 1, "b": 0}, {"b": 1}), "--labels y", tags("a", "b")),
        (
            with_cells("p (q, r), s", "s, t [u, v]"),
            "--labels y",
            tags(["p (q, r)", "s"], ["s", "t [u, v]"]),
        ),
    ],
)
def test_following_the_first_hint(write, text, flags, expected):
    assert follow(write("x.csv", text), flags)[0] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Doe, J", "Roe, R"], classes("Doe, J", "Roe, R")),
        (["401.9", "250.0"], classes("401.9", "250.0")),
        ([{"GO:1": 9.0, "GO:2": 0.0}, {"GO:2": 1}], tags(["GO:1", "GO:2"], ["GO:2"])),
        (['{"a b": 1, "c": 0}', '{"c": 0}'], tags(["a b", "c"], ["c"])),
        ([{"a": 1, "it's": 0}, {"a": 0}], tags(["a", "it's"], ["a"])),
        (["{a=1, c=0}", "{c=0}"], tags("ac", "c")),
    ],
)
def test_following_the_second_hint(write, cells, expected):
    assert follow(write("x.csv", with_cells(*cells)), "--labels y", choice=1)[0] == expected


@pytest.mark.parametrize("form", ["<http://x.org/s/{}>", "http://x.org/s#{}", "GO:000{}", "/m/{}"])
def test_no_hint_cuts_an_address_or_an_id(write, form):
    rows = [[form.format(n) for n in row] for row in ("12", "2", "31", "2")]
    labels, suggested = follow(write("x.csv", with_cells(*map(" ".join, rows))), "--labels y")
    assert labels == tags(*rows)
    assert [hint for hint in suggested if "separator" in hint] == ["--tag-separator ' '"]
    alone = [form.format(n) for n in "1234"] + ["other"]
    labels, suggested = follow(write("x.csv", with_cells(*alone)), "--labels y")
    assert (labels, suggested) == (classes(*alone), ["--label-format classes"])


@pytest.mark.parametrize("flags", ["", "--missing negative"])
def test_no_hint_takes_slots_for_counts(write, flags):
    path = write("x.csv", "p,q\n5,\n1,5\n2,7\n")
    assert "--counts" not in follow(path, f"--labels p,q {flags}")[1]


@pytest.mark.parametrize("row", ["one, two,1,0", "one,1", "cut"])
def test_no_hint_takes_a_broken_row_of_binary_labels_for_slots(write, row):
    with pytest.raises(ms.InputError, match="line 3: the row has") as refusal:
        ms.load(write("x.csv", f"text,a,b\nfine,0,1\n{row}\n"), "a,b")
    assert "slots" not in str(refusal.value)


def test_slots_to_which_pandas_added_a_decimal_point(write):
    path = write("x.csv", "p,q\n5,\n1,5.0\n")
    with pytest.warns(ms.InputWarning, match=r"'5' and '5\.0'") as seen:
        ms.load(path, "p,q", label_format="slots")
    hint = HINT.search(str(seen[0].message))[0]
    assert label_columns(load(path, f"--labels p,q {hint}")) == tags("5", "15")


def test_following_the_other_suggestions(write):
    numbered = write("x.csv", "x,0,1\n5,1,0\n6,1,1\n")
    with pytest.raises(ms.InputError, match=r"--header-row 1"):
        ms.load(numbered, -2)
    assert label_columns(ms.load(numbered, -2, header_row=1)) == {"0": [1, 1], "1": [0, 1]}

    with pytest.raises(ms.InputError, match="Write '2,' for the column"):
        ms.load(path := write("y.csv", "p,1,0\nq,1,1\n"), "2", no_header=True)
    assert label_columns(ms.load(path, "2,", no_header=True)) == {"2": [1, 1]}

    with pytest.raises(ms.InputError, match=r"put one ',' at the start of the header"):
        ms.load(write("r.csv", rows := "n,p\n1,5,1\n2,6,0\n"), "p")
    assert label_columns(ms.load(write("r.csv", f",{rows}"), "p")) == {"p": [1, 0]}
