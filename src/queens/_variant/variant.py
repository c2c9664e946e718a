"""`Variant`: one way of playing."""

from __future__ import annotations

from typing import Any, Unpack, final

import attrs

from queens._model.arguments import seat_number
from queens._model.cards import CARDS, Card, Rank, to_card
from queens._model.errors import InvalidVariantError
from queens._model.printing import PrintsAsRepr
from queens._variant import values as _values
from queens._variant.options import (
    CHOICES,
    NAMES,
    JokerRule,
    Options,
    TakePileRule,
    TakeTopRule,
    checked,
)
from queens._variant.presets import PRESETS, preset_options
from queens._variant.values import CardValues

_DEFAULT_VALUES = CardValues(
    dict.fromkeys(["3", "4", "5", "6", "7", "8"], 5)
    | dict.fromkeys(["9", "10", "J", "Q", "K"], 10)
    | {"A": 20, "2": 20, "JK": 50, "QS": 100}
)


@final
@attrs.frozen(kw_only=True, init=False, repr=False)
class Variant(PrintsAsRepr):
    """Every rule that differs from one table to the next.

    Start from a preset and `replace` what your table does differently. Each option is also a
    keyword of the class, whose defaults are four-player `partnership`.

    >>> house = Variant.partnership(players=6).replace(decks=3, wild_ranks="A 2")
    >>> house.side_count, house.is_wild("AH"), house.value("QS"), len(house.deck())
    (2, True, 100, 162)
    """

    players: int = 4
    """How many seats there are."""
    teams: int | None = 2
    """How many teams the seats form, dividing `players`; None if each plays alone."""
    decks: int = 2
    """How many 52-card decks are shuffled together."""
    jokers_per_deck: int = 2
    """How many jokers each deck adds."""
    hand_size: int = 11
    """How many cards each seat is dealt."""
    wild_ranks: frozenset[Rank] = frozenset({Rank.TWO})
    """The ranks whose cards are wild."""
    values: CardValues = _DEFAULT_VALUES
    """What each card is worth."""
    bury_wild_upcard: bool = True
    """Whether a wild upcard goes back into the stock."""
    cut_bonus: int = 0
    """What the dealer's side earns for cutting exactly the cards needed; 0 for no cut."""
    cut_includes_upcard: bool = True
    """Whether the cards needed include the upcard."""
    cut_spread: int = 5
    """By how many cards a cut can miss."""
    first_turn_from_stock: bool = False
    """Whether each seat's first draw of a round must come from the stock."""
    take_top: TakeTopRule = TakeTopRule.ALWAYS
    """When the top of the pile may be taken alone."""
    take_pile: TakePileRule = TakePileRule.PAIR_OR_WILD
    """Which two cards take the whole pile."""
    take_pile_needs_opening: bool = True
    """Whether a side must have opened before it takes the pile."""
    natural_opening: bool = False
    """Whether a side's first set must not mix naturals and wilds."""
    min_naturals: int = 2
    """How many of a new set's three cards must be natural."""
    max_wilds: int | None = None
    """How many wilds the set of a rank may hold; None for any number."""
    wild_sets: bool = False
    """Whether three wilds make a set of their own."""
    jokers: JokerRule = JokerRule.SETS
    """How jokers reach the table."""
    forced_sets: bool = False
    """Whether holding three naturals of one rank bars the discard."""
    discard_taken: bool = True
    """Whether the card taken from the top of the pile may be discarded in the same turn."""
    reshuffles: int = 1
    """How often in a round the pile may become a new stock."""
    turn_limit: int = 1000
    """After how many turns a round is blocked."""
    losers_score_sets: bool = True
    """Whether the other sides count their sets when somebody goes out."""
    charge_partners: bool = False
    """Whether the side that went out loses what its other seats still hold."""
    going_out_bonus: int = 0
    """What a side earns for going out."""
    natural_out_multiplier: int = 1
    """How many times a side's sets count if it goes out with no wild in the set of a rank."""
    full_set_multiplier: int = 1
    """How many times a set counts if it holds every card of one rank and nothing else."""
    target: int | None = 1500
    """The score that wins the match; None for no such score."""
    max_rounds: int | None = None
    """After how many rounds the match ends; None for no limit."""

    def __init__(self, /, **options: Unpack[Options]) -> None:
        given: dict[str, Any] = {name: checked(name, value) for name, value in options.items()}
        if "values" in given:
            given["values"] = _values.changed(_DEFAULT_VALUES, given["values"])
        self.__attrs_init__(**given)
        if self.teams == self.players:
            object.__setattr__(self, "teams", None)
        _check_together(self)

    @staticmethod
    def preset(name: str, players: int | None = None) -> Variant:
        """The preset `solo`, `bank`, `partnership` or `mille`, by its name."""
        return Variant(**preset_options(name, players))

    @staticmethod
    def solo(players: int = 3) -> Variant:
        """Each plays alone, aces and twos are wild, and the pile is never taken whole."""
        return Variant.preset("solo", players)

    @staticmethod
    def bank(players: int = 4) -> Variant:
        """Two teams use three decks, jokers bank themselves, and three of a kind must go down."""
        return Variant.preset("bank", players)

    @staticmethod
    def partnership(players: int = 4) -> Variant:
        """Eleven cards each, played to 1500; four, six or eight players form two teams."""
        return Variant.preset("partnership", players)

    @staticmethod
    def mille() -> Variant:
        """The Canadian game for two from which Queens descends."""
        return Variant.preset("mille")

    def replace(self, /, **options: Unpack[Options]) -> Variant:
        """A copy with just the named options changed. Choices and ranks may be text.

        A mapping given as `values` changes just its entries, and None there takes away a card's
        own value. A `CardValues` replaces the whole table.

        >>> house = Variant.solo().replace(take_top="never", values={"JD": 50, "9": 10})
        >>> house.value("JD"), house.value("JH"), house.value("9C")
        (50, 10, 10)
        """
        if "values" in options:
            options["values"] = _values.changed(self.values, options["values"])
        kept: dict[str, Any] = {name: getattr(self, name) for name in NAMES if name not in options}
        return Variant(**kept, **options)

    @property
    def side_count(self) -> int:
        """How many sides there are: teams, or players if each plays alone."""
        return self.teams or self.players

    def side_of(self, seat: int) -> int:
        """The side that a seat plays for."""
        return seat_number(seat, self.players) % self.side_count

    def is_wild(self, card: Card | str) -> bool:
        """Whether a card is wild."""
        return to_card(card).rank in self.wild_ranks

    def value(self, card: Card | str) -> int:
        """What a card is worth, on the table or in the hand."""
        card = to_card(card)
        return self.values.cards.get(card, self.values._ranks[card.rank._place])

    def deck(self) -> tuple[Card, ...]:
        """Every card in the game, sorted."""
        suited = tuple(card for card in CARDS[:-1] for _ in range(self.decks))
        return suited + CARDS[-1:] * (self.decks * self.jokers_per_deck)

    def __repr__(self) -> str:
        """Python that builds this variant from the nearest preset."""
        name, changes = nearest_preset(self)
        if name != "mille" and changes.keys() == {"players"}:
            return f"Variant.{name}(players={self.players})"
        arguments = ", ".join(f"{option}={value!r}" for option, value in changes.items())
        return f"Variant.{name}()" + (f".replace({arguments})" if changes else "")


