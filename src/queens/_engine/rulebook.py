"""A variant, worked out once into tables over card codes."""

from functools import lru_cache

import attrs

from queens._model.cards import CARDS, Rank
from queens._model.codes import encode, rank_groups
from queens._variant.options import JokerRule
from queens._variant.variant import Variant

# A side has a slot for the set of each rank, in the ranks' order, and a last one for the wild set.
JOKERS = Rank.JOKER._place
WILD_SET = JOKERS + 1
SLOTS = range(WILD_SET + 1)


@attrs.frozen(cache_hash=True)
class Rulebook:
    variant: Variant
    side_count: int = attrs.field(eq=False)
    banks_jokers: bool = attrs.field(eq=False)
    lays_single_jokers: bool = attrs.field(eq=False)
    deck: bytes = attrs.field(eq=False)
    full_sets: frozenset[bytes] = attrs.field(eq=False)
    wilds: bytes = attrs.field(eq=False)
    naturals: bytes = attrs.field(eq=False)
    # By card: its value, and the slot that it goes to unless it is played as a wild.
    values: tuple[int, ...] = attrs.field(eq=False)
    slot_of: bytes = attrs.field(eq=False)
    # By slot: the cards that go there, and the naturals that never can.
    cards_of: tuple[bytes, ...] = attrs.field(eq=False)
    strangers_to: tuple[bytes, ...] = attrs.field(eq=False)

    def wilds_in(self, cards: bytes) -> bytes:
        return cards.translate(None, self.naturals)

    def naturals_in(self, cards: bytes) -> bytes:
        return cards.translate(None, self.wilds)

    def value(self, cards: bytes) -> int:
        return sum(map(self.values.__getitem__, cards))

    def __reduce__(self) -> tuple[object, ...]:
        return rulebook, (self.variant,)


@lru_cache(maxsize=64)
def rulebook(variant: Variant) -> Rulebook:
    slot_of = bytes(WILD_SET if variant.is_wild(card) else card.rank._place for card in CARDS)
    cards_of = tuple(bytes(card for card, home in enumerate(slot_of) if home == s) for s in SLOTS)
    naturals = b"".join(cards_of[:WILD_SET])
    deck = encode(variant.deck())
    return Rulebook(
        variant=variant,
        side_count=variant.side_count,
        banks_jokers=variant.jokers is JokerRule.BANKED,
        lays_single_jokers=variant.jokers is JokerRule.SINGLY,
        deck=deck,
        full_sets=frozenset(rank_groups(deck, at_least=3)),
        wilds=cards_of[WILD_SET],
        naturals=naturals,
        values=tuple(map(variant.value, CARDS)),
        slot_of=slot_of,
        cards_of=cards_of,
        strangers_to=tuple(naturals.translate(None, own) for own in cards_of),
    )
