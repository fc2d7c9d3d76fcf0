import re

import numpy as np
import pandas as pd
import pytest

import mlstrat_weka as ms
from mlstrat_weka.bridge.jvm import java, wrapper
from tests.evaluation.samples import learnable, write_awkward_arff, write_hierarchy

MIXED = """@relation 'notes: -C -2'
@attribute text string
@attribute day date "yyyy-MM-dd"
@attribute size numeric
@attribute a {1,0}
@attribute b {no,yes}
@data
'one, two',2020-01-02,0.123456789012,1,yes,{0.5}
?,?,?,0,no
{0 'it\\'s',1 2021-03-04,4 yes},{3}
'one, two',2020-01-02,-4,0,yes
"""


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "mixed.arff").write_text(MIXED)
    return ms.load(tmp_path / "mixed.arff")


def cells(instances):
    return np.array([row.toDoubleArray() for row in instances])


def test_folds_hold_the_rows_that_wekas_loader_reads(tmp_path):
    arff, xml = write_awkward_arff(tmp_path, weights=True)
    data = ms.load(arff, xml)
    split = ms.stratify(data.labels, 3)
    theirs = java("weka.core.Instances")(java("java.io.StringReader")(arff.read_text()))
    forms = zip(split.folds(), ms.weka_folds(data, split), ms.mulan_folds(data, split), strict=True)
    for all_rows, weka, mulan in forms:
        for rows, wrapped, multi in zip(all_rows, weka, mulan, strict=True):
            assert isinstance(wrapped, wrapper("weka.core.dataset").Instances)
            assert list(multi.getLabelIndices()) == [1, 3, 5, 7, 8]
            for ours in (wrapped.jobject, multi.getDataSet()):
                assert ours.equalHeadersMsg(theirs) is None
                np.testing.assert_array_equal(cells(ours), cells(theirs)[rows])
                assert [str(row) for row in ours] == [str(theirs.get(int(row))) for row in rows]


def test_parts_are_the_parts_themselves():
    data = learnable(rows=40)
    split = ms.stratify(data.labels, (0.7, 0.15, 0.15))
    assert [part.num_instances for part in ms.weka_parts(data, split)] == [28, 6, 6]
    for part, rows in zip(ms.mulan_parts(data, split), split.parts(), strict=True):
        labels = cells(part.getDataSet())[:, list(part.getLabelIndices())]
        assert (labels == data.labels.toarray()[rows]).all()


def test_strings_dates_and_weights_survive_and_labels_become_zero_one(mixed):
    first, second = ms.weka_parts(mixed, ms.Split.from_assignment(mixed.labels, [0, 1, 0, 1]))
    assert first.relationname == "notes: -C -2"
    assert [first.attribute(label).values for label in (3, 4)] == [["0", "1"]] * 2
    rows = [*first.jobject, *second.jobject]
    assert [[str(row.toString(column)) for column in (0, 1, 3, 4)] for row in rows] == [
        ["'one, two'", "2020-01-02", "1", "1"],
        ["'it\\'s'", "2021-03-04", "1", "1"],
        ["?", "?", "0", "0"],
        ["'one, two'", "2020-01-02", "0", "1"],
    ]
    assert [row.weight() for row in rows] == [0.5, 3, 1, 1]
    assert rows[0].value(2) == 0.123456789012


def test_changing_one_fold_leaves_the_others_alone():
    data = learnable()
    split = ms.stratify(data.labels, 3)
    (changed, _), (other, _), _ = ms.weka_folds(data, split)
    before = str(other)
    for row in changed:
        row.set_value(0, 99)
    changed.delete_attribute(1)
    assert str(other) == before == str(ms.weka_folds(data, split)[1][0])


def test_the_hierarchy_is_kept(tmp_path):
    data = ms.load(*write_hierarchy(tmp_path, [(1, 1, 0, 1, 1), (2, 0, 1, 0, 0)]))
    for part in ms.mulan_parts(data, ms.stratify(data.labels, 2)):
        assert dict(part.getLabelDepth()) == {"animal": 1, "plant": 1, "cat": 2, "lion": 3}


def test_a_row_that_breaks_the_hierarchy_is_refused_by_name(tmp_path):
    data = ms.load(*write_hierarchy(tmp_path, [(1, 1, 0, 0, 1), (2, 0, 1, 0, 0)]))
    with pytest.raises(ms.InputError, match=r"hierarchy is breached.*lion"):
        ms.mulan_parts(data, ms.stratify(data.labels, 2))


def test_multiclass_targets_reach_weka_but_mulan_is_explained():
    targets = pd.DataFrame({"grade": [0, 1, 2] * 4, "passed": [0, 1] * 6})
    data = ms.load(np.ones((12, 1)), targets)
    split = ms.stratify(data.labels, 2)
    assert ms.weka_parts(data, split)[0].attribute_by_name("grade").values == ["0", "1", "2"]
    for refusing in (lambda: ms.mulan_folds(data, split), lambda: ms.cross_validate(data)):
        with pytest.raises(ms.InputError, match=r"Mulan needs binary labels.*grade"):
            refusing()


def test_text_features_are_named_with_a_remedy_that_works(tmp_path):
    rows = "cat,2020-01-02,1,1,no\ndog,2020-01-02,1,0,yes\n" * 4
    (tmp_path / "texts.arff").write_text(MIXED[: MIXED.index("'one")] + rows)
    data = ms.load(tmp_path / "texts.arff")
    with pytest.raises(ms.InputError, match="these features are text: text") as refusal:
        ms.cross_validate(data, folds=2)
    [option] = re.findall(r"filter=\w+", str(refusal.value))
    assert len(ms.cross_validate(data, f"BR {option}", 2).scores) == 2


def test_weights_that_the_base_cannot_use_are_explained_with_remedies_that_work(tmp_path):
    data = ms.load(*write_awkward_arff(tmp_path, weights=True))
    with pytest.raises(ms.InputError, match="the rows have weights") as refusal:
        ms.cross_validate(data, folds=2)
    learners = [ms.Learner("BR", base) for base in str(refusal.value).split('"')[1::2]]
    scores = ms.cross_validate(data, learners, 2).scores
    unweighted = ms.cross_validate(ms.load(*write_awkward_arff(tmp_path)), folds=2).scores
    assert scores.loc[str(learners[-1]), "micro_f1"].tolist() == pytest.approx(
        unweighted["micro_f1"].tolist(), abs=0.1
    )


def test_a_split_of_other_data_is_refused():
    with pytest.raises(ms.InputError, match="it has 10 rows, and the data has 60"):
        ms.weka_folds(learnable(), ms.stratify([0, 1] * 5, 2))
