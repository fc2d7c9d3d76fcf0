"""Finished tasks on disk, one JSON file each, named by all that decides their numbers."""

import hashlib
import json
import math
import uuid
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlstrat_weka._text import to_json
from mlstrat_weka.bridge.measures import MEASURES, OUTPUTS, Predictions
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.study.corrections import CORRECTIONS, is_outdated

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Identity:
    """Two tasks with one identity give the same numbers.

    It names the rows and not the method that chose them, since a release may improve a method.
    """

    data: str
    train: str
    test: str
    learner: str
    measures: tuple[str, ...]
    """Each name, followed by the revision of its definition if that is not the first."""
    seed: int

    @classmethod
    def of(cls, task: Task, data_digest: str, learner: str = "") -> "Identity":
        train, test = rows_digest(task.train), rows_digest(task.test)
        measures = tuple(
            name if MEASURES[name].revision == 1 else f"{name}:{MEASURES[name].revision}"
            for name in task.measures
        )
        return cls(
            data_digest, train, test, learner or task.learner.description, measures, task.seed
        )

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class StoredTask:
    scores: dict[str, float]
    undefined_labels: int
    left_out: dict[str, str]
    seconds: float
    versions: dict[str, str]
    details: dict[str, Any] = field(default_factory=dict)
    """The times, the tuned values as text, and ``crisp``, as far as they are known."""


@dataclass(frozen=True)
class Store:
    folder: Path

    def read(self, identity: Identity, with_predictions: bool = False) -> StoredTask | None:
        """The stored result, or None if the task has to run."""
        path = self._path(identity)
        if not path.exists() or (with_predictions and self.predictions(identity) is None):
            return None
        try:
            stored = json.loads(path.read_bytes())
            newer = stored["format_version"] > FORMAT_VERSION
            if not newer:
                result = stored["result"]
                scores = {
                    name: math.nan if score is None else float(score)
                    for name, score in result.pop("scores").items()
                }
                details = dict(stored.get("details", _guessed(scores)))
                record = StoredTask(scores=scores, **result, details=details)
                release = record.versions.get("mlstrat-weka")
                outdated = is_outdated(identity.learner, stored.get("corrections"), release)
                return None if outdated else record
        except (ValueError, KeyError, TypeError, AttributeError):
            _warn_of_damage(path)
            return None
        raise InputError(
            f"{path} has format version {stored['format_version']}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade mlstrat-weka"
        )

    def predictions(self, identity: Identity) -> Predictions | None:
        """The task's predictions for its test rows, if they were kept."""
        path = self._path(identity).with_suffix(".npz")
        if not path.exists():
            return None
        try:
            with path.open("rb") as file, np.load(file) as arrays:
                return {output: arrays[output] for output in OUTPUTS if output in arrays}
        except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
            _warn_of_damage(path)
            return None

    def write(
        self, identity: Identity, record: StoredTask, predictions: Predictions | None = None
    ) -> None:
        """Store a result whole or not at all, even if the process is killed meanwhile."""
        stored = {
            "format_version": FORMAT_VERSION,
            "corrections": len(CORRECTIONS),
            "task": asdict(identity),
            "result": (result := asdict(record)),
            "details": result.pop("details"),
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = self.folder / f"{uuid.uuid4().hex}.part"
        if predictions:
            with unfinished.open("wb") as file:
                np.savez_compressed(file, **predictions)  # type: ignore[arg-type]
            unfinished.replace(self._path(identity).with_suffix(".npz"))
        else:  # Any that are there belong to the result that this one replaces.
            self._path(identity).with_suffix(".npz").unlink(missing_ok=True)
        unfinished.write_text(to_json(stored) + "\n", encoding="utf-8")
        unfinished.replace(self._path(identity))

    def _path(self, identity: Identity) -> Path:
        return self.folder / f"{identity.key}.json"


def _guessed(scores: dict[str, float]) -> dict[str, Any]:
    """The details of a task of 0.2.0. Crisp confidences give the ROC curve a single corner."""
    recall, specificity, area = (
        scores.get(f"micro_{name}", math.nan) for name in ("recall", "specificity", "auc")
    )
    return {"crisp": area < 1 and math.isclose(area, (recall + specificity) / 2)}


def _warn_of_damage(path: Path) -> None:
    warn(f"{path} is damaged, so its task runs again", InputWarning)


def rows_digest(rows: ArrayLike) -> str:
    return hashlib.sha256(np.asarray(rows, dtype="<i8").tobytes()).hexdigest()
