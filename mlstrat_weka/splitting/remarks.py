"""What a split's report says of each row's chance, and of ``cover``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.cover import demands
from mlstrat_weka.splitting.groups import Groups
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.shares import per_part, summed

_CLEARLY_LESS = 0.85


def remarks(
    labels: Labels,
    assignment: NDArray[np.integer],
    parts: Parts,
    groups: Groups | None,
    options: Mapping[str, Any],
) -> list[str]:
    """A line each. ``options`` are those that the split records."""
    if uncovered := uncovered_labels(labels, assignment, parts, options):
        count = "1 label is" if len(uncovered) == 1 else f"{len(uncovered):,} labels are"
        return [f"{count} too rare for all that cover asks: {first_few(uncovered, 10)}."]
    # Equal folds always have equal chances, and fixed rows and cover forgo them on purpose.
    if "equal_chance" not in options or parts.equal or options["fixed"] or options["cover"]:
        return []
    lines, part = [], int(parts.weights.argmin())
    if groups is not None:
        fits = np.bincount(groups.codes) <= parts.rounding(labels.n_rows)[1][part]
        if not fits.all():
            names = [groups.title(group) for group in np.flatnonzero(~fits).tolist()]
            subject = f"Groups {first_few(names)} are" if names[1:] else f"Group {names[0]} is"
            lines.append(f"{subject} too large for {parts.title(part)}, which samples the others.")
        labels = summed(labels, np.where(fits[groups.codes], groups.codes, -1), len(fits))
    if not options["equal_chance"] and (crowded := _crowded_labels(labels, parts, part)):
        lines.append(
            f"Chances are unequal: balance tends to keep the {'groups' if groups else 'rows'} "
            f"with most of {first_few(crowded)} out of {parts.title(part)}. For a true random "
            "sample, pass equal_chance=True (--equal-chance)."
        )
    return lines


def uncovered_labels(
    labels: Labels, assignment: NDArray[np.integer], parts: Parts, options: Mapping[str, Any]
) -> list[str]:
    """The labels of which some part has less than ``cover`` asked for."""
    if not options.get("cover"):
        return []
    wanted, counts = demands(options["cover"], parts), per_part(labels, assignment, len(parts))
    is_short = np.any([counts[part] < least for part, least in wanted.items()], axis=0)
    is_short &= labels.counts > 0
    return [labels.names[label] for label in np.flatnonzero(is_short).tolist()]


def _crowded_labels(units: Labels, parts: Parts, part: int) -> list[str]:
    """The labels whose large holders cannot have their chance of the part if it is balanced.

    If m units hold at least a each, the part has room for ``ceiling // a`` of them, while a random
    sample takes m times its proportion. The labels with most in such units come first.
    """
    if units.amounts is None:
        return []
    order = np.lexsort((-units.amounts, units.indices))
    label, amount = units.indices[order], units.amounts[order]
    n_holders = np.arange(1, len(order) + 1) - (units.counts.cumsum() - units.counts)[label]
    ceiling = parts.rounding(units.totals)[1][part]
    is_crowded = ceiling[label] // amount < _CLEARLY_LESS * n_holders * parts.proportions[part]
    held = np.bincount(label, is_crowded * amount / units.totals[label], units.n_labels)
    return [units.names[one] for one in (-held).argsort(kind="stable")[: np.count_nonzero(held)]]
