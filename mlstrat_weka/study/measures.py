"""The measures that a report may hold: Mulan's, and the pooled form of those over labels."""

from dataclasses import replace

from mlstrat_weka.bridge.measures import MEASURES

POOLED = {name: f"pooled_{name}" for name, measure in MEASURES.items() if measure.over == "labels"}
REPORTED = MEASURES | {
    pooled: replace(MEASURES[name], title=f"Pooled {MEASURES[name].title}")
    for name, pooled in POOLED.items()
}


def loss_sign(measure: str) -> int:
    """The factor that makes a lower score the better one."""
    return -1 if REPORTED[measure].higher_is_better else 1


def measure_heading(name: str) -> str:
    measure = REPORTED[name]
    return f"{measure.title} ({'higher' if measure.higher_is_better else 'lower'} is better)"
