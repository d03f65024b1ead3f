import signal
import subprocess

import numpy as np
import pytest
import torch

from outread import make_game, make_player, play_match
from outread.arena.executors import InProcess
from outread.games.go.net.network import NETWORK_FILE, Network
from outread.training.go_net.export import export
from outread.training.go_net.gumbel import halving_schedule
from outread.training.go_net.model import Model, Shape
from outread.training.go_net.run import Recipe, Run
from outread.training.go_net.samples import Logbook
from outread.training.go_net.self_play import Job, black_wins
from tests.support import OUTREAD, refusal, run_json

TINY = [
    "--size",
    "5",
    "--blocks",
    "1",
    "--channels",
    "16",
    "--games",
    "48",
    "--simulations",
    "16",
    "--gate-games",
    "32",
    "--reuse",
    "8",
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A tiny run that was killed after its second generation, and resumed."""
    folder = tmp_path_factory.mktemp("run")
    command = ["train", "net", "--out", str(folder), *TINY]
    with subprocess.Popen([*OUTREAD, *command], stderr=subprocess.PIPE, text=True) as first:
        before = [first.stderr.readline() for _ in range(2)]
        first.send_signal(signal.SIGKILL)
    return folder, before, run_json(*command, "--generations", 3)["history"]


def test_a_killed_run_goes_on_where_it_was(trained):
    folder, before, history = trained
    assert [each["games"] for each in history][:5] == [48, 96, 144, 192, 240]
    for line, generation in zip(before, history, strict=False):
        assert f"policy {generation['losses']['policy']:.3f}" in line
    assert (folder / "strength.png").read_bytes().startswith(b"\x89PNG")


def test_only_a_network_that_won_its_gate_is_promoted(trained):
    folder, _, history = trained
    winners = [each["number"] for each in history if each["gate"] is None or each["gate"] > 0.5]
    assert NETWORK_FILE.read(folder / "best.npz").header["history"][-1]["number"] == winners[-1]


def test_a_tiny_network_learns_to_beat_an_untrained_one(trained):
    best = NETWORK_FILE.read(trained[0] / "best.npz").arrays["onnx"].tobytes()
    torch.manual_seed(0)
    untrained = export(Model(Shape(1, 16)))
    as_black = black_wins(Job([best, untrained], size=5, games=20, simulations=2, seed=0))
    as_white = 20 - black_wins(Job([untrained, best], size=5, games=20, simulations=2, seed=1))
    assert as_black + as_white >= 34


def test_a_users_own_network_plays_with_no_search(trained):
    game = make_game("go:size=5,komi=0.5")
    spec = f"net:weights={trained[0] / 'best.npz'},playouts=1"
    wins = sum(
        play_match(
            game, [make_player(spec, game, 0, seed), make_player("random", game, 1, seed)], seed
        ).outcome.winner
        == 0
        for seed in range(10)
    )
    assert wins >= 8


def test_training_goes_on_from_a_network_alone_on_another_board(trained, tmp_path):
    recipe = Recipe(games=4, simulations=2, gate_games=2, reuse=1, rate=0, seed=0)
    run = Run(tmp_path, 6, Shape(9, 9), recipe, start=trained[0] / "best.npz")
    before = run.history[-1]
    assert (tmp_path / "best.npz").exists()
    assert run.advance(InProcess(), lambda share: None).games == before.games + 4
    assert (run.size, run.learner.model.shape) == (6, (1, 16))


def test_a_file_that_is_no_network_is_refused(tmp_path):
    (tmp_path / "a.npz").write_text("weights")
    assert "damaged" in refusal(
        "train", "net", "--out", tmp_path / "run", "--start", tmp_path / "a.npz"
    )


def test_the_exported_model_computes_what_pytorch_does():
    torch.manual_seed(0)
    model = Model(Shape(2, 8))
    planes = (torch.rand(64, 7, 7, 16) < 0.2).float()
    for _ in range(20):
        model(planes)  # Moves the normalisation's statistics off their start.
    logits, winning, lead, owners = model.eval()(planes)
    expected = [each.detach().numpy() for each in (logits, winning.sigmoid(), lead, owners.tanh())]
    for calibration, error in ((None, 1e-4), (planes.numpy(), 0.2)):
        outputs = Network(export(model, calibration)).evaluate(planes.numpy().reshape(64, 49, 16))
        for output, wanted in zip(outputs, expected, strict=True):
            assert output == pytest.approx(wanted, abs=error)


def test_sequential_halving_visits_eight_moves_then_four_then_two():
    visits = [0] * 8
    for wanted in halving_schedule(32):
        visits[visits.index(wanted)] += 1
    assert visits == [11, 11, 3, 3, 1, 1, 1, 1]


def test_samples_take_each_movers_side():
    state, logbook = make_game("go:size=3,komi=2").start(), Logbook(3, komi=2)
    for move in ("B2", "pass"):
        logbook.note(state.board, 0.5, 0.0)
        logbook.study(state.board, np.array([0]), np.array([1.0]))
        state = state.play(move)
    samples = logbook.samples(state.board)
    assert samples.komi.tolist() == [-2, 2]
    assert samples.ownership.tolist() == [[1] * 9, [-1] * 9]
    assert samples.lead == pytest.approx([7 * 0.92**2, -7 * 0.92])
    assert samples.chance == pytest.approx([0.5 + 0.5 * 0.92**2, 0.5 - 0.5 * 0.92])
    assert samples.policy[:, -1].tolist() == [1, 1]
