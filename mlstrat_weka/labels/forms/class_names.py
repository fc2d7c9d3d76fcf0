"""The names that Hugging Face's ``ClassLabel`` has for the numbers in a column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mlstrat_weka.labels.matrix import Labels
from mlstrat_weka.labels.values import is_binary, value_of


def features_of(source: Any) -> Mapping[str, Any]:
    """The description of each column, if this is a data set or a column of Hugging Face."""
    if not type(source).__module__.startswith("datasets."):
        return {}
    features = getattr(source, "features", None)
    return features if isinstance(features, Mapping) else {"y": features}


def with_class_names(labels: Labels, features: Mapping[str, Any]) -> Labels:
    """Only names change. ``features`` describes the label columns, as objects or as their JSON."""
    new: dict[str, str] = {}
    for column, feature in features.items():
        classes = _classes(feature)
        if labels.form == "tags" and len(features) == 1:
            new |= {str(number): name for number, name in enumerate(classes)}
            continue
        for place in labels.multiclass if labels.form == "vector" else [column]:
            new |= {f"{place}={number}": f"{place}={name}" for number, name in enumerate(classes)}
        if len(classes) > 1 and not is_binary(map(value_of, classes)):
            new[column] = f"{column}={classes[1]}"  # A column of 0 and 1 is one label.
    names = tuple(new.get(name, name) for name in labels.names) if new else ()
    if len(set(names)) < labels.n_labels:
        return labels
    unknown = None if labels.unknown is None else replace(labels.unknown, names=names)
    hides_counts = labels.hides_counts and labels.form == "tags"
    return replace(labels, names=names, unknown=unknown, hides_counts=hides_counts)


def _classes(feature: Any) -> Sequence[str]:
    if isinstance(feature, list):
        return _classes(feature[0]) if feature else ()
    fields = feature if isinstance(feature, Mapping) else getattr(feature, "__dict__", {})
    if "feature" in fields:
        return _classes(fields["feature"])
    names = fields.get("names")
    return list(map(str, names)) if isinstance(names, list) else ()
