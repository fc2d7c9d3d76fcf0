"""``filter`` and ``top_features``, which are fitted to the training rows alone."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import mlstrat_weka as ms
from tests.evaluation.samples import learnable

WORDS = "filter=StringToWordVector"


def write_notes(path, rows, seed):
    """The labels' names are among the words, and so are names that Mulan and MEKA use."""
    random = np.random.default_rng(seed)
    names = ["sport", "money", "art"]
    labels = random.random((rows, 3)) < 0.5
    lines = ["@relation 'notes: -C 3'", *(f"@attribute {name} {{0,1}}" for name in names)]
    lines += ["@attribute note string", "@data"]
    for has in labels:
        words = [*np.compress(has, names), *random.choice(["class", "Class", "Label", "C"], 2)]
        lines.append(",".join(map(str, has.astype(int))) + f",'{' '.join(words)} only{seed}'")
    path.write_text("\n".join(lines))
    return ms.load(path)


@pytest.mark.parametrize(
    "learner", ["BR", "LP base=J48", "CC base=J48", "MLC45", "IncludeLabels", "meka.LC", "meka.BR"]
)
def test_a_saved_model_reads_new_texts(tmp_path, learner):
    known = write_notes(tmp_path / "known.arff", 120, 0)
    new = write_notes(tmp_path / "new.arff", 20, 1)
    ms.MulanClassifier(f"{learner} {WORDS} top_features=5").fit(known).save(tmp_path / "model")
    assert (ms.load_model(tmp_path / "model").predict(new) == new.labels.toarray()).all()


def test_a_filter_learns_from_the_training_rows_alone():
    data = learnable()
    X, Y = data.features * [1, 1, 1, 1, 50, 1], data.labels.toarray()
    X[40:] += 3
    scaled = (X - X[:40].mean(axis=0)) / X[:40].std(axis=0, ddof=1)
    by_hand = ms.MulanClassifier("BR").fit(scaled[:40], Y[:40]).predict_proba(scaled[40:])
    fold = [(np.arange(40), np.arange(40, 60))]
    result = ms.cross_validate(ms.load(X, Y), "BR filter=Standardize", fold, predictions=True)
    np.testing.assert_allclose(result.predictions["confidences"], by_hand, atol=1e-9)


@pytest.mark.parametrize("select_by", ["br_max", "br_mean", "lp", "copy"])
def test_the_features_with_the_most_information_are_kept(select_by):
    random = np.random.default_rng(0)
    Y = random.random((200, 3)) < [0.5, 0.3, 0.6]
    Y[~Y.any(axis=1), 2] = True
    noisy = Y[:, np.arange(12) % 3] ^ (random.random((200, 12)) < random.uniform(0, 0.5, 12))
    X = pd.DataFrame(noisy, columns=list("abcdefghijkl")).astype(str).astype("category")

    def gain(name):
        of_labels = [mutual_info_score(X[name], label) for label in Y.T]
        shares = Y / Y.sum(axis=1, keepdims=True)
        copies = pd.DataFrame(shares).groupby(X[name].to_numpy()).sum().to_numpy()
        joint = copies / copies.sum()
        apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        return {
            "br_max": max(of_labels),
            "br_mean": np.mean(of_labels),
            "lp": mutual_info_score(X[name], Y @ [1, 2, 4]),
            "copy": (joint * np.log(np.maximum(joint, 1e-300) / apart)).sum(),
        }[select_by]

    best = sorted(X, key=gain, reverse=True)[:5]
    model = ms.MulanClassifier("BR base=J48", top_features=5, select_by=select_by).fit(X, Y)
    assert model.as_text().splitlines()[0].endswith(": " + ", ".join(best))
    by_hand = ms.MulanClassifier("BR base=J48").fit(X[sorted(best)], Y)
    assert (model.predict_proba(X) == by_hand.predict_proba(X)).all()


def test_labels_between_the_features_do_not_shift_the_selection(tmp_path):
    rows = [f"{n % 2},{n % 3},{n // 2 % 2},{n % 2},{n % 5}" for n in range(40)]
    header = "@relation r\n@attribute a {0,1}\n@attribute x real\n@attribute b {0,1}\n"
    header += "@attribute like_a real\n@attribute y real\n@data\n"
    (tmp_path / "r.arff").write_text(header + "\n".join(rows))
    data = ms.load(tmp_path / "r.arff", ["a", "b"])
    text = ms.MulanClassifier("BR base=J48 top_features=1").fit(data).as_text()
    assert text.splitlines()[0].endswith(": like_a")


def test_selection_among_pure_noise_scores_at_chance():
    def area(features, Y, learner):
        frame = pd.DataFrame(features).astype("category").add_prefix("f")
        result = ms.cross_validate(ms.load(frame, Y), learner, 2, measures=["micro_auc"])
        return result.scores["micro_auc"].mean()

    honest, leaky = [], []
    for seed in range(4):
        random = np.random.default_rng(seed)
        X, Y = random.integers(2, size=(100, 200)), random.integers(2, size=(100, 2))
        by_all_rows = np.argsort(-np.abs(np.corrcoef(X.T, Y.T)[:-2, -2:]).max(axis=1))[:20]
        leaky.append(area(X[:, by_all_rows], Y, "BR"))
        honest.append(area(X, Y, "BR top_features=20"))
    assert np.mean(leaky) > 0.65
    assert np.mean(honest) == pytest.approx(0.5, abs=0.05)


def test_both_can_be_tuned():
    text = "BR top_features=1|0 filter='Remove -R 1-4'|AllFilter tune_folds=2"
    model = ms.MulanClassifier(text).fit(learnable(rows=100))
    assert model.best_params_ == {"top_features": "0", "filter": "AllFilter"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("filter=Randomize", "works on rows"),
        ("filter='MultiFilter -F weka.filters.unsupervised.instance.Resample'", "works on rows"),
        ("filter=weka.filters.supervised.attribute.Discretize", "needs a single class"),
        ("filter=Nothing", "no filter 'Nothing'"),
        ("filter=weka.classifiers.trees.J48", "not a Weka filter"),
        ("filter='Standardize -X'", "Illegal options"),
        ("top_features=-1", "whole number"),
        ("select_by=lp", "needs top_features"),
    ],
)
def test_a_bad_option_names_the_cause(options, message):
    with pytest.raises(ms.InputError, match=message):
        ms.Learner(f"BR {options}").build(0, 4)


def test_text_that_passes_the_filter_is_refused(tmp_path):
    with pytest.raises(ms.JavaError, match="still text"):
        ms.MulanClassifier("CC filter=Standardize").fit(write_notes(tmp_path / "a.arff", 9, 0))
