"""The options that say which data to read, shared by the commands."""

import argparse
from typing import Any, get_args

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.formats.loading import LOAD_DEFAULTS, load
from mlstrat_weka.labels import LabelFormat
from mlstrat_weka.splitting.record.extension import reading_again
from mlstrat_weka.splitting.record.record import SplitRecord


def add_data_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="an ARFF, CSV, TSV, JSON, LibSVM, fastText or Parquet file, or several alike; "
        "or a detection set: COCO files, a YOLO data.yaml or folder, or a VOC folder",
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
        "--label-format",
        choices=get_args(LabelFormat),
        metavar="F",
        help="what each label column holds: binary (one label), classes (one class), tags (a list "
        "of names or ids), vector (a value for every label), mapping (names with values), slots "
        "(one name or nothing) or numbers (a regression target) (default: what the cells suggest)",
    )
    group.add_argument(
        "--positive",
        metavar="VALUE",
        help="marks a binary label, such as x; one other value or an empty cell is negative",
    )
    group.add_argument(
        "--tag-pattern",
        metavar="REGEX",
        help="each match in a label cell is a tag, or its group if it has one",
    )
    group.add_argument(
        "--select",
        metavar="EXPR",
        help="instead of --labels, a JMESPath expression that picks a JSON record's tags",
    )
    group.add_argument(
        "--tag-separator",
        type=lambda text: {"\\t": "\t", "\\n": "\n"}.get(text, text),  # As messages write them.
        metavar="S",
        help="read a table's one label column as tags with S between them",
    )
    group.add_argument(
        "--missing",
        choices=["error", "negative", "unknown"],
        default="error",
        help="a missing label is refused, is negative, or was not measured (default: error)",
    )
    group.add_argument(
        "--counts",
        action="store_true",
        help="labels are whole counts, such as boxes per class; a repeated tag counts each time",
    )
    add_layout_options(group)
    parser.set_defaults(ignore=None)  # Only the commands that train offer --ignore.


def add_layout_options(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--no-header",
        action="store_true",
        help="a text table starts with a row; its columns are named 1, 2 and so on",
    )
    group.add_argument(
        "--header-row", type=int, metavar="N", help="the line of a text table's header, from 1"
    )
    group.add_argument(
        "--delimiter",
        metavar="D",
        help="between a text table's cells: one character, 'tab' or 'whitespace' "
        "(default: what fits the rows)",
    )
    group.add_argument("--encoding", default="utf-8", help="of text files (default: utf-8)")


def add_ignore_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ignore",
        metavar="COLUMNS",
        help="columns that are no features, such as an identifier; written as for --labels",
    )


def layout_from(args: argparse.Namespace) -> dict[str, Any]:
    names = "no_header", "header_row", "delimiter", "encoding"
    return {name: getattr(args, name) for name in names}


def reading_from(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of ``load``, but for ``labels`` and ``ignore``."""
    names = (
        "missing",
        "counts",
        "label_format",
        "positive",
        "tag_separator",
        "tag_pattern",
        "select",
    )
    return {name: getattr(args, name) for name in names} | layout_from(args)


def load_from(args: argparse.Namespace, earlier: SplitRecord | None = None) -> Dataset:
    """The files are read as those of an ``earlier`` split were, but for what the flags say."""
    keywords = {"labels": args.labels, **reading_from(args)}
    given = {name: value for name, value in keywords.items() if value != LOAD_DEFAULTS.get(name)}
    if earlier is not None:
        given = reading_again(earlier, given, args.files)
    return load(args.files, ignore=args.ignore, **given)
