from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mlstrat_weka as ms
from mlstrat_weka.formats import parquet
from tests.formats.samples import label_columns, table_columns

TABLE = pa.table(
    {
        "id": ["007", "NA", None, "010"],
        "big": pa.array([2**62 + 1, None, 3, 4]),
        "price": [Decimal("1.10"), Decimal("2.20"), None, Decimal("0.00")],
        "vector": [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0], [7.0, 8.0]],
        "cat": [True, False, True, False],
        "dog": pa.array(["no", "yes", "yes", "no"]).dictionary_encode(),
    }
)


@pytest.fixture
def save(tmp_path):
    def save_table(table, name="x.parquet"):
        pq.write_table(table, tmp_path / name, row_group_size=3)
        return tmp_path / name

    return save_table


def test_labels_and_features(save):
    data = ms.load(save(TABLE), "cat,dog")
    assert label_columns(data) == {"cat": [1, 0, 1, 0], "dog": [0, 1, 1, 0]}
    cells = table_columns(data)
    assert cells["id"] == ["007", "NA", None, "010"]
    assert cells["price"] == [1.1, 2.2, None, 0]
    assert cells["vector1"] == [2, 4, 6, 8]


@pytest.mark.parametrize("batch_bytes", [1, parquet._BATCH_BYTES])
def test_parts_keep_the_schema_and_every_cell(save, mlstrat, tmp_path, monkeypatch, batch_bytes):
    monkeypatch.setattr(parquet, "_BATCH_BYTES", batch_bytes)
    paths, out = [save(TABLE, "x-1.parquet"), save(TABLE, "x-2.parquet")], tmp_path / "out"
    assert (
        mlstrat(
            "split", *paths, "--labels", "cat,dog", "--groups", "cat", "--folds", 2, "--out", out
        )[0]
        == 0
    )
    assignment = pd.read_csv(out / "assignment.csv")["part"].to_numpy()
    for part in range(2):
        written = pq.read_table(out / f"x-fold{part}.parquet")
        assert written.schema == pq.read_schema(paths[0])
        assert (
            written.to_pylist()
            == pa.concat_tables([TABLE] * 2).filter(assignment == part).to_pylist()
        )
        assert len(set(written["cat"].to_pylist())) == 1


@pytest.mark.parametrize(
    ("cells", "separator"),
    [([["b", "a"], [], ["b"]], None), (["b|a", "", "b"], "|")],
)
def test_tags_as_lists_or_as_text(save, cells, separator):
    data = ms.load(save(pa.table({"tags": cells})), "tags", tag_separator=separator)
    assert label_columns(data) == {"a": [1, 0, 0], "b": [1, 0, 1]}


def test_a_list_column_may_hold_ids_or_indicators(save):
    ids = ms.load(save(pa.table({"y": [[0, 2], [1], [2]]})), "y")
    indicators = ms.load(save(pa.table({"y": [[1, 0, 1], [0, 1, 0], [0, 0, 1]]})), "y")
    assert (
        label_columns(ids)
        == label_columns(indicators)
        == {"0": [1, 0, 0], "1": [0, 1, 0], "2": [1, 0, 1]}
    )


def test_the_index_of_pandas_is_no_column_but_stays_in_the_output(mlstrat, tmp_path):
    frame = pd.DataFrame({"x": [1.5, 2.5], "a": [0, 1]}, index=["p", "q"])
    frame.to_parquet(path := tmp_path / "x.parquet")
    assert list(table_columns(ms.load(path, -1))) == ["x", "a"]
    assert mlstrat("split", path, "--labels", -1, "--folds", 2, "--out", tmp_path / "out")[0] == 0
    parts = pd.concat(map(pd.read_parquet, tmp_path.glob("out/*.parquet")))
    pd.testing.assert_frame_equal(parts.sort_index(), frame)


