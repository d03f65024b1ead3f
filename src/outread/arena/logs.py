"""A file for each game: its seed, its moves, what the bots printed, and how to play it again."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from outread.arena.series import GameResult, Pairing
from outread.core.files import file_errors
from outread.core.game import Json

FORMAT = "outread-game"
VERSION = 1


@dataclass(frozen=True)
class GameLog:
    """`game` is the game's spec as it was typed, since a table may be in a file."""

    folder: Path
    game: str

    def add(self, pairing: Pairing, result: GameResult, prefix: str = "") -> None:
        path = self.folder / f"{prefix}game-{result.number + 1:04}.json"
        lines = (
            f"  {json.dumps(key)}: {json.dumps(value)}"
            for key, value in entry(self.game, pairing, result).items()
        )
        # Waiting for the disk would take longer than many games do. A file that a crash cuts short
        # is written again, because its game is not yet counted.
        with file_errors(path):
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def entry(game: str, pairing: Pairing, result: GameResult) -> Json:
    assert result.transcript is not None
    words = ["outread", "match", game, pairing.a, pairing.b, f"--seed={pairing.seed}"]
    if pairing.series_length > 1:
        words.append(f"--series={pairing.series_length}")
    if pairing.move_seconds is not None:
        words.append(f"--move-seconds={pairing.move_seconds:g}")
    return {
        "format": FORMAT,
        "version": VERSION,
        "again": shlex.join([*words, f"--only={result.number + 1}"]),
        "game": pairing.game.spec,
        "number": result.number + 1,
    } | result.transcript
