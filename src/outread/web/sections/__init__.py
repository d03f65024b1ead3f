"""Further sections of the results page.

A module NAME here has `values(host)`. Unless that returns None, `templates/sections/NAME.html` is
rendered with the result as `section`.
"""

import pkgutil
from importlib import import_module

from outread.hosting.host import Host


def gather(host: Host) -> dict[str, object]:
    """Each section's values, by its template."""
    found = {
        f"sections/{module.name}.html": import_module(f"{__name__}.{module.name}").values(host)
        for module in pkgutil.iter_modules(__path__)
    }
    return {template: values for template, values in found.items() if values is not None}
