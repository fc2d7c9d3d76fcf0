import json

from mlstrat_weka.bridge import jars


def test_a_working_set_up_passes(mlstrat):
    status, out, _ = mlstrat("doctor", "--json")
    report = json.loads(out)
    assert (status, report["ok"]) == (0, True)
    assert report["checks"]["Child processes"]["status"] == "ok"
    assert "Weka 3." in report["checks"]["Java"]["detail"]


def test_missing_jars_fail_with_the_remedy(mlstrat, monkeypatch, tmp_path):
    monkeypatch.setattr(jars, "JARS", tmp_path)
    status, out, _ = mlstrat("doctor")
    lines = dict(line.split(maxsplit=1) for line in out.splitlines())
    assert status == 1
    assert lines["Jars"].startswith("failed")
    assert "Maven" in lines["Jars"]
