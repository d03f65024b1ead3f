import subprocess
import sys

import numpy as np
import pytest

from outread import MatrixGame, Opponent, OutreadError, make_game, make_player, play_match
from outread.games.matrix.pairs.bargain import bargain
from tests.support import ROOT

C, D = "cooperate", "defect"
EXAMPLES = ROOT / "examples" / "tables" / "pairs"
BATTLE = EXAMPLES / "battle-of-the-sexes.toml"


def earnings(game, *specs, seed=0):
    game = make_game(game)
    players = [make_player(spec, game, seat, seed + seat) for seat, spec in enumerate(specs)]
    match = play_match(game, players, seed)
    return np.array(match.outcome.scores) / len(match.turns)


def face(foe, person, rounds):
    """Its moves against `person(its moves so far)`."""
    moves = []
    for _ in range(rounds):
        move = foe.choose()
        foe.observe(person(moves))
        moves.append(move)
    return moves


@pytest.mark.parametrize(
    ("game", "fair"),
    [
        ("dilemma", 3),
        (EXAMPLES / "stag-hunt.toml", 4),
        (EXAMPLES / "chicken.toml", 3),
        (BATTLE, 2.5),
    ],
)
def test_two_readers_reach_the_fair_bargain(game, fair):
    assert earnings(game, "reader", "reader").tolist() == [fair, fair]


def test_the_bargain_takes_turns_where_that_pays_and_ignores_each_sides_units():
    payoffs = np.array([[[3, 3], [0, 9]], [[9, 0], [1, 1]]])
    assert bargain(MatrixGame([C, D], payoffs)) == ((0, 1), (1, 0))
    assert bargain(MatrixGame([C, D], payoffs * [1000, 0.1] - [5, 70])) == ((0, 1), (1, 0))


def test_the_bargain_shares_turns_as_nash_does():
    """A share s for the second cell gives (9 − 6s)(2 + 4s), which is largest at a half.

    In the other two tables the largest product is at 3/8 and at 0. Security is worth nothing here.
    """
    for other, turns in (([[9, 2], [3, 6]], 2), ([[9, 3], [3, 7]], 3), ([[9, 6], [3, 7]], 1)):
        payoffs = np.zeros((3, 3, 2))  # The third move leaves the rival nothing.
        payoffs[[0, 1], [0, 1]] = other
        cycle = bargain(MatrixGame(["a", "b", "c"], payoffs))
        assert (len(cycle), cycle.count((0, 0))) == (turns, max(turns - 1, 1))


def test_two_readers_keep_a_long_cycle():
    """(6 − 5s)(6 + 7.5s) is largest where the second cell has a share s of 1/5."""
    payoffs = np.zeros((3, 3, 2))
    payoffs[[0, 1], [0, 1]] = [6, 6], [1, 13.5]
    game = MatrixGame(["a", "b", "c"], payoffs, rounds=20)
    assert earnings(game, "reader", "reader").tolist() == [5, 7.5]


@pytest.mark.parametrize("rival", ["tit-for-tat", "grim", "win-stay", "always"])
def test_it_keeps_the_bargain_with_those_who_keep_it(rival):
    assert earnings("dilemma", "reader", rival).tolist() == [3, 3]


@pytest.mark.parametrize("rival", ["reader", "tit-for-tat"])
def test_it_forgives_noise(rival):
    """Two players of tit-for-tat fall to 2.25."""
    game = "dilemma:rounds=300,noise=0.05"
    assert np.mean([earnings(game, "reader", rival, seed=seed)[0] for seed in range(4)]) > 2.55


def test_noise_that_the_game_does_not_state_is_inferred_from_its_own_slips():
    def answer_to_a_lapse(own_slips):
        foe = Opponent("dilemma", seed=0)
        for number in range(30):
            foe.observe(C, own=D if number in own_slips else C)
        foe.observe(D, own=C)
        return foe._player.trusts

    assert (answer_to_a_lapse([]), answer_to_a_lapse([5, 20])) == (False, True)


def test_it_does_not_stay_a_victim_and_trust_can_be_earned_back():
    foe = Opponent("dilemma", seed=0)
    assert face(foe, lambda _: C, 40) == [C] * 40
    assert face(foe, lambda _: D, 100).count(C) <= 16
    assert foe.predict()[D] > 0.9
    assert face(foe, lambda moves: moves[-1] if moves[:-1] else C, 150)[-40:].count(C) == 40


def test_it_learns_an_answer_that_goes_against_its_prior():
    """Against a contrarian, always defecting earns 5."""
    foe = Opponent("dilemma", seed=0)
    assert face(foe, lambda moves: C if moves[-1:] == [D] else D, 60)[20:] == [D] * 40


