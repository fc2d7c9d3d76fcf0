"""One file, method and seed give one split, whichever way they come in."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.plugin import package
from mlstrat_weka.splitting.assignment import read_part_column
from mlstrat_weka.splitting.roles import Role, roles_of
from tests.plugin.helpers import JAVA_OPTIONS, java_command, write_data

COMPONENTS = ("mulan", "filter", "step", "meka")
PATIENT = np.arange(90) // 3 % 20
AGE = np.arange(90) * 7 % 53
SEX = np.array(["f", "m", "m"])[np.arange(90) // 2 % 3]
PLACED = np.where(np.arange(90) < 3, 2, -1)
COLUMNS = {
    "patient string": [f"'p {number}'" for number in PATIENT],
    "age numeric": AGE,
    "sex {m,f}": SEX,
    "placed numeric": ["?" if part < 0 else part for part in PLACED],
    "numbered {1,2,3}": ["?" if part < 0 else part + 1 for part in PLACED],
}


@pytest.fixture(scope="module")
def ask_java(programs, maven_jars, tmp_path_factory):
    """One JVM gives a component's split of a file, or the error."""
    command = java_command([programs, package.jar(), maven_jars / "meka" / "*"], "Folds")
    environment = os.environ | {
        "MLSTRAT_PYTHON": sys.executable,
        "JDK_JAVA_OPTIONS": JAVA_OPTIONS,
        "WEKA_HOME": str(tmp_path_factory.mktemp("weka")),
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=environment, **pipes) as jvm:

        def ask(component, arff, xml, parts, *options):
            request = [component, Path(arff).absolute(), Path(xml).absolute(), parts, *options]
            print(*request, sep="\t", file=jvm.stdin, flush=True)
            answer = jvm.stdout.readline()
            return json.loads(answer) if answer.startswith("[") else answer

        yield ask


@pytest.fixture
def by_cli(mlstrat):
    def split(arff, *flags):
        status, _, errors = mlstrat("split", arff, "--out", "out", "--seed", 5, *flags)
        assert status == 0, errors
        lines = Path("out/assignment.csv").read_text().splitlines()[1:]
        return [int(line.split(",")[1]) for line in lines]

    return split


@pytest.mark.parametrize(
    ("form", "method", "folds"),
    [
        ({}, "optimized", True),
        ({"sparse": True}, "hybrid", True),
        ({"values": "1,0", "sparse": True}, "optimized", False),
        ({"relation": "toy: -C -4"}, "iterative", True),
        ({"relation": "toy: -C 4", "labels_first": True, "values": "1,0"}, "pairwise", False),
    ],
    ids=["dense", "sparse", "{1,0} sparse", "-C -n", "-C n {1,0}"],
)
def test_every_form_of_file(ask_java, by_cli, form, method, folds):
    Y = write_data("my data.arff", **form)
    xml = Path("my data.labels")
    if "relation" not in form:
        xml = xml.rename("my data.xml")
    expected = ms.stratify(Y, 3 if folds else (0.7, 0.3), method=method, seed=5).assignment.tolist()

    parts = ["--folds", "3"] if folds else ["--proportions", "0.7,0.3"]
    assert by_cli("my data.arff", *parts, "--method", method) == expected
    for name in (name for name in COMPONENTS if folds or name != "step"):
        assert ask_java(name, "my data.arff", xml, 3 if folds else 70, "-M", method) == expected
        # The command's split again, with no Python, and checked against these labels.
        stored = ["-assignment", Path("out/assignment.csv").absolute(), "-python", "absent"]
        assert ask_java(name, "my data.arff", xml, 3 if folds else 70, *stored) == expected


@pytest.mark.parametrize(
    ("in_python", "flags", "in_java"),
    [
        ({"groups": PATIENT}, "--groups patient", "-groups patient"),
        ({"cover": True, "pairs": True}, "--cover --pairs", "-cover -pairs"),
        (
            {"groups": AGE, "effort": 0.001},
            "--groups age --effort 0.001",
            "-groups age -effort 0.001",
        ),
        (
            {"groups": AGE, "equal_chance": True},
            "--groups age --equal-chance",
            "-groups age -equal-chance",
        ),
        ({"fixed": PLACED}, "--fixed placed", "-fixed placed"),
        ({"fixed": PLACED}, "--fixed placed", "-fixed numbered"),
        ({"balance": {"age": AGE, "sex": SEX}}, "--balance age,sex", "-balance age,sex"),
    ],
    ids=lambda value: value if isinstance(value, str) and value[1] != "-" else "",
)
def test_every_option(ask_java, by_cli, in_python, flags, in_java):
    Y = write_data("my data.arff", relation="toy: -C -4", columns=COLUMNS)
    expected = ms.stratify(Y, 3, seed=5, **in_python).assignment.tolist()
    assert expected != ms.stratify(Y, 3, seed=5).assignment.tolist()

    assert by_cli("my data.arff", "--folds", 3, *flags.split()) == expected
    for name in COMPONENTS:
        assert ask_java(name, "my data.arff", "my data.labels", 3, *in_java.split()) == expected


