"""Ranks, suits and cards, and the ways that people write them."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import total_ordering
from typing import TYPE_CHECKING, Self, TypeAlias, final

import attrs

from queens._model.errors import ParseError, non_latin_hint, quoted, suggestion
from queens._model.text import PrintsAsRepr


@total_ordering
class _Ordered(Enum):
    """An enum whose members sort in the order of their definition, and print as their values."""

    _value_: str
    _place: int

    if not TYPE_CHECKING:  # Type checkers take this for a variable of unknown type.
        __hash__ = object.__hash__  # Enum's own is written in Python, and is slow.

    def __init__(self, _: object) -> None:
        self._place = len(type(self).__members__)

    def __lt__(self, other: Self) -> bool:
        return self._place < other._place if type(other) is type(self) else NotImplemented

    def __str__(self) -> str:
        return self._value_

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class Rank(_Ordered):
    """A card's rank. Ranks sort from three up to king, then ace, two and joker.

    >>> Rank("q"), Rank("aces"), str(Rank.TEN)
    (Rank.QUEEN, Rank.ACE, '10')
    """

    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "10"
    JACK = "J"
    QUEEN = "Q"
    KING = "K"
    ACE = "A"
    TWO = "2"
    JOKER = "JK"

    @classmethod
    def _missing_(cls, value: object) -> "Rank":
        word = _normalize(str(value) if type(value) is int and 2 <= value <= 10 else value)
        if word in _RANK_WORDS:
            return _RANK_WORDS[word]
        if card := _parse_card(value):
            raise ParseError(
                f"{quoted(value)} is a card, not a rank. "
                f"For every {card.rank.name.lower()} write {str(card.rank)!r}."
            )
        names = [rank.name.lower() for rank in cls]
        raise ParseError(f"{quoted(value)} is not a rank. {suggestion(value, names)}")


class Suit(_Ordered):
    """A card's suit. Suits sort alphabetically."""

    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"

    @classmethod
    def _missing_(cls, value: object) -> "Suit":
        if suit := _SUIT_WORDS.get(_normalize(value)):
            return suit
        raise ParseError(
            f"{quoted(value)} is not a suit. {non_latin_hint(value)}Write C, D, H or S."
        )


@final
@attrs.frozen(order=True, repr=False)
class Card(PrintsAsRepr):
    """A playing card. The same card from two decks is the same card.

    >>> Card(Rank.QUEEN, Suit.SPADES)
    Card.parse('QS')
    """

    rank: Rank = attrs.field(converter=Rank, eq=False)
    """The card's rank."""
    suit: Suit | None = attrs.field(
        default=None, converter=attrs.converters.optional(Suit), eq=False
    )
    """The card's suit; None for a joker."""
    _code: int = attrs.field(init=False)

    @_code.default
    def _place_in_order(self) -> int:
        if (self.rank is Rank.JOKER) != (self.suit is None):
            raise ParseError("A joker has no suit, and every other card needs one.")
        return 4 * self.rank._place + (self.suit._place if self.suit else 0)

    @staticmethod
    def parse(text: str) -> "Card":
        """Read one card, in any letter case.

        >>> [str(Card.parse(text)) for text in ["qs", "SQ", "🂭", "T♥", "joker", "two of clubs"]]
        ['QS', 'QS', 'QS', '10H', 'JK', '2C']
        """
        if card := _parse_card(text):
            return card
        hint = f"{non_latin_hint(text)}Write a rank and a suit: QS, 10H or JK."
        raise ParseError(f"{quoted(text)} is not a card. {hint}")

    def __str__(self) -> str:
        return f"{self.rank}{self.suit or ''}"

    def __repr__(self) -> str:
        return f"Card.parse({str(self)!r})"


_MAX_TEXT_LENGTH = 100_000  # characters

CardsLike: TypeAlias = str | Iterable[Card | str]

