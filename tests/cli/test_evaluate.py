import json

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES
from tests.evaluation.samples import BROKEN, write_awkward_arff


@pytest.fixture
def arff(tmp_path):
    return write_awkward_arff(tmp_path)[0]


def test_the_report_has_folds_means_and_the_splits_quality(mlstrat, arff):
    status, out, _ = mlstrat("evaluate", arff, "--folds", 3, "--seed", 4, "--per-label")
    result = ms.cross_validate(ms.load(arff), folds=3, seed=4)
    assert status == 0
    assert out.startswith(f"{result}\n")
    assert all(word in out for word in (*DEFAULT_MEASURES, "±", "misplaced", "undefined_labels"))
    label, positives, value = out.splitlines()[-5].split()
    assert int(positives) == ms.describe(ms.load(arff)).positives[label]
    assert float(value) == pytest.approx(result.per_label["map"][:, label].mean(), abs=1e-4)
    assert out.splitlines()[-1].split() == ["e", "0", "undefined"]


def test_json_stays_clean_with_chatty_learners_and_undefined_values(mlstrat, arff):
    learners = "--learner", "HOMER", "--learner", "BR"
    options = "--measures", "all", "--convention", "mulan", "--json", "--jobs=2"
    status, out, _ = mlstrat("evaluate", arff, *learners, *options)
    report = json.loads(out)
    expected = ms.cross_validate(ms.load(arff), convention="mulan")
    assert (status, report["format_version"], report["labels"]) == (0, 1, list("abcde"))
    assert report["splits"][0]["sizes"] == [8] * 10
    _, binary = report["learners"]
    assert [fold["scores"]["map"] for fold in binary["folds"]] == expected.scores["map"].tolist()
    assert binary["summary"]["macro_auc"] == {"mean": None, "std": None}
    assert binary["left_out"] == {"hierarchical_loss": "the labels have no hierarchy"}


@pytest.mark.parametrize("parts", [("--folds", 3), ("--proportions", "0.7,0.3")])
def test_a_saved_assignment_gives_the_same_scores(mlstrat, arff, tmp_path, parts):
    options = *parts, "--method", "iterative", "--seed", 9
    assert mlstrat("split", arff, *options, "--out", tmp_path / "out")[0] == 0
    saved = mlstrat("evaluate", arff, "--json", "--assignment", tmp_path / "out/assignment.csv")
    fresh = mlstrat("evaluate", arff, "--json", *options)
    assert json.loads(saved[1])["learners"] == json.loads(fresh[1])["learners"]


def test_a_train_and_a_test_file_give_the_holdouts_scores(mlstrat, arff, tmp_path):
    assert mlstrat("split", arff, "--proportions=0.5,0.5", "--out", tmp_path / "out")[0] == 0
    test, train = sorted((tmp_path / "out").glob("*.arff"))
    pair = json.loads(mlstrat("evaluate", train, "--test", test, "--json")[1])
    whole = json.loads(mlstrat("evaluate", arff, "--proportions=0.5,0.5", "--json")[1])
    assert pair["holdout"]
    assert pair["learners"] == whole["learners"]


def test_base_goes_to_the_learners_that_name_none(mlstrat, arff):
    learners = ["LP", "MLkNN", "CC base=weka.classifiers.rules.OneR"]
    options = [f"--learner={learner}" for learner in learners]
    out = mlstrat("evaluate", arff, "--folds=2", "--base=J48 -M 5", "--json", *options)[1]
    names = [learner["name"] for learner in json.loads(out)["learners"]]
    assert names == ["LP base='J48 -M 5'", *learners[1:]]


