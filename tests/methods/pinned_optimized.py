"""Digests of today's ``optimized`` splits, which show whether a change altered any of them.

``optimized`` may improve between releases. After a change that is meant to alter it, run
``python -m tests.methods.pinned_optimized``.
"""

import hashlib
import json
import warnings
from pathlib import Path

import numpy as np

import mlstrat_weka as ms
from tests.generated_labels import long_tailed, random_groups

FIXTURE = Path(__file__).with_name("pinned_optimized.json")
_LABELS = {
    "sparse": long_tailed(503, 60),
    "dense": long_tailed(211, 24, top=6),
    "one label": long_tailed(57, 1),
}
_PARTS = {"3 folds": 3, "10 folds": 10, "80/20": (0.8, 0.2), "70/15/15": (0.7, 0.15, 0.15)}


def requests(Y):
    rng = np.random.default_rng(0)
    groups = random_groups(len(Y), largest=5)
    boxes = Y * rng.integers(1, 6, Y.shape)
    pixels = Y * rng.integers(1, 10**8, Y.shape)
    unknown = np.where(rng.random(Y.shape) < 0.2, np.nan, Y)
    fixed = np.where(groups % 4 == 0, groups % 3 % 2, -1)
    balance = {"site": rng.choice(list("abc"), len(Y)), "age": rng.normal(50, 10, len(Y))}
    return {
        "plain": (Y, {}),
        "cover": (Y, {"cover": True}),
        "pairs": (Y, {"pairs": True}),
        "groups": (Y, {"groups": groups}),
        "boxes": (boxes, {"counts": True}),
        "pixels": (pixels, {"counts": True}),
        "unknown": (unknown, {"missing": "unknown"}),
        "fixed": (Y, {"fixed": fixed}),
        "balance": (Y, {"balance": balance}),
        "all": (boxes, {"counts": True, "groups": groups, "fixed": fixed, "balance": balance}),
    }


def digests():
    return {
        f"{labels}, {parts}, {name}": hashlib.sha256(
            ms.stratify(Y, asked, seed=1, effort=0.1, **options).assignment.astype("<i8").tobytes()
        ).hexdigest()[:12]
        for labels, binary in _LABELS.items()
        for parts, asked in _PARTS.items()
        for name, (Y, options) in requests(binary).items()
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    FIXTURE.write_text(json.dumps(digests(), indent=0) + "\n", "utf-8")
