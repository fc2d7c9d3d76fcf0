"""``write_parts``: a split's data files, with the stored split beside them."""

import math
import os
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from mlstrat_weka._progress import progress
from mlstrat_weka._text import first_few
from mlstrat_weka.data.copy import PartColumn
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.conversion import Toolkit, copy_of
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.record.files import (
    ASSIGNMENT,
    MEMORY,
    record_files,
    require_current,
    write_files,
)
from mlstrat_weka.splitting.record.record import SplitRecord
from mlstrat_weka.splitting.record.report import REPORT, labels_digest, replaced_report
from mlstrat_weka.splitting.roles import holdout_roles, role_named
from mlstrat_weka.splitting.split import Split
from mlstrat_weka.writing.destination import Destination
from mlstrat_weka.writing.names import (
    Chooser,
    named_for_files,
    part_files,
    require_plain_name,
    rows_of,
)

# Under every system's limit on open files. More outputs take more passes over the input.
_FILES_PER_PASS = 100


def write_parts(
    data: Dataset,
    split: Split,
    folder: str | os.PathLike[str],
    *,
    train_test: bool = False,
    add_column: str | None = None,
    order_by_part: bool = False,
    to: Toolkit | None = None,
    force: bool = False,
) -> list[Path]:
    """Write the files that ``mlstrat split`` writes: each part's rows, and the stored split.

    Rows are copied as they are, in their own format. The files appear together or not at all.

    Parameters
    ----------
    data : Dataset
        What ``load`` read from files.
    split : Split
        A split of these rows, which it finds by id if the data has its ids. Two or three unequal
        parts with no names are called ``train``, ``validation`` and ``test``.
    folder : str or path
        Where the files go. With ``add_column`` or ``order_by_part``, it may also name the one file.
    train_test : bool, default False
        Write two files for each fold: the rows to train on, and its own to test on.
    add_column : str, default None
        Write one file, with each row's part in a new column of this name.
    order_by_part : bool, default False
        Write one file with the parts one after another, as MEKA's ``-x K`` cuts them.
    to : {"mulan", "meka"}, default None
        Write ARFF for this toolkit, whatever the input's format.
    force : bool, default False
        Replace an earlier result. An input is never replaced.

    Returns
    -------
    list of Path
        The files that were written, the data files first.
    """
    if not isinstance(data, Dataset) or not isinstance(split, Split):
        raise InputError("write_parts takes a data set from load, and then a Split")
    if to not in (None, "mulan", "meka"):
        raise InputError(f"to must be 'mulan' or 'meka', not {to!r}")
    split = split.applied_to(data)
    writer = PartWriter(
        data,
        split.asked_parts,
        Path(folder),
        train_test=train_test,
        add_column=add_column,
        order_by_part=order_by_part,
        to=to,
        force=force,
    )
    writer.write(split)
    return [writer.destination.folder / name for name in writer.destination.files]


