"""Leak, doubt or clean, and the command that ends the report. pandas counts what really leaks."""

import json
import os
import pickle
import shlex
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlstrat_weka as ms

pytestmark = pytest.mark.usefixtures("folder")
runs_command = pytest.mark.skipif(os.name == "nt", reason="it splits words as a POSIX shell does")

NIH = "--labels", "findings", "--tag-separator", "|"
LABELS = "--labels", "a,b"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(mlstrat):
    def run(*arguments):
        status, printed, errors = mlstrat(*arguments)
        assert status == 0, errors
        return printed

    return run


@pytest.fixture
def verdict(mlstrat):
    """The verdict and the whole report, after a look at the exit code."""

    def verdict(*arguments):
        status, report, errors = mlstrat("check", *arguments, "--strict")
        assert report.startswith("Verdict: "), errors
        found = report.split()[1].rstrip(".,")
        assert status == (0 if found == "clean" else 3)
        return found, report

    return verdict


@pytest.fixture
def follow(run):
    """Runs the closing command, and gives each row's part in the split that it makes."""

    def follow(report):
        program, *arguments = shlex.split(report.splitlines()[-1])
        assert program == "mlstrat"
        run(*arguments)
        return pd.read_csv(Path(arguments[-1], "assignment.csv"))["part"].to_numpy()

    return follow


def n_divided(frame, parts):
    """The sets of rows that are equal in all columns of the frame, and lie in several parts."""
    sets = pd.Series(parts).groupby([frame[name].to_numpy() for name in frame], dropna=False)
    return (sets.nunique() > 1).sum()


