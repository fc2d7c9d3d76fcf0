"""``mlstrat classpath``."""

import argparse
import os

from mlstrat_weka.bridge.jars import classpath
from mlstrat_weka.plugin import package


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin-only",
        action="store_true",
        help="print our jar alone, for a program that has its own Mulan and Weka",
    )


def run(args: argparse.Namespace) -> None:
    if args.plugin_only:
        print(package.jar())
    else:
        print(*classpath(), sep=os.pathsep)
