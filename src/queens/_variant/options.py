"""Every option, declared once, and the combinations that are not allowed.

Validation, files, schemas, the testing kit's strategies and the manual all read these declarations.
"""

from collections.abc import Iterable, Iterator, Mapping
from enum import auto
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar

import attrs

from queens._model.cards import Card, CardsLike, Rank
from queens._model.errors import InvalidVariantError, WordEnum, option_at_fault, quoted, suggestion
from queens._variant.option_kinds import Cards, Choice, Flag, Kind, Number, Ranks, Rules, Values
from queens._variant.rule import Rule
from queens._variant.values import DEFAULT_VALUES, CardValues

T = TypeVar("T")


class TakeTopRule(WordEnum):
    """When the top of the pile may be taken alone."""

    NEVER = auto()
    ALWAYS = auto()
    LONE_CARD = auto()
    """Only when it is the pile's only card."""
    WILD_UPCARD = auto()
    """Only on the round's very first turn, and only if it is wild."""


class TakePileRule(WordEnum):
    """Which two cards take a pile that has a natural on top."""

    NEVER = auto()
    NATURAL_PAIR = auto()
    """Two naturals of the top card's rank."""
    PAIR_OR_WILD = auto()
    """Two such naturals, or one and a wild."""


class PileOnWildRule(WordEnum):
    """Which two cards take a pile that has a wild on top."""

    TWO_WILDS = auto()
    """Two wilds, which go to the wild set with it."""
    NATURAL_PAIR = auto()
    """Two naturals of any one rank, in whose set it counts as a wild."""


class JokerRule(WordEnum):
    """How jokers reach the table."""

    SETS = auto()
    """In sets, like any other rank."""
    SINGLY = auto()
    """In sets, or one at a time once the side has opened."""
    BANKED = auto()
    """By themselves, right after their holder draws."""


class Option(NamedTuple):
    default: object
    kind: Kind
    meaning: str
    since: str | None  # The release that added it. If set, files omit the option at its default.


def _option(default: T, kind: Kind, meaning: str, *, since: str | None = None) -> T:
    return attrs.field(default=default, metadata={Option: Option(default, kind, meaning, since)})


