"""The first generation's games, played by `rave`, so that the network does not start from noise."""

import numpy as np

from outread.core.seeds import derive_seed, generator
from outread.games.go.board import PASS, POINTS, area_owners
from outread.games.go.points import name_of, point_of
from outread.games.go.rave.player import Rave
from outread.games.go.rules import Go, GoState
from outread.training.go_net.curriculum import draw_game, study_share
from outread.training.go_net.logbook import Logbook
from outread.training.go_net.samples import Samples, joined
from outread.training.go_net.self_play import longest_game

PLAYOUTS = 250
QUICK_PLAYOUTS = 25


def rave_games(size: int, games: int, seed: int) -> Samples:
    rng = generator(seed, "rave games")
    engine = Rave(Go(size=size), 0, derive_seed(seed, "engine"))
    return joined(_game(engine, draw_game(size, rng).start(), rng) for _ in range(games))


def _game(engine: Rave, state: GoState, rng: np.random.Generator) -> Samples:
    size = state.game.size
    logbook = Logbook(size)
    while state.to_move and len(state.moves) < longest_game(size):
        studied = rng.random() < study_share(size, logbook.estimates)
        analysis = engine.analyse(state, playouts=PLAYOUTS if studied else QUICK_PLAYOUTS)
        # Playouts never pass early, so `rave` has no opinion on passing that is worth learning.
        visits = {point_of(each.move, size): each.visits for each in analysis.candidates}
        points = state.sensible_points if len(state.sensible_points) else np.array([PASS])
        odds = np.array([visits.get(point, 0) + 1 / len(points) for point in points.tolist()])
        odds /= odds.sum()
        point = rng.choice(points, p=odds) if len(state.moves) < size else points[odds.argmax()]
        ownership = analysis.ownership.ravel()
        logbook.note(state.board, state.game.komi, analysis.chance, analysis.lead, ownership, point)
        if studied:
            logbook.study(state.board, np.bincount(points, odds, POINTS).astype(float))
        state = state.play(name_of(point))
    return logbook.samples(area_owners(state.board))
