"""``mlstrat train``: a model from all the rows, in a file for ``mlstrat predict``."""

import argparse
from pathlib import Path

from mlstrat_weka._text import first_few
from mlstrat_weka.bridge.jvm import start_jvm
from mlstrat_weka.cli import data_options, split_options
from mlstrat_weka.cli.learner_options import add_learner_options, learners_from
from mlstrat_weka.errors import EvaluationWarning, InputError, warn
from mlstrat_weka.evaluation.models.estimators import MulanClassifier, load_model
from mlstrat_weka.evaluation.report import chosen_values
from mlstrat_weka.storage.output import require_free


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data_options.add_data_options(parser)
    data_options.add_ignore_option(parser)
    split_options.add_group_options(parser)
    add_learner_options(parser, several=False)
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="for learners that take one (default: 0)"
    )
    parser.add_argument("--heap", metavar="SIZE", help="Java's memory limit, such as 8g")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the model file")
    parser.add_argument("--force", action="store_true", help="replace that file if it exists")


def run(args: argparse.Namespace) -> None:
    if args.heap:
        start_jvm(args.heap)  # Reading the learner may need Java, whose heap is then fixed.
    given, *others = learners_from(args.learner, args.base)
    if others:
        raise InputError("a model has one learner. To compare several, use mlstrat evaluate")
    data = data_options.load_from(args)
    inputs = data.protected_paths()
    require_free([args.out], force=args.force, inputs=inputs)
    groups = split_options.groups_from(args, data)
    model = MulanClassifier(given, random_state=args.seed).fit(data, groups=groups, ids=args.ids)
    learner = model.java_learner()
    model.save(args.out, force=args.force)
    features = getattr(model, "feature_names_in_", [f"x{n}" for n in range(model.n_features_in_)])
    print(f"Trained {learner} on {data.labels.n_rows:,} rows, and wrote {args.out}.")
    if learner.base:
        print(f"Base: {learner.base}")
    if model.best_params_:
        print(f"Chosen: {chosen_values([model.best_params_])}")
    print(f"{data.labels.n_labels:,} labels: {first_few(model.label_names_)}")
    print(f"{len(features):,} features: {first_few(list(features))}")
    try:
        load_model(args.out).predictions(data.take([0]))
    except InputError:
        warn("predict will need --trust for this model's classes", EvaluationWarning)
