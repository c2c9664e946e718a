"""`CardSet`: a side's cards of one rank on the table."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias, final

import attrs

from queens._engine.invariants import check_sets, require
from queens._engine.laying import meld_slot
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.table import NO_SETS
from queens._model.arguments import listed, one_each
from queens._model.cards import Card, CardsLike, Rank, spell, to_cards
from queens._model.codes import RANKS, decode, encode, in_order
from queens._model.errors import InvalidStateError
from queens._model.printing import PrintsAsRepr


def _sorted_cards(cards: CardsLike) -> tuple[Card, ...]:
    return decode(in_order(encode(to_cards(cards))))


@final
@attrs.frozen(repr=False)
class CardSet(PrintsAsRepr):
    """A side's cards of one rank on the table, with any wilds added to them."""

    rank: Rank | None = attrs.field(converter=attrs.converters.optional(Rank))
    """The set's rank; None for the wild set."""
    cards: tuple[Card, ...] = attrs.field(converter=_sorted_cards)
    """Its cards, sorted."""

    def __str__(self) -> str:
        return spell(self.cards)

    def __repr__(self) -> str:
        return f"CardSet({self.rank!r}, {str(self)!r})"


SetsLike: TypeAlias = Iterable[Iterable[CardSet | CardsLike]]


@lru_cache(maxsize=256)
def card_sets(sets: tuple[bytes, ...]) -> tuple[CardSet, ...]:
    return tuple(
        CardSet(None if slot == WILD_SET else RANKS[slot], decode(cards))
        for slot, cards in enumerate(sets)
        if cards
    )


def read_sets(rules: Rulebook, sets: SetsLike) -> list[tuple[bytes, ...]]:
    """A caller's sets, checked, by side and slot."""
    sides = one_each("sets", sets, rules.side_count, "side", InvalidStateError)
    return [_read_side(rules, side, given) for side, given in enumerate(sides)]


def _read_side(rules: Rulebook, side: int, given: object) -> tuple[bytes, ...]:
    sets = list(NO_SETS)
    for entry in listed(f"sets[{side}]", given, InvalidStateError):
        cards = in_order(encode(entry.cards if isinstance(entry, CardSet) else to_cards(entry)))
        require(cards, f"sets[{side}] has a set with no cards.")
        slot = meld_slot(rules, cards)
        require(not sets[slot], f"sets[{side}] has two sets of one rank. Join them into one.")
        if isinstance(entry, CardSet):
            require(
                slot == (entry.rank._place if entry.rank else WILD_SET),
                f"sets[{side}] has a set whose rank is not that of its natural cards.",
            )
        sets[slot] = cards
    check_sets(rules, side, tuple(sets))
    return tuple(sets)