@attrs.frozen(kw_only=True, repr=False)
class VariantFields:
    """The fields of `Variant`, whose defaults are four-player `partnership`.

    A number's `usually` is the largest value that the testing kit's random variants often use.
    """

    players: int = _option(4, Number(2, 16, usually=6), "How many seats there are.")
    teams: int | None = _option(
        2,
        Number(2, 16, or_none=True, usually=3),
        "How many teams the seats form, dividing `players`; None if each plays alone.",
    )
    decks: int = _option(
        2, Number(1, 10, usually=3), "How many 52-card decks are shuffled together."
    )
    jokers_per_deck: int = _option(2, Number(0, 4), "How many jokers each deck adds.")
    hand_size: int = _option(11, Number(2, 50, usually=13), "How many cards each seat is dealt.")
    foot_size: int = _option(
        0,
        Number(0, 50, usually=7),
        "How many more cards each seat is dealt face down, to pick up when its hand is empty.",
        since="0.4",
    )
    aside_cards: frozenset[Card] = _option(
        frozenset(), Cards(), "The cards that are laid aside at once, and replaced.", since="0.4"
    )
    wild_ranks: frozenset[Rank] = _option(
        frozenset({Rank.TWO}), Ranks(), "The ranks whose cards are wild."
    )
    values: CardValues = _option(DEFAULT_VALUES, Values(), "What each card is worth.")
    bury_wild_upcard: bool = _option(
        True, Flag(), "Whether a wild upcard goes back into the stock."
    )
    cover_wild_upcard: bool = _option(
        False,
        Flag(),
        "Whether a wild upcard is covered with more cards, and not buried.",
        since="0.4",
    )
    cut_bonus: int = _option(
        0,
        Number(0, 10_000, usually=100),
        "What the dealer's side earns for cutting exactly the cards needed; 0 for no cut.",
    )
    cut_includes_upcard: bool = _option(
        True, Flag(), "Whether the cards needed include the upcard."
    )
    cut_spread: int = _option(5, Number(0, 20, usually=2), "By how many cards a cut can miss.")
    first_turn_from_stock: bool = _option(
        False, Flag(), "Whether each seat's first draw of a round must come from the stock."
    )
    draw_count: int = _option(
        1, Number(1, 5), "How many cards a draw from the stock gives.", since="0.3"
    )
    take_top: TakeTopRule = _option(
        TakeTopRule.ALWAYS, Choice(TakeTopRule), "When the top of the pile may be taken alone."
    )
    take_pile: TakePileRule = _option(
        TakePileRule.PAIR_OR_WILD, Choice(TakePileRule), "Which two cards take the whole pile."
    )
    take_pile_needs_opening: bool = _option(
        True, Flag(), "Whether a side must have opened before it takes the pile."
    )
    pile_needs_new_set: bool = _option(
        False, Flag(), "Whether the pile can be taken only to start a set.", since="0.2"
    )
    pile_on_wild: PileOnWildRule = _option(
        PileOnWildRule.TWO_WILDS,
        Choice(PileOnWildRule),
        "Which two cards take a pile that has a wild on top.",
        since="0.2",
    )
    pile_by_lay_off: bool = _option(
        False,
        Flag(),
        "Whether the pile can be taken with no cards, by laying its top card on a set.",
        since="0.3",
    )
    pile_limit: int | None = _option(
        None,
        Number(1, 100, or_none=True, usually=7),
        "How many cards, the top one among them, leave a pile that is taken; None for all.",
        since="0.3",
    )
    natural_opening: bool = _option(
        False, Flag(), "Whether a side's first set must not mix naturals and wilds."
    )
    opening_points: int = _option(
        0,
        Number(0, 10_000, usually=100),
        "How many points a side must lay in the turn in which it opens.",
        since="0.2",
    )
    opening_sets: int = _option(
        1,
        Number(1, 5, usually=2),
        "How many sets a side must lay in the turn in which it opens.",
        since="0.2",
    )
    min_naturals: int = _option(
        2, Number(1, 3), "How many of a new set's three cards must be natural."
    )
    max_wilds: int | None = _option(
        None,
        Number(0, or_none=True, usually=3),
        "How many wilds the set of a rank may hold; None for any number.",
    )
    wild_sets: bool = _option(False, Flag(), "Whether three wilds make a set of their own.")
    close_sets_at: int | None = _option(
        None,
        Number(4, 100, or_none=True, usually=7),
        "At how many cards a set is closed, so that another may be started; None for never.",
        since="0.4",
    )
    jokers: JokerRule = _option(JokerRule.SETS, Choice(JokerRule), "How jokers reach the table.")
    forced_sets: bool = _option(
        False, Flag(), "Whether holding three naturals of one rank bars the discard."
    )
    discard_taken: bool = _option(
        True,
        Flag(),
        "Whether the card taken from the top of the pile may be discarded in the same turn.",
    )
    discard_to_go_out: bool = _option(
        False, Flag(), "Whether the last card of a hand must be discarded.", since="0.2"
    )
    reshuffles: int = _option(
        1, Number(0, 100, usually=2), "How often in a round the pile may become a new stock."
    )
    pile_outlasts_stock: bool = _option(
        False,
        Flag(),
        "Whether play goes on from the pile once the stock has run out for good.",
        since="0.2",
    )
    turn_limit: int = _option(
        1000, Number(1, 100_000, usually=30), "After how many turns a round is blocked."
    )
    losers_score_sets: bool = _option(
        True, Flag(), "Whether the other sides count their sets when somebody goes out."
    )
    charge_partners: bool = _option(
        False, Flag(), "Whether the side that went out loses what its other seats still hold."
    )
    going_out_bonus: int = _option(
        0, Number(0, 10_000, usually=100), "What a side earns for going out."
    )
    natural_out_multiplier: int = _option(
        1,
        Number(1, 10),
        "How many times a side's sets count if it goes out with no wild in the set of a rank.",
    )
    full_set_multiplier: int = _option(
        1,
        Number(1, 10),
        "How many times a set counts if it holds every card of one rank and nothing else.",
    )
    target: int | None = _option(
        1500,
        Number(1, 1_000_000, or_none=True, usually=300),
        "The score that wins the match; None for no such score.",
    )
    max_rounds: int | None = _option(
        None,
        Number(1, 10_000, or_none=True, usually=3),
        "After how many rounds the match ends; None for no limit.",
    )
    rules: tuple[Rule, ...] = _option(
        (), Rules(), "Your own rules, which are asked in this order.", since="0.2"
    )


class Options(TypedDict, total=False):
    """The keywords of `Variant` and `Variant.replace`, to annotate a dict of them with."""

    players: int
    teams: int | None
    decks: int
    jokers_per_deck: int
    hand_size: int
    foot_size: int
    aside_cards: CardsLike
    wild_ranks: str | Iterable[Rank | str | int]
    values: CardValues | Mapping[Any, int | None]
    bury_wild_upcard: bool
    cover_wild_upcard: bool
    cut_bonus: int
    cut_includes_upcard: bool
    cut_spread: int
    first_turn_from_stock: bool
    draw_count: int
    take_top: TakeTopRule | Literal["never", "always", "lone_card", "wild_upcard"]
    take_pile: TakePileRule | Literal["never", "natural_pair", "pair_or_wild"]
    take_pile_needs_opening: bool
    pile_needs_new_set: bool
    pile_on_wild: PileOnWildRule | Literal["two_wilds", "natural_pair"]
    pile_by_lay_off: bool
    pile_limit: int | None
    natural_opening: bool
    opening_points: int
    opening_sets: int
    min_naturals: int
    max_wilds: int | None
    wild_sets: bool
    close_sets_at: int | None
    jokers: JokerRule | Literal["sets", "singly", "banked"]
    forced_sets: bool
    discard_taken: bool
    discard_to_go_out: bool
    reshuffles: int
    pile_outlasts_stock: bool
    turn_limit: int
    losers_score_sets: bool
    charge_partners: bool
    going_out_bonus: int
    natural_out_multiplier: int
    full_set_multiplier: int
    target: int | None
    max_rounds: int | None
    rules: Iterable[Rule]


