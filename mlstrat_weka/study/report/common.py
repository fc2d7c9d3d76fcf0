"""The sections and facts that a study and a comparison share."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from mlstrat_weka.study.records import Tables, count_failed
from mlstrat_weka.study.report.folder import Section
from mlstrat_weka.study.report.grid import Grid, each, listing


def listed(names: Sequence[str]) -> str:
    """``a, b and c``."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def run_facts(trials: pd.DataFrame, versions: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {
        "Trials": f"{len(trials):,}, of which {count_failed(trials):,} failed",
        "Versions": ", ".join(f"{name} {' and '.join(used)}" for name, used in versions.items()),
    }


def failure_findings(tables: Tables) -> Iterator[str]:
    if (failures := tables.get("failures")) is not None:
        names = listed(failures["dataset"].unique().tolist())
        yield (
            f"These results are incomplete: trials failed on {names}, and a data set is left "
            "out of whatever needs a failed trial."
        )


def as_it_is(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    special = {"dataset": ("Data set", ""), "size": ("Size", ".0f")}
    columns = {name: special.get(name, (name.capitalize(), "")) for name in table.columns}
    yield listing(table, columns, prose=table.columns[-1] in ("error", "settings"))


def _data_sets(table: pd.DataFrame, _: Tables) -> Iterator[Grid]:
    shown = table.copy()
    for name in ("rows_per_labelset", "rows_per_label"):
        spread = f"{{{name}_min:.0f}} / {{{name}_mean:.1f}} / {{{name}_max:.0f}}"
        shown[name] = [spread.format_map(record) for record in each(table)]
    columns = {
        "dataset": ("Data set", ""),
        "labels": ("Labels", "d"),
        "rows": ("Rows", "d"),
        "labelsets": ("Labelsets", "d"),
        "labelsets_per_row": ("Labelsets/rows", ".3f"),
        "rows_per_labelset": ("Rows per labelset", ""),
        "rows_per_label": ("Rows per label", ""),
        "cardinality": ("Cardinality", ".3f"),
        "density": ("Density", ".3f"),
    }
    yield listing(shown, columns)


FAILURES = Section(
    "Failed tasks",
    "Every mean that needs one of these tasks is marked as failed. Run the same command again to "
    "retry them.",
    as_it_is,
)
DATA_SETS = Section(
    "The data sets",
    "Sorted by labelsets/rows. Rows per labelset and per label are min / mean / max.",
    _data_sets,
)
