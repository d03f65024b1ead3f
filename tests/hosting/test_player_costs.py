"""A player's own `quick` decides where it runs and how many are kept, whatever its game."""

import pytest

from outread.games.matrix.simple import Mimic
from outread.hosting import limits
from tests.hosting.playing import start


@pytest.mark.parametrize(("quick", "kept"), [(True, 3), (False, 1)])
def test_few_slow_players_are_kept_and_none_is_taken_for_quick(new_host, monkeypatch, quick, kept):
    monkeypatch.setattr(Mimic, "quick", quick)
    monkeypatch.setattr(limits, "SLOW_PLAYERS_IN_MEMORY", 1)
    host = new_host()
    ids = [start(host, "rps", "mimic").setup.id for _ in range(3)]
    rivals = host.machines.rivals
    assert sum(bool(rivals.quick.get(each) or rivals.slow.get(each)) for each in ids) == kept
    assert host.machines.has_quick_rival(ids[-1]) == quick
    assert host.play(ids[0], 1, "rock").sealed.move == "paper"


def test_a_slow_adviser_in_a_simultaneous_game_works_in_the_background(host, monkeypatch):
    monkeypatch.setattr(Mimic, "quick", False)
    match = start(host, "rps", "nash", adviser="mimic")
    assert match.waiting
    assert host.advance(match).result().may_move


def test_a_quick_player_of_a_board_game_replies_at_once(host):
    match = host.play(start(host, "tictactoe", "random").setup.id, 1, "5")
    assert (match.round, match.may_move) == (2, True)
