"""How a learner is described: its options, and how Java builds it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.objects import LOGISTIC

BASE = {"base": LOGISTIC}


@dataclass(frozen=True)
class Recipe:
    build: Callable[[SimpleNamespace], Any]
    """Gets the options, with learners built and choices looked up, ``seed`` and ``labels``."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Defaults. A dictionary lists choices, the default first, each with its name in Java."""


def new(name: str, *arguments: Any, **properties: Any) -> Any:
    """An object of ``mulan.classifier``, with its setters called."""
    made = java(f"mulan.classifier.{name}")(*arguments)
    for setter, value in properties.items():
        getattr(made, f"set{setter}")(value)
    return made


def constant(enum: str, name: str) -> Any:
    return java(f"mulan.{enum}").valueOf(name)
