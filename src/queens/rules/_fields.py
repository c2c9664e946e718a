"""Converting and checking the fields of the shelf's rules."""

import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

import attrs

from queens import Card, CardsLike, InvalidVariantError, ParseError, Rank, Rule, parse_cards

T = TypeVar("T")
Ranks = Rank | str | int | Iterable[Rank | str | int]
Check = Callable[[Rule, "attrs.Attribute[Any]", Any], None]


def card_set(cards: CardsLike) -> frozenset[Card]:
    def read(item: Any) -> tuple[Card, ...]:
        return (item,) if isinstance(item, Card) else parse_cards(item)

    return frozenset(card for some in _each("cards", _items(cards), read) for card in some)


def rank_set(ranks: Ranks) -> frozenset[Rank]:
    return frozenset(_each("ranks", _words(ranks), Rank))


def rank_list(ranks: Ranks) -> tuple[Rank, ...]:
    return _each("wild_rank", _words(ranks), Rank)


def number(value: int) -> int:
    """NumPy's whole numbers become Python's. Anything else is left for `within` to refuse."""
    with suppress(TypeError):
        return value if isinstance(value, bool) else operator.index(value)
    return value


def number_list(values: int | Iterable[int]) -> tuple[int, ...]:
    return tuple(map(number, _items(values)))


def within(low: int, high: int, *, each: bool = False) -> Check:
    """A check of a whole number, or of `each` in a list."""

    def check(rule: Rule, field: "attrs.Attribute[Any]", value: Any) -> None:
        for item in value if each else [value]:
            if type(item) is not int or not low <= item <= high:
                what = "a list of whole numbers" if each else "a whole number"
                raise wrong(rule, field.name, f"{what} from {low:,} to {high:,}, not {item!r:.40}")

    return check


def wrong(rule: Rule, field: str, expected: str) -> InvalidVariantError:
    return InvalidVariantError(f"{field}, in the rule {rule.name!r}, must be {expected}.")


def as_text(items: Iterable[Card] | Iterable[Rank]) -> str:
    """The repr of a set of cards or ranks: short, in one order, and fit to give back."""
    return repr(" ".join(map(str, sorted(items))))


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _words(value: Any) -> list[Any]:
    return value.replace(",", " ").split() if isinstance(value, str) else _items(value)


def _each(field: str, items: list[Any], read: Callable[[Any], T]) -> tuple[T, ...]:
    try:
        return tuple(map(read, items))
    except ParseError as error:
        raise InvalidVariantError(f"{field}: {error}") from None