@pytest.mark.parametrize(
    ("kind", "cells", "in_python", "flags", "in_java", "components"),
    [
        ("{1,0}", "00011?", {"missing": "unknown"}, "--missing unknown", "-missing-unknown", 4),
        # Mulan and MEKA have no learner for counts.
        ("numeric", "000129", {"counts": True}, "--counts", "-counts", 2),
    ],
    ids=["unknown", "counts"],
)
def test_other_kinds_of_label(ask_java, by_cli, kind, cells, in_python, flags, in_java, components):
    write_data("my data.arff")
    texts = np.random.default_rng(0).choice(list(cells), (90, 4))
    header = Path("my data.arff").read_text().split("@data")[0].replace("{0,1}", kind)
    rows = "".join(f"{row},{','.join(labels)}\n" for row, labels in enumerate(texts))
    Path("my data.arff").write_text(header.replace("toy", "toy: -C -4") + "@data\n" + rows)
    Y = np.where(texts == "?", "nan", texts).astype(float)
    expected = ms.stratify(Y, 3, seed=5, **in_python).assignment.tolist()

    assert by_cli("my data.arff", "--folds", 3, *flags.split()) == expected
    for name in ("filter", "step", "mulan", "meka")[:components]:
        assert ask_java(name, "my data.arff", "my data.labels", 3, in_java) == expected


@pytest.mark.parametrize(
    ("before", "within", "is_read"),
    [
        ("<!DOCTYPE labels>", "", True),
        ('<!DOCTYPE labels SYSTEM "absent.dtd">', "", True),
        ("<!DOCTYPE labels [<!ELEMENT labels (label*)>]>", "", True),
        ('\ufeff<?xml version="1.0"?>\r\n<!-- note -->', "<!-- note -->", True),
        ('<!DOCTYPE labels [<!ENTITY x "y">]>', "", False),
        ("", '<label name="red"/>', True),
        ("", '<label name="green"><label name="red"/></label>', False),
        ("", "<comment/>", False),
    ],
)
def test_both_sides_read_or_refuse_the_same_xml(ask_java, before, within, is_read):
    Y = write_data("toy.arff")
    xml = f'{before}<labels><label name="red"/>{within}<label name="blue"/></labels>'
    Path("toy.xml").write_text(xml, "utf-8")

    by_java = ask_java("filter", "toy.arff", "toy.xml", 3)

    if is_read:
        assert ms.load("toy.arff").labels.names == ("red", "blue")
        assert by_java == ms.stratify(Y[:, [0, 2]], 3, seed=5).assignment.tolist()
    else:
        assert "Cannot read labels" in by_java
        with pytest.raises(ms.InputError, match=r"toy\.xml"):
            ms.load("toy.arff")


def test_a_stored_split_of_rows_in_another_order_is_refused(ask_java, by_cli):
    write_data("my data.arff", relation="toy: -C -4")
    by_cli("my data.arff", "--folds", 3)
    header, rows = Path("my data.arff").read_text().split("@data\n")
    Path("sorted.arff").write_text(f"{header}@data\n" + "".join(sorted(rows.splitlines(True))))

    stored = Path("out/assignment.csv").absolute()
    answer = ask_java("filter", "sorted.arff", "unused", 3, "-assignment", stored)

    assert "was made for other data" in answer


def test_a_split_stored_with_ids_is_read_by_position_or_refused(ask_java, mlstrat):
    names = {"name string": [f"'row {row}, \"left\"; ü'" for row in range(90)]}
    write_data("my data.arff", relation="toy: -C -4", columns=names)
    header, rows = Path("my data.arff").read_text("utf-8").split("@data\n")
    Path("turned.arff").write_text(f"{header}@data\n" + "\n".join(rows.splitlines()[::-1]), "utf-8")

    def stored(arff, out, *flags):
        assert mlstrat("split", arff, "--id", "name", "--out", out, *flags)[0] == 0
        return "-assignment", Path(out, "assignment.csv").absolute()

    first = stored("my data.arff", "first", "--folds", 3)
    expected = ms.load_split("first", ms.load("my data.arff")).assignment.tolist()
    for name in COMPONENTS:
        assert ask_java(name, "my data.arff", "my data.labels", 3, *first) == expected
    assert "matches rows by position" in ask_java("filter", "turned.arff", "unused", 3, *first)
    again = stored("turned.arff", "again", "--extend", "first")
    assert ask_java("filter", "turned.arff", "unused", 3, *again) == expected[::-1]
    nested = stored("my data.arff", "nested", "--folds", 2, "--test-size", 0.2)
    assert "would train on it" in ask_java("meka", "my data.arff", "unused", 3, *nested)


