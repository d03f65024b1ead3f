"""A duel in the terminal, against a master who remembers you from one run to the next.

    python examples/dojo.py [FILE]

FILE is where the master's memory is kept.
"""

import sys
from pathlib import Path

from outread import IllegalMove, MatrixGame, Opponent, OutreadError

MOVES = ("attack", "block", "throw")
HEALTH = 10
DUEL = MatrixGame(MOVES, [[0, -1, 2], [1, 0, -1], [-2, 1, 0]], name="dojo", first_to=HEALTH)


def duel(master: Opponent) -> None:
    state = DUEL.start()
    allowed: tuple[str, ...] = MOVES
    while state.outcome is None:
        theirs = master.choose(allowed=allowed)  # The master moves first, and so cannot peek.
        yours = input(f"{', '.join(MOVES)}? ")
        try:
            state = state.play(theirs, yours)
        except IllegalMove as error:
            print(error)
            continue
        master.observe(yours)
        # A throw takes the master a round to recover from.
        allowed = MOVES[:2] if theirs == "throw" else MOVES
        taken, dealt = (max(HEALTH - score, 0) for score in state.scores)
        print(f"The master chose {theirs}. Your health: {taken:g}. The master's: {dealt:g}.")
    print("You win." if state.outcome.winner == 1 else "The master wins.")


def main() -> None:
    memory = Path(sys.argv[1] if len(sys.argv) > 1 else "dojo.npz")
    master = Opponent.load(memory) if memory.exists() else Opponent(DUEL)
    rounds = master.explain().rounds
    print(f"Welcome back. I remember {rounds} rounds." if rounds else "A new pupil. Welcome.")
    print("Block beats attack, throw beats block, and an attack on a throw counts double.")
    try:
        duel(master)
    except (EOFError, KeyboardInterrupt):
        print("\nUntil next time.")
    master.save(memory)
    print(master.explain())


if __name__ == "__main__":
    try:
        main()
    except OutreadError as error:
        sys.exit(str(error))
