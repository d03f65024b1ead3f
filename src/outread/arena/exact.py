"""Whether a pairing's result is exact: with no chance in it, more games would only repeat.

Repeating for a while proves little, since a player may take a chance only now and then. So the
number of repeats that it takes depends on what can be seen of the two players.
"""

import re
from pathlib import Path

from outread.arena.bot_files import files_of
from outread.arena.series import Pairing
from outread.arena.tally import Repeats
from outread.catalog import bridge_of, is_quick, make_player
from outread.core.files import MEGABYTE, file_errors
from outread.core.game import Game
from outread.core.match import has_chance
from outread.core.player import HasPolicy, RandomPlayer

GAMES_IF_CERTAIN = 4
GAMES_FOR_A_PROGRAM = 10
"""For a command with no sign of chance, which may be a binary that cannot be read."""
GAMES_IF_IN_DOUBT = 100

TRIAL_SEEDS = 16
TRIAL_TURNS = 30

_CHANCE = re.compile(
    rb"rand|shuf|secrets|uuid|\b(seed|time|datetime|torch|tensorflow|keras|sklearn|outread)\b"
    rb"|rps\.agents",
    re.IGNORECASE,
)


class Exactness:
    """Judges the pairings of one run, and looks at each player only once."""

    def __init__(self) -> None:
        self._games_needed: dict[str, int] = {}

    def holds(self, pairing: Pairing, repeats: Repeats) -> bool:
        seats = len(pairing.rules.seats)
        return (
            repeats.games >= GAMES_IF_CERTAIN
            and len(repeats.seen) == seats == repeats.games - repeats.count
            and not (pairing.rules.openings or has_chance(pairing.game))
            and all(repeats.games >= self._needed(s, pairing.game) for s in (pairing.a, pairing.b))
        )

    def _needed(self, spec: str, game: Game) -> int:
        if spec not in self._games_needed:
            self._games_needed[spec] = _games_needed(spec, game)
        return self._games_needed[spec]


def _games_needed(spec: str, game: Game) -> int:
    prefix, files = bridge_of(spec), files_of(spec)
    if prefix is None:
        certain = not files and is_quick(spec, game) and _ignores_its_seed(spec, game)
        return GAMES_IF_CERTAIN if certain else GAMES_IF_IN_DOUBT
    if any(map(_mentions_chance, files)):
        return GAMES_IF_IN_DOUBT
    if prefix in ("cmd", "gtp"):
        return GAMES_IF_IN_DOUBT if "{seed}" in spec else GAMES_FOR_A_PROGRAM
    return GAMES_IF_CERTAIN if files else GAMES_IF_IN_DOUBT


def _mentions_chance(path: Path) -> bool:
    """Whether it is text with a word that goes with random numbers or the clock."""
    with file_errors(path), path.open("rb") as file:
        start = file.read(MEGABYTE)
    return b"\0" not in start and bool(_CHANCE.search(start))


def _ignores_its_seed(spec: str, game: Game) -> bool:
    """Whether a built-in player is sure of each move against a random rival, whatever its seed."""
    courses = set()
    for seed in range(TRIAL_SEEDS):
        player = make_player(spec, game, 0, seed)
        players, state = (player, RandomPlayer(game, 1, 0)), game.start()
        course: list[tuple[str, ...]] = []
        while state.to_move and len(course) < TRIAL_TURNS:
            odds = (
                player.policy(state) if isinstance(player, HasPolicy) and 0 in state.to_move else {}
            )
            if sum(map(bool, odds.values())) > 1:
                return False
            turn = state.turn(*(players[seat].choose(state) for seat in state.to_move))
            for each in players:
                each.observe(turn)
            state = turn.after
            course.append(turn.moves)
        courses.add(tuple(course))
    return len(courses) == 1
