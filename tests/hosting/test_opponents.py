"""Hosted opponents on both databases. A plain `Opponent` that gets the same calls is the judge."""

import io
import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import func, select

from outread import Opponent, OutreadError
from outread.hosting.errors import Conflict, NotFound, StoreAway, TooMany
from outread.hosting.matches.seating import fresh_secret
from outread.hosting.menu import Menu
from outread.hosting.opponents import limits
from outread.hosting.opponents.service import Opponents
from outread.hosting.opponents.store import OpponentStore
from outread.hosting.storage import schema
from tests.release.using import RELEASES

MOVES = ["rock", "paper", "scissors"]
STAKES = [[0, -1, 3], [1, 0, -1], [-3, 1, 0]]
ID = "0" * 32

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def new_worker(new_host):
    return lambda: Opponents(new_host().store.database, Menu())


@pytest.fixture
def worker(new_worker):
    return new_worker()


@pytest.fixture
def stored(host):
    """Evaluates a column, or a sum of one, in the database."""

    def read(column):
        with host.store.database.reading() as connection:
            return connection.scalars(select(column)).all()

    return read


def twin(seed=1):
    return Opponent("rps", seed=seed, compiled=True)


def situation(rng):
    keywords = {
        "context": {"range": rng.choice(["near", "far"]), "health": rng.randrange(100)},
        "allowed": rng.sample(MOVES, 2),
        "person_allowed": rng.sample(MOVES, 2),
        "payoffs": STAKES,
    }
    return {name: value for name, value in keywords.items() if rng.random() < 0.6}


def edited(saved, **changes):
    """A saved file with another header."""
    arrays = dict(np.load(io.BytesIO(saved)))
    header = json.loads(arrays["header"].tobytes()) | changes
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def test_workers_in_any_order_play_as_one_opponent_does(new_worker, monkeypatch):
    monkeypatch.setattr(limits, "LOG_CHANGES", 10)
    workers, foe, rng = [new_worker() for _ in range(3)], twin(), random.Random(0)
    workers[0].make(ID, "rps", seed=1)
    for number in range(1, 61):
        keywords = situation(rng)
        if number % 7 == 0:
            foe.difficulty = level = rng.uniform(-1, 1)
            assert rng.choice(workers).set_difficulty(ID, level).difficulty == level
        rng.choice(workers).predict(ID)
        if number % 11:
            chosen = foe.choose(**keywords)
            for _ in range(2):
                assert rng.choice(workers).choose(ID, number, **keywords).progress.chosen == chosen
        assert rng.choice(workers).predict(ID) == (number, foe.predict())
        move = None if number % 9 == 0 else keywords.get("person_allowed", MOVES)[0]
        foe.observe(move)
        for _ in range(2):
            assert rng.choice(workers).observe(ID, number, move).progress.round == number + 1
    assert new_worker().explain(ID) == foe.explain()
    assert new_worker().download(ID) == foe.to_bytes()


def test_of_requests_that_arrive_together_one_counts(new_worker):
    workers, foe = [new_worker() for _ in range(3)] * 2, twin()

    def observe(worker, number, move):
        try:
            worker.observe(ID, number, move)
        except Conflict:
            return None
        return move

    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(lambda worker: worker.make(ID, "rps", seed=1), workers))
        for number in range(1, 11):
            chosen = pool.map(Opponents.choose, workers, [ID] * 6, [number] * 6)
            assert {status.progress.chosen for status in chosen} == {foe.choose()}
            answers = list(pool.map(observe, workers, [number] * 6, MOVES[:2] * 3))
            (counted,) = set(answers) - {None}
            assert answers.count(counted) == 3
            foe.observe(counted)
    assert new_worker().download(ID) == foe.to_bytes()


@on_sqlite
def test_a_round_that_is_not_the_current_one_is_refused(worker):
    worker.make(ID, "rps")
    worker.observe(ID, 1, "rock", "paper")
    worker.observe(ID, 2, None, "paper")
    with pytest.raises(Conflict, match='round 2 has been played, with no move against "paper"'):
        worker.observe(ID, 2, None, "rock")
    for number in (1, 4):
        with pytest.raises(Conflict, match=f"this is round 3, not round {number}"):
            worker.observe(ID, number, "rock")
    with pytest.raises(Conflict, match="this is round 3, not round 2"):
        worker.choose(ID, 2)


