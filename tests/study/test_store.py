import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.formats.loading import load
from mlstrat_weka.study.corrections import CORRECTIONS, Correction
from mlstrat_weka.study.store import Identity, Store, StoredTask

ROWS = np.array([0, 1, 2]), np.array([3, 4])
TASK = Task(None, *ROWS, Learner("BR"), ("map", "macro_auc"), 0, convention="mulan")
IDENTITY = Identity.of(TASK, "data")
RECORD = StoredTask(
    {"map": 0.1 + 0.2}, 1, {"macro_auc": "no reason"}, 0.5, {"mulan": "1.4.0"}, {"tuned": "k=5"}
)


def test_a_result_comes_back_to_the_last_bit(tmp_path):
    store = Store(tmp_path / "new")
    assert store.read(IDENTITY) is None
    store.write(IDENTITY, RECORD)
    assert store.read(IDENTITY) == RECORD
    assert [path.suffix for path in store.folder.iterdir()] == [".json"]


def test_whatever_changes_the_numbers_changes_the_key():
    changes = [
        {},
        {"train": np.array([0, 1, 5])},
        {"train": np.array([2, 1, 0])},
        {"train": np.array([0, 1]), "test": np.array([2, 3, 4])},
        {"test": np.array([3, 5])},
        {"learner": Learner("BR", "J48")},
        {"measures": ("map",)},
        {"seed": 1},
        {"convention": "neutral"},
    ]
    keys = [Identity.of(replace(TASK, **change), "data").key for change in changes]
    assert len({*keys, Identity.of(TASK, "other data").key}) == len(changes) + 1
    assert Identity.of(replace(TASK, train=TASK.train.astype(np.int32)), "data").key == keys[0]


def test_a_measure_that_is_defined_anew_changes_the_key(monkeypatch):
    monkeypatch.setitem(MEASURES, "map", replace(MEASURES["map"], revision=2))
    assert Identity.of(TASK, "data").key != IDENTITY.key


def test_a_result_lacks_its_predictions_unless_they_are_whole(tmp_path):
    store, confidences = Store(tmp_path), np.random.default_rng(0).random((2, 300))
    store.write(IDENTITY, RECORD)
    assert store.read(IDENTITY, with_predictions=True) is None
    store.write(IDENTITY, RECORD, {"confidences": confidences})
    assert store.read(IDENTITY, with_predictions=True) == RECORD
    assert np.array_equal(store.predictions(IDENTITY)["confidences"], confidences)
    [path] = tmp_path.glob("*.npz")
    whole = path.read_bytes()
    for damaged in (b"", b"text", whole[:-40], whole[:900] + bytes(9) + whole[909:]):
        path.write_bytes(damaged)
        with pytest.warns(UserWarning, match="npz is damaged"):
            assert store.read(IDENTITY, with_predictions=True) is None


def test_format_version_1_is_still_found_and_read():
    folder = Path(__file__).parent / "store-version-1"
    identity = Identity.of(TASK, load(folder / "data.arff").digest())
    record = Store(folder).read(identity)
    assert record.scores["map"] == 1
    assert math.isnan(record.scores["macro_auc"])
    assert (record.undefined_labels, record.versions["mulan"]) == (1, "1.4.0")


@pytest.mark.parametrize("content", [b"", b'{"format_version": 1, "res', b"[]", b"\xff\x00"])
def test_a_damaged_result_is_named_and_counts_as_missing(tmp_path, content):
    (tmp_path / f"{IDENTITY.key}.json").write_bytes(content)
    with pytest.warns(UserWarning, match=f"{IDENTITY.key}.json is damaged"):
        assert Store(tmp_path).read(IDENTITY) is None


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / f"{IDENTITY.key}.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match=r"format version 2.*upgrade"):
        Store(tmp_path).read(IDENTITY)


def stored_by(release, learner, store):
    """A task as 0.1.0 and 0.2.0 wrote it, with no count of corrections."""
    identity = Identity.of(replace(TASK, learner=Learner(learner)), "data")
    store.write(identity, replace(RECORD, versions={"mlstrat-weka": release}))
    path = store.folder / f"{identity.key}.json"
    stored = json.loads(path.read_text())
    del stored["corrections"]
    path.write_text(json.dumps(stored))
    return identity


@pytest.mark.parametrize(
    ("release", "learner"),
    [
        ("0.1.0", "PS threshold=0.5"),
        ("0.1.0", "PS threshold=0.215 base=J48"),
        *(("0.2.0", f"meka.{name}") for name in ("RAkEL", "FW", "RandomSubspaceML", "RT")),
        ("0.2.0", "meka.BaggingML base=meka.RAkEL"),
        ("0.2.0", "SCut over=meka.RT"),
        *(("0.2.0", name) for name in ("AdaBoostMH", "MLC45", "HMC", "HOMER", "SelectMin")),
        *(("0.2.0", name) for name in ("MMP", "RCut over=MMP")),
    ],
)
def test_a_result_from_before_its_correction_runs_again_once(tmp_path, release, learner):
    store = Store(tmp_path)
    identity = stored_by(release, learner, store)
    with pytest.warns(UserWarning, match="run again, since"):
        assert store.read(identity) is None
    store.write(identity, RECORD)
    assert store.read(identity) == RECORD


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("release", "learner"),
    [
        ("0.1.0", "PS"),
        ("0.1.0", "EPS threshold=0.3"),
        ("0.1.0", "PPT threshold=0.3"),
        ("0.1.0", "RAkEL"),
        ("0.2.0", "meka.RAkELd"),
        ("0.2.0", "meka.HOMER"),
        ("0.2.0", "PS threshold=0.5"),
    ],
)
def test_a_result_that_no_correction_touched_is_kept(tmp_path, release, learner):
    store = Store(tmp_path)
    assert store.read(stored_by(release, learner, store)).scores == RECORD.scores


def test_the_next_correction_outdates_todays_results_and_their_predictions(tmp_path):
    store, other = Store(tmp_path), Identity.of(replace(TASK, learner=Learner("LP")), "data")
    for identity in (IDENTITY, other):
        store.write(identity, RECORD, {"confidences": np.ones((2, 3))})
    CORRECTIONS.append(Correction("^BR ", "BR was wrong"))
    try:
        with pytest.warns(UserWarning, match="BR was wrong"):
            assert store.read(IDENTITY, with_predictions=True) is None
        assert store.read(other, with_predictions=True) == RECORD
        store.write(IDENTITY, RECORD)
        assert store.read(IDENTITY) == RECORD
        assert store.read(IDENTITY, with_predictions=True) is None
    finally:
        CORRECTIONS.pop()
