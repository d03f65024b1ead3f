"""People's games of rock-paper-scissors as arrays, which `reader`'s prior is trained on."""

import numpy as np

from outread.analysis.reading.log import NEW_GAME, read_log
from outread.analysis.reading.options import ReadOptions
from outread.core.arrays import Ints
from outread.core.errors import BadFile
from outread.core.files import FilePath
from outread.core.progress import no_progress
from outread.games.matrix.rules import RockPaperScissors
from outread.prediction.habits.situations import MISSED


def read_games(path: FilePath, encoding: str | None = None) -> list[Ints]:
    """Each person's game as rows of `move, opponent's move`, without missed rounds."""
    options, games = ReadOptions(encoding=encoding), []
    for person in read_log([path], RockPaperScissors(), options, no_progress).records:
        rounds = np.column_stack([person.moves, person.rival_moves]).astype(np.int64)
        parts = np.split(rounds, np.flatnonzero(person.steps == NEW_GAME))
        games += [game[(game != MISSED).all(axis=1)] for game in parts]
    if found := [game for game in games if len(game) > 1]:
        return found
    raise BadFile(f"{path}: no game has two rounds with both moves")
