"""The `outread` command's speed on one worker and two, and its memory over long runs."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import typer

from outread.cli.output import show_table

OUTREAD = (sys.executable, "-m", "outread")
BOT = f"kaggle:{Path(__file__).parent.parent / 'examples' / 'bots' / 'follower.py'}"
SAMPLE_SECONDS = 0.25

app = typer.Typer(add_completion=False)


@app.command()
def workers(games: int = 600, a: str = "reader", b: str = "tdnn") -> None:
    """Games of 1,000 rounds a second, by the clock, with the command's start included."""
    command = [*OUTREAD, "match", "rps:rounds=1000", a, b, "--json"]
    subprocess.check_output([*command, "--games=1"])  # Fills Numba's cache.
    seconds, results = [], set()
    for count in (1, 2):
        began = time.perf_counter()
        results.add(subprocess.check_output([*command, f"--games={games}", f"--workers={count}"]))
        seconds.append(time.perf_counter() - began)
    show_table(
        ["workers", "seconds", "games a second", "times one worker"],
        [
            [count, f"{taken:.1f}", f"{games / taken:.1f}", f"{seconds[0] / taken:.2f}"]
            for count, taken in enumerate(seconds, 1)
        ],
        title=f"{games:,} games, with {'the same' if len(results) == 1 else 'DIFFERENT'} results",
    )


@app.command()
def memory(games: int = 100_000, workers: int = 1, a: str = BOT) -> None:
    """The peak of a tournament between A and `random`, over all of its processes."""
    show_table(
        ["games", "peak MB while playing", "peak MB with the report", "seconds"],
        [[f"{count:,}", *_peaks(a, count, workers)] for count in (games // 10, games)],
    )


def _peaks(a: str, games: int, workers: int) -> list[str]:
    playing = overall = 0
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        flags = [f"--games={games}", f"--workers={workers}", f"--out={folder}"]
        command = [*OUTREAD, "tournament", "rps:rounds=3", a, "random", *flags]
        with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    children = process.children(recursive=True)
                    used = sum(each.memory_info().rss for each in (process, *children))
                    overall = max(overall, used)
                    playing = max(playing, used if children else 0)
                time.sleep(SAMPLE_SECONDS)
        if process.returncode:
            sys.exit("the tournament failed")
    return [f"{playing / 1e6:.1f}", f"{overall / 1e6:.1f}", f"{time.perf_counter() - began:.0f}"]


if __name__ == "__main__":
    app()
