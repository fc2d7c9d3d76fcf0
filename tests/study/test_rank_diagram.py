import itertools
import math

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mlstrat_weka.study.inference import beats, rank_methods
from mlstrat_weka.study.report.rank_diagram import Ranked, joined


@settings(max_examples=25)
@given(arrays(int, st.tuples(st.integers(2, 15), st.integers(2, 4)), elements=st.integers(0, 3)))
def test_a_diagrams_lines_join_exactly_the_pairs_that_are_not_shown_to_differ(noise):
    found = rank_methods(noise + np.arange(noise.shape[1]) / 2)
    assume(not math.isnan(found.p_value))
    lines = joined(Ranked("", [], found, beats(found)))
    for a, b in itertools.combinations(sorted(found.average_ranks), 2):
        differ = found.p_value < 0.05 and b - a > found.critical_difference * (noise.shape[1] > 2)
        assert any(low <= a and b <= high for low, high in lines) != differ
    assert not any(c <= a and b <= d for (a, b), (c, d) in itertools.permutations(lines, 2))


def test_no_line_spans_a_pair_that_wilcoxons_test_tells_apart():
    differ = np.zeros((4, 4), bool)
    differ[1, 2] = True
    ranked = Ranked("", [], rank_methods(np.tile(np.arange(4.0), (2, 1))), differ, True)
    assert joined(ranked) == [(1, 2), (3, 4)]
    assert joined(ranked._replace(control="a")) == []
