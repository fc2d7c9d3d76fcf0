"""The plot of ``mlstrat compare``: each label's share of each part, a panel per method."""

import math

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from mlstrat_weka.data.dataset import Dataset
from mlstrat_weka.splitting.split import Split

_MOST_LABELS = 60
_LONGEST_NAME = 28


def plot_shares(data: Dataset, splits: dict[str, Split]) -> Figure:
    labels = data.labels
    by_frequency = np.argsort(-labels.counts, kind="stable")[: np.count_nonzero(labels.counts)]
    shown = by_frequency[:: max(1, math.ceil(len(by_frequency) / _MOST_LABELS))]
    names = [f"{labels.names[label][:_LONGEST_NAME]} ({labels.counts[label]})" for label in shown]
    columns = labels.tocsr()[:, shown]

    figure = Figure((3 + 1.6 * len(splits), 1.8 + 0.14 * max(len(shown), 10)), layout="constrained")
    panels = figure.subplots(1, len(splits), sharey=True, squeeze=False)[0]
    colours = colormaps["RdBu_r"].with_extremes(bad="0.25")
    for panel, (method, split) in zip(panels, splits.items(), strict=True):
        rates = np.array([columns[rows].mean(axis=0) for rows in split.parts()]).T
        relative = rates / (labels.counts[shown, None] / labels.n_rows)
        image = panel.imshow(
            np.ma.masked_equal(relative, 0), colours, vmin=0, vmax=2, aspect="auto"
        )
        panel.set_title(f"{method}\n{split.quality.misplaced} misplaced", fontsize=10)
        panel.set_xlabel("part")
        panel.xaxis.get_major_locator().set_params(integer=True)
    panels[0].set_yticks(range(len(shown)), names, fontsize=7, parse_math=False)
    figure.colorbar(image, ax=panels, extend="max", label="share in the part / share overall")
    which = (
        "" if len(shown) == len(by_frequency) else f", {len(shown)} of {len(by_frequency)} labels"
    )
    title = f"{data.name}{which}: white is balanced, and dark grey has no positive"
    figure.suptitle(title, parse_math=False)
    return figure
