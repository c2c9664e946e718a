"""Options that only forbid moves.

Each is one function, which is asked about every move that the basic rules allow. The list of legal
moves, the refusals and the bots all follow from it, and it costs nothing while its option is off.
It must always leave the mover some move.
"""

from collections.abc import Callable

from queens._engine.mover import Mover, placing
from queens._engine.opening import best_after, best_opening, is_demanding, laid_so_far
from queens._engine.rulebook import Restriction
from queens._model.moves import Discard, LayOff, Meld, Move, TakePile
from queens._model.refusals import Fault, Reason
from queens._variant.variant import Variant


def _keep_a_discard(mover: Mover, move: Move) -> Fault | None:
    if len(mover.hand) > 3 or not isinstance(move, Meld | LayOff | TakePile):
        return None
    return None if mover.after(move).hand else Fault(Reason.MUST_KEEP_DISCARD)


def _complete_the_opening(mover: Mover, move: Move) -> Fault | None:
    rulebook, sets, hand = mover.rulebook, mover.table.sets, mover.hand
    variant, laid = rulebook.variant, laid_so_far(rulebook, sets)
    if laid.is_enough(variant):
        return None
    if isinstance(move, Discard) and laid.sets:
        points, count = variant.opening_points - laid.points, variant.opening_sets - laid.sets
        return Fault(Reason.OPENING_UNFINISHED, points=max(0, points), sets=count)
    if not isinstance(move, Meld | LayOff | TakePile):
        return None
    if isinstance(move, TakePile):
        hand, by_move = hand + mover.board.pile, True
    else:  # If the hand falls short however it is used, no move need be looked into.
        by_move = (best := best_opening(rulebook, sets, hand)).is_enough(variant)
    if by_move:
        best = best_after(rulebook, sets, hand, *placing(mover.board, move))
        if best.is_enough(variant):
            return None
    return Fault(
        Reason.OPENING_OUT_OF_REACH,
        points=variant.opening_points,
        sets=variant.opening_sets,
        best_points=best.points,
        best_sets=best.sets,
        by_move=by_move,
    )


# Each restriction, with what switches it on. A player is told of the first that objects.
RESTRICTIONS: dict[Restriction, Callable[[Variant], object]] = {
    _keep_a_discard: lambda variant: variant.discard_to_go_out,
    _complete_the_opening: is_demanding,
}


def in_force(variant: Variant) -> tuple[Restriction, ...]:
    return tuple(restriction for restriction, is_on in RESTRICTIONS.items() if is_on(variant))


def restricted(mover: Mover, move: Move) -> Fault | None:
    for restriction in mover.rulebook.restrictions:
        if fault := restriction(mover, move):
            return fault
    return None
