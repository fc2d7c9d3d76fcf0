"""Rewords the library's messages for the Multi-label tab, which has controls in place of flags."""

import re
from pathlib import Path

from mlstrat_weka.data.files import InputFile
from mlstrat_weka.formats.arff.header import read_header

_KEYWORD = r"(?: \([^()]*=[^()]*\))?"  # As in "--ignore (ignore= in Python)".
_REWORDINGS = {
    rf"Leave (it|them) out with --ignore{_KEYWORD}(, or drop it from X)?": (
        r"Remove \1 in the Preprocess tab"
    ),
    r'pass missing="negative" \(--missing negative\)': "set Missing labels to negative",
    r'missing="unknown" \(--missing unknown\)': "set it to unknown",
    rf"load the data with --missing negative{_KEYWORD}": "set Missing labels to negative",
    r"Raise it with --heap (\w+).*": (
        r"Start Weka with more memory, as with 'mlstrat gui --heap \1' or Java's -Xmx\1"
    ),
    r"Pass --force to replace.*": "Choose another folder",
    r"--group-duplicates keeps them": "A group attribute can keep them",
    r"more effort \(--effort\), ": "",
    r"Choose another --out": "Choose another folder",
    rf"Choose one with --labels{_KEYWORD}": "Choose one under Labels",
}
_FLAG = re.compile(r"(?:^|(?<!mlstrat gui) |\()--[a-z]")


def for_the_tab(message: str, data: str | None) -> str:
    """``data`` is the file in which the tab handed its rows over. The user has never seen it."""
    if data is not None and data in message:
        message = re.sub(
            rf"{re.escape(data)}, line (\d+)", lambda line: _instance(data, int(line[1])), message
        )
        message = message.replace(data, "the data")
    for pattern, wording in _REWORDINGS.items():
        message = re.sub(pattern, wording, message)
    sentences = re.split(r"(?<=\.) ", message)
    return " ".join(sentence for sentence in sentences if not _is_advice_with_a_flag(sentence))


def _is_advice_with_a_flag(sentence: str) -> bool:
    """The tab cannot follow it. A message's cause, which starts in lower case, always stays."""
    return not sentence[:1].islower() and _FLAG.search(sentence) is not None


def _instance(data: str, line: int) -> str:
    """Numbered as in Weka's viewer."""
    header_lines = read_header(InputFile.at(Path(data))).n_lines
    return f"instance {line - header_lines}"
