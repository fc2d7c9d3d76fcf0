"""A damaged file gives a result or an InputError, and nothing else."""

import gzip
import io
import lzma
import os
import random

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.formats.arff import rows as arff_rows
from mlstrat_weka.formats.conversion import copy_of
from tests.formats.samples import LIBSVM, NOTES, ODD, PETS, WEATHER, label_xml

ROUNDS = int(os.environ.get("MLSTRAT_MUTATIONS", "250"))
PIECES = [
    *(bytes([byte]) for byte in b"{}'\"\\%,;?|<>& \t\r\n\x00\xff-.019e"),
    *(
        text.encode()
        for text in ["é", "\ufeff", "²", "\x85", "9" * 30, "1e999", "nan", "@data\n", "[]"]
    ),
]
SPARSE = WEATHER[: WEATHER.index("1,0,")] + "{0 1,2 0.5}\n{}\n{1 1,2 -12.25,3 grey}\n{0 1,1 1}\n"
COUNTED = {"no_header": True, "counts": True, "missing": "unknown"}
SAMPLES = {
    "dense.arff": (WEATHER.encode(), {}),
    "sparse.arff": (SPARSE.encode(), {}),
    "odd.arff": (ODD.encode(), {"missing": "negative"}),
    "packed.arff.gz": (gzip.compress(WEATHER.encode(), mtime=0), {}),
    "pets.csv": (PETS.encode(), {"labels": "cat:dog"}),
    "wide.csv": (PETS.encode("utf-16"), {"labels": -2, "encoding": "utf-16"}),
    "pets.tsv": (PETS.replace(",", "\t").encode(), {"labels": -2, "missing": "negative"}),
    "tags.csv": (b'id,tags\n1,a|b\n2,"b"\n3,\n4,c|a\n', {"labels": -1, "tag_separator": "|"}),
    "lists.csv": (b"id,y\n1,['a' 'b c']\n2,[]\n3,\"['d', 'a']\"\n", {"labels": "y"}),
    "counts.tsv": (b"p\t3\t0\nq\t1\t?\nr\t0\t12\n", {"labels": -2, **COUNTED}),
    "notes.jsonl": (NOTES.encode(), {"labels": "tags"}),
    "notes.jsonl.xz": (lzma.compress(NOTES.encode()) * 2, {"labels": "tags"}),
    "plain.svm": (LIBSVM.encode(), {}),
    "sized.svm": (f"4 3 11\n{LIBSVM}".encode(), {}),
    "pets.parquet": (pd.read_csv(io.StringIO(PETS)).to_parquet(), {"labels": -2}),
}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def mutants(content, rounds=ROUNDS):
    rng = random.Random(0)
    for _ in range(rounds):
        mutant = content
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randint(0, len(mutant))
            end = rng.choice([start, start, start + 1, start + 1, start + 5, len(mutant)])
            elsewhere = rng.randint(0, len(content))
            piece = rng.choice([b"", content[elsewhere : elsewhere + 12], *rng.sample(PIECES, 4)])
            mutant = mutant[:start] + piece + mutant[end:]
        yield mutant


def outcome(read):
    try:
        return read()
    except ms.InputError as error:
        return f"refused: {error}"


@pytest.mark.parametrize("name", SAMPLES)
def test_data_files(write, tmp_path, name):
    content, options = SAMPLES[name]

    copy, refused = tmp_path / f"copy-{name.removesuffix('.gz').removesuffix('.xz')}", 0
    for mutant in mutants(content):
        try:
            data = ms.load(write(name, mutant), **options)
            assert len(data.table().weights) == data.labels.n_rows
        except ms.InputError:
            refused += 1
            continue
        # What was read must be copied, and the copy must be readable: a refusal here is a fault.
        copy_of(data).write_rows([(copy, np.ones(data.labels.n_rows, bool))], int)
        assert ms.load(copy, **options).labels.digest() == data.labels.digest(), mutant
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize("name", ["dense.arff", "sparse.arff"])
def test_the_fast_way_of_reading_rows_agrees_with_the_general_way(write, monkeypatch, name):
    header, marker, rows = SAMPLES[name][0].partition(b"@data\n")

    def read(content):
        path = write(name, header + marker + content)
        return outcome(lambda: ms.load(path).labels.digest()), outcome(
            lambda: ms.load(path).digest()
        )

    fast = list(map(read, mutants(rows)))
    monkeypatch.setattr(arff_rows, "split_plain_rows", lambda *_: None)
    assert list(map(read, mutants(rows))) == fast


def test_xml_files(write):
    path = write("w.arff", WEATHER)
    content = label_xml('<label name="sun"><label name="rain"/></label>').encode()
    seen = {
        str(outcome(lambda m=m: ms.load(path, write("w.xml", m))))[:8] for m in mutants(content)
    }
    assert seen == {"<Dataset", "refused:"}


@pytest.mark.parametrize("name", ["assignment.csv", "report.json"])
def test_stored_splits(write, mlstrat, tmp_path, name):
    path, stored = write("w.arff", WEATHER), tmp_path / "out" / name
    mlstrat("split", path, "--proportions", "0.75,0.25", "--out", stored.parent)
    statuses = set()
    for mutant in mutants(stored.read_bytes(), ROUNDS // 2):
        stored.write_bytes(mutant)
        statuses.add(mlstrat("check", path, "--assignment", stored.parent)[0])
    assert statuses == {0, 2}
