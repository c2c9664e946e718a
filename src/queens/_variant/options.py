"""The values that each option of a variant may take."""

from collections.abc import Iterable, Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple, TypedDict

from queens._model.arguments import whole_number
from queens._model.cards import Rank, words
from queens._model.errors import InvalidVariantError, ParseError, shown, suggestion
from queens._variant.values import CardValues


class TakeTopRule(StrEnum):
    """When the top of the pile may be taken alone."""

    NEVER = auto()
    ALWAYS = auto()
    LONE_CARD = auto()
    """Only when it is the pile's only card."""
    WILD_UPCARD = auto()
    """Only on the round's very first turn, and only if it is wild."""


class TakePileRule(StrEnum):
    """Which two cards take a pile that has a natural on top."""

    NEVER = auto()
    NATURAL_PAIR = auto()
    """Two naturals of the top card's rank."""
    PAIR_OR_WILD = auto()
    """Two such naturals, or one and a wild."""


class JokerRule(StrEnum):
    """How jokers reach the table."""

    SETS = auto()
    """In sets, like any other rank."""
    SINGLY = auto()
    """In sets, or one at a time once the side has opened."""
    BANKED = auto()
    """By themselves, right after their holder draws."""


class Options(TypedDict, total=False):
    """The keywords of `Variant` and `Variant.replace`, for type checkers."""

    players: int
    teams: int | None
    decks: int
    jokers_per_deck: int
    hand_size: int
    wild_ranks: str | Iterable[Rank | str | int]
    values: CardValues | Mapping[Any, int | None]
    bury_wild_upcard: bool
    cut_bonus: int
    cut_includes_upcard: bool
    cut_spread: int
    first_turn_from_stock: bool
    take_top: TakeTopRule | str
    take_pile: TakePileRule | str
    take_pile_needs_opening: bool
    natural_opening: bool
    min_naturals: int
    max_wilds: int | None
    wild_sets: bool
    jokers: JokerRule | str
    forced_sets: bool
    discard_taken: bool
    reshuffles: int
    turn_limit: int
    losers_score_sets: bool
    charge_partners: bool
    going_out_bonus: int
    natural_out_multiplier: int
    full_set_multiplier: int
    target: int | None
    max_rounds: int | None


class Span(NamedTuple):
    low: int
    high: int
    or_none: bool = False


NAMES = tuple(Options.__annotations__)
FLAGS = tuple(name for name, kind in Options.__annotations__.items() if kind is bool)
CHOICES: dict[str, type[StrEnum]] = {
    "take_top": TakeTopRule,
    "take_pile": TakePileRule,
    "jokers": JokerRule,
}
# The largest whole number that JavaScript reads exactly.
MAX_NUMBER = 2**53 - 1
NUMBERS = {
    "players": Span(2, 16),
    "teams": Span(2, 16, or_none=True),
    "decks": Span(1, 8),
    "jokers_per_deck": Span(0, 4),
    "hand_size": Span(2, 50),
    "cut_bonus": Span(0, 10_000),
    "cut_spread": Span(0, 20),
    "min_naturals": Span(1, 3),
    "max_wilds": Span(0, MAX_NUMBER, or_none=True),
    "reshuffles": Span(0, 100),
    "turn_limit": Span(1, 100_000),
    "going_out_bonus": Span(0, 10_000),
    "natural_out_multiplier": Span(1, 10),
    "full_set_multiplier": Span(1, 10),
    "target": Span(1, 1_000_000, or_none=True),
    "max_rounds": Span(1, 10_000, or_none=True),
}


def checked(name: str, value: object) -> object:
    """An option's value in its stored form. `values` is left to `CardValues`."""
    if name in NUMBERS:
        return _number(name, value)
    if name in CHOICES:
        return _choice(name, value)
    if name == "wild_ranks":
        return _ranks(value)
    if name not in NAMES:
        raise InvalidVariantError(f"There is no option {shown(name)}. {suggestion(name, NAMES)}")
    if name in FLAGS and not isinstance(value, bool):
        raise InvalidVariantError(f"{name} must be True or False, not {shown(value)}.")
    return value


def _number(name: str, value: object) -> int | None:
    low, high, or_none = NUMBERS[name]
    if value is None and or_none:
        return None
    label = f"{name}, unless it is None," if or_none else name
    return whole_number(label, value, low, high, InvalidVariantError)


def _choice(name: str, value: object) -> StrEnum:
    choices = {choice.value: choice for choice in CHOICES[name]}
    if not isinstance(value, str) or value not in choices:
        raise InvalidVariantError(f"{name} cannot be {shown(value)}. {suggestion(value, choices)}")
    return choices[value]


def _ranks(value: object) -> frozenset[Rank]:
    if isinstance(value, bytes | Mapping) or not isinstance(value, Iterable):
        raise InvalidVariantError(
            f"wild_ranks must list ranks, as in ['A', '2'], or [] for none; not {shown(value)}."
        )
    try:
        return frozenset(map(Rank, words(value) if isinstance(value, str) else value))
    except ParseError as error:
        raise InvalidVariantError(f"wild_ranks: {error}") from None