CARDS = (*(Card(rank, suit) for rank in list(Rank)[:-1] for suit in Suit), Card(Rank.JOKER))


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards, with commas, spaces or nothing between them, in the order written.

    >>> parse_cards("qs, 10♥ joker")
    (Card.parse('QS'), Card.parse('10H'), Card.parse('JK'))
    """
    if not isinstance(text, str):
        raise ParseError(f"Cards are read from text, such as 'QS 10H', not from {quoted(text)}.")
    return tuple(map(Card.parse, card_words(text)))


def words(text: str) -> list[str]:
    """Split at commas and spaces, keeping "queen of spades" and "red three" in one piece."""
    if len(text) > _MAX_TEXT_LENGTH:
        raise ParseError(f"{quoted(text)} is too long to be a list of cards or ranks.")
    color = r"(?:red|black)\s+(?=(?:three|3)s?\b)"
    return re.findall(rf"(?:{color})?[^\s,]+(?:\s+of\s+[^\s,]+)?", text, re.IGNORECASE)


def card_words(text: str) -> list[str]:
    """Like `words`, but also split cards that are run together, as in "7c7d7h" and "KKK"."""
    return [card for word in words(text) for card in _split(word)]


def _split(word: str) -> list[str]:
    if re.fullmatch(r"([TJQKA])\1+|([2-9]|10)\2\2+", word.upper()):  # "55" may be a number.
        return re.findall("10|.", word.upper())
    if len(word) > 3 or not word.isascii():  # It has room for two cards.
        for pattern in _SHORT_CARDS:
            cards = re.findall(pattern, word, re.IGNORECASE)
            if "".join(cards) == word:
                return cards
    return [word]


def to_set_rank(rank: Rank | str | None) -> Rank | None:
    """Read the rank of a set. No card can be meant, so "Ks" is the kings."""
    word = _normalize(rank)
    if word.endswith("s") and word[:-1] in _RANK_WORDS:
        return _RANK_WORDS[word[:-1]]
    return None if rank is None else Rank(rank)


def to_card(card: Card | str) -> Card:
    return card if isinstance(card, Card) else Card.parse(card)


def to_cards(cards: CardsLike) -> tuple[Card, ...]:
    if isinstance(cards, str):
        return parse_cards(cards)
    if isinstance(cards, bytes | Mapping) or not isinstance(cards, Iterable):
        raise ParseError(f"Expected a list of cards, or text like 'QS 10H', not {quoted(cards)}.")
    return tuple(map(to_card, cards))


def to_rank_or_card(key: Rank | Card | str | int) -> Rank | Card:
    """Read a rank or a card. All jokers are alike, so a joker counts as the rank."""
    card = key if isinstance(key, Card) else _parse_card(key)
    if card:
        return card if card.suit else card.rank
    try:
        return Rank(key)
    except ParseError:
        names = [*(rank.name.lower() for rank in Rank), *map(card_name, CARDS)]
        hint = suggestion(key, names, "Write a rank, like 9, or a card, like QS.")
        raise ParseError(f"{quoted(key)} is neither a rank nor a card. {hint}") from None


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def plural(rank: Rank) -> str:
    return "sixes" if rank is Rank.SIX else f"{rank.name.lower()}s"


def card_name(card: Card) -> str:
    return f"{card.rank.name} of {card.suit.name}".lower() if card.suit else "joker"


def _parse_card(text: object) -> Card | None:
    word = _normalize(text)
    if word in _WHOLE_CARDS:
        return _WHOLE_CARDS[word]
    if word in _RANK_WORDS:  # "aces" is a rank, not the ace of spades.
        return None
    if len(word) <= 3:
        readings = [(word[:-1], word[-1:]), (word[1:], word[:1])]
    else:
        parts = re.split(r"[\s_-]+of[\s_-]+", word, maxsplit=1)
        readings = [(parts[0], parts[-1])]
    for rank_word, suit_word in readings:
        rank, suit = _RANK_WORDS.get(rank_word), _SUIT_WORDS.get(suit_word)
        if rank and suit and rank is not Rank.JOKER:
            return CARDS[4 * rank._place + suit._place]
    return None


def _normalize(text: object) -> str:
    if not isinstance(text, str) or len(text) >= 50:
        return ""
    # Phones put an invisible emoji selector after a suit sign.
    return text.strip().replace("\ufe0e", "").replace("\ufe0f", "").lower()


_RANK_WORDS = {"t": Rank.TEN, "deuce": Rank.TWO, "deuces": Rank.TWO} | {
    word.lower(): rank
    for rank in Rank
    for word in (str(rank), f"{rank}'s", f"{rank}’s", rank.name, plural(rank))
}
_SUIT_WORDS = {
    word.lower(): suit
    for suit, signs in zip(Suit, ("♣♧", "♦♢", "♥♡", "♠♤"), strict=True)
    for word in (str(suit), suit.name, *signs)
}
# Unicode has a row of playing cards for each suit. Its knight, after the jack, is not in this game.
_WHOLE_CARDS = dict.fromkeys(["jk", "joker", "🃏", "🂿", "🃟"], CARDS[-1]) | {
    chr(ord(ace) + place): CARDS[4 * _RANK_WORDS[rank]._place + suit._place]
    for suit, ace in zip(Suit, "🃑🃁🂱🂡", strict=True)
    for place, rank in enumerate("a23456789tj-qk")
    if rank != "-"
}
_RANK, _SUIT = "(?:10|[2-9tjqka])", "[cdhs♠-♧][\ufe0e\ufe0f]?"
_SHORT_CARDS = [f"{card}|jk|[🂡-🃟][\ufe0e\ufe0f]?" for card in (_RANK + _SUIT, _SUIT + _RANK)]
