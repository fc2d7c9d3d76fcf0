"""Joins COCO files, whose ids often restart in each."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

Document = dict[str, Any]
_NewIds = dict[Any, Any]

# A list's entries are compared after those that they refer to have their new ids.
_FIRST_LISTS = ("categories", "licenses", "videos", "images", "tracks")
_LIST_OF_FIELD = {
    "category_id": "categories",
    "license": "licenses",
    "video_id": "videos",
    "image_id": "images",
    "track_id": "tracks",
}
_LINKS_TO_FRAMES = ("prev_image_id", "next_image_id", "first_frame_image_id")


def is_about_images(value: Any) -> bool:
    """Whether this is a list whose entries go with their images."""
    if not isinstance(value, list):
        return False
    return any(isinstance(entry, dict) and "image_id" in entry for entry in value)


class Joiner:
    """Adds files to the first. An entry whose id is taken by a different one gets a new id."""

    def __init__(self, first: Document) -> None:
        self.document = first
        self.renumbered: set[str] = set()
        """The lists in which ids had to change."""
        self._taken: dict[str, set[Any]] = defaultdict(set)
        self._highest: dict[str, int] = defaultdict(int)
        self._known: dict[str, dict[Any, Any]] = defaultdict(dict)
        for key, entries in first.items():
            if isinstance(entries, list):
                self._raise_highest(key, entries)
                for entry, identity in zip(entries, _identities(key, entries), strict=True):
                    self._remember(key, entry, identity)

    def add(self, other: Document) -> None:
        new_ids: dict[str, _NewIds] = {}
        first_keys = [key for key in _FIRST_LISTS if key in other]
        for key in dict.fromkeys([*first_keys, *other]):
            value = other[key]
            if not isinstance(value, list):
                self.document.setdefault(key, value)
                continue
            if not isinstance(self.document.get(key), list):
                self.document[key] = []
            for entry in value:
                _follow(entry, new_ids)
            new_ids[key] = self._extend(key, value)
            if new_ids[key]:
                self.renumbered.add(key)
        for image in other["images"]:
            for field in _LINKS_TO_FRAMES:
                _replace(image, field, new_ids["images"])

    def _extend(self, key: str, entries: list[Any]) -> _NewIds:
        """Add the entries that are new, and return the ids that changed by the old ones."""
        self._raise_highest(key, entries)
        known = self._known[key]
        new_ids = {}
        added = []
        for entry, identity in zip(entries, _identities(key, entries), strict=True):
            old = _id_of(entry)
            if identity in known:
                if known[identity] != old:
                    new_ids[old] = known[identity]
                continue
            if old in self._taken[key]:
                self._highest[key] += 1
                entry["id"] = new_ids[old] = self._highest[key]
            added.append((entry, identity))
        for entry, identity in added:
            self.document[key].append(entry)
            self._remember(key, entry, identity)
        return new_ids

    def _remember(self, key: str, entry: Any, identity: Any) -> None:
        id = _id_of(entry)
        if id is not None:
            self._taken[key].add(id)
        if identity is not None:
            self._known[key].setdefault(identity, id)

    def _raise_highest(self, key: str, entries: list[Any]) -> None:
        numbers = [id for id in map(_id_of, entries) if isinstance(id, int)]
        self._highest[key] = max([self._highest[key], *numbers])


def _identities(key: str, entries: list[Any]) -> Iterator[Any]:
    """What each entry shares with the same one in another file. None if it is never the same."""
    is_own = key in ("images", "annotations") or is_about_images(entries)
    turns: Counter[str] = Counter()
    for entry in entries:
        if is_own:
            yield None
            continue
        if key == "categories":
            text = str(entry.get("name", entry["id"]))
        elif isinstance(entry, dict) and ("name" in entry or "file_name" in entry):
            text = json.dumps(entry | {"id": None}, sort_keys=True)
        else:
            text = json.dumps(entry, sort_keys=True)
        # A name may be repeated within a file, so it comes with its turn.
        turns[text] += 1
        yield text, turns[text]


def _id_of(entry: Any) -> Any:
    if isinstance(entry, dict) and not isinstance(entry.get("id"), list | dict):
        return entry.get("id")
    return None


def _follow(entry: Any, new_ids: dict[str, _NewIds]) -> None:
    """Point an entry at the new ids of those that it refers to."""
    if not isinstance(entry, dict):
        return
    for field, key in _LIST_OF_FIELD.items():
        if field in entry and key in new_ids:
            _replace(entry, field, new_ids[key])
    if isinstance(entry.get("segments_info"), list):
        for segment in entry["segments_info"]:
            _follow(segment, new_ids)


def _replace(entry: Document, field: str, new_ids: _NewIds) -> None:
    if field in entry and not isinstance(entry[field], list | dict):
        entry[field] = new_ids.get(entry[field], entry[field])
