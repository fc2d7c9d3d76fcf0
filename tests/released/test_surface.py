"""What a release offered stays. Adding passes, and removing or changing fails."""

import json
from pathlib import Path

import pytest

from tests.released.surface import surface

RELEASES = sorted(Path(__file__).parent.glob("surface-*.json"))

# Each has its step in docs/upgrading.md.
CHANGED = {
    "python.stratify.parameters.parts.default was 10, and is None",
    "python.compare.parameters.parts.default was 10, and is None",
    "python.cross_validate.parameters.folds.default was 10, and is None",
    "python.cross_validate.parameters.equal_chance.default was False, and is None",
    "python.MultilabelStratifiedShuffleSplit.parameters.equal_chance.default was False, "
    "and is None",
}


def broken(released, now, path=()):
    """Each way in which ``now`` would break a program written against ``released``."""
    if not isinstance(released, dict):
        return [] if released == now else [f"{'.'.join(path)} was {released}, and is {now}"]
    faults = []
    for name, entry in released.items():
        if name in now:
            faults += broken(entry, now[name], (*path, name))
        else:
            faults.append(f"{'.'.join((*path, name))} is gone")
    for name in now.keys() - released.keys():
        entry = now[name]
        is_parameter = isinstance(entry, dict) and "kind" in entry
        if is_parameter and "default" not in entry and not entry["kind"].startswith("VAR"):
            faults.append(f"{'.'.join((*path, name))} is new and required")
    return faults


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_the_released_surface_is_still_there(release):
    assert set(broken(json.loads(release.read_text("utf-8")), surface())) <= CHANGED


def test_only_additions_pass():
    seed = {"kind": "KEYWORD_ONLY", "default": "0"}
    released = {"f": {"seed": seed}}
    assert broken(released, {"f": {"seed": seed, "more": seed}, "g": {}}) == []
    assert broken(released, {"f": {}}) == ["f.seed is gone"]
    assert broken(released, {"f": {"seed": seed | {"default": "1"}}}) != []
    assert broken(released, {"f": {"seed": seed, "more": {"kind": "KEYWORD_ONLY"}}}) != []
