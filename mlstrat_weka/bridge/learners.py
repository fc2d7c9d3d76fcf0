"""A learner of Mulan or MEKA with its options, in a form that can travel to another process."""

import math
import re
import shlex
from itertools import product
from types import SimpleNamespace
from typing import Any

from mlstrat_weka.bridge.jars import is_shipped
from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.bridge.meka_learners import (
    DEFAULT_BASES,
    LEFT_OUT,
    MEKA_LEARNERS,
    NEEDS_PCUT,
    OUR_OPTIONS,
    build_meka,
    read_flags,
)
from mlstrat_weka.bridge.mulan_learners import CLASSIFIER_OPTIONS, LEARNER_OPTION, LEARNERS
from mlstrat_weka.bridge.objects import CLASSIFIER, Serialized, new_classifier
from mlstrat_weka.bridge.own_learners import (
    MULAN_LEARNER,
    build_own,
    is_on_users_classpath,
    properties_of,
)
from mlstrat_weka.bridge.preprocessing import PREPROCESSING, with_preprocessing
from mlstrat_weka.errors import InputError
from mlstrat_weka.pickling import State, Stored

_JAVA_INTS = 2**31
_ASSIGNMENT = re.compile(r"[A-Za-z][\w-]*=")
_QUOTED = r"""'[^']*'|"[^"]*\""""
# Within quotes a bar may be part of a base's own option, unless it parts numbers or follows name=.
_INNER_CHOICES = re.compile(r"((?<==)[\w.]+(?:\|[\w.]+)+|(?<= )[\d.e-]+(?:\|[\d.e-]+)+)")
_PCUT = "pcut"
_AS_BEFORE_VERSION_2: dict[object, tuple[str, dict[str, object]]] = {
    "AdaBoostMH": ("IncludeLabels", {"base": "AdaBoostM1"}),
    "BPMLL": ("BPMLL", {"centre": False}),
    "MLPP": ("MLPP", {"standardize": False}),
    "meka.BPNN": ("meka.BPNN", {"normalize": False}),
    "meka.DBPNN": ("meka.DBPNN", {"normalize": False}),
    "meka.DeepML": ("meka.DeepML", {"normalize": False}),
    "meka.PSUpdateable": ("meka.PSUpdateable", {"I": 1000}),
    "meka.RAkEL": ("meka.RAkEL", {"M": 10}),
}
_COMMON_OPTIONS = {"threshold": 0.5, **PREPROCESSING}
# A class in a package. meka.XYZ is a mistyped name of one of MEKA's learners.
_IN_A_PACKAGE = re.compile(r"(?!meka\.\w+$)[a-z]\w*(\.[A-Za-z_][\w$]*)+")
# A word that starts with a capital or has a dot before a letter, and is no flag or number.
_CLASS_NAME = re.compile(r"(?<![\w$.-])(?:[A-Z][\w$]+(?![\w$.])|[\w$]*(?:\.[A-Za-z_][\w$]*)+)")


