"""Stratified sampling of multi-label data, for Python, Mulan, Weka and MEKA."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlstrat_weka._version import __version__

# Imported on first use: scikit-learn, pandas and the JVM bridge each cost a second or more.
_HOMES = {
    "InputError": "errors",
    "JavaError": "errors",
    "RareLabelWarning": "errors",
    "Quality": "quality",
    "describe": "statistics",
    "load": "formats.loading",
    "Dataset": "formats.dataset",
    "Split": "split",
    "sample": "split",
    "stratify": "split",
    "MultilabelStratifiedKFold": "sklearn",
    "MultilabelStratifiedShuffleSplit": "sklearn",
    "RepeatedMultilabelStratifiedKFold": "sklearn",
    "train_test_split": "sklearn",
    "start_jvm": "bridge.jvm",
    "mulan_folds": "bridge.instances",
    "mulan_parts": "bridge.instances",
    "weka_folds": "bridge.instances",
    "weka_parts": "bridge.instances",
    "Learner": "bridge.learners",
    "cross_validate": "evaluation.cross_validation",
}
__all__ = ["__version__", *_HOMES]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted(__all__)
