"""Times each public function and command beside a peer: ``python -m benchmarks.whole_job``.

Times are CPU seconds. Each job runs on a small input and on ten times its rows, so the last column
shows how the time grows. It needs a Unix, Java and the test extra.
"""

import argparse
import re
import sys
import tempfile
import warnings
from pathlib import Path

from benchmarks.whole_job import commands, functions
from benchmarks.whole_job.inputs import Inputs
from mlstrat_weka._text import table


def measured(suite, sizes, only):
    """A row for each job: its peer, the ratio at each size, and the large size's own figures."""
    for jobs in zip(*map(suite.jobs, sizes), strict=True):
        name, peer_name = jobs[0][:2]
        if not re.search(only, name):
            continue
        costs = [(suite.cost(ours), suite.cost(peer)) for _, _, ours, peer in jobs]
        (small, _), (large, large_peer) = costs[0], costs[-1]
        ratios = [round(ours.seconds / peer.seconds, 2) for ours, peer in costs]
        memory = round(large.peak / large_peer.peak, 2) if large.peak else ""
        growth = round(large.seconds / small.seconds, 1)
        print(f"{name}: {ratios} of {peer_name}", file=sys.stderr, flush=True)
        yield name, peer_name, *ratios, round(large.seconds, 3), memory, growth


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=30_000, help="of the large table")
    parser.add_argument("--features", type=int, default=100)
    parser.add_argument("--labels", type=int, default=12)
    parser.add_argument("--decimals", type=int, help="by default, half have 4 and half have all")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' names")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    header = ["job", "peer", "small / peer", "large / peer", "large, s", "memory / peer", "growth"]
    with tempfile.TemporaryDirectory() as folder:
        sizes = [
            Inputs(Path(folder, str(n_rows)), n_rows, args.features, args.labels, args.decimals)
            for n_rows in (args.rows // 10, args.rows)
        ]
        for suite in functions, commands:
            if rows := list(measured(suite, sizes, args.only)):
                print(table(header, rows), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
