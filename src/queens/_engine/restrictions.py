"""Options that only forbid moves.

Each is one function, which is asked about every move that the basic rules allow. The list of legal
moves, the refusals and the bots all follow from it, and it costs nothing while its option is off.
It must always leave the mover some move.
"""

from collections.abc import Callable

from queens._engine.mover import Mover, placing
from queens._engine.opening import (
    best_after,
    best_opening,
    has_opened,
    is_demanding,
    still_to_lay,
)
from queens._engine.rulebook import Restriction
from queens._model.moves import LayOff, Meld, Move, TakePile
from queens._model.refusals import Fault, Reason
from queens._variant.members import overriding
from queens._variant.variant import Variant

_LAYING = Meld | LayOff | TakePile


def _keep_a_discard(mover: Mover, move: Move) -> Fault | None:
    if len(mover.hand) > 3 or not isinstance(move, _LAYING):
        return None
    return None if mover.after(move).hand else Fault(Reason.MUST_KEEP_DISCARD)


def _complete_the_opening(mover: Mover, move: Move) -> Fault | None:
    if not (isinstance(move, _LAYING) or mover.table.wants.opened) or has_opened(mover):
        return None
    rulebook, sets, hand, needed = mover.rulebook, mover.table.sets, mover.hand, mover.opening
    if not isinstance(move, _LAYING):
        left = still_to_lay(rulebook, sets, needed)
        return Fault(Reason.OPENING_UNFINISHED, points=left.points, sets=left.sets)
    if isinstance(move, TakePile):
        hand, by_move = hand + mover.board.pile, True
    else:  # If the hand falls short however it is used, no move need be looked into.
        by_move = (best := best_opening(rulebook, sets, hand)).is_enough(needed)
    if by_move:
        best = best_after(rulebook, sets, hand, *placing(mover.board, move))
        if best.is_enough(needed):
            return None
    return Fault(
        Reason.OPENING_OUT_OF_REACH,
        points=needed.points,
        sets=needed.sets,
        best_points=best.points,
        best_sets=best.sets,
        by_move=by_move,
    )


# Each restriction, with what switches it on. A player is told of the first that objects.
RESTRICTIONS: dict[Restriction, Callable[[Variant], object]] = {
    _keep_a_discard: lambda variant: variant.discard_to_go_out,
    _complete_the_opening: lambda variant: (
        is_demanding(variant) or overriding(variant.rules, "points_to_open")
    ),
}


def in_force(variant: Variant) -> tuple[Restriction, ...]:
    return tuple(restriction for restriction, is_on in RESTRICTIONS.items() if is_on(variant))


def restricted(mover: Mover, move: Move) -> Fault | None:
    for restriction in mover.rulebook.restrictions:
        if fault := restriction(mover, move):
            return fault
    return None
