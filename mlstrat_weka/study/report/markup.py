"""Grids as LaTeX and HTML, and tables as CSV, with every name kept as plain text."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from mlstrat_weka.pages import templating
from mlstrat_weka.study.report.grid import Cell

_PACKAGE = "mlstrat_weka.study.report"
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
    environment = templating.environment_of(
        _PACKAGE,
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
    return templating.to_html(_PACKAGE, template, **values)


def _latex_text(text: str) -> str:
    escaped = " ".join(text.split()).translate(str.maketrans(_LATEX))
    return re.sub(r"^\{-\}(?=\d+\.\d)", "$-$", escaped)


def _latex_row(cells: Sequence[Cell]) -> str:
    texts = [(_latex_text(cell.text), cell.strong) for cell in cells]
    return " & ".join(rf"\textbf{{{text}}}" if strong else text for text, strong in texts) + r" \\"
