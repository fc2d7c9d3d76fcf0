import pytest
from hypothesis import settings

from mlstrat_weka.cli.main import main
from tests.real_data import DATASETS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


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
