import tarfile

import pytest


@pytest.fixture(scope="session")
def unpacked(datasets, tmp_path_factory):
    """The public sets' annotations."""
    folder = tmp_path_factory.mktemp("detection")
    for path in (datasets / "detection").glob("*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    return folder
