"""The discard that ends a turn."""

import re

from queens._engine.board import Board
from queens._engine.rulebook import Rulebook
from queens._model.cards import CARDS, Rank
from queens._model.codes import RANK_OF, RANKS, SINGLE, distinct
from queens._model.errors import Reason
from queens._model.moves import Discard

_DISCARDS = tuple(Discard(card) for card in CARDS)
_THREE_ALIKE = re.compile(rb"(.)\1\1", re.DOTALL)


def discards(board: Board, hand: bytes) -> list[Discard]:
    free = _free_cards(board.round.rules, board.taken, hand)
    return [_DISCARDS[card] for card in distinct(free)]


def discard_fault(board: Board, hand: bytes, move: Discard) -> Reason | None:
    card = move.card._code
    if card not in hand:
        return Reason.NOT_IN_HAND
    free = _free_cards(board.round.rules, board.taken, hand)
    if card in free:
        return None
    return Reason.CANNOT_DISCARD_TAKEN if free else Reason.MUST_LAY_SET


def three_of_a_kind(rules: Rulebook, hand: bytes) -> Rank | None:
    """The lowest rank of which the hand holds three naturals."""
    three = _THREE_ALIKE.search(hand.translate(RANK_OF, rules.wilds))
    return RANKS[three[0][0]] if three else None


def _free_cards(rules: Rulebook, taken: int | None, hand: bytes) -> bytes:
    """The cards of the hand that may be discarded."""
    variant = rules.variant
    if variant.forced_sets and three_of_a_kind(rules, hand):
        return b""
    if taken is None or variant.discard_taken:
        return hand
    return hand.replace(SINGLE[taken], b"") or hand
