"""Java objects that a user chose: Weka classifiers by command line, and anything as bytes."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Self

from mlstrat_weka.bridge.jvm import java, java_errors
from mlstrat_weka.errors import InputError

CLASSIFIER = "weka.classifiers.Classifier"


@dataclass(frozen=True)
class Serialized:
    """A snapshot of a Java object. It can be pickled, and gives any number of fresh copies."""

    class_name: str
    content: bytes = field(repr=False)

    @classmethod
    def of(cls, given: object, interface: str) -> Self:
        """``given`` is a JPype object, or a python-weka-wrapper3 object that holds one."""
        jobject: Any = getattr(given, "jobject", given)
        if not isinstance(jobject, java(interface)):
            raise InputError(f"expected a name or a {interface}, not {type(given).__name__}")
        stream = java("java.io.ByteArrayOutputStream")()
        with java_errors("the object cannot be copied for each fold", InputError):
            java("weka.core.SerializationHelper").write(stream, jobject)
        return cls(str(jobject.getClass().getSimpleName()), bytes(stream.toByteArray()))

    def copy(self) -> Any:
        stream = java("java.io.ByteArrayInputStream")(self.content)
        return java("weka.core.SerializationHelper").read(stream)

    def __str__(self) -> str:
        return f"{self.class_name}#{hashlib.sha256(self.content).hexdigest()[:12]}"


def new_classifier(source: str | Serialized) -> Any:
    """A Weka classifier, from a snapshot or from its class name and options."""
    if isinstance(source, Serialized):
        return source.copy()
    utils = java("weka.core.Utils")
    with java_errors(f"cannot make the Weka classifier {source!r}", InputError):
        words = utils.splitOptions(source)
        return utils.forName(java(CLASSIFIER), words[0], words[1:].clone())
