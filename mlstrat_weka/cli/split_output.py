"""Writes a split: its data files, the assignment and the report."""

import argparse
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mlstrat_weka._progress import progress
from mlstrat_weka._text import first_few
from mlstrat_weka.cli.block_order import block_order
from mlstrat_weka.cli.destination import Destination, add_destination_options
from mlstrat_weka.cli.split_options import recorded_columns
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.storage.copies import copy_of
from mlstrat_weka.storage.copies.base import PartColumn
from mlstrat_weka.storage.report import REPORT, labels_digest, read_report, report_text
from mlstrat_weka.storage.stored_split import ASSIGNMENT, write_assignment

# Under every system's limit on open files. More outputs take more passes over the input.
_FILES_PER_PASS = 100


class PartFile(NamedTuple):
    """The rows of a file: those of one part, or all the others."""

    part: int
    is_rest: bool = False


WHOLE = PartFile(-1, is_rest=True)


def add_output_options(parser: argparse.ArgumentParser, help: str) -> None:
    add_destination_options(parser, help)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.set_defaults(to=None, add_column=None, order_by_part=False)  # Only split offers them.


class SplitOutput:
    """Made before the split, so that a refusal comes before the work."""

    def __init__(
        self, args: argparse.Namespace, data: Dataset, files: Mapping[str, PartFile]
    ) -> None:
        """``files`` gives the rows for each file's name, which lacks its extension."""
        self._args, self._data = args, data
        self._inputs = [file.path.name for file in data._files.files]
        self._copy = copy_of(data, args.to)
        if args.add_column is not None:
            self._copy.require_new_column(args.add_column)
        self._destination = destination = Destination(args, data, self._copy, list(files))
        self._files = dict(zip(destination.data_files, files.values(), strict=True))
        destination.claim([] if destination.is_file else [ASSIGNMENT, REPORT], self._obsolete)

    def write(self, split: Split) -> None:
        args, destination = self._args, self._destination
        order, advice = block_order(split) if args.order_by_part else (None, "")
        if args.add_column is not None:
            parts = split.names or range(split.n_parts)
            self._copy.column = PartColumn(args.add_column, parts, split.assignment)
            self._copy.require_encodable(args.add_column, *split.names or ())
        report = self._report(split, order)
        with destination.staged() as staged:
            self._write_data(staged, split, order)
            if not destination.is_file:
                write_assignment(staged, split.assignment)
                (staged / REPORT).write_text(report + "\n", "utf-8")
        written = f"Wrote to {destination.folder}: {first_few(destination.files, 6)}."
        if advice and self._copy.suffix == ".arff":
            written += f"\n{advice}"
        print(report if args.json else f"{split}\n{written}")

    def _write_data(self, staged: Path, split: Split, order: list[int] | None) -> None:
        targets = (
            (staged / name, (split.assignment == file.part) != file.is_rest)
            for name, file in self._files.items()
        )
        passes = -(-len(self._files) // _FILES_PER_PASS)
        total = passes * sum(file.size for file in self._data._files.files)
        with progress("writing", total, "B") as advance:
            if order is None:
                for _ in range(passes):
                    self._copy.write_rows(list(islice(targets, _FILES_PER_PASS)), advance)
            else:
                parts = split.parts()
                self._copy.write_parts(next(targets)[0], [parts[p] for p in order], advance)

    def _report(self, split: Split, order: list[int] | None) -> str:
        details = {
            "inputs": self._inputs,
            "method": split.method,
            "options": split.options,
            **recorded_columns(self._args, self._data),
            "seed": split.seed,
            "names": split.names,
            "proportions": split.proportions,
            "sizes": split.sizes,
            "files": list(self._files),
            "converted_to": self._args.to,
            "added_column": self._args.add_column,
            "order": order,
            "quality": split.quality.to_dict(),
        }
        return report_text(self._data.labels, split.assignment, details)

    def _obsolete(self) -> list[str]:
        """The parts of an earlier split that would pass for the new one's.

        That is a split of the same files, or one that loses a part to the new one.
        A single file, such as a sample, is never taken for a part, nor parts for it.
        """
        folder = self._destination.folder
        try:
            earlier = read_report(folder) if len(self._files) > 1 else {}
        except InputError:
            return []
        is_same_data = (earlier.get("inputs"), earlier.get("labels_digest")) == (
            self._inputs,
            labels_digest(self._data.labels),
        )
        files = earlier.get("files", [])
        if len(files) < 2 or not (is_same_data or any(name in files for name in self._files)):
            return []
        return sorted(path.name for path in folder.iterdir() if path.name in files)
