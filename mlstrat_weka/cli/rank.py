"""``mlstrat rank``: compare learners over several data sets, as a paper does."""

import argparse
import warnings

from mlstrat_weka.bridge.measures import DEFAULT_MEASURES, NAMES, TIMES
from mlstrat_weka.cli import study_options
from mlstrat_weka.cli.evaluate import add_convention_option
from mlstrat_weka.cli.learner_options import add_learner_options, named_learners_from
from mlstrat_weka.cli.split_options import add_group_options, groups_from
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.study.comparison.ranking import rank
from mlstrat_weka.study.sets import columns_by_set, working_on

_PASSED_ON = """scores measures convention method published repeats seed test control decimals
higher_is_better lower_is_better out resume force encoding independent"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sets", nargs="*", metavar="SET", help=study_options.SET_HELP)
    design = parser.add_argument_group(
        "design",
        "Give two or more learners. --learner NAME=L gives one a name for the tables.",
    )
    add_learner_options(design)
    design.add_argument(
        "--scores",
        metavar="CSV",
        help="scores from elsewhere, in the columns dataset, learner and one for each measure; or, "
        "with one measure in --measures, in a column for each learner",
    )
    design.add_argument(
        "--measures",
        metavar="A,B,...",
        help=f"all, or some of {', '.join([*NAMES, *TIMES])} (default: those of --scores, or "
        f"else {', '.join(DEFAULT_MEASURES)})",
    )
    add_convention_option(design)
    for side in ("higher", "lower"):
        design.add_argument(
            f"--{side}-is-better", default=(), metavar="A,B", help="your own measures in --scores"
        )
    design.add_argument(
        "--method",
        default="optimized",
        metavar="M",
        help=f"what makes the folds: one of {', '.join(METHODS)} (default: %(default)s)",
    )
    design.add_argument(
        "--published", action="store_true", help="keep a set's own training and test files"
    )
    tests = parser.add_argument_group("tests and tables")
    tests.add_argument(
        "--test",
        choices=["nemenyi", "wilcoxon"],
        help="of pairs; Wilcoxon's gets Holm's correction (default: nemenyi, without --control)",
    )
    tests.add_argument("--control", metavar="NAME", help="test only this learner against the rest")
    tests.add_argument("--decimals", type=int, default=4, metavar="N", help="(default: 4)")
    add_group_options(parser)
    study_options.add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    learners = named_learners_from(args.learner, args.base)
    datasets, groups = study_options.sets_from(args.sets, args, args.published), {}
    ids, columns = columns_by_set(args.ids, datasets), columns_by_set(args.groups, datasets)
    for name, data in datasets.items():
        pattern = None if ids and name not in ids else args.group_pattern
        own = {"ids": ids.get(name), "groups": columns.get(name), "group_pattern": pattern}
        flags = argparse.Namespace(**vars(args) | own)
        with working_on(name):
            groups[name] = groups_from(flags, data)
    options = {name: getattr(args, name) for name in _PASSED_ON.split()}
    options |= study_options.running_from(args)
    warnings.filterwarnings("ignore", r".* trials failed, on ")  # It ends the output as an error.
    options |= {"ids": ids, "groups": groups}
    ranking = rank(datasets or None, learners or None, args.folds, **options)
    return study_options.finish(ranking.report(), args)
