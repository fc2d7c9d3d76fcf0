"""No score depends on the order of the labels or the rows, unless Mulan's convention is asked."""

from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import mlstrat_weka as ms
from mlstrat_weka.bridge.measures import MEASURES

PRECISIONS = ["precision@1", "precision@2", "precision@9"]
OF_RANKINGS = [name for name, measure in MEASURES.items() if measure.needs == "ranking"]
EVERY = [name for name in MEASURES if name != "hierarchical_loss"] + PRECISIONS


def tied(rows, labels, seed):
    rng = np.random.default_rng(seed)
    return rng.random((rows, labels)) < 0.4, rng.integers(0, 3, (rows, labels)) / 2


@pytest.mark.parametrize("seed", range(3))
def test_tied_labels_score_the_mean_of_mulans_over_all_their_orders(seed):
    truth, confidences = tied(12, 5, seed)
    truth[0], truth[1], confidences[2] = False, True, 0.5
    orders = [list(order) for order in permutations(range(5))]
    measures = [*OF_RANKINGS, *PRECISIONS]
    # These measures are means over rows, so every order of every row can be scored at once.
    mulans = ms.score(
        np.vstack([truth[:, order] for order in orders]),
        confidences=np.vstack([confidences[:, order] for order in orders]),
        measures=measures,
        convention="mulan",
    )
    ours = ms.score(truth, confidences=confidences, measures=measures)
    assert ours.to_dict() == pytest.approx(mulans.to_dict(), abs=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_tied_rows_score_the_mean_of_mulans_map_over_all_their_orders(seed):
    truth, confidences = tied(6, 3, seed)
    truth[0] = True
    orders = [list(order) for order in permutations(range(6))]
    mulans = ms.score(
        np.hstack([truth[order] for order in orders]),
        confidences=np.hstack([confidences[order] for order in orders]),
        measures="map",
        convention="mulan",
    )
    ours = ms.score(truth, confidences=confidences, measures="map")
    assert ours["map"] == pytest.approx(mulans["map"], abs=1e-12)


def test_interpolated_precision_cuts_only_between_distinct_confidences():
    truth, confidences = tied(40, 4, 0)
    best = []
    for relevant, confidence in zip(truth.T, confidences.T, strict=True):
        precision, recall, _ = metrics.precision_recall_curve(relevant, confidence)
        best.append([precision[:-1][recall[:-1] >= level / 9].max() for level in range(10)])
    scores = ms.score(truth, confidences=confidences, measures="all")
    assert scores["interpolated_map"] == pytest.approx(np.mean(best))
    assert scores["geometric_interpolated_map"] == pytest.approx(stats.gmean(np.mean(best, 1)))


def test_without_ties_and_undefined_labels_every_score_is_mulans():
    truth, _ = tied(60, 7, 0)
    confidences = np.random.default_rng(1).random(truth.shape)
    ours, mulans = (
        ms.score(truth, confidences=confidences, measures=EVERY, convention=convention)
        for convention in ("neutral", "mulan")
    )
    assert ours.to_dict() == pytest.approx(mulans.to_dict(), abs=1e-12)
    best_two = np.take_along_axis(truth, np.argsort(-confidences)[:, :2], axis=1)
    assert ours["precision@2"] == pytest.approx(best_two.mean())
    assert ours["precision@9"] == pytest.approx(truth.sum(axis=1).mean() / 9)


@pytest.mark.parametrize("kind", ["tied", "unmeasured", "with a ranking"])
def test_no_score_changes_under_a_shuffle(kind):
    rng = np.random.default_rng(0)
    truth, confidences = tied(40, 6, 0)
    truth = truth.astype(float)
    truth[:, 0] = 0
    outputs = {"confidences": confidences}
    if kind == "unmeasured":
        truth[rng.random(truth.shape) < 0.1] = np.nan
    if kind == "with a ranking":
        outputs["ranking"] = stats.rankdata(-confidences, "ordinal", axis=1)

    def scores(rows, labels, convention="neutral"):
        cells = np.ix_(rows, labels)
        given = {name: values[cells] for name, values in outputs.items()}
        options = {"measures": EVERY, "missing": "unknown", "convention": convention}
        return ms.score(truth[cells], **given, **options).to_dict()

    plain = range(40), range(6)
    for _ in range(3):
        shuffled = rng.permutation(40), rng.permutation(6)
        assert scores(*shuffled) == pytest.approx(scores(*plain), abs=1e-12)
    assert scores(*shuffled, "mulan") != pytest.approx(scores(*plain, "mulan"), nan_ok=True)


def test_a_ranking_counts_where_it_contradicts_the_confidences():
    truth, confidences = [[1, 0], [1, 0]], [[0.2, 0.8], [0.5, 0.5]]
    scores = ms.score(truth, confidences=confidences, ranking=[[1, 2], [1, 2]])
    assert scores["ranking_loss"] == (0 + 0.5) / 2


def test_predicting_nothing_earns_nothing_for_a_label_with_no_positive():
    truth = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 0]])
    options = {"confidences": np.zeros(truth.shape), "measures": "macro_f1,macro_auc"}
    assert ms.score(truth, **options).tolist() == [0, 0.5, 1]
    mulans = ms.score(truth, **options, convention="mulan")
    assert mulans.tolist() == pytest.approx([1 / 3, np.nan, 1], nan_ok=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": metrics.f1_score}, "by its name.*not as a function"),
        ({"measures": ["map", metrics.f1_score]}, "not as a function"),
        ({"measures": {"map": metrics.f1_score}}, "not as a dict"),
        ({"measures": 3}, "by its name"),
        ({"measures": "precision@0"}, "as in precision@3"),
        ({"measures": "precision@k"}, "as in precision@3"),
        ({"convention": "meka"}, "'neutral' or 'mulan'"),
    ],
)
def test_what_is_no_measure_or_convention_is_refused(options, message):
    truth, confidences = tied(9, 2, 0)
    data = ms.load(confidences, truth)
    with pytest.raises(ms.InputError, match=message):
        ms.score(truth, confidences=confidences, **options)
    with pytest.raises(ms.InputError, match=message):
        ms.cross_validate(data, folds=2, **options)
    with pytest.raises(ms.InputError, match=message):
        ms.rank([data], ["BR", "LP"], 2, **options)
