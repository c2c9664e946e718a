"""Discards: which are legal, and why another is not."""

from collections.abc import Iterable

from queens._engine.board import Mover
from queens._engine.laying import lays
from queens._engine.restrictions import apply_restrictions
from queens._model.cards import CARDS, Rank
from queens._model.codes import SINGLE, distinct, rank_groups, sort_cards
from queens._model.moves import Discard, Lay
from queens._model.refusals import Fault, Reason

_DISCARDS = tuple(Discard(card) for card in CARDS)


def discards(mover: Mover, may_lay: bool = True) -> list[Discard]:
    """The discards of the basic rules. `may_lay=False` skips the search for a forced set."""
    hand, variant = mover.hand, mover.rulebook.variant
    if may_lay and variant.forced_sets and _forced_rank(mover):
        return []
    if not variant.discard_taken:
        hand = _without_taken(mover)
    return [_DISCARDS[card] for card in distinct(hand)]


def discard_fault(mover: Mover, move: Discard) -> Fault | None:
    card, variant = move.card._code, mover.rulebook.variant
    if card not in mover.hand:
        return mover.not_in_hand_fault(SINGLE[card])
    if variant.forced_sets and (rank := _forced_rank(mover)):
        return Fault(Reason.MUST_LAY_SET, rank=rank)
    if not variant.discard_taken and card not in _without_taken(mover):
        return Fault(Reason.CANNOT_DISCARD_TAKEN, card=move.card)
    return None


def _without_taken(mover: Mover) -> bytes:
    """The hand without the card just taken and its twins, unless it holds nothing else."""
    hand, taken = mover.hand, mover.board.taken
    others = hand if taken is None else hand.replace(SINGLE[taken], b"")
    return others or hand


def threes_of_a_kind(mover: Mover) -> list[bytes]:
    """The naturals of each rank of which the hand holds three or more."""
    return rank_groups(mover.hand.translate(None, mover.rulebook.wilds), 3)


def uses_one_of(mover: Mover, naturals: bytes, moves: Iterable[Lay]) -> bool:
    """Whether one of the moves lays one of these cards."""
    return any(card in naturals for move in moves for card in mover.board.placement(move)[1])


def _forced_rank(mover: Mover) -> Rank | None:
    """The lowest rank that `forced_sets` makes the mover lay before it may discard, if any."""
    for three in rank_groups(mover.hand, 3):
        rulebook, accepts = mover.rulebook, mover.tableau.accepts
        if three[0] in rulebook.wilds or not mover.applies_forced_sets:
            continue
        room = accepts.rooms[rulebook.slot_of[three[0]]]
        if not mover.board.round.has_restrictions and (room.takes_own_card or 0 in room.meld_wilds):
            return CARDS[three[0]].rank
        offered = lays(rulebook, accepts, sort_cards(three + rulebook.wilds_in(mover.hand)))
        if uses_one_of(mover, three, apply_restrictions(mover, offered)):
            return CARDS[three[0]].rank
    return None
