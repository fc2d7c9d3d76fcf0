"""The options that say which data to read, shared by the commands."""

import argparse
from typing import Any

from numpy.typing import NDArray

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.formats.loading import load


def add_data_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="an ARFF, CSV, TSV or Parquet file, or several with one header",
    )
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the data")
    group.add_argument(
        "--labels",
        metavar="L",
        help="a Mulan XML file; a count (6: the first six columns, -6: the last six); or names, "
        "ranges (a:f, 3-8) and patterns ('tag_*') with commas between "
        "(default for ARFF: the XML file beside it, or else MEKA's -C n)",
    )
    group.add_argument(
        "--tag-separator",
        metavar="S",
        help="read a table's one label column as tags with S between them",
    )
    group.add_argument(
        "--missing",
        choices=["error", "negative"],
        default="error",
        help="what a missing label value means (default: error)",
    )
    group.add_argument("--encoding", default="utf-8", help="of text files (default: utf-8)")
    parser.set_defaults(ignore=None)  # Only the commands that train offer --ignore.


def add_ignore_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ignore",
        metavar="COLUMNS",
        help="columns that are no features, such as an identifier; written as for --labels",
    )


def add_groups_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--groups", metavar="COLUMN", help="keep rows together that share a value in this column"
    )


def load_from(args: argparse.Namespace) -> Dataset:
    return load(
        args.files,
        args.labels,
        ignore=args.ignore,
        missing=args.missing,
        tag_separator=args.tag_separator,
        encoding=args.encoding,
    )


def groups_from(args: argparse.Namespace, data: Dataset) -> NDArray[Any] | None:
    return None if args.groups is None else data._column(args.groups)
