import csv
import random
import re
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest

from benchmarks.tictactoe_circuit import measure, misranked, simulate
from outread import make_player
from tests.games.tictactoe.solver import best_moves, mover, open_states
from tests.support import program, refusal, run_json

SOURCES = ["hamming_network.vhd", "basic_step.vhd", "look_ahead.vhd", "bench.vhd"]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vhdl")
    run_json("hardware", "vhdl", "--out", folder)
    return folder


@pytest.fixture
def folder(written, tmp_path):
    return shutil.copytree(written, tmp_path / "copy")


def ghdl(folder, action, *arguments):
    command = [program("ghdl"), action, "--std=08", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def run_bench(folder):
    compiled = ghdl(folder, "-a", *SOURCES)
    assert (compiled.returncode, compiled.stderr) == (0, "")
    return ghdl(folder, "--elab-run", "bench")


def test_the_bench_expects_the_twins_moves_and_the_look_aheads_are_best(written):
    rows = [row.split() for row in (written / "positions.txt").read_text().splitlines()]
    expected = {(own, rival): moves for own, rival, *moves in rows}
    basic = make_player("hamming-basic", "tictactoe")
    assert len(rows) == len(open_states())
    for board, state in open_states().items():
        sides = mover(board), "XO"[mover(board) == "X"]
        key = tuple("".join(str(int(mark == side)) for mark in board) for side in sides)
        assert expected[key][0] == basic.choose(state)
        assert expected[key][1] in best_moves(board)


def test_both_designs_equal_their_twins_in_every_position(folder):
    result = run_bench(folder)
    assert result.returncode == 0, result.stdout
    assert "right in 4520 positions" in result.stdout


@pytest.mark.parametrize(
    ("design", "right", "wrong"),
    [
        ("basic_step", "own_net(n) > strongest", "own_net(n) >= strongest"),
        ("look_ahead", "value <= lead", "value <= 0"),
    ],
)
def test_the_bench_catches_a_fault(folder, design, right, wrong):
    source = folder / f"{design}.vhd"
    source.write_text(source.read_text().replace(right, wrong))
    result = run_bench(folder)
    assert result.returncode != 0
    assert f"{design} plays" in result.stdout


def test_both_designs_synthesise_and_their_gates_play_the_same(folder):
    assert ghdl(folder, "-a", *SOURCES).returncode == 0
    gates = {design: ghdl(folder, "--synth", design) for design in ("basic_step", "look_ahead")}
    for design, result in gates.items():
        assert result.returncode == 0, result.stderr
        (folder / f"{design}.vhd").write_text(result.stdout)
    # Gates simulate slowly, so they get only some of the later positions, whose searches are short.
    rows = (folder / "positions.txt").read_text().splitlines(keepends=True)
    (folder / "positions.txt").write_text("".join(random.Random(0).sample(rows[1100:], 20)))
    assert ghdl(folder, "-a", *SOURCES).returncode == 0
    result = ghdl(folder, "--elab-run", "bench", "--ieee-asserts=disable")
    assert "right in 20 positions" in result.stdout, result.stdout


@pytest.mark.parametrize("tolerance", [0, 0.01])
def test_the_op_amps_rank_as_the_network_does(tolerance):
    program("ngspice")
    positions = [
        state.position for state in random.Random(0).sample([*open_states().values()], 300)
    ]
    volts, nets = measure(positions, tolerance, seed=0)
    assert volts == pytest.approx(nets, abs=0.001 + 40 * tolerance)
    assert not misranked(volts, nets).any()


def test_poor_resistors_spoil_the_ranking():
    program("ngspice")
    positions = [state.position for state in open_states().values()][:300]
    assert misranked(*measure(positions, 0.2, seed=0)).any()


def test_the_written_circuit_gives_net_in_volts_and_its_parts_are_listed(tmp_path):
    program("ngspice")
    said = run_json("hardware", "spice", "--out", tmp_path, "--moves", "1, 5, 2")
    deck = (tmp_path / "hamming.cir").read_text()
    by_counting = [[5, 7, 5, 5, 7, 5, 7, 7], [8, 4, 4, 6, 6, 4, 6, 4]]
    assert [said["own"], said["rival"]] == by_counting
    assert simulate(deck) == pytest.approx(np.array(by_counting), abs=0.001)

    wired = dict(re.findall(r"^(R\w+) \w+ \w+ (\d+)$", deck, re.MULTILINE))
    parts = list(csv.DictReader((tmp_path / "parts.csv").read_text().splitlines()))
    listed, totals = {}, Counter()
    for part in parts:
        totals[part["part"]] += int(part["quantity"])
        if part["part"] == "resistor":
            listed |= dict.fromkeys(
                part["references"].split(), part["value"].replace("k 1%", "000")
            )
    assert listed == wired
    assert (totals["op-amp"], totals["resistor"]) == (8, len(wired))


def test_an_impossible_position_is_refused_and_nothing_is_written(tmp_path):
    assert "5 is taken" in refusal("hardware", "spice", "--out", tmp_path, "--moves", "5,5")
    assert not list(tmp_path.iterdir())
