import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import hamming_loss, make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils import estimator_checks

import mlstrat_weka as ms
from mlstrat_weka.bridge.objects import LOGISTIC
from tests.evaluation.samples import learnable

DATA = learnable()
X, Y = np.asarray(DATA.features), DATA.labels.toarray().astype(int)
FRAME = pd.DataFrame(X, columns=list("abcdef"))
FOLDS = ms.MultilabelStratifiedKFold(2, shuffle=True, random_state=0)


@pytest.mark.parametrize("estimator", [ms.MulanClassifier(), ms.MekaClassifier("BR", LOGISTIC)])
@pytest.mark.parametrize(
    "check",
    [
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_estimators_unfitted",
        "check_requires_y_none",
        "check_classifiers_multilabel_representation_invariance",
        "check_classifiers_multilabel_output_format_predict",
        "check_classifiers_multilabel_output_format_predict_proba",
    ],
)
def test_scikit_learns_checks(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


class TwoLabels(ms.MulanClassifier):
    """The general checks give one column of classes, which this turns into labels."""

    def fit(self, X, y=None):
        return super().fit(X, None if y is None else self.labels(y))

    def score(self, X, y):
        return super().score(X, self.labels(y))

    def labels(self, y):
        column = np.asarray(y).reshape(len(np.asarray(y)), -1)[:, 0].astype(int)
        return np.column_stack([column % 2, column > 1])


@pytest.mark.parametrize(
    "check",
    [
        "check_dict_unchanged",
        "check_dont_overwrite_parameters",
        "check_estimators_dtypes",
        "check_estimators_fit_returns_self",
        "check_estimators_overwrite_params",
        "check_estimators_pickle",
        "check_fit2d_predict1d",
        "check_fit_check_is_fitted",
        "check_fit_idempotent",
        "check_methods_sample_order_invariance",
        "check_methods_subset_invariance",
        "check_n_features_in",
        "check_n_features_in_after_fitting",
        "check_pipeline_consistency",
    ],
)
def test_scikit_learns_general_checks(check):
    getattr(estimator_checks, check)("TwoLabels", TwoLabels())


def test_every_form_of_the_features_gives_the_same_predictions():
    expected = ms.MulanClassifier().fit(DATA).predict_proba(DATA)
    for form in (X, X.tolist(), FRAME, sparse.csr_array(X), sparse.coo_matrix(X)):
        model = ms.MulanClassifier().fit(form, Y)
        np.testing.assert_allclose(model.predict_proba(form), expected, atol=1e-12)
        np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-12)
    assert (model.predict(X) == (expected >= 0.5)).all()


def test_a_frames_columns_are_matched_by_name_and_its_categories_by_value():
    frame = FRAME.assign(kind=np.where(Y[:, 0], "wild", np.where(Y[:, 1], "farm", "pet")))
    model = ms.MulanClassifier().fit(frame, pd.DataFrame(Y, columns=list("wxyz")))
    assert model.label_names_ == list("wxyz")
    wild = frame["kind"] == "wild"
    reordered = frame[wild].iloc[:, ::-1].assign(note="other columns are ignored")
    assert (model.predict_proba(reordered) == model.predict_proba(frame)[wild]).all()
    with pytest.raises(ms.InputError, match="lack 1 of the model's 7 features: c"):
        model.predict(frame.drop(columns="c"))
    with pytest.raises(ms.InputError, match=r"'kind' has the unseen value 'zoo' in row 0.*farm"):
        model.predict(frame.assign(kind="zoo"))
    with pytest.raises(ms.InputError, match="X has 6 features, but MulanClassifier is expecting 7"):
        model.predict(X)


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, pd.DataFrame])
@pytest.mark.parametrize(
    ("no", "yes"), [(-1, 1), (-1.0, 1.0), (False, True), ("no", "yes"), ("F", "T"), ("0", "1")]
)
def test_predictions_are_in_the_values_that_fit_saw(tmp_path, form, no, yes):
    labels = np.column_stack([Y, np.zeros(60, int), np.ones(60, int)])
    plain = ms.MulanClassifier().fit(X, labels).predict(X)
    y, expected = form(np.where(labels, yes, no)), np.where(plain, yes, no)
    fitted = ms.MulanClassifier().fit(X, y)
    fitted.save(tmp_path / "model")
    for model in (fitted, ms.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))):
        np.testing.assert_array_equal(model.predict(X), expected, strict=True)
        assert model.classes_.tolist() == [[no, yes]] * 6
        assert model.score(X, y) == model.score(X, labels) == (plain == labels).all(axis=1).mean()


def test_each_label_keeps_its_own_values_and_tags_become_0_and_1():
    y = pd.DataFrame({"a": Y[:, 0] == 1, "b": np.where(Y[:, 1], "Y", "N"), "c": Y[:, 2] * 2 - 1})
    model = ms.MulanClassifier().fit(X, y.assign(d="No"))
    assert model.classes_.tolist() == [[False, True], ["N", "Y"], [-1, 1], ["No", "Yes"]]
    assert set(model.predict(X)[:, 2]) == {-1, 1}
    assert ms.MulanClassifier().fit(X, sparse.csr_array(Y == 1)).predict(X).dtype == bool
    for plain in ([set(np.array(list("abcd"))[row == 1]) for row in Y], Y * 1.0, DATA.labels):
        assert ms.MulanClassifier().fit(X, plain).predict(X).dtype == np.int64