OPTIONS: dict[str, Option] = {
    field.name: field.metadata[Option] for field in attrs.fields(VariantFields)
}


# What a rule sheet may call an option.
_PLAYERS_WORDS = {
    **dict.fromkeys(["wild", "wilds", "wild_cards"], "wild_ranks"),
    **dict.fromkeys(["deal", "cards", "cards_dealt", "hand"], "hand_size"),
    **dict.fromkeys(["game", "goal", "play_to", "winning_score"], "target"),
}


def no_such_option(typed: str, name: str, *others: str) -> str:
    elsewhere = (
        "The manual and help(queens.Variant) list the options. "
        "For what none of them covers, look in queens.rules or write a queens.Rule."
    )
    hint = suggestion(_PLAYERS_WORDS.get(name, name), [*OPTIONS, *others], elsewhere)
    return f"There is no option {quoted(typed)}. {hint}"


def validate_option(name: str, value: object) -> object:
    """Validate an option's value, and return it in the form that a `Variant` stores."""
    if name not in OPTIONS:
        raise InvalidVariantError(no_such_option(name, name), option=name)
    with option_at_fault(name):
        return OPTIONS[name].kind.validate(name, value)


def settings(variant: VariantFields) -> dict[str, Any]:
    """The value of every option, as it is stored."""
    return {name: getattr(variant, name) for name in OPTIONS}


def plain_options(variant: VariantFields) -> dict[str, Any]:
    """The value of every option, as plain data."""
    return {name: option.kind.plain(getattr(variant, name)) for name, option in OPTIONS.items()}


class Clash(NamedTuple):
    """Options that cannot go together."""

    message: str
    # For each option involved, a value that moves towards a valid variant. The mildest is first.
    fixes: dict[str, Any]


def find_clashes(chosen: Mapping[str, Any]) -> Iterator[Clash]:
    """The conflicts among options that are each valid alone."""
    players, teams, hand_size = chosen["players"], chosen["teams"], chosen["hand_size"]
    decks, jokers, wild_ranks = chosen["decks"], chosen["jokers_per_deck"], chosen["wild_ranks"]
    if teams and players % teams:
        yield Clash(
            f"{players} players cannot form {teams} equal teams. "
            f"Set teams to None, or to a number that divides {players}.",
            {"teams": None, "players": max(teams, players - players % teams)},
        )
    foot_size, aside_cards = chosen["foot_size"], chosen["aside_cards"]
    aside = decks * sum(1 if card.suit else jokers for card in aside_cards)
    size = decks * (52 + jokers)
    needed = players * (hand_size + foot_size) + 2 + aside
    if size < needed:
        feet = f" and a foot_size of {foot_size}" if foot_size else ""
        replaced = f", replacements for the {aside} aside_cards" if aside else ""
        fixes = {
            "decks": decks + 1,
            "foot_size": foot_size - 1,
            "aside_cards": frozenset(sorted(aside_cards)[1:]),
            "hand_size": hand_size - 1,
            "players": players - (teams if teams and teams < players else 1),
            "jokers_per_deck": jokers + 1,
        }
        yield Clash(
            f"{players} players with a hand_size of {hand_size}{feet} need {needed} cards with "
            f"the upcard{replaced} and a stock, but the deck has {size}. "
            "Raise decks, or lower hand_size or players.",
            {name: fix for name, fix in fixes.items() if chosen[name] or name == "jokers_per_deck"},
        )
    if wild_ranks >= set(Rank) - {Rank.JOKER}:
        yield Clash(
            "wild_ranks holds every rank from two to ace. Leave at least one of them natural.",
            {"wild_ranks": wild_ranks - {Rank.THREE}},
        )
    if Rank.JOKER in wild_ranks and chosen["jokers"] is not JokerRule.SETS:
        yield Clash(
            f"Wild jokers cannot be laid with jokers={chosen['jokers'].value!r}. "
            "Set jokers to 'sets', or take the joker out of wild_ranks.",
            {"jokers": JokerRule.SETS, "wild_ranks": wild_ranks - {Rank.JOKER}},
        )
    for name, off in [("opening_points", 0), ("opening_sets", 1)]:
        if chosen["jokers"] is JokerRule.BANKED and chosen[name] != off:
            yield Clash(
                f"Banked jokers would open a side by themselves, whatever {name} says. "
                f"Set jokers to 'singly' or 'sets', or {name} to {off}.",
                {"jokers": JokerRule.SINGLY, name: off},
            )
