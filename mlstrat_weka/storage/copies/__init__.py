"""A data set's rows, written out: as they are or as ARFF, with a new column or in a new order."""

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.data.source import TextSource
from mlstrat_weka.formats.arff.reader import ArffSource
from mlstrat_weka.formats.csv.reader import CsvSource
from mlstrat_weka.formats.json_lines import JsonLinesSource
from mlstrat_weka.formats.libsvm import LibSvmSource
from mlstrat_weka.storage.copies.arff import ArffCopy
from mlstrat_weka.storage.copies.base import Copy, TextCopy
from mlstrat_weka.storage.copies.conversion import Conversion, Toolkit
from mlstrat_weka.storage.copies.lines import CsvCopy, JsonLinesCopy, LibSvmCopy

_TEXT_COPIES: dict[type, type[TextCopy]] = {
    ArffSource: ArffCopy,
    CsvSource: CsvCopy,
    JsonLinesSource: JsonLinesCopy,
    LibSvmSource: LibSvmCopy,
}


def copy_of(data: Dataset, toolkit: Toolkit | None = None) -> Copy:
    """The writer of this data in its own format, or as ARFF for the toolkit."""
    source = data._files
    if isinstance(source, TextSource):
        own: Copy = _TEXT_COPIES[type(source)](source)
    else:
        # pyarrow is optional.
        from mlstrat_weka.storage.copies.parquet import ParquetCopy

        own = ParquetCopy(source)
    return own if toolkit is None else Conversion(data, own, toolkit)
