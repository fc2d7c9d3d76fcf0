"""Ids, several group columns, and extensions that keep what was ever placed."""

import json
import pickle
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlstrat_weka as ms
from mlstrat_weka.errors import SplitWarning
from mlstrat_weka.splitting.groups import columns_given, joined
from mlstrat_weka.splitting.parts import as_parts

PARTS = {"train": 0.7, "test": 0.3}
LABELS = list("abc")


def images(numbers, seed=0):
    """Three images to a patient, and two patients to a device. Some have no device."""
    numbers = np.asarray(numbers)
    labels = np.random.default_rng(seed).random((len(numbers), 3)) < [0.5, 0.3, 0.2]
    return pd.DataFrame(labels * 1, columns=LABELS).assign(
        image=[f"{number:03}.png" for number in numbers],
        patient=[f"p{number // 3}" for number in numbers],
        device=[f"d{number // 6}" if number % 4 else None for number in numbers],
    )


def split_of(frame, fixed=None, groups="patient", parts=PARTS, **options):
    options = {"ids": frame["image"], "groups": groups and frame[groups], "effort": 0.01} | options
    return ms.stratify(frame[LABELS], parts, fixed=fixed, **options)


@settings(max_examples=15)
@given(
    st.integers(0, 10**6),
    st.lists(st.sampled_from(["path", "load", "pickle"]), min_size=3, max_size=5),
)
def test_no_id_or_group_ever_changes_its_part(seed, ways):
    rng, ever, fixed = np.random.default_rng(seed), {}, None
    with tempfile.TemporaryDirectory() as root:
        for step, way in enumerate(ways):
            # Rows come, go and come back, in any order and with other labels.
            frame = images(rng.permutation(90 + 30 * step)[: rng.integers(40, 80)], seed + step)
            # A patient keeps one device, since a row that linked two parts would be refused.
            frame["device"] = [f"d{int(patient[1:]) // 2}" for patient in frame["patient"]]
            parts = dict(reversed(PARTS.items())) if rng.random() < 0.5 else PARTS
            split = split_of(
                frame, fixed, ["patient", "device"], parts, seed=step, allow_removed=True
            )
            for row, part in zip(frame.itertuples(), split.assignment, strict=True):
                for key in (row.image, row.patient, row.device):
                    assert ever.setdefault(key, split.names[part]) == split.names[part]
            split.save(fixed := Path(root, str(step)))
            if way == "load":
                mixed = frame.sample(frac=1, random_state=0)
                ms.load_split(fixed, mixed[LABELS], ids=mixed["image"]).save(fixed, force=True)
            elif way == "pickle":
                fixed = pickle.loads(pickle.dumps(split))


def test_a_patient_whose_rows_were_all_removed_gets_the_earlier_part():
    first = images(range(0, 120, 3))
    earlier = split_of(first)
    between = split_of(first[:10], earlier)
    later = split_of(pd.concat([first[:10], images(range(31, 120, 3))]), between)
    assert later.assignment.tolist() == earlier.assignment.tolist()


def test_a_split_reads_back_as_a_table_by_id(tmp_path):
    frame = images(range(60))
    odd = [
        "=1+1",
        "'=A1",
        "-x7Q",
        "@SUM(A1)",
        "-5",
        'a,"b";c',
        "two\nlines",
        "a\rb",
        "é漢",
        "007",
        "NA",
    ]
    frame.loc[: len(odd) - 1, "image"] = odd
    split = split_of(frame)
    split.save(tmp_path)
    mixed = frame[::-1]
    table = ms.load_split(tmp_path, mixed[LABELS], ids=mixed["image"]).to_frame()
    assert table.index.tolist() == mixed["image"].tolist()
    assert table["patient"].tolist() == mixed["patient"].tolist()
    assert table["part"].tolist() == [split.names[part] for part in split.assignment[::-1]]
    pd.testing.assert_frame_equal(table[::-1], split.to_frame())
    cells = pd.read_csv(tmp_path / "assignment.csv", keep_default_na=False)["id"][: len(odd)]
    assert cells.tolist() == ["'=1+1", "''=A1", "'-x7Q", "'@SUM(A1)", *odd[4:]]


