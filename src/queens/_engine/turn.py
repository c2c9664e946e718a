"""Which moves are legal, and which rule each of the others breaks."""

from collections.abc import Callable
from typing import Any

from queens._engine.board import DRAW, GAME_OVER, PLAY, ROUND_OVER, Board, Phase, movers_table
from queens._engine.discarding import discard_fault, discards
from queens._engine.drawing import draws, take_pile_fault, take_top_fault
from queens._engine.laying import lay_off_fault, lays, meld_fault
from queens._model.errors import Reason
from queens._model.moves import Deal, Discard, Draw, LayOff, Meld, Move, TakePile, TakeTop

# For each kind of move: its phase, and what else can be wrong with it.
_RULES: dict[type, tuple[Phase, Callable[[Board, bytes, Any], Reason | None] | None]] = {
    Draw: (DRAW, None),
    TakeTop: (DRAW, take_top_fault),
    TakePile: (DRAW, take_pile_fault),
    Meld: (PLAY, meld_fault),
    LayOff: (PLAY, lay_off_fault),
    Discard: (PLAY, discard_fault),
    Deal: (ROUND_OVER, None),
}


def legal_moves(board: Board, hand: bytes) -> tuple[Move, ...]:
    phase = board.phase
    if phase is PLAY:
        return (*lays(board.round.rules, movers_table(board).wants, hand), *discards(board, hand))
    if phase is DRAW:
        return draws(board, hand)
    return (Deal(),) if phase is ROUND_OVER else ()


def fault(board: Board, hand: bytes, move: object) -> Reason | None:
    if (rule := _RULES.get(type(move))) is None:
        return Reason.NOT_A_MOVE
    phase, other_fault = rule
    if board.phase is not phase:
        return phase_fault(board, phase)
    return other_fault(board, hand, move) if other_fault else None


def phase_fault(board: Board, needed: Phase) -> Reason:
    """Why a move that belongs to another phase cannot be made now."""
    if board.phase is GAME_OVER:
        return Reason.GAME_OVER
    if board.phase is ROUND_OVER:
        return Reason.ROUND_OVER
    if needed is ROUND_OVER:
        return Reason.ROUND_NOT_OVER
    return Reason.MUST_DRAW_FIRST if needed is PLAY else Reason.ALREADY_DREW