class Learner(Stored):
    """One of Mulan's or MEKA's learners, or a Java class of your own.

    ``Learner("RAkEL", "J48 -C 0.1", subset=4)`` and ``Learner("RAkEL subset=4 base='J48 -C 0.1'")``
    are the same. So are ``Learner("meka.RAkEL", "SMO", k=4)`` and
    ``Learner("meka.RAkEL -k 4 -W SMO")``. Objects are copied at once, and never trained or changed.

    Parameters
    ----------
    name : str, Learner or Java object, default "BR"
        A name with any options, or an untrained ``MultiLabelLearner`` built with JPype. The name
        may be that of any ``MultiLabelLearner`` or MEKA classifier on the class path, as in
        ``"my.Learner k=5"``. Its options are then its bean properties.
    base : str, Classifier or None, default None
        A Weka class with its options, or a python-weka-wrapper3 ``Classifier``. None leaves the
        learner's default.
    **options
        The learner's options, which override those in ``name``. Every learner that gives
        confidences takes ``threshold``, the least confidence of a predicted label. ``"pcut"`` sets
        it so that the training rows get as many labels as they have. Every learner also takes
        ``filter``, a Weka filter for the features, and ``top_features``, the number of features to
        keep, with ``select_by``. Both are fitted to the training rows alone.

    Raises
    ------
    InputError
        If the name is unknown, or an option of one of Mulan's learners is unknown or out of range.
        The options of other learners are checked when they are trained.
    """

    _version = 2

    def __init__(self, name: object = "BR", base: object = None, **options: object) -> None:
        if base is not None:
            options["base"] = base
        self._kind: str | Serialized
        if isinstance(name, str):
            self._kind, written = _parse(name)
        elif isinstance(name, Learner):
            self._kind, written = name._kind, name._options
        else:
            self._kind, written = Serialized.of(name, MULAN_LEARNER), {}
        given = written | options
        self._options: dict[str, Any] = _with_defaults(self._kind, given)
        takes_base = "base" in self._options or DEFAULT_BASES.get(self.name) is not None
        self._wants_base = takes_base and "base" not in given

    @property
    def description(self) -> str:
        """The name and every option, defaults too. Equal descriptions mean equal learners."""
        full = {k: v.description if isinstance(v, Learner) else v for k, v in self._options.items()}
        # Descriptions key stored tasks. Only BR had this option when the first were stored, and it
        # changes no prediction.
        if self.name in LEARNERS and self.name != "BR" and full.get("fast") is True:
            del full["fast"]
        return _text(self._kind, full)

    @property
    def name(self) -> str:
        return str(self._kind)

    @property
    def base(self) -> str | None:
        """The base classifier, with its options, also if it is the default. None if it has none."""
        if LEARNER_OPTION in self._options and self.name in LEARNERS:
            inner: Learner = self._options[LEARNER_OPTION]
            return inner.base
        base = _title(self._options.get("base", DEFAULT_BASES.get(self.name)))
        chain = []
        while base is not None:
            chain.append(re.sub(r"(weka|(?<=meka\.))\.?classifiers\.([a-z]+\.)+", "", str(base)))
            base = DEFAULT_BASES.get(chain[-1].split()[0]) if " -W " not in chain[-1] else None
        return " over ".join(chain) or None

    @property
    def wants_base(self) -> bool:
        return self._wants_base

    @property
    def has_filter(self) -> bool:
        return "filter" in self._options

    @property
    def has_outside_code(self) -> bool:
        # Whether it may run code that we do not ship, which can change while the description stays
        # the same. A Java object may hold anything, and a doubtful word counts as a class.
        if not is_built_in(self.name):
            return True
        return any(map(_has_outside_code, self._options.values()))

    def __str__(self) -> str:
        """The name, and the options that differ from the defaults."""
        defaults = _with_defaults(self._kind, {})
        changed = {k: _title(v) for k, v in self._options.items() if v != defaults.get(k)}
        return _text(_title(self._kind), changed)

    def __repr__(self) -> str:
        return f"Learner({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Learner) and self.description == other.description

    def __hash__(self) -> int:
        return hash(self.description)

    @classmethod
    def _upgraded(cls, state: State, version: int) -> State:
        # A stored learner stays the one that its results came from.
        kind, added = _AS_BEFORE_VERSION_2.get(state["_kind"], (state["_kind"], {}))
        return state | {"_kind": kind, "_options": _with_defaults(kind, added | state["_options"])}

    def build(self, seed: int, n_labels: int) -> Any:
        # A new, untrained mulan.classifier.MultiLabelLearner.
        options, seed = dict(self._options), int(seed) % _JAVA_INTS
        with java("mlstrat.bridge.Transcript")(), java_errors(f"cannot make {self}", InputError):
            common = _take_common_options(self._kind, options)
            if isinstance(self._kind, Serialized):
                built = self._kind.copy()
            elif self._kind in MEKA_LEARNERS:
                built = build_meka(self._kind, options, seed, n_labels)
            elif self._kind in LEARNERS:
                built = _build_mulan(self._kind, options, seed, n_labels)
            else:
                built = build_own(
                    self._kind, options, seed, lambda text: Learner(text).build(seed, n_labels)
                )
            built = with_preprocessing(built, common)
        threshold = common.get("threshold")
        if threshold == _PCUT or (threshold is None and NEEDS_PCUT.search(self.description)):
            return java("mlstrat.bridge.ProportionCut")(built)
        if threshold is None:
            return built
        return java("mlstrat.bridge.Thresholded")(built, threshold)


