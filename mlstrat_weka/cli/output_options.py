"""The flags that say where data files go, and what is printed once they are there."""

import argparse
import sys
from pathlib import Path
from typing import Any

from mlstrat_weka._text import first_few
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.storage.output import new_file, require_free
from mlstrat_weka.writing.parts import PartWriter


def add_output_options(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="PATH", help=help)
    parser.add_argument("--force", action="store_true", help="replace an earlier result")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def add_page_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--html",
        type=Path,
        metavar="FILE",
        help="also write the report, with a plot of each label's shares, as one web page",
    )


def require_free_page(args: argparse.Namespace) -> None:
    """Before the work, so that none is lost."""
    if args.html is None:
        return
    if args.html.suffix.lower() not in (".html", ".htm"):  # So it replaces no data file.
        raise InputError(f"--html {args.html} must end in .html")
    require_free([args.html], force=args.force, inputs=args.files)


def write_page(args: argparse.Namespace, split: Split) -> None:
    if args.html is None:
        return
    with new_file(args.html, force=args.force, inputs=args.files) as path:
        path.write_text(split.to_html(), encoding="utf-8", errors="backslashreplace")
    print(f"Wrote {args.html}", file=sys.stderr)


def write_and_tell(
    args: argparse.Namespace,
    writer: PartWriter,
    split: Split,
    shown: object = None,
    **details: Any,
) -> None:
    """``shown`` is printed in place of the split, and ``details`` go into the report."""
    report, advice = writer.write(
        split,
        fixed_column=args.fixed,
        extends=args.extend and args.extend.resolve().name,
        **details,
    )
    if args.json:
        print(report)
        return
    print(shown or split)
    print(f"Wrote to {writer.destination.folder}: {first_few(writer.destination.files, 6)}.")
    if advice:
        print(advice)
