"""Converting and checking the fields of the shelf's rules."""

import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, cast

import attrs

from queens import Card, CardsLike, InvalidVariantError, ParseError, Rank, Rule
from queens._model.cards import card_words, to_cards
from queens._model.spoken_cards import each_card, rank_words

Ranks = Rank | str | int | Iterable[Rank | str | int]


# The metadata of a field that was added after its rule. Files omit it while it has its default.
ADDED_LATER = {"added_later": True}


def card_set(cards: CardsLike) -> frozenset[Card]:
    def read() -> Iterable[Card]:
        items = (card_words(item) if isinstance(item, str) else [item] for item in _items(cards))
        return to_cards(each_card(word for item in items for word in item))

    return frozenset(_read(read))


def rank_set(ranks: Ranks) -> frozenset[Rank]:
    return frozenset(rank_list(ranks))


def rank_list(ranks: Ranks) -> tuple[Rank, ...]:
    return _read(lambda: map(Rank, rank_words(ranks) if isinstance(ranks, str) else _items(ranks)))


def one_rank(rank: Rank | str | int | None) -> Rank | None:
    if rank is None:
        return None
    first, *others = rank_list(rank) or [None]
    return cast(Rank, ParseError("Name one rank.")) if others else first


def number(value: int) -> int:
    """Convert NumPy's whole numbers to Python's. Anything else is left for `Within` to refuse."""
    with suppress(TypeError):
        return value if isinstance(value, bool) else operator.index(value)
    return value


def number_list(values: int | Iterable[int]) -> tuple[int, ...]:
    return tuple(map(number, _items(values)))


@attrs.frozen
class Within:
    """An attrs validator for a whole number in a range, or with `each` for a list of them."""

    low: int
    high: int
    each: bool = False
    or_none: bool = False

    def __call__(self, rule: Rule, field: "attrs.Attribute[Any]", value: Any) -> None:
        if value is None and self.or_none:
            return
        what = "a list of whole numbers" if self.each else "a whole number"
        for item in value if self.each else [value]:
            if type(item) is not int or not self.low <= item <= self.high:
                span = f"from {self.low:,} to {self.high:,}"
                raise field_error(rule, field.name, f"must be {what} {span}, not {item!r:.40}.")


def check_flag(rule: Rule, field: "attrs.Attribute[Any]", value: object) -> None:
    if not isinstance(value, bool):
        raise field_error(rule, field.name, f"must be True or False, not {value!r:.40}.")


def check_parsed(rule: Rule, field: "attrs.Attribute[Any]", value: object) -> None:
    for item in _items(value):
        if isinstance(item, ParseError):
            raise field_error(rule, field.name, f"cannot be read. {item}")


def field_error(rule: Rule, field: str, problem: str) -> InvalidVariantError:
    message = f"{field}, in the rule {rule.name!r}, {problem}"
    return InvalidVariantError(message, option=f"rules.{rule.name}.{field}")


def as_text(items: Iterable[Card] | Iterable[Rank]) -> str:
    """The repr of a set of cards or ranks: short, sorted, and valid as an argument."""
    return repr(" ".join(map(str, sorted(items))))


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _read(items: Callable[[], Iterable[Any]]) -> tuple[Any, ...]:
    try:
        return tuple(items())
    except ParseError as error:
        return (error,)  # A converter is not told its rule, so `check_parsed` raises the error.