def table(n_patients=40, seed=0):
    """Three images of each patient. Every fourth patient is in the test part."""
    rng, rows = np.random.default_rng(seed), np.arange(3 * n_patients)
    return pd.DataFrame(
        {
            "image": [f"i{row}.png" for row in rows],
            "patient": rows // 3 + 1,
            "sex": rng.choice(["F", "M"], n_patients).repeat(3),
            "view": rng.choice(["AP", "PA"], len(rows)),
            "text": [f"the report of case {row}" for row in rows],
            "a": rng.integers(0, 2, len(rows)),
            "b": rng.integers(0, 2, len(rows)),
            "part": np.where(rows // 3 % 4 == 0, "test", "train"),
        }
    )


@settings(max_examples=80)
@given(
    n_patients=st.integers(12, 60),
    seed=st.integers(0, 99),
    planted=st.sampled_from([None, "patient", "image", "text", "moved"]),
    extra=st.sets(st.sampled_from(["image", "patient", "sex", "view", "text"])),
    named=st.sets(st.sampled_from(["image", "patient"])),
    parts_as=st.sampled_from(["name", "series", "array"]),
)
def test_no_planted_leak_is_clean_and_nothing_else_is_a_leak(
    n_patients, seed, planted, extra, named, parts_as
):
    frame = table(n_patients, seed)
    options = {}
    if planted == "moved":
        options["fixed"] = frame["part"].where(frame.index != 0, "train").to_numpy()
        named = named - {"patient"}
    elif planted is not None:
        extra = extra | {planted}
        # A copy of a text shares its description, and one of an image is in that image's row.
        shared = {"text": ["text", "sex", "view"], "image": ["image", "sex", "view", "text"]}
        columns = shared.get(planted, [planted])
        frame.loc[3, columns] = frame.loc[0, columns]
    frame = frame[[*sorted(extra | named), "a", "b", "part"]]
    options |= {"ids": "image"} if "image" in named else {}
    options |= {"groups": "patient"} if "patient" in named else {}
    if parts_as == "name":
        options["column"] = "part"
    else:
        options["assignment"] = frame["part"] if parts_as == "series" else frame["part"].to_numpy()

    found = ms.check(ms.load(frame, ["a", "b"]), **options).verdict
    if planted is None:
        assert found != "leak"
        assert found == "clean" or not {"patient", "image"} <= named
    elif planted == "moved" or planted in named:
        assert found == "leak"
    else:
        assert found == "doubt"


@runs_command
@pytest.mark.parametrize("name", ["nih-1000.csv", "nih.csv.gz"])
def test_nih_is_clean_only_by_patient(name, datasets, run, verdict, follow):
    path = datasets / "grouped" / name
    frame = pd.read_csv(path)
    rows = frame.index.to_series(name="row")
    pd.DataFrame({"part": (rows % 5 == 0).astype(int)}, rows).to_csv("by-image.csv")
    data = path, *NIH, "--assignment", "by-image.csv"
    found, report = verdict(*data)
    assert (found, "'patient': " in report) == ("doubt", True)
    assert n_divided(frame[["patient"]], follow(report)) == 0
    assert verdict(path, "--assignment", "clean")[0] == "clean"
    if name == "nih-1000.csv":
        found, leaking = verdict(*data, "--groups", "patient")
        assert found == "leak"
        assert n_divided(frame[["patient"]], follow(leaking)) == 0
        assert verdict(*sorted(Path("clean").glob("nih*")), *NIH)[0] == "clean"


@runs_command
@pytest.mark.parametrize(
    ("files", "flags", "cause"),
    [
        (["scene-train.arff", "scene-test.arff"], [], "in more than one part: 6, with 12 rows"),
        (["enron.arff"], [], "Sets of duplicates that are in more than one part"),
        (["genbase.arff"], [], "equal but for 'protein'"),
        (["genbase.arff"], ["--id", "protein"], "Sets of duplicates"),
    ],
)
def test_duplicates_in_public_sets_are_doubts(files, flags, cause, datasets, verdict, follow):
    paths = [datasets / file for file in files]
    features = ms.load(paths, ignore="protein" if "genbase.arff" in files else None).features
    features = features.toarray() if hasattr(features, "toarray") else features
    if len(files) == 1:
        rows = pd.RangeIndex(len(features), name="row")
        pd.DataFrame({"part": rows % 3}, rows).to_csv("folds.csv")
        flags = [*flags, "--assignment", "folds.csv"]
    found, report = verdict(*paths, *flags)
    assert (found, cause in report) == ("doubt", True)
    contents = pd.DataFrame({"features": [row.tobytes() for row in features]})
    assert n_divided(contents, follow(report)) == 0


@pytest.mark.parametrize("flags", [[], ["--train-test"], ["--train-test", "--test-size", 0.2]])
def test_our_folds_are_clean_as_parts_and_as_pairs(flags, datasets, run, verdict):
    run("split", datasets / "emotions.arff", "--folds", 3, *flags, "--out", "o")
    found, report = verdict(*sorted(Path("o").glob("*.arff")))
    assert (found, "mlstrat split" in report) == ("clean", False)


def write_pairs(frame, name="x-fold{}-{}.csv"):
    frame = frame.drop(columns="part")
    for fold in range(2):
        is_tested = frame["patient"] % 2 == fold
        frame[is_tested].to_csv(name.format(fold, "test"), index=False)
        frame[~is_tested].to_csv(name.format(fold, "train"), index=False)
    return sorted(Path().glob("x-*.csv"))


@runs_command
@pytest.mark.parametrize("name", ["x-fold{}-{}.csv", "x-{1}{0}.csv"])
def test_a_leak_in_one_pair_decides_the_verdict(name, run, verdict, follow):
    files, flags = write_pairs(table(), name), [*LABELS, "--groups", "patient"]
    assert verdict(*files, *flags)[0] == "clean"
    last = Path(name.format(1, "test"))
    last.write_text(last.read_text().replace("i0.png,1,", "i0.png,2,"))
    pairs = json.loads(run("check", *files, *flags, "--json"))["pairs"]
    assert [pair["verdict"] for pair in pairs] == ["clean", "leak"]
    found, report = verdict(*files, *flags)
    assert found == "leak"
    follow(report)
    assert verdict(*sorted(Path("clean").glob("x*")), *LABELS)[0] == "clean"
    assert len(list(Path("clean").glob("x*"))) == 4


@runs_command
def test_parts_that_are_named_by_their_folders_keep_their_roles(verdict, follow):
    frame = table().drop(columns="part")
    for name, rows in {"test": frame[:14], "train": frame[14:100], "valid": frame[100:]}.items():
        Path(name).mkdir()
        rows.to_csv(f"{name}/rows.csv", index=False)
    follow(verdict(*sorted(Path().glob("*/rows.csv")), *LABELS, "--groups", "patient")[1])
    assert abs(len(pd.read_csv("clean/rows-train.csv")) - 86) < 3


def test_shards_that_are_named_like_pairs_are_parts(verdict):
    frame = table().drop(columns="part")
    shards = {"train-0": frame[:30], "test-0": frame[30:42], "train-1": frame[42:90]}
    for name, rows in (shards | {"test-1": frame.iloc[[0, *range(90, 120)]]}).items():
        rows.to_csv(f"{name}.csv", index=False)
    assert verdict(*sorted(Path().glob("*.csv")), *LABELS, "--id", "image")[0] == "leak"


@runs_command
def test_rows_that_left_their_earlier_part_leak(run, verdict, follow):
    table().drop(columns="part").to_csv("x.csv", index=False)
    flags = *LABELS, "--id", "image", "--groups", "patient", "--balance", "sex"
    run("split", "x.csv", *flags, "--proportions", "75,25", "--out", "v1")
    run("split", "x.csv", *flags, "--proportions", "75,25", "--out", "v2", "--seed", 1)
    assert verdict("v1/x-test.csv", "v1/x-train.csv", "--extend", "v1")[0] == "clean"
    found, report = verdict("x.csv", "--assignment", "v2", "--extend", "v1")
    assert (found, "--balance sex" in report) == ("leak", True)
    assert follow(report).tolist() == pd.read_csv("v1/assignment.csv")["part"].tolist()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "arff"])
