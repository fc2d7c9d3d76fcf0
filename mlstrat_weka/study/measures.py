"""The measures that a report may hold: Mulan's, their pooled forms, times, and the user's own."""

from collections.abc import Collection

from mlstrat_weka.bridge.measures import MEASURES, TIMES, find_measure

POOLED = {name: f"pooled_{name}" for name, measure in MEASURES.items() if measure.over == "labels"}
TITLES = {
    **{name: measure.title for name, measure in MEASURES.items()},
    **{pooled: f"Pooled {MEASURES[name].title}" for name, pooled in POOLED.items()},
    **dict(zip(TIMES, ("Seconds to train", "Seconds to predict"), strict=True)),
}


def title_of(name: str) -> str:
    if measure := find_measure(name):
        return measure.title
    return TITLES.get(name, name)


def is_known(name: str) -> bool:
    """Whether it is no measure of the user's own."""
    return name in TITLES or find_measure(name) is not None


def is_gain(name: str, own_gains: Collection[str] = ()) -> bool:
    """Whether higher is better. ``own_gains`` are the user's measures for which it is."""
    measure = find_measure(name.removeprefix("pooled_"))
    return measure.higher_is_better if measure else name in own_gains


def depends_on_convention(name: str) -> bool:
    measure = find_measure(name)
    return measure is not None and (measure.over == "labels" or bool(measure.tie_aware_class))


def measure_heading(name: str, own_gains: Collection[str] = ()) -> str:
    return f"{title_of(name)} ({'higher' if is_gain(name, own_gains) else 'lower'} is better)"
