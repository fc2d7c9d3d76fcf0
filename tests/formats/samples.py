"""Small files, and plain views of what was read from them."""

import numpy as np

WEATHER = """@relation 'weather: -C 2'
@attribute sun {0,1}
@attribute rain {0,1}
@attribute wind numeric
@attribute sky {clear,grey}
@data
1,0,0.5,clear
0,1,12.123456789,grey
1,1,3,grey
0,0,1e-9,clear
"""
WEATHER_LABELS = {"sun": [1, 0, 1, 0], "rain": [0, 1, 1, 0]}

ODD = """% Everything that ARFF allows.
@RELATION "odd: -C 2 -split-number 3"

@ATTRIBUTE 'o\\'clock' {0, 1}
@Attribute "two words"\t{0,1}
@ATTRIBUTE remark STRING
@ATTRIBUTE seen DATE "yyyy-MM-dd"
@ATTRIBUTE kind {'?', 'a,b', plain}

@DATA
1,0,'first, second',2021-03-01,'a,b'
% between the rows
0,1,'50% "off"\\n',2021-03-02,'?',{0.25}

{0 1,1 1,2 'a { brace',3 2021-03-03}
0,0,?,?,?
{}
0 , 0 , bare , 2021-03-01, plain % after a row
"""

PETS = """id,note,size,cat,dog
007,"one, two",1.50,1,0
008,NA,2,0,1
009,"two
lines ""quoted\""",,1,1
010,café,1e3,0,0
"""
PETS_LABELS = {"cat": [1, 0, 1, 0], "dog": [0, 1, 1, 0]}

NOTES = """{"id": "007", "n": 1.10, "tags": ["jay", "tit"]}
{"tags":["jay"],"id":"caf\\u00e9","n":2}
{"id": "two\\nlines\u2028", "n": null, "tags": []}
{"id": "é", "n": 1e3, "tags": ["tit"], "late": "x"}
"""
LIBSVM = "0,10 1:0.5 2:1\n10 0:2 # a remark\n 2:-1e-3\n2,0\n"


def label_xml(body):
    head = '<?xml version="1.0" encoding="utf-8"?>\n'
    return f'{head}<labels xmlns="http://mulan.sourceforge.net/labels">{body}</labels>\n'


def flat_xml(*names):
    return label_xml("".join(f'<label name="{name}"/>' for name in names))


def label_columns(data):
    return dict(zip(data.labels.names, data.labels.toarray().T.tolist(), strict=True))


def table_columns(data):
    """Each attribute's cells: a number, a text, or None where it is missing."""
    table = data.table()
    cells = np.zeros((len(table.weights), len(table.attributes)))
    cells[np.repeat(np.arange(len(cells)), np.diff(table.indptr)), table.indices] = table.values
    return {
        attribute.name: [
            None if np.isnan(cell) else attribute.values[int(cell)] if attribute.values else cell
            for cell in column.tolist()
        ]
        for attribute, column in zip(table.attributes, cells.T, strict=True)
    }


def arff_parts(content):
    """An ARFF file's bytes up to its first row, and its rows without their line endings."""
    lines = content.splitlines(keepends=True)
    end = 1 + next(i for i, line in enumerate(lines) if line.strip().lower() == b"@data")
    rows = [line.rstrip(b"\r\n") for line in lines[end:] if line.strip()[:1] not in b"%"]
    return b"".join(lines[:end]), rows
