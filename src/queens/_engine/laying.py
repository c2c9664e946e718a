"""Melds and lay-offs."""

from functools import cache, lru_cache
from itertools import combinations

from queens._engine.board import Board, movers_table
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.table import Wants, new_set_fault, own_card_fault, wild_card_fault
from queens._model.cards import CARDS
from queens._model.codes import RANKS, decode, distinct, holds, in_order, rank_groups
from queens._model.errors import Reason
from queens._model.moves import LayOff, Meld

_LAY_OFFS = tuple(LayOff(card) for card in CARDS)
# Beyond this many wilds a list of melds is too long, and too rare, to be worth keeping.
_MOST_WILDS_CACHED = 6


def lays(rules: Rulebook, wants: Wants, hand: bytes) -> list[Meld | LayOff]:
    _, most_wilds, new_wild_set, settled, fitting, wild_room, unwanted = wants
    moves: list[Meld | LayOff] = []
    wilds = rules.wilds_in(hand)
    if len(wilds) < most_wilds:
        most_wilds = len(wilds)
    melds = _recall_melds if len(wilds) <= _MOST_WILDS_CACHED else _find_melds
    for naturals in rank_groups(hand.translate(None, settled), 3 - most_wilds):
        moves += melds(naturals, wilds, 0, most_wilds)
    if new_wild_set and len(wilds) >= 3:
        moves += melds(b"", wilds, 3, 3)
    if wanted := hand.translate(None, unwanted):
        for card in distinct(wanted):
            if card in fitting:
                moves.append(_LAY_OFFS[card])
            if card in wilds:
                moves += _wild_lay_offs(card, wild_room)
    return moves


def meld_fault(board: Board, hand: bytes, move: Meld) -> Reason | None:
    rules, table, cards = board.round.rules, movers_table(board), move._codes
    if not holds(hand, cards):
        return Reason.NOT_IN_HAND
    slot = meld_slot(rules, cards)
    if cards.translate(None, rules.strangers_to[slot]) != cards:
        return Reason.MIXED_RANKS
    if len(table.sets[slot]) >= 3:
        return Reason.SET_EXISTS
    return new_set_fault(rules, len(rules.wilds_in(cards)), table.wants.opened)


def lay_off_fault(board: Board, hand: bytes, move: LayOff) -> Reason | None:
    rules, table, card = board.round.rules, movers_table(board), move.card._code
    if card not in hand:
        return Reason.NOT_IN_HAND
    slot = lay_off_slot(rules, move)
    if move.onto is None:
        return own_card_fault(rules, slot, table.sets[slot], table.wants.opened)
    if card not in rules.wilds:
        return Reason.NOT_WILD
    return wild_card_fault(rules, table.sets[slot], table.wants.opened)


def meld_slot(rules: Rulebook, cards: bytes) -> int:
    naturals = rules.naturals_in(cards)
    return rules.slot_of[naturals[0]] if naturals else WILD_SET


def lay_off_slot(rules: Rulebook, move: LayOff) -> int:
    return rules.slot_of[move.card._code] if move.onto is None else move.onto._place


def _find_melds(naturals: bytes, wilds: bytes, fewest: int, most: int) -> tuple[Meld, ...]:
    """Every meld of these cards that has from `fewest` to `most` wilds, sorted."""
    threes = {
        in_order(bytes(some + others))
        for count in range(fewest, most + 1)
        for others in set(combinations(wilds, count))
        for some in combinations(naturals, 3 - count)
    }
    return tuple(map(_meld, sorted(threes)))


_recall_melds = lru_cache(maxsize=1 << 15)(_find_melds)


@cache  # There are only 26,235 ways to pick three cards.
def _meld(cards: bytes) -> Meld:
    return Meld(decode(cards))


@lru_cache(maxsize=1 << 14)
def _wild_lay_offs(wild: int, slots: bytes) -> tuple[LayOff, ...]:
    return tuple([_wild_lay_off(wild, slot) for slot in slots])


@cache  # One for each card and rank.
def _wild_lay_off(wild: int, slot: int) -> LayOff:
    return LayOff(CARDS[wild], onto=RANKS[slot])
