import os
import sys

import pytest
from hypothesis import settings

from mlstrat_weka.cli.main import main
from tests.real_data import DATASETS

_DATA_IS_PROMISED = "MLSTRAT_DATASETS" in os.environ and sys.platform == "linux"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_configure():
    if _DATA_IS_PROMISED and not DATASETS.is_dir():
        raise pytest.UsageError(f"MLSTRAT_DATASETS names {DATASETS}, which is no folder")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A test that reads the data sets fails if it skips although they are there."""
    report = yield
    if report.skipped and "datasets" in item.fixturenames and _DATA_IS_PROMISED:
        report.outcome, report.longrepr = "failed", f"skipped with the data: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def datasets():
    """The folder of public data sets."""
    if not DATASETS.is_dir():
        pytest.skip(f"no data sets in {DATASETS}")
    return DATASETS


@pytest.fixture
def mlstrat(capfd):
    """Runs the command in this process, and returns its exit code, output and error output."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capfd.readouterr()

    return run