def test_a_table_with_groups_and_its_predictions(mlstrat, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 2, (40, 3)), columns=["x", "=1+1", "b"])
    frame.assign(patient=np.arange(40) // 4).to_csv(tmp_path / "t.csv", index=False)
    out = tmp_path / "predictions.csv"
    command = "evaluate", tmp_path / "t.csv", "--labels=2-3", "--groups=patient", "--folds=2"
    status, _, err = mlstrat(*command, "--predictions", out)
    assert (status, "patient" in err) == (0, False)
    data = ms.load(tmp_path / "t.csv", "2-3", ignore="patient")
    expected = ms.cross_validate(data, folds=2, groups=np.arange(40) // 4, predictions=True)
    written = pd.read_csv(out, index_col="row")
    assert written["bipartition:=1+1"].dtype == np.int64
    np.testing.assert_allclose(written, expected.predictions.astype(float))
    assert mlstrat(*command, "--predictions", out)[0] == 2
    assert mlstrat(*command, "--predictions", out, "--force")[0] == 0


@pytest.mark.parametrize(
    ("options", "expected", "cause"),
    [
        (["--learner", "Forest"], 2, "The learners are: BR"),
        (["--base", "NoSuchTree"], 2, "NoSuchTree"),
        (["--learner", "MLkNN", "--base", "J48"], 2, "--base cannot apply"),
        (["--measures", "f1"], 2, "unknown measure"),
        (["--folds", "100"], 2, "100"),
        (["--assignment", "absent.csv"], 2, "absent.csv"),
        (["--assignment", "absent.csv", "--folds", "3"], 2, "only one of"),
        (["--heap", "big"], 2, "such as 8g"),
        (["--learner", BROKEN], 1, "probability estimation"),
    ],
)
def test_a_failure_is_one_message_and_writes_nothing(mlstrat, arff, options, expected, cause):
    predictions = arff.with_name("predictions.csv")
    status, out, err = mlstrat("evaluate", arff, "--predictions", predictions, *options)
    assert (status, out) == (expected, "")
    assert err.splitlines()[-1].startswith("mlstrat: error: ")
    assert cause in err.splitlines()[-1]
    assert not predictions.exists()


def test_an_ignored_groups_column_groups_the_rows_but_teaches_nothing(mlstrat, tmp_path):
    labels = np.random.default_rng(0).integers(0, 2, (40, 2))
    frame = pd.DataFrame(labels, columns=["a", "b"]).assign(x=1.0)
    frame["author"] = [f"{a}{b}-{row % 3}" for row, (a, b) in enumerate(labels)]
    frame.to_csv(tmp_path / "posts.csv", index=False)
    options = "--labels", "a,b", "--folds", 2, "--groups", "author", "--json"
    status, out, _ = mlstrat("evaluate", tmp_path / "posts.csv", *options, "--ignore", "author")
    without = ms.load(frame.drop(columns="author"), ["a", "b"])
    expected = ms.cross_validate(without, folds=2, groups=frame["author"]).to_dict()
    assert status == 0
    assert json.loads(out)["learners"] == expected["learners"]


@pytest.mark.parametrize(
    ("sizes", "reading", "tested"),
    [
        (
            (30, 26, 24),
            "read as a hold-out, tested on the last of 3 parts. With --no-holdout",
            (1, 3),
        ),
        ((40, 40), "read as a 2-fold cross-validation. With --holdout", (2, 1)),
    ],
)
def test_an_assignment_says_how_it_was_read_and_what_chooses_the_other(
    mlstrat, arff, sizes, reading, tested
):
    path = arff.with_name("parts.csv")
    pd.DataFrame({"part": np.repeat(range(len(sizes)), sizes)}).to_csv(path, index_label="row")
    first = mlstrat("evaluate", arff, "--json", "--assignment", path)
    other = mlstrat("evaluate", arff, "--json", "--assignment", path, reading.split()[-1])
    assert reading in first[2]
    assert "read as" not in other[2]
    assert (
        tuple(len(json.loads(run[1])["learners"][0]["folds"]) for run in (first, other)) == tested
    )


def test_a_column_of_parts_gives_the_folds_and_is_no_feature(mlstrat, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 2, (40, 3)), columns=["x", "a", "b"])
    parts = np.where(np.arange(40) % 4 == 0, "test", "train")
    frame.assign(part=parts).to_csv(tmp_path / "t.csv", index=False)
    rows = [(np.flatnonzero(parts == "train"), np.flatnonzero(parts == "test"))]
    expected = ms.cross_validate(ms.load(frame, ["a", "b"]), folds=rows).scores.loc[0, "map"]
    for options in (["--assignment-column=part"], ["--fixed=part", "--proportions=75,25"]):
        status, out, err = mlstrat(
            "evaluate", tmp_path / "t.csv", "--labels=a,b", "--json", *options
        )
        assert (status, "train on" in err) == (0, False)
        assert json.loads(out)["learners"][0]["summary"]["map"]["mean"] == expected


def test_counts_are_shared_out_and_learnt_as_presence(mlstrat, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (40, 4)), columns=list("xyab"))
    frame.to_csv(tmp_path / "t.csv", index=False)
    options = "--labels=a,b", "--counts", "--balance=y", "--folds=2", "--json"
    report = json.loads(mlstrat("evaluate", tmp_path / "t.csv", *options)[1])
    split = ms.stratify(frame[["a", "b"]], 2, counts=True, balance=frame["y"])
    expected = ms.cross_validate(ms.load(frame[["x", "y"]], frame[["a", "b"]] > 0), folds=split)
    assert report["learners"] == expected.to_dict()["learners"]


@pytest.fixture
def visits(tmp_path, monkeypatch):
    """Rows with an id, two columns of groups, and pairs of duplicates."""
    monkeypatch.chdir(tmp_path)
    rng, rows = np.random.default_rng(0), np.arange(60)
    frame = pd.DataFrame(rng.integers(0, 2, (60, 2)), columns=["a", "b"])
    frame["x"] = rng.normal(size=30)[rows % 30]
    frame["image"] = [f"clip{row % 10}_{row}" for row in rows]
    frame["patient"], frame["device"] = rows // 2, rows // 4 + 0.5
    frame.to_csv("t.csv", index=False)
    return frame


