"""The fast learners predict what Mulan's own classes do (``fast=false``), bit for bit."""

import numpy as np
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.instances import mulan_rows
from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.training import deserialize, predict, serialize, train
from mlstrat_weka.errors import InputError
from tests.evaluation.samples import learnable, write_awkward_arff

TRANSFORMATIONS = [
    "BR",
    "CC",
    "ECC models=2",
    "ECC models=2 vote=bipartitions replacement=false",
    "LP",
    "RAkEL models=4",
]
NEIGHBOURS = ["MLkNN k=4", "BRkNN k=3", "BRkNN k=1 extension=a"]
TRAIN, TEST = np.arange(55), np.arange(55, 80)
# An attribute's type, and the cells that it draws from. Few values make many tied distances.
KINDS = {
    "flag": ("{0,1}", ["0", "0", "1"]),
    "common": ("{0,1}", ["0", "1", "1"]),
    "word": ("numeric", ["0", "0", "0", "1"]),
    "colour": ("{0,red,blue}", ["0", "red", "blue"]),
    "count": ("numeric", ["0"] * 12 + ["1", "3", "7"]),
    "real": ("numeric", ["0", "-0.3", "0.1", "0.7", "1.9"]),
    "positive": ("numeric", ["2", "2.1", "5"]),
    "constant": ("numeric", ["4"]),
    "unknown": ("numeric", ["?"]),
    "day": ('date "yyyy"', ["1999", "2005"]),
}
TEXT = ("flag", "common", "word", "colour")
MIXED = (*TEXT, "count", "real", "positive", "constant", "day")


def random_table(folder, kinds, seed):
    """80 dense and sparse rows with missing values, and five labels among the features."""
    rng = np.random.default_rng(seed)
    columns = rng.permutation([*kinds, *kinds, *["label"] * 5])
    names = [f"{kind}{place}" for place, kind in enumerate(columns)]
    lines = ["@relation random"]
    for name, kind in zip(names, columns, strict=True):
        lines.append(f"@attribute {name} {KINDS.get(kind, KINDS['flag'])[0]}")
    lines.append("@data")
    for row in range(80):
        cells = [rng.choice(KINDS.get(kind, KINDS["flag"])[1]) for kind in columns]
        for place, kind in enumerate(columns):
            if kind != "label" and rng.random() < 0.04 * (place % 2):
                cells[place] = "?"
            elif kind in ("word", "unknown") and row in TEST and rng.random() < 0.1:
                cells[place] = "2.3"  # Outside the range of the training rows.
        if rng.random() < 0.5:
            lines.append(",".join(cells))
        else:
            stored = [f"{place} {cell}" for place, cell in enumerate(cells) if cell != "0"]
            lines.append("{" + ",".join(stored) + "}")
    file = folder / f"random{seed}.arff"
    file.write_text("\n".join(lines) + "\n")
    return ms.load(file, [name for name in names if name.startswith("label")]).table()


def outputs(trained, table):
    return {name: values.tobytes() for name, values in predict(trained, table, TEST).items()}


def assert_as_mulan(learner, table, seed=0):
    ours = train(learner, table, TRAIN, seed)
    mulans = train(ms.Learner(learner, fast=False), table, TRAIN, seed)
    assert outputs(ours, table) == outputs(mulans, table)


@pytest.mark.parametrize("name", ["BR", "CC", "ECC", "LP", "RAkEL", "MLkNN", "BRkNN"])
def test_only_the_default_runs_code_of_ours(name):
    table = learnable().table()
    assert b"Fast" in serialize(train(ms.Learner(name), table, TRAIN, 0))
    assert b"Fast" not in serialize(train(ms.Learner(name, fast=False), table, TRAIN, 0))


@pytest.mark.parametrize("learner", TRANSFORMATIONS)
@pytest.mark.parametrize(
    "options", ["-S 0 -P", "-S 0 -C 0.3 -B -1 -Z -P", '-S 0 -W "1 3" -P', "-S 1 -Z"]
)
def test_transformations_equal_mulans(tmp_path, learner, options):
    base = f"LibLINEAR {options}"
    assert_as_mulan(ms.Learner(learner, base), random_table(tmp_path, MIXED, 0), seed=3)


@pytest.mark.parametrize("learner", NEIGHBOURS)
@pytest.mark.parametrize("kinds", [TEXT, MIXED, (*TEXT, "unknown")])
def test_neighbours_equal_mulans_where_distances_tie(tmp_path, learner, kinds):
    for seed in range(3):
        assert_as_mulan(ms.Learner(learner), random_table(tmp_path, kinds, seed))


