"""The Explorer's Multi-label tab: the real panel once, and Python's side of it in this process."""

import gzip
import re
from pathlib import Path

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES
from mlstrat_weka.plugin.tab import answer
from mlstrat_weka.plugin.wording import for_the_tab
from tests.plugin.helpers import LABELS, java, write_data


def reply(job, **request):
    """The texts of the reply, by their kind."""
    texts = {}
    answer({"job": job, **request}, lambda kind, text: texts.setdefault(kind, []).append(text))
    return texts


def run(job, **changes):
    request = {"data": str(Path("toy.arff").absolute()), "labels": list(LABELS), "parts": 3}
    request |= {"seed": 0, "group": None, "missing": "error", "measures": None, "heap": None}
    request |= {"learner": "BR", "base": None, "folder": "out"}
    return reply(job, **request | changes)


@pytest.mark.filterwarnings("ignore:.*disagrees with its -C")
@pytest.mark.parametrize("weka", ["3.8"], indirect=True)
def test_the_panel_gives_the_commands_numbers_saves_stops_and_fails(mlstrat, weka, programs):
    # Weka's usual six decimals would turn this feature into zeros.
    tiny = np.random.default_rng(0).random(90) * 1e-30
    columns = {"patient numeric": np.arange(90) // 2, "tiny numeric": tiny}
    # As in medical.arff, the relation name points at a feature.
    Y = write_data("toy.arff", relation="toy: -C 1", columns=columns)
    Path("toy.xml.gz").write_bytes(gzip.compress(Path("toy.labels").read_bytes()))
    mlstrat("install-plugin")

    java([programs, weka], "ExplorerTab", "toy.arff")

    evaluated, stopped, failed = (
        Path(step).read_text("utf-8") for step in ("evaluated", "stopped", "failed")
    )
    flags = [
        "--folds",
        3,
        "--groups",
        "patient",
        "--base",
        "weka.classifiers.trees.J48 -C 0.25 -M 2",
    ]
    status, by_command, _ = mlstrat("evaluate", "toy.arff", *flags)
    assert status == 0
    assert by_command in evaluated
    assert "4, from toy.xml.gz: red, green, blue, rare" in evaluated
    assert re.search(rf"\nblue +{Y[:, 2].sum()} +0\.\d+", evaluated)
    split = ms.stratify(ms.load("toy.arff"), 3, groups="patient")
    assert str(split) in evaluated

    for fold, pair in enumerate(split.folds()):
        for rows, role in zip(pair, ("train", "test"), strict=True):
            saved = ms.load(f"folds/toy-fold{fold}-{role}.arff")
            assert saved.feature_names() == ["id", "tiny"]
            assert saved.column("tiny").tolist() == tiny[rows].tolist()

    assert stopped.startswith("0 dialogs, 0 processes")
    assert stopped.endswith("Stopped.\n")
    assert failed.startswith("1 dialogs, 0 processes")
    assert "Failed: MLkNN's k must be a whole number" in failed
    # A supervised filter has seen the test rows, so there is a dialog and no new result.
    assert Path("filtered").read_text("utf-8") == failed.replace("1 dialogs", "2 dialogs")


def test_each_listed_text_is_its_learner_with_the_defaults():
    choices = reply("choices")
    texts = {}
    for line in choices["learner"]:
        text, base, _ = line.split("\t")
        name = text.split()[0]
        assert ms.Learner(text) == ms.Learner(name)
        texts[name] = text, base
    text, base = texts["MLkNN"]
    assert text.startswith("MLkNN k=10 smoothing=1.0")
    assert base == ""
    assert texts["meka.CC"] == ("meka.CC", "J48")
    usual = [line.split("\t")[0] for line in choices["measure"] if line.endswith("true")]
    assert usual == list(DEFAULT_MEASURES)


def test_two_halves_are_saved_as_the_holdout_that_is_evaluated():
    write_data("toy.arff")
    assert "done" in run("save", parts=[0.5, 0.5])
    data = ms.load("toy.arff", LABELS)
    result = ms.cross_validate(data, "MLkNN", (0.5, 0.5), predictions=True)
    assert ms.load("out/toy-test.arff").column("id").tolist() == list(result.predictions.index)
    assert run("save", parts=[0.5, 0.5])["refused"][0].endswith("Choose another folder")


def test_a_missing_label_is_named_by_its_instance_and_its_control():
    write_data("toy.arff")
    text = Path("toy.arff").read_text()
    Path("toy.arff").write_text(re.sub(r"\n6,\d", "\n6,?", text))

    (refusal,) = run("evaluate")["refused"]

    assert "instance 7" in refusal
    assert "set Missing labels to negative" in refusal
    assert "toy.arff" not in refusal
    assert "--" not in refusal
    assert "done" in run("evaluate", missing="unknown")


def test_a_text_feature_is_to_be_removed_in_the_preprocess_tab():
    write_data("toy.arff", columns={"note string": ["hello"] * 90})
    (refusal,) = run("evaluate")["refused"]
    assert "Remove them in the Preprocess tab" in refusal
    assert "--" not in refusal


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("It is 0.5 off. Pass counts=True (--counts). Rows: 3.", "It is 0.5 off. Rows: 3."),
        ("Base: meta.Bagging -W J48 -- -U", "Base: meta.Bagging -W J48 -- -U"),
        ("What may help: more effort (--effort), fewer parts.", "What may help: fewer parts."),
        ("it is full. --force replaces it", "it is full."),
        (
            'Raise it with --heap 2g, or heap="2g"',
            "Start Weka with more memory, as with 'mlstrat gui --heap 2g' or Java's -Xmx2g",
        ),
        ("The label a--b is rare.", "The label a--b is rare."),
    ],
)
def test_advice_that_the_tab_cannot_follow_is_left_out(message, reworded):
    assert for_the_tab(message, None) == reworded