@pytest.mark.parametrize("seed", range(6))
def test_a_rival_that_knows_its_odds_takes_no_more_than_the_stake(seed):
    linprog = pytest.importorskip("scipy.optimize").linprog
    height, width = 2 + seed % 3, 2 + seed
    payoffs = np.random.default_rng(seed).integers(-9, 10, (height, width, 2))
    seat, noise = seed % 2, 0.2 * (seed > 3)
    game = MatrixGame([*"abcd"][:height], payoffs, column_moves=[*"stuvwxy"][:width], noise=noise)
    table = payoffs[..., 1].T if seat else payoffs[..., 0]
    own = (1 - noise) * table + noise * (table.sum(axis=0) - table) / (len(table) - 1)
    security = 1 / linprog(np.ones(len(own)), -(own.T + 10), -np.ones(len(own.T))).fun - 10
    player, total = make_player("reader", game, seat, seed), 0.0
    for number in range(1, 201):
        expected = player.odds() @ own
        total += expected.min()
        assert total >= number * security - 2 * np.ptp(table) - 1e-6
        player.step(player.dice.weighted(player.odds()), int(expected.argmin()))


def test_difficulty_says_whose_payoff_it_plans_for():
    foe = Opponent("dilemma", seed=0)
    assert face(foe, lambda _: D, 50)[20:].count(D) >= 27
    foe.difficulty = -1
    assert face(foe, lambda _: D, 20) == [C] * 20


def test_it_keeps_to_the_allowed_moves_and_blames_nobody_for_a_forced_one():
    foe = Opponent("dilemma", seed=0)
    assert foe.choose(allowed=[D]) == D
    foe.observe(C)
    for _ in range(5):
        foe.choose(person_allowed=[D], context={"day": "monday"})
        foe.observe(D)
    foe.observe(None)
    assert foe.choose() == C
    with pytest.raises(OutreadError, match="table of pairs"):
        foe.choose(payoffs=[[1, 0], [0, 1]])


def test_a_lapse_counts_while_the_person_lacks_only_some_other_move():
    payoffs = [[[3, 3], [0, 5], [0, 0]], [[5, 0], [1, 1], [0, 0]]]
    foe = Opponent(MatrixGame([C, D], payoffs, column_moves=[C, D, "leave"]), seed=0)
    moves = []
    for _ in range(60):
        moves.append(foe.choose(person_allowed=[C, D]))
        foe.observe(D)
    assert moves[20:].count(D) >= 36
    assert foe.predict()[D] > 0.9


def test_a_new_difficulty_in_mid_round_is_not_taken_for_noise():
    foe = Opponent("dilemma", seed=0)
    face(foe, lambda _: D, 30)
    assert foe.choose() == D
    foe.difficulty = -1
    foe.observe(D)
    assert foe._player.noise == 0
    assert face(foe, lambda _: D, 10) == [C] * 10


@pytest.mark.parametrize("spec", ["reader", "reader:difficulty=0.2", "grim", "win-stay"])
def test_a_saved_player_plays_on_as_it_would_have(spec, tmp_path):
    foe = Opponent(f"{BATTLE}:noise=0.1", spec, seat=1, seed=3)
    script = np.random.default_rng(0).choice(["opera", "football"], 80, p=[0.7, 0.3]).tolist()
    face(foe, lambda moves: script[len(moves)], 40)
    foe.save(tmp_path / "foe.npz")
    twin = Opponent.load(tmp_path / "foe.npz")
    assert twin.predict() == foe.predict()
    first, second = (face(each, lambda moves: script[40 + len(moves)], 40) for each in (foe, twin))
    assert first == second
    assert twin.explain() == foe.explain()


@pytest.mark.parametrize(
    "payoffs", [np.zeros((2, 2, 2)), np.random.default_rng(0).normal(size=(32, 32, 2))]
)
@pytest.mark.parametrize("chances", [{}, {"noise": 1, "stop": 1}])
def test_it_plays_the_flattest_and_the_largest_table(payoffs, chances):
    game = MatrixGame(map(str, range(len(payoffs))), payoffs, rounds=20, **chances)
    assert np.isfinite(earnings(game, "reader", "random")).all()


def test_it_needs_nothing_but_numpy():
    program = (
        "import sys; sys.modules.update(numba=None, scipy=None); import outread\n"
        "foe = outread.Opponent('dilemma'); foe.observe('defect'); foe.choose(); foe.explain()"
    )
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
