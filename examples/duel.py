"""A duel with range, health and stamina, against a rival that learns what you do in each situation.

    python examples/duel.py [FILE]

FILE is where its memory of you is kept. Type a move, `easy`, `hard`, or nothing to hesitate.
`pyinstaller examples/duel.py` turns it into a program that needs no Python.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

from outread import IllegalMove, MatrixGame, Opponent, OutreadError

MOVES = ("strike", "guard", "grab", "fireball")
DAMAGE = {  # What the rival's move, a row, does against yours. Below zero, the rival is hurt.
    "near": [[0, -1, 2, 2], [1, 0, -2, 1], [-2, 2, 0, 1], [-2, -1, -1, 0]],
    "far": [[0, 0, 1, -2], [0, 0, -1, 1], [-1, 1, 0, -1], [2, -1, 1, 0]],
}
LEVELS = {"easy": -0.5, "hard": 1.0}
HESITATION = 1


@dataclass
class Fighter:
    health: int = 20
    last_move: str | None = None

    def moves(self) -> tuple[str, ...]:
        """A fireball takes a round to recover from."""
        return MOVES[:-1] if self.last_move == "fireball" else MOVES


def exchange(foe: Opponent, you: Fighter, rival: Fighter, distance: str) -> None:
    theirs = foe.choose(  # It moves first, and so cannot peek.
        allowed=rival.moves(),
        person_allowed=you.moves(),
        context={"range": distance, "your health": you.health, "its health": rival.health},
        payoffs=DAMAGE[distance],
    )
    while True:
        yours = input(f"{distance}: {', '.join(you.moves())}? ").strip().lower() or None
        if yours in LEVELS:
            foe.difficulty = LEVELS[yours]
            continue
        try:
            foe.observe(yours)
            break
        except IllegalMove as error:
            print(error)
    damage = DAMAGE[distance][MOVES.index(theirs)][MOVES.index(yours)] if yours else HESITATION
    you.health, rival.health = you.health - max(damage, 0), rival.health + min(damage, 0)
    you.last_move, rival.last_move = yours, theirs
    print(f"It chose {theirs}. Your health: {max(you.health, 0)}. Its: {max(rival.health, 0)}.")


def main() -> None:
    memory = Path(sys.argv[1] if len(sys.argv) > 1 else "duel.npz")
    foe = Opponent.load(memory) if memory.exists() else Opponent(MatrixGame(MOVES, DAMAGE["near"]))
    you, rival = Fighter(), Fighter()
    try:
        while you.health > 0 and rival.health > 0:
            exchange(foe, you, rival, random.choice(list(DAMAGE)))
        print("You win." if you.health > 0 else "It wins.")
    except (EOFError, KeyboardInterrupt):
        print("\nUntil next time.")
    foe.save(memory)
    print(foe.explain())


if __name__ == "__main__":
    try:
        main()
    except OutreadError as error:
        sys.exit(str(error))