def test_a_stored_holdout_keeps_its_roles_in_any_order(ask_java, mlstrat):
    write_data("my data.arff", relation="toy: -C -4")
    parts = ["--proportions", "test=0.3,train=0.7"]
    assert mlstrat("split", "my data.arff", *parts, "--out", "turned")[0] == 0
    is_tested = ms.load_split("turned", ms.load("my data.arff")).assignment == 0
    stored = ["-assignment", Path("turned/assignment.csv").absolute()]

    assert ask_java("meka", "my data.arff", "unused", 70, *stored) == is_tested.tolist()
    assert "a hold-out by their names" in ask_java("meka", "my data.arff", "unused", 3, *stored)


def test_a_column_that_the_command_added_is_a_fold_attribute(ask_java, mlstrat):
    Y = write_data("my data.arff", relation="toy: -C -4")
    parts = ["--proportions", "0.7,0.3", "--add-column", "part"]
    assert mlstrat("split", "my data.arff", *parts, "--out", "added.arff")[0] == 0
    expected = ms.stratify(Y, (0.7, 0.3)).assignment.tolist()

    options = ["-fold-attribute", "part", "-python", "absent"]
    for name in ("mulan", "filter", "meka"):
        assert ask_java(name, "added.arff", "my data.labels", 70, *options) == expected


NAMES = "train Training train2 train10 val valid dev Eval holdout test TEST_b testing a B été"
NAMES += " fold1 fold01 fold9 fold10 1a 2nd 0 1 2 10"


def test_both_sides_give_the_parts_of_a_column_the_same_numbers_and_roles(ask_java):
    random = np.random.default_rng(0)
    trios = [random.choice(NAMES.split(), 3, replace=False).tolist() for _ in range(60)]
    columns = [(trio, kind) for trio in trios for kind in ("string", f"{{{','.join(trio)}}}")]
    columns += [
        (["test", "val", "train"], "{train,test,val}"),
        (["Train", "train", "' TEST'", "test", "Straße", "STRASSE"], "string"),
        (["2.0", "2", "'1,00'", "1", "1.0e+01"], "string"),
        (["10", "2", "1"], "numeric"),
    ]
    for cells, kind in columns:
        column = {f"part {kind}": np.resize(cells, 90)}
        write_data("parts.arff", relation="toy: -C -4", columns=column)
        assignment, names = read_part_column(ms.load("parts.arff"), "part")
        request = ["parts.arff", "unused", 3, "-fold-attribute", "part"]
        assert ask_java("eachPart", *request) == assignment.tolist(), (cells, kind)

        are_folds = set(roles_of(names, 3, are_equal=True)) == {Role.FOLD}
        is_numbered = ask_java("filter", *request) == assignment.tolist()
        assert is_numbered == are_folds, (cells, kind)


def test_a_published_file_whose_xml_is_in_another_order(ask_java, by_cli, datasets):
    arff, xml = datasets / "enron.arff", datasets / "enron.xml"
    expected = by_cli(arff, "--folds", 3)
    for name in COMPONENTS:
        assert ask_java(name, arff, xml, 3) == expected
    stored = Path("out/assignment.csv").absolute()
    assert ask_java("mulan", arff, xml, 3, "-assignment", stored) == expected


@pytest.mark.filterwarnings("ignore::mlstrat_weka.RareLabelWarning")
def test_real_patients_give_one_split_from_the_table_and_its_arff(
    ask_java, by_cli, mlstrat, datasets
):
    table = [datasets / "grouped" / "nih-1000.csv", "--labels", "findings", "--tag-separator", "|"]
    assert mlstrat("convert", *table, "--to", "mulan", "--out", "xrays.arff")[0] == 0
    options = {"groups": "patient", "balance": "age,sex", "effort": 0.01}

    expected = by_cli(*table, "--folds", 3, *(f"--{k}={v}" for k, v in options.items()))

    in_java = [word for key, value in options.items() for word in (f"-{key}", value)]
    for name in COMPONENTS:
        assert ask_java(name, "xrays.arff", "xrays.xml", 3, *in_java) == expected
