"""What every game and every player in the catalog must do."""

import json
import pickle
import random
from contextlib import suppress
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest

import outread
from outread import IllegalMove, MatrixGame, State, make_game, make_player, play_match
from outread.catalog import GAMES, PLAYERS, make_hosted_game, resolve_player
from outread.core.options import parameters_of
from outread.core.player import GivesReasons, HasPolicy, Predicts, RandomPlayer, closing

LOPSIDED = MatrixGame(["high", "low"], [[3, -1, 0.5], [-2, 1, 0]], column_moves=["a", "b", "c"])
TURNS_CHECKED = 12

EVERY_GAME = [pytest.param(name, id=name) for name in GAMES] + [pytest.param(LOPSIDED, id="table")]


def every_player():
    for game in EVERY_GAME:
        for name in PLAYERS[make_game(*game.values).family]:
            yield pytest.param(*game.values, name, id=f"{game.id}-{name}")


def random_match(game, seed):
    return play_match(game, [RandomPlayer(game, seat, seed + seat) for seat in (0, 1)], seed)


def off_the_clock(name, game):
    searches = "playouts" in parameters_of(PLAYERS[game.family][name].load())
    return f"{name}:playouts=30,threads=1" if searches else name


def snapshot(state):
    return state.to_move, state.scores, state.outcome, json.dumps(state.view()), str(state)


def stored_in(state):
    """The values in a state's slots and its dictionary, by name."""
    slots = [name for kind in type(state).__mro__ for name in vars(kind).get("__slots__", ())]
    return {name: getattr(state, name) for name in slots} | getattr(state, "__dict__", {})


def is_editable(value):
    """Arrays pass, since kernels need them writable. `ways_to_change` sees a move write to one."""
    if isinstance(value, tuple):
        return any(map(is_editable, value))
    return isinstance(value, list | dict | set | bytearray)


def empty_out(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            empty_out(each)
        value.clear()


def ways_to_change(state):
    """Whatever can change this state, or one that random moves lead to."""
    ways, rng, earlier = set(), random.Random(0), []
    while state.to_move and len(earlier) < TURNS_CHECKED:
        before = snapshot(state)
        for name, value in stored_in(state).items():
            with suppress(AttributeError):
                setattr(state, name, value)
                ways.add(f"assigning to {name}")
            if is_editable(value):
                ways.add(f"editing {name}")
        empty_out(state.view())
        if snapshot(state) != before:
            return ways | {"editing its view"}
        earlier.append((state, before))
        state = state.play(*(rng.choice(state.legal_moves(seat)) for seat in state.to_move))
    if any(snapshot(state) != before for state, before in earlier):
        ways.add("playing on")
    return ways


class Pile(State):
    """Seat 0 adds to a pile without end. Each class below can change in a way of its own."""

    to_move, scores, outcome = (0,), (0, 0), None

    def legal_moves(self, seat):
        return ("add",)

    def view(self):
        return {"pile": int(np.sum(self.pile))}

    def __str__(self):
        return "A pile."

    def _advance(self, moves):
        return type(self)(self.pile + 1)


@dataclass
class Unfrozen(Pile):
    pile: int = 0


@dataclass(frozen=True)
class HoldsAList(Pile):
    pile: int = 0
    history: tuple = (["add"],)


@dataclass(frozen=True)
class SharesItsView(Pile):
    pile: int = 0
    shown: SimpleNamespace = field(default_factory=lambda: SimpleNamespace(cells=[1, 2]))

    def view(self):
        return {"cells": self.shown.cells}


@dataclass(frozen=True)
class MovesInPlace(Pile):
    pile: np.ndarray = field(default_factory=lambda: np.zeros(1))

    def _advance(self, moves):
        return MovesInPlace(np.add(self.pile, 1, out=self.pile))


@pytest.mark.parametrize(
    ("kind", "way"),
    [
        (Unfrozen, "assigning to pile"),
        (HoldsAList, "editing history"),
        (SharesItsView, "editing its view"),
        (MovesInPlace, "playing on"),
    ],
)
def test_a_mutable_state_is_found_out(kind, way):
    assert ways_to_change(kind()) == {way}


@pytest.mark.parametrize("spec", EVERY_GAME)
class TestEveryGame:
    def test_random_play_ends_with_an_outcome_and_no_more_moves(self, spec):
        for seed in range(5):
            match = random_match(make_game(spec), seed)
            last = match.turns[-1]
            assert all(turn.before.outcome is None for turn in match.turns)
            assert last.after.outcome == match.outcome
            assert match.outcome.winner in (0, 1, None)
            assert match.outcome.scores == last.after.scores
            assert match.outcome.reason
            assert (
                last.after.to_move == last.after.legal_moves(0) == last.after.legal_moves(1) == ()
            )
            with pytest.raises(IllegalMove):
                last.after.play(*last.moves)

    def test_only_seats_to_move_have_moves_and_each_can_be_played(self, spec):
        game = make_game(spec)
        for state, moves, _ in random_match(game, 1).turns[:TURNS_CHECKED]:
            assert state.to_move in ([(0, 1)] if game.simultaneous else [(0,), (1,)])
            assert [bool(state.legal_moves(s)) for s in (0, 1)] == [
                s in state.to_move for s in (0, 1)
            ]
            before = snapshot(state)
            for move in state.legal_moves(state.to_move[0]):
                assert state.turn(move, *moves[1:]).moves[0] == move
            assert snapshot(state) == before

    def test_states_are_immutable(self, spec):
        assert ways_to_change(make_game(spec).start(0)) == set()

    def test_letter_case_and_spaces_do_not_matter(self, spec):
        for state, moves, after in random_match(make_game(spec), 2).turns[:TURNS_CHECKED]:
            turn = state.turn(*(f" {move.swapcase()}\n" for move in moves))
            assert turn.moves == moves
            assert snapshot(turn.after) == snapshot(after)

    @pytest.mark.parametrize("bad", ["", "nonsense", "9" * 5000, "²", None, 5, ["a"]])
    def test_what_is_no_move_is_refused(self, spec, bad):
        state = make_game(spec).start(0)
        with pytest.raises(IllegalMove):
            state.play(*[bad] * len(state.to_move))

    def test_too_few_or_too_many_moves_are_refused(self, spec):
        state, moves, _ = random_match(make_game(spec), 3).turns[0]
        for wrong in (moves[1:], moves + moves[:1]):
            with pytest.raises(IllegalMove, match="one move for each seat"):
                state.play(*wrong)

    def test_spec_seed_and_moves_rebuild_the_match(self, spec):
        game = make_game(spec).for_people()
        match = random_match(game, 4)
        stored = json.loads(json.dumps(game.spec))
        for twin in (make_hosted_game(stored), pickle.loads(pickle.dumps(game))):
            assert twin.spec == game.spec
            state = twin.start(4)
            for turn in match.turns:
                state = state.play(*turn.moves)
            assert snapshot(state) == snapshot(match.turns[-1].after)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("spec", "name"), list(every_player()))
