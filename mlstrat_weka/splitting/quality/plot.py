"""The picture of a split: each label's share of each part."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import NDArray

from mlstrat_weka.labels import Labels
from mlstrat_weka.pages.figures import styled
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.shares import outside, per_part, shared_out

_MOST_LABELS, _MOST_PARTS, _MOST_PARTS_WITH_COUNTS = 30, 40, 12
_LONGEST_NAME = 28
_MOST_VECTOR_POINTS = 2000
_LARGEST_RATIO = 2
_OFF, _WITHIN = "#b00020", "#5b7f9e"


class SharesFigure(Figure):
    """A notebook shows it whether or not pyplot was ever imported."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        with styled():
            self.savefig(file, format="png", dpi=100)
        return file.getvalue()


@dataclass(frozen=True)
class _Shares:
    """Tables of labels × the parts that are drawn."""

    counts: NDArray[np.int64]
    ratios: NDArray[np.float64]
    off: NDArray[np.int64]

    @classmethod
    def of(cls, labels: Labels, assignment: NDArray[np.intp], parts: Parts) -> "_Shares":
        n_parts = min(len(parts), _MOST_PARTS)
        counts = per_part(labels, np.where(assignment < n_parts, assignment, -1), n_parts)
        shares = np.outer(parts.proportions[:n_parts], np.maximum(labels.totals, 1))
        floor, remainder = parts.share(parts.weights[:n_parts, None], labels.totals)
        off = outside(counts, floor, floor + (remainder > 0))
        return cls(counts.T, (counts / shares).T, off.T)


def plot_shares(
    labels: Labels, parts: Parts, assignments: Mapping[str, NDArray[np.intp]], title: str = ""
) -> Figure:
    """A column of panels for each assignment, under its key.

    A grid names some labels, and the worst among them. If there are more, points show them all.
    """
    labels = shared_out(labels)
    shares = {name: _Shares.of(labels, one, parts) for name, one in assignments.items()}
    used = np.argsort(-labels.totals, kind="stable")[: np.count_nonzero(labels.totals)]
    named = _labels_to_name(used, sum(one.off.sum(axis=1) for one in shares.values()))
    n_parts, is_alone = min(len(parts), _MOST_PARTS), len(shares) == 1
    heights = [1.3 + 0.21 * max(len(named), 4)]
    if len(named) < len(used):
        heights.insert(0, 3)
    width = 4.4 + 0.5 * np.clip(n_parts, 5, 12) if is_alone else 3.5 + 1.8 * len(shares)

    with styled():
        figure = SharesFigure((width, sum(heights) + 0.4), layout="constrained")
        figure.suptitle(title or "Each label's count in each part, against its share")
        if not len(used):
            figure.text(0.5, 0.5, "No label has a positive row.", horizontalalignment="center")
            return figure
        panels = figure.subplots(
            len(heights), len(shares), sharey="row", squeeze=False, height_ratios=heights
        )
        for column, (name, one) in enumerate(shares.items()):
            has_counts = is_alone and n_parts <= _MOST_PARTS_WITH_COUNTS
            mesh = _draw_grid(panels[-1, column], one, named, has_counts=has_counts)
            _name_parts(panels[-1, column], parts, most=n_parts if has_counts else 5)
            if len(heights) > 1:
                _draw_points(panels[0, column], one, labels, used)
            panels[0, column].set_title(name)
        names = [f"{_short(labels.names[label])} ({labels.totals[label]:,})" for label in named]
        panels[-1, 0].set_yticks(np.arange(len(named)) + 0.5, names)
        panels[-1, 0].set_ylim(len(named), 0)
        if len(heights) > 1:
            panels[0, 0].set_ylabel("count / share")
            panels[-1, 0].set_ylabel(f"{len(named)} of {len(used):,} labels, with the worst")
        figure.colorbar(mesh, ax=panels[-1], extend="max", label="count / share")
        figure.supxlabel("A framed count is off: it is not its share, rounded up or down.", size=9)
    return figure


def _labels_to_name(by_total: NDArray[np.intp], off: Any) -> NDArray[np.intp]:
    """Up to half are the worst, and the others are spread from the commonest to the rarest."""
    if len(by_total) <= _MOST_LABELS:
        return by_total
    n_worst = min(int(np.count_nonzero(off[by_total])), _MOST_LABELS // 2)
    is_named = np.zeros(len(by_total), bool)
    is_named[np.argsort(-off[by_total], kind="stable")[:n_worst]] = True
    others = np.flatnonzero(~is_named)
    steps = np.linspace(0, len(others) - 1, _MOST_LABELS - n_worst).round().astype(int)
    is_named[others[steps]] = True
    return by_total[is_named]


def _draw_grid(panel: Axes, shares: _Shares, named: NDArray[np.intp], *, has_counts: bool) -> Any:
    ratios = shares.ratios[named]
    colours = colormaps["RdBu_r"]
    mesh = panel.pcolormesh(ratios, cmap=colours, vmin=0, vmax=_LARGEST_RATIO)
    for row, part in np.argwhere(shares.off[named]).tolist():
        frame = Rectangle((part + 0.05, row + 0.08), 0.9, 0.84, fill=False, linewidth=1.1)
        panel.add_patch(frame)
    if has_counts:
        for (row, part), count in np.ndenumerate(shares.counts[named]):
            colour = "white" if abs(ratios[row, part] - 1) > 0.6 else "black"
            panel.text(
                part + 0.5, row + 0.5, f"{count:,}", ha="center", va="center", c=colour, size=8
            )
    return mesh


def _name_parts(panel: Axes, parts: Parts, most: int) -> None:
    n_parts = min(len(parts), _MOST_PARTS)
    ticks = np.arange(0, n_parts, -(-n_parts // most))
    names = [_short(parts.names[part]) if parts.names else str(part) for part in ticks]
    is_crowded = sum(map(len, names)) > 5 * max(most, 5)
    panel.set_xticks(ticks + 0.5, names, rotation=45 if is_crowded else 0)
    if n_parts < len(parts):
        panel.set_xlabel(f"the first {n_parts} of {len(parts):,} parts")
    else:
        panel.set_xlabel("part")


def _draw_points(panel: Axes, shares: _Shares, labels: Labels, used: NDArray[np.intp]) -> None:
    """A point for each label in each part."""
    ratios, is_off = shares.ratios[used], shares.off[used] > 0
    totals = np.broadcast_to(labels.totals[used, None], ratios.shape)
    n_off = np.count_nonzero(is_off.any(axis=1))
    kinds = (
        (~is_off, _WITHIN, ".", "within rounding"),
        (is_off, _OFF, "x", f"off, in {n_off:,} labels"),
    )
    for chosen, colour, marker, name in kinds:
        x, y = np.unique(np.column_stack([totals[chosen], ratios[chosen]]), axis=0).T
        is_dense = len(x) > _MOST_VECTOR_POINTS
        panel.scatter(x, y, s=12, c=colour, marker=marker, lw=0.7, label=name, rasterized=is_dense)
    panel.axhline(1, color="0.3", linewidth=0.6)
    panel.set_xscale("log")
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    panel.tick_params(which="minor", labelbottom=False)
    panel.set_xlabel("the label's total")
    panel.legend(loc="upper right", fontsize=8)


def _short(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > _LONGEST_NAME:
        return f"{name[: _LONGEST_NAME - 1]}…"
    return name
