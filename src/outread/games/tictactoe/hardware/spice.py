"""The network as the paper proposes to build it: an op-amp for each neuron, a resistor each weight.

Each op-amp adds and subtracts. A cell is +1 V with a mark and -1 V without, and goes to the
non-inverting input for a weight of 1 and to the inverting one for -1. The output is Net, in volts.
"""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from outread.core.seeds import generator
from outread.games.tictactoe.board import CLASSIC
from outread.games.tictactoe.network import network_of

NETWORK = network_of(CLASSIC)
NEURONS = range(1, len(CLASSIC.lines) + 1)

FEEDBACK_OHMS = 15_000
WEIGHT_OHMS = 2 * FEEDBACK_OHMS
BIAS_OHMS = FEEDBACK_OHMS
BALANCE_OHMS = 10_000
"""Makes the conductance at the two inputs equal, so that each gain is feedback / resistor."""

BIAS_VOLTS = CLASSIC.cells / 2
OPEN_LOOP_GAIN = 200_000


class Resistor(NamedTuple):
    name: str
    nodes: tuple[str, str]
    ohms: int
    purpose: str


def resistors() -> list[Resistor]:
    found = []
    for n, weights in zip(NEURONS, NETWORK.weights, strict=True):
        plus, minus = f"plus{n}", f"minus{n}"
        for cell, weight in enumerate(weights, 1):
            nodes = f"cell{cell}", plus if weight > 0 else minus
            found.append(Resistor(f"RW{n}{cell}", nodes, WEIGHT_OHMS, "weight"))
        found += [
            Resistor(f"RF{n}", (f"net{n}", minus), FEEDBACK_OHMS, "feedback"),
            Resistor(f"RB{n}", ("bias", plus), BIAS_OHMS, "bias"),
            Resistor(f"RG{n}", ("0", plus), BALANCE_OHMS, "balance"),
        ]
    return found


def netlist(arrays: Sequence[int], tolerance: float = 0, seed: int = 0) -> str:
    """A deck for ngspice that shows the circuit each set of marks in turn, and prints its outputs.

    Each resistor is drawn evenly from within `tolerance` (0.01 for 1%) of its marked value.
    """
    rng = generator(seed, "resistors")
    inputs = [NETWORK.inputs(marks) for marks in arrays]
    deck = [
        "Hamming network for tic-tac-toe",
        "* A cell is +1 V with a mark and -1 V without. v(netN) is Net for line N:",
        *(
            f"*   net{n}: cells {' '.join(str(cell + 1) for cell in line)}"
            for n, line in zip(NEURONS, CLASSIC.lines, strict=True)
        ),
        "",
        "* An op-amp that is ideal but for its gain. Put a maker's model here to try a real one.",
        ".subckt opamp plus minus out",
        f"Egain out 0 plus minus {OPEN_LOOP_GAIN}",
        ".ends",
        "",
        "* The sweep of Vstep stands in for the switches: each step shows one side's marks.",
        "Vstep step 0 0",
        f"Vbias bias 0 {BIAS_VOLTS}",
    ]
    for cell, volts in enumerate(zip(*inputs, strict=True), 1):
        points = ", ".join(f"{step},{volt}" for step, volt in enumerate(volts))
        deck.append(f"Bcell{cell} cell{cell} 0 V=pwl(v(step), {points})")
    deck += ["", *(f"XU{n} plus{n} minus{n} net{n} opamp" for n in NEURONS), ""]
    deck += [
        f"{name} {' '.join(nodes)} {ohms * (1 + rng.uniform(-tolerance, tolerance)):.7g}"
        for name, nodes, ohms, _ in resistors()
    ]
    deck += [
        "",
        ".options nopage noacct",
        ".width out=256",
        f".dc Vstep 0 {len(arrays) - 1} 1",
        ".print dc " + " ".join(f"v(net{n})" for n in NEURONS),
        ".end",
    ]
    return "\n".join(deck) + "\n"


def parts_list() -> str:
    """What to buy, as CSV."""
    groups = defaultdict(list)
    for resistor in resistors():
        groups[resistor.ohms, resistor.purpose].append(resistor.name)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["quantity", "part", "value", "purpose", "references"])
    op_amps = " ".join(f"XU{n}" for n in NEURONS)
    table.writerow(
        [len(NEURONS), "op-amp", "general purpose, such as 1/4 TL074", "neuron", op_amps]
    )
    for (ohms, purpose), names in groups.items():
        table.writerow([len(names), "resistor", f"{ohms // 1000}k 1%", purpose, " ".join(names)])
    switches = " ".join(f"Bcell{cell}" for cell in range(1, CLASSIC.cells + 1))
    table.writerow([CLASSIC.cells, "switch", "SPDT", "a cell's mark", switches])
    table.writerow([2, "voltage reference", "1 V and -1 V, buffered", "inputs", ""])
    table.writerow([1, "voltage reference", f"{BIAS_VOLTS} V, buffered", "bias", "Vbias"])
    table.writerow([1, "power supply", "15 V and -15 V", "op-amps", ""])
    return text.getvalue()