def test_bad_files_are_refused_with_the_cause(save, write):
    for paths, problem in [
        (write("text.parquet", "a,b\n"), "cannot read .*text.parquet as Parquet"),
        (save(TABLE.slice(0, 0), "empty.parquet"), "has no rows"),
        ([save(TABLE), save(TABLE.drop_columns("id"), "y.parquet")], "different columns"),
        (save(pa.table({"a": [1, np.nan]}), "gap.parquet"), r"gap\.parquet: .*row 1.*'a'"),
    ]:
        with pytest.raises(ms.InputError, match=problem):
            ms.load(paths, -1)


@pytest.mark.parametrize(
    "indexes",
    [
        [pd.RangeIndex(1001, 1009, name="id")],
        [pd.RangeIndex(8, name="id")],
        [pd.RangeIndex(90, 10, -10)],
        [pd.RangeIndex(1, 9, name="x")],
        [pd.RangeIndex(8, name="id"), pd.RangeIndex(8, 16, name="id")],
        [pd.RangeIndex(8), pd.RangeIndex(8, 16)],
    ],
)
@pytest.mark.parametrize("flags", [[], ["--order-by-part"], ["--add-column", "fold"]])
def test_an_index_that_is_a_range_stays_with_its_rows(mlstrat, tmp_path, indexes, flags):
    frames = [pd.DataFrame({"x": index * 0.5, "a": [0, 1] * 4}, index) for index in indexes]
    paths = [tmp_path / f"x{number}.parquet" for number in range(len(frames))]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_parquet(path, row_group_size=3)
    out = tmp_path / "out"
    assert mlstrat("split", *paths, "--labels", -1, "--folds", 2, "--out", out, *flags)[0] == 0
    parts = pd.concat(map(pd.read_parquet, out.glob("*.parquet")))[["x", "a"]]
    pd.testing.assert_frame_equal(parts.sort_index(), pd.concat(frames).sort_index())
    assert list(table_columns(ms.load(paths, -1))) == ["x", "a"]


def test_a_range_index_can_name_the_groups(tmp_path):
    frame = pd.DataFrame({"a": [0, 1, 1]}, pd.RangeIndex(1001, 1004, name="id"))
    frame.to_parquet(path := tmp_path / "x.parquet")
    assert ms.load(path, "a").column("id").tolist() == [1001, 1002, 1003]


def converted_rows(mlstrat, path):
    out = path.with_suffix(".arff")
    assert mlstrat("convert", path, "--labels", "a", "--to", "meka", "--out", out)[0] == 0
    return [line.split(",")[1:] for line in out.read_text().partition("@data\n")[2].split()]


def test_convert_keeps_every_digit(save, mlstrat):
    columns = {
        "signed": [2**53 + 1, -(2**63)],
        "unsigned": pa.array([2**64 - 1, None], pa.uint64()),
        "gapped": [None, 2**62 + 1],
        "price": [Decimal("12345678901234567890.123456789"), Decimal("0.100000001")],
        "vector": [[2**53 + 1], [7]],
        "a": [0, 1],
    }
    assert converted_rows(mlstrat, save(pa.table(columns))) == [
        [str(2**53 + 1), str(2**64 - 1), "?", "12345678901234567890.123456789", str(2**53 + 1)],
        [str(-(2**63)), "?", str(2**62 + 1), "0.100000001", "7"],
    ]


@pytest.mark.parametrize(
    "kind", [pa.date32(), pa.date64(), pa.timestamp("ms"), pa.timestamp("us", "Asia/Tokyo")]
)
def test_dates_may_lie_in_any_century(save, mlstrat, kind):
    days = [date(9999, 12, 31), date(1500, 1, 1), date(2020, 2, 29), None]
    expected = [day and (day - date(1970, 1, 1)).days * 86_400_000 for day in days]
    path = save(pa.table({"day": pa.array(days).cast(kind), "a": [0, 1, 0, 1]}))
    assert converted_rows(mlstrat, path) == [[str(time or "?")] for time in expected]
    if getattr(kind, "tz", None) and pd.__version__.startswith("2."):
        pytest.skip("pandas 2 crashes on a date from before its time zone's first rule")
    for frame in pd.read_parquet(path), pd.DataFrame({"day": days, "a": [0, 1, 0, 1]}):
        assert table_columns(ms.load(frame, "a"))["day"] == expected