class TestEveryPlayer:
    def test_one_rebuilt_by_observing_plays_as_the_first_did(self, spec, name, seat):
        game = make_game(spec)
        resolved = resolve_player(off_the_clock(name, game), game, hosted=True)
        assert resolve_player(resolved, game) == resolved
        rng, state, turns = random.Random(0), game.start(0), []
        with closing(make_player(resolved, game, seat, seed=7)) as player:
            while state.to_move and len(turns) < TURNS_CHECKED:
                moves = [
                    player.choose(state) if mover == seat else rng.choice(state.legal_moves(mover))
                    for mover in state.to_move
                ]
                turns.append(state.turn(*moves))
                player.observe(turns[-1])
                state = turns[-1].after
        own = [index for index, turn in enumerate(turns) if seat in turn.before.to_move]
        # A search that keeps its tree may choose otherwise later on, but not at its first move.
        index = own[-1] if game.simultaneous else own[0]
        with closing(make_player(resolved, game, seat, seed=7)) as rebuilt:
            for turn in turns[:index]:
                rebuilt.observe(turn)
            state, moves, _ = turns[index]
            assert rebuilt.choose(state) == moves[state.to_move.index(seat)]

    def test_it_answers_after_moves_that_it_did_not_choose(self, spec, name, seat):
        game = make_game(spec)
        with closing(make_player(off_the_clock(name, game), game, seat, seed=0)) as player:
            for seed in (5, 6):
                for turn in random_match(game, seed).turns[:TURNS_CHECKED]:
                    if seat in turn.before.to_move:
                        check_answers(player, turn.before, seat)
                    player.observe(turn)


def check_answers(player, state, seat):
    assert player.choose(state) in (*state.legal_moves(seat), "resign")
    if isinstance(player, HasPolicy):
        check_odds(player.policy(state), state.legal_moves(seat))
    if isinstance(player, Predicts):
        check_odds(player.predict(state), state.legal_moves(1 - seat))
    if isinstance(player, GivesReasons):
        reasons = json.loads(json.dumps(player.reasons(state), allow_nan=False))
        assert reasons["kind"]
        assert reasons["summary"].endswith(".")


def check_odds(odds, legal):
    assert set(odds) <= set(legal)
    assert all(type(share) is float and share >= 0 for share in odds.values())
    assert sum(odds.values()) == pytest.approx(1)


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(outread, name).__doc__ for name in outread.__all__)