def test_scikit_learns_scorers_read_minus_one_and_one_as_0_and_1():
    for scoring in (None, "accuracy", "hamming", "roc_auc"):
        scorer = make_scorer(hamming_loss) if scoring == "hamming" else scoring
        plain, signed = (
            cross_val_score(ms.MulanClassifier(), X, y, scoring=scorer, cv=FOLDS)
            for y in (Y, 2 * Y - 1)
        )
        assert plain.tolist() == signed.tolist()


def test_a_clone_keeps_the_options_and_a_pickle_the_model():
    model = ms.MulanClassifier("MLkNN k=3", k=5, threshold=0.3).fit(X, Y)
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).predict(X)
    expected = ms.MulanClassifier("MLkNN k=5").fit(X, Y).predict_proba(X) >= 0.3
    assert (pickle.loads(pickle.dumps(model)).predict(X) == expected).all()
    with pytest.raises(ms.InputError, match="MLkNN has no option 'kay'"):
        model.set_params(kay=1).fit(X, Y)


def test_a_learner_that_samples_while_it_predicts_repeats_itself():
    model = ms.MekaClassifier("CDN -I 20 -Ic 10").fit(X, Y)
    assert (model.predict_proba(X) == model.predict_proba(X)).all()
    other = clone(model).set_params(random_state=1).fit(X, Y)
    assert (other.predict_proba(X) != model.predict_proba(X)).any()


def test_options_and_threshold_are_searched_in_two_processes():
    pipeline = make_pipeline(StandardScaler(), ms.MulanClassifier("MLkNN"))
    grid = {"mulanclassifier__k": [2, 9], "mulanclassifier__threshold": [0.1, 0.6]}
    search = GridSearchCV(pipeline, grid, scoring="f1_micro", cv=FOLDS, n_jobs=2).fit(X, Y)
    assert len(set(search.cv_results_["mean_test_score"])) == 4
    best = cross_val_score(search.best_estimator_, X, Y, scoring="f1_micro", cv=FOLDS)
    assert best.mean() == search.best_score_


@pytest.mark.parametrize("n_labels", [2, 4])
def test_scikit_learns_scorers_read_the_confidences_as_mulan_does(n_labels):
    model, labels = ms.MekaClassifier("BR", "Logistic"), Y[:, :n_labels]
    result = ms.cross_validate(ms.load(X, labels), model, FOLDS, measures="all", predictions=True)
    theirs = cross_val_score(model, X, labels, scoring="roc_auc", cv=FOLDS)
    assert result.scores["macro_auc"].to_numpy() == pytest.approx(theirs, abs=1e-12)
    confidences = cross_val_predict(model, X, labels, method="predict_proba", cv=FOLDS)
    assert (result.predictions["confidences"].to_numpy() == confidences).all()


@pytest.mark.parametrize("learner", ["BR", "PS", "PPT", "RAkEL", "EPS models=3", "meka.BR"])
def test_a_threshold_always_has_its_effect(learner):
    low, high = (ms.MulanClassifier(learner, threshold=t).fit(X, Y) for t in (0.05, 0.9))
    assert low.predict(X).sum() > high.predict(X).sum()


def test_an_infinite_feature_is_refused():
    with pytest.raises(ms.InputError, match="c has infinite values"):
        ms.MulanClassifier().fit(FRAME.assign(c=np.where(Y[:, 0], np.inf, 0)), Y)


def test_a_ranker_says_how_to_get_labels_from_it():
    with pytest.raises(ms.InputError, match=r"MMP gives no bipartition\. RCut"):
        ms.MulanClassifier("MMP").fit(X, Y).predict(X)
    for options, expected in (("top=3", 3), ("", round(Y.sum(axis=1).mean()))):
        chosen = ms.MulanClassifier(f"RCut over=MMP {options}").fit(X, Y).predict(X)
        assert set(chosen.sum(axis=1)) == {expected}


def test_rpc_counts_the_votes_of_a_model_per_pair_of_labels():
    votes = np.zeros(Y.shape)
    for one, other in zip(*np.triu_indices(4, 1), strict=True):
        rows = Y[:, one] != Y[:, other]
        model = ms.MulanClassifier().fit(X[rows], Y[rows][:, [one, other]])
        first_wins = model.predict(X)[:, 0]
        votes[:, one] += first_wins
        votes[:, other] += 1 - first_wins
    assert (ms.MulanClassifier("RPC").fit(X, Y).predict_proba(X) == votes / 3).all()


def test_iblr_is_a_logistic_regression_on_the_neighbours_labels():
    data = learnable(rows=300)
    features, labels = MinMaxScaler().fit_transform(data.features), data.labels.toarray()
    new = np.random.default_rng(0).uniform(0.2, 0.8, (20, features.shape[1]))
    search = NearestNeighbors(n_neighbors=10).fit(features)
    inputs, of_new = (labels[search.kneighbors(x)[1]].mean(axis=1) for x in (None, new))
    expected = [
        LogisticRegression(C=1e9, tol=1e-8).fit(inputs, label).predict_proba(of_new)[:, 1]
        for label in labels.T
    ]
    confidences = ms.MulanClassifier("IBLR-ML").fit(features, labels).predict_proba(new)
    np.testing.assert_allclose(confidences.T, expected, atol=1e-3)


def test_a_tree_is_readable_also_after_saving(tmp_path):
    model = ms.MulanClassifier("MLC45").fit(FRAME.add_prefix("feature_"), Y)
    model.save(tmp_path / "model")
    assert "feature_a" in model.as_text()
    assert ms.load_model(tmp_path / "model").as_text() == model.as_text()
