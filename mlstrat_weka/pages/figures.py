"""The look and the files of every figure."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

FORMATS = ("svg", "pdf")
Figures = Iterator[tuple[str, Figure]]
"""Each figure, with the part of its section that it shows, or "" for all of it."""

_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # A data set's name may hold dollar signs.
    "svg.fonttype": "none",
    "svg.hashsalt": "mlstrat",  # With no date either, the same results give the same bytes.
    "pdf.fonttype": 42,
    "figure.constrained_layout.hspace": 0.06,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.2,
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def styled() -> Iterator[None]:
    """For making figures and for saving them."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The SVG holds names as text, so a browser shows the letters that the PDF's font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def draw(figures: Figures) -> dict[str, dict[str, bytes]]:
    """Each figure in each format. They must come from a generator, to be made under our style."""
    with styled():
        return {part: {kind: _saved(figure, kind) for kind in FORMATS} for part, figure in figures}


def svg_of(figure: Figure) -> bytes:
    with styled():
        return _saved(figure, "svg")


def _saved(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, metadata=_NO_DATE[kind])
    figure.set_layout_engine("none")  # Laying out is most of the work, and once is enough.
    return file.getvalue()
