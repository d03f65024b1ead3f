"""Run as `PYTHON start.py PREFIX FILE [CLASS]`. It lends this Outread to any interpreter."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

HERE = Path(__file__).absolute().parent
PACKAGES = {"outread_host": HERE, "outread": HERE.parents[2]}
"""The host has a name of its own, because importing it as a part of `outread` would load it all."""


class Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in PACKAGES:
            return None
        return spec_from_file_location(name, str(PACKAGES[name] / "__init__.py"))


if __name__ == "__main__":
    sys.path[:] = [place for place in sys.path if Path(place).resolve() != HERE.resolve()]
    sys.meta_path.insert(0, Finder())
    import_module("outread_host.main").main(*sys.argv[1:])
