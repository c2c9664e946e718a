"""Every line of a turn in which one wrong lay can leave the player stuck."""

from collections.abc import Iterator

from queens._engine.board import PLAY
from queens._engine.mover import Lay, placing
from queens._engine.opening import has_opened
from queens._model.moves import Move, TakePile, TakeTop
from queens._play.game import Game
from queens._play.inside import last_move_of, turn_of
from queens.testing._dead_ends import sure_moves


def is_delicate(game: Game) -> bool:
    """Whether a turn is about to choose its lays, and its side could open or go out by them."""
    turn = turn_of(game.state)
    if not turn.board.in_play or (game.move_count and isinstance(last_move_of(game), Lay)):
        return False
    ways = [move for move in turn.legal_moves() if isinstance(move, Lay | TakePile)]
    if not has_opened(turn):
        return bool(ways)
    layable = b"".join({placing(turn.board, move)[1] for move in ways})
    return turn.board.phase is PLAY and len(turn.hand.translate(None, layable)) <= 1


def lines(start: Game) -> Iterator[Game]:
    """Each position that the turn can come to with no new card, depth first and once."""
    waiting, seen = _steps(start), set()
    while waiting:
        before, move = waiting.pop()
        hand, sets = turn_of(before.state).cards_after(move)
        if hand and (hand, sets) not in seen:
            seen.add((hand, sets))
            yield (game := before.apply(move))
            waiting += _steps(game)


def _steps(game: Game) -> list[tuple[Game, Move]]:
    moves = reversed(sure_moves(game.state))
    return [(game, move) for move in moves if isinstance(move, Lay | TakePile | TakeTop)]
