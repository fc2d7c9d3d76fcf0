"""Where data files go: into a folder, or one of them under a name of its own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from mlstrat_weka.data.copy import Copy
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.loading import has_data_suffix
from mlstrat_weka.splitting.record.report import REPORT
from mlstrat_weka.storage.output import new_files, require_free


class Destination:
    """The names of the data files, and of those that their format needs beside them."""

    def __init__(
        self, out: Path, data: Dataset, copy: Copy, files: Mapping[str, str], force: bool
    ) -> None:
        """``files`` has each part's file, as it is called if ``out`` is a folder."""
        self.is_file = len(files) == 1 and out.suffix.lower() == copy.suffix != ""
        if len(files) == 1 and not self.is_file and has_data_suffix(out):
            raise InputError(
                f"--out must end in {copy.suffix}, the format that is written, or be a folder"
            )
        self.folder = out.parent if self.is_file else out
        files = dict.fromkeys(files, out.name) if self.is_file else files
        self.data_files = list(files.values())
        self._force, self._inputs = force, data.protected_paths()
        side_files = copy.side_files(out.stem if self.is_file else data.name, files, self.folder)
        self.side_names = list(side_files)
        # Writing into the input's own folder finds Mulan's XML there already.
        self._side_files = {
            name: content
            for name, content in side_files.items()
            if not ((path := self.folder / name).is_file() and path.read_bytes() == content)
        }
        self.files = [*self.data_files, *self._side_files]
        self._obsolete: Callable[[], list[str]] = list

    def claim(self, beside: Sequence[str] = (), obsolete: Callable[[], list[str]] = list) -> None:
        """Refuse now, before the work, what writing would refuse.

        ``beside`` names further files that will be written, and ``obsolete`` files that will go.
        """
        self.files += beside
        self._obsolete = obsolete
        names = dict.fromkeys([*self.files, *obsolete()])
        require_free([self.folder / name for name in names], force=self._force, inputs=self._inputs)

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
            for name in self.files:
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
            for name, content in self._side_files.items():
                (staged / name).write_bytes(content)
            yield staged


def write_whole(data: Dataset, copy: Copy, out: Path, force: bool) -> Destination:
    """Write all rows as one file."""
    destination = Destination(out, data, copy, {"": data.name + copy.suffix}, force)
    destination.claim()
    with destination.staged() as staged:
        every_row = np.ones(data.labels.n_rows, bool)
        copy.write_rows([(staged / destination.data_files[0], every_row)], int)
    return destination
