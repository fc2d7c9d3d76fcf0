"""The study's figures."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from mlstrat_weka.bridge.measures import MEASURES
from mlstrat_weka.pages.figures import Figures
from mlstrat_weka.splitting.methods import METHODS
from mlstrat_weka.study.records import Tables, by_measure
from mlstrat_weka.study.thesis.effects import RATIOS, no_effect
from mlstrat_weka.study.thesis.protocol import BASELINE

# Okabe and Ito's colours, which colour-blind readers can tell apart, with a marker each for print.
_LOOKS = (
    ("#0072B2", "D"),
    ("#009E73", "v"),
    ("#D55E00", "s"),
    ("#E69F00", "^"),
    ("#CC79A7", "P"),
    ("#56B4E9", "X"),
)
_BASELINE_LOOK = ("#555555", "o")
_WIDTH = 11
_LONGEST_NAME = 30


def effects(table: pd.DataFrame, _: Tables) -> Figures:
    """A panel per measure, with MAP first, and a row per method."""
    measures = sorted(by_measure(table), key=lambda item: item[0] != "map")
    methods = list(table["method"].unique())
    columns = 5
    figure, panels = _panels(len(measures), columns, 0.7 + 0.22 * len(methods))
    for position, (axes, (measure, rows)) in enumerate(zip(panels, measures, strict=True)):
        for row in rows.to_dict("records"):
            height, look = methods.index(row["method"]), _look(row["method"])
            axes.plot([row["low"], row["high"]], [height, height], color=look["color"])
            axes.plot(row["effect"], height, **look)
        axes.axvline(no_effect(measure), color="black", linewidth=0.8, zorder=1)
        axes.set_yticks(range(len(methods)), methods)
        axes.set_ylim(len(methods) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0, labelleft=position % columns == 0)
        if measure in RATIOS:
            _as_multiples(axes, rows["effect"].min())
            axes.set(title=RATIOS[measure], xlabel="← better, as a multiple")
        else:
            axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            axes.set_title(MEASURES[measure].title.replace("Coverage", "Coverage per label"))
            axes.set_xlabel(_better_side(measure))
    figure.supxlabel("Effect against random sampling. A bar that crosses the line shows none.")
    yield "", figure


def _as_multiples(axes: Axes, least: float) -> None:
    axes.set_xscale("log")
    axes.set_xticks([0.01, 0.1, 1, 10], ["0.01", "0.1", "1", "10"])
    axes.set_xlim(min(0.01, least / 2), 10)  # The table has the ends of a wider interval.
    axes.xaxis.set_minor_locator(NullLocator())


def _better_side(measure: str) -> str:
    return "better →" if MEASURES[measure].higher_is_better else "← better"


def curves(table: pd.DataFrame, tables: Tables) -> Figures:
    by_set = table.groupby("dataset", sort=False)
    sizes = tables["table-4.2"].set_index("dataset")["size"] if "table-4.2" in tables else None
    figure, panels = _panels(by_set.ngroups, 3, 2.3)
    for axes, (dataset, points) in zip(panels, by_set, strict=True):
        for method, curve in points.groupby("method", sort=False):
            axes.errorbar(curve["size"], curve["mean"], curve["sd"], **_look(method))
        if sizes is not None and pd.notna(size := sizes[str(dataset)]):
            chosen = points[points["size"] == size]
            axes.axvline(size, color="black", linestyle=":", linewidth=0.8)
            ring: dict[str, Any] = {"s": 70, "facecolors": "none", "edgecolors": "black"}
            axes.scatter(chosen["size"], chosen["mean"], label="size used for the tables", **ring)
        axes.set(title=_short(dataset), xlim=(0, None))
    figure.supxlabel("Rows in the sample")
    figure.supylabel("MAP ± deviation across folds")
    yield "", _with_legend(figure)


def differences(table: pd.DataFrame, _: Tables) -> Figures:
    def mark(axes: Axes, rows: pd.DataFrame, heights: Any, look: dict[str, Any]) -> None:
        margin = rows["high"] - rows["difference"]
        axes.errorbar(rows["difference"], heights, xerr=margin, linestyle="", **look)

    figure = _dot_panels(table, 4, mark, reference=0)
    for axes, measure in zip(figure.axes, table["measure"].unique(), strict=True):
        axes.set_xlabel(_better_side(measure))
    figure.supxlabel("Difference from random sampling, with its interval")
    yield "", figure


def deviations(folds: pd.DataFrame, _: Tables) -> Figures:
    def mark(axes: Axes, rows: pd.DataFrame, heights: Any, look: dict[str, Any]) -> None:
        axes.plot(rows["sd"] / rows["sd_baseline"], heights, linestyle="", **look)

    is_baseline = folds["method"] == BASELINE
    paired = folds[~is_baseline].merge(
        folds[is_baseline], on=["measure", "dataset"], suffixes=("", "_baseline")
    )
    figure = _dot_panels(paired, 5, mark, reference=1)
    figure.supxlabel("Deviation across folds, as a multiple of that of random folds")
    yield "", figure


def _dot_panels(
    table: pd.DataFrame,
    columns: int,
    mark: Callable[[Axes, pd.DataFrame, Any, dict[str, Any]], None],
    reference: float,
) -> Figure:
    """A panel per measure, a band per data set, and in each band a mark per method."""
    datasets = [_short(name) for name in table["dataset"].unique()]
    bands = np.arange(len(datasets))
    measures = table.groupby("measure", sort=False)
    figure, panels = _panels(measures.ngroups, columns, 1 + 0.4 * len(datasets))
    for position, (axes, (measure, rows)) in enumerate(zip(panels, measures, strict=True)):
        methods = rows.groupby("method", sort=False)
        offsets = np.linspace(-0.5, 0.5, methods.ngroups + 2)[1:-1]
        for offset, (method, own) in zip(offsets, methods, strict=True):
            mark(axes, own, bands + offset, _look(method))
        for band in bands[::2]:
            axes.axhspan(band - 0.5, band + 0.5, color="#f2f2f2", zorder=0)
        axes.axvline(reference, color="black", linewidth=0.8, zorder=1)
        axes.set(title=MEASURES[str(measure)].title, ylim=(len(datasets) - 0.5, -0.5))
        axes.set_yticks(bands, datasets)
        axes.tick_params(axis="y", length=0, labelleft=position % columns == 0)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    return _with_legend(figure)


def _panels(count: int, columns: int, height: float) -> tuple[Figure, list[Axes]]:
    rows, used = math.ceil(count / columns), min(count, columns)
    size = (max(6, _WIDTH * used / columns), rows * height + 0.7)
    figure = Figure(figsize=size, layout="constrained")
    return figure, [figure.add_subplot(rows, used, place + 1) for place in range(count)]


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=len(labels), frameon=False)
    return figure


def _look(method: object) -> dict[str, Any]:
    """By its place in the table of methods, so that a method looks the same in every study."""
    place = list(METHODS).index(str(method)) % len(_LOOKS)
    colour, marker = _BASELINE_LOOK if method == BASELINE else _LOOKS[place]
    return {"color": colour, "marker": marker, "label": method}


def _short(name: object) -> str:
    """A long name would leave its panel no room. Files often differ only at the end."""
    text, half = str(name), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[: half - 1]}…{text[-half:]}"
