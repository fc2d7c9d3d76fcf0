"""Puts new rows in the terms of the rows that a model was trained on."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, shorten
from mlstrat_weka.bridge.instances import sparse_cells
from mlstrat_weka.data.table import Attribute, Table, compress_rows
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.header import feature_columns
from mlstrat_weka.formats.loading import load_features

_Values = NDArray[np.float64]


def read_rows(files: Any, header: Table, **layout: Any) -> Table:
    """The columns of some files that are features of the header. They need no labels."""
    features = {name: header.attributes[at] for name, at in feature_columns(header).items()}
    features |= {own: features[name] for name, own in _renamed(header).items() if name in features}
    texts = [name for name, attribute in features.items() if attribute.kind != "numeric"]
    return load_features(files, only=features, as_text=texts, **layout)


def conform(table: Table, header: Table, by_name: bool = True) -> Table:
    """The table's rows with the header's attributes. Other columns go, and every label is 0."""
    n_rows, attributes = len(table.weights), list(header.attributes)
    targets = np.full(len(table.attributes), -1)
    pieces, by_column = [], None
    for source, target in _matches(table, header, by_name):
        found, wanted = table.attributes[source], attributes[target]
        if _is_same(found, wanted):
            targets[source], attributes[target] = target, replace(wanted, values=found.values)
            continue
        by_column = sparse_cells(table).tocsc() if by_column is None else by_column
        attributes[target], cells = _recode(by_column[:, [source]].toarray()[:, 0], found, wanted)
        rows = np.flatnonzero((cells != 0) | (wanted.kind == "date"))
        pieces.append((rows, np.full(len(rows), target), cells[rows]))
    rows, columns = np.repeat(np.arange(n_rows), np.diff(table.indptr)), targets[table.indices]
    pieces.append((rows[columns >= 0], columns[columns >= 0], table.values[columns >= 0]))
    return Table(
        header.relation,
        tuple(attributes),
        *compress_rows(n_rows, *pieces),
        np.ones(n_rows),
        table.sparse_rows,
        header.label_columns,
        header.label_parents,
    )


def _matches(table: Table, header: Table, by_name: bool) -> list[tuple[int, int]]:
    """Each feature's position in the table and in the header."""
    found, wanted = feature_columns(table), feature_columns(header)
    if not by_name:
        return list(zip(found.values(), wanted.values(), strict=True))
    found = {name: found[own] for name, own in _renamed(header).items() if own in found} | found
    if absent := [name for name in wanted if name not in found]:
        raise InputError(
            f"the new rows lack {len(absent):,} of the model's {len(wanted):,} features: "
            f"{first_few(absent)}. Features are matched by name"
        )
    return [(found[name], column) for name, column in wanted.items()]


def _renamed(header: Table) -> dict[str, str]:
    """In training, a feature with a label's name got an underscore."""
    labels = (header.attributes[column].name for column in header.label_columns)
    return {f"{label}_": label for label in labels}


def _is_same(found: Attribute, wanted: Attribute) -> bool:
    same_kind = (found.kind, found.date_format) == (wanted.kind, wanted.date_format)
    return same_kind and (wanted.kind != "nominal" or found.values == wanted.values)


def _recode(cells: _Values, found: Attribute, wanted: Attribute) -> tuple[Attribute, _Values]:
    if wanted.kind in ("string", "date") and found.kind in ("nominal", "string"):
        return replace(wanted, values=found.values), cells
    present = ~np.isnan(cells)
    if present.any() and (wanted.kind in ("string", "date") or found.kind == "date"):
        found_kind, wanted_kind = (
            f"{a.kind} {a.date_format or ''}".strip() for a in (found, wanted)
        )
        raise InputError(
            f"feature {shorten(wanted.name)} is {found_kind} in the new rows, and was "
            f"{wanted_kind} in training"
        )
    distinct, places = np.unique(cells[present], return_inverse=True)
    texts = [found.values[int(cell)] if found.values else f"{cell:.15g}" for cell in distinct]
    positions = {text: position for position, text in enumerate(wanted.values)}
    # The category 1 may come as a number, or be saved as 1.0 by a table that has gaps.
    numbers = [_number(text) for text in wanted.values]
    recoded = []
    for text in texts:
        number = _number(text)
        if wanted.kind == "numeric" and number is not None:
            recoded.append(number)
        elif text in positions:
            recoded.append(positions[text])
        elif number is not None and numbers.count(number) == 1:
            recoded.append(numbers.index(number))
        else:
            trained = f"the categories {first_few(wanted.values)}" if wanted.values else "numbers"
            row = np.flatnonzero(present)[np.argmax(places == len(recoded))]
            raise InputError(
                f"feature {shorten(wanted.name)} has the unseen value {shorten(text)} in row "
                f"{row} (from 0). In training it had {trained}. Correct the value, leave it "
                "empty to count as missing, or train with that category declared"
            )
    cells[present] = np.array(recoded, np.float64)[places]
    return wanted, cells


def _number(text: str) -> float | None:
    try:
        return float({"true": "1", "false": "0"}.get(text.lower(), text))
    except ValueError:
        return None
