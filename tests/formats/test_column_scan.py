import numpy as np

import mlstrat_weka as ms
from mlstrat_weka.formats.column_scan import scan


def test_rows_that_were_taken_twice_over_keep_their_cells(write):
    lines = [f"p{row},{row % 2},{row % 3 == 0:d}\n" for row in range(700)]
    data = ms.load(write("x.csv", "".join(["patient,a,b\n", *lines])), "a,b")
    random = np.random.default_rng(0)
    first, second = random.integers(0, 700, 600), random.integers(0, 600, 500)
    found = {}
    for _, rows, cells in scan(data.take(first).take(second), {"patient"}):
        found |= zip(rows.tolist(), cells, strict=True)
    assert found == {place: f"p{row}" for place, row in enumerate(first[second])}