def test_data_that_differs_from_the_stored_rows_is_named(tmp_path):
    frame = images(range(60))
    split_of(frame).save(tmp_path)

    def load(rows):
        return ms.load_split(tmp_path, rows[LABELS], ids=rows["image"])

    with pytest.raises(ms.InputError, match=r"no part for the ids '060\.png'"):
        load(images(range(61)))
    with pytest.warns(SplitWarning, match="lacks 1 of the ids"):
        load(frame[1:])
    assert (load(images(range(60), seed=1)).assignment == load(frame).assignment).all()
    with pytest.raises(ms.InputError, match="To match rows by id, pass ids"):
        ms.load_split(tmp_path, frame[LABELS][::-1])
    (tmp_path / "memory.json").write_text("{}")
    with pytest.raises(ms.InputError, match=r"memory\.json is missing or damaged"):
        split_of(frame, tmp_path)
    split_of(frame).save(tmp_path, force=True)
    stored = tmp_path / "assignment.csv"
    stored.write_text(stored.read_text().replace("007.png", "7.png"))
    with pytest.raises(ms.InputError, match="not those that were stored"):
        load(frame)


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        ([*range(59), 4.0], "rows 4 and 59 .* both have the id '4'"),
        ([*range(59), None], "id of row 59 .* is missing"),
        ([*range(59), " "], "id of row 59 .* is missing"),
        ("image", "the column itself, or its name"),
    ],
)
def test_each_row_needs_an_id_of_its_own(ids, message):
    with pytest.raises(ms.InputError, match=message):
        split_of(images(range(60)), ids=ids)


@pytest.mark.parametrize("way", ["split", "path", "0.2.0", "loaded 0.2.0"])
def test_a_grouped_split_is_not_extended_without_its_groups(tmp_path, way):
    frame = images(range(90))
    earlier = split_of(frame[:61], ids=None)
    if way != "split":
        earlier.save(earlier := tmp_path)
    if "0.2.0" in way:
        report = json.loads((tmp_path / "report.json").read_text())
        del report["group_columns"], report["memory_digest"]
        (tmp_path / "report.json").write_text(json.dumps(report))
        (tmp_path / "memory.json").unlink()
    if "loaded" in way:
        earlier = ms.load_split(tmp_path, frame[:61][LABELS])
    with pytest.raises(ms.InputError, match="earlier split was grouped"):
        split_of(frame, earlier, groups=None, ids=None)
    assert split_of(frame, earlier, ids=None).quality.divided_groups == 0
    if "loaded" not in way:
        known = ms.stratify(ms.load(frame, LABELS), PARTS, fixed=earlier, effort=0.01)
        assert known.quality.divided_groups == 0


def test_what_an_extension_would_forget_is_refused():
    frame = images(range(90))
    earlier = split_of(frame[:60], groups=["patient", "device"])
    with pytest.raises(ms.InputError, match="by the ids in 'image'"):
        split_of(frame, earlier, ids=None)
    with pytest.raises(ms.InputError, match="grouped by device"):
        split_of(frame, earlier)
    earlier = split_of(frame[:60])
    with pytest.raises(ms.InputError, match="grouped by patient"):
        split_of(frame.assign(site=range(90)), earlier, "site")
    train, test = (rows[0] for rows in earlier.parts())
    frame.loc[train, "patient"] = frame["patient"][test]
    with pytest.raises(ms.InputError, match=r"belongs to part 'train', but its group .* 'test'"):
        split_of(frame, earlier)


def test_ids_in_another_spelling_are_not_taken_for_new_rows():
    frame = images(range(60))
    earlier = split_of(frame, ids=[f"{n:02}" for n in range(60)])
    for seed in range(3):
        respelled = split_of(frame, earlier, ids=range(60), seed=seed)
        assert (respelled.assignment == earlier.assignment).all()
    with pytest.raises(ms.InputError, match="60 of the 60 earlier ids are gone"):
        split_of(frame, earlier)
    earlier = split_of(frame, ids=np.arange(60.0))
    assert split_of(frame, earlier, ids=list(map(str, range(60)))).quality.moved_rows == 0


def test_groups_that_are_numbered_anew_follow_their_rows():
    frame = images(range(90))
    first, second = frame[:60], frame[:5:-1]
    earlier = split_of(first.assign(patient=pd.factorize(first["patient"])[0]))
    second = second.assign(patient=pd.factorize(second["patient"])[0])
    with pytest.raises(ms.InputError, match=r"could come back in another part.*allow_removed"):
        split_of(second, earlier)
    later = split_of(second, earlier, allow_removed=True)
    assert later.assignment[:29:-1].tolist() == earlier.assignment[6:].tolist()


