"""Templates as responses. Everything that they are given is escaped."""

from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from outread import __version__
from outread.hosting.menu import Listing, Menu
from outread.web.context import host_of

STATIC = Path(__file__).parent / "static"
WML = "text/vnd.wap.wml"


def _wml_text(value: object) -> Markup:
    """In WML a dollar sign begins a variable, unless it is doubled."""
    return Markup(str(escape(value)).replace("$", "$$"))


_html = Environment(
    loader=PackageLoader("outread.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_html.filters["percent"] = "{:.0%}".format
_html.filters["points"] = "{:,.6g}".format
_wml = _html.overlay(finalize=_wml_text)


def page(request: Request, template: str, /, **values: object) -> Response:
    frame = {"tabs": with_pages(host_of(request).menu), "listing": None, "release": __version__}
    return HTMLResponse(_html.get_template(template).render(frame | values))


def card(template: str, /, **values: object) -> Response:
    text = _wml.get_template(f"wap/{template}").render(values)
    return Response(text, media_type=WML)


def with_pages(menu: Menu) -> list[Listing]:
    """The games whose family has a page script."""
    listings = menu.listings.values()
    return [each for each in listings if (STATIC / "games" / f"{each.family}.js").is_file()]
