import base64
import csv
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.errors import EvaluationWarning, InputError
from mlstrat_weka.study.comparison.sections import layout
from mlstrat_weka.study.comparison.tables import Analysis
from mlstrat_weka.study.report.folder import open_store, write_report
from mlstrat_weka.study.report.markup import to_latex
from mlstrat_weka.study.thesis.protocol import Settings
from mlstrat_weka.study.thesis.report import LAYOUT, study_report
from mlstrat_weka.study.thesis.run import run_study
from tests.study.made_up import StandIn, subject

NAMES = ['<b>R&D</b> "it\'s"', r"$5_a^b$ \x{%#~}", "=1+2", "[a]--*é"]
ERROR = "@label <i>$a_b$</i> failed\nat line 2"


def report(folder, subjects, runner, **settings):
    store = open_store(LAYOUT, folder, False, [])
    study = run_study(
        subjects, Settings(("labelset", "random"), folds=3, **settings), store, runner
    )
    write_report(study_report(study), folder)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    runner = StandIn(fails=lambda task: task is runner.tasks[0] and ERROR)
    subjects = [subject(name, seed) for seed, name in enumerate(NAMES)]
    return report(tmp_path_factory.mktemp("report"), subjects, runner)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_needs_no_other_file_and_shows_names_as_text(folder):
    page = Page(folder / "report.html")
    assert {*NAMES, ERROR, "failed"} <= set(page.texts)
    assert not page.tags & {"b", "i", "script", "link"}
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert "reconstructed" in "".join(page.texts)


def test_each_plot_shows_names_as_text(folder):
    images = [link for link in Page(folder / "report.html").links if link.startswith("data:")]
    plots = [ElementTree.fromstring(base64.b64decode(link.partition(",")[2])) for link in images]
    effects, curves, ranks, differences, folds, fold_ranks = (
        {text.text for text in svg.iterfind(".//{*}text")} for svg in plots
    )
    assert {"MAP", "labelset"} <= effects
    assert set(NAMES) <= curves & differences & folds
    assert "Coverage: no difference shown" in ranks & fold_ranks


def test_no_csv_cell_is_a_formula_and_json_keeps_the_names(folder):
    cells = set()
    for path in folder.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            cells |= {cell for row in csv.reader(file) for cell in row}
    assert {NAMES[0], NAMES[1], "'=1+2", f"'{ERROR}"} <= cells
    assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]
    assert any(cell.startswith("-0.") for cell in cells), "negative numbers stay numbers"
    saved = json.loads((folder / "study.json").read_bytes())
    assert saved["format_version"] == 1
    assert [row["dataset"] for row in saved["tables"]["table-4.2"]] == NAMES


def test_latex_escapes_names(folder):
    text = (folder / "table-4.2.tex").read_text(encoding="utf-8")
    assert r"\$5\_a\textasciicircum{}b\$ \textbackslash{}x\{\%\#\textasciitilde{}\} & 24" in text
    assert "{[}a{]}{-}{-}{*}é & 24" in text


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no TeX")
def test_latex_compiles_and_prints_the_names(folder, tmp_path):
    command = ["pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", "report.tex"]
    subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL)
    printed = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True)
    # Each stands in the plots three times at least; many more means in the tables too.
    assert all(printed.count(name) > 20 for name in NAMES)


def test_each_latex_table_stands_alone_with_a_label_and_no_number(folder):
    texts = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.tex")}
    alone = {stem: text for stem, text in texts.items() if text.count(r"\caption") == 1}
    for stem, text in alone.items():
        assert re.findall(r"\\label{(.*?)}", text) == [f"tab:study-{stem}"]
    assert alone["table-4.5-map"] in texts["table-4.5"]
    labels = {label for text in texts.values() for label in re.findall("tab:study-(.*?)}", text)}
    assert labels == set(alone)
    assert not any(re.search(r"Table \d", text) for text in texts.values())


