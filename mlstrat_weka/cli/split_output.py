"""Writes a split: its parts in the input's format, the assignment and the report."""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mlstrat_weka._progress import progress
from mlstrat_weka._text import first_few
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.split import Split
from mlstrat_weka.storage.output import new_files, require_free
from mlstrat_weka.storage.report import REPORT, read_report, report_text
from mlstrat_weka.storage.stored_split import ASSIGNMENT, write_assignment

# Under every system's limit on open files. More outputs take more passes over the input.
_FILES_PER_PASS = 100


@dataclass(frozen=True)
class PartFile:
    stem: str
    part: int
    is_rest: bool = False
    """It holds every part but ``part``."""


def add_output_options(parser: argparse.ArgumentParser, metavar: str, help: str) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar=metavar, help=help)
    parser.add_argument("--force", action="store_true", help="replace an earlier result")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


class SplitOutput:
    """Made before the split, so that a refusal comes before the work."""

    def __init__(
        self,
        args: argparse.Namespace,
        data: Dataset,
        folder: Path,
        parts: Iterable[PartFile],
        *,
        alone: bool = False,
    ) -> None:
        """``alone`` is for one named file, with no assignment or report beside it."""
        self._args, self._data, self._source = args, data, data._files
        self._folder, self._alone = folder, alone
        suffix = args.out.suffix if alone else self._source.files[0].plain_name.suffix.lower()
        self._parts = {part.stem + suffix: part for part in parts}
        self._inputs = self._source.input_paths()
        self._xml = {}
        if content := self._source.label_xml:
            path = folder / f"{args.out.stem if alone else data.name}.xml"
            # Writing into the input's own folder finds the XML there already.
            if not (path.is_file() and path.read_bytes() == content):
                self._xml = {path.name: content}
        names = [*self._parts, *self._xml, *([] if alone else [ASSIGNMENT, REPORT])]
        require_free([folder / name for name in names], force=args.force, inputs=self._inputs)

    def write(self, split: Split) -> None:
        report = self._report(split)
        with new_files(
            self._folder, force=self._args.force, inputs=self._inputs, obsolete=self._obsolete()
        ) as staged:
            self._write_parts(staged, split)
            for name, content in self._xml.items():
                (staged / name).write_bytes(content)
            if not self._alone:
                write_assignment(staged, split.assignment)
                (staged / REPORT).write_text(report + "\n", "utf-8")
        written = first_few(
            [*self._parts, *self._xml, *([] if self._alone else [ASSIGNMENT, REPORT])], 6
        )
        print(report if self._args.json else f"{split}\nWrote to {self._folder}: {written}.")

    def _write_parts(self, staged: Path, split: Split) -> None:
        targets = (
            (staged / name, (split.assignment == file.part) != file.is_rest)
            for name, file in self._parts.items()
        )
        passes = -(-len(self._parts) // _FILES_PER_PASS)
        total = passes * sum(file.size for file in self._source.files)
        with progress("writing", total, "B") as advance:
            for _ in range(passes):
                self._source.write_rows(list(islice(targets, _FILES_PER_PASS)), advance)

    def _report(self, split: Split) -> str:
        details = {
            "inputs": [file.path.name for file in self._source.files],
            "method": split.method,
            "options": split.options,
            "groups_column": self._args.groups,
            "seed": split.seed,
            "proportions": split.proportions,
            "sizes": split.sizes,
            "files": list(self._parts),
            "quality": split.quality.to_dict(),
        }
        return report_text(self._data.labels, split.assignment, details)

    def _obsolete(self) -> list[str]:
        """The parts of an earlier split of the same data, which would pass for the new one's."""
        try:
            earlier = {} if self._alone else read_report(self._folder)
        except InputError:
            return []
        if earlier.get("labels_digest") != self._data.labels.digest():
            return []
        return [path.name for path in self._folder.iterdir() if path.name in earlier["files"]]
