"""Keeps one habit from being reported in five ways.

Someone who loves rock also avoids paper, repeats their last move and plays rock after scissors.
Going from the surest finding down, each is kept only if it still stands out from the odds that
those kept before it imply.
"""

import math

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.prediction.habits.evidence import Finding, HabitTest
from outread.prediction.habits.situations import MISSED, MOVE

STANDS_OUT = 3.7
"""Standard deviations. Dozens of echoes of one habit are tried, so the bar is high."""
MOST_HABITS = 6
FITTING_STEPS = 4


def distinct(findings: list[Finding], log: Ints, test: HabitTest) -> list[Finding]:
    """The findings that add something, as judged on a log of the latest rounds."""
    if len(findings) < 2:
        return findings
    made = log[:, MOVE] != MISSED
    situations, played = test.situations.of(log, 0)[made], log[made, MOVE]
    odds = np.tile(test.blameless.mean(axis=0), (len(played), 1))
    kept: list[Finding] = []
    for finding in findings:
        rule = finding.rule
        named = np.full(test.situations.count + 1, MISSED)  # The spare one is what MISSED indexes.
        named[rule.situations] = rule.moves
        moves = named[situations[:, test.situations.column_of(rule.situations[0])]]
        rounds = np.flatnonzero(moves != MISSED)
        moves = moves[rounds]
        hits = int((played[rounds] == moves).sum())
        surprise = _surprise(hits, odds[rounds, moves])
        # Each move that was picked to suit the data raises the bar.
        bar = math.sqrt(STANDS_OUT**2 + rule.fitted * len(rule.moves) * math.log(odds.shape[1]))
        if not kept or (-surprise if rule.avoids else surprise) > bar:
            kept.append(finding)
            _tilt(odds, rounds, moves, hits)
        if len(kept) == MOST_HABITS:
            break
    return kept


def _surprise(hits: int, chances: Floats) -> float:
    return (hits - float(chances.sum())) / math.sqrt(float(chances @ (1 - chances)) + 1)


def _tilt(odds: Floats, rounds: Ints, moves: Ints, hits: int) -> None:
    """Scale the odds of the named moves until they expect as many hits as there were."""
    for _ in range(FITTING_STEPS):
        expected = odds[rounds, moves].sum()
        misses = (len(rounds) - hits + 0.5) / (len(rounds) - expected + 0.5)
        odds[rounds, moves] *= (hits + 0.5) / (expected + 0.5) / misses
        odds /= odds.sum(axis=1, keepdims=True)
