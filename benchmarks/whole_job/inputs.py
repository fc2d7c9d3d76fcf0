"""Generated data in each form. A form is made when it is first asked for."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file

import mlstrat_weka as ms

_TALLER = 7
"""Jobs on a few columns in memory get this many times the table's rows."""


class Cost(NamedTuple):
    seconds: float
    peak: float | None = None


class Inputs:
    """A table whose labels can be learnt from its features. A twentieth of its rows repeat."""

    def __init__(self, folder, n_rows, n_features, n_labels, decimals):
        folder.mkdir()
        self.folder, self.n_rows, self.n_labels = folder, n_rows, n_labels
        rng = self._rng = np.random.default_rng(n_rows)
        X = rng.normal(size=(n_rows, n_features))
        if decimals is None:
            X[:, ::2] = X[:, ::2].round(4)
        else:
            X = X.round(decimals)
        X[::20] = X[1::20][: len(X[::20])]
        signal = X[:, rng.integers(n_features, size=n_labels)]
        noise = rng.normal(size=signal.shape)
        self.X, self.Y = X, (signal + noise > np.linspace(0.5, 3, n_labels)).astype(int)
        features, labels = pd.DataFrame(X).add_prefix("x"), pd.DataFrame(self.Y).add_prefix("y")
        self.frame = pd.concat([features, labels], axis=1)

    def load(self, path):
        return ms.load(path, -self.n_labels)

    @cached_property
    def csv(self):
        self.frame.to_csv(self.folder / "table.csv", index=False)
        return self.folder / "table.csv"

    @cached_property
    def untidy_csv(self):
        """With a column of quoted texts, gaps among the numbers, and Windows' line endings."""
        frame = self.frame.mask((self._rng.random(self.frame.shape) < 0.02) & self._is_feature)
        frame.insert(0, "place", self._rng.choice(["Paris, TX", 'the "Hub"', "Århus"], self.n_rows))
        frame.to_csv(self.folder / "untidy.csv", index=False, lineterminator="\r\n")
        return self.folder / "untidy.csv"

    @property
    def _is_feature(self):
        return np.arange(self.frame.shape[1]) < self.X.shape[1]

    @cached_property
    def parquet(self):
        self.frame.to_parquet(self.folder / "table.parquet")
        return self.folder / "table.parquet"

    @cached_property
    def json_lines(self):
        self.frame.to_json(self.folder / "table.jsonl", orient="records", lines=True)
        return self.folder / "table.jsonl"

    @cached_property
    def arff(self):
        lines = ["@relation table"]
        lines += [f"@attribute {name} numeric" for name in self.frame.columns[self._is_feature]]
        lines += [f"@attribute {name} {{0,1}}" for name in self.frame.columns[~self._is_feature]]
        rows = self.csv.read_text().partition("\n")[2]
        (self.folder / "table.arff").write_text("\n".join([*lines, "@data", rows]))
        return self.folder / "table.arff"

    @cached_property
    def libsvm(self):
        path = str(self.folder / "table.svm")
        dump_svmlight_file(self.X * (self.X > 1), self.Y, path, multilabel=True)
        return path

    @cached_property
    def data(self):
        return ms.load(self.X, self.Y)

    @cached_property
    def split(self):
        return ms.stratify(self.Y, 5)

    @cached_property
    def tall_array(self):
        """Of flags, counts and measurements."""
        shape = _TALLER * self.n_rows, 10
        kinds = [
            self._rng.random(shape) < 0.1,
            self._rng.poisson(2, shape),
            self._rng.random(shape),
        ]
        return np.hstack(kinds)[self._rng.integers(shape[0], size=shape[0])]

    @cached_property
    def tall_frame(self):
        return pd.DataFrame(self.tall_array)

    @cached_property
    def tags(self):
        lengths = self._rng.integers(1, 6, _TALLER * self.n_rows)
        drawn = self._rng.zipf(1.5, (len(lengths), 5)) % 300
        rows = zip(drawn.tolist(), lengths.tolist(), strict=True)
        return [[f"tag{tag}" for tag in dict.fromkeys(row[:length])] for row, length in rows]

    @cached_property
    def joined_tags(self):
        return pd.Series(["|".join(row) for row in self.tags])

    @cached_property
    def texts(self):
        numbers = self._rng.integers(10 * self.n_rows, size=_TALLER * self.n_rows)
        return [f"Review {number} says that it is good" for number in numbers.tolist()]

    @cached_property
    def text_frame(self):
        return pd.DataFrame({"text": self.texts})
