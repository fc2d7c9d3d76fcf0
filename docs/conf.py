"""The documentation site, which ``make docs`` builds from the Markdown pages and the docstrings."""

import inspect
import re
from pathlib import Path

import mlstrat_weka

project = html_title = "mlstrat-weka"
release = mlstrat_weka.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = html_show_sourcelink = False

# The source folder is the repository, so that every link is the same there and on the site.
root_doc = "README"
include_patterns = ["*.md", "docs/**"]
myst_heading_anchors = 4

add_module_names = False
toc_object_entries_show_parents = "hide"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_google_docstring = napoleon_use_rtype = False
napoleon_use_ivar = True

_SIDEBAR = {
    "Start": "install upgrading migration glossary",
    "Guides": "guide/table guide/patients guide/boxes guide/extend guide/*",
    "Splitting": "methods splits chance* measures formats file-types outputs",
    "Learning": "evaluation learners rank study experiments fetch",
    "Java": "mulan weka meka java-*",
    "Reference": "api reference cli",
    "Results": "results/*",
    "The project": "../CONTRIBUTING architecture ../THIRD-PARTY-NOTICES",
}
# What scikit-learn and Python give our classes is documented there.
_CLASS_OPTIONS = """\
   :members:
   :inherited-members: BaseCrossValidator, BaseEstimator, _MetadataRequester, BaseException
   :exclude-members: set_fit_request, set_score_request, set_split_request
"""


def _sidebar():
    for caption, pages in _SIDEBAR.items():
        listed = "".join(f"docs/{page}\n" for page in pages.split())
        yield f"\n```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n{listed}```\n"


def _reference():
    """The names of ``api.md``, under its headings and in its order."""
    for line in Path(__file__).with_name("api.md").read_text("utf-8").splitlines():
        if line.startswith("## "):
            yield f"\n{line[3:]}\n{'-' * len(line)}\n"
        for name in re.findall(r"`([A-Za-z]\w*)", line.split(" | ")[0]) * line.startswith("|"):
            if inspect.isclass(getattr(mlstrat_weka, name)):
                yield f"\n.. autoclass:: {name}\n{_CLASS_OPTIONS}"
            else:
                yield f"\n.. autofunction:: {name}\n"


def _complete(app, name, source):
    """The pages themselves stay plain, so that they read well in the repository."""
    if rest := {root_doc: _sidebar, "docs/reference": _reference}.get(name):
        source[0] += "".join(rest())


def setup(app):
    app.connect("source-read", _complete)
