"""Time and peak memory of `mlstrat split` on a generated COCO file, beside `json.load` on it.

    python -m benchmarks.detection

It needs a Unix. Times are CPU seconds of whole processes, the better of two runs each.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from mlstrat_weka._text import table

N_IMAGES, N_BOXES, N_CLASSES = 120_000, 900_000, 80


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


def main():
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


if __name__ == "__main__":
    main()
