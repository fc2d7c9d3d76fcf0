"""Tables of scores, in the shapes in which people save them."""

import io

import pandas as pd
import pytest

import mlstrat_weka as ms

SCORES = {"one": (0.5, 0.25, 0.75), "two": (0.4, 0.3, 0.2)}


def long(header, row):
    cells = [(name, *pair) for name in SCORES for pair in zip("aBc", SCORES[name], strict=True)]
    return "\n".join([header, *(row.format(*one, n=n) for n, one in enumerate(cells))])


def wide(header, row):
    rows = (row.format(name, *SCORES[name], n=n) for n, name in enumerate(SCORES))
    return "\n".join([header, *rows])


TABLES = {
    "deviations": long("dataset,learner,map", "{},{},{} ± 0.02"),
    "plain deviations": long("Data set,Method,MAP", "{},{},{}+/-.02"),
    "ranks in brackets": long("dataset,learner,map", "{},{},{} ± 0.02 (1.5)"),
    "decimal commas": long("dataset;learner;map", "{};{};{} ± 0.02").replace(".", ","),
    "index": long(",dataset,learner,map", "{n},{},{},{}"),
    "remarks": long("dataset,learner,map,source,notes", "{},{},{},Table {n},{n} runs"),
    "wide": wide("dataset,a,B,c", "{},{},{},{}"),
    "wide, names with no heading": wide(",a,B,c", "{},{},{},{}"),
    "wide, index and remarks": wide(",corpus,a,B,c,why", "{n},{},{},{},{},as printed"),
    "wide, no names": wide("a,B,c", "{1},{2},{3}"),
    "wide, only an index": wide(",a,B,c", "{n},{1},{2},{3}"),
    "a row per learner": "Algorithm,one,two\na,0.5,0.4\nB,0.25,0.3\nc,0.75,0.2",
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("form", ["file", "frame"])
def test_every_shape_gives_the_same_scores(name, form, tmp_path):
    given = tmp_path / "scores.csv"
    given.write_text(TABLES[name], encoding="utf-8")
    if form == "frame":
        given = pd.read_csv(given, sep=";" if name == "decimal commas" else ",")
    is_wide = "map" not in TABLES[name].lower()
    ranking = ms.rank(given, measures="map" if is_wide else None)
    assert ranking.tables["scores"]["mean"].tolist() == [*SCORES["one"], *SCORES["two"]]
    assert ranking.ranks["map"].to_dict() == {"a": 1.5, "B": 2.5, "c": 2}
    assert ranking.convention is None


def test_a_frames_index_names_the_data_sets_and_a_dash_is_no_score():
    frame = pd.DataFrame({"a": [0.5, "–"], "b": [0.25, 0.5]}, ["one", "two"])
    ranking = ms.rank(frame, measures="cost", lower_is_better="cost")
    assert ranking.ranks["cost"].tolist() == [2, 1]
    assert "leave out two" in ranking.findings[-1]


@pytest.mark.parametrize(
    ("text", "measures", "message"),
    [
        (TABLES["wide"], None, "name its one measure in --measures"),
        (TABLES["wide"], "map,coverage", "name its one measure in --measures"),
        ("dataset,map,coverage\none,0.5,3", "micro_f1", "columns dataset and learner"),
        ("dataset,a,b,Average\none,0.5,0.3,0.4", "map", "would count as a learner"),
        ("dataset,a,b,c\none,0.5,0.3,40%", "map", "of c on one is '40%'"),
        ("dataset,a,b\none,0.5,0.3\ntwo,0.5,DNF", "map", "of b on two is 'DNF'"),
    ],
)
def test_what_could_be_misread_is_refused(text, measures, message):
    with pytest.raises(ms.InputError, match=message):
        ms.rank(pd.read_csv(io.StringIO(text)), measures=measures)


def test_a_spreadsheet_must_be_saved_as_csv(tmp_path):
    (tmp_path / "scores.xlsx").write_bytes(b"PK\x03\x04")
    with pytest.raises(ms.InputError, match="as CSV"):
        ms.rank(tmp_path / "scores.xlsx")
