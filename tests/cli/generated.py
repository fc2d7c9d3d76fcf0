"""One small data set in every format, for the commands that write files."""

import numpy as np
import pandas as pd

from tests.formats.samples import arff_parts, flat_xml

ROWS = 120
Y = (np.random.default_rng(0).random((ROWS, 3)) < [0.5, 0.3, 0.2]).astype(int)
FRAME = pd.DataFrame({"id": range(ROWS), "patient": [f"p{row // 3}" for row in range(ROWS)]}).join(
    pd.DataFrame(Y, columns=list("abc"))
)


def write_arff(folder):
    header = "@relation data\n@attribute id numeric\n@attribute patient string\n"
    header += "".join(f"@attribute {name} {{0,1}}\n" for name in "abc") + "@data\n"
    (folder / "data.xml").write_text(flat_xml(*"abc"))
    path = folder / "data.arff"
    path.write_text(header + FRAME.to_csv(header=False, index=False, lineterminator="\n"))
    return path


def write_table(folder, suffix):
    if suffix == "arff":
        return write_arff(folder)
    path = folder / f"data.{suffix}"
    if suffix == "parquet":
        FRAME.to_parquet(path)
    elif suffix == "jsonl":
        FRAME.to_json(path, orient="records", lines=True)
    else:
        FRAME.to_csv(path, index=False, sep="," if suffix == "csv" else "\t")
    return path


def row_ids(path):
    if path.suffix == ".arff":
        return [int(row.split(b",")[0]) for row in arff_parts(path.read_bytes())[1]]
    if path.suffix == ".parquet":
        return pd.read_parquet(path)["id"].tolist()
    if path.suffix == ".jsonl":
        return pd.read_json(path, lines=True)["id"].tolist()
    return pd.read_csv(path, sep="," if path.suffix == ".csv" else "\t")["id"].tolist()


def snapshot(folder):
    return {str(p.relative_to(folder)): p.is_dir() or p.read_bytes() for p in folder.rglob("*")}
