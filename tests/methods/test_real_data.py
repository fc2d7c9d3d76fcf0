"""The quality that the docs claim, on the public data sets."""

import numpy as np
import pytest

import mlstrat_weka as ms
from benchmarks.splitters.contenders import CONTENDERS
from tests.generated_labels import ideal_ld, ld
from tests.real_data import THESIS_SETS, load_set

pytestmark = pytest.mark.usefixtures("datasets")


def small_part_rates(name):
    labels = load_set(name).labels
    return np.mean([ms.stratify(labels, (0.8, 0.2), seed=s).assignment for s in range(200)], axis=0)


@pytest.mark.parametrize("name", THESIS_SETS)
@pytest.mark.parametrize("parts", [10, 2, 3, 5, (0.8, 0.2), (0.7, 0.15, 0.15)], ids=str)
def test_optimized_is_exact(name, parts):
    labels = load_set(name).labels
    assert all(ms.stratify(labels, parts, seed=seed).quality.exact for seed in range(5))


@pytest.mark.parametrize("name", THESIS_SETS)
def test_optimized_is_near_the_ideal_ld_and_no_worse_than_iterative(name):
    labels = load_set(name).labels
    for seed in range(5):
        ld = ms.stratify(labels, seed=seed).quality.ld
        assert ld <= 1.03 * ideal_ld(labels.toarray(), 10)
        assert ld <= ms.stratify(labels, method="iterative", seed=seed).quality.ld


@pytest.mark.parametrize("name", THESIS_SETS)
def test_labels_stay_exact_with_pairs(name):
    assert ms.stratify(load_set(name).labels, pairs=True).quality.exact


def test_delicious_has_few_misplaced_positives_and_no_empty_cell():
    for effort, most in ((1, 1300), (10, 800)):
        quality = ms.stratify(load_set("delicious").labels, effort=effort).quality
        assert quality.misplaced <= most
        assert quality.flz == 0


def test_smaller_folds_get_as_many_rare_positives_as_larger():
    labels = load_set("medical").labels
    rare = labels.toarray()[:, labels.counts < 10].sum(axis=1)
    splits = [ms.stratify(labels, seed=seed) for seed in range(20)]
    taken = sum(np.bincount(s.assignment, rare)[np.argsort(s.sizes)[::-1]] for s in splits)
    assert taken[8:].mean() == pytest.approx(taken[:8].mean(), rel=0.25)


@pytest.mark.parametrize("name", ["emotions", "medical"])
def test_every_row_lands_in_both_parts(name):
    rates = small_part_rates(name)
    assert 0 < rates.min() <= rates.max() < 1


def test_rows_with_very_rare_labels_land_in_the_small_part_in_proportion():
    labels = load_set("medical").labels
    very_rare = labels.toarray()[:, labels.counts < 5].any(axis=1)
    assert 0.18 <= small_part_rates("medical")[very_rare].mean() <= 0.22


@pytest.mark.parametrize("name", ["bibtex", "enron"])
def test_no_kind_of_row_is_favoured_for_the_small_part(name):
    assert small_part_rates(name).std() <= 1.1 * np.sqrt(0.2 * 0.8 / 200)


@pytest.mark.parametrize("name", ["emotions", "yeast", "genbase", "medical"])
@pytest.mark.parametrize("method", ["iterative", "labelset"])
def test_published_methods_balance_as_well_as_mulans_own(name, method):
    Y = load_set(name).labels.toarray()

    def mean_ld(contender):
        return np.mean([ld(Y, CONTENDERS[contender].run(Y, seed)[0]) for seed in range(20)])

    assert mean_ld(method) <= 1.25 * mean_ld(f"Mulan {method}")


@pytest.mark.parametrize("name", ["emotions", "scene", "medical"])
def test_pairs_are_balanced_better_than_by_scikit_multilearn(name):
    Y = load_set(name).labels.toarray()

    def mean_lpd(contender):
        assignments = (CONTENDERS[contender].run(Y, seed)[0] for seed in range(5))
        return np.mean([ms.Split.from_assignment(Y, one, 10).quality.lpd for one in assignments])

    assert mean_lpd("optimized, pairs") < mean_lpd("scikit-multilearn 2")
