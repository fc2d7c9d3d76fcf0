"""``load``: from files or objects in memory to a data set."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka._text import first_few
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.files import InputFile
from mlstrat_weka.data.selection import Selection
from mlstrat_weka.data.source import FileSource
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.arff.reader import ArffSource
from mlstrat_weka.formats.mulan_xml import read_label_file
from mlstrat_weka.labels.missing import Missing, require_policy

_FORMATS = {
    ".arff": "ARFF",
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], "text"),
    **dict.fromkeys([".parquet", ".pq"], "Parquet"),
}


def load(
    source: Any,
    labels: Any = None,
    *,
    ignore: Selection | None = None,
    missing: Missing = "error",
    tag_separator: str | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Read a data set's labels, and remember where its features are.

    Args:
        source: path, list of paths, or X of shape (n_rows, n_features). An ARFF, CSV, TSV or
            Parquet file, or several with one header, whose rows follow each other. X may be an
            array, a sparse matrix or a DataFrame.
        labels: path, int, str, list of str, or Y of n_rows rows, default None. A Mulan XML file;
            a count, ``6`` for the first six columns and ``-6`` for the last six; a list of names;
            or one text of names, ranges (``"a:f"``, ``"3-8"``) and patterns (``"tag_*"``) with
            commas between. An ARFF file needs none if an XML file beside it fits, or its relation
            name has MEKA's ``-C n``. With X, it may be Y itself.
        ignore: int, str or list of str, default None. A file's columns that learners must not get
            as features, such as an identifier. They are written as for ``labels``.
        missing: "error" or "negative", default "error". Whether a missing label is refused, or
            read as negative.
        tag_separator: str, default None. Reads the one label column as tags with this text
            between them, such as ``cat|dog``.
        encoding: str, default "utf-8". The encoding of text files.

    Returns:
        A ``Dataset``, whose ``labels`` have the shape (n_rows, n_labels).

    Raises:
        InputError: With the file and the line, where a file is at fault.
    """
    require_policy(missing)
    if tag_separator == "":
        raise InputError("the tag separator is empty")
    if not isinstance(ignore, str | int | None):
        ignore = [str(name) for name in ignore]
    paths = [source] if isinstance(source, str | os.PathLike) else source
    if not _names_files(paths, labels):
        from mlstrat_weka.formats.memory import read_memory

        if ignore:
            raise InputError("ignore applies to files. For data in memory, drop the columns from X")
        return Dataset("data", *read_memory("data", source, labels, missing, tag_separator))
    if not paths:
        raise InputError("no files were given")
    files = [InputFile.at(path, encoding) for path in paths]
    opened = _open(files, _choice(labels), tag_separator)
    with progress("reading", sum(file.size for file in files), "B") as advance:
        found = opened.read_labels(missing, advance)
    if ignore:
        opened.ignore(ignore)
    return Dataset(_shared_name(files), found, opened)


def has_data_suffix(path: str | os.PathLike[str]) -> bool:
    return any(suffix.lower() in _FORMATS for suffix in Path(path).suffixes)


def _names_files(paths: Any, labels: Any) -> bool:
    """A list of texts is also a kind of ``X``. It then comes with ``Y``, and names no file."""
    if not isinstance(paths, list | tuple):
        return False
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        return False
    if labels is None or isinstance(labels, str | int | os.PathLike) or len(paths) < 2:
        return True
    return all(map(has_data_suffix, paths))


def _choice(labels: Any) -> Selection | Path | None:
    if isinstance(labels, os.PathLike) or (
        isinstance(labels, str) and labels.lower().endswith(".xml")
    ):
        return Path(labels)
    if labels is None or isinstance(labels, str):
        return labels
    if hasattr(labels, "__index__") and not getattr(labels, "ndim", 0):
        return int(labels)
    if hasattr(labels, "__iter__") and all(isinstance(name, str) for name in labels):
        return list(labels)
    raise InputError("for a file, labels must be an XML file, a count, or the columns' names")


def _open(
    files: Sequence[InputFile], labels: Selection | Path | None, tag_separator: str | None
) -> FileSource:
    kinds = {_format_of(file) for file in files}
    if len(kinds) > 1:
        raise InputError(f"{first_few([file.shown for file in files])} are in different formats")
    if len({file.path.resolve() for file in files}) < len(files):
        raise InputError("a file is given twice, so its rows would land in different parts")
    if kinds == {"ARFF"}:
        if tag_separator is not None:
            raise InputError("a tag separator applies to CSV, TSV and Parquet files, not to ARFF")
        return ArffSource(files, labels)
    if isinstance(labels, Path):
        labels = read_label_file(labels).names
    if kinds == {"text"}:
        from mlstrat_weka.formats.csv.reader import CsvSource

        return CsvSource(files, labels, tag_separator)
    try:
        from mlstrat_weka.formats.parquet import ParquetSource
    except ImportError as error:
        raise InputError(f"Parquet needs pyarrow ({error}). Run: pip install pyarrow") from None
    return ParquetSource(files, labels, tag_separator)


def _format_of(file: InputFile) -> str:
    suffix = file.plain_name.suffix.lower()
    if suffix in _FORMATS:
        return _FORMATS[suffix]
    hint = {
        ".xml": "Give the ARFF file, and the XML file with --labels",
        ".xlsx": "Save the sheet as CSV",
        ".xls": "Save the sheet as CSV",
    }.get(suffix, f"Its name must end in one of {' '.join(_FORMATS)}")
    raise InputError(f"cannot tell the format of {file.shown}. {hint}")


def _shared_name(files: Sequence[InputFile]) -> str:
    """``scene`` for scene-train and scene-test."""
    stems = [file.plain_name.stem for file in files]
    shared = os.path.commonprefix(stems)  # noqa: RUF071
    if shared in stems:
        return shared
    return re.sub(r"[-_. ]*[^-_. ]*$", "", shared) or "data"
