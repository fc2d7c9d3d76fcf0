"""``mlstrat predict``: a saved model's predictions for new rows, which need no labels."""

import argparse
from pathlib import Path

import pandas as pd

from mlstrat_weka.bridge.jvm import start_jvm
from mlstrat_weka.cli import data_options
from mlstrat_weka.cli.learner_options import import_from_working_folder
from mlstrat_weka.storage.output import new_file, require_free


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from mlstrat train")
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="the rows, with the model's features under the same names, in any order",
    )
    data_options.add_layout_options(parser)
    parser.add_argument(
        "--trust",
        action="store_true",
        help="accept any class in the model, which can then run any code",
    )
    parser.add_argument("--heap", metavar="SIZE", help="Java's memory limit, such as 8g")
    parser.add_argument("--out", type=Path, required=True, metavar="CSV", help="the predictions")
    parser.add_argument("--force", action="store_true", help="replace that file if it exists")


def run(args: argparse.Namespace) -> None:
    # It imports scikit-learn, which evaluate, when it writes predictions, does not need.
    from mlstrat_weka.evaluation.models.estimators import load_model

    inputs = [args.model, *args.files]
    require_free([args.out], force=args.force, inputs=inputs)
    if args.trust:
        import_from_working_folder()  # Where train found the module of an estimator.
    model = load_model(args.model, trust=args.trust)
    if args.heap:
        start_jvm(args.heap)
    predictions = model.predictions(args.files, **data_options.layout_from(args))
    with new_file(args.out, force=args.force, inputs=inputs) as path:
        write_predictions(predictions, path)
    print(f"Wrote the predictions for {len(predictions):,} rows to {args.out}.")


def write_predictions(predictions: pd.DataFrame, path: Path) -> None:
    """Columns such as ("confidences", "cat") become ``confidences:cat``."""
    flags = predictions.select_dtypes(["bool", "boolean"]).columns
    predictions = predictions.astype(dict.fromkeys(flags, "Int8"))
    # The prefix also keeps a spreadsheet from taking a label's name for a formula.
    predictions.columns = predictions.columns.map(lambda names: ":".join(filter(None, names)))
    predictions.to_csv(path)
