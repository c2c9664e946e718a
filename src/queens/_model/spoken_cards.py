"""Reading cards as people say them: "3 queens and a joker".

    text    = group, with ";", "/", "|", "+", "&", "and" or "," before each further group
    group   = any number of: single | "a" single | number plural | number-in-letters sign
    single  = a sign (QS, Q) or a name (queen of spades, queen, red three)
    plural  = queens, Q's, Qs, queens of spades, red threes

Some words are of two kinds: "a" is also an ace, "2" a rank, and "Qs" a spade. Nothing here chooses
between them. `readings` gives every reading, and the caller keeps those that the position allows.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise, product
from typing import Any, TypeAlias, TypeVar

from queens._model.cards import (
    CARDS,
    Card,
    Rank,
    card_words,
    parse_cards,
    plural,
    to_rank_or_card,
    words,
)
from queens._model.errors import ParseError, quoted
from queens._model.text import NUMBER_WORDS, join_words

T = TypeVar("T")

_MAX_LENGTH = 2_000  # Every card of ten decks, as in "QS 10H", is shorter.
_MAX_READINGS = 64

_ONE = ("a", "an", "one", "1", "the")
_NUMBERS = {NUMBER_WORDS[n]: n for n in range(1, 13)} | {str(n): n for n in range(1, 33)}
_PLURALS = {
    "deuces",
    *map(plural, Rank),
    *(f"{rank}{s}".lower() for rank in Rank for s in ("'s", "’s")),
}
_RANK_NAMES = {"deuce", *(rank.name.lower() for rank in Rank)}
_SPADE_OR_PLURAL = re.compile(r"([2-9JQKAjqka]|10)s")


class Three(StrEnum):
    """A three that is known by its color, as in Canasta."""

    RED = "red three"
    BLACK = "black three"


Item: TypeAlias = Card | Rank | Three
Group: TypeAlias = list[Item]
_THREES = {
    f"{three.name.lower()} {rank}": three
    for three in Three
    for rank in ("three", "threes", "3", "3s")
}


class AmbiguousTextError(ParseError):
    """The words could mean two things."""


def readings(text: str) -> list[list[Group]]:
    """Each way to read the text as groups of cards. The first takes the fewest words as counts."""
    if len(text) > _MAX_LENGTH:
        raise ParseError(f"{quoted(text)} is longer than the limit of {_MAX_LENGTH:,} characters.")
    if re.search("[A-Za-z]{3}", text):  # In a sentence, a capital A need not be an ace.
        text = text.lower() if text.isupper() or text.istitle() else re.sub(r"^\s*A ", "a ", text)
    found: list[list[Group]] = [[]]
    for group in _groups(text.rstrip(". ")):
        ways = _read(group)
        found = _not_too_many([[*before, way] for before, way in product(found, ways)])
    return found


def item_named(word: Any) -> Item:
    return _three(word) or to_rank_or_card(word)


@lru_cache
def cards_meant(item: Item) -> tuple[Card, ...]:
    if isinstance(item, Three):
        return parse_cards("3D 3H" if item is Three.RED else "3C 3S")
    return tuple(card for card in CARDS if item in (card, card.rank))


def _three(word: object) -> Three | None:
    return _THREES.get(" ".join(word.lower().split())) if isinstance(word, str) else None


def flatten(groups: list[list[T]]) -> list[T]:
    return [item for group in groups for item in group]


def ambiguity(text: str, possible: list[list[Group]]) -> ParseError:
    """The error that shows the readings, each in words that have no other."""
    shown = possible if len(possible) <= 4 else [*possible[:2], *possible[-2:]]
    spelt = (", ".join(" ".join(map(str, group)) for group in groups) for groups in shown)
    either = join_words(map(repr, spelt), "or")
    return ParseError(f"{quoted(text)} may mean {either}. Write the one that you mean.")


def rank_words(text: str) -> list[str]:
    """Split a list of ranks into words. "a joker" is refused, as the "a" may mean the aces."""
    for part in map(words, text.split(",")):
        for before, word in pairwise(part):
            if before == "a" and word.lower() in _RANK_NAMES:
                raise AmbiguousTextError(
                    f"'a {word}' may or may not name the aces too. "
                    f"Write '{Rank(word)}' or 'A {Rank(word)}'."
                )
    return _without_and(card_words(text))


def each_card(written: Iterable[Any]) -> list[Any]:
    """The items of a list of cards, with both cards in place of "red threes"."""
    written = _without_and(written)
    check_no_plurals(written)
    return [one for word in written for one in spelt_out(word)]


def _without_and(written: Iterable[Any]) -> list[Any]:
    return [word for word in written if str(word).lower() not in ("and", "&")]


def spelt_out(word: Any) -> list[Any]:
    return list(map(str, cards_meant(three))) if (three := _three(word)) else [word]


def check_no_plurals(written: Iterable[object], *, takes_ranks: bool = False) -> None:
    """Refuse a word like "2s" in a list of cards, where it may be the spade or every two.

    It is the spade if the list names that rank again, as in "2h 2s". So is "qs", the card that the
    game is named for, if other suits are in lower case too.
    """
    names = [word.strip() for word in written if isinstance(word, str)]
    others = [name for name in names if not _SPADE_OR_PLURAL.fullmatch(name)]
    settled = {name.upper().rstrip("CDH") for name in others}
    if any(re.fullmatch(r"\w0?[cdh]", name) for name in others):
        settled.add("Q")
    for name in names:
        if _SPADE_OR_PLURAL.fullmatch(name) and (rank := name[:-1].upper()) not in settled:
            every = rank if takes_ranks else f"{rank}C {rank}D {rank}H {rank}S"
            raise AmbiguousTextError(
                f"{name!r} may mean the spade or all four suits. Write '{rank}S' or {every!r}."
            )


def _groups(text: str) -> list[str]:
    """Split text into groups of cards. Commas and spaces count unless they part single cards."""
    found: list[str] = []
    for part in re.split(r"[;|/+&]|\band\b", text, flags=re.IGNORECASE):
        pieces = part.split()
        if not all(map(_has_several, pieces)):
            pieces = part.split(",")
        found += pieces if any(map(_has_several, pieces)) else [part]
    return [group for group in found if card_words(group)]


def _has_several(text: str) -> bool:
    return len(card_words(text)) > 1


def _read(group: str) -> list[Group]:
    """Each way to read one group. A count does not reach past a comma."""
    found: list[Group] = [[]]
    for called in map(card_words, group.split(",")):
        without_last: list[Group] = []  # The readings before the last word, which may be a count.
        for place, word in enumerate(called):
            longer = [way + alone for way in found] if (alone := _single(word)) else []
            if place and (cards := _counted(called[place - 1], word)):
                longer += [way + cards for way in without_last]
            may_be_a_count = place + 1 < len(called) and _counted(word, called[place + 1])
            if not longer and not may_be_a_count:
                item_named(word)  # This raises, unless the word is a plural.
                raise ParseError(f"Say how many, as in {quoted(f'3 {word}')}.")
            without_last, found = found, _not_too_many(longer)
    return found


def _is_plural(word: str) -> bool:
    word = word.lower()
    return word.endswith("s") if _three(word) else word.split()[0] in _PLURALS


def _single(word: str) -> Group:
    """The one card that a word names, if it does."""
    try:
        return [] if _is_plural(word) else [item_named(word)]
    except ParseError:
        return []


def _counted(count: str, word: str) -> Group:
    """The cards that a word names, if the word before it may be their count."""
    if count == "A" or count == word.lower() == "a":
        return []  # These are aces, as in "A K" and "a a 2".
    if count.lower() in _ONE:
        return _single(word)
    number = _NUMBERS.get(count.lower(), 0)
    if _is_plural(word):
        return [item_named(word)] * number
    if _SPADE_OR_PLURAL.fullmatch(word) or word.lower() == "jks":
        return [Rank(word[:-1])] * number
    # "two K" mixes a word with a sign, as a count does. "2 K" and "two king" are two cards.
    is_sign = word.lower().split()[0] not in _RANK_NAMES and not _three(word)
    return _single(word) * number if count.isalpha() and is_sign else []


def _not_too_many(ways: list[T]) -> list[T]:
    if len(ways) > _MAX_READINGS:
        raise ParseError(
            "These cards can be read in too many ways. Write each one in capitals, as in 'A 7 QS'."
        )
    return ways
