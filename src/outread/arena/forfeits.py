"""What a forfeit costs: the worst result that the game allows, so that crashing never pays."""

from itertools import product

from outread.core.game import Game, State
from outread.games.matrix.rules import MatrixGame


def worst_lead(game: Game, seed: int, seat: int) -> float:
    """The least that a seat's score less its rival's could be at the end of the match."""
    state = game.start(seed)
    if isinstance(game, MatrixGame):
        return _in_a_table(game, state, seat)
    if game.simultaneous:
        while state.to_move:
            turns = product(*map(state.legal_moves, state.to_move))
            after = [state.play(*moves) for moves in turns]
            state = min(after, key=lambda each: game.utility(each.scores, seat))
        return game.utility(state.scores, seat)
    if "komi" in (view := state.view()):  # The rival has the whole board.
        return float((view["komi"] if seat else -view["komi"]) - view["size"] ** 2)
    return -1.0


def _in_a_table(game: MatrixGame, state: State, seat: int) -> float:
    rounds = game.most_rounds
    if game.stop and not game.first_to:
        rounds = 0
        while state.to_move:  # Where chance ends the match does not depend on the moves.
            state, rounds = state.play(game.moves[0], game.column_moves[0]), rounds + 1
    payoffs = game.side(seat).payoffs
    most_lost = max(0.0, -float(payoffs.min()))
    lost = most_lost * rounds
    if game.first_to:
        nearest_miss = game.first_to - (not (payoffs % 1).any())
        lost = min(lost, nearest_miss + most_lost)
    return 0 - lost
