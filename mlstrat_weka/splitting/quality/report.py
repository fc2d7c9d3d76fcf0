"""A split's report for people: what was read, what each part got, and what to try."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlstrat_weka._text import first_few, table
from mlstrat_weka.labels import Labels
from mlstrat_weka.splitting.keys import Inferred
from mlstrat_weka.splitting.parts import Parts
from mlstrat_weka.splitting.quality.audit import Audit
from mlstrat_weka.splitting.quality.measures import Quality
from mlstrat_weka.splitting.remarks import remarks, uncovered_labels
from mlstrat_weka.splitting.resolving import Resolved
from mlstrat_weka.splitting.shares import per_part, shared_out

_MOST_PARTS, _ALL_LABELS, _SOME_LABELS, _LONGEST_NAME = 10, 12, 5, 40


@dataclass(frozen=True)
class Summary:
    resolved: Resolved
    assignment: NDArray[np.intp]
    parts: Parts
    quality: Quality
    method: str | None
    seed: int | None
    options: Mapping[str, Any]
    audit: Audit | None
    """For a split made elsewhere, whose report leads with the verdict."""

    @property
    def labels(self) -> Labels:
        return self.resolved.labels

    def notes(self) -> dict[str, list[str]]:
        """What the report says beside its figures, for JSON."""
        uncovered = uncovered_labels(self.labels, self.assignment, self.parts, self.options)
        notes = {"remarks": self._remarks(), "uncovered_labels": uncovered}
        return {key: lines for key, lines in notes.items() if lines}

    def text(self) -> str:
        blocks = [self._opening(), table(*self._counts()), self._closing()]
        if self.audit is not None:
            blocks.insert(0, self.audit.text())
        return "\n\n".join(blocks)

    def html(self, *, is_page: bool) -> str:
        """A whole page, or else a piece for a notebook."""
        # Matplotlib is slow to import, and most reports are text.
        from mlstrat_weka.pages.figures import svg_of
        from mlstrat_weka.pages.templating import to_html
        from mlstrat_weka.splitting.quality.plot import plot_shares

        header, rows = self._counts()
        return to_html(
            "mlstrat_weka.splitting.quality",
            "split.html",
            is_page=is_page,
            title=f"A split of {self.labels.n_rows:,} rows into {len(self.parts):,} parts",
            audit=self.audit,
            findings=[] if self.audit is None else self.audit.text().split("\n"),
            opening=self._opening(),
            plot=svg_of(plot_shares(self.labels, self.parts, {"": self.assignment})),
            header=header,
            rows=rows,
            closing=self._closing(),
        )

    def _closing(self) -> str:
        lines = [self.quality.balance_text(), *self._remarks()]
        if self.audit is None:
            lines += self._advice()
        elif remedy := self.audit.closing():
            lines += ["", remedy]
        return "\n".join(lines)

    def _remarks(self) -> list[str]:
        groups = self.resolved.groups
        lines = remarks(self.labels, self.assignment, self.parts, groups, self.options)
        giant = groups.giant(self.parts) if groups else None
        return lines if giant is None else [giant, *lines]

    def _opening(self) -> str:
        labels, count = self.labels, self.labels.n_labels
        kind = "label" if labels.amounts is None else "counted label"
        if count != 1:
            kind += "s"
        names = f": {first_few([_short(name) for name in labels.names])}" if count else ""
        lines = [f"Read {count:,} {kind}{names}."]
        if labels.form not in ("", "counts"):
            lines[0] += f" Form: {labels.form}."
        if labels.multiclass:
            lines.append(f"Each value is a label of its own in: {first_few(labels.multiclass)}.")
        if labels.hides_counts:
            lines.append("If the data holds counts, such as boxes, pass counts=True (--counts).")
        if labels.unknown is not None:
            lines.append(
                f"{len(labels.unknown.indices):,} cells were not measured. "
                "Positives and known negatives are both counted."
            )
        if self.resolved.balance is not None:
            lines.append(f"Further columns: {first_few(self.resolved.balance.multiclass)}.")
        origin = f" by {self.method}, seed {self.seed}" if self.method else ""
        lines.append(f"{labels.n_rows} rows in {len(self.parts)} parts{origin}.")
        if self.resolved.fixed is not None:
            lines[-1] += f" {np.count_nonzero(self.resolved.fixed >= 0)} rows were fixed."
        for column in self.resolved.group_columns:
            if isinstance(column.source, Inferred) and len(column.values):
                lines.append(f"Groups that the data states: {column.source}.")
        titles = () if self.audit is None else self.audit.titles[:_MOST_PARTS]
        for part, title in enumerate(titles):
            lines.append(f"The file of {self.parts.title(part)} is {title}.")
        return "\n".join(lines)

    def _counts(self) -> tuple[list[str], list[list[str]]]:
        """The header and rows of the table: sizes, groups, and the labels most worth a look."""
        n_parts, shown = len(self.parts), min(len(self.parts), _MOST_PARTS)
        sizes = np.bincount(self.assignment, minlength=n_parts)

        def row(name: str, total: float, values: NDArray[np.number], form: str = "d") -> list[str]:
            return [name, *(format(value, form) for value in (total, *values[:shown]))]

        rows = [row("rows", len(self.assignment), sizes)]
        if (groups := self.resolved.groups) is not None:
            places = np.unique(groups.codes * n_parts + self.assignment)
            n_groups, in_all = np.bincount(places % n_parts, minlength=n_parts), len(groups.names)
            rows.append(row("groups", in_all, n_groups))
            rows.append(row("rows per group", sizes.sum() / in_all, sizes / n_groups, ".1f"))
        shared = shared_out(self.labels)
        for title, chosen in self._sections(shared):
            rows.append([title, *[""] * (shown + 1)])
            some = shared.only(np.isin(np.arange(shared.n_labels), chosen))
            counts = per_part(some, self.assignment, n_parts).T[np.argsort(np.argsort(chosen))]
            for label, values in zip(chosen, counts, strict=True):
                rows.append(row(f"  {_short(shared.names[label])}", values.sum(), values))
                if self.labels.amounts is not None and label < self.labels.n_labels:
                    holders = self.labels.entry_rows()[self.labels.indices == label]
                    held = np.bincount(self.assignment[holders], minlength=n_parts)
                    rows.append(row("    in rows", len(holders), held))
        corner = "part" if shown == n_parts else f"first {shown} parts"
        return [corner, "all", *map(str, (self.parts.names or range(n_parts))[:shown])], rows

    def _sections(self, shared: Labels) -> list[tuple[str, list[int]]]:
        totals = self.labels.totals
        rarest = [int(label) for label in totals.argsort(kind="stable") if totals[label]]
        title = "labels"
        if len(rarest) > _ALL_LABELS:
            title, rarest = "rarest labels", rarest[:_SOME_LABELS]
        off = list(self.quality.off_labels)[:_SOME_LABELS]
        worst = [label for label in map(shared.names.index, off) if label not in rarest]
        return [one for one in ((title, rarest), ("worst labels", worst)) if one[1]]

    def _advice(self) -> list[str]:
        quality = self.quality
        if quality.exact or self.options.get("cover"):  # Cover gives up balance on purpose.
            return []
        remedies = ["fewer parts" if len(self.parts) > 2 else "other proportions"]
        if self.resolved.groups is not None:
            remedies.append("smaller groups")
        if self.resolved.fixed is not None:
            remedies.append("fewer fixed rows")
        if quality.misplaced and quality.misplaced == quality.misplaced_floor:
            return [f"No split misplaces fewer. What may help: {', '.join(remedies)}."]
        first = "more effort (--effort)" if self.method == "optimized" else "the method optimized"
        return [f"What may help: {', '.join([first, *remedies])}."]


def _short(name: str) -> str:
    """A name on one line of a table."""
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."