@pytest.mark.parametrize("kinds", [TEXT, MIXED, (*TEXT, "unknown")])
def test_every_distance_is_wekas(tmp_path, kinds):
    table = random_table(tmp_path, kinds, 4)
    rows, new_rows = (mulan_rows(table, part).getDataSet() for part in (TRAIN, TEST))
    found = []
    for name in ("mlstrat.bridge.fast.FastDistance", "weka.core.EuclideanDistance"):
        search = java("weka.core.neighboursearch.LinearNNSearch")()
        search.setDistanceFunction(java(name)())
        search.setInstances(rows)
        distances = []
        for target in [*rows, *new_rows]:
            search.kNearestNeighbours(target, len(TRAIN))
            distances += search.getDistances()
        found.append(distances)
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize("learner", TRANSFORMATIONS + NEIGHBOURS)
def test_labels_on_one_row_or_none(tmp_path, learner):
    assert_as_mulan(ms.Learner(learner), ms.load(*write_awkward_arff(tmp_path)).table())


@pytest.mark.parametrize("learner", ["CC", "ECC models=2", *NEIGHBOURS])
def test_row_weights_count_as_in_mulan(tmp_path, learner):
    table = ms.load(*write_awkward_arff(tmp_path, weights=True)).table()
    assert_as_mulan(ms.Learner(learner), table)


@pytest.mark.parametrize("learner", ["LP", "RAkEL"])
def test_row_weights_are_refused_as_in_mulan(tmp_path, learner):
    table = ms.load(*write_awkward_arff(tmp_path, weights=True)).table()
    for fast in (True, False):
        with pytest.raises(InputError, match="the rows have weights"):
            train(ms.Learner(learner, fast=fast), table, TRAIN, 0)
    unchecked = "LibLINEAR -S 0 -P -do-not-check-capabilities"
    assert_as_mulan(ms.Learner(learner, unchecked), table)


@pytest.mark.parametrize("learner", ["LP", "RAkEL subset=2"])
@pytest.mark.parametrize("labelsets", [1, 3])
def test_equally_likely_labelsets_are_drawn_as_in_mulan(learner, labelsets):
    # Without a bias, a row of zeros gives every labelset the same score.
    features = np.zeros((80, 2))
    features[:10] = 1
    labels = np.eye(3, dtype=bool)[np.arange(80) % labelsets]
    table = ms.load(features, labels).table()
    assert_as_mulan(ms.Learner(learner, "LibLINEAR -S 0 -B -1 -P"), table, seed=7)


@pytest.mark.parametrize("learner", TRANSFORMATIONS + NEIGHBOURS)
def test_a_saved_model_loads_without_trust_and_predicts_the_same(tmp_path, learner):
    table = random_table(tmp_path, MIXED, 1)
    trained = train(ms.Learner(learner), table, TRAIN, 0)
    loaded = deserialize(learner, serialize(trained), trusted=False)
    assert outputs(loaded, table) == outputs(trained, table)


def scores_in_text(text, cells):
    """Each block's score, as a reader would add it up from these values of the features."""
    scores = {}
    for block in text.strip().split("\n\n")[1:]:
        title, *terms = block.splitlines()
        score = 0.0
        for term in terms:
            weight, _, name = term.partition(" * ")
            score += float(weight) * (cells[name] if name else 1)
        scores[title.removesuffix(":")] = score
    return scores


@pytest.mark.parametrize("learner", ["BR", "CC", "LP"])
def test_the_text_of_a_model_gives_its_confidences(learner):
    data = learnable(80)
    model = ms.MulanClassifier(learner).fit(data)
    table = data.table()
    names = [attribute.name for attribute in table.attributes]
    labels = [names[column] for column in table.label_columns]
    features = [name for name in names if name not in labels]
    cells = dict(zip(features, np.asarray(data.features)[0], strict=True))
    cells |= {
        f"{name}=1": value for name, value in zip(labels, model.predict(data)[0], strict=True)
    }

    scores = scores_in_text(model.as_text(), cells)
    chances = {title: 1 / (1 + np.exp(-score)) for title, score in scores.items()}
    if learner == "LP":
        sums = [sum(p for title, p in chances.items() if name in title) for name in labels]
        expected = np.array(sums) / sum(chances.values())
    else:
        expected = [chances[f"Label {name}"] for name in labels]
    assert model.predict_proba(data)[0] == pytest.approx(expected, abs=1e-3)
