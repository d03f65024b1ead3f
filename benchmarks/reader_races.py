"""Games to ten: how many the best blind list of moves wins, and how many people win in replay.

A list is found as a player could find one. For each three-move opening, keep 100 fresh readers, and
each round throw what does best against their odds. The best list is then scored on other readers.

To measure an earlier release beside this one, run it again with that release on `PYTHONPATH`.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.throws import mean_of, seated, throw
from outread import make_game
from outread.cli.output import show_table, with_interval
from outread.core.intervals import share_interval
from outread.core.seeds import Dice
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import RPS_MOVES, RPS_PAYOFFS

TARGET = 10
LIST_LENGTH = 36
SEARCHERS, FINALISTS = 100, 4
PAYOFFS = np.array(RPS_PAYOFFS)


class Readers:
    """Fresh readers, made by wiping their memory, which is quicker than building new ones."""

    def __init__(self, count: int) -> None:
        players = [seated("reader", make_game("rps"), 0, number) for number in range(count)]
        self.players = [player for player in players if isinstance(player, MatrixPlayer)]
        self.memories = [player.memory() for player in self.players]
        self.blank = {name: values.copy() for name, values in self.memories[0].items()}
        self.seeds = 0

    def fresh(self, count: int) -> Iterator[MatrixPlayer]:
        for _, (player, memory) in zip(
            range(count), cycle(zip(self.players, self.memories, strict=True))
        ):
            for name, values in memory.items():
                values[...] = self.blank[name]
            self.seeds += 1
            player.dice = Dice(self.seeds)
            yield player


def chance_to_win(rounds: Iterable[Sequence[float]]) -> float:
    """The exact chance of reaching ten first, given each round's odds of a loss, draw and win."""
    scores, won = np.zeros((TARGET, TARGET)), 0.0
    scores[0, 0] = 1
    for loss, draw, win in rounds:
        won += win * scores[-1].sum()
        before, scores = scores, draw * scores
        scores[1:] += win * before[:-1]
        scores[:, 1:] += loss * before[:, :-1]
        if scores.sum() < 1e-4:
            break
    return won


def replayed(reader: MatrixPlayer, game: Iterable[Sequence[int]]) -> Iterator[Sequence[float]]:
    for move, logged in game:
        yield np.bincount(PAYOFFS[:, move] + 1, reader.odds()).tolist()
        reader.step(logged, move)


def greedy_list(readers: Readers, opening: Sequence[int]) -> tuple[float, list[int]]:
    """What a list that starts so expects to take from the readers, and the list."""
    players, moves, taken = list(readers.fresh(SEARCHERS)), list(opening), 0.0
    for number in range(LIST_LENGTH):
        odds = [player.odds().tolist() for player in players]
        losses = -np.mean(odds, axis=0) @ PAYOFFS
        if number == len(moves):
            moves.append(int(losses.argmax()))
        taken += losses[moves[number]] * (number < 2 * TARGET)
        for player, its_odds in zip(players, odds, strict=True):
            player.step(player.dice.weighted(its_odds), moves[number])
    return taken, moves


def list_wins(readers: Readers, moves: list[int], games: int) -> int:
    wins = 0
    for reader in readers.fresh(games):
        results = [0, 0, 0]
        for move in cycle(moves):
            own = throw(reader)
            results[RPS_PAYOFFS[own][move] + 1] += 1
            if TARGET in (results[0], results[2]):
                break
            reader.step(own, move)
        wins += results[0] == TARGET
    return wins


def people_of(path: Path) -> list[list[tuple[int, int]]]:
    """Each person's rounds. This reads the file itself, since releases differ in how they do."""
    games = defaultdict(list)
    with path.open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            if row["move"] and row["opponent_move"]:
                moves = RPS_MOVES.index(row["move"]), RPS_MOVES.index(row["opponent_move"])
                games[row["game"], row["player"]].append(moves)
    return list(games.values())


def main(
    people: Annotated[Path | None, typer.Argument(help="A log of people's games.")] = None,
    games: Annotated[int, typer.Option(min=0, help="Games for the best list.")] = 2_000,
) -> None:
    readers, rows = Readers(SEARCHERS if games else 1), []
    if games:
        lists = sorted(greedy_list(readers, opening) for opening in product(range(3), repeat=3))
        finalists = [moves for _, moves in lists[-FINALISTS:]]
        best = max(finalists, key=lambda moves: list_wins(readers, moves, games // FINALISTS))
        wins, typed = list_wins(readers, best, games), "".join("RPS"[move] for move in best)
        rows.append([typed, with_interval(wins / games, share_interval(wins, games), ".1%")])
    if people:
        logs = people_of(people)
        chances = map(chance_to_win, map(replayed, readers.fresh(len(logs)), logs))
        rows.append([f"reader, against {len(logs)} people in replay", mean_of(chances, ".1%")])
    show_table(["player", "games to ten won"], rows)


if __name__ == "__main__":
    typer.run(main)
