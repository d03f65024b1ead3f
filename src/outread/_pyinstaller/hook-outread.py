# ruff: noqa: N999  # PyInstaller chooses this file's name.
"""What a frozen game needs for `Opponent`: every table player, the prior's weights, and NumPy."""

from importlib.resources import files

from outread.catalog import GAMES, PLAYERS

_FAMILIES = ("matrix", "pairs")
_entries = [entry for family in _FAMILIES for entry in PLAYERS[family].values()]
_entries += [entry for entry in GAMES.values() if entry.family in _FAMILIES]

# The catalog imports these by name, which PyInstaller cannot see.
hiddenimports = sorted({f"outread.{entry.target.partition(':')[0]}" for entry in _entries})
datas = [(str(files("outread.prediction") / "people.npz"), "outread/prediction")]

# Functions import these when they are called. A game that imports one itself still gets it.
excludedimports = [
    "outread.analysis.reading",
    "outread.analysis.result",
    "outread.analysis.steps",
    "outread.bridges",
    "outread.prediction.compiled",
    *("matplotlib", "numba", "onnxruntime", "openpyxl", "pandas", "scipy", "torch"),
]
