"""Many participants at once, who never stop to think, while the server is killed and restarted.

Half play two matches against machines, and half play each other, one of each pair with an adviser.
Afterwards the export is compared with what each participant was shown.
"""

import csv
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from benchmarks.participant import Participant, Seen
from benchmarks.servers import Outread, Postgres
from outread.cli.output import show_table
from outread.hosting.export.writing import export
from outread.hosting.storage.database import served_database

MATCHES = 2
STUDY = """
consent = "Please."
questions = [{{ name = "strategy", text = "How did you choose?" }}]
completion.code = "EARNED"

[conditions]
first = {{ {length}, opponent = "{opponent}", show = ["seals"] }}
second = {{ {length}, opponent = "tdnn:warmup=100", show = ["seals"] }}
unaware = {{ {length}, opponent = "person", partner = "advised" }}
advised = {{ {length}, opponent = "person", partner = "unaware", adviser = "{opponent}" }}
"""


class Report(NamedTuple):
    """`differing` counts the rounds that are missing from the export, extra in it, or changed."""

    finished: int
    kills: int
    server_errors: int
    condition_sizes: list[int]
    rounds: int
    differing: int
    seals: int
    broken_seals: int
    seconds: int


def run_crowd(
    database: str, workers: int, people: int, rounds: int, kills: int, opponent: str = "reader"
) -> Report:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        length = f'game = "rps:rounds={rounds}", matches = {MATCHES}'
        (folder / "crowd.toml").write_text(STUDY.format(length=length, opponent=opponent))
        options = ["--study", folder / "crowd.toml", "--workers", workers]
        with Outread(database, *options) as server, ThreadPoolExecutor(people) as pool:
            crowd = [Participant(server.port, number) for number in range(people)]
            began, killed = time.monotonic(), 0
            runs = [pool.submit(person.take_part) for person in crowd]
            while wait(runs, timeout=0.005 if kills else 1).not_done:
                share = sum(len(person.seen) for person in crowd) / (people * MATCHES * rounds)
                if killed < kills and share >= (killed + 1) / (kills + 2):
                    server.restart()
                    killed += 1
            seconds = round(time.monotonic() - began)
        for run in runs:
            run.result()
        with served_database(database) as stored:
            export(stored, folder, identifiers=True)
        return _compare(crowd, folder, killed, seconds)


def _compare(crowd: list[Participant], folder: Path, kills: int, seconds: int) -> Report:
    people, rounds = _read(folder / "participants.csv"), _read(folder / "rounds.csv")
    labels = {row["participant"]: row["id_PROLIFIC_PID"] for row in people}
    exported = Counter(
        (
            labels[row["participant"]],
            (int(row["match_number"]), int(row["round"])),
            Seen(*(row[field] for field in Seen._fields)),
        )
        for row in rounds
    )
    shown = Counter((person.label, *item) for person in crowd for item in person.seen.items())
    sealed = [row for row in rounds if row["opponent"] != "person"]
    statuses = sum((person.statuses for person in crowd), Counter[int]())
    return Report(
        finished=sum(person.code == "EARNED" for person in crowd),
        kills=kills,
        server_errors=sum(count for status, count in statuses.items() if status >= 500),
        condition_sizes=sorted(Counter(row["condition"] for row in people).values()),
        rounds=shown.total(),
        differing=(exported - shown).total() + (shown - exported).total(),
        seals=len(sealed),
        broken_seals=sum(not _opens(row) for row in sealed),
        seconds=seconds,
    )


def _opens(row: dict[str, str]) -> bool:
    text = "outread-v1|{seat_id}|{round}|{opponent_move}|{salt}".format_map(row)
    return sha256(text.encode()).hexdigest() == row["commitment"]


def _read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def main(
    people: Annotated[int, typer.Option(min=4, max=1000, help="A multiple of four.")] = 200,
    rounds: Annotated[int, typer.Option(min=1, max=100, help="In each match.")] = 5,
    kills: Annotated[int, typer.Option(min=0, max=20, help="Times to kill the server.")] = 3,
    postgres: Annotated[bool, typer.Option(help="With two workers, instead of SQLite.")] = False,
) -> None:
    with ExitStack() as stack:
        if postgres:
            database, workers = stack.enter_context(Postgres()).url, 2
        else:
            database, workers = f"{stack.enter_context(tempfile.TemporaryDirectory())}/crowd.db", 1
        report = run_crowd(database, workers, people, rounds, kills)
    show_table([field.replace("_", " ") for field in Report._fields], [report])


if __name__ == "__main__":
    typer.run(main)
