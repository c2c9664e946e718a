"""Options that only forbid moves.

Each is one function, which is asked about every move that the basic rules allow. The list of legal
moves, the refusals and the bots all follow from it, and it costs nothing while its option is off.
It must always leave the mover some move.
"""

from collections.abc import Callable

from queens._engine.mover import Mover
from queens._engine.rulebook import Restriction
from queens._model.moves import Move
from queens._model.refusals import Fault
from queens._variant.variant import Variant

# Each restriction, with what switches it on. A player is told of the first that objects.
RESTRICTIONS: dict[Restriction, Callable[[Variant], object]] = {}


def in_force(variant: Variant) -> tuple[Restriction, ...]:
    return tuple(restriction for restriction, is_on in RESTRICTIONS.items() if is_on(variant))


def restricted(mover: Mover, move: Move) -> Fault | None:
    for restriction in mover.rules.restrictions:
        if fault := restriction(mover, move):
            return fault
    return None
