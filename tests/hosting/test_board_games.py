"""Hosting a game of alternate moves, shown on one that the host cannot know by name."""

import threading
from dataclasses import dataclass

import pytest

from outread import Game, Outcome, State, catalog
from outread.core.errors import Forfeit
from outread.hosting.errors import Conflict
from outread.hosting.matches import match as match_module
from outread.web import answers
from tests.hosting.playing import start


@dataclass(frozen=True)
class Pile(State):
    stones: int
    seat: int = 0
    counted: bool = False
    scores = (0, 0)

    @property
    def to_move(self):
        return (self.seat,) if self.stones else ()

    @property
    def outcome(self):
        return None if self.stones else Outcome(1 - self.seat, (0, 0), "the last stone")

    def legal_moves(self, seat):
        return ("1", "2")[: self.stones] if seat in self.to_move else ()

    def view(self):
        return {"stones": self.stones, "counted": self.counted}

    def __str__(self):
        return "o" * self.stones

    def _advance(self, moves):
        return Pile(self.stones - int(moves[0]), 1 - self.seat)


class Nim(Game):
    family = name = spec = "nim"
    simultaneous = False

    def start(self, seed=0):
        return Pile(7)

    def settle(self, state):
        return Pile(state.stones, state.seat, counted=True)


class TakesOne:
    def __init__(self, game, seat, seed):
        pass

    def choose(self, state):
        return "1"

    def observe(self, turn):
        pass


@dataclass
class Row:
    constructor: type
    family = "nim"
    title = "Nim"

    def load(self):
        return self.constructor


@pytest.fixture(autouse=True)
def _nim_in_the_catalog(monkeypatch):
    monkeypatch.setitem(catalog.GAMES, "nim", Row(Nim))
    monkeypatch.setitem(catalog.PLAYERS, "nim", {"one": Row(TakesOne)})


def answered(host, match, move):
    return host.advance(host.play(match.setup.id, match.round, move)).result()


def test_the_machine_may_open_and_the_end_is_the_settled_state(host, new_host):
    match = host.advance(start(host, "nim", None, seat=1)).result()
    for move in ("2", "1", "1"):
        match = answered(host, match, move)
    stored = new_host().find(match.setup.id)
    rounds = [(r["round"], r["move"], r["opponent_move"]) for r in answers.rounds(stored)]
    assert rounds == [(0, None, "1"), (1, "2", "1"), (2, "1", "1"), (3, "1", None)]
    assert stored.ending.outcome.winner == 1
    assert stored.ending.view == {"stones": 0, "counted": True}


def test_another_worker_takes_up_the_thinking(host, new_host):
    match_id = host.play(start(host, "nim", None).setup.id, 1, "2").setup.id
    later = new_host()
    assert later.find(match_id).waiting
    with pytest.raises(Conflict, match="yet to move"):
        later.play(match_id, 2, "1")
    assert later.advance(later.find(match_id)).result().state.stones == 4


def test_thinking_is_bounded_and_holds_up_nobody(host, monkeypatch):
    entered, go_on = threading.Semaphore(0), threading.Event()

    def slowly(self, state):
        entered.release()
        go_on.wait()
        return "1"

    monkeypatch.setattr(TakesOne, "choose", slowly)
    jobs = [host.advance(start(host, "nim", None, seat=1)) for _ in range(5)]
    try:
        assert entered.acquire(timeout=60)
        assert entered.acquire(timeout=60)
        assert host.play(start(host, "rps", "random").setup.id, 1, "rock").round == 2
        assert sum(job.running() for job in jobs) == 2
    finally:
        go_on.set()
    assert [job.result().state.stones for job in jobs] == [6] * 5


def test_a_player_that_gives_up_forfeits(host, monkeypatch):
    def give_up(self, state):
        raise Forfeit("out of ideas")

    monkeypatch.setattr(TakesOne, "choose", give_up)
    outcome = answered(host, start(host, "nim", None), "1").ending.outcome
    assert (outcome.winner, outcome.reason) == (0, "the machine forfeits: out of ideas")


def test_no_match_outlasts_the_limit_of_rounds(host, monkeypatch):
    monkeypatch.setattr(match_module, "MOST_ROUNDS", 2)
    match = answered(host, answered(host, start(host, "nim", None), "1"), "1")
    assert "the limit" in match.ending.outcome.reason


def test_hints_are_for_board_games_only(host):
    assert host.hint(start(host, "nim", None)).result() == "1"
    with pytest.raises(Conflict, match="no hints"):
        host.hint(start(host, "rps", "mimic"))


def test_two_people_take_turns_and_each_sees_the_rounds_from_their_own_seat(host):
    first = start(host, "nim", "person", guest_adviser="one")
    second = host.accept(first.setup.other.invitation, "guest")
    assert second.waiting
    for own, other in (("2", "1"), ("2", "2")):
        first = host.play(first.setup.id, first.round, own)
        assert host.advance(host.find(second.setup.id)).result().advice[second.round] == "1"
        second = host.play(second.setup.id, second.round, other)
    assert host.advance(second).result().ending.outcome.winner == 1
    seen = [answers.rounds(host.find(match.setup.id)) for match in (first, second)]
    assert [(r["round"], r["move"], r["opponent_move"]) for r in seen[0] + seen[1]] == [
        *[(1, "2", "1"), (2, "2", "2")],
        *[(0, None, "2"), (1, "1", "2"), (2, "2", None)],
    ]
