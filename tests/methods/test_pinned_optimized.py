import json

from tests.methods.pinned_optimized import FIXTURE, digests


def test_optimized_gives_the_pinned_splits():
    assert digests() == json.loads(FIXTURE.read_text("utf-8"))
