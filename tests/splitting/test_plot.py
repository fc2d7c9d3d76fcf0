"""The picture of a split, and the page that has it."""

import base64
import re

import numpy as np
import pandas as pd

import mlstrat_weka as ms
from tests.generated_labels import long_tailed


def test_the_counts_are_drawn_and_those_that_are_off_are_framed():
    pets = pd.DataFrame({"cat": [1, 1, 1, 1, 0, 0, 0, 0], "dog": [1, 0, 0, 0, 1, 1, 0, 0]})
    figure = ms.Split.from_assignment(pets, [0] * 4 + [1] * 4).plot()
    grid = figure.axes[0]
    assert [name.get_text() for name in grid.get_yticklabels()] == ["cat (4)", "dog (3)"]
    assert [text.get_text() for text in grid.texts] == ["4", "0", "1", "2"]
    assert [np.floor(frame.get_xy()).tolist() for frame in grid.patches] == [[0, 0], [1, 0]]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_of_many_labels_it_names_the_worst_and_counts_all_that_are_off():
    split = ms.stratify(long_tailed(400, 200), 3, method="random")
    points, grid, _ = split.plot().axes
    names = [name.get_text().split()[0] for name in grid.get_yticklabels()]
    assert len(names) == 30
    assert next(iter(split.quality.off_labels)) in names
    legend = points.get_legend().get_texts()[1].get_text()
    assert legend == f"off, in {len(split.quality.off_labels)} labels"


def test_the_page_needs_no_other_file_and_keeps_names_as_text(mlstrat, tmp_path):
    path, page = tmp_path / "x.csv", tmp_path / "x.html"
    path.write_text("<b>$x,text\n" + "".join(f"{row % 2},<i>{row % 7}\n" for row in range(8)))
    split = "split", path, "--labels", 1, "--folds", 8, "--out", tmp_path / "o"
    assert mlstrat(*split, "--html", tmp_path / "x.txt")[0] == 2
    assert mlstrat(*split, "--html", page)[0] == 0
    check = "check", path, "--assignment", tmp_path / "o", "--html", page
    assert "exists already" in mlstrat(*check)[2]
    assert mlstrat(*check, "--force", "--strict")[0] == 3

    html = page.read_text("utf-8")
    assert html.startswith("<!DOCTYPE html>")
    assert "Verdict: doubt" in html
    assert "&lt;i&gt;0" in html
    assert not re.search("<b>|<i>|<script|href=", html)
    (image,) = re.findall(r'src="(.*?)"', html)
    assert b"&lt;b&gt;$x (4)" in base64.b64decode(image.removeprefix("data:image/svg+xml;base64,"))
