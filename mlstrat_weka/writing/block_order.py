"""The order of ``split --order-by-part``, in which stock MEKA's own cuts fall between the parts."""

import numpy as np

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.split import Split


def block_order(split: Split) -> tuple[list[int], str]:
    """The parts in the order to write them, and a line that says how to use the file.

    MEKA's ``-x K`` cuts K consecutive blocks that differ by one row at most, the larger first.
    """
    sizes, n_parts = np.array(split.sizes), split.n_parts
    if split.names or len(set(split.proportions)) > 1:
        advice = f"The parts follow each other. Rows: {first_few(split.sizes, 10)}."
        if n_parts == 2:
            advice += f" In MEKA, pass -split-number {sizes[0]} without -R."
        return list(range(n_parts)), advice
    if np.ptp(sizes) > 1:
        raise InputError(
            f"MEKA's -x {n_parts} cuts blocks of equal size, but these folds have {sizes.min()} to "
            f"{sizes.max()} rows. It would test on other folds, and divide any groups. "
            "Write a pair of files for each fold with --train-test instead"
        )
    order = np.argsort(-sizes, kind="stable").tolist()
    return order, (
        f"The folds follow each other in the order {first_few(order, 10)}. In MEKA, "
        f"pass -x {n_parts} without -R, or leave Randomize off."
    )
