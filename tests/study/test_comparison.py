"""Comparisons of learners whose scores are made up, so that the right answer is known."""

import json
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.errors import EvaluationWarning, InputError
from mlstrat_weka.study.comparison.report import comparison_report
from mlstrat_weka.study.comparison.run import Design, compare_learners
from mlstrat_weka.study.comparison.sections import layout
from mlstrat_weka.study.comparison.tables import Analysis
from mlstrat_weka.study.report.folder import summary, write_report
from mlstrat_weka.study.store import Store
from tests.study.made_up import StandIn, subject

SETS = {f"set{seed}": subject("", seed, rates=(0.5, 0.4)).data for seed in range(6)}
LEVELS = {"BR": 0.1, "LP": 0.2, "CC": 0.3}


@pytest.fixture
def compare(tmp_path):
    def report(runner, sets=6, learners=tuple(LEVELS), measures=("micro_f1", "coverage")):
        design = Design(
            {name: (Learner(name), 0) for name in learners}, measures, "random", folds=2
        )
        chosen = dict(list(SETS.items())[:sets])
        return comparison_report(
            compare_learners(chosen, design, Store(tmp_path), runner), Analysis()
        )

    return report


def steady(task):
    return dict.fromkeys(task.measures, LEVELS[str(task.learner)])


def ranks_of(report, measure):
    records = report.tables["ranks"].query("measure == @measure")
    return dict(zip(records["learner"], records["average_rank"], strict=True))


def row_of(report, measure, dataset):
    [grid] = (grid for grid in report.grids["scores"] if grid.part == measure)
    [row] = (row for row in grid.blocks[0].rows if row[0].text == dataset)
    return [f"*{cell.text}" if cell.strong else cell.text for cell in row[1:]]


def test_the_best_is_the_highest_or_the_lowest_as_the_measure_says(compare):
    report = compare(StandIn(scores=steady))
    assert ranks_of(report, "micro_f1") == {"CC": 1, "LP": 2, "BR": 3}
    assert ranks_of(report, "coverage") == {"BR": 1, "LP": 2, "CC": 3}
    assert row_of(report, "micro_f1", "set0")[::2] == [
        "0.1000 ± 0.0000 (3)",
        "*0.3000 ± 0.0000 (1)",
    ]
    assert report.findings == [
        "Significant or not, the best average rank goes to CC in Micro F1; to BR in Coverage.",
        "By average rank in Micro F1, CC is significantly better than BR.",
        "By average rank in Coverage, BR is significantly better than CC.",
        "The base classifier is LibLINEAR -S 0 -C 1 -B 1 -P for BR, LP and CC.",
    ]
    differing = report.tables["pairs"].query("differ")
    assert differing[["learner", "other"]].to_numpy().tolist() == [["BR", "CC"]] * 2


@pytest.mark.parametrize("sets", [1, 5])
def test_too_few_data_sets_show_nothing_however_clear_the_lead(compare, sets):
    report = compare(StandIn(scores=steady), sets, ("BR", "CC"))
    assert report.findings[1] == (
        "By average rank in every measure, nothing can be concluded: a difference among 2 "
        f"learners takes at least 6 data sets to show, and these ranks have {sets}."
    )


def test_equal_scores_share_their_rank_and_none_is_bold(compare):
    report = compare(StandIn(scores=lambda task: {"coverage": 1.0}), measures=("coverage",))
    assert row_of(report, "coverage", "set0") == ["1.0000 ± 0.0000 (2)"] * 3
    assert ["no difference is shown" in finding for finding in report.findings] == [True, False]
    assert "pairs" not in report.tables


def test_a_failed_fold_takes_its_data_set_out_of_the_ranks_until_it_is_run_again(compare):
    failing = StandIn(lambda task: task is failing.tasks[0] and "broken", steady)
    report = compare(failing)
    assert row_of(report, "coverage", "set0") == ["failed", "0.2000 ± 0.0000", "0.3000 ± 0.0000"]
    assert set(report.tables["ranks"]["datasets"]) == {5}
    assert "incomplete: trials failed on set0" in report.findings[0]
    assert set(compare(again := StandIn(scores=steady)).tables["ranks"]["datasets"]) == {6}
    assert len(again.tasks) == 1


def test_an_undefined_fold_takes_its_data_set_out_of_that_measure_alone(compare):
    runner = StandIn(scores=lambda task: {"coverage": np.nan} if task is runner.tasks[0] else {})
    report = compare(runner)
    assert report.tables["ranks"]["datasets"].tolist() == [6] * 3 + [5] * 3
    assert row_of(report, "coverage", "set0")[0] == "undefined"
    assert "The ranks in Coverage leave out set0, where a fold has no value." in report.findings


