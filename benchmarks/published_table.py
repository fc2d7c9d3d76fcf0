"""Our ``iterative`` and ``pairwise`` against a table that others published.

    python -m benchmarks.published_table [--seeds 20]

The measure is the share of the pairs of distinct labels that occur together which a fold lacks, as
a mean over ten folds. Each published figure is from one split, so it may differ from our mean by
as much as one of our splits does. The exit status is 1 if a figure is further off than that.
"""

import argparse
import sys
import warnings

import numpy as np
from scipy import sparse

import mlstrat_weka as ms
from mlstrat_weka._text import table
from tests.real_data import load_set

# Szymański and Kajdanowicz, A Network Perspective on Stratification of Multi-Label Data (2017),
# Table 1: iterative stratification, and its second order. Their tmc2007 has other labels than ours.
PUBLISHED = {
    "emotions": (0.251, 0.161),
    "scene": (0.312, 0.276),
    "yeast": (0.064, 0.062),
    "genbase": (0.494, 0.487),
    "medical": (0.751, 0.736),
    "enron": (0.602, 0.578),
    "corel5k": (0.709, 0.699),
    "bibtex": (0.687, 0.662),
}
METHODS = ("iterative", "pairwise")
FOLDS = 10
DEVIATIONS, SLACK = 2.5, 0.004


def pairs_in(Y):
    return sparse.triu(Y.T @ Y, k=1).count_nonzero()


def lacking_shares(Y, method, seeds):
    splits = (ms.stratify(Y, FOLDS, method=method, seed=seed) for seed in range(seeds))
    found = [np.mean([pairs_in(Y[rows]) for rows in split.parts()]) for split in splits]
    return 1 - np.array(found) / pairs_in(Y)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20)
    seeds = parser.parse_args().seeds
    warnings.simplefilter("ignore")
    rows = []
    for name, figures in PUBLISHED.items():
        Y = load_set(name).labels.tocsr().astype(int)
        random = f"{lacking_shares(Y, 'random', seeds).mean():.3f}"
        for method, figure in zip(METHODS, figures, strict=True):
            shares = lacking_shares(Y, method, seeds)
            mean, deviation = shares.mean(), shares.std(ddof=1)
            agrees = abs(mean - figure) <= DEVIATIONS * deviation + SLACK
            ours = f"{mean:.3f} ± {deviation:.3f}"
            rows.append([name, method, f"{figure:.3f}", ours, random, agrees])
    print(table(["Set", "Method", "Published", "Ours", "Random folds", "Agrees"], rows))
    return int(not all(row[-1] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
