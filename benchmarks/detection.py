"""Splits of generated detection sets.

    python -m benchmarks.detection [large | rare]

`large` gives the time and peak memory of `mlstrat split` on a COCO file, beside `json.load` on it.
It needs a Unix. Times are CPU seconds of whole processes, the better of two runs each.

`rare` counts the misplaced boxes and images on sets with many rare classes.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import mlstrat_weka as ms
from mlstrat_weka._text import table

N_IMAGES, N_BOXES, N_CLASSES = 120_000, 900_000, 80
PERCENTAGES, N_RARE_SETS = (80, 10, 10), 20


def generate(path):
    """Boxes without polygons, which is the least that `json.load` can have to do."""
    rng = np.random.default_rng(0)
    crowding, frequency = rng.exponential(size=N_IMAGES), 1 / np.arange(1, N_CLASSES + 1)
    images = rng.choice(N_IMAGES, N_BOXES, p=crowding / crowding.sum()).tolist()
    classes = rng.choice(N_CLASSES, N_BOXES, p=frequency / frequency.sum()).tolist()
    boxes = (rng.random((N_BOXES, 4)) * 300).round(2).tolist()
    document = {
        "images": [
            {"id": n, "file_name": f"{n:012}.jpg", "width": 640, "height": 480}
            for n in range(N_IMAGES)
        ],
        "annotations": [
            {"id": n, "image_id": image, "category_id": kind, "bbox": box}
            | {"area": round(box[2] * box[3], 2), "iscrowd": 0}
            for n, (image, kind, box) in enumerate(zip(images, classes, boxes, strict=True))
        ],
        "categories": [{"id": n, "name": f"class{n}"} for n in range(N_CLASSES)],
    }
    path.write_text(json.dumps(document))


def cost(*arguments):
    """CPU seconds and peak megabytes."""
    runs = []
    for _ in range(2):
        child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"{arguments} failed")
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return np.min(runs, axis=0)


def large():
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "boxes.json"), Path(folder, "parts")
        # In a process of its own, since a child's peak memory starts at its parent's.
        with multiprocessing.Pool(1) as pool:
            pool.apply(generate, [path])
        peer = cost("-c", "import json, sys; json.load(open(sys.argv[1]))", path)
        flags = "--proportions", "train=80,val=10,test=10", "--out", out, "--force"
        ours = cost("-m", "mlstrat_weka", "split", path, *flags)
        quality = json.loads((out / "report.json").read_text())["quality"]
    rows = [["json.load", *peer], ["mlstrat split", *ours], ["ratio", *ours / peer]]
    print(table(["", "CPU seconds", "peak MB"], rows), f"exact: {quality['exact']}", sep="\n")


def with_rare_classes(seed, n_images=1500, n_classes=60):
    """Boxes per image and class. Half the classes have under 30, and common ones come in crowds."""
    rng = np.random.default_rng(seed)
    totals = np.round(28 * np.exp(1.3 * rng.standard_normal(n_classes))).clip(2, 800).astype(int)
    crowding = rng.gamma(1.5, size=n_images)
    boxes = np.zeros((n_images, n_classes), int)
    for kind, total in enumerate(totals):
        per_image = 1 + rng.uniform(0.3, 1.7) * total**0.75 / 25
        n_holders = max(1, round(total / per_image))
        images = rng.choice(n_images, n_holders, replace=False, p=crowding / crowding.sum())
        shares = rng.gamma(0.4, size=n_holders) + 1e-9
        boxes[images, kind] = 1 + rng.multinomial(total - n_holders, shares / shares.sum())
    return boxes


def misplaced(counts, assignment):
    found = np.array([counts[assignment == part].sum(axis=0) for part in range(len(PERCENTAGES))])
    shares = np.outer(PERCENTAGES, counts.sum(axis=0)) / 100
    return np.maximum(np.floor(shares) - found, found - np.ceil(shares)).clip(min=0).sum()


def rare():
    warnings.simplefilter("ignore", ms.SplitWarning)
    ways = {
        "the default": lambda boxes: boxes,
        "boxes and presence as labels": lambda boxes: np.hstack([boxes, boxes > 0]),
        "presence alone": lambda boxes: boxes.clip(max=1),
    }
    rows = []
    for name, labels_of in ways.items():
        runs = []
        for seed in range(N_RARE_SETS):
            boxes = with_rare_classes(seed)
            start = time.process_time()
            assignment = ms.stratify(
                labels_of(boxes), PERCENTAGES, counts=True, seed=seed
            ).assignment
            seconds = time.process_time() - start
            runs.append([misplaced(boxes, assignment), misplaced(boxes > 0, assignment), seconds])
        rows.append([name, *np.mean(runs, axis=0), *np.max(runs, axis=0)[:2]])
    print(table(["mean", "boxes", "images", "CPU seconds", "most boxes", "most images"], rows))


if __name__ == "__main__":
    for benchmark in sys.argv[1:] or ["large", "rare"]:
        {"large": large, "rare": rare}[benchmark]()
