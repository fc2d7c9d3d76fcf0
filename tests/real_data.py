"""Where the public data sets are, and which files make up each."""

import os
from functools import cache
from pathlib import Path

import mlstrat_weka as ms

DATASETS = Path(
    os.environ.get("MLSTRAT_DATASETS", Path(__file__).parents[2] / "shared" / "datasets")
)
THESIS_SETS = (
    "scene", "emotions", "tmc2007", "genbase", "yeast", "medical", "bibtex", "enron", "corel5k",
)  # fmt: skip
_FILES = {
    "scene": ("scene-train.arff", "scene-test.arff"),
    "tmc2007": ("tmc2007-500.arff",),
    "corel5k": ("Corel5k-sparse.arff",),
}


def files_of(name):
    return [DATASETS / file for file in _FILES.get(name, (f"{name}.arff",))]


@cache
def load_set(name):
    return ms.load(files_of(name))