def plain_options(variant: Variant) -> dict[str, Any]:
    """Every option as the numbers, text, lists and dicts that `Variant` reads back."""
    options = {name: getattr(variant, name) for name in NAMES}
    options |= {name: options[name].value for name in CHOICES}
    options["wild_ranks"] = [str(rank) for rank in sorted(variant.wild_ranks)]
    options["values"] = _values.as_text(variant.values)
    return options


def differences(base: Variant, variant: Variant) -> dict[str, Any]:
    """The plain options with which `base.replace` gives `variant`."""
    old = plain_options(base)
    changes = {name: value for name, value in plain_options(variant).items() if value != old[name]}
    if "values" in changes:
        changes["values"] = _values.differences(base.values, variant.values)
    return changes


def nearest_preset(variant: Variant) -> tuple[str, dict[str, Any]]:
    """The name of the preset that differs least from `variant`, and the differences."""
    candidates = [(name, differences(Variant.preset(name), variant)) for name in PRESETS]
    return min(candidates, key=lambda candidate: len(candidate[1]))


def _check_together(variant: Variant) -> None:
    players, teams = variant.players, variant.teams
    if teams and players % teams:
        raise InvalidVariantError(
            f"{players} players cannot form {teams} equal teams. "
            f"Set teams to None, or to a number that divides {players}."
        )
    size, needed = variant.decks * (52 + variant.jokers_per_deck), players * variant.hand_size + 2
    if size < needed:
        raise InvalidVariantError(
            f"{players} players with a hand_size of {variant.hand_size} need {needed} cards with "
            f"the upcard and a stock, but the deck has {size}. "
            "Raise decks, or lower hand_size or players."
        )
    if variant.wild_ranks >= set(Rank) - {Rank.JOKER}:
        raise InvalidVariantError(
            "wild_ranks holds every rank from two to ace. Leave at least one of them natural."
        )
    if Rank.JOKER in variant.wild_ranks and variant.jokers is not JokerRule.SETS:
        raise InvalidVariantError(
            f"Wild jokers cannot be laid with jokers={variant.jokers.value!r}. "
            "Set jokers to 'sets', or take the joker out of wild_ranks."
        )
