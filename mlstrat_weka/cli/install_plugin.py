"""``mlstrat install-plugin``."""

import argparse
import sys
from pathlib import Path

from mlstrat_weka.errors import InputError
from mlstrat_weka.plugin import install, package
from mlstrat_weka.storage.output import new_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--weka-home",
        type=Path,
        metavar="DIR",
        help="Weka's folder of user files (default: WEKA_HOME, or ~/wekafiles)",
    )
    place.add_argument("--meka", type=Path, metavar="DIR", help="install into this MEKA instead")
    place.add_argument(
        "--zip",
        type=Path,
        metavar="FILE",
        help="only write the package, for Weka's package manager",
    )
    parser.add_argument("--uninstall", action="store_true", help="remove the plugin")
    parser.add_argument("--force", action="store_true", help="replace an existing --zip file")


def run(args: argparse.Namespace) -> None:
    if args.zip and args.uninstall:
        raise InputError("--zip writes a package, so it cannot go with --uninstall")
    if args.zip:
        with new_file(args.zip, force=args.force) as path:
            package.write_zip(path)
        print(f"Wrote {args.zip}")
    elif args.uninstall:
        removed = (
            install.remove_from_meka(args.meka)
            if args.meka
            else install.remove_from_weka(args.weka_home)
        )
        print(f"Removed {removed}" if removed else "The plugin was not installed there")
    else:
        if args.meka:
            folder = install.install_into_meka(args.meka)
            hint = "Restart MEKA. See the Explorer's Classify menu, or the expert set-up"
        else:
            folder = install.install_into_weka(args.weka_home)
            hint = "Restart Weka. See the Multi-label tab, or the filter MultiLabelStratify"
        print(f"Installed into {folder}\nIt calls {sys.executable}\n{hint}")
