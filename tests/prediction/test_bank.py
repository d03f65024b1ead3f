from hypothesis import given
from hypothesis import strategies as st

from outread.prediction.bank import CEILING, STAKE, boldness, new_bank, settle


def winnings(bank, results):
    total = 0.0
    for result in results:
        gain = boldness(bank, 1.0) * result
        settle(bank, gain)
        total += gain
    return total


@given(st.lists(st.floats(-1, 1), max_size=200))
def test_losses_never_pass_the_stake_nor_the_ceiling_from_any_later_round(results):
    bank = new_bank()
    before = winnings(bank, results)
    after = winnings(bank, [-1.0] * 200)
    assert before + after >= -STAKE
    assert after >= -CEILING - STAKE / 3


def test_the_stake_is_granted_once():
    assert -STAKE <= winnings(new_bank(), [-1.0] * 50_000) < -0.9 * STAKE


def test_an_empty_bank_recovers_when_the_rival_becomes_readable():
    bank = new_bank()
    winnings(bank, [-1.0] * 1000)
    assert boldness(bank, 1.0) < 0.01
    winnings(bank, [1.0] * 60)
    assert boldness(bank, 1.0) == 1
