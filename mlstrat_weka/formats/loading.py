"""``load``: from files or objects in memory to a data set."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mlstrat_weka._progress import progress
from mlstrat_weka._text import first_few
from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.files import InputFile, plain_name
from mlstrat_weka.data.row_index import shared_index
from mlstrat_weka.data.selection import NO_COLUMNS, Selection, is_positional
from mlstrat_weka.data.source import FileSource
from mlstrat_weka.data.table import Table
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.formats.arff.header import KEEL
from mlstrat_weka.formats.arff.reader import ArffSource
from mlstrat_weka.formats.csv.reader import CsvSource, TableLayout
from mlstrat_weka.formats.detection import read_detection
from mlstrat_weka.formats.fasttext import FastTextSource, is_fasttext
from mlstrat_weka.formats.json_array import JsonArraySource, is_json_array
from mlstrat_weka.formats.json_lines import JsonLinesSource
from mlstrat_weka.formats.libsvm import LibSvmSource, is_libsvm
from mlstrat_weka.formats.mulan_xml import is_xml_name, read_label_file
from mlstrat_weka.labels import LabelFormat, Missing, Reading
from mlstrat_weka.labels.doubts import announce_classes

_FORMATS = {
    ".arff": "ARFF",
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], "a text table"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "JSON Lines"),
    **dict.fromkeys([".svm", ".libsvm", ".svmlight"], "LibSVM"),
    **dict.fromkeys([".parquet", ".pq"], "Parquet"),
}
_JSON = {"JSON Lines": JsonLinesSource, "a JSON array": JsonArraySource}
_FORMS = {
    "ARFF": ("binary", "classes", "numbers"),
    "LibSVM": ("tags",),
    "fastText": ("tags",),
    "a detection set": (),
}
"""The label formats of the files that cannot hold them all."""


def load(
    source: Any,
    labels: Any = None,
    *,
    ignore: Selection | None = None,
    missing: Missing = "error",
    tag_separator: str | None = None,
    encoding: str = "utf-8",
    counts: bool = False,
    no_header: bool = False,
    header_row: int | None = None,
    delimiter: str | None = None,
    label_format: LabelFormat | None = None,
    positive: str | float | None = None,
    tag_pattern: str | None = None,
    select: str | None = None,
) -> Dataset:
    """Read a data set's labels, and remember where its features are.

    Parameters
    ----------
    source : path, list of paths, or X of shape (n_rows, n_features)
        An ARFF, CSV, TSV, JSON, LibSVM, fastText or Parquet file, or several with one header,
        whose rows follow each other. A detection set: a COCO file or several, a YOLO ``data.yaml``,
        or the folder of a COCO, YOLO or VOC set. X may be an array, a sparse matrix or a
        DataFrame.
    labels : path, int, str, list of str, or Y of n_rows rows, default None
        A Mulan XML file; a count, ``6`` for the first six columns and ``-6`` for the last six; a
        list of names; or one text of names, ranges (``"a:f"``, ``"3-8"``) and patterns
        (``"tag_*"``) with commas between. An ARFF file needs none if an XML file beside it fits,
        or its relation name has MEKA's ``-C n``. LibSVM, fastText and detection sets take
        none. With X, it may be Y itself.
    ignore : int, str or list of str, default None
        A file's columns that learners must not get as features, such as an identifier. They are
        written as for ``labels``.
    missing : {"error", "negative", "unknown"}, default "error"
        Whether a missing label is refused, is negative, or was not measured.
    tag_separator : str, default None
        Reads the one label column as tags with this text between them, such as ``cat|dog``.
    encoding : str, default "utf-8"
        The encoding of text files.
    counts : bool, default False
        Reads the labels as whole counts, such as boxes per class. A tag counts as often as its
        row repeats it.
    no_header : bool, default False
        Says that a text table starts with a row. Its columns are then named 1, 2 and so on.
    header_row : int, default None
        The line of a text table's header, from 1. By default, it is the first line that is no
        title or comment.
    delimiter : str, default None
        The character between a text table's cells, or ``"whitespace"`` for any run of spaces and
        tabs. By default, it is a comma, semicolon, tab or ``|``, whichever gives the rows one
        width.
    label_format : str, default None
        What each label column holds: ``"binary"``, ``"classes"``, ``"tags"``, ``"vector"``,
        ``"mapping"``, ``"slots"`` or ``"numbers"``. Nothing is then guessed, and a cell that does
        not fit is an error. By default, the cells decide.
    positive : str or number, default None
        The value that marks a binary label, such as ``"x"``, in any letter case. One other value
        or an empty cell is negative.
    tag_pattern : str, default None
        A regular expression. Each match in a label cell is a tag, or its group if it has one.
    select : str, default None
        A JMESPath expression that picks the labels out of each JSON record, in place of
        ``labels``. They are tags, unless ``label_format`` or ``positive`` says otherwise.

    Returns
    -------
    Dataset
        Its ``labels`` have the shape (n_rows, n_labels).

    Raises
    ------
    InputError
        With the file and the line, where a file is at fault.
    """
    keywords = {
        "label_format": label_format,
        "positive": positive,
        "tag_separator": tag_separator,
        "tag_pattern": tag_pattern,
        "select": select,
        "missing": missing,
        "counts": counts,
        "no_header": no_header,
        "header_row": header_row,
        "delimiter": delimiter,
        "encoding": encoding,
    }
    given_keywords = {
        name: value for name, value in keywords.items() if value != LOAD_DEFAULTS[name]
    }
    if select is not None and positive is None:
        label_format = label_format or "tags"
    reading = Reading(
        missing, counts, tag_separator, label_format, positive, tag_pattern, is_strict=True
    )
    layout = TableLayout(no_header, header_row, delimiter)
    if not isinstance(ignore, str | int | None):
        ignore = [str(name) for name in ignore]
    paths = [source] if isinstance(source, str | os.PathLike) else source
    if not _names_files(paths, labels):
        from mlstrat_weka.formats.memory import read_memory

        if ignore:
            raise InputError("ignore applies to files. For data in memory, drop the columns from X")
        _refuse_options("data in memory", reading, layout, select)
        index = shared_index({"X": source, "Y": labels})
        return Dataset("data", *read_memory("data", source, labels, reading), given_keywords, index)
    if not paths:
        raise InputError("no files were given")
    given = [Path(path) for path in paths]
    names_labels = select is not None or (labels is not None and labels is not NO_COLUMNS)
    if not names_labels and (images := read_detection(given, encoding)):
        _refuse_options("a detection set", reading, layout, select)
        if images.not_annotated:
            warn(images.left_out(), InputWarning)
        data = Dataset(_shared_name(list(map(_stem_of, given))), images.labels, images)
    else:
        try:
            files = [InputFile.at(path, encoding) for path in paths]
            data = _read(_open(files, _choice(labels), reading, layout, select), reading)
        except InputError:
            if names_labels and _is_detection(given, encoding):
                raise InputError(
                    f"{given[0]} is a detection set, whose labels are its boxes. Leave out "
                    "--labels and --select (labels= and select= in Python)"
                ) from None
            raise
    data.reading = _label_keyword(data, labels) | given_keywords
    if ignore:
        data.ignore(ignore)
    return data


LOAD_DEFAULTS: dict[str, Any] = load.__kwdefaults__ or {}


def _label_keyword(data: Dataset, labels: Any) -> dict[str, Any]:
    """How to ask a later file for the same labels. Its columns may have moved, so not by place."""
    choice = _choice(labels)
    if choice is None or choice is NO_COLUMNS:
        return {}
    if isinstance(choice, str) and not any(map(is_positional, choice.split(","))):
        return {"labels": choice}
    return {"labels": data.label_column_names}


def _read(source: FileSource, reading: Reading) -> Dataset:
    with progress("reading", sum(file.size for file in source.files), "B") as advance:
        labels = source.read_labels(reading, advance)
    if labels.multiclass and not labels.is_declared and not isinstance(source, ArffSource):
        announce_classes(labels, len(source.label_columns))
    return Dataset(_shared_name([file.plain_name.stem for file in source.files]), labels, source)


def _stem_of(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name
    return plain_name(path).stem


def _is_detection(paths: Sequence[Path], encoding: str) -> bool:
    with suppress(InputError):
        return read_detection(paths, encoding) is not None
    return False


def load_features(
    source: Any, *, only: Collection[str] = (), as_text: Collection[str] = (), **options: Any
) -> Table:
    """The columns of rows that need no labels, from anything that ``load`` reads with ``options``.

    Of a file, ``only`` the columns for these features are read, and those named in ``as_text`` are
    categories even where they look like numbers.
    """
    data = load(source, NO_COLUMNS, **options)
    if only:
        data.expect(only, as_text)
    return data.table()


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
    are_names = isinstance(labels, Iterable) and all(isinstance(name, str) for name in labels)
    return are_names and all(map(has_data_suffix, paths))


def _choice(labels: Any) -> Selection | Path | None:
    if isinstance(labels, os.PathLike) or (isinstance(labels, str) and is_xml_name(labels)):
        return Path(labels)
    if labels is None or labels is NO_COLUMNS or isinstance(labels, str):
        return labels
    if hasattr(labels, "__index__") and not getattr(labels, "ndim", 0):
        return int(labels)
    if hasattr(labels, "__iter__") and all(isinstance(name, str) for name in labels):
        return list(labels)
    raise InputError("for a file, labels must be an XML file, a count, or the columns' names")


def _open(
    files: Sequence[InputFile],
    labels: Selection | Path | None,
    reading: Reading,
    layout: TableLayout,
    select: str | None,
) -> FileSource:
    kinds = {_format_of(file, layout, labels) for file in files}
    if len(kinds) > 1:
        raise InputError(f"{first_few([file.shown for file in files])} are in different formats")
    if len({file.path.resolve() for file in files}) < len(files):
        raise InputError("a file is given twice, so its rows would land in different parts")
    kind = kinds.pop()
    _refuse_options(kind, reading, layout, select)
    if kind in ("LibSVM", "fastText"):
        if labels is not None and labels is not NO_COLUMNS:
            raise InputError(
                f"{files[0].shown} is in {kind}'s form, where each row names its own labels. "
                "Leave out --labels (labels= in Python)"
            )
        return (LibSvmSource if kind == "LibSVM" else FastTextSource)(files, labels is None)
    if kind == "ARFF":
        return ArffSource(files, labels)
    if isinstance(labels, Path):
        labels = read_label_file(labels).names
    if kind == "a text table":
        return CsvSource(files, labels, layout)
    if kind in _JSON:
        return _JSON[kind](files, labels, select)
    from mlstrat_weka.formats.parquet import ParquetSource  # pyarrow is slow to import.

    return ParquetSource(files, labels)


def _refuse_options(kind: str, reading: Reading, layout: TableLayout, select: str | None) -> None:
    """Those that this kind of input has no use for."""
    if kind != "a text table" and layout != TableLayout():
        raise InputError(
            f"--no-header, --header-row and --delimiter apply to CSV and TSV files, not to {kind}"
        )
    if kind not in _JSON and select is not None:
        raise InputError(f"--select (select= in Python) applies to JSON files, not to {kind}")
    if kind in _FORMS and (reading.tag_separator, reading.tag_pattern) != (None, None):
        raise InputError(f"a tag separator or pattern applies to a table's column, not to {kind}")
    if kind in _FORMS and reading.label_format not in (None, *_FORMS[kind]):
        raise InputError(f"the label format {reading.label_format} does not apply to {kind}")


def _format_of(file: InputFile, layout: TableLayout, labels: Selection | Path | None) -> str:
    suffix = file.plain_name.suffix.lower()
    # These two are published as .txt, or with any other extension or none.
    if (suffix == ".txt" or suffix not in _FORMATS) and layout == TableLayout():
        if is_libsvm(file):
            return "LibSVM"
        may_be_a_table = suffix == ".txt" and labels is not None and labels is not NO_COLUMNS
        if not may_be_a_table and is_fasttext(file):
            return "fastText"
    if suffix in _FORMATS:
        is_array = _FORMATS[suffix] == "JSON Lines" and is_json_array(file)
        return "a JSON array" if is_array else _FORMATS[suffix]
    hint = {
        ".xml": "Give the ARFF file, and the XML file with --labels",
        ".dat": f"If it starts with @relation, {KEEL}",
    }.get(suffix, f"Its name must end in one of {' '.join(_FORMATS)}")
    raise InputError(f"cannot tell the format of {file.shown}. {hint}")


def _shared_name(stems: Sequence[str]) -> str:
    """``scene`` for scene-train and scene-test."""
    shared = os.path.commonprefix(stems)  # noqa: RUF071
    if shared in stems:
        return shared
    return re.sub(r"[-_. ]*[^-_. ]*$", "", shared) or "data"