def test_an_unnamed_id_hides_no_text(suffix, mlstrat, verdict):
    frame, path = table()[["image", "text", "a", "b", "part"]], f"x.{suffix}"
    frame.loc[3, "text"] = frame.loc[0, "text"]
    if suffix == "arff":
        kinds = ["string", "string", "{0,1}", "{0,1}", "{train,test}"]
        header = "".join(f"@attribute {n} {kind}\n" for n, kind in zip(frame, kinds, strict=True))
        rows = frame.assign(text="'" + frame["text"] + "'").to_csv(index=False, header=False)
        Path(path).write_text(f"@relation x\n{header}@data\n{rows}")
    elif suffix == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    else:
        getattr(frame, f"to_{suffix}")(path, index=False)
    data = path, *LABELS, "--assignment-column", "part"
    found, report = verdict(*data)
    assert found == "doubt"
    assert "equal but for 'image'" in report
    assert "'the report of case 0': " in report
    assert verdict(*data, "--independent")[0] == "clean"
    assert verdict(*data, "--id", "image", "--group-duplicates")[0] == "leak"
    split = "split", path, *LABELS, "--group-duplicates", "--ignore", "part", "--out", "o"
    status, _, errors = mlstrat(*split)
    assert (status, "every row differs in 'image'" in errors) == (2, True)
    assert mlstrat(*split, "--id", "image")[0] == 0


def test_distinct_texts_are_no_id(run, verdict):
    table()[["text", "sex", "a", "b"]].to_csv("x.csv", index=False)
    run("split", "x.csv", *LABELS, "--group-duplicates", "--folds", 2, "--out", "o")
    assert verdict("x.csv", "--assignment", "o")[0] == "clean"


def test_a_number_that_starts_again_in_each_file_hides_no_text(verdict):
    frame = table()[["patient", "text", "a", "b"]]
    frame.loc[100, "text"] = frame.loc[0, "text"]
    for name, rows in {"train": frame[:90], "test": frame[90:]}.items():
        rows.assign(row=range(len(rows))).to_csv(f"{name}.csv", index=False)
    found, report = verdict("train.csv", "test.csv", *LABELS, "--groups", "patient")
    assert (found, "equal but for 'row'" in report) == ("doubt", True)


def test_a_pass_needs_a_check_that_could_have_failed(verdict):
    table()[["a", "b", "part"]].to_csv("x.csv", index=False)
    data = "x.csv", *LABELS, "--assignment-column", "part"
    assert verdict(*data)[0] == "doubt"
    found, report = verdict(*data, "--independent")
    assert (found, "Nothing was checked" in report) == ("clean", True)


@runs_command
def test_the_command_keeps_a_test_part_beside_folds(run, verdict, follow):
    table().drop(columns="part").to_csv("x.csv", index=False)
    run("split", "x.csv", *LABELS, "--folds", 3, "--test-size", 0.25, "--out", "o")
    Path("o/report.json").unlink()
    follow(verdict(*sorted(Path("o").glob("x-*")), *LABELS, "--groups", "patient")[1])
    made = ms.load(sorted(Path("clean").glob("x-*")), ["a", "b"])
    split = ms.check(made)
    assert (split.verdict, len(split.folds()), len(split.non_test_rows)) == ("clean", 3, 90)


@runs_command
def test_the_command_keeps_roboflows_copies_together_although_ids_repeat(verdict, follow):
    frame = table().drop(columns=["text", "sex", "view"])
    frame["image"] = frame["patient"].astype(str) + "_jpg.rf." + frame["image"]
    frame.loc[1, "part"] = "train"
    frame.drop(columns="patient").to_csv("x.csv", index=False)
    data = "x.csv", *LABELS, "--id", "image", "--assignment-column", "part"
    found, report = verdict(*data)
    assert (found, n_divided(frame[["patient"]], follow(report))) == ("leak", 0)
    assert verdict(*data, "--independent")[0] == "clean"


