"""A Mulan learner with its options, checked, in a form that can travel to another process."""

import math
import re
import shlex
from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.bridge.mulan_learners import CLASSIFIER_OPTIONS, LEARNERS
from mlstrat_weka.bridge.objects import CLASSIFIER, Serialized, new_classifier
from mlstrat_weka.errors import InputError

_JAVA_INTS = 2**31


class Learner:
    """One of Mulan's learners.

    ``Learner("RAkEL", "J48 -C 0.1", subset=4)`` and ``Learner("RAkEL subset=4 base='J48 -C 0.1'")``
    are the same. Objects are copied at once, and never trained or changed.

    Args:
        name: str or Java object, default "BR". A name with any options, or an untrained
            ``MultiLabelLearner`` built with JPype.
        base: str, Classifier or None, default None. A Weka class with its options, or a
            python-weka-wrapper3 ``Classifier``. None leaves the learner's default.
        **options: The learner's options, which override those in ``name``.
    """

    def __init__(self, name: object = "BR", base: object = None, **options: object) -> None:
        if base is not None:
            options["base"] = base
        self._options: dict[str, Any] = {}
        self._kind: str | Serialized
        self._wants_base = False
        if isinstance(name, str):
            self._kind, written = _parse(name)
            self._options = _with_defaults(self._kind, written | options)
            self._wants_base = "base" in self._options and "base" not in written | options
        elif options:
            raise InputError(f"a learner object takes no options, and got {', '.join(options)}")
        else:
            self._kind = Serialized.of(name, "mulan.classifier.MultiLabelLearner")

    @property
    def description(self) -> str:
        """The name and every option, defaults too. Equal descriptions mean equal learners."""
        return self._text(self._options)

    def __str__(self) -> str:
        """The name, and the options that differ from the defaults."""
        defaults = _with_defaults(self._kind, {}) if isinstance(self._kind, str) else {}
        return self._text({k: v for k, v in self._options.items() if v != defaults[k]})

    def __repr__(self) -> str:
        return f"Learner({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Learner) and self.description == other.description

    def __hash__(self) -> int:
        return hash(self.description)

    def _text(self, options: dict[str, Any]) -> str:
        words = (f"{name}={shlex.quote(str(value))}" for name, value in options.items())
        return " ".join([str(self._kind), *words])

    def _build(self, seed: int, n_labels: int) -> Any:
        """A new, untrained Java learner."""
        with java("mlstrat.bridge.Transcript")(), java_errors(f"cannot make {self}", InputError):
            if isinstance(self._kind, Serialized):
                return self._kind.copy()
            recipe = LEARNERS[self._kind]
            settings: dict[str, Any] = self._options | {
                "seed": int(seed) % _JAVA_INTS,
                "labels": n_labels,
            }
            for name, default in recipe.options.items():
                if name in CLASSIFIER_OPTIONS:
                    settings[name] = new_classifier(settings[name])
                elif isinstance(default, dict):
                    settings[name] = default[settings[name]]
            return recipe.build(SimpleNamespace(**settings))


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    try:
        name, *words = shlex.split(text) or [""]
    except ValueError as error:
        raise InputError(f"cannot read the learner {text!r}: {error}") from None
    # ML-kNN, BP-MLL and AdaBoost.MH are written in many ways.
    kind = {known.lower(): known for known in LEARNERS}.get(re.sub(r"[-._]", "", name.lower()))
    if kind is None:
        raise InputError(f"unknown learner {name!r}. The learners are: {', '.join(LEARNERS)}")
    for word in words:
        if "=" not in word:
            raise InputError(
                f"cannot read {word!r} in the learner {text!r}: write options as name=value, "
                "and quote a value that has spaces"
            )
    return kind, dict(word.split("=", 1) for word in words)


def _with_defaults(kind: str, given: dict[str, object]) -> dict[str, Any]:
    defaults = LEARNERS[kind].options
    for name in given:
        if name not in defaults:
            known = ", ".join(defaults) or "none"
            raise InputError(f"{kind} has no option {name!r}. Its options: {known}")
    options = {
        name: next(iter(default)) if isinstance(default, dict) else default
        for name, default in defaults.items()
    }
    for name, value in given.items():
        options[name] = _checked(f"{kind}'s {name}", name, value, defaults[name])
    return options


def _checked(title: str, name: str, value: object, default: object) -> object:
    """The value in the type of its default. From a command line it arrives as text."""
    text = str(value).strip()
    if name in CLASSIFIER_OPTIONS:
        if not isinstance(value, str):
            return Serialized.of(value, CLASSIFIER)
        if text:
            return text
        expected = "a Weka class with its options"
    elif isinstance(default, dict):
        if text.lower() in default:
            return text.lower()
        expected = f"one of {', '.join(default)}"
    elif isinstance(default, bool):
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        expected = "true or false"
    elif isinstance(default, int):
        least = min(default, 1)  # A default of 0 leaves the number to Mulan.
        if re.fullmatch(r"[0-9]{1,9}", text) and int(text) >= least:
            return int(text)
        expected = f"a whole number from {least}"
    else:
        most = {"threshold": 1, "percent": 100}.get(name, math.inf)
        if re.fullmatch(r"[0-9]*\.?[0-9]+(e[-+]?[0-9]{1,2})?", text) and float(text) <= most:
            return float(text)
        expected = "a number from 0" + (f" to {most}" if most < math.inf else "")
    raise InputError(f"{title} must be {expected}, not {value!r}")
