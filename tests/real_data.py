"""Where the public data sets are, and which files make up each."""

import os
from functools import cache
from pathlib import Path

import pandas as pd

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


@cache
def patients(name):
    """The table of NIH chest images, and its findings as a 0/1 frame."""
    frame = pd.read_csv(DATASETS / "grouped" / name, keep_default_na=False)
    return frame, frame["findings"].str.get_dummies("|").drop(columns="", errors="ignore")
