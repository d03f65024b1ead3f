"""A tournament's results: ratings, the cross table, forfeits, and the measures of a field."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from outread.arena.payoffs import against_field, rank_by_payoff
from outread.arena.plan import Plan, Slot
from outread.arena.ratings import rate
from outread.arena.series import GameResult
from outread.arena.tally import PairingTally, Repeats, interval_of_mean
from outread.core.game import Json

FORMAT = "outread-tournament"
VERSION = 1

PUBLISHED_GAME = "rps:rounds=1000"


class Standings:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tallies: dict[tuple[int, int], PairingTally] = defaultdict(PairingTally)
        self.repeats: dict[tuple[int, int], int] = {}
        self._latest = Repeats()

    def add(self, slot: Slot, result: GameResult) -> None:
        """Games come a pairing at a time, so only the latest pairing's need be remembered."""
        if slot.number == 0:
            self._latest = Repeats()
        self._latest.add(result)
        self.tallies[slot.a, slot.b].add_series([result])
        self.repeats[slot.a, slot.b] = self._latest.count

    def as_json(self) -> Json:
        plan = self.plan
        entrants = range(len(plan.entrants))
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": plan.game.spec,
            "seed": plan.seed,
            "games": plan.total,
            "games_per_pairing": plan.games,
            "players": self._players(),
            "pairings": [
                {"a": plan.names[a], "b": plan.names[b], **tally.as_json(), "repeats": repeats}
                for ((a, b), tally), repeats in zip(
                    self.tallies.items(), self.repeats.values(), strict=True
                )
            ],
            "field": [self._against_field(a) for a in entrants] if plan.field else [],
            "warnings": list(self._warnings()),
        }

    def _players(self) -> list[Json]:
        if self.plan.game.general_sum:
            return rank_by_payoff(self.plan, self.tallies)
        names = self.plan.names
        counts: list[Counter[str]] = [Counter() for _ in names]
        forfeits: list[Counter[str]] = [Counter() for _ in names]
        for (a, b), tally in self.tallies.items():
            counts[a].update(wins=tally.wins, draws=tally.draws, losses=tally.losses)
            counts[b].update(wins=tally.losses, draws=tally.draws, losses=tally.wins)
            for (side, cause), count in tally.forfeits.items():
                forfeits[a if side == "A" else b][cause] += count
        rows: list[Json] = [
            {
                "player": name,
                # Rounded, so that another machine's arithmetic gives the same file.
                "rating": _rounded(rating.elo),
                "interval": [*map(_rounded, rating.interval)],
                "games": count.total(),
                **count,
                "forfeits": dict(causes.most_common()),
            }
            for name, rating, count, causes in zip(
                names, rate(len(names), self.tallies), counts, forfeits, strict=True
            )
        ]
        return sorted(rows, key=lambda row: -row["rating"])

    def _against_field(self, entrant: int) -> Json:
        """The measures of Lanctot et al. (2023)."""
        if self.plan.game.general_sum:
            return against_field(self.plan, self.tallies, entrant)
        margins = {b: tally.margin for (a, b), tally in self.tallies.items() if a == entrant}
        mean = fmean(margin.mean for margin in margins.values())
        hardest = min(margins, key=lambda bot: margins[bot].mean)
        return {
            "player": self.plan.names[entrant],
            "return": mean,
            "return_interval": interval_of_mean(mean, list(margins.values())),
            "exploitability": 0 - margins[hardest].mean,
            "exploited_by": self.plan.names[hardest],
            "aggregate": aggregate([margin.mean for margin in margins.values()]),
        }

    def _warnings(self) -> Iterator[str]:
        plan = self.plan
        if plan.game.general_sum:
            return  # Its classic players have no chance in them, so games are meant to repeat.
        if plan.games % 2 and not plan.game.simultaneous:
            yield "with an odd number of games, the earlier player of a pairing moves first more"
        if repeating := sum(bool(Repeats(plan.games, n).warning()) for n in self.repeats.values()):
            yield (
                f"in {repeating} of {len(plan.pairs)} pairings many games repeat earlier ones "
                "move for move, so those results rest on few distinct games"
            )
        if plan.field and plan.game.spec != PUBLISHED_GAME:
            yield f"the published figures for this field are for {PUBLISHED_GAME}"
        if plan.field and any(tally.forfeits for tally in self.tallies.values()):
            yield "return and exploitability count a forfeited game at the score that it reached"


def aggregate(means: Sequence[float]) -> float:
    """The mean score over a field's bots, less the largest mean loss to one of them."""
    return fmean(means) + min(means)


def _rounded(elo: float) -> float:
    return round(elo, 1) + 0.0  # Adding zero turns -0.0 into 0.0.
