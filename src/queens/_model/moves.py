"""The eight kinds of move, and their text forms."""

import re
from collections.abc import Iterable
from enum import auto
from typing import NamedTuple, TypeAlias, TypeVar, final

import attrs

from queens._model.cards import (
    Card,
    CardsLike,
    Rank,
    card_words,
    cards_text,
    to_card,
    to_cards,
    to_set_rank,
)
from queens._model.codes import encode
from queens._model.errors import ParseError, WordEnum, non_latin_hint, quoted
from queens._model.text import PrintsAsRepr

_MAX_LINE_LENGTH = 12_000  # Every card of ten decks, spelt out, is shorter.
_CODES_OF_CARDS = attrs.Factory(lambda move: encode(move.cards), takes_self=True)


def _pair_or_none(cards: CardsLike) -> tuple[Card, ...]:
    pair = tuple(sorted(to_cards(cards)))
    if len(pair) not in (0, 2):
        raise ParseError(f"The pile is taken with two cards from the hand, not {len(pair)}.")
    return pair


def _three_cards(cards: CardsLike) -> tuple[Card, ...]:
    three = tuple(sorted(to_cards(cards)))
    if len(three) != 3:
        more = " Meld three and lay off the rest; view.plan_lay(cards) works out the moves."
        hint = more if len(three) > 3 else ""
        raise ParseError(f"A meld is three cards, not {len(three)}.{hint}")
    return three


@final
@attrs.frozen
class Draw:
    """Draw from the top of the stock: one card, unless `draw_count` says more."""

    def __str__(self) -> str:
        return "draw"


@final
@attrs.frozen
class TakeTop:
    """Take the top card of the pile, and no more."""

    def __str__(self) -> str:
        return "take"


@final
@attrs.frozen(repr=False)
class TakePile(PrintsAsRepr):
    """Lay the top of the pile with two cards from the hand, and pick up the rest of the pile.

    With `pile_by_lay_off`, ``TakePile()`` lays it alone, on the side's set of its rank.
    """

    cards: tuple[Card, ...] = attrs.field(default=(), converter=_pair_or_none, eq=False)
    """The two cards from the hand, sorted, or none."""
    _codes: bytes = attrs.field(init=False, default=_CODES_OF_CARDS)

    def __str__(self) -> str:
        return f"pile {cards_text(self.cards)}".rstrip()

    def __repr__(self) -> str:
        return f"TakePile({cards_text(self.cards)!r})" if self.cards else "TakePile()"


@final
@attrs.frozen(repr=False)
class Meld(PrintsAsRepr):
    """Start a set with three cards from the hand.

    >>> str(Meld("2C 7H 7D"))
    'meld 7D 7H 2C'
    """

    cards: tuple[Card, ...] = attrs.field(converter=_three_cards, eq=False)
    """The three cards, sorted."""
    _codes: bytes = attrs.field(init=False, default=_CODES_OF_CARDS)

    def __str__(self) -> str:
        return f"meld {cards_text(self.cards)}"

    def __repr__(self) -> str:
        return f"Meld({cards_text(self.cards)!r})"


@final
@attrs.frozen(repr=False)
class LayOff(PrintsAsRepr):
    """Add one card from the hand to a set of one's own side.

    >>> str(LayOff("7C")), str(LayOff("2C", onto="7"))
    ('layoff 7C', 'layoff 2C on 7')
    """

    card: Card = attrs.field(converter=to_card)
    """The card to lay."""
    onto: Rank | None = attrs.field(default=None, converter=to_set_rank)
    """The rank of the set that a wild goes on. With None, a natural goes on the set of its rank
    and a wild on the wild set. Giving the card's own rank is the same as None."""

    def __attrs_post_init__(self) -> None:
        if self.onto is self.card.rank:
            object.__setattr__(self, "onto", None)

    def __str__(self) -> str:
        return f"layoff {self.card}" + (f" on {self.onto}" if self.onto else "")

    def __repr__(self) -> str:
        return f"LayOff('{self.card}'" + (f", onto='{self.onto}')" if self.onto else ")")


