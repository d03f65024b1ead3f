from pathlib import Path
from typing import Annotated

import typer

from outread.cli.arguments import AsJson
from outread.cli.output import show, show_json
from outread.core.files import write_text


def command(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("hardware"),
    as_json: AsJson = False,
) -> None:
    """Write VHDL-2008 for the basic step and for a player that never loses, with a test bench."""
    from outread.games.tictactoe.hardware.vhdl import SOURCES, vhdl_files

    files = vhdl_files()
    for name, text in files.items():
        write_text(out / name, text)
    if as_json:
        show_json({"files": [str(out / name) for name in files]})
        return
    show(f"Wrote {', '.join(files)} to {out}. To test them there:")
    show(f"  ghdl -a --std=08 {' '.join(SOURCES)}")
    show("  ghdl --elab-run --std=08 bench")
