"""What a side has on the table, and what it has still to lay there."""

from collections.abc import Iterable
from enum import auto
from typing import TypeAlias, final

import attrs

from queens._model.cards import Card, CardsLike, Rank, cards_text, to_cards
from queens._model.codes import decode, encode, sort_cards
from queens._model.errors import WordEnum
from queens._model.text import PrintsAsRepr, counted, join_words


def _sorted_cards(cards: CardsLike) -> tuple[Card, ...]:
    return decode(sort_cards(encode(to_cards(cards))))


@final
@attrs.frozen(repr=False)
class CardSet(PrintsAsRepr):
    """A side's cards of one rank on the table, with any wilds added to them."""

    rank: Rank | None = attrs.field(converter=attrs.converters.optional(Rank))
    """The set's rank; None for the wild set."""
    cards: tuple[Card, ...] = attrs.field(converter=_sorted_cards)
    """Its cards, sorted."""

    @property
    def naturals(self) -> int:
        """How many natural cards it holds."""
        return sum([card.rank is self.rank for card in self.cards])

    @property
    def wilds(self) -> int:
        """How many wilds it holds."""
        return len(self.cards) - self.naturals

    def __str__(self) -> str:
        return cards_text(self.cards)

    def __repr__(self) -> str:
        return f"CardSet({self.rank!r}, {str(self)!r})"


class BookKind(WordEnum):
    """What a book is made of."""

    CLEAN = auto()
    """Naturals alone."""
    DIRTY = auto()
    """Naturals and wilds."""
    WILD = auto()
    """Wilds alone."""


@final
@attrs.frozen
class Opening:
    """What a side has still to lay to open. Both are 0 once it has. ``str()`` says it."""

    points: int
    """The value of the cards, with no multiplier."""
    sets: int
    """How many sets of three or more."""

    def __str__(self) -> str:
        amounts = {"set": self.sets, "point": self.points}
        lacking = [counted(number, thing) for thing, number in amounts.items() if number]
        return f"Opening still takes {join_words(lacking)}." if lacking else "The side has opened."


SetsLike: TypeAlias = Iterable[Iterable[CardSet | CardsLike]]
