"""Critical-difference diagrams, as Demšar (2006) describes them. Every length is in inches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from mlstrat_weka.study.inference import Friedman

_SCALE = 2.4
_ABOVE_SCALE = 0.8
_BAR_STEP, _NAME_STEP = 0.08, 0.19
_LETTER = 0.08


class Ranked(NamedTuple):
    title: str
    names: Sequence[str]
    friedman: Friedman
    beats: NDArray[np.bool_]
    """Whether i is shown to be better than j."""
    by_wilcoxon: bool = False
    control: str | None = None


def diagrams(ranked: Sequence[Ranked]) -> Figure:
    """One diagram, or several in two columns."""
    # The least margin holds the bar of a critical difference that is longer than the scale.
    longest_name = max(len(name) for one in ranked for name in one.names)
    margin = max(1.1, 0.7 + _LETTER * longest_name)
    width = _SCALE + 2 * margin
    height = max(map(_height, ranked))
    columns = min(2, len(ranked))
    rows = math.ceil(len(ranked) / columns)
    figure = Figure(figsize=(columns * width, rows * height))
    figure.subplots_adjust(0, 0, 1, 1, wspace=0, hspace=0)
    for place, one in enumerate(ranked):
        axes = figure.add_subplot(rows, columns, place + 1)
        axes.set(xlim=(-margin, _SCALE + margin), ylim=(height - _ABOVE_SCALE, -_ABOVE_SCALE))
        axes.set_axis_off()
        _draw(axes, one)
    return figure


def joined(one: Ranked) -> list[tuple[float, float]]:
    """The ends of each longest run of average ranks in which no method beats another."""
    if one.control is not None:  # Only the control was compared with the others.
        return []
    ranks = one.friedman.average_ranks
    runs: list[tuple[float, float]] = []
    for low in np.unique(ranks):
        for high in np.unique(ranks)[::-1]:
            inside = (low <= ranks) & (ranks <= high)
            if inside.sum() > 1 and not one.beats[inside][:, inside].any():
                is_within_the_last = runs and high <= runs[-1][1]
                if not is_within_the_last:
                    runs.append((float(low), float(high)))
                break
    return runs


def _height(one: Ranked) -> float:
    names = math.ceil(len(one.names) / 2)
    return _ABOVE_SCALE + _BAR_STEP * len(joined(one)) + _NAME_STEP * names + 0.25


def _differs_from_control(one: Ranked, index: int) -> bool:
    if one.control is None or one.control == one.names[index]:
        return False
    return bool(one.beats[index].any() or one.beats[:, index].any())


def _draw(axes: Axes, one: Ranked) -> None:
    ranking = one.friedman
    count = len(one.names)
    per_rank = _SCALE / (count - 1)

    def line(xs: Sequence[float], ys: Sequence[float], width: float = 0.8) -> None:
        axes.plot(xs, ys, color="black", linewidth=width, solid_capstyle="projecting")

    title = one.title
    if not one.beats.any():
        title += ": no difference shown"
    axes.text(_SCALE / 2, -0.62, title, ha="center", size="large")
    if one.by_wilcoxon:
        if one.control:
            legend = f"* differs from {one.control}"
        else:
            legend = "Wilcoxon's test, with Holm's correction"
        axes.text(_SCALE / 2, -0.38, legend, ha="center", va="center")
    elif count > 2:
        critical = ranking.critical_difference * per_rank
        line([0, 0, critical, critical], [-0.34, -0.39, -0.39, -0.34])
        axes.text(-0.08, -0.38, f"CD = {ranking.critical_difference:.2f}", ha="right", va="center")
    line([0, _SCALE], [0, 0])
    for place in range(0, count, math.ceil(count / 12)):
        line([place * per_rank] * 2, [0, -0.06])
        axes.text(place * per_rank, -0.11, str(place + 1), ha="center")

    bars = joined(one)
    for row, ends in enumerate(bars, 1):
        low, high = ((rank - 1) * per_rank for rank in ends)
        line([low - 0.02, high + 0.02], [row * _BAR_STEP] * 2, width=3)
    # The better half hangs to the left and the rest to the right, from the outside in.
    better, worse = np.array_split(ranking.average_ranks.argsort(kind="stable"), 2)
    for half, end, side in ((better, -0.1, "right"), (worse[::-1], _SCALE + 0.1, "left")):
        for row, index in enumerate(half, 1):
            rank = ranking.average_ranks[index]
            x = (rank - 1) * per_rank
            y = len(bars) * _BAR_STEP + row * _NAME_STEP
            line([x, x, end], [0, y, y])
            label = f"{one.names[index]} ({rank:.2f})"
            if _differs_from_control(one, index):
                label += "*"
            axes.text(end + math.copysign(0.04, end), y, label, ha=side, va="center")