@final
@attrs.frozen(repr=False)
class Discard(PrintsAsRepr):
    """Put a card from the hand on the pile, and end the turn."""

    card: Card = attrs.field(converter=to_card)
    """The card to discard."""

    def __str__(self) -> str:
        return f"discard {self.card}"

    def __repr__(self) -> str:
        return f"Discard('{self.card}')"


@final
@attrs.frozen
class Deal:
    """Clear the scored round from the table and deal the next."""

    def __str__(self) -> str:
        return "deal"


@final
@attrs.frozen
class Pass:
    """End the turn with no discard. It is legal only when house rules leave no other move.

    A side that is short of its opening takes its cards back into the mover's hand.
    """

    def __str__(self) -> str:
        return "pass"


Move: TypeAlias = Draw | TakeTop | TakePile | Meld | LayOff | Discard | Deal | Pass
Lay: TypeAlias = Meld | LayOff
# The moves after which the turn goes on, and whose outcome the player knows beforehand.
TakeOrLay: TypeAlias = TakeTop | TakePile | Meld | LayOff
M = TypeVar("M", bound=Move)


class Take(WordEnum):
    """A way to take from the pile."""

    TOP = auto()
    """The top card alone."""
    NATURAL_PAIR = auto()
    """The pile, with two naturals."""
    PAIR_WITH_WILD = auto()
    """The pile, with any pair that holds a wild."""
    LAY_OFF = auto()
    """The pile, by laying its top card on a set."""


class Verb(NamedTuple):
    """The word that a kind of move starts with, in text."""

    exact: str  # An example for `parse_move`.
    loose: str  # An example for `view.parse`, which finds the suits in the hand.
    aliases: tuple[str, ...] = ()  # Only `view.parse` takes these.


VERBS = {
    "draw": Verb("draw", "draw", ("d",)),
    "take": Verb("take", "take", ("t",)),
    "pile": Verb("pile 7H 7S", "pile 7 7", ("p", "take pile")),
    "meld": Verb("meld 7D 7H 2C", "meld 7 7 2", ("m", "lay", "l")),
    "layoff": Verb("layoff 2C on 7", "layoff 2 on K"),
    "discard": Verb("discard QS", "discard 9", ("x",)),
    "deal": Verb("deal", "deal"),
    "pass": Verb("pass", "pass"),
}


def normalize(text: object) -> str:
    """A typed move without "the", with single spaces, and one spelling of "layoff" and "on"."""
    if not isinstance(text, str):
        return ""
    if len(text) > _MAX_LINE_LENGTH:
        raise ParseError(f"{quoted(text)} is too long to be a move.")
    line = re.sub(r"(?i)^lay[ -]off\b", "layoff", " ".join(text.split()))
    line = re.sub(r"(?i) the ", " ", line)
    return re.sub(r"(?i)[ ,]on( ?to)? ", " on ", line)


def parse_move(text: str) -> Move:
    """Read the text that `str(move)` gives, in any letter case.

    >>> parse_move("Layoff 2c on 7")
    LayOff('2C', onto='7')
    """
    verb, *rest = card_words(normalize(text).lower()) or [""]
    match verb, rest:
        case "draw", []:
            return Draw()
        case "take", []:
            return TakeTop()
        case "pile", cards:
            return TakePile(cards)
        case "meld", cards:
            return Meld(cards)
        case "layoff", [card]:
            return LayOff(card)
        case "layoff", [card, "on", rank]:
            return LayOff(card, onto=rank)
        case "discard", [card]:
            return Discard(card)
        case "deal", []:
            return Deal()
        case "pass", []:
            return Pass()
    meant = [VERBS[verb]] if verb in VERBS else VERBS.values()
    raise not_a_move(text, (each.exact for each in meant))


def not_a_move(text: str, examples: Iterable[str]) -> ParseError:
    hint = f"{non_latin_hint(text)}Write it like this: {'; '.join(examples)}."
    return ParseError(f"{quoted(text)} is not a move. {hint}")
