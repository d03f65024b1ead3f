"""The default player: it forecasts its rival, and acts on that as far as its bank allows."""

from typing import Annotated

import numpy as np

from outread.core.arrays import Array, Bools, Floats
from outread.core.equilibria import TOLERANCE, solve
from outread.core.game import Json, State
from outread.core.kernels import leaf_kernel
from outread.core.options import Option
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame
from outread.prediction.bank import ROUNDS, boldness, new_bank, settle
from outread.prediction.forecaster import Forecaster
from outread.prediction.history import unit_of

DECISIVENESS = 16.0
"""Moves that expect nearly as much as the best get a share, so that no line of play is certain."""
PATIENCE = 20.0
"""Decisiveness grows by as much again in this many rounds: only an opening can be memorised."""

# The rows of a stance.
ODDS, EQUILIBRIUM, REPLY = range(3)


class Reader(MatrixPlayer):
    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        difficulty: Annotated[
            float, Option("-1 lets you win, 0 is the equilibrium, 1 plays to win", -1, 1)
        ] = 1.0,
    ) -> None:
        super().__init__(game, seat, seed)
        self.difficulty = float(difficulty)
        self.forecaster = Forecaster(self.payoffs)
        self.bank = new_bank()
        self.unit = _one_win(self.payoffs)
        self.gains, self.stance = self._prepare(self.payoffs)
        self.wager = np.zeros(len(self.rival_moves))
        """What the odds that it last took up would gain against each of the rival's moves."""
        self._respond(self.stance, self.gains, self.wager)
        settle(new_bank(), 0.0)  # Compiled now, so that the first round does not stall.

    def odds(self) -> Floats:
        odds: Floats = self.stance[ODDS]
        return odds

    def odds_among(self, allowed: list[int]) -> Floats:
        gains, stance = self._prepare(self.payoffs[allowed])
        self._respond(stance, gains, self.wager)
        odds: Floats = stance[ODDS]
        return odds

    def forecast(self) -> Floats:
        return self.forecaster.odds

    def learn(self, own: int, rival: int) -> None:
        self.forecaster.learn(own, rival)
        settle(self.bank, self.wager[rival])
        self._respond(self.stance, self.gains, self.wager)

    def memory(self) -> dict[str, Array]:
        own = {"bank": self.bank, "stance": self.stance, "wager": self.wager}
        return self.forecaster.memory() | own

    def resume(self, rounds: int) -> None:
        super().resume(rounds)
        self.forecaster.check()

    def reasons(self, state: State) -> Json:
        sources = self.forecaster.sources()
        bold = self._respond(self.stance.copy(), self.gains, self.wager.copy())
        return {
            "kind": "mixture",
            "summary": self._summary(sources[0][0], bold),
            "sources": [{"label": label, "weight": weight} for label, weight in sources],
            "boldness": bold,
        }

    def _summary(self, source: str, bold: float) -> str:
        forecast = self.forecast()
        if np.ptp(forecast) < 0.01:
            return "It had no idea what you would play, so it guessed."
        move = self.rival_moves[forecast.argmax()]
        if self.difficulty < 0:
            action = "and leaned towards letting you win"
        elif bold > 0.5:
            # Its move is drawn from these odds, so it may not be the one that it favoured.
            odds = self.odds()
            action = f"so it gave {self.moves[odds.argmax()]} a chance of {odds.max():.0%}"
        else:
            action = "but mostly played safe"
        return f"It expected {move} ({forecast.max():.0%}), going mainly by {source}, {action}."

    def _prepare(self, payoffs: Floats) -> tuple[Floats, Floats]:
        """Payoffs as wins above the value of the game, and a stance with its equilibrium."""
        equilibrium = solve(payoffs)
        return (payoffs - equilibrium.value) / self.unit, np.tile(equilibrium.rows, (3, 1))

    def _respond(self, stance: Floats, gains: Floats, wager: Floats) -> float:
        return _respond(stance, gains, wager, self.forecaster.odds, self.bank, self.difficulty)


def _one_win(payoffs: Floats) -> float:
    """Half the range of the payoffs, leaving out moves that are always worse than another.

    Otherwise one ruinous move, such as a surrender, would make every real win look like nothing.
    """
    sensible = payoffs[np.ix_(_undominated(payoffs), _undominated(-payoffs.T))]
    return unit_of(sensible if np.ptp(sensible) > TOLERANCE * np.ptp(payoffs) else payoffs)


def _undominated(payoffs: Floats) -> Bools:
    """Which rows have no other row that is better in every column."""
    shortfalls = (payoffs[:, None] - payoffs).max(axis=2)
    kept: Bools = shortfalls.min(axis=1) >= 0
    return kept


@leaf_kernel
def _respond(
    stance: Floats, gains: Floats, wager: Floats, forecast: Floats, bank: Floats, difficulty: float
) -> float:
    """Set the next odds and what they wager, and return how bold they are."""
    decisiveness = DECISIVENESS * (1 + bank[ROUNDS] / PATIENCE)
    _reply(stance[REPLY], gains, forecast, decisiveness if difficulty > 0 else -decisiveness)
    bold = abs(difficulty)
    if difficulty > 0:
        risk = 0.0
        for move in range(gains.shape[1]):
            risk = max(risk, -_expected(stance[REPLY], gains[:, move]))
        bold = min(bold, boldness(bank, risk))
    for move in range(len(gains)):
        stance[ODDS, move] = bold * stance[REPLY, move] + (1 - bold) * stance[EQUILIBRIUM, move]
    for move in range(len(wager)):
        wager[move] = _expected(stance[ODDS], gains[:, move])
    return bold


@leaf_kernel
def _reply(odds: Floats, gains: Floats, forecast: Floats, decisiveness: float) -> None:
    top, total = -np.inf, 0.0
    for move in range(len(odds)):
        odds[move] = decisiveness * _expected(forecast, gains[move])
        top = max(top, odds[move])
    for move in range(len(odds)):
        odds[move] = np.exp(odds[move] - top)
        total += odds[move]
    for move in range(len(odds)):
        odds[move] /= total


@leaf_kernel
def _expected(odds: Floats, gains: Floats) -> float:
    total = 0.0
    for move in range(len(odds)):
        total += odds[move] * gains[move]
    return total