def test_at_most_five_plain_sentences_come_first(folder):
    saved = json.loads((folder / "study.json").read_bytes())
    findings, texts = saved["findings"], Page(folder / "report.html").texts
    assert texts.index(findings[-1]) < texts.index("What was run")
    source = (folder / "report.html").read_text("utf-8")
    assert source.rindex("Plot: effects") < source.index("What was run")
    assert len(findings) == 5
    assert not any(". " in sentence or "(" in sentence for sentence in findings)
    assert f"incomplete: trials failed on {NAMES[0]}," in findings[0]
    assert findings[1].startswith("Over 3 data sets, no method is shown to be better or worse")
    assert "takes at least 6 data sets to show, and these ranks have 3" in "".join(texts)
    assert saved["settings"]["convention"] == "mulan"


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no TeX")
@pytest.mark.parametrize("n_sets", [10, 33])
def test_a_table_of_eleven_learners_is_legible_on_a_page(tmp_path, n_sets):
    scores = pd.DataFrame(
        np.random.default_rng(0).random((2 * n_sets, 11)),
        pd.MultiIndex.from_product([range(n_sets), range(2)], names=["dataset", "fold"]),
        [f"Learner{letter}" for letter in "ABCDEFGHIJK"],
    )
    made = ms.rank(scores, measures="map", test="wilcoxon", control="LearnerA").report()
    [grid] = made.grids["scores"]
    table = to_latex("table.tex", section=made.sections["scores"], grid=grid, label="scores")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}"
        rf"\begin{{document}}{table}\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-halt-on-error", "paper.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, stdin=subprocess.DEVNULL, text=True)
    assert "Overfull" not in log
    assert "too large" not in log
    words = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "paper.pdf", "-"], text=True)
    boxes = re.findall(r'yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">\(\d+\)<', words)
    assert n_sets > 10 or words.count("<page ") == 1
    assert len(boxes) == 11 * n_sets  # Each score's rank.
    assert min(float(bottom) - float(top) for top, bottom in boxes) > 6  # Digits of 7 points.


def test_the_json_keeps_every_key_of_format_version_1(folder):
    saved = json.loads((folder / "study.json").read_bytes())
    released = json.loads(Path(__file__).with_name("study-version-1-keys.json").read_bytes())
    found = {"": saved, "settings": saved["settings"]}
    found |= {name: records[0] for name, records in saved["tables"].items()}
    assert all(set(keys) <= set(found[name]) for name, keys in released.items())


def test_another_commands_report_is_replaced_only_by_force(folder):
    with pytest.raises(InputError, match=r"report\.html.*--force"):
        open_store(layout(Analysis(), ()), folder, False, [])


def test_a_later_run_leaves_no_stale_table_and_keeps_other_files(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    report(out, [subject("a")], StandIn(), experiments=("curves",))
    assert {path.name.rsplit(".")[0] for path in out.iterdir()} == {
        "curves", "notes", "report", "stored-tasks", "study", "table-3", "table-4", "trials",
    }  # fmt: skip


def test_a_study_in_which_everything_fails_still_says_so(tmp_path):
    report(tmp_path, [subject("a")], StandIn(fails=lambda task: "no memory"))
    assert "30, of which 30 failed" in Page(tmp_path / "report.html").texts
    open_store(LAYOUT, tmp_path, False, [])


def test_files_that_no_study_wrote_are_replaced_only_by_force(tmp_path):
    (tmp_path / "report.tex").write_text("my paper")
    with pytest.raises(InputError, match=r"report\.tex exists already.*--force"):
        open_store(LAYOUT, tmp_path, False, [])
    assert open_store(LAYOUT, tmp_path, True, []).folder.parent == tmp_path


def test_resuming_an_earlier_releases_report_says_that_optimized_may_differ(tmp_path):
    saved = {"settings": {"methods": ["optimized"]}, "versions": {"mlstrat-weka": ["0.1.0"]}}
    (tmp_path / "study.json").write_text(json.dumps(saved))
    with pytest.warns(EvaluationWarning, match=r"from release 0\.1\.0.*scores change"):
        open_store(LAYOUT, tmp_path, True, [])
