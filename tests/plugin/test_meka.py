import pytest

from tests.plugin.helpers import java


@pytest.mark.parametrize("into_meka", [True, False], ids=["in lib", "as a Weka package"])
def test_class_discovery_finds_the_evaluators(mlstrat, meka, programs, into_meka):
    mlstrat("install-plugin", *(["--meka", meka] if into_meka else []))

    listed = java([programs, meka / "lib" / "*"], "Discover", "meka").stdout.split()

    assert [name for name in listed if "Stratified" in name] == [
        "meka.experiment.evaluators.StratifiedCrossValidation",
        "meka.experiment.evaluators.StratifiedPercentageSplit",
    ]
