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
    if isinstance(features, Mapping):
        return features
    return {"y": features}


def with_class_names(labels: Labels, features: Mapping[str, Any]) -> Labels:
    """Only names change. ``features`` describes the label columns, as objects or as their JSON."""
    new: dict[str, str] = {}
    for column, feature in features.items():
        classes = _classes(feature)
        if labels.form == "tags" and len(features) == 1:
            new |= {str(number): name for number, name in enumerate(classes)}
            continue
        places = labels.multiclass if labels.form == "vector" else (column,)
        for place in places:
            new |= {f"{place}={number}": f"{place}={name}" for number, name in enumerate(classes)}
        if len(classes) > 1 and not is_binary(map(value_of, classes)):
            new[column] = f"{column}={classes[1]}"  # A column of 0 and 1 is one label.
    if not new:
        return labels
    names = tuple(new.get(name, name) for name in labels.names)
    if len(set(names)) < labels.n_labels:  # Two labels would share a name.
        return labels
    unknown = labels.unknown
    if unknown is not None:
        unknown = replace(unknown, names=names)
    hides_counts = labels.hides_counts and labels.form == "tags"
    return replace(labels, names=names, unknown=unknown, hides_counts=hides_counts)


def _classes(feature: Any) -> Sequence[str]:
    if isinstance(feature, list):
        if not feature:
            return ()
        return _classes(feature[0])
    fields = feature
    if not isinstance(feature, Mapping):
        fields = getattr(feature, "__dict__", {})
    if "feature" in fields:
        return _classes(fields["feature"])
    names = fields.get("names")
    if not isinstance(names, list):
        return ()
    return list(map(str, names))
