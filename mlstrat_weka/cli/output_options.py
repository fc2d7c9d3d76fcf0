"""The flags that say where data files go, and what is printed once they are there."""

import argparse
from pathlib import Path
from typing import Any

from mlstrat_weka._text import first_few
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.writing.parts import PartWriter


def add_output_options(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="PATH", help=help)
    parser.add_argument("--force", action="store_true", help="replace an earlier result")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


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
    written = f"Wrote to {writer.destination.folder}: {first_few(writer.destination.files, 6)}."
    print(report if args.json else f"{shown or split}\n{written}\n{advice}".removesuffix("\n"))
