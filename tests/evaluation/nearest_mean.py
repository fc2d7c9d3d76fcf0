"""The estimator in ``model-version-2.model``. It needs no release of scikit-learn to be read."""

import numpy as np


class NearestMean:
    """Predicts a label for the rows that are nearer to its positives' mean than to the others'."""

    def get_params(self, deep=True):
        return {}

    def set_params(self):
        return self

    def fit(self, X, Y):
        self.means = [[X[has == side].mean(axis=0).tolist() for side in (0, 1)] for has in Y.T]
        return self

    def predict(self, X):
        return np.linalg.norm(X[:, None, None] - self.means, axis=3).argmin(axis=2)
