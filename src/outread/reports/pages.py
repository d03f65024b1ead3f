"""Self-contained HTML reports: one file, with its styles and plots inside it."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from outread.core.release import __version__

_TEMPLATES = Environment(
    loader=PackageLoader("outread.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, /, *, title: str, **values: object) -> str:
    """Fill in one of `templates`, each of which extends `page.html`. Values are escaped."""
    return _TEMPLATES.get_template(template).render(title=title, release=__version__, **values)
