"""``mlstrat study``: run the thesis's experiments, and write their tables and figures."""

import argparse
from collections.abc import Sequence

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.cli import study_options
from mlstrat_weka.datasets.known import SMALL_SETS
from mlstrat_weka.datasets.locating import thesis_sets
from mlstrat_weka.errors import InputError
from mlstrat_weka.study.thesis.protocol import BASELINE, EXPERIMENTS, STUDY_METHODS, Settings
from mlstrat_weka.study.thesis.report import study_methods


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sets",
        nargs="*",
        metavar="SET",
        help=f"{study_options.SET_HELP} (default: the thesis's sets)",
    )
    parser.add_argument("--quick", action="store_true", help="take the six small sets")
    design = parser.add_argument_group("design")
    design.add_argument(
        "--size",
        action="append",
        default=[],
        metavar="[NAME=]SIZE",
        help="the sample: rows, a fraction of the training fold, or 'curve'; may be repeated "
        "(default: the thesis's size for its sets, else 'curve')",
    )
    for option, names in (("--methods", STUDY_METHODS), ("--experiments", EXPERIMENTS)):
        design.add_argument(
            option, default=",".join(names), metavar="A,B", help="(default: %(default)s)"
        )
    design.add_argument(
        "--all-curves", action="store_true", help="learning curves for every method, not one"
    )
    design.add_argument(
        "--learner",
        action="append",
        metavar="L",
        help="one, as for `mlstrat evaluate` (default: BR)",
    )
    study_options.add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    settings = _settings(args)
    datasets = study_options.sets_from(_set_words(args), args)
    running = study_options.running_from(args)
    report = study_methods(
        datasets, settings, args.size, args.out, args.force, args.resume, **running
    )
    return study_options.finish(report, args)


def _settings(args: argparse.Namespace) -> Settings:
    learner, *others = dict.fromkeys(map(Learner, args.learner or ["BR"]))
    if others:
        raise InputError(
            f"a study compares sampling methods under one --learner, and got {len(others) + 1}. "
            "Run a study for each, with its own --out, or compare learners with `mlstrat rank`"
        )
    return Settings(
        _names(f"{args.methods},{BASELINE}"),
        _names(args.experiments),
        args.all_curves,
        args.folds,
        args.repeats,
        args.seed,
        learner,
    )


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip().lower() for name in text.split(",")))


def _set_words(args: argparse.Namespace) -> Sequence[str]:
    if args.quick and args.sets:
        raise InputError("--quick chooses the data sets. Give it or your own choice, not both")
    return SMALL_SETS if args.quick else args.sets or thesis_sets(args.data)
