import math
import random

import numpy as np
import pytest

from outread.arena.evidence import Evidence
from outread.arena.ratings import rate
from outread.arena.series import GameResult
from outread.arena.tally import MOST_CAUSES, PairingTally, Repeats
from outread.core.tally import Tally


def compare(rng, chances, most_games):
    """`chances` are A's of winning from each seat."""
    evidence = Evidence()
    for _ in range(most_games // 2):
        evidence.add(*(rng.random() < chance for chance in chances))
        if evidence.verdict != "undecided":
            break
    return evidence


def test_equal_players_rarely_get_a_verdict_however_often_it_looks():
    rng = random.Random(0)
    verdicts = [compare(rng, (0.5, 0.5), 300).verdict for _ in range(200)]
    assert verdicts.count("undecided") >= 190


def test_a_seats_advantage_is_no_evidence():
    assert compare(random.Random(0), (1, 0), 1000).verdict == "undecided"


@pytest.mark.parametrize(("chance", "verdict"), [(0.6, "better"), (0.4, "worse")])
def test_a_sixty_percent_player_is_found_and_the_interval_holds_its_share(chance, verdict):
    rng = random.Random(1)
    runs = [compare(rng, (chance, chance), 1000) for _ in range(60)]
    assert sum(run.verdict == verdict for run in runs) >= 54
    assert sum(low < chance < high for low, high in map(Evidence.interval, runs)) >= 57
    assert not any(low < 0.5 < high for low, high in map(Evidence.interval, runs[:5]))


def test_three_wins_in_four_are_191_elo_with_the_textbook_interval():
    first, second = rate(2, {(0, 1): Tally(wins=7500, losses=2500)})
    assert first.elo - second.elo == pytest.approx(400 * math.log10(3), abs=0.1)
    error = 400 / math.log(10) / math.sqrt(10_000 * 0.75 * 0.25) / 2
    assert first.interval.high - first.elo == pytest.approx(1.96 * error, rel=0.01)


def test_a_perfect_record_has_a_finite_rating():
    ratings = rate(3, {pair: Tally(wins=10**6) for pair in [(0, 1), (0, 2), (1, 2)]})
    assert 10_000 > ratings[0].interval.high > ratings[0].elo > ratings[1].elo > ratings[2].elo


def test_rating_intervals_hold_the_truth_95_times_in_100():
    rng, truth, held = np.random.default_rng(0), [-200, -30, 30, 200], []
    for _ in range(300):
        tallies = {}
        for a, b in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]:
            share = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            odds = [share - 0.08, 0.16, 1 - share - 0.08]
            tallies[a, b] = Tally(*rng.multinomial(50, odds))
        ratings = rate(4, tallies)
        held += [low < elo < high for elo, (_, (low, high)) in zip(truth, ratings, strict=True)]
    assert 0.93 < np.mean(held) < 0.97


def test_counts_stay_small_however_varied_the_games():
    tally, repeats = PairingTally(), Repeats()
    for number in range(5000):
        tally.add_series([GameResult(number, 0, 0, f"error {number}", "")])
        repeats.add(GameResult(number, 0, 0, None, str(number)))
    assert (tally.forfeits.total(), len(tally.forfeits)) == (5000, MOST_CAUSES + 1)
    assert len(repeats.seen) < 5000
    assert repeats.warning() is None
