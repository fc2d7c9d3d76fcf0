"""The documentation site, which ``make docs`` builds from the Markdown pages and the docstrings."""

from typing import Any

from mlstrat_weka import __version__

project = html_title = "mlstrat-weka"
release = __version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = html_show_sourcelink = False

# The source folder is the repository, so that every link is the same there and on the site.
root_doc = "README"
include_patterns = ["*.md", "docs/**"]
myst_heading_anchors = 4
smartquotes = False  # They would turn the two hyphens of a flag into a dash.

autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_google_docstring = napoleon_use_rtype = False
napoleon_use_ivar = True

_SIDEBAR = {
    "Start": "install upgrading migration glossary",
    "Guides": "guide/*",
    "Splitting": "methods measures formats outputs",
    "Learning": "evaluation learners study",
    "Java": "mulan weka meka java-*",
    "Reference": "api reference cli",
    "Results": "results/*",
    "The project": "../CONTRIBUTING architecture ../THIRD-PARTY-NOTICES",
}


def _add_sidebar(app: Any, name: str, source: list[str]) -> None:
    """The README itself stays plain Markdown."""
    for caption, pages in _SIDEBAR.items() if name == root_doc else ():
        listed = "".join(f"docs/{page}\n" for page in pages.split())
        source[0] += f"\n```{{toctree}}\n:hidden:\n:glob:\n:caption: {caption}\n{listed}```\n"


def setup(app: Any) -> None:
    app.connect("source-read", _add_sidebar)