def is_built_in(name: str) -> bool:
    """Whether a learner's name is one from our tables, Mulan's or MEKA's."""
    return name in LEARNERS or name in MEKA_LEARNERS


def is_class_name(name: object) -> bool:
    """Whether a learner's name is that of a Java class, and not one from our tables."""
    if not isinstance(name, str) or is_built_in(name):
        return False
    return "#" not in name  # A Java object's name ends with a digest.


def _take_common_options(kind: str | Serialized, options: dict[str, Any]) -> dict[str, Any]:
    """Remove and return those that a wrapper applies. A learner keeps its own of such a name."""
    defaults = _defaults(kind)
    own = properties_of(str(kind)) if is_class_name(kind) else list(defaults)
    common = {}
    if options.get("threshold") == _PCUT:
        common["threshold"] = options.pop("threshold")
        if "threshold" in defaults:
            options["threshold"] = defaults["threshold"]
    for name in _COMMON_OPTIONS:
        if name in options and name not in own:
            common[name] = options.pop(name)
    return common


def alternatives(text: str) -> list[tuple[dict[str, str], str]]:
    """Every learner that a text such as ``MLkNN k=5|10`` stands for: its choices, and its text."""
    words = re.findall(rf"(?:{_QUOTED}|\S)+", text)
    choices: list[list[tuple[dict[str, str], str]]] = []
    for before, word in zip(["", *words], words, strict=False):
        start = match.group() if (match := _ASSIGNMENT.match(word)) else ""
        name = start[:-1] or before.lstrip("-")
        values = _choices(word.removeprefix(start)) if name and "|" in word else []
        tuned = [({name: value}, start + shlex.quote(value)) for value in values]
        choices.append(tuned if len(tuned) > 1 else [({}, word)])
    return [
        (
            {name: value for chosen, _ in picks for name, value in chosen.items()},
            " ".join(word for _, word in picks),
        )
        for picks in product(*choices)
    ]


def _choices(written: str) -> list[str]:
    values = []
    for piece in re.findall(rf"(?:{_QUOTED}|[^|])+", written):
        value = " ".join(_words(piece))
        if " " not in value:
            values += value.split("|")
            continue
        runs = _INNER_CHOICES.split(value)
        options = (run.split("|") if place % 2 else [run] for place, run in enumerate(runs))
        values += map("".join, product(*options))
    return values


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot read the learner {text!r}: {error}") from None


def _build_mulan(kind: str, options: dict[str, Any], seed: int, n_labels: int) -> Any:
    settings = options | {"seed": seed, "labels": n_labels}
    for name, default in LEARNERS[kind].options.items():
        if name in CLASSIFIER_OPTIONS:
            settings[name] = new_classifier(options[name])
        elif name == LEARNER_OPTION:
            settings[name] = options[name].build(seed, n_labels)
        elif isinstance(default, dict):
            settings[name] = default[options[name]]
    return LEARNERS[kind].build(SimpleNamespace(**settings))


def _has_outside_code(option: object) -> bool:
    if isinstance(option, Learner):
        return option.has_outside_code
    if isinstance(option, str):
        return not all(map(is_shipped, _CLASS_NAME.findall(option)))
    return isinstance(option, Serialized)


def _text(kind: object, options: dict[str, Any]) -> str:
    words = (f"{name}={shlex.quote(str(value))}" for name, value in options.items())
    return " ".join([str(kind), *words])


