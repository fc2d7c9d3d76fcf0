"""MEKA's learners: their names, and how MEKA's options are read and set."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.objects import (
    TREE,
    Serialized,
    filters_in_turn,
    new_classifier,
    set_options,
)
from mlstrat_weka.errors import InputError

_PACKAGE = "meka.classifiers.multilabel"
_BY_DEFAULT_BASE = {
    "J48": "BR BRq CC CCq MCC PCC PMCC BCC CT CDN CDT LC PS PSt RAkEL RAkELd HASEL FW RT MULAN",
    "HoeffdingTree": """incremental.BRUpdateable incremental.CCUpdateable incremental.PSUpdateable
        incremental.RTUpdateable""",
    "meka.CC": "meta.BaggingML meta.BaggingMLdup meta.EnsembleML meta.RandomSubspaceML",
    "meka.BR": "meta.MBR meta.MLRF meta.SubsetMapper meta.DeepML meta.ERFH meta.HOMER",
    "meka.BRUpdateable": "incremental.meta.BaggingMLUpdateable",
    "meka.BPNN": "DBPNN",
    "meka.classifiers.multitarget.CR -W weka.classifiers.functions.LinearRegression": "PLST",
    None: "BPNN MajorityLabelset incremental.MajorityLabelsetUpdateable",
}
_TABLE = [
    (f"meka.{path.rpartition('.')[2]}", f"{_PACKAGE}.{path}", base)
    for base, paths in _BY_DEFAULT_BASE.items()
    for path in paths.split()
]
MEKA_LEARNERS = {name: class_name for name, class_name, _ in _TABLE}
"""Each learner's class, by our name for it."""
DEFAULT_BASES = {name: base for name, _, base in _TABLE}

NEEDS_PCUT = re.compile(r"^(?=meka\.).*?\b(RAkEL|FW|RandomSubspaceML|RT|RTUpdateable)\b")
"""These, and their ensembles, give no probabilities, so 0.5 is no threshold for them."""

LEFT_OUT = {
    "EM|CM": "it needs unlabelled rows beside the training rows",
    "Maniac|MLCBMaD|MultiSearch": "it needs a library that does not come with this package",
    "FilteredClassifier": "it takes the first feature for a class. Use the option filter",
    r"\w*ARAM\w*": "most neurofuzzy learners crash on ordinary data, and their scores pass 1",
}
"""Why MEKA's other learners are not offered, by a pattern of their names."""

OUR_OPTIONS = {f"meka.{name}": {"normalize": True} for name in ("BPNN", "DBPNN", "DeepML")}
"""The defaults of options that MEKA lacks. Large features make its networks predict a constant."""

_MOST_LABELS_FOR_PCC = 19
"""It stops after a million labelsets, and twenty labels make more."""
_UNSERIALISABLE = re.compile(r"\bmeka\.(\w+\.)*(CCq|CCUpdateable|DBPNN|DeepML|ERFH|HOMER)\b")
_PCC = re.compile(r"\bPCC\b")
_NETWORKS = ("meka.BPNN", "meka.DBPNN")
_FLAG = re.compile(r"-[A-Za-z][\w-]*")


def read_flags(name: str, words: Sequence[str]) -> dict[str, object]:
    """A command line as options: ``-k 3`` is ``k=3``, and ``-W J48 -- -U`` is ``base="J48 -U"``."""
    end = words.index("--") if "--" in words else len(words)
    options: dict[str, object] = {}
    flag = None
    for word in words[:end]:
        if _FLAG.fullmatch(word):
            flag = word[1:]
            options[flag] = True
        elif flag is not None:
            options[flag], flag = word, None
        else:
            raise InputError(
                f"cannot read {word!r}: write MEKA's options as -k 3 or as k=3, and quote a value "
                "that has spaces"
            )
    # Weka reads quotes as JSON writes them.
    of_base = [json.dumps(w, ensure_ascii=False) if " " in w else w for w in words[end + 1 :]]
    if name in _NETWORKS and options.get("W") in (TREE, "J48"):
        del options["W"]  # MEKA writes this base into their configuration, and never uses it.
    elif "W" in options:
        options["base"] = " ".join([str(options.pop("W")), *of_base])
    elif of_base:
        raise InputError("the options after -- belong to a base classifier, so name one with -W")
    return options


def build_meka(name: str, options: Mapping[str, Any], seed: int, n_labels: int) -> Any:
    """The classifier, as a Mulan learner."""
    _require_fitting_labels(name, options, n_labels)
    classifier = java(MEKA_LEARNERS[name])()
    words = []
    for flag, value in {**_mended_defaults(name, n_labels), **options}.items():
        if flag == "base" or flag in OUR_OPTIONS.get(name, ()) or value is False:
            continue
        words.append(f"-{flag}")
        if value is not True:
            words.append(str(value))
    set_options(classifier, words)
    # PLST's own default base cannot learn numbers.
    if base := options.get("base", DEFAULT_BASES[name] if name == "meka.PLST" else None):
        made = _base_for(name, base)
        classifier.setClassifier(made)
    if "S" not in options and isinstance(classifier, java("weka.core.Randomizable")):
        # Seed 0 keeps MEKA's default, and so MEKA's numbers.
        classifier.setSeed((classifier.getSeed() + seed) % 2**31)
    learner = java("mlstrat.bridge.MekaLearner")(classifier)
    if _UNSERIALISABLE.search(f"{name} {base}"):
        learner = java("mlstrat.bridge.Retrained")(learner)
    if options.get("normalize"):
        # One missing value would make every weight NaN, and DeepML's base hides that.
        scaling = filters_in_turn("ReplaceMissingValues", "Normalize")
        learner = java("mlstrat.bridge.Filtered")(learner, scaling)
    return learner


def _mended_defaults(name: str, n_labels: int) -> dict[str, int]:
    if name == "meka.PMCC":
        return {"Is": 50}  # It refuses its own default of 0.
    if name == "meka.PSUpdateable":
        return {"I": 1}  # It predicts a constant until it has this many rows.
    if name == "meka.RAkEL":
        # Its ten subsets hold 30 labels at most, and it never predicts the others.
        return {"M": max(10, 2 * n_labels)}
    return {}


def _require_fitting_labels(name: str, options: Mapping[str, Any], n_labels: int) -> None:
    if name == "meka.MULAN" and n_labels < 5 and str(options.get("S", "RAkEL")).startswith("RAkEL"):
        # It would look for further subsets of the labels for ever.
        raise InputError(f"{name}'s RAkEL needs at least 5 labels. Choose another, such as -S BR")
    if _PCC.search(f"{name} {options.get('base')}") and n_labels > _MOST_LABELS_FOR_PCC:
        raise InputError(
            f"meka.PCC tries every labelset, which it can do for up to {_MOST_LABELS_FOR_PCC} "
            f"labels, and the data has {n_labels}. Use meka.MCC, which tries a sample of them"
        )


def _base_for(name: str, source: str | Serialized) -> Any:
    default = DEFAULT_BASES[name]
    if default is None:
        raise InputError(f"{name} takes no base")
    base, is_meta = new_classifier(source), default.startswith("meka.")
    if name == "meka.DBPNN" and not isinstance(base, java(MEKA_LEARNERS[default])):
        raise InputError(f"the base of {name} must be {default}, not {source}")
    if isinstance(base, java("meka.classifiers.MultiXClassifier")) != is_meta:
        kind = f"a MEKA learner, such as {default}" if is_meta else "a Weka classifier"
        raise InputError(f"the base of {name} must be {kind}, not {source}")
    return base