@runs_command
def test_the_command_keeps_whole_what_nobody_named(verdict, follow):
    frame = table()
    frame["a"] = (frame["part"] == "test").astype(int)
    frame.to_csv("x.csv", index=False)
    found, report = verdict("x.csv", *LABELS, "--id", "image", "--assignment-column", "part")
    assert (found, n_divided(frame[["patient"]], follow(report))) == ("clean", 0)


@runs_command
def test_the_command_keeps_whole_the_few_sites_that_no_part_shares(verdict, follow):
    frame = table()[["text", "a", "b"]].assign(site=np.arange(120) // 20)
    frame.loc[:, "a"] = (frame["site"] < 3).astype(int)
    frame.assign(part=frame["a"]).to_csv("x.csv", index=False)
    found, report = verdict("x.csv", *LABELS, "--assignment-column", "part")
    assert (found, n_divided(frame[["site"]], follow(report))) == ("clean", 0)


def test_the_column_that_the_parts_were_made_from_hides_no_text():
    frame = table()[["patient", "text", "a", "b"]].assign(fold=np.arange(120) // 30)
    frame.loc[100, "text"] = frame.loc[0, "text"]
    split = ms.check(ms.load(frame, ["a", "b"]), np.arange(120) // 90, groups="patient")
    assert "equal but for 'fold'" in str(split)


def test_python_checks_a_split_and_its_call_makes_a_clean_one():
    frame = table().drop(columns="part")
    data = ms.load(frame, ["a", "b"])
    split = pickle.loads(pickle.dumps(ms.check(data, ms.stratify(data, 3, test_size=0.25))))
    assert split.verdict == "doubt"
    again = eval(str(split).splitlines()[-1], {"ms": ms, "split": split})
    assert (again.names, n_divided(frame[["patient"]], again.assignment)) == (split.names, 0)
    assert ms.check(data, again).verdict == "clean"
    some = data.take(np.arange(119, 20, -1))
    assert "'patient': " in str(ms.check(some, np.arange(99) % 2))


@pytest.mark.parametrize("suffix", [None, "arff"])
def test_groups_are_found_among_thousands_of_sparse_columns(suffix):
    rows = np.arange(60)
    X = np.zeros((60, 2100))
    X[rows, rows], X[:, -1] = 0.5, rows // 2
    data = ms.load(X, rows // 30)
    if suffix:
        header = "".join(f"@attribute x{column} numeric\n" for column in range(2100))
        lines = "".join(f"{{{row} 0.5,2099 {row // 2},2100 {row // 30}}}\n" for row in rows)
        Path("x.arff").write_text(f"@relation x\n{header}@attribute y {{0,1}}\n@data\n{lines}")
        data = ms.load("x.arff", "y")
    assert "'x2099': 30 of its 30 values" in ms.check(data, rows % 2).findings()["doubts"][0]


def test_a_stray_cell_hides_no_column_of_groups(verdict):
    frame = table().astype({"patient": object})
    frame.loc[50, "patient"], frame.loc[1, "part"] = "inf", "train"
    frame.to_csv("x.csv", index=False)
    assert "'patient': 1 of" in verdict("x.csv", *LABELS, "--assignment-column", "part")[1]


def test_no_command_names_groups_that_it_would_refuse(verdict):
    frame = table().astype({"patient": object})
    frame.loc[0, "patient"], frame.loc[1, "part"] = None, "train"
    frame.to_csv("x.csv", index=False)
    report = verdict("x.csv", *LABELS, "--id", "image", "--assignment-column", "part")[1]
    assert "groups=split.ties" in report.splitlines()[-1]


def test_texts_given_as_duplicates_are_shown():
    split = ms.Split.from_assignment([0, 1, 0, 1], [0, 0, 1, 1], duplicates=["to be", "or"] * 2)
    assert (split.verdict, "'to be': row 0 = row 2" in str(split)) == ("doubt", True)


def test_a_file_is_never_held_whole():
    path = Path("x.csv")
    rows = (f"{row % 2},i{row},{row % 3999:x>2000}\n" for row in range(4000))
    path.write_text("y,id,text\n" + "".join(rows))
    data = ms.load(path, "y")
    ms.check(ms.load(table(), ["a", "b"]), column="part")  # Imports are not counted.
    tracemalloc.start()
    found = ms.check(data, np.arange(4000) % 2).verdict
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found, peak < path.stat().st_size / 2) == ("doubt", True)
