"""``ms.rank``: with estimators and Java's learners, and with scores that were made elsewhere."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import mlstrat_weka as ms
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.study.comparison.estimator_key import estimator_key
from tests.released import pickles
from tests.study.made_up import arrays, write_arff

DATA = ms.load(*arrays(0, rates=(0.5, 0.4)))
QUICK = {"folds": 2, "measures": "micro_f1"}


def table_of(values, measure="micro_f1"):
    """``values`` has a row per data set, and a column for each of the learners a, b and so on."""
    return pd.DataFrame(
        {"dataset": f"set{row}", "learner": "abcdef"[column], measure: value}
        for (row, column), value in np.ndenumerate(values)
    )


def near(**options):
    return {"few": KNeighborsClassifier(3), "many": KNeighborsClassifier(**options)}


def test_any_learner_gets_the_scores_and_tuned_values_of_cross_validate():
    learners = {"mine": KNeighborsClassifier(), "kNN": "MLkNN k=1|15", "tree": "BR base=J48"}
    ranking = ms.rank({"made": DATA}, learners, 2, measures="ranking_loss,train_seconds")
    evaluation = ms.cross_validate(DATA, learners, 2)
    expected = evaluation.summary["mean"][:, "ranking_loss"]
    means = ranking.tables["scores"].set_index(["measure", "learner"])["mean"]
    assert means["ranking_loss"].to_dict() == pytest.approx(expected.to_dict())
    assert ranking.ranks["ranking_loss"].to_dict() == expected.rank().to_dict()
    assert ranking.ranks["train_seconds"].idxmin() == means["train_seconds"].idxmin()
    assert ranking.tables["times"]["train_seconds"].tolist() == means["train_seconds"].tolist()
    chosen = evaluation.tuned.loc["kNN", "k"].value_counts()
    assert sorted(ranking.tables["tuned"].values.tolist()) == sorted(
        ["made", "kNN", f"k={k}", n_folds] for k, n_folds in chosen.items()
    )
    assert "The base classifier is J48 for tree." in ranking.findings


def test_resuming_trains_only_an_estimator_whose_parameters_have_changed(tmp_path, capsys):
    for options in ({}, {}, {"weights": "distance"}):
        ms.rank([DATA], near(**options), out=tmp_path, resume=True, **QUICK)
    assert [line[9:] for line in capsys.readouterr().err.splitlines()] == [
        "0 stored, 4 to run",
        "4 stored, 0 to run",
        "2 stored, 2 to run",
    ]


def test_a_changed_estimator_never_meets_its_old_scores(tmp_path):
    class Mine(KNeighborsClassifier):
        pass

    def score():
        ranking = ms.rank([DATA], {"mine": Mine(), "BR": "BR"}, out=tmp_path, **QUICK)
        return ranking.tables["scores"]["mean"].iloc[0]

    assert score() > 0.5
    Mine.predict = lambda self, X: np.zeros((len(X), 2))
    assert score() == 0


def test_an_estimators_key_holds_what_its_text_hides():
    def key(middle=0, name="mine", function=np.tanh):
        weights = np.zeros(5000)
        weights[2500] = middle
        steps = make_pipeline(FunctionTransformer(function, kw_args={"weights": weights}))
        search = RandomizedSearchCV(steps, {"any": stats.uniform(0, 1)})
        return estimator_key(SklearnLearner(search), name)

    first = key()
    stats.uniform.rvs()  # This moves the global generator, which the distribution holds.
    assert key() == first == key(name="other")
    assert first not in (key(middle=1), key(function=np.sin))
    assert key(function=lambda X: X) != key(function=lambda X: -X, name="other")


def test_a_rerun_removes_the_tables_of_measures_that_it_no_longer_has(tmp_path):
    table = table_of([[0.1, 0.2], [0.3, 0.4]]).assign(**{"cost": 1, "Precision@3": 0.5})
    ms.rank(table, lower_is_better="cost", out=tmp_path)
    assert (tmp_path / "scores-precision@3.tex").exists()
    (tmp_path / "scores-mine.tex").write_text("the user's")
    ms.rank(table, measures="micro_f1", out=tmp_path)
    left = {path.stem for path in tmp_path.glob("*-*.*")}
    assert left == {"scores-micro_f1", "ranks-micro_f1", "scores-mine"}


def test_precision_at_k_is_tuned_by_and_ranked():
    learners = ["BR", "MLkNN k=1|15 tune_by=precision@1"]
    ranking = ms.rank([DATA], learners, 2, measures="precision@1,one_error")
    assert ranking.trials["precision@1"].tolist() == pytest.approx(1 - ranking.trials["one_error"])
    assert ranking.ranks["precision@1"].equals(ranking.ranks["one_error"])
    assert ranking.convention == "neutral"


def test_a_published_split_is_tested_on_its_test_file_whatever_the_order(tmp_path):
    files = [write_arff(tmp_path / f"latest-{part}.arff", len(part)) for part in ("test", "train")]
    with pytest.warns(ms.EvaluationWarning, match="cross-validated.*: whole"):
        ranking = ms.rank({"cut": files, "whole": DATA}, near(), published=True, **QUICK)
    (X_test, Y_test), (X, Y) = arrays(4), arrays(5)
    predicted = KNeighborsClassifier(3).fit(X, Y).predict(X_test)
    trials = ranking.trials.query("learner == 'few'")
    assert trials["dataset"].tolist() == ["cut", "whole", "whole"]
    assert trials["micro_f1"].iloc[0] == pytest.approx(f1_score(Y_test, predicted, average="micro"))


def test_a_search_runs_again_when_only_its_groups_have_changed(tmp_path, capsys):
    files = [write_arff(tmp_path / f"{n}.arff", n, rates=(0.5, 0.4)) for n in range(2)]
    cv = ms.MultilabelStratifiedKFold(2)
    learners = near() | {"many": GridSearchCV(KNeighborsClassifier(), {"p": [1, 2]}, cv=cv)}
    for size in (2, 3):
        groups = {"cut": np.arange(240) // size}
        ms.rank(
            {"cut": files},
            learners,
            published=True,
            groups=groups,
            out=tmp_path,
            resume=True,
            **QUICK,
        )
    assert capsys.readouterr().err.endswith("2 tasks: 1 stored, 1 to run\n")
    with pytest.raises(ms.InputError, match="both trains and tests on the group"):
        ms.rank({"cut": files}, learners, published=True, groups={"cut": np.arange(240) // 7})


def test_a_failed_fold_is_a_warning():
    with pytest.warns(ms.EvaluationWarning, match="2 of 4 trials failed.*n_neighbors"):
        assert ms.rank([DATA], near(n_neighbors=99), **QUICK).ranks["micro_f1"].isna().all()


@pytest.mark.parametrize("control", [None, "b"])
def test_wilcoxon_and_holm_on_ready_scores(control):
    values = np.random.default_rng(3).random((12, 3)) + np.array([0, 0.6, 0.7])
    ranking = ms.rank(table_of(values), test="wilcoxon", control=control)
    pairs = [(1, 0), (1, 2)] if control else [(0, 1), (0, 2), (1, 2)]
    raw = np.array([stats.wilcoxon(*values.T[list(pair)]).pvalue for pair in pairs])
    found = ranking.tables["pairs"]
    assert found["unadjusted_p"].tolist() == pytest.approx(raw)
    assert found["p_value"].min() == pytest.approx(raw.min() * len(pairs))
    assert ranking.ranks["micro_f1"].tolist() == pytest.approx(
        stats.rankdata(-values, axis=1).mean(0)
    )
    assert ranking.findings[1].endswith(
        "b is significantly better than a; c is significantly better than "
        + ("b." if control else "a and b.")
    )


def test_wilcoxons_winner_is_not_taken_from_the_average_ranks():
    leads = np.array([-0.001] * 21 + [0.1] * 19) * np.linspace(1, 2, 40)
    ranking = ms.rank(table_of(np.transpose([leads, 0 * leads]) + 0.5), test="wilcoxon")
    assert ranking.ranks["micro_f1"].idxmin() == "b"
    assert "a is significantly better than b" in ranking.findings[1]


@pytest.mark.parametrize(("sets", "verdict"), [(6, "at least 7 data sets"), (7, "significantly")])
def test_the_report_knows_how_many_sets_wilcoxons_test_needs(sets, verdict):
    ranking = ms.rank(table_of(np.tile([0.1, 0.2, 0.3], (sets, 1))), test="wilcoxon")
    assert verdict in ranking.findings[1]


def test_a_measure_of_ones_own_is_ranked_as_declared_and_shown_in_a_notebook():
    table = table_of([[0.71234, 0.2], [0.6, 0.1]], "My <gain>").assign(cost=[1, 2, 1, 2])
    table["learner"] = table["learner"].replace("a", "<b>")
    ranking = ms.rank(table, higher_is_better="My <gain>", lower_is_better=["cost"], decimals=2)
    assert ranking.ranks.to_dict("list") == {"my_gain": [1, 2], "cost": [1, 2]}
    page = pickle.loads(pickle.dumps(ranking))._repr_html_()
    assert all(part in page for part in ("0.71 (1)", "&lt;b&gt;", "data:image/svg+xml"))
    assert "<style" not in page


def test_the_trials_of_one_run_are_scores_for_another(tmp_path):
    first = ms.rank([DATA], near(), out=tmp_path, **QUICK)
    second = ms.rank(tmp_path / "trials.csv")
    columns = ["measure", "learner", "mean", "sd", "rank"]
    pd.testing.assert_frame_equal(second.tables["scores"][columns], first.tables["scores"][columns])
    with pytest.raises(ms.InputError, match="is an input"):
        ms.rank(tmp_path / "trials.csv", out=tmp_path)


def test_results_of_earlier_releases_say_which_convention_they_had(tmp_path):
    released = Path(__file__).parents[1] / "released"
    for path in released.glob("objects-0.[123].0.pickle"):
        content = pickle.loads(path.read_bytes())["pickles"]["evaluations"]["predictions"]
        result = pickles.loads(content, tmp_path)
        assert result.convention == result.to_dict()["convention"] == "mulan"
        assert "Convention: mulan" in result._repr_html_()
    state = ms.rank([DATA], near(), **QUICK).__getstate__() | {"_version": 1}
    del state["_settings"]["settings"]["convention"], state["_facts"]["Convention"]
    earlier = object.__new__(ms.Ranking)
    earlier.__setstate__(state)
    assert earlier.convention == "mulan"
    assert "<dd>mulan, in which" in earlier._repr_html_()


def test_a_missing_score_takes_its_data_set_out_of_the_ranks():
    ranking = ms.rank(table_of([[0.1, 0.2], [0.4, 0.3], [0.6, 0.5]]).drop(1))
    assert ranking.ranks["micro_f1"].tolist() == [1, 2]
    assert "leave out set0, as the table of scores has no value" in ranking.findings[-1]


TABLE = table_of([[0.1, 0.2], [0.4, 0.3]])
OF_0_3_0 = TABLE.assign(coverage=1, crisp=False, undefined_labels=0, error=None)
BESIDE = {"data": {"set0": DATA}, "learners": near()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": TABLE.rename(columns={"micro_f1": "rmse"})}, "is a higher rmse better"),
        ({"data": TABLE, "lower_is_better": "micro_f1"}, "known already"),
        ({"data": TABLE, "measures": "map"}, "no column for the measure 'map'"),
        ({"data": TABLE.drop(columns="learner")}, "the columns dataset and learner"),
        ({"data": pd.concat([TABLE, TABLE])}, "a on set0 twice"),
        ({"data": TABLE.assign(micro_f1="0.5 or so")}, "of a on set0 is '0.5 or so'"),
        ({"data": TABLE.replace("set1", None)}, "row 2 has no dataset"),
        ({"data": TABLE, "test": "nemenyi", "control": "a"}, "all pairs"),
        ({"data": TABLE.replace("set1", "Average")}, "would count as a data set"),
        ({"data": TABLE, "test": "t"}, "nemenyi or wilcoxon"),
        ({"data": TABLE, "decimals": -1}, "decimals"),
        ({**BESIDE, "scores": TABLE.assign(micro_f1=61.5)}, "from 0 to 1"),
        ({**BESIDE, "scores": TABLE.replace("a", "few")}, "two learners are named 'few'"),
        ({**BESIDE, "scores": OF_0_3_0}, "Mulan's convention.*coverage cannot be compared"),
        ({**BESIDE, "scores": TABLE[2:]}, "has set1, and the learners run on set0"),
        ({**BESIDE, "groups": {"set1": "ward"}}, "keys among: set0"),
        ({**BESIDE, "data": DATA}, "in a list or a dictionary"),
        ({"data": [DATA]}, "data sets and learners"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ms.InputError, match=message):
        ms.rank(**arguments)
