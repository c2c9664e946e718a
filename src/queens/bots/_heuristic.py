"""`HeuristicBot`: a club player's rules of thumb."""

from typing import final

from queens._moves import Discard, LayOff, Meld, Move, TakePile
from queens._view import PlayerView
from queens.bots._bot import check_on_turn, dice


@final
class HeuristicBot:
    """Plays by rules of thumb."""

    def __init__(self, seed: int | None = None) -> None:
        self._dice = dice(seed)

    def choose(self, view: PlayerView) -> Move:
        """A legal move for the seat to move, whose view this must be."""
        check_on_turn(view)
        moves, ranks = view.legal_moves(), [card.rank for card in view.hand]
        for move in moves:
            if isinstance(move, TakePile | Meld | LayOff):
                return move
        discards = [move for move in moves if isinstance(move, Discard)]
        return min(discards, key=lambda move: ranks.count(move.card.rank), default=moves[0])
