import pytest

from mlstrat_weka.data.selection import ColumnNames
from mlstrat_weka.errors import InputError

COLUMNS = ColumnNames(["id", "tag_a", "tag_b", "a,b", "x:y", "Cat", "cat", "7", "[z]", "Dog "], "t")


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (2, [0, 1]),
        ("-2", [8, 9]),
        ("tag_b, id", [0, 2]),
        (["a,b", "id"], [0, 3]),
        ("a,b", [3]),
        ("x:y", [4]),
        ("[z]", [8]),
        ("7,", [7]),
        ("tag_*", [1, 2]),
        ("TAG_?", [1, 2]),
        ("c*", [6]),
        ("id:tag_b", [0, 1, 2]),
        ("x:y:cat", [4, 5, 6]),
        ("2-3,9-last", [1, 2, 8, 9]),
        ("Cat,dog", [5, 9]),
    ],
)
def test_selections(selection, expected):
    assert COLUMNS.select(selection) == expected


@pytest.mark.parametrize(
    ("selection", "problem"),
    [
        (None, "--labels.*Its columns are 'id', 'tag_a'"),
        ("tag_c", "no column 'tag_c'. Did you mean 'tag_"),
        ("id:end", "no column 'end'"),
        ("CAT", "2 columns named 'CAT'"),
        ("7", "both a count and a column"),
        (0, "cannot take 0"),
        (-11, "cannot take 11"),
        ("0-3", "columns 1-10, not 0-3"),
        ("label_*", "matches 'label_\\*'"),
        ([], "no columns"),
        (",", "no columns"),
    ],
)
def test_bad_selections(selection, problem):
    with pytest.raises(InputError, match=problem):
        COLUMNS.select(selection)
