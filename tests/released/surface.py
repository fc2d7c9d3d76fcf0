"""The public surface of the installed package, as plain data.

At a release, ``python -m tests.released.surface`` writes it to ``surface-VERSION.json``.
"""

import argparse
import inspect
import json
import re
import tempfile
from functools import cached_property
from pathlib import Path

import mlstrat_weka as ms
from mlstrat_weka.cli.main import COMMANDS, build_parser


def parameters(function):
    """Each parameter's kind, its default if it has one, and its place if it is positional."""
    described = {}
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        described[parameter.name] = {"kind": parameter.kind.name}
        if parameter.default is not parameter.empty:
            described[parameter.name]["default"] = repr(parameter.default)
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            described[parameter.name]["place"] = place
    return described


def _examples():
    """An object of each class whose attributes are set in ``__init__``."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        path.write_text("x,a,b\n" + "1,0,1\n2,1,1\n3,1,0\n" * 2)
        data = ms.load(path, "a,b")
    split = ms.stratify(data.labels, 2, method="random")
    return {
        "Dataset": data,
        "Dataset.labels": data.labels,
        "describe()": ms.describe(data.labels),
        "Split": split,
        "Quality": split.quality,
        "Learner": ms.Learner("BR"),
        **{name: getattr(ms, name)() for name in ms.__all__ if "MultilabelStratified" in name},
    }


def _is_documented(kind, name):
    """A member that is not documented serves the package itself, and may change."""
    member = inspect.getattr_static(kind, name, None)
    if isinstance(member, property | cached_property | classmethod) or inspect.isfunction(member):
        return bool(inspect.getdoc(getattr(kind, name)))
    return bool(re.search(rf"\b{name}\b[\w, ]*(:|$)|``{name}``", inspect.getdoc(kind), re.M))


def _members(thing, every=False):
    """Public attributes and methods, without those that scikit-learn or Python supplies."""
    kind = thing if inspect.isclass(thing) else type(thing)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("mlstrat_weka")]
    names = {name for holder in (thing, *ours) for name in vars(holder)}
    # A property is named but not run, since it may read files.
    members = {
        name: None if isinstance(getattr(kind, name, None), property) else getattr(thing, name)
        for name in sorted(names)
        if not name.startswith("_") and (every or _is_documented(kind, name))
    }
    return {
        name: parameters(member) if inspect.ismethod(member) or inspect.isfunction(member) else {}
        for name, member in members.items()
        if not name.startswith("set_")
    }


def python_surface():
    examples = _examples()
    surface = {}
    for name in ms.__all__:
        thing = getattr(ms, name)
        if inspect.isclass(thing) and issubclass(thing, Exception):
            surface[name] = {"bases": {base.__name__: {} for base in thing.__mro__}}
        elif inspect.isclass(thing):
            surface[name] = {"members": _members(examples.get(name, thing))}
            # Users get the other classes as results, and never construct them.
            if name == "Learner" or "MultilabelStratified" in name or hasattr(thing, "fit"):
                surface[name]["parameters"] = parameters(thing)
        else:
            surface[name] = {"parameters": parameters(thing)} if callable(thing) else {}
    surface["describe()"] = {"members": _members(examples["describe()"], every=True)}
    documented = ("names", "counts", "totals", "shape", "toarray", "tocsr", "take")
    labels = _members(examples["Dataset.labels"], every=True)
    surface["Dataset.labels"] = {"members": {name: labels[name] for name in documented}}
    return surface


def command_surface():
    surface = {}
    for command in COMMANDS:
        actions = build_parser(command)._actions
        [commands] = [one for one in actions if isinstance(one, argparse._SubParsersAction)]
        surface[command] = {
            flag: {
                "takes a value": action.nargs != 0,
                "choices": {str(choice): {} for choice in action.choices or ()},
            }
            for action in commands.choices[command]._actions
            for flag in action.option_strings or [action.metavar or action.dest]
        }
    return surface


def surface():
    return {"python": python_surface(), "commands": command_surface()}


if __name__ == "__main__":
    sections = (
        f'"{section}": {{\n'
        + ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
        + "\n}"
        for section, entries in surface().items()
    )
    path = Path(__file__).with_name(f"surface-{ms.__version__}.json")
    path.write_text("{\n" + ",\n".join(sections) + "\n}\n", "utf-8")
