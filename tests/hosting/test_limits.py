import pytest

from outread.hosting.errors import TooMany
from outread.hosting.limits import Throttle
from outread.hosting.shelf import Shelf


class Clock:
    now = 0

    def __call__(self):
        return self.now


def test_the_rate_is_by_caller_and_over_the_last_minute():
    throttle = Throttle(2, clock := Clock())
    throttle.admit("school")
    clock.now = 59
    throttle.admit("school")
    throttle.admit("home")
    with pytest.raises(TooMany):
        throttle.admit("school")
    clock.now = 60
    throttle.admit("school")
    with pytest.raises(TooMany):
        throttle.admit("school")


def test_players_idle_for_ten_minutes_leave_memory():
    closed = []
    shelf = Shelf(10, closed.append, clock := Clock())
    shelf.put("a", "idle")
    clock.now = 2
    shelf.put("b", "recent")
    clock.now = 601
    shelf.sweep()
    assert (closed, shelf.get("a"), shelf.get("b")) == (["idle"], None, "recent")


def test_a_full_shelf_lets_go_of_what_was_used_longest_ago():
    closed = []
    shelf = Shelf(2, closed.append)
    for key in "ab":
        shelf.put(key, key)
    shelf.put("a", shelf.take("a"))
    shelf.put("c", "c")
    assert closed == ["b"]