class PartWriter:
    """Made before the split, so that a refusal comes before the work."""

    def __init__(
        self,
        data: Dataset,
        parts: Parts,
        out: Path,
        *,
        files: Mapping[str, Sequence[int]] | None = None,
        may_be_folds: bool = True,
        train_test: bool = False,
        add_column: str | None = None,
        order_by_part: bool = False,
        to: Toolkit | None = None,
        force: bool = False,
    ) -> None:
        """``files`` gives the parts in each file, by the end of its name. By default it has one.

        Equal parts are called folds, unless they were asked for as proportions.
        """
        if files is None:
            parts = named_for_files(parts, train_test=train_test)
        self._parts = parts
        self._record: SplitRecord | None = None
        self._data = data
        self._inputs = [(path.resolve() if path.is_dir() else path).name for path in data.paths]
        self._add_column, self._order_by_part, self._to = add_column, order_by_part, to
        self._copy = copy_of(data, to)
        is_uniform = parts.equal and not parts.names
        are_folds = may_be_folds and parts.has_folds and (is_uniform or bool(parts.reserved))
        if add_column is not None:
            require_plain_name(add_column, "--add-column")
            self._copy.require_new_column(add_column)
            self._copy.require_encodable(add_column, *parts.names or ())
        if add_column is not None or order_by_part:
            if train_test:
                raise InputError(
                    "--add-column and --order-by-part write one file, so drop --train-test"
                )
            files = {"split": range(len(parts))}
        self._are_parts = files is None
        if files is None:
            train_test = train_test or (are_folds and self._copy.pairs_for_folds)
            choosers = part_files(parts, are_folds=are_folds, train_test=train_test)
            if not (are_folds or train_test):
                roles = [role.value for role in holdout_roles(parts.names, len(parts))]
                self._copy.roles = dict(zip(choosers, roles, strict=True))
        else:
            choosers = {end: rows_of(chosen) for end, chosen in files.items()}
        names = {end: self._copy.file_name(data.name, end) for end in choosers}
        self.destination = destination = Destination(out, data, self._copy, names, force)
        self._files = dict(zip(destination.data_files, choosers.values(), strict=True))
        self._following: dict[str, Chooser] = {}
        self._contradicting: list[str] = []
        if self._are_parts:
            self._sort_earlier_lists()
        beside = [] if destination.is_file else [*self._following, ASSIGNMENT, REPORT]
        destination.claim(beside, self._obsolete)

    def _sort_earlier_lists(self) -> None:
        """A list such as VOC's ``trainval.txt`` follows the new parts, or goes if it cannot."""
        roles = list(self._copy.roles.values())
        for file, held in sorted(self._copy.earlier_lists(self.destination.folder).items()):
            if file in self._files:
                continue
            wanted = {role.value for role in map(role_named, held) if role is not None}
            chosen = [part for part, role in enumerate(roles) if role in wanted]
            # Windows and macOS take Train.txt for train.txt.
            is_replaced = file.lower() in map(str.lower, self._files)
            if chosen and not is_replaced:
                self._following[file] = rows_of(chosen)
            else:
                self._contradicting.append(file)

    def write(self, split: Split, **details: Any) -> tuple[str, str]:
        """Returns the report, to which ``details`` are added, and what to tell of the files."""
        destination = self.destination
        split = split.with_parts(self._parts)
        self._record = split.record
        order, advice = block_order(split) if self._order_by_part else (None, "")
        if self._add_column is not None:
            parts = split.names or range(split.n_parts)
            self._copy.column = PartColumn(self._add_column, parts, split.assignment)
        details |= {"inputs": self._inputs, "files": list(self._files), "order": order}
        details |= {"converted_to": self._to, "added_column": self._add_column}
        details |= self._copy.details
        if destination.side_names and not self._copy.xml:  # Mulan's XML suits any split.
            details["side_files"] = destination.side_names
        stored = record_files(self._record, split.labels, split.facts() | details)
        if MEMORY in stored and not destination.is_file:
            destination.claim([MEMORY], self._obsolete)
        with destination.staged() as staged:
            self._write_data(staged, split, order)
            write_files(staged, {} if destination.is_file else stored)
        if self._copy.suffix != ".arff":  # The advice is for MEKA.
            advice = self._copy.remark
        return "".join(stored[REPORT]), advice

    def _write_data(self, staged: Path, split: Split, order: list[int] | None) -> None:
        files = self._files | self._following
        targets = ((staged / name, rows(split.assignment)) for name, rows in files.items())
        passes = math.ceil(len(files) / _FILES_PER_PASS)
        with progress("writing", passes * self._copy.size, "B") as advance:
            if order is None:
                for _ in range(passes):
                    self._copy.write_rows(list(islice(targets, _FILES_PER_PASS)), advance)
            else:
                parts = split.parts()
                self._copy.write_parts(next(targets)[0], [parts[p] for p in order], advance)

    def _obsolete(self) -> list[str]:
        """The files of an earlier split that would pass for the new one's.

        Its parts do if it split the same files, or loses a part to the new one. A sample or a
        single file is never taken for a part, nor parts for it.
        """
        folder = self.destination.folder
        earlier = {} if self.destination.is_file else replaced_report(folder)
        if self._record is not None:
            require_current(self._record, folder, earlier)
        parts = earlier.get("files", []) if self._are_parts and "samples" not in earlier else []
        same_data = {"inputs": self._inputs, "labels_digest": labels_digest(self._data.labels)}
        listed = [MEMORY] * ("memory_digest" in earlier)
        if parts[1:] and (
            same_data.items() <= earlier.items() or any(n in parts for n in self._files)
        ):
            listed += [*parts, *earlier.get("side_files", [])]
        # Only files where the new ones go, wherever an edited report may point.
        places = {Path(), *(Path(name).parent for name in self._files)}
        present = {(at / p.name).as_posix() for at in places for p in (folder / at).glob("*")}
        stale = present.difference(self.destination.side_names).intersection(listed)
        return sorted(stale.union(self._contradicting))


def block_order(split: Split) -> tuple[list[int], str]:
    """The parts in the order to write them, and a line that says how to use the file.

    MEKA's ``-x K`` cuts K consecutive blocks that differ by one row at most, the larger first.
    """
    sizes, n_parts = np.array(split.sizes), split.n_parts
    if split.names or len(set(split.proportions)) > 1:
        advice = f"The parts follow each other. Rows: {first_few(split.sizes, 10)}."
        if n_parts == 2:
            advice += f" In MEKA, pass -split-number {sizes[0]} without -R."
        return list(range(n_parts)), advice
    if np.ptp(sizes) > 1:
        raise InputError(
            f"MEKA's -x {n_parts} cuts blocks of equal size, but these folds have {sizes.min()} to "
            f"{sizes.max()} rows. It would test on other folds, and divide any groups. "
            "Write a pair of files for each fold with --train-test instead"
        )
    order = np.argsort(-sizes, kind="stable").tolist()
    return order, (
        f"The folds follow each other in the order {first_few(order, 10)}. In MEKA, "
        f"pass -x {n_parts} without -R, or leave Randomize off."
    )
