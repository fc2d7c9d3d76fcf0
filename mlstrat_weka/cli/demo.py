"""``mlstrat demo``: the main job, on a data set made up on the spot."""

import argparse

import numpy as np

from mlstrat_weka._text import table, to_json
from mlstrat_weka.cli.compare import quality_table
from mlstrat_weka.cli.split_options import add_seed_option
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.evaluation.cross_validation import cross_validate
from mlstrat_weka.formats.loading import load
from mlstrat_weka.labels.statistics import describe
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.splitting.stratify import stratify

_ROWS, _FEATURES, _LABELS, _FOLDS = 800, 20, 16, 10
_RAREST_SHOWN = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    def show(heading: str, body: object) -> None:
        if not args.json:
            print(f"== {heading}\n{body}\n", flush=True)

    data = _long_tailed_data(args.seed)
    statistics = describe(data.labels)
    show("A generated data set with a long tail of rare labels", statistics)

    splits = {
        method: stratify(data.labels, _FOLDS, method=method, seed=args.seed)
        for method in ("random", "optimized")
    }
    show("Positives of the rarest labels in each fold", _rarest_counts(data, splits))
    show("The quality of the two splits", quality_table(splits))

    results = {method: cross_validate(data, "BR", split) for method, split in splits.items()}
    columns = [
        [f"{mean:.4f} ± {std:.4f}" for _, mean, std in result.summary.itertuples()]
        for result in results.values()
    ]
    rows = zip(results["random"].summary.index, *columns, strict=True)
    show(
        "Mulan's Binary Relevance over LibLINEAR, on each split's folds",
        table(["mean ± deviation", *results], rows)
        + "\nundefined_labels: labels with no positive in a test fold, which MAP must skip.",
    )
    show("Next, on your own data", "mlstrat evaluate FILE.arff --folds 10")
    if args.json:
        evaluations = {method: result.to_dict() for method, result in results.items()}
        print(to_json({"statistics": statistics.to_dict(), "evaluations": evaluations}))


def _long_tailed_data(seed: int) -> Dataset:
    """Each label marks the rows that score highest on its own noisy linear rule."""
    rng = np.random.default_rng(abs(seed))
    features = rng.normal(size=(_ROWS, _FEATURES))
    scores = features @ rng.normal(size=(_FEATURES, _LABELS)) + rng.normal(size=(_ROWS, _LABELS))
    positives = np.geomspace(_ROWS * 0.4, _FOLDS, _LABELS).round()
    ranks = (-scores).argsort(axis=0).argsort(axis=0)
    return load(features, ranks < positives)


def _rarest_counts(data: Dataset, splits: dict[str, Split]) -> str:
    dense = data.labels.toarray()
    rows = []
    for label in range(_LABELS - _RAREST_SHOWN, _LABELS):
        row = [f"{data.labels.names[label]} ({data.labels.counts[label]} rows)"]
        for split in splits.values():
            row.append(" ".join(str(dense[part, label].sum()) for part in split.parts()))
        rows.append(row)
    return table(["label", *splits], rows)
