import itertools
import math

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mlstrat_weka.study.inference import rank_methods
from mlstrat_weka.study.report.rank_diagram import joined


@given(arrays(int, st.tuples(st.integers(2, 25), st.integers(2, 7)), elements=st.integers(0, 3)))
def test_a_diagrams_lines_join_exactly_the_pairs_that_are_not_shown_to_differ(noise):
    found = rank_methods(noise + np.arange(noise.shape[1]) / 2)
    assume(not math.isnan(found.p_value))
    lines = joined(found)
    for a, b in itertools.combinations(sorted(found.average_ranks), 2):
        differ = found.p_value < 0.05 and b - a > found.critical_difference
        assert any(low <= a and b <= high for low, high in lines) != differ
    assert not any(c <= a and b <= d for (a, b), (c, d) in itertools.permutations(lines, 2))