def test_a_learner_that_cannot_give_a_measure_leaves_the_others_to_be_ranked(compare):
    class WithoutBipartition(StandIn):
        def outcome(self, task):
            outcome = super().outcome(task)
            if str(task.learner) == "CC":
                del outcome.scores["micro_f1"]
                outcome.left_out["micro_f1"] = "the learner gives no bipartition"
            return outcome

    report = compare(WithoutBipartition(scores=steady))
    assert ranks_of(report, "micro_f1") == {"LP": 1, "BR": 2}
    assert row_of(report, "micro_f1", "set0")[1:] == ["*0.2000 ± 0.0000 (1)", "left out"]
    assert "leave out CC, as the learner gives no bipartition" in report.findings[-2]


def test_a_comparison_in_which_everything_fails_still_says_so(compare, tmp_path):
    report = compare(StandIn(fails=lambda task: "no memory"), sets=2)
    write_report(report, tmp_path)
    assert "trials failed on set0 and set1" in summary(report)
    assert "best" not in summary(report)


def test_other_measures_need_no_training_and_another_learner_only_its_own(compare):
    compare(StandIn(), learners=("BR", "LP"))
    compare(runner := StandIn(), measures=("one_error",))
    assert [str(task.learner) for task in runner.tasks] == ["CC"] * 12


def test_the_measures_in_the_key_are_those_of_release_0_2_0(compare, tmp_path):
    """A further measure must not join the key, or every stored comparison would run again."""
    compare(StandIn(), sets=1)
    stored = json.loads(next(tmp_path.glob("*.json")).read_bytes())
    assert len(stored["task"]["measures"]) == 28


def test_every_file_is_one_that_a_later_run_would_clear_away(compare, tmp_path):
    write_report(compare(StandIn(scores=steady)), tmp_path / "out")
    written = {path.name for path in (tmp_path / "out").iterdir() if path.is_file()}
    assert (
        {"ranks-coverage.pdf", "scores-coverage.tex", "pairs.csv"}
        <= written
        <= {*layout(Analysis(), ()).files}
    )
    saved = json.loads((tmp_path / "out" / "rank.json").read_bytes())
    assert (saved["format_version"], list(saved["settings"]["learners"])) == (1, list(LEVELS))
    released = json.loads(Path(__file__).with_name("rank-version-1-keys.json").read_bytes())
    found = {"": saved, "settings": saved["settings"]}
    found |= {name: records[0] for name, records in saved["tables"].items()}
    assert all(set(keys) <= set(found[name]) for name, keys in released.items())


def test_a_data_set_cannot_count_twice(tmp_path):
    twins = {"one": subject("").data, "two": subject("").data}
    with pytest.raises(InputError, match="data sets 'one' and 'two' are the same"):
        compare_learners(twins, Design({"BR": (Learner("BR"), 0)}), Store(tmp_path), StandIn())


def test_tasks_of_an_earlier_release_run_again_or_serve_mulans_convention(tmp_path):
    def tasks_run(convention):
        design = Design({"BR": (Learner("BR"), 0)}, folds=2, convention=convention)
        compare_learners({"one": SETS["set0"]}, design, Store(tmp_path), runner := StandIn())
        return [task.convention for task in runner.tasks]

    assert tasks_run("mulan") == ["mulan"] * 2
    for path in tmp_path.glob("*.json"):
        stored = json.loads(path.read_bytes())
        del stored["task"]["convention"], stored["details"]
        path.write_text(json.dumps(stored))
    with pytest.warns(EvaluationWarning, match="run again, since they have Mulan's convention"):
        assert tasks_run("neutral") == ["neutral"] * 2
    assert tasks_run("mulan") == tasks_run("neutral") == []


@pytest.fixture
def run_mine(tmp_path):
    """Runs BR, and BR over a class of the user's. Tells whose tasks ran."""

    def run(resume, runner=None):
        learners = {"BR": (Learner("BR"), 0), "mine": (Learner("BR base=my.Tree"), 0)}
        runner = runner or StandIn()
        store = Store(tmp_path, resume)
        compare_learners({"one": SETS["set0"]}, Design(learners, folds=2), store, runner)
        return [str(task.learner) for task in runner.tasks]

    return run


def test_outside_code_is_trained_again_unless_it_is_said_to_be_unchanged(run_mine, capsys):
    assert len(run_mine(resume=False)) == 4
    assert "--resume" not in capsys.readouterr().err
    assert run_mine(resume=False) == ["BR base=my.Tree"] * 2
    assert "2 stored tasks are trained again" in capsys.readouterr().err
    assert run_mine(resume=True) == []


@pytest.mark.parametrize(("finished", "left"), [(0, 0), (1, 1)])
def test_resuming_a_stopped_run_never_mixes_it_with_the_one_before(run_mine, finished, left):
    def stopped(tasks):
        yield from islice(StandIn()(tasks), finished)
        raise KeyboardInterrupt

    run_mine(resume=False)
    with pytest.raises(KeyboardInterrupt):
        run_mine(resume=False, runner=stopped)
    assert len(run_mine(resume=True)) == left
