import json

import pytest


@pytest.fixture
def run(mlstrat):
    """Runs a command that must succeed, and returns its JSON."""

    def succeed(*arguments):
        status, printed, errors = mlstrat(*arguments, "--json")
        assert status == 0, errors
        return json.loads(printed)

    return succeed
