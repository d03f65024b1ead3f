from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import outread
from outread.hosting.errors import Conflict, Forbidden, NotFound
from outread.web import answers
from tests.hosting.playing import HABIT, start


def pair(host, game="rps:rounds=3", **advisers):
    inviter = start(host, game, "person", **advisers)
    return inviter.setup.id, host.accept(inviter.setup.other.invitation, "guest").setup.id


def test_neither_move_is_shown_until_both_are_in(new_host):
    here, there = new_host(), new_host()
    first, second = pair(here)
    before = answers.whole(there, there.find(second))
    moved = here.play(first, 1, "scissors")
    assert (moved.waiting, answers.played(moved, 1)["opponent_move"]) == (True, None)
    assert answers.whole(there, there.find(second)) == before
    with pytest.raises(Conflict, match="yet to move"):
        here.play(first, 2, "rock")
    assert answers.played(there.play(second, 1, "rock"), 1)["opponent_move"] == "scissors"
    assert here.find(first).state.scores == (1, 0)


def test_moves_at_the_same_moment_on_two_workers_all_count(new_host):
    workers = [new_host(), new_host()]
    ids = pair(workers[0], "rps:rounds=15")
    with ThreadPoolExecutor(2) as pool:
        for number in range(1, 16):
            moves = zip(workers, ids, ["paper", "rock"], strict=True)
            list(pool.map(lambda each, n=number: each[0].play(each[1], n, each[2]), moves))
    assert {workers[0].find(each).ending.outcome.scores for each in ids} == {(0, 15)}


def test_an_invitation_seats_one_guest_who_may_come_back(host):
    invitation = start(host, "rps", "person").setup.other.invitation
    seat = host.accept(invitation, "mine").setup.id
    assert host.accept(invitation, "mine").setup.id == seat != invitation
    with pytest.raises(Conflict, match="already taken"):
        host.accept(invitation, "another")
    with pytest.raises(NotFound):
        host.accept("0" * 32, "mine")


def test_advice_is_what_the_player_would_play_and_carries_into_a_rematch(new_host):
    host = new_host()
    ids, advised = pair(host, "rps:rounds=5", adviser="tdnn"), []
    adviser = host.find(ids[0]).setup.adviser
    for _ in range(2):
        for number, move in enumerate(HABIT, start=1):
            advised.append(host.find(ids[0]).advice[number])
            host.play(ids[0], number, "rock")
            assert not host.play(ids[1], number, move).advice
        host = new_host()
        ids = [host.rematch(each).setup.id for each in ids]
    assert host.find(ids[0]).key == host.find(ids[1]).key
    state = outread.make_game("rps:rounds=10").start()
    player = outread.make_player(adviser.player, "rps", 1, adviser.seed)
    for advice, move in zip(advised, HABIT * 2, strict=True):
        assert player.choose(state) == advice
        player.observe(turn := state.turn(move, "rock"))
        state = turn.after


def test_whoever_leaves_loses_and_an_unopened_move_stays_hidden(host):
    first, second = pair(host)
    host.play(first, 1, "paper")
    left = answers.whole(host, host.leave(second))
    assert (left["outcome"]["winner"], left["outcome"]["reason"]) == (1, "you left")
    assert left["rounds"] == []
    assert answers.whole(host, host.find(first))["outcome"]["reason"] == "the other player left"
    with pytest.raises(Conflict, match="over"):
        host.play(second, 1, "scissors")
    with pytest.raises(Forbidden):
        host.leave(start(host, "rps", "random").setup.id)


def test_a_move_that_races_with_leaving_is_either_in_the_outcome_or_refused(new_host):
    here, there = new_host(), new_host()
    with ThreadPoolExecutor(1) as pool:
        for _ in range(8):
            first, second = pair(here)
            here.play(first, 1, "paper")
            leaving = pool.submit(here.leave, first)
            with suppress(Conflict):
                there.play(second, 1, "rock")
            assert leaving.result().ending.outcome.scores == there.find(second).state.scores


def test_ten_minutes_of_waiting_for_a_move_win_the_match(wait, host):
    first, _ = pair(host)
    wait(5000)
    host.play(first, 1, "rock")
    wait(599)
    assert host.find(first).waiting
    wait(2)
    assert host.find(first).ending.outcome.winner == 1
