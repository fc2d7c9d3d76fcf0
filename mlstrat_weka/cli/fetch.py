"""``mlstrat fetch``: download data sets and print where their files are."""

import argparse
from pathlib import Path

from mlstrat_weka._text import to_json
from mlstrat_weka.datasets.download import downloadable_name, fetch
from mlstrat_weka.datasets.known import MULAN_FILES
from mlstrat_weka.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help=", ".join(MULAN_FILES))
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to put the files (default: your cache)"
    )
    parser.add_argument(
        "--mirror", metavar="URL", help="a copy of the Mulan repository's data/multi-label folder"
    )
    parser.add_argument("--json", action="store_true", help="print each set's files as JSON")


def run(args: argparse.Namespace) -> None:
    names = [downloadable_name(text) for text in args.names]
    if args.out and args.out.is_file():
        raise InputError(f"--out {args.out} is not a folder")
    if args.mirror and not args.mirror.startswith(("http://", "https://")):
        raise InputError(f"--mirror must start with http:// or https://, got {args.mirror!r}")
    files = {name: [str(path) for path in fetch(name, args.out, args.mirror)] for name in names}
    if args.json:
        print(to_json(files))
    else:
        for paths in files.values():
            print(*paths, sep="\n")
