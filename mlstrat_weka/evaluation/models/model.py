"""A trained learner that outlives its JVM, and its file.

The file is a zip archive. ``model.json`` has the format version, the learner's description and the
attributes, and ``learner.ser`` has the learner as Java serialises it. Version 2 adds the
model of a scikit-learn estimator, which has ``estimator.pickle`` instead.
"""

import io
import json
import zipfile
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from mlstrat_weka.bridge.jars import library_versions
from mlstrat_weka.bridge.learners import Learner
from mlstrat_weka.bridge.measures import Predictions
from mlstrat_weka.bridge.training import (
    as_text,
    deserialize,
    predict,
    refuse_text,
    serialize,
    train,
)
from mlstrat_weka.data.table import Attribute, Table
from mlstrat_weka.errors import InputError
from mlstrat_weka.evaluation.folds import Rows
from mlstrat_weka.evaluation.header import empty_table, header_of
from mlstrat_weka.evaluation.learning.choice import AnyLearner
from mlstrat_weka.evaluation.learning.sklearn_learner import SklearnLearner
from mlstrat_weka.evaluation.learning.tuning import Tuned, settled
from mlstrat_weka.evaluation.models.label_values import Pairs
from mlstrat_weka.evaluation.models.new_rows import conform
from mlstrat_weka.evaluation.models.python_model import predict_with, trained_content
from mlstrat_weka.evaluation.running.runner import run_job
from mlstrat_weka.evaluation.suspect_features import require_finite
from mlstrat_weka.pickling import call

FORMAT_VERSION = 2
_IN_JAVA, _IN_PYTHON = "learner.ser", "estimator.pickle"


@dataclass(frozen=True, eq=False)
class Model:
    """Each prediction starts from ``content``, so it depends on no earlier one.

    Some learners draw random numbers while they predict.
    """

    learner: str
    seed: int
    header: Table
    content: bytes = field(repr=False)
    versions: dict[str, str]
    trusted: bool = True
    label_values: Pairs | None = None
    """What an estimator predicts in place of 0 and 1."""
    is_in_python: bool = False

    @property
    def label_names(self) -> list[str]:
        return [self.header.attributes[column].name for column in self.header.label_columns]

    def predict(self, table: Table, by_name: bool = True) -> Predictions:
        if not len(table.weights):
            raise InputError("there are no rows to predict")
        rows = conform(table, self.header, by_name)
        if self.is_in_python:
            return predict_with(self.content, rows)
        predictions: Predictions = run_job(_Predicting(self.learner, self), rows)
        return predictions

    def as_text(self) -> str:
        if self.is_in_python:
            raise InputError("a model of a scikit-learn estimator has no readable form")
        return str(run_job(_Printing(self.learner, self), self.header))

    def to_bytes(self) -> bytes:
        # A Java model keeps the first version, so that earlier releases open it where they can.
        version, member = (2, _IN_PYTHON) if self.is_in_python else (1, _IN_JAVA)
        about = {
            "format_version": version,
            "learner": self.learner,
            "seed": self.seed,
            "versions": self.versions,
            "attributes": [asdict(attribute) for attribute in self.header.attributes],
            "label_columns": self.header.label_columns,
            "label_parents": self.header.label_parents,
        }
        if self.label_values:
            about["label_values"] = self.label_values
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in (("model.json", json.dumps(about)), (member, self.content)):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        return packed.getvalue()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the file's form, which later releases read."""
        return call, ("from_bytes", self.to_bytes(), self.trusted)


def fit_model(
    learner: AnyLearner, table: Table, seed: int, groups: Rows | None
) -> tuple[Model, dict[str, str]]:
    """Train on all the rows. Also returns the values that tuning chose."""
    require_finite(table)
    if isinstance(learner, SklearnLearner):
        content, tuned = trained_content(learner, table, groups, seed)
        header, versions = header_of(table), library_versions()
        return Model(learner.description, seed, header, content, versions, is_in_python=True), tuned
    chosen, tuned, content = run_job(_Training(learner, seed, groups), table)
    return Model(chosen, seed, header_of(table), content, library_versions()), tuned


def read_model(path: Path, trusted: bool) -> Model:
    try:
        return from_bytes(path.read_bytes(), trusted)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def from_bytes(packed: bytes, trusted: bool) -> Model:
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            about = json.loads(archive.read("model.json"))
            is_known = about["format_version"] <= FORMAT_VERSION
            model = _unpacked(about, archive, trusted) if is_known else None
    except Exception as error:  # A changed bit may claim a password, or any other compression.
        raise InputError(
            f"this is not a model from `mlstrat train` or `save`, or it is damaged ({error})"
        ) from None
    if model is None:
        raise InputError(
            f"the model has format version {about['format_version']}, and this release reads up "
            f"to {FORMAT_VERSION}; upgrade mlstrat-weka"
        )
    if model.is_in_python and not trusted:
        raise InputError(
            "the model holds a pickle, which can run any code. If you made the file or trust its "
            "maker, load it with --trust (trust=True in Python)"
        )
    return model


def _unpacked(about: dict[str, Any], archive: zipfile.ZipFile, trusted: bool) -> Model:
    attributes = tuple(
        replace(Attribute(**one), values=tuple(one["values"])) for one in about["attributes"]
    )
    is_in_python = _IN_PYTHON in archive.namelist()
    return Model(
        learner=about["learner"],
        seed=about["seed"],
        header=empty_table(attributes, tuple(about["label_columns"]), about["label_parents"]),
        content=archive.read(_IN_PYTHON if is_in_python else _IN_JAVA),
        versions=about["versions"],
        trusted=trusted,
        label_values=about.get("label_values"),
        is_in_python=is_in_python,
    )


@dataclass(frozen=True)
class _Training:
    learner: Learner | Tuned
    seed: int
    groups: Rows | None

    def run(self, table: Table) -> tuple[str, dict[str, str], bytes]:
        rows = np.arange(len(table.weights))
        learner, tuned = settled(self.learner, table, rows, self.groups, self.seed, None)
        if learner.name != "BR" and not learner.has_filter:
            refuse_text(table, f"a model of {learner}")
        return learner.description, tuned, serialize(train(learner, table, rows, self.seed))


@dataclass(frozen=True)
class _Predicting:
    learner: str
    model: Model

    def run(self, table: Table) -> Predictions:
        trained = deserialize(self.learner, self.model.content, self.model.trusted)
        return predict(trained, table, np.arange(len(table.weights)))


@dataclass(frozen=True)
class _Printing:
    learner: str
    model: Model

    def run(self, table: Table) -> str:
        trained = deserialize(self.learner, self.model.content, self.model.trusted)
        return as_text(trained, self.model.label_names)
