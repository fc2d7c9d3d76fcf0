"""Finished tasks on disk, one JSON file each, named by all that decides their numbers."""

import hashlib
import json
import math
import shutil
import uuid
import zipfile
import zlib
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlstrat_weka._text import to_json
from mlstrat_weka.bridge.measures import OUTPUTS, Convention, Predictions, measure_named
from mlstrat_weka.errors import InputError, InputWarning, warn
from mlstrat_weka.evaluation.running.task import Task
from mlstrat_weka.study.corrections import CORRECTIONS, is_outdated, warn_of_convention

FORMAT_VERSION = 1

_OUTSIDE_CODE = "outside-code"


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
    convention: Convention
    has_outside_code: bool
    """Whether the learner has code that we do not ship, which may change under the same name."""

    @classmethod
    def of(cls, task: Task, data_digest: str, learner: str = "") -> "Identity":
        measures = []
        for name in task.measures:
            revision = measure_named(name).revision
            measures.append(name if revision == 1 else f"{name}:{revision}")
        return cls(
            data_digest,
            rows_digest(task.train),
            rows_digest(task.test),
            learner or task.learner.description,
            tuple(measures),
            task.seed,
            task.convention,
            task.learner.has_outside_code,
        )

    @property
    def key(self) -> str:
        fields = asdict(self)
        del fields["has_outside_code"]  # It chooses the folder.
        if self.convention == "mulan":  # Up to 0.3.0 every task had it, and no key named it.
            del fields["convention"]
        return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class StoredTask:
    scores: dict[str, float]
    undefined_labels: int
    left_out: dict[str, str]
    seconds: float
    versions: dict[str, str]
    details: dict[str, Any] = field(default_factory=dict)
    """The times, and the tuned values as text, as far as they are known."""


class Store:
    """``resume`` says that outside code is unchanged since the last run that had any."""

    def __init__(self, folder: Path, resume: bool = False) -> None:
        self.folder = folder
        self._trusts_outside_code = resume

    def read(self, identity: Identity, with_predictions: bool = False) -> StoredTask | None:
        """The stored result, or None if the task has to run."""
        path = self._path(identity)
        if not path.exists():
            self._tell_of_earlier_convention(identity)
            return None
        if self.needs_resume(identity):
            return None
        if with_predictions and self.predictions(identity) is None:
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
                details = dict(stored.get("details", {}))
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

    def needs_resume(self, identity: Identity) -> bool:
        """Whether the task is stored, but its code may have changed since."""
        is_doubted = identity.has_outside_code and not self._trusts_outside_code
        return is_doubted and self._path(identity).exists()

    def drop_doubted(self) -> None:
        """Call it when a task of outside code has ended, and before storing that task.

        Otherwise a run that resumes this one would mix the results of two versions of the code.
        Until then, the user can still stop this run and resume the earlier one.
        """
        if not self._trusts_outside_code and (self.folder / _OUTSIDE_CODE).exists():
            shutil.rmtree(self.folder / _OUTSIDE_CODE)
        self._trusts_outside_code = True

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
        result = asdict(record)
        details = result.pop("details")
        stored = {
            "format_version": FORMAT_VERSION,
            "corrections": len(CORRECTIONS),
            "task": asdict(identity),
            "result": result,
            "details": details,
        }
        self._path(identity).parent.mkdir(parents=True, exist_ok=True)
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
        if identity.has_outside_code:
            return self.folder / _OUTSIDE_CODE / f"{identity.key}.json"
        return self.folder / f"{identity.key}.json"

    def _tell_of_earlier_convention(self, identity: Identity) -> None:
        path = self._path(replace(identity, convention="mulan"))
        with suppress(OSError, ValueError, LookupError, TypeError):
            if "convention" not in json.loads(path.read_bytes())["task"]:
                warn_of_convention()


def _warn_of_damage(path: Path) -> None:
    warn(f"{path} is damaged, so its task runs again", InputWarning)


def rows_digest(rows: ArrayLike) -> str:
    return hashlib.sha256(np.asarray(rows, dtype="<i8").tobytes()).hexdigest()
