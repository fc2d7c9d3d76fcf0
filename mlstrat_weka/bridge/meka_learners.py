"""MEKA's learners: their names, and how MEKA's options are read and set."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from mlstrat_weka.bridge.jvm import java
from mlstrat_weka.bridge.objects import Serialized, new_classifier, set_options
from mlstrat_weka.errors import InputError

# MEKA's others fail on this Weka, need further libraries, or cannot be serialised once trained.
_CLASSES = """
    BR BRq CC MCC PCC PMCC BCC CT CDN CDT LC PS PSt RAkEL RAkELd HASEL FW RT BPNN
    meta.BaggingML meta.BaggingMLdup meta.EnsembleML meta.RandomSubspaceML meta.MBR meta.MLRF
    meta.SubsetMapper
"""
MEKA_LEARNERS = {
    f"meka.{name.removeprefix('meta.')}": f"meka.classifiers.multilabel.{name}"
    for name in _CLASSES.split()
}
"""Each learner's class, by our name for it."""

_MENDED_DEFAULTS = {"meka.PMCC": {"Is": 50}}  # It refuses its own default of 0.
_FLAG = re.compile(r"-[A-Za-z][\w-]*")


def read_flags(words: Sequence[str]) -> dict[str, object]:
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
    if "W" in options:
        options["base"] = " ".join([str(options.pop("W")), *of_base])
    elif of_base:
        raise InputError("the options after -- belong to a base classifier, so name one with -W")
    return options


def build_meka(name: str, options: Mapping[str, Any], seed: int) -> Any:
    """The classifier, as a Mulan learner."""
    classifier = java(MEKA_LEARNERS[name])()
    words = []
    for flag, value in {**_MENDED_DEFAULTS.get(name, {}), **options}.items():
        if flag != "base" and value is not False:
            words += [f"-{flag}"] if value is True else [f"-{flag}", str(value)]
    set_options(classifier, words)
    if "base" in options:
        classifier.setClassifier(_base_for(name, options["base"]))
    if "S" not in options and isinstance(classifier, java("weka.core.Randomizable")):
        # Seed 0 keeps MEKA's default, and so MEKA's numbers.
        classifier.setSeed((classifier.getSeed() + seed) % 2**31)
    return java("mlstrat.bridge.MekaLearner")(classifier)


def _base_for(name: str, source: str | Serialized) -> Any:
    if name == "meka.BPNN":  # It has a setter for one, and never uses it.
        raise InputError(f"{name} takes no base")
    base, is_meta = new_classifier(source), ".meta." in MEKA_LEARNERS[name]
    if isinstance(base, java("meka.classifiers.MultiXClassifier")) != is_meta:
        kind = "a MEKA learner, such as meka.CC" if is_meta else "a Weka classifier"
        raise InputError(f"the base of {name} must be {kind}, not {source}")
    return base
