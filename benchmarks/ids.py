"""What ids and a second group column cost on nih: ``python -m benchmarks.ids nih.csv.gz``."""

import sys
import time
import tracemalloc

import pandas as pd

import mlstrat_weka as ms
from mlstrat_weka._text import table


def copies_of(images, count):
    """Each copy has its own patients. A fifth of them share a household with one other."""
    copies = [images.assign(patient=images["patient"] + 10**5 * copy) for copy in range(count)]
    frame = pd.concat(copies, ignore_index=True)
    household = ("h" + (frame["patient"] // 10).astype(str)).where(frame["patient"] % 10 < 2)
    return frame.assign(image=[f"{row:08}.png" for row in frame.index], household=household)


def cost(frame, n_seeds, **options):
    """The median CPU seconds, and the peak of memory in MB."""

    def seconds(seed):
        start = time.process_time()
        ms.stratify(frame["findings"], (80, 10, 10), seed=seed, tag_separator="|", **options)
        return time.process_time() - start

    median = pd.Series(map(seconds, range(n_seeds))).median()
    tracemalloc.start()
    seconds(0)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return median, peak


def main(path):
    images, rows = pd.read_csv(path, keep_default_na=False), []
    plain = cost(images, 9, groups=images["patient"])
    for count, n_seeds in (1, 9), (10, 1):
        frame = copies_of(images, count)
        found = cost(frame, n_seeds, ids=frame["image"], groups=frame[["patient", "household"]])
        rows.append([len(frame), found[0] / plain[0], found[1] / plain[1]])
    print("As multiples of a split of the original rows by patient alone:")
    print(table(["rows", "time", "memory"], rows))


if __name__ == "__main__":
    main(sys.argv[1])
