"""Ids and groups mean the same in every spelling, in memory and on disk."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.splitting.record.report import digest_of
from tests.generated_labels import long_tailed

Y = long_tailed(100, 3)
PATIENTS = np.arange(100) % 50


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (int, str),
        (float, str),
        ("p{}".format, " p{} ".format),
        ("p{}".format, "P{}".format),
        ("é{}".format, "e\u0301{}".format),
        ("{:03}".format, int),
        ("{}.0".format, "{}e0".format),
        ("{}.5".format, "+{}.50".format),
    ],
)
def test_groups_that_look_alike_are_one(one, other):
    groups = [one(key) for key in range(50)] + [other(key) for key in range(50)]
    split = ms.stratify(Y, 5, groups=groups, effort=0.01)
    assert np.array_equal(
        split.assignment, ms.stratify(Y, 5, groups=PATIENTS, effort=0.01).assignment
    )
    halves = ms.Split.from_assignment(Y, np.arange(100) // 50, groups=groups)
    assert halves.quality.divided_groups == 50


def test_ids_that_only_look_alike_are_two_rows():
    ids = [f"{letter}{number}" for letter in "aA" for number in range(50)]
    split = ms.stratify(Y, 4, ids=ids)
    extended = ms.stratify(Y[::-1], fixed=split, ids=ids[::-1])
    assert np.array_equal(extended.assignment[::-1], split.assignment)
    with pytest.raises(ms.InputError, match="both have the id '7'"):
        ms.stratify(Y[:4], 2, ids=[7, "7", 8, 9])


@pytest.mark.parametrize("ids", [None, np.arange(104)])
@pytest.mark.parametrize("spelling", ["P", "p"])
def test_spellings_that_an_earlier_release_parted_keep_their_parts(tmp_path, ids, spelling):
    """Release 0.3.0 took "p1" and "P1" for two groups, and also "p1" and "p1 "."""
    first = [f"p{key}" for key in range(50)] + [f"q{key}" for key in range(50)]
    earlier = ms.stratify(Y, 2, groups=first, ids=None if ids is None else ids[:100], effort=0.01)
    earlier.save(tmp_path)
    memory = (tmp_path / "memory.json").read_text().replace('"q', f'"{spelling}')
    report = json.loads((tmp_path / "report.json").read_text())
    report["memory_digest"] = digest_of(json.loads(memory))
    (tmp_path / "memory.json").write_text(memory)
    (tmp_path / "report.json").write_text(json.dumps(report))
    parted = int((earlier.assignment[:50] != earlier.assignment[50:]).argmax())
    groups = [name.replace("q", spelling) for name in first]

    def extend(new, fixed=tmp_path):
        return ms.stratify(np.vstack([Y, Y[:4]]), fixed=fixed, groups=[*groups, *new], ids=ids)

    assert np.array_equal(ms.load_split(tmp_path, Y).assignment, earlier.assignment)
    once = extend("wxyz")
    assert np.array_equal(extend("wxyz", once).assignment[:100], earlier.assignment)
    with pytest.raises(ms.InputError, match="looks like several"):
        extend([f"\uff50{parted}", *"xyz"])
    if spelling == "P":
        new_parts = extend([f"p{parted}", f"P{parted}", *"yz"]).assignment[100:102]
        assert new_parts.tolist() == earlier.assignment[[parted, parted + 50]].tolist()


def test_no_stored_id_runs_as_a_formula(tmp_path):
    ids = ["+A1", "-2+3", "@x", "=1", "'-x", "-7", "-7.5", "a-b"]
    ms.stratify(Y[:8], 2, ids=ids).save(tmp_path)
    cells = pd.read_csv(tmp_path / "assignment.csv", dtype=str)["id"].tolist()
    assert [cell for cell in cells if re.match("[-+@=]", cell)] == ["-7", "-7.5"]
    assert ms.load_split(tmp_path, Y[:8]).to_frame().index.tolist() == ids
    # Release 0.3.0 wrote an apostrophe only before what could call a function.
    lines = ["row,part,id", *(f"{row},{row % 2},{text}" for row, text in enumerate(ids))]
    (tmp_path / "assignment.csv").write_text("\n".join(lines).replace("=1", "'=1"))
    assert ms.load_split(tmp_path, Y[:8]).to_frame().index.tolist() == ids


def test_odd_ids_neither_hang_nor_crash(tmp_path):
    long = "0" * 60_000 + "x"
    earlier = ms.stratify(Y[:4], 2, ids=[long, *"abc"])
    assert len(ms.stratify(Y[:4], fixed=earlier, ids=[f"0{long}", *"abc"]).assignment) == 4
    with pytest.raises(ms.InputError, match="no valid Unicode"):
        ms.stratify(Y[:4], 2, ids=["\ud83d", *"abc"]).save(tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
