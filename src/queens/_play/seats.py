"""Checking who sent a move."""

from enum import Enum

from queens._engine.board import GAME_OVER, Board
from queens._model.arguments import as_int
from queens._model.errors import shown
from queens._model.refusals import Fault, Reason


class Unchecked(Enum):
    """The default of `seat=`. None will not do: it is a spectator, who must be refused."""

    SEAT = "any seat"

    def __repr__(self) -> str:
        return "<any seat>"


ANY_SEAT = Unchecked.SEAT


def wrong_seat(board: Board, seat: object) -> Fault:
    if seat is not None and as_int(seat) is None:
        return Fault(Reason.NOT_YOUR_TURN, given=shown(seat))
    if board.phase is GAME_OVER:
        return Fault(Reason.GAME_OVER)
    return Fault(Reason.NOT_YOUR_TURN, given=None)
