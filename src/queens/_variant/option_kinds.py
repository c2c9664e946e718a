"""The kinds of value that an option can take: how each is validated, and how it is saved."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

from queens._model.arguments import as_tuple, whole_number
from queens._model.cards import Card, Rank, card_words, to_cards
from queens._model.errors import InvalidVariantError, ParseError, quoted, suggestion
from queens._model.spoken_cards import each_card, rank_words
from queens._variant.rule import Rule
from queens._variant.rule_validation import validate_rule
from queens._variant.values import CardValues, as_text

# The largest whole number that JavaScript reads exactly.
MAX_NUMBER = 2**53 - 1
_MAX_RULES = 200  # Some checks compare each rule with every other.


class Kind:
    allowed: str  # The values that are allowed, as the manual says it.

    def validate(self, name: str, value: object) -> object:
        """Validate a value, and return it in the form that a `Variant` stores."""
        return value

    def plain(self, value: Any) -> object:
        """A stored value as the numbers, text, lists and dicts that `validate` accepts."""
        return value


class Flag(Kind):
    allowed = "yes, no"

    def validate(self, name: str, value: object) -> bool:
        if not isinstance(value, bool):
            raise InvalidVariantError(f"{name} must be True or False, not {quoted(value)}.")
        return value


class Number(Kind):
    def __init__(
        self, low: int, high: int = MAX_NUMBER, *, or_none: bool = False, usually: int | None = None
    ) -> None:
        self.low, self.high, self.or_none = low, high, or_none
        # Larger values all play much alike, so the testing kit's random variants seldom use them.
        self.usually = high if usually is None else usually
        span = f"{low} or more" if high == MAX_NUMBER else f"{low} to {high:,}"
        self.allowed = f"{span}, or None" if or_none else span

    def validate(self, name: str, value: object) -> int | None:
        if value is None and self.or_none:
            return None
        label = f"{name}, unless it is None," if self.or_none else name
        return whole_number(label, value, self.low, self.high, InvalidVariantError)


class Choice(Kind):
    def __init__(self, choices: type[StrEnum]) -> None:
        self.choices = {choice.value: choice for choice in choices}
        self.allowed = ", ".join(f"`{choice}`" for choice in choices)

    def validate(self, name: str, value: object) -> StrEnum:
        if not isinstance(value, str) or value not in self.choices:
            hint = suggestion(value, self.choices)
            raise InvalidVariantError(f"{name} cannot be {quoted(value)}. {hint}")
        return self.choices[value]

    def plain(self, value: StrEnum) -> str:
        return value.value


class Ranks(Kind):
    allowed = "any ranks"

    def validate(self, name: str, value: object) -> frozenset[Rank]:
        if isinstance(value, bytes | Mapping) or not isinstance(value, Iterable):
            raise InvalidVariantError(
                f"{name} must list ranks, as in ['A', '2'], or [] for none; not {quoted(value)}."
            )
        try:
            return frozenset(map(Rank, rank_words(value) if isinstance(value, str) else value))
        except ParseError as error:
            raise InvalidVariantError(f"{name}: {error}") from None

    def plain(self, value: frozenset[Rank]) -> list[str]:
        return [str(rank) for rank in sorted(value)]


class Cards(Kind):
    allowed = "any cards"

    def validate(self, name: str, value: Any) -> frozenset[Card]:
        try:
            written = card_words(value) if isinstance(value, str) else value
            return frozenset(to_cards(each_card(as_tuple(name, written, InvalidVariantError))))
        except ParseError as error:
            raise InvalidVariantError(f"{name}: {error}") from None

    def plain(self, value: frozenset[Card]) -> list[str]:
        return [str(card) for card in sorted(value)]


class Values(Kind):
    """Card values. A mapping changes only some of them, so `values.with_changes` validates it."""

    allowed = "points for each rank, and for single cards"

    def plain(self, value: CardValues) -> dict[str, int]:
        return as_text(value)


class Rules(Kind):
    allowed = "any of your own"

    def validate(self, name: str, value: object) -> tuple[Rule, ...]:
        rules = as_tuple(name, value, InvalidVariantError)
        if len(rules) > _MAX_RULES:
            raise InvalidVariantError(f"A table may have {_MAX_RULES} rules, not {len(rules):,}.")
        named: dict[str, list[Rule]] = {}
        for rule in map(validate_rule, rules):
            shown = quoted(rule.name)
            earlier = named.setdefault(rule.name, [])
            if rule in earlier:
                raise InvalidVariantError(f"The rule {shown} is given twice with the same fields.")
            if earlier and type(earlier[0]) is not type(rule):
                raise InvalidVariantError(f"Two rules are named {shown}. Give each its own name.")
            earlier.append(rule)
        return rules

    def plain(self, value: tuple[Rule, ...]) -> list[Rule]:
        """The rules stay objects here. `formats` turns them into plain data for files."""
        return list(value)
