"""What was found out about a person's play, as data and as sentences."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Habit:
    """Something done in `count` of `trials` opportunities, where luck gives a share of `chance`.

    `name` is a short identifier such as `win-stay`. `p_value` is corrected for the number of habits
    tried, and for looking after every round.
    """

    name: str
    sentence: str
    count: int
    trials: int
    chance: float
    p_value: float

    def __str__(self) -> str:
        return self.sentence


@dataclass(frozen=True, slots=True)
class Explanation:
    """The habits found in `rounds` rounds, the surest first."""

    habits: list[Habit]
    rounds: int

    def __str__(self) -> str:
        if not self.habits:
            rounds = "1 round" if self.rounds == 1 else f"{self.rounds:,} rounds"
            return f"No habit found in {rounds}: nothing so far that chance would not explain."
        return "\n".join(map(str, self.habits))
