"""Objects that a user pickled with a release still load and work.

``objects-0.1.0.pickle`` was written by that release, from ``Y`` below.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

Y = (np.arange(40)[:, None] % [2, 3, 7] == 0).astype(int)


@pytest.fixture(scope="module")
def stored():
    return pickle.loads(Path(__file__).with_name("objects-0.1.0.pickle").read_bytes())


@pytest.mark.parametrize("name", ["unscored", "scored", "grouped", "made elsewhere"])
def test_a_split_keeps_its_rows_and_scores(stored, name):
    split, then = stored["splits"][name], stored["results"][name]
    assert [part.tolist() for part in split.parts()] == then["parts"]
    assert split.options == then["options"]
    assert split.quality.to_dict().items() >= then["quality"].items()
    assert split.quality.lpd == then["lpd"]
    assert "misplaced" in str(split)


@pytest.mark.parametrize("name", ["k-fold", "repeated", "shuffle"])
def test_a_splitter_keeps_its_folds(stored, name):
    splitter = stored["splitters"][name]
    for copy in (splitter, clone(splitter, safe=False)):
        assert [test.tolist() for _, test in copy.split(Y, Y)] == stored["results"][name]
    assert "method='hybrid'" in repr(splitter)
