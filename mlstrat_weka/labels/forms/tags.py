"""Rows that list the labels that they have."""

from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka.labels.forms.lists import Kind
from mlstrat_weka.labels.forms.rows import CodedRows
from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.reading import LabelError, Reading, missing_error, warn
from mlstrat_weka.labels.values import Numeral, sort_key, text_of, value_of


def read_tags(rows: CodedRows, kinds: NDArray[np.uint8], reading: Reading) -> Labels:
    """A label for each tag, with numbers by size and then names as text."""
    n_rows, codes = len(kinds), rows.flat()
    entry_rows = np.repeat(np.arange(n_rows, dtype=np.int64), rows.lengths)
    tags = list(map(_tidy, rows.cells))
    is_null = np.array([value_of(tag) is None for tag in tags])
    is_used = np.bincount(codes, minlength=len(tags)) > 0
    if (is_used & is_null).any() or (kinds == Kind.MISSING).any():
        is_tag, is_used, gaps = _without_gaps(
            tags, codes, entry_rows, kinds[entry_rows], is_null[codes], reading
        )
        codes, entry_rows = codes[is_tag], entry_rows[is_tag]
    else:
        gaps = np.empty(0, np.int64)

    used = sorted((tags[code] for code in np.flatnonzero(is_used).tolist()), key=sort_key)
    column_of = {name: column for column, name in enumerate(dict.fromkeys(map(str, used)))}
    if not column_of and reading.is_strict:
        raise LabelError("no row has a tag")
    columns = np.array([column_of.get(str(tag), -1) for tag in tags], np.int64).take(codes)
    names = list(column_of)
    amounts = np.ones(len(columns), np.int64) if reading.counts else None
    labels = Labels.from_pairs(entry_rows, columns, n_rows, names, amounts)
    labels = replace(
        labels,
        hides_counts=not reading.counts and len(labels.indices) < len(columns),
        form=reading.label_format or "tags",
        is_declared=reading.label_format is not None,
    )
    if not len(gaps) or reading.missing != "unknown":
        return replace(labels, hides_unknown=bool(len(gaps)))
    gap_rows, unlisted = np.nonzero(labels.take(gaps).toarray() == 0)
    return replace(labels, unknown=Labels.from_pairs(gaps[gap_rows], unlisted, n_rows, names))


def _without_gaps(
    tags: list[Any],
    codes: NDArray[np.int32],
    entry_rows: NDArray[np.int64],
    kinds: NDArray[np.uint8],
    is_null: NDArray[np.bool_],
    reading: Reading,
) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.int64]]:
    """Which entries are tags, which tags are in use, and the rows that have a missing entry."""
    is_tag = (kinds == Kind.JOINED) | ((kinds != Kind.MISSING) & ~is_null)
    is_used = np.bincount(codes[is_tag], minlength=len(tags)) > 0
    # A cell that is just NA is missing, unless other cells show that there is such a tag.
    is_tag |= (kinds == Kind.MISSING) & is_used[codes]
    # "".split("|") gives [""], which is a row with no tag.
    is_empty = np.array([isinstance(tag, str) and not tag for tag in tags])[codes]
    is_gap = ~is_tag & ~(is_empty & (kinds != Kind.MISSING))
    gaps = np.unique(entry_rows[is_gap])
    if len(gaps) and reading.missing == "error":
        # pandas reads an empty cell as a null, and an empty cell has no tags.
        is_none = np.array([tag is None for tag in tags])[codes]
        if not reading.label_format:
            is_none &= (kinds == Kind.MISSING) & bool(reading.tag_separator)
        marked = entry_rows[is_gap & ~is_none]
        if len(marked):
            raise missing_error(int(marked[0]), "", "that the row has no tags")
    if len(gaps) and reading.missing == "error" and not reading.label_format:
        warn(
            f"{len(gaps):,} of the tag cells {'is' if len(gaps) == 1 else 'are'} null, which is "
            'read as no tags. If that is meant, pass missing="negative" (--missing negative); if '
            'they were not measured, missing="unknown" (--missing unknown)'
        )
    return is_tag, is_used, gaps


def _tidy(tag: Any) -> Any:
    is_text = isinstance(tag, str | bytes) and not isinstance(tag, Numeral)
    return normalize("NFC", text_of(tag)) if is_text else tag
