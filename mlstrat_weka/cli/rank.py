"""``mlstrat rank``: compare learners over several data sets, as a paper does."""

import argparse
import re
from collections.abc import Sequence

from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, MEASURES, measure_names
from mlstrat_weka.cli import study_options
from mlstrat_weka.cli.learner_options import add_learner_options, learners_from
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.study.comparison.report import LAYOUT, comparison_report
from mlstrat_weka.study.comparison.run import Design, compare_learners
from mlstrat_weka.study.sets import check_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sets", nargs="+", metavar="SET", help=study_options.SET_HELP)
    design = parser.add_argument_group(
        "design", "Give two or more learners. --learner NAME=L gives one a name for the tables."
    )
    add_learner_options(design)
    design.add_argument(
        "--measures",
        metavar="A,B,...",
        help=f"all, or some of {', '.join(MEASURES)} (default: {', '.join(DEFAULT_MEASURES)})",
    )
    design.add_argument(
        "--method",
        default=Design.method,
        metavar="M",
        help=f"what makes the folds: one of {', '.join(METHODS)} (default: %(default)s)",
    )
    study_options.add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    learners, measures = _learners(args.learner or [], args.base), measure_names(args.measures)
    design = Design(learners, measures, args.method, args.folds, args.repeats, args.seed)
    datasets, store = study_options.open_sets(args.sets, LAYOUT, args)
    comparison = compare_learners(datasets, design, store, study_options.runner_from(args))
    return study_options.finish(comparison_report(comparison), args)


def _learners(texts: Sequence[str], base: str | None) -> dict[str, Learner]:
    if len(texts) < 2:
        raise InputError("give --learner at least twice. For one learner, use `mlstrat evaluate`")
    # A learner's own options come after a space, so a sign in the first word follows a name.
    split = [text.split("=", 1) if re.match(r"[^\s=]+=", text) else ["", text] for text in texts]
    learners = learners_from([text for _, text in split], base)
    names = [name or str(learner) for (name, _), learner in zip(split, learners, strict=True)]
    check_names(names, "learners", "NAME=LEARNER")
    return dict(zip(names, learners, strict=True))
