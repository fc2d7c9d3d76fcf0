import pytest

import mlstrat_weka as ms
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


NO_HEADER = "p,1,u,0\nq,0,v,1\nr,1,w,1\n"


@pytest.mark.parametrize("words", ["3", "3,", "3-3", "3:3", " 3"])
def test_every_flag_names_a_column_of_a_file_with_no_header_alike(write, words):
    path = write("rows.csv", NO_HEADER)
    data = ms.load(path, "2,", no_header=True)
    assert data.labels.toarray().tolist() == [[1], [0], [1]]
    assert data.column_name(words) == "3"
    assert data.column_names(words) == ["3"]
    assert data.column(words).tolist() == data.columns(words)["3"].tolist() == list("uvw")
    assert data.take([2]).column(words).tolist() == ["w"]
    assert ms.load(path, "2,", no_header=True, ignore=words).feature_names() == ["1", "4"]


@pytest.mark.parametrize("name", ["2", "a,b", "a:b", "1-2", "a*", "-1"])
def test_a_name_wins_over_a_count_a_list_a_range_and_a_pattern(write, name):
    data = ms.load(write("odd.csv", f'a,b,"{name}",y\np,q,r,1\ns,t,u,0\n'), "y")
    assert data.column_names(name) == [name]
    assert data.column(name).tolist() == ["r", "u"]


@pytest.mark.parametrize(
    ("words", "problem"),
    [("a,b", "selects 2: 'a', 'b'$"), ("*", "selects 3"), ("2", "column 2 alone, write 2-2")],
)
def test_one_column_is_never_picked_from_several(write, words, problem):
    data = ms.load(write("three.csv", "a,b,y\np,q,1\ns,t,0\n"), "y")
    assert data.column_name("2-2") == data.column_name("B:b") == "b"
    with pytest.raises(InputError, match=problem):
        data.column(words)
