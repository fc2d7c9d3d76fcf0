"""Fills in templates, in which every name stays plain text."""

import base64
from typing import Any

import jinja2


def to_html(package: str, template: str, **values: object) -> str:
    """The template may extend ``page.html``, which gives a whole page if ``is_page`` is true."""
    environment = environment_of(package, autoescape=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template(template).render(values)


def environment_of(package: str, **options: Any) -> jinja2.Environment:
    """For the folder ``templates`` of a package, and the one here."""
    loaders = [jinja2.PackageLoader(package), jinja2.PackageLoader("mlstrat_weka.pages")]
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
