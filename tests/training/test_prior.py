import numpy as np
import pytest

from outread import OutreadError
from outread.analysis.games import read_games
from outread.games.matrix.rules import RPS_PAYOFFS
from outread.prediction.forecaster import Forecaster
from outread.prediction.prior import FORMAT, Weights

HEADER = "game,round,player,move,opponent_move\n"
RPS = np.array(RPS_PAYOFFS, float)
MOVES = ("rock", "paper", "scissors")


def test_the_prior_computes_what_pytorch_does():
    torch = pytest.importorskip("torch")
    from outread.training.prior import Network, example_of

    torch.manual_seed(0)
    network = Network().eval()
    network.output.weight.data *= 10
    game = np.random.default_rng(0).integers(3, size=(40, 2))
    shifts = network(torch.from_numpy(example_of(game).inputs)[None])[0].softmax(-1).detach()
    forecaster = Forecaster(RPS, network.weights())
    for expected, (move, answer) in zip(shifts[1:].numpy(), game.tolist(), strict=False):
        forecaster.learn(answer, move)
        opinion = forecaster.memory()["hedge.opinions"][-1]
        assert np.allclose(opinion, np.roll(expected, move), atol=1e-3)


def test_the_command_learns_a_habit_that_everybody_shares(tmp_path):
    pytest.importorskip("torch")
    from outread.cli.commands.train.prior import command

    answers = np.random.default_rng(0).integers(3, size=(32, 8))
    rows = [
        f"{game},{number},p,{MOVES[(game + 2 * number) % 3]},{MOVES[answer]}\n"
        for (game, number), answer in np.ndenumerate(answers)
    ]
    (tmp_path / "games.csv").write_text(HEADER + "".join(rows))
    command([tmp_path / "games.csv"], tmp_path / "weights.npz", epochs=30)
    forecaster = Forecaster(RPS, Weights(**FORMAT.read(tmp_path / "weights.npz").arrays))
    forecaster.learn(0, 1)
    assert forecaster.odds[0] > 0.6


def test_the_command_will_not_write_over_its_games(tmp_path):
    from outread.cli.commands.train.prior import command

    games = tmp_path / "games.csv"
    games.write_text(HEADER + "1,1,a,rock,rock\n1,2,a,rock,rock\n")
    with pytest.raises(OutreadError, match="already uses that file"):
        command([games], out=games)


def test_games_are_read_as_spreadsheets_save_them(tmp_path):
    text = "Study 1\r\nGame;Round;Player;Move;Opponent_Move\r\n1;3;a;Rock;paper\r\n;;;;\r\n"
    text += "1;2;a;;rock\r\n1;1;a; paper ;scissors\r\n"
    (tmp_path / "games.csv").write_bytes(text.encode("utf-16"))
    assert [game.tolist() for game in read_games(tmp_path / "games.csv")] == [[[1, 2], [0, 1]]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "no column of moves"),
        (HEADER + "1,1,a,rock,rock\n", "no game has two rounds"),
        (HEADER + "1,1,a,rok,rock\n", 'line 2: "rok" is not a move'),
        (HEADER + "1,1,a,rock,rock\n" * 2, "line 3"),
    ],
)
def test_a_bad_log_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "games.csv").write_text(text)
    with pytest.raises(OutreadError, match=message):
        read_games(tmp_path / "games.csv")
