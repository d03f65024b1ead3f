import pytest

from outread.hosting.caches.expiring import ExpiringCache
from outread.hosting.errors import TooMany
from outread.hosting.limits import Throttle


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
    cache = ExpiringCache(10, closed.append, clock := Clock())
    cache.put("a", "idle")
    clock.now = 2
    cache.put("b", "recent")
    clock.now = 601
    cache.sweep()
    assert (closed, cache.get("a"), cache.get("b")) == (["idle"], None, "recent")


def test_a_full_cache_lets_go_of_what_was_used_longest_ago():
    closed = []
    cache = ExpiringCache(2, closed.append)
    for key in "ab":
        cache.put(key, key)
    cache.put("a", cache.take("a"))
    cache.put("c", "c")
    assert closed == ["b"]
