import pytest

from mlstrat_weka.errors import InputError
from mlstrat_weka.study.thesis.protocol import Settings
from mlstrat_weka.study.thesis.subjects import make_subjects
from tests.study.made_up import subject


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([], [78, None]),
        (["30"], [30, 30]),
        (["Mine=0.25", "curve"], [None, 27]),
        (["mine=40"], [78, 40]),
    ],
)
def test_a_size_is_the_users_or_the_thesiss_or_the_curves(sizes, expected):
    data = subject("").data
    subjects = make_subjects({"emotions": data, "mine": data}, sizes, Settings())
    assert [found.size for found in subjects] == expected


@pytest.mark.parametrize(
    ("names", "sizes", "message"),
    [
        (["a"], ["b=3"], "--size names 'b'"),
        (["a"], ["-3"], "not '-3'"),
        (["a"], ["0"], "at least one row"),
        (["a"], ["108"], "fewer than the 108"),
        (["mediamill"], [], r"2,940 rows \(from the thesis\)"),
    ],
)
def test_a_wrong_size_is_refused(names, sizes, message):
    with pytest.raises(InputError, match=message):
        make_subjects(dict.fromkeys(names, subject("").data), sizes, Settings())
