"""The prisoner's dilemma, with the payoffs of Axelrod's tournaments (1980)."""

from outread.core.specs import format_spec
from outread.games.matrix.rules import MatrixGame, Noise, Rounds, Stop

MOVES = ("cooperate", "defect")
PAYOFFS = (((3, 3), (0, 5)), ((5, 0), (1, 1)))


class Dilemma(MatrixGame):
    def __init__(self, *, rounds: Rounds = None, stop: Stop = None, noise: Noise = None) -> None:
        super().__init__(MOVES, PAYOFFS, name="dilemma", rounds=rounds, stop=stop, noise=noise)

    @property
    def spec(self) -> str:
        return format_spec(self.name, self.options)
