"""Cards as bytes, the form in which the engine holds them.

A card's code is its place in the sort order: four times its rank's place, plus its suit's. A hand
is a sorted `bytes`, which is immutable, small, and searched and filtered at the speed of C.
"""

import re
from collections.abc import Iterable
from typing import TypeVar

from queens._cards import CARDS, Card, Rank

T = TypeVar("T")

RANKS = tuple(Rank)
JOKER = CARDS[-1]._code
SINGLE = tuple(bytes([code]) for code in range(len(CARDS)))


def encode(cards: Iterable[Card]) -> bytes:
    return bytes([card._code for card in cards])


def decode(codes: Iterable[int]) -> tuple[Card, ...]:
    return tuple([CARDS[code] for code in codes])


def in_order(cards: bytes) -> bytes:
    return bytes(sorted(cards))


def without(cards: bytes, gone: bytes) -> bytes:
    """`cards` less one copy of each card of `gone` that it holds."""
    for card in gone:
        cards = cards.replace(SINGLE[card], b"", 1)
    return cards


def holds(hand: bytes, cards: bytes) -> bool:
    return len(without(hand, cards)) + len(cards) == len(hand)


def swapped(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    """`items` with `item` at `place`."""
    changed = [*items]
    changed[place] = item
    return tuple(changed)


def rank_groups(cards: bytes, at_least: int) -> list[bytes]:
    """The runs of one rank in the sorted `cards` that have `at_least` (1 to 3) cards."""
    return _RUNS[at_least].findall(cards)


def _run_pattern(at_least: int) -> re.Pattern[bytes]:
    ranks = (rb"[\x%02x-\x%02x]" % (code, code + 3) for code in range(0, len(CARDS), 4))
    return re.compile(b"|".join(rank * at_least + b"+" for rank in ranks))


_RUNS = {at_least: _run_pattern(at_least) for at_least in (1, 2, 3)}
