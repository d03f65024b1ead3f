import pytest

from outread import IllegalMove, make_game, play_match
from outread.core.errors import Forfeit


class Scripted:
    def __init__(self, *moves):
        self.moves, self.seen = list(moves), []

    def choose(self, state):
        if not self.moves:
            raise Forfeit("it ran out of moves")
        return self.moves.pop(0)

    def observe(self, turn):
        self.seen.append(turn.moves)


def test_both_players_see_every_turn():
    players = [Scripted("Rock ", "rock", "paper"), Scripted("scissors", "rock", "rock")]
    match = play_match(make_game("rps:first_to=2"), players, seed=0)
    expected = [("rock", "scissors"), ("rock", "rock"), ("paper", "rock")]
    assert players[0].seen == players[1].seen == [turn.moves for turn in match.turns] == expected
    assert (match.outcome.winner, match.outcome.scores) == (0, (2, 0))


def test_a_player_that_forfeits_loses_even_when_ahead():
    match = play_match(make_game("rps"), [Scripted("rock", "rock"), Scripted("paper")], seed=0)
    assert (match.outcome.winner, match.outcome.scores, match.outcome.forfeit) == (0, (0, 1), True)
    assert match.outcome.reason == "seat 1 forfeits: it ran out of moves"


def test_an_illegal_move_in_this_process_is_the_callers_error():
    with pytest.raises(IllegalMove, match='"rok" is not a move; expected rock, paper or scissors'):
        play_match(make_game("rps"), [Scripted("rok"), Scripted("rock")], seed=0)
