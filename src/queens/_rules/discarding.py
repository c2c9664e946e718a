"""The discard that ends a turn."""

from queens._cards import CARDS
from queens._codes import SINGLE, rank_groups
from queens._errors import Reason
from queens._moves import Discard
from queens._rules.board import Board
from queens._rules.rulebook import Rulebook

_DISCARDS = tuple(Discard(card) for card in CARDS)


def discards(board: Board, hand: bytes) -> list[Discard]:
    free = _free_cards(board.round.rules, board.taken, hand)
    return [_DISCARDS[card] for card in dict.fromkeys(free)]


def discard_fault(board: Board, hand: bytes, move: Discard) -> Reason | None:
    card = move.card._code
    if card not in hand:
        return Reason.NOT_IN_HAND
    free = _free_cards(board.round.rules, board.taken, hand)
    if card in free:
        return None
    return Reason.CANNOT_DISCARD_TAKEN if free else Reason.MUST_LAY_SET


def forced_sets(rules: Rulebook, hand: bytes) -> list[bytes]:
    return rank_groups(rules.naturals_in(hand), 3)


def _free_cards(rules: Rulebook, taken: int | None, hand: bytes) -> bytes:
    """The cards of the hand that may be discarded."""
    variant = rules.variant
    if variant.forced_sets and forced_sets(rules, hand):
        return b""
    if taken is None or variant.discard_taken:
        return hand
    return hand.replace(SINGLE[taken], b"") or hand
