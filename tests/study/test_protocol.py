from collections import defaultdict

import numpy as np
import pytest

from mlstrat_weka.study.inference import paired_interval
from mlstrat_weka.study.thesis.protocol import Settings, curve_trials, fold_trials, sample_trials
from tests.study.made_up import arrays, subject

SETTINGS = Settings(folds=4, repeats=2)


def rows_of(trials):
    return [(trial.task.train.tolist(), trial.task.test.tolist()) for trial in trials]


def test_every_method_is_tested_on_the_same_folds_and_never_trains_on_them():
    tests = defaultdict(set)
    for trial in sample_trials(subject("a"), SETTINGS):
        assert not set(trial.task.train) & set(trial.task.test)
        assert trial.facts["rows"] == len(set(trial.task.train))
        tests[trial.facts["repeat"], trial.facts["fold"]].add(tuple(trial.task.test))
    assert [len(shared) for shared in tests.values()] == [1] * 8
    for repeat in range(2):
        rows = [row for fold in range(4) for row in next(iter(tests[repeat, fold]))]
        assert sorted(rows) == list(range(120))
    assert tests[0, 0] != tests[1, 0]


def test_a_samples_facts_describe_its_split_of_the_training_fold():
    _, Y = arrays(0)
    for trial in sample_trials(subject("a"), SETTINGS):
        sample = Y[trial.task.train]
        rest = np.delete(Y, [*trial.task.train, *trial.task.test], axis=0)
        counts = np.array([sample.sum(axis=0), rest.sum(axis=0)])
        lacking = (counts == 0) & counts.any(axis=0)
        assert trial.facts["labelsets_per_row"] == len(np.unique(sample, axis=0)) / len(sample)
        assert trial.facts["ed"] == pytest.approx(abs(len(sample) - 24))
        assert (trial.facts["fz"], trial.facts["flz"]) == (lacking.any(axis=1).sum(), lacking.sum())
        assert len(sample) == 24 or trial.facts["method"] in ("iterative", "hybrid")


def test_curves_take_five_shares_of_the_training_fold_and_the_chosen_size():
    trials = list(curve_trials(subject("a", rows=400), Settings()))
    assert {(t.facts["method"], len(t.task.train)) for t in trials} == {
        ("random", size) for size in (9, 24, 27, 54, 81, 180)
    }
    everyone = curve_trials(subject("a", rows=400), Settings(folds=2, all_curves=True))
    assert {trial.facts["method"] for trial in everyone} == set(Settings().methods)


def test_each_method_makes_its_own_folds():
    tests = defaultdict(list)
    for trial in fold_trials(subject("a"), Settings(folds=4)):
        assert sorted([*trial.task.train, *trial.task.test]) == list(range(120))
        tests[trial.facts["method"]] += trial.task.test.tolist()
    assert all(sorted(rows) == list(range(120)) for rows in tests.values())
    assert len(set(map(tuple, tests.values()))) == 5


def test_the_seed_alone_decides_the_rows():
    first, again, other = (
        rows_of(sample_trials(subject("a"), Settings(folds=3, seed=seed))) for seed in (5, 5, 6)
    )
    assert first == again != other


def test_intervals_cover_the_long_run_difference_although_training_folds_overlap():
    X, Y = arrays(0)
    X = np.column_stack([X, np.ones(len(X))])
    settings = Settings(methods=("labelset", "random"), repeats=200)
    errors = []
    for trial in sample_trials(subject("a"), settings):
        train, test = trial.task.train, trial.task.test
        weights = np.linalg.lstsq(X[train], Y[train], rcond=None)[0]
        errors.append(np.mean((X[test] @ weights > 0.5) != Y[test]))
    differences = np.diff(np.reshape(errors, (200, 10, 2)))[..., 0]
    intervals = [paired_interval(study) for study in differences]
    assert 0.91 <= np.mean([i.low <= differences.mean() <= i.high for i in intervals]) <= 0.99