@given(st.lists(st.tuples(*[st.none() | st.integers(0, 8)] * 3), min_size=4, max_size=20))
def test_several_columns_join_rows_through_chains(rows):
    linked = np.array(
        [
            [any(a == b and a is not None for a, b in zip(r, s, strict=True)) for r in rows]
            for s in rows
        ]
    )
    linked = np.linalg.matrix_power(linked | np.eye(len(rows), dtype=bool), 32)
    frame = pd.DataFrame(rows)
    for form in (
        frame,
        frame.to_numpy(),
        dict(frame.items()),
        [frame[c] for c in frame],
        list(map(list, rows)),
    ):
        groups = joined(columns_given(form, len(rows))).codes
        assert np.array_equal(groups[:, None] == groups, linked)
        assert groups.tolist() == pd.factorize(groups)[0].tolist()


def test_a_list_of_tuples_is_one_column():
    assert joined(columns_given([(1, 1), (1, 2), (1, 1)], 3)).codes.tolist() == [0, 1, 0]


def test_the_column_that_makes_a_giant_group_is_named():
    frame = images(range(120)).assign(ward=lambda rows: (rows.index + 1) // 3)
    frame.loc[90:, "ward"] = None
    groups = joined(columns_given(frame[["ward", "patient"]].assign(ward=frame["ward"] // 2), 120))
    assert groups.giant(as_parts(2, 120)).startswith(
        "Chains through ward make one giant group, with 90 of the 120 rows"
    )
    assert joined(columns_given(frame[["patient", "device"]], 120)).giant(as_parts(5, 120)) is None
    with pytest.raises(ms.InputError, match=r"from 1 groups\. Chains through site"):
        split_of(frame.assign(site=1), groups=["patient", "site"])


@pytest.mark.parametrize("option", ["groups", "ids", "fixed", "balance"])
def test_an_index_in_another_order_is_refused(option):
    Y = images(range(60))[LABELS]
    column = pd.Series(-1 if option == "fixed" else range(60), Y.index[::-1])
    with pytest.raises(ms.InputError, match=f"Y and {option} have the same index in another order"):
        ms.stratify(Y, 2, effort=0.01, **{option: column})
    with warnings.catch_warnings(action="error"):
        ms.stratify(Y[::-1], 2, effort=0.01, **{option: column})
        ms.stratify(Y, 2, effort=0.01, **{option: column.set_axis(Y.index + 1)})


def test_roboflows_copies_stay_together_unless_the_rows_are_independent():
    frame = images(range(60))
    frame["image"] = frame["patient"] + "_jpg.rf." + frame["image"]

    def most_parts(split):
        return frame.assign(part=split.assignment).groupby("patient")["part"].nunique().max()

    assert most_parts(split_of(frame, groups=None)) == 1
    assert most_parts(split_of(frame, groups=None, independent=True)) == 2
    with pytest.raises(ms.InputError, match=r"does not take groups.*independent=True"):
        split_of(frame, groups=None, method="random", effort=1)
    # A photograph whose only copy has gone is known again by another copy.
    first = split_of(frame[::3], groups=None)
    between = split_of(frame[::3][:12], first, groups=None)
    assert (split_of(frame, between, groups=None).assignment == first.assignment.repeat(3)).all()


@pytest.mark.parametrize(("size", "n_test"), [(0.2, 40), (33, 33)])
def test_a_test_part_is_in_no_fold(tmp_path, size, n_test):
    Y = images(range(200))[LABELS]
    made = ms.stratify(Y, 5, test_size=size)
    made.save(tmp_path)
    for split in (made, ms.load_split(tmp_path, Y)):
        assert split.quality.exact
        assert (split.names[-2:], split.sizes[-1]) == (("fold4", "test"), n_test)
        assert split.get_n_splits() == len(split.folds()) == 5
        for train, test in split.folds():
            assert sorted([*train, *test, *split.parts()[-1]]) == list(range(200))
    with pytest.raises(ms.InputError, match="goes with a number of folds"):
        ms.stratify(Y, PARTS, test_size=size)
