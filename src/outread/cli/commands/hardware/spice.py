import math
from pathlib import Path
from typing import Annotated

import typer

from outread.cli.arguments import AsJson, Seed
from outread.cli.output import show, show_json
from outread.core.errors import IllegalMove, SpecError
from outread.core.files import write_text


def command(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path("hardware"),
    moves: Annotated[
        str, typer.Option(help="The position to simulate, as the moves that lead to it.")
    ] = "5,1,9",
    tolerance: Annotated[
        float, typer.Option(min=0, max=50, help="Draw each resistor from within this percentage.")
    ] = 0,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Write the network of op-amps and resistors as an ngspice netlist, with its parts list."""
    from outread.games.tictactoe.hardware.spice import NETWORK, netlist, parts_list
    from outread.games.tictactoe.rules import TicTacToe

    if math.isnan(tolerance):
        raise SpecError("--tolerance cannot be nan; expected a percentage from 0 to 50")
    state = TicTacToe().start()
    try:
        for move in moves.replace(",", " ").split():
            state = state.play(move)
    except IllegalMove as error:
        raise IllegalMove(f"--moves: {error}") from None

    circuit, parts = out / "hamming.cir", out / "parts.csv"
    write_text(circuit, netlist(state.position, tolerance / 100, seed))
    write_text(parts, parts_list())
    own, rival = (NETWORK.net(marks).tolist() for marks in state.position)
    if as_json:
        show_json({"files": [str(circuit), str(parts)], "own": own, "rival": rival})
        return
    show(f"Wrote {circuit.name} and {parts.name} to {out}. To simulate it there:")
    show(f"  ngspice -b {circuit.name}")
    show("With exact resistors it prints these volts:")
    show("  the side to move:", *own)
    show("  its rival:       ", *rival)
