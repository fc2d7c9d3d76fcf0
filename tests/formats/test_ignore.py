"""A file with columns ignored must give what the same file gives without those columns."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms

FRAME = pd.DataFrame(
    {
        "id": ["a1", "a2", "a3"],
        "cat": [1, 0, 1],
        "age": [3.5, 0.0, 7.0],
        "price": ["$5", "$6", "$7"],
        "dog": [0, 1, 1],
    }
)
WITH_ID = """@relation pets
@attribute id string
@attribute cat {0,1}
@attribute bag relational
@attribute sun numeric
@end bag
@attribute age numeric
@attribute note string
@attribute dog {0,1}
@data
a1,1,'1\\n2',3.5,old,0
{0 a2,2 '3',4 new,5 1}
a3,1,'4',?,old,1,{2}
"""
WITHOUT_ID = """@relation pets
@attribute cat {0,1}
@attribute age numeric
@attribute note string
@attribute dog {0,1}
@data
1,3.5,old,0
{2 new,3 1}
1,?,old,1,{2}
"""


def assert_same_table(with_ignored, without):
    np.testing.assert_equal(asdict(with_ignored.table()), asdict(without.table()))


def test_arff(write):
    assert_same_table(
        ms.load(write("a.arff", WITH_ID), "cat,dog", ignore="id,bag"),
        ms.load(write("b.arff", WITHOUT_ID), "cat,dog"),
    )


@pytest.mark.parametrize("ignore", ["id,price", pd.Index(["price", "id"]), "1-1,pr*"])
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_tables(tmp_path, kind, ignore):
    def saved(frame, folder):
        path = tmp_path / folder / f"pets.{kind}"
        path.parent.mkdir()
        getattr(frame, f"to_{kind}")(path, index=False)
        return path

    assert_same_table(
        ms.load(saved(FRAME, "with"), "cat,dog", ignore=ignore),
        ms.load(saved(FRAME.drop(columns=["id", "price"]), "without"), "cat,dog"),
    )


@pytest.mark.parametrize(
    ("ignore", "message"), [("cat", "'cat' is a label"), ("name", "no column.*'name'")]
)
def test_a_label_or_an_unknown_column_is_refused(write, ignore, message):
    with pytest.raises(ms.InputError, match=message):
        ms.load(write("a.arff", WITH_ID), "cat,dog", ignore=ignore)


def test_data_in_memory_is_refused():
    with pytest.raises(ms.InputError, match="drop the columns from X"):
        ms.load(FRAME, ["cat", "dog"], ignore="id")
