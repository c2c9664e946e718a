"""The moves that a variant can ever allow, in a fixed order."""

from itertools import combinations_with_replacement

from queens._model.cards import Card, Rank
from queens._model.moves import Discard, Draw, LayOff, Meld, Move, TakePile, TakeTop
from queens._variant.variant import Variant


def all_moves(variant: Variant) -> tuple[Move, ...]:
    """It depends on the cards and the wild ranks alone, so some of these may never be legal."""
    cards = list(dict.fromkeys(variant.deck()))
    wilds = [card for card in cards if variant.is_wild(card)]
    ranks = [
        rank for rank in dict.fromkeys(c.rank for c in cards) if rank not in variant.wild_ranks
    ]
    return (
        Draw(),
        TakeTop(),
        *map(TakePile, _alike(cards, wilds, ranks, 2)),
        *map(Meld, _alike(cards, wilds, ranks, 3)),
        *map(LayOff, cards),
        *(LayOff(wild, onto=rank) for wild in wilds for rank in ranks),
        *map(Discard, cards),
    )


def _alike(
    cards: list[Card], wilds: list[Card], ranks: list[Rank], count: int
) -> list[tuple[Card, ...]]:
    """Every pick of `count` cards whose naturals are of one rank."""
    picks = list(combinations_with_replacement(wilds, count))
    for rank in ranks:
        naturals = [card for card in cards if card.rank is rank]
        picks += [
            some + others
            for natural_count in range(1, count + 1)
            for some in combinations_with_replacement(naturals, natural_count)
            for others in combinations_with_replacement(wilds, count - natural_count)
        ]
    return picks