def test_a_change_that_was_not_stored_is_forgotten(worker, monkeypatch):
    def fail(*_):
        raise StoreAway

    worker.make(ID, "rps", seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(OpponentStore, "append", fail)
        with pytest.raises(StoreAway):
            worker.observe(ID, 1, "rock")
    assert worker.download(ID) == twin().to_bytes()


def test_a_move_adds_a_short_row_and_the_log_stays_within_its_limit(worker, stored):
    worker.make(ID, "rps")
    first = stored(schema.opponent_snapshots.c.saved)
    for number in range(1, 21):
        worker.choose(ID, number, context={"range": "far"})
        worker.observe(ID, number, "rock")
    assert stored(schema.opponent_snapshots.c.saved) == first
    assert max(map(len, stored(schema.opponent_changes.c.change))) < 100
    for number in range(21, 26):
        worker.choose(ID, number, context={"story": "long " * 6_000})
        assert sum(map(len, stored(schema.opponent_changes.c.change))) <= 64 * 1024
        worker.observe(ID, number, "rock")
    assert stored(schema.opponent_snapshots.c.saved) != first


def test_a_deleted_opponent_leaves_nothing_for_the_next_with_its_id(new_worker, stored):
    first, second = new_worker(), new_worker()
    first.make(ID, "rps", seed=2)
    first.observe(ID, 1, "rock")
    second.delete(ID)
    assert stored(schema.opponent_snapshots.c.version) == []
    assert stored(schema.opponent_changes.c.version) == []
    with pytest.raises(NotFound):
        second.status(ID)
    second.make(ID, "rps", seed=1)
    second.observe(ID, 1, "paper")
    (foe := twin()).observe("paper")
    assert first.download(ID) == foe.to_bytes()


class TestRoom:
    @pytest.fixture(autouse=True)
    def room_for_three(self, monkeypatch):
        monkeypatch.setattr(limits, "BYTES_OPEN_TO_NEW", 3.5 * limits.LOG_BYTES)

    def add(self, worker):
        worker.make(opponent_id := fresh_secret(), "rps", "nash")
        return opponent_id

    def test_a_full_server_takes_no_more_however_many_ask_at_once(self, new_worker, stored):
        workers = [new_worker() for _ in range(6)]
        with ThreadPoolExecutor(6) as pool:
            attempts = [pool.submit(self.add, worker) for worker in workers]
        assert sum(isinstance(each.exception(), TooMany) for each in attempts) == 3
        kept = stored(schema.opponents.c.id)
        assert len(kept) == 3
        assert workers[0].observe(kept[0], 1, "rock").progress.round == 2
        workers[0].delete(kept[0])
        self.add(workers[0])

    def test_only_abandoned_opponents_make_way(self, worker, stored, wait):
        old, loyal, _unplayed = (self.add(worker) for _ in range(3))
        worker.observe(old, 1, "rock")
        worker.observe(loyal, 1, "rock")
        wait(2 * limits.DAY)
        worker.observe(second := self.add(worker), 1, "rock")
        assert set(stored(schema.opponents.c.id)) == {old, loyal, second}
        with pytest.raises(TooMany, match="no room"):
            self.add(worker)
        worker.observe(loyal, 2, "rock")
        wait(89 * limits.DAY)
        third = self.add(worker)
        assert set(stored(schema.opponents.c.id)) == {loyal, second, third}

    def test_those_that_are_stored_cannot_grow_past_the_limit(self, worker, stored, monkeypatch):
        opponent_id = self.add(worker)
        monkeypatch.setattr(limits, "MOST_BYTES", *stored(func.sum(schema.opponents.c.size)))
        with pytest.raises(TooMany, match="no room"):
            worker.choose(opponent_id, 1, context={"story": "long " * 20_000})
        assert worker.status(opponent_id).progress.chosen is None


@on_sqlite
class TestUploads:
    @pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
    @pytest.mark.parametrize("name", ["reader-table", "cycle"])
    def test_a_file_from_a_release_plays_on(self, worker, release, name):
        saved = (release / "opponents" / f"{name}.npz").read_bytes()
        foe = Opponent.from_bytes(saved, compiled=True)
        number = worker.upload(ID, saved).progress.round
        assert number == foe.explain().rounds + 1 > 1
        assert worker.choose(ID, number).progress.chosen == foe.choose()

    @pytest.mark.parametrize(
        ("changes", "cause"),
        [
            ({"player": "cmd:touch {mark}"}, "outside player"),
            ({"player": "nemesis:of=cmd:touch {mark}"}, "outside player"),
            ({"player": "py:{mark}.py:Bot"}, "outside player"),
            ({"player": "recurrent:hidden=512"}, "from 1 to 64"),
            ({"table": "{mark}.toml"}, "table is missing or wrong"),
            ({"seat": "7"}, "seat"),
        ],
    )
    def test_a_file_is_held_to_a_strangers_limits(self, worker, changes, cause, tmp_path, stored):
        mark = tmp_path / "mark"
        changes = {key: value.format(mark=mark) for key, value in changes.items()}
        with pytest.raises(OutreadError, match=cause):
            worker.upload(ID, edited(twin().to_bytes(), **changes))
        assert not mark.exists()
        assert stored(schema.opponents.c.id) == []

    def test_a_small_file_that_unpacks_to_a_large_one_is_refused(self, worker):
        np.savez_compressed(file := io.BytesIO(), header=np.zeros(17 << 20, np.uint8))
        with pytest.raises(OutreadError, match="over the limit of 16 MB"):
            worker.upload(ID, file.getvalue())
