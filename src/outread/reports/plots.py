"""One look for every plot, drawn without Matplotlib's global state."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

from outread.core.files import FilePath, replacing

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
"""Okabe and Ito's colours, which stay distinct for colour-blind readers."""


@contextmanager
def figure(width: float = 6.4, height: float = 3.8) -> Iterator[Figure]:
    """A figure, sized in inches. Draw it and save it inside the block, where the style holds."""
    with matplotlib.rc_context(
        {
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "font.size": 10,
            "grid.color": "#e4e4e4",
            "legend.frameon": False,
            "savefig.dpi": 150,
            "svg.fonttype": "none",
            "svg.hashsalt": "outread",
            "text.parse_math": False,  # A dollar sign in a user's label is a dollar sign.
        }
    ):
        yield Figure(figsize=(width, height), layout="constrained")


def save_figure(drawing: Figure, path: FilePath) -> None:
    """Write a figure in the format that the file's suffix names."""
    with replacing(path) as file:
        drawing.savefig(file, format=Path(path).suffix[1:], metadata={"Date": None})


def inline_svg(drawing: Figure) -> str:
    """A figure as an `<svg>` element, to set inside a page."""
    text = io.StringIO()
    drawing.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    return "<svg" + text.getvalue().partition("<svg")[2]
