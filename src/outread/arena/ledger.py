"""A run's folder: its settings, and a line for each game in the plan's order, written as it comes.

A run goes on by counting the lines, so no game can be lost or counted twice.
"""

import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from outread.arena.bot_files import fingerprint
from outread.arena.plan import Plan, Slot
from outread.arena.series import GameResult
from outread.catalog import make_game
from outread.core.errors import BadFile, quoted
from outread.core.files import MEGABYTE, file_errors, read_text, write_text
from outread.core.game import Json, Scores
from outread.core.release import __version__

FORMAT = "outread-run"
VERSION = 1
SETTINGS_FILE = "settings.json"
GAMES_FILE = "games.jsonl"

ADVICE = "give --out a new folder, or repeat the command that made this one"


class Ledger:
    def __init__(self, plan: Plan, path: Path, file: IO[bytes], settings: Json) -> None:
        self.plan, self.path = plan, path
        self._file, self._settings = file, settings

    def stored(self) -> Iterator[tuple[Slot, GameResult]]:
        """The games already played. A last line that a crash cut short is dropped."""
        self._file.seek(0)
        whole = index = 0
        for line_number, line in enumerate(self._file, 1):
            if not line.endswith(b"\n"):
                break
            whole += len(line)
            if line.strip():
                yield self._read(line, line_number, index)
                index += 1
        with file_errors(self.path):
            self._file.truncate(whole)

    def add(self, slot: Slot, result: GameResult) -> None:
        values = {key: getattr(result, key) for key in ("points", "margin", "forfeit", "digest")}
        if result.payoffs:
            values["payoffs"] = result.payoffs
        with file_errors(self.path):
            self._file.write(json.dumps(self._identity(slot) | values).encode() + b"\n")
            self._file.flush()

    def changed_players(self) -> list[str]:
        """Those whose files are no longer what they were when the run began."""
        return _changed(self.plan, self._settings)

    def _identity(self, slot: Slot) -> Json:
        return {"a": self.plan.names[slot.a], "b": self.plan.names[slot.b], "game": slot.number + 1}

    def _read(self, line: bytes, line_number: int, index: int) -> tuple[Slot, GameResult]:
        try:
            slot, values = self.plan.slot(index), json.loads(line)
            points, margin, forfeit = values["points"], values["margin"], values["forfeit"]
            payoffs = _pair(values["payoffs"]) if self.plan.game.general_sum else None
            if (
                self._identity(slot).items() <= values.items()
                and points in (0, 0.5, 1)
                and math.isfinite(margin)
                and isinstance(forfeit, str | None)
            ):
                digest = str(values["digest"])
                return slot, GameResult(slot.number, points, margin, forfeit, digest, payoffs)
        except (LookupError, TypeError, ValueError):
            pass
        raise BadFile(
            f"{self.path}, line {line_number}: this is not the next game of the run; "
            "delete it and the lines after it, and they will be played again"
        )


@contextmanager
def open_ledger(folder: Path, command: str, plan: Plan) -> Iterator[Ledger]:
    """Begin a run in `folder`, or go on with the one there if it is this very run."""
    settings_path, path = folder / SETTINGS_FILE, folder / GAMES_FILE
    settings = _settings(command, plan)
    if settings_path.exists():
        _check(settings_path, settings, plan)
    plan.check_players()  # After the fingerprints, since a bot may write files as it loads.
    with file_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        file = path.open("a+b")
    with file:
        _lock(file, folder)
        if settings_path.exists():  # Another run may have begun and ended since the first look.
            _check(settings_path, settings, plan)
        elif path.stat().st_size:
            raise BadFile(f"{folder}: it has games but no {SETTINGS_FILE}; give --out a new folder")
        else:
            write_text(settings_path, json.dumps(settings, indent=2) + "\n")
        try:
            yield Ledger(plan, path, file, settings)
        finally:
            with file_errors(path):
                os.fsync(file.fileno())


def _pair(payoffs: list[float]) -> Scores:
    first, second = payoffs
    if not math.isfinite(first + second):
        raise ValueError
    return first, second


def _settings(command: str, plan: Plan) -> Json:
    return {
        "format": FORMAT,
        "version": VERSION,
        "release": __version__,
        "settings": {
            "command": command,
            "game": plan.game.spec,
            "players": list(plan.entrants),
            "field": plan.field,
            "games": plan.games,
            "seed": plan.seed,
            "move_seconds": plan.move_seconds,
        },
        "files": [fingerprint(spec) for spec in plan.entrants],
    }


def _check(path: Path, ours: Json, plan: Plan) -> None:
    try:
        theirs = json.loads(read_text(path, limit=16 * MEGABYTE))
        if theirs["format"] != FORMAT:
            raise ValueError
        if theirs["version"] > VERSION:
            raise BadFile(f"{path}: written by a newer release; upgrade Outread")
        # A later release may spell the same game with more options.
        stored = theirs["settings"] | {"game": make_game(theirs["settings"]["game"]).spec}
        for key, value in ours["settings"].items():
            if stored[key] != value:
                raise BadFile(
                    f"{path.parent}: it holds a run with other settings "
                    f"({key.replace('_', '-')} was {_shown(stored[key])}); {ADVICE}"
                )
        changed = _changed(plan, theirs)
    except (LookupError, TypeError, ValueError):
        raise BadFile(f"{path}: the file is damaged, or is not from a run; {ADVICE}") from None
    if changed:
        raise BadFile(
            f"{path.parent}: {changed[0]} has changed since the run there began; "
            "restore its files, or give --out a new folder"
        )


def _shown(value: object) -> str:
    if value is None:
        return "not given"
    return quoted(" ".join(value) if isinstance(value, list) else value)


def _changed(plan: Plan, settings: Json) -> list[str]:
    """A file that has appeared since is one that the bot wrote, and does not count."""
    return [
        spec
        for spec, files in zip(plan.entrants, settings["files"], strict=True)
        if not {*map(tuple, files)} <= {*map(tuple, fingerprint(spec))}
    ]


def _lock(file: IO[bytes], folder: Path) -> None:
    """The system lets go of the lock however the process ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise BadFile(f"{folder}: another run is using this folder") from None
