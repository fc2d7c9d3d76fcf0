from dataclasses import replace
from itertools import islice

import pandas as pd
import pytest

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.study import trials
from mlstrat_weka.study.store import Store
from mlstrat_weka.study.thesis.protocol import Settings
from mlstrat_weka.study.thesis.run import run_study, size_from_curve
from tests.study.made_up import StandIn, subject

SETTINGS = Settings(methods=("labelset", "random"), folds=3)
TASKS = 3 * (2 + 5 + 2)  # The curve's sixth point is the task of Random's sample.


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_an_interrupted_run_keeps_its_results_and_resumes_to_the_same(tmp_path, store):
    def interrupted(tasks):
        yield from islice(StandIn()(tasks), 7)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_study([subject("a")], SETTINGS, store, interrupted)
    resumed = run_study([subject("a")], SETTINGS, store, runner := StandIn())
    whole = run_study([subject("a")], SETTINGS, Store(tmp_path / "other"), StandIn())
    assert len(runner.tasks) == TASKS - 7
    pd.testing.assert_frame_equal(resumed.trials, whole.trials, check_exact=True)


@pytest.mark.parametrize(
    ("data", "change", "new_tasks"),
    [
        ({"name": "renamed"}, {}, 0),
        ({"name": "a", "seed": 1}, {}, TASKS),
        ({"name": "a", "size": 25}, {}, 6),
        ({"name": "a"}, {"seed": 1}, TASKS),
        ({"name": "a"}, {"repeats": 2}, TASKS),
        ({"name": "a"}, {"learner": Learner("BR", "J48")}, TASKS),
        ({"name": "a"}, {"methods": ("optimized", "labelset", "random")}, 6),
    ],
)
def test_only_the_tasks_that_changed_run_again(store, data, change, new_tasks):
    run_study([subject("a")], SETTINGS, store, StandIn())
    run_study([subject(**data)], replace(SETTINGS, **change), store, runner := StandIn())
    assert len(runner.tasks) == new_tasks


def test_a_failure_is_listed_and_tried_again(store):
    failing = StandIn(fails=lambda task: len(task.train) == 24 and "out of memory")
    study = run_study([subject("a")], SETTINGS, store, failing)
    assert study.failures["error"].tolist() == ["out of memory"] * 9
    assert study.trials["map"].notna().sum() == TASKS - 6
    assert run_study([subject("a")], SETTINGS, store, runner := StandIn()).failures.empty
    assert len(runner.tasks) == 6


def test_the_rule_takes_the_smallest_size_near_the_best_map(store):
    curve = {2: 0.3, 6: 0.71, 12: 0.73, 18: 0.8, 40: 0.78}
    runner = StandIn(scores=lambda task: {"map": curve[len(task.train)]})
    settings = replace(SETTINGS, experiments=("samples",))
    study = run_study([subject("a", size=None)], settings, store, runner)
    assert study.subjects[0].size == 12
    assert study.trials.query("experiment == 'samples'")["rows"].tolist() == [12] * 6
    assert len(runner.tasks) == 3 * 5 + 3, "Random's samples are points of the curve already"


def test_the_point_at_a_given_size_is_measured_and_does_not_sway_the_rule(store):
    runner = StandIn(scores=lambda task: {"map": {24: 0.9, 40: 0.5}.get(len(task.train), 0.1)})
    study = run_study([subject("a")], SETTINGS, store, runner)
    assert study.trials.query("experiment == 'curves' and size == 24")["map"].tolist() == [0.9] * 3
    assert size_from_curve(study.subjects[0], SETTINGS, study.trials) == 40


def test_no_size_is_picked_from_a_curve_with_a_gap(store):
    failing = StandIn(fails=lambda task: len(task.train) == 40 and "too slow")
    with pytest.warns(UserWarning, match="a: no samples.*--size"):
        study = run_study([subject("a", size=None)], SETTINGS, store, failing)
    assert "samples" not in set(study.trials["experiment"])


def test_every_library_version_behind_the_results_is_reported(store, monkeypatch):
    monkeypatch.setattr(trials, "library_versions", lambda: {"mulan": "1"})
    run_study([subject("a")], SETTINGS, store, StandIn())
    monkeypatch.setattr(trials, "library_versions", lambda: {"mulan": "2"})
    with pytest.warns(UserWarning, match="more than one version of mulan"):
        study = run_study([subject("a")], replace(SETTINGS, repeats=2), store, StandIn())
    assert study.versions == {"mulan": ["1", "2"]}
