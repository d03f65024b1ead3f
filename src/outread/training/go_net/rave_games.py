"""The first generation's games, played by `rave`, so that the network does not start from noise."""

import numpy as np

from outread.core.seeds import derive_seed, generator
from outread.games.go.board import PASS
from outread.games.go.points import name_of, point_of
from outread.games.go.rave.player import Rave
from outread.games.go.rules import Go, GoState
from outread.training.go_net.samples import Logbook, Samples, draw_komi, joined
from outread.training.go_net.self_play import longest_game

PLAYOUTS = 250
QUICK_PLAYOUTS = 25


def rave_games(size: int, games: int, seed: int) -> Samples:
    rng = generator(seed, "rave games")
    engine = Rave(Go(size=size), 0, derive_seed(seed, "engine"))
    return joined(
        _game(engine, Go(size=size, komi=draw_komi(rng)).start(), rng) for _ in range(games)
    )


def _game(engine: Rave, state: GoState, rng: np.random.Generator) -> Samples:
    size = state.game.size
    logbook = Logbook(size, state.game.komi)
    while state.to_move and len(state.moves) < longest_game(size):
        studied = logbook.worth_studying(rng)
        analysis = engine.analyse(state, playouts=PLAYOUTS if studied else QUICK_PLAYOUTS)
        # Playouts never pass early, so `rave` has no opinion on passing that is worth learning.
        visits = {point_of(each.move, size): each.visits for each in analysis.candidates}
        points = state.sensible_points if len(state.sensible_points) else np.array([PASS])
        odds = np.array([visits.get(point, 0) + 1 / len(points) for point in points.tolist()])
        odds /= odds.sum()
        logbook.note(state.board, analysis.chance, analysis.lead)
        if studied:
            logbook.study(state.board, points, odds)
        exploring = len(state.moves) < size
        state = state.play(
            name_of(rng.choice(points, p=odds) if exploring else points[odds.argmax()])
        )
    return logbook.samples(state.board)
