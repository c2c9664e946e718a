"""The discard that ends a turn."""

from queens._engine.laying import lays
from queens._engine.mover import Mover, placing
from queens._engine.restrictions import restricted
from queens._model.cards import CARDS, Rank
from queens._model.codes import SINGLE, in_order, rank_groups
from queens._model.moves import Discard
from queens._model.refusals import Fault, Reason

_DISCARDS = tuple(Discard(card) for card in CARDS)


def discards(mover: Mover, may_lay: bool = True) -> list[Discard]:
    """A caller who knows that no lay is possible saves looking for a forced one."""
    hand, variant = mover.hand, mover.rulebook.variant
    if may_lay and variant.forced_sets and _forced_rank(mover):
        return []
    if not variant.discard_taken:
        hand = _less_taken(mover)
    moves, last = [], -1
    for card in hand:
        if card != last:
            moves.append(_DISCARDS[card])
        last = card
    return moves


def discard_fault(mover: Mover, move: Discard) -> Fault | None:
    card, variant = move.card._code, mover.rulebook.variant
    if card not in mover.hand:
        return mover.lacks(SINGLE[card])
    if variant.forced_sets and (rank := _forced_rank(mover)):
        return Fault(Reason.MUST_LAY_SET, rank=rank)
    if not variant.discard_taken and card not in _less_taken(mover):
        return Fault(Reason.CANNOT_DISCARD_TAKEN, card=move.card)
    return None


def _less_taken(mover: Mover) -> bytes:
    """The hand without the card just taken and its twins, unless it holds nothing else."""
    hand, taken = mover.hand, mover.board.taken
    return hand if taken is None else hand.replace(SINGLE[taken], b"") or hand


def _forced_rank(mover: Mover) -> Rank | None:
    """The lowest rank of which the hand holds three naturals, and may lay one."""
    rulebook = mover.rulebook
    for three in rank_groups(mover.hand, 3):
        # Only a restriction can keep three naturals off the table.
        if three[0] not in rulebook.wilds and (
            not rulebook.restrictions or _may_lay_one(mover, three)
        ):
            return CARDS[three[0]].rank
    return None


def _may_lay_one(mover: Mover, naturals: bytes) -> bool:
    rulebook = mover.rulebook
    offered = in_order(naturals + rulebook.wilds_in(mover.hand))
    return any(
        rulebook.naturals_in(placing(mover.board, move)[1]) and not restricted(mover, move)
        for move in lays(rulebook, mover.table.wants, offered)
    )
