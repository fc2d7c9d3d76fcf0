"""Where ``--out`` puts data files: in a folder, or one of them under a name of its own."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.loading import has_data_suffix
from mlstrat_weka.storage.copies.base import Copy
from mlstrat_weka.storage.output import new_files, require_free
from mlstrat_weka.storage.report import REPORT


def add_destination_options(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="PATH", help=help)
    parser.add_argument("--force", action="store_true", help="replace an earlier result")


class Destination:
    """The names of the data files, and of the XML file that Mulan needs beside them."""

    def __init__(
        self, args: argparse.Namespace, data: Dataset, copy: Copy, stems: Sequence[str]
    ) -> None:
        out: Path = args.out
        self.is_file = len(stems) == 1 and out.suffix.lower() == copy.suffix != ""
        if len(stems) == 1 and not self.is_file and has_data_suffix(out):
            raise InputError(
                f"--out must end in {copy.suffix}, the format that is written, or be a folder"
            )
        self.folder = out.parent if self.is_file else out
        self.data_files = [out.name] if self.is_file else [stem + copy.suffix for stem in stems]
        self._force, self._inputs = args.force, data._files.input_paths()
        self._xml = {}
        if copy.xml:
            path = self.folder / f"{out.stem if self.is_file else data.name}.xml"
            # Writing into the input's own folder finds the XML there already.
            if not (path.is_file() and path.read_bytes() == copy.xml):
                self._xml = {path.name: copy.xml}
        self.files = [*self.data_files, *self._xml]
        self._obsolete: Callable[[], list[str]] = list

    def claim(self, beside: Sequence[str] = (), obsolete: Callable[[], list[str]] = list) -> None:
        """Refuse now, before the work, what writing would refuse.

        ``beside`` names further files that will be written, and ``obsolete`` files that will go.
        """
        self.files += beside
        self._obsolete = obsolete
        paths = [self.folder / name for name in dict.fromkeys([*self.files, *obsolete()])]
        require_free(paths, force=self._force, inputs=self._inputs)

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """Yield the folder to write in. Its files appear together, or not at all."""
        with new_files(
            self.folder,
            force=self._force,
            inputs=self._inputs,
            obsolete=self._obsolete,
            seal=REPORT,
        ) as staged:
            for name, content in self._xml.items():
                (staged / name).write_bytes(content)
            yield staged
