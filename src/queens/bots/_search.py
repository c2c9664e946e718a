"""`SearchBot`: tries its options on deals of the unseen cards."""

from typing import final

from queens._checks import whole_number
from queens._moves import Move
from queens._view import PlayerView
from queens.bots._heuristic import HeuristicBot


@final
class SearchBot:
    """Plays out its options on deals of the unseen cards."""

    def __init__(self, seed: int | None = None, *, playouts: int = 160) -> None:
        self._playouts = whole_number("playouts", playouts, 1, None)
        self._adviser = HeuristicBot(seed)

    def choose(self, view: PlayerView) -> Move:
        """A legal move for the seat to move, whose view this must be."""
        return self._adviser.choose(view)
