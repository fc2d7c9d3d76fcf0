"""Time and peak memory of the commands on large generated files, and reading against Weka.

    python benchmarks/large_files.py [--megabytes 1000] [--form FORM] [--read FILE.arff ...]

It needs a Unix, Java, and free space in the temporary folder of twice the largest file. Times are
CPU seconds of the thread or the process that does the work, so other load changes them little.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import mlstrat_weka as ms
from mlstrat_weka._text import table

N_LABELS = 50
ROUNDS = 25


def sparse_arff_row(labels, features):
    return "{" + "".join(f"{label} 1," for label in np.flatnonzero(labels)) + features + "}"


def dense_row(labels, features):
    return f"{','.join(np.where(labels, '1', '0'))},{features}"


def json_row(labels, features):
    tags = json.dumps([f"label{label}" for label in np.flatnonzero(labels)])
    return f'{{"tags": {tags}, "x": [{features}]}}'


def libsvm_row(labels, features):
    pairs = features.replace(" ", ":").replace(",", " ")
    return f"{','.join(map(str, np.flatnonzero(labels)))} {pairs}"


def fasttext_row(labels, features):
    return "".join(f"__label__{label} " for label in np.flatnonzero(labels)) + features


UNCLOSED = "CSV with an unclosed quote, refused"
# Each form's extension, its options, and the text of a row.
FORMS = {
    "dense ARFF": (".arff", [], dense_row),
    "sparse ARFF": (".arff", [], sparse_arff_row),
    "CSV": (".csv", ["--labels", str(N_LABELS)], dense_row),
    "JSON Lines": (".jsonl", ["--labels", "tags"], json_row),
    "JSON array": (".json", ["--select", "tags"], lambda *row: json_row(*row) + ","),
    "LibSVM": (".svm", [], libsvm_row),
    "fastText": (".txt", [], fasttext_row),
    UNCLOSED: (".csv", ["--labels", str(N_LABELS)], dense_row),
}


def generate(path, form, n_features, megabytes):
    """Random features, and labels with a long tail. Returns the number of rows."""
    rng = np.random.default_rng(0)
    labels = [f"label{label}" for label in range(N_LABELS)]
    features = [f"x{feature}" for feature in range(n_features)]
    rates = 0.5 / np.arange(1, N_LABELS + 1)
    # Formatting a billion characters would take longer than the runs, so features repeat.
    if form in ("sparse ARFF", "LibSVM"):
        columns = [np.flatnonzero(rng.random(n_features) < 0.01) + N_LABELS for _ in range(100)]
        pool = [",".join(f"{c} {rng.random():.6f}" for c in row) for row in columns]
    else:
        pool = [",".join(f"{x:.6f}" for x in rng.random(n_features)) for _ in range(100)]
    n_rows = 0
    with path.open("w") as file:
        if "CSV" in form:
            file.write(",".join(labels + features) + "\n" + '"' * (form == UNCLOSED))
        elif form == "JSON array":
            file.write("[")
        elif "ARFF" in form:
            file.write(f"@relation 'generated: -C {N_LABELS}'\n")
            file.writelines(f"@attribute {name} {{0,1}}\n" for name in labels)
            file.writelines(f"@attribute {name} numeric\n" for name in features)
            file.write("@data\n")
        while file.tell() < megabytes * 10**6:
            for row, positive in zip(pool, rng.random((100, N_LABELS)) < rates, strict=True):
                file.write(FORMS[form][2](positive, row) + "\n")
            n_rows += 100
        if form == "JSON array":
            file.write('{"tags": []}]')
    return n_rows + (form == "JSON array")


def generate_with_duplicates(path, n_features, megabytes):
    """A CSV file with five labels, in which every fortieth row repeats the one before it."""
    rng = np.random.default_rng(0)
    pool = [",".join(f"{x:.6f}" for x in rng.random(n_features - 1)) for _ in range(100)]
    n_rows = 0
    with path.open("w") as file:
        file.write(",".join([*"abcde", *(f"x{feature}" for feature in range(n_features))]) + "\n")
        while file.tell() < megabytes * 10**6:
            for labels in np.where(rng.random((10_000, 5)) < 0.3, "1", "0").tolist():
                number = n_rows - 1 if n_rows % 40 == 39 else n_rows
                file.write(f"{','.join(labels)},0.{number:07},{pool[number % 100]}\n")
                n_rows += 1
    return n_rows


def run(job, path, options, is_refused=False):
    """CPU seconds and peak megabytes of a process that runs this command."""
    out = path.parent / "out"
    command = [sys.executable, "-W", "ignore", "-m", "mlstrat_weka", job, path, *options]
    if job == "split":
        command += ["--out", out]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != 2 * is_refused:
        sys.exit(f"mlstrat {job} failed on {path}")
    shutil.rmtree(out, ignore_errors=True)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak_bytes / 10**6


def splitting(megabytes, only):
    tenth = megabytes / 10
    cases = [
        ("dense ARFF", 500, 0.5),  # Also compiles the kernels, so it is run twice.
        ("dense ARFF", 500, tenth),
        ("dense ARFF", 500, megabytes),
        ("dense ARFF", 5100, megabytes),
        ("sparse ARFF", 20_000, tenth),
        ("sparse ARFF", 20_000, megabytes),
        ("CSV", 500, tenth),
        ("CSV", 500, megabytes),
        ("JSON Lines", 500, tenth),
        ("JSON Lines", 500, megabytes),
        ("JSON Lines", 5100, megabytes),
        ("JSON array", 500, tenth),
        ("JSON array", 500, megabytes),
        ("LibSVM", 20_000, megabytes),
        ("fastText", 500, tenth),
        (UNCLOSED, 5, 0.15 * megabytes),
    ]
    for number, (form, n_features, size) in enumerate(cases):
        if number and only and form not in only:
            continue
        suffix, options, _ = FORMS[form]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"data{suffix}")
            n_rows = generate(path, form, n_features, size)
            for _ in range(1 if number else 2):
                seconds, peak = run("split", path, options, form == UNCLOSED)
            yield form, round(path.stat().st_size / 10**6), n_rows, n_features, seconds, round(peak)


def with_duplicates(megabytes):
    holdout = ["--proportions", "80,20"]
    jobs = {
        "describe": ("describe", []),
        "split": ("split", holdout),
        "split --group-duplicates": ("split", [*holdout, "--group-duplicates"]),
    }
    for n_features in (200, 16):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data.csv")
            n_rows = generate_with_duplicates(path, n_features, megabytes)
            for title, (job, options) in jobs.items():
                seconds, peak = run(job, path, ["--labels", "5", *options])
                yield title, n_rows, n_features, seconds, round(peak)


def reading(path):
    """Our reading of the labels, and Weka's of the file, by turns in one process."""
    from mlstrat_weka.bridge.jvm import java

    loader, file = java("weka.core.converters.ArffLoader"), java("java.io.File")(str(path))

    def weka():
        reader = loader()
        reader.setFile(file)
        reader.getDataSet()

    def seconds(work):
        start = time.thread_time()
        work()
        return time.thread_time() - start

    load = ms.load
    times = np.array([[seconds(lambda: load(path)), seconds(weka)] for _ in range(ROUNDS)])
    for kind, (ours, theirs) in {"first": times[0], "best": times.min(axis=0)}.items():
        yield path.name, kind, ours, theirs, ours / theirs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=int, default=1000, help="the large size; 0 for none")
    parser.add_argument("--form", choices=FORMS, action="append", help="only this form")
    parser.add_argument("--read", type=Path, nargs="*", default=[], help="ARFF files to read")
    args = parser.parse_args()
    # Before Java starts: a child's peak memory counts from its parent's size.
    if args.megabytes:
        header = ["form", "MB", "rows", "features", "seconds", "peak MB"]
        print(table(header, splitting(args.megabytes, args.form)), flush=True)
    if args.megabytes and (not args.form or "CSV" in args.form):
        header = ["job", "rows", "features", "seconds", "peak MB"]
        print(table(header, with_duplicates(args.megabytes)), flush=True)
    if args.read:
        rows = [row for path in args.read for row in reading(path)]
        print(table(["file", "round", "ours, s", "Weka, s", "ratio"], rows))


if __name__ == "__main__":
    main()