def folds_in(mlstrat, *options, path="t.csv"):
    """Each row's fold and confidences, and what was said on the way."""
    status, _, err = mlstrat(
        "evaluate", path, "--labels=a,b", *options, "--predictions=p.csv", "--force"
    )
    assert status == 0, err
    return pd.read_csv("p.csv", index_col="row"), err


@pytest.mark.parametrize(
    ("options", "together"),
    [
        (["--groups=patient,device"], lambda frame: frame["device"]),
        (["--group-pattern=(clip.)"], lambda frame: frame["image"].str[:5]),
        (["--group-duplicates"], lambda frame: frame["x"]),
    ],
)
def test_every_way_to_group_rows_works_and_an_id_is_no_feature(mlstrat, visits, options, together):
    made, err = folds_in(mlstrat, "--id=image", "--ignore=patient,device", "--folds=3", *options)
    assert "train on" not in err
    assert (made["fold"].groupby(together(visits)).nunique() == 1).all()
    plain = ms.load(visits[["x"]], visits[["a", "b"]])
    split = ms.Split.from_assignment(plain, made["fold"], 3)
    expected = ms.cross_validate(plain, folds=split, predictions=True).predictions["confidences"]
    np.testing.assert_allclose(made.filter(like="confidences"), expected)


def test_a_saved_split_finds_its_rows_by_id_and_names_its_group_columns(mlstrat, visits):
    options = "--labels=a,b", "--id=image", "--groups=patient,device", "--folds=3"
    assert mlstrat("split", "t.csv", *options, "--out=s")[0] == 0
    order = np.random.default_rng(1).permutation(60)
    visits.iloc[order].to_csv("shuffled.csv", index=False)
    first, _ = folds_in(mlstrat, "--assignment=s")
    again, err = folds_in(mlstrat, "--assignment=s", path="shuffled.csv")
    assert again["fold"].tolist() == first["fold"][order].tolist()
    assert "train on" not in err
    ignoring, _ = folds_in(mlstrat, "--assignment=s", "--ignore=image,patient,device")
    assert first.equals(ignoring)


def test_a_test_part_beside_folds_stays_unseen_until_it_is_asked_for(mlstrat, visits):
    options = "--id=image", "--ignore=patient,device"
    ms.stratify(visits[["a", "b"]], 3, test_size=12, ids=visits["image"]).save("s")
    parts = ms.load_split("s", visits[["a", "b"]]).assignment
    made, err = folds_in(mlstrat, *options, "--assignment=s")
    assert "3-fold cross-validation, without the test part" in err
    assert made["fold"].to_dict() == {row: part for row, part in enumerate(parts) if part < 3}
    rest = ms.load(visits[["x"]], visits[["a", "b"]]).take(parts < 3)
    split = ms.Split.from_assignment(rest, parts[parts < 3])
    expected = ms.cross_validate(rest, folds=split, predictions=True).predictions["confidences"]
    np.testing.assert_allclose(made.filter(like="confidences"), expected)
    tested, _ = folds_in(mlstrat, *options, "--assignment=s", "--holdout")
    assert tested.index.tolist() == np.flatnonzero(parts == 3).tolist()


@pytest.mark.parametrize(
    ("flag", "option"),
    [("--equal-chance", {"equal_chance": True}), ("--cover-at-least=2", {"cover": 2})],
)
def test_the_options_on_chances_and_cover_reach_the_split(mlstrat, arff, flag, option):
    report = json.loads(mlstrat("evaluate", arff, "--proportions=70,30", flag, "--json")[1])
    split = ms.stratify(ms.load(arff), (70, 30), **option)
    assert report["splits"][0]["options"].items() >= option.items()
    expected = ms.cross_validate(ms.load(arff), folds=split).scores["map"].item()
    assert report["learners"][0]["summary"]["map"]["mean"] == expected


def test_an_id_in_both_the_training_and_the_test_file_is_refused(mlstrat, visits):
    visits[:41].to_csv("train.csv", index=False)
    visits[40:].to_csv("test.csv", index=False)
    status, _, errors = mlstrat(
        "evaluate", "train.csv", "--test=test.csv", "--labels=a,b", "--id=image"
    )
    assert (status, visits["image"][40] in errors) == (2, True)


def test_the_stored_id_column_hides_no_duplicate(mlstrat, tmp_path):
    rows = "".join(f"r{row},{row % 10},{row % 2},{row // 20}\n" for row in range(40))
    (path := tmp_path / "rows.csv").write_text(f"name,x,a,b\n{rows}")
    data, stored = (path, "--labels", "a,b"), tmp_path / "stored"
    assert mlstrat("split", *data, "--id", "name", "--folds", 2, "--out", stored)[0] == 0
    status, _, errors = mlstrat("evaluate", *data, "--assignment", stored, "--group-duplicates")
    assert (status, "would divide the group" in errors) == (2, True)
