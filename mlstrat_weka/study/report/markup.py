"""Grids as LaTeX and HTML, and tables as CSV, with every name kept as plain text."""

import base64
import re
from collections.abc import Sequence
from typing import Any

import jinja2
import pandas as pd

from mlstrat_weka.study.report.grid import Cell

_LATEX = {
    **{character: "\\" + character for character in "#$%&_{}"},
    # Braces keep these from joining a neighbour: `--` is a dash, and `\\[` and `\\*` are commands.
    **{character: f"{{{character}}}" for character in "-[]*,"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": "'{}",
    "±": r"$\pm$",
}
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def guarded(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_START) else cell

    texts = table.select_dtypes(exclude="number")
    return table.assign(**{name: texts[name].map(guarded) for name in texts.columns}).to_csv(
        index=False, lineterminator="\n"
    )


def to_latex(template: str, **values: object) -> str:
    environment = _environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    environment.filters.update(text=_latex_text, row=_latex_row)
    return environment.get_template(template).render(values)


def to_html(template: str, **values: object) -> str:
    environment = _environment(autoescape=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template(template).render(values)


def _environment(**options: Any) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("mlstrat_weka.study.report"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )


def _latex_text(text: str) -> str:
    escaped = " ".join(text.split()).translate(str.maketrans(_LATEX))
    return re.sub(r"^\{-\}(?=\d+\.\d)", "$-$", escaped)


def _latex_row(cells: Sequence[Cell]) -> str:
    texts = [(_latex_text(cell.text), cell.strong) for cell in cells]
    return " & ".join(rf"\textbf{{{text}}}" if strong else text for text, strong in texts) + r" \\"