def _title(value: object) -> object:
    return (value.title or value.class_name) if isinstance(value, Serialized) else value


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    name, *words = _words(text) or [""]
    kind = _kind(name)
    assigned = dict(word.split("=", 1) for word in words if _ASSIGNMENT.match(word))
    others = [word for word in words if not _ASSIGNMENT.match(word)]
    if kind in MEKA_LEARNERS:
        return kind, read_flags(kind, others) | assigned
    if others:
        raise InputError(
            f"cannot read {others[0]!r} in the learner {text!r}: write options as name=value, "
            "and quote a value that has spaces"
        )
    return kind, assigned


def _kind(name: str) -> str:
    def plain(text: str) -> str:  # ML-kNN, BP-MLL and AdaBoost.MH are written in many ways.
        return re.sub(r"[-._]|classifiers\.multilabel|\b(meta|incremental)\b", "", text.lower())

    # The user's class rank.SVM must not be taken for our RankSVM.
    if is_built_in(name) or is_on_users_classpath(name):
        return name
    for known in (*LEARNERS, *MEKA_LEARNERS):
        if plain(known) == plain(name):
            return known
    for pattern, reason in LEFT_OUT.items():
        if re.fullmatch(f"meka({pattern})", plain(name), re.IGNORECASE):
            raise InputError(f"{name} is not offered: {reason}")
    if _IN_A_PACKAGE.fullmatch(name):  # Only Java can tell whether a Weka package has it.
        return name
    listed = MEKA_LEARNERS if plain(name).startswith("meka") else [*LEARNERS, "meka.NAME"]
    raise InputError(
        f"unknown learner {name!r}. The learners are: {', '.join(listed)}, and any class on "
        "CLASSPATH by its full name"
    )


def _defaults(kind: str | Serialized) -> dict[str, Any]:
    if isinstance(kind, Serialized):
        return {}
    if kind in LEARNERS:
        return dict(LEARNERS[kind].options)
    return dict(OUR_OPTIONS.get(kind, {}))


def _with_defaults(kind: str | Serialized, given: dict[str, Any]) -> dict[str, Any]:
    defaults = _defaults(kind)
    first_choices = {k: next(iter(v)) if isinstance(v, dict) else v for k, v in defaults.items()}
    options = {}
    for name, value in (first_choices | dict(sorted(given.items()))).items():
        title = f"{_title(kind)}'s {name}"
        if name in defaults or name in _COMMON_OPTIONS:
            options[name] = _checked(title, name, value, (_COMMON_OPTIONS | defaults)[name])
        elif isinstance(kind, Serialized):
            common = ", ".join(_COMMON_OPTIONS)
            raise InputError(f"a learner object takes no options but {common}, and got {name}")
        elif kind in LEARNERS:
            known = ", ".join(defaults | _COMMON_OPTIONS)
            raise InputError(f"{kind} has no option {name!r}. Its options: {known}")
        elif name == "base" or (name == "W" and kind in MEKA_LEARNERS):
            options["base"] = _checked(title, "base", value, None)
        elif kind in MEKA_LEARNERS:  # MEKA checks its own options, when the learner is built.
            options[name] = {"true": True, "false": False}.get(str(value).lower(), str(value))
        else:
            options[name] = str(value)
    return options


def _checked(title: str, name: str, value: object, default: object) -> object:
    """The value in the type of its default. From a command line it arrives as text."""
    text = str(value).strip()
    if name == LEARNER_OPTION:
        return Learner(value)
    if name in CLASSIFIER_OPTIONS:
        if isinstance(value, Serialized):
            return value
        if not isinstance(value, str):
            return Serialized.of(value, CLASSIFIER)
        if text:
            return text
        expected = "a Weka class with its options"
    elif name == "filter":
        if isinstance(value, str) and text:
            return text
        expected = "a Weka filter with its options, as text"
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
    elif name == "threshold" and text.lower() == _PCUT:
        return _PCUT
    else:
        most = {"threshold": 1, "percent": 100}.get(name, math.inf)
        if re.fullmatch(r"[0-9]*\.?[0-9]+(e[-+]?[0-9]{1,2})?", text) and float(text) <= most:
            return float(text)
        expected = "a number from 0"
        if most < math.inf:
            expected += f" to {most}"
        if name == "threshold":
            expected += ", or pcut"
    raise InputError(f"{title} must be {expected}, not {value!r}")
