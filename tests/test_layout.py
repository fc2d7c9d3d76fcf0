"""The source stays in a shape that a newcomer can work in."""

import inspect
import re
from graphlib import TopologicalSorter

import grimp
import pytest

import mlstrat_weka as ms


def test_no_import_runs_in_a_circle():
    graph = grimp.build_graph(ms.__name__, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


@pytest.mark.parametrize("name", [name for name in ms.__all__ if name != "__version__"])
def test_every_public_parameter_is_documented(name):
    thing = getattr(ms, name)
    is_made_by_users = name not in ("Dataset", "Evaluation", "Quality", "Ranking", "Split")
    if inspect.isclass(thing) and (issubclass(thing, Exception) or not is_made_by_users):
        assert thing.__doc__
        return
    headings = re.findall(r"^([*\w, ]+?)(?: :.*)?$", inspect.getdoc(thing), re.MULTILINE)
    documented = {word.strip("* ") for heading in headings for word in heading.split(",")}
    assert set(inspect.signature(thing).parameters) - documented == set()
