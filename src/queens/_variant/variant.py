"""`Variant`: one way of playing."""

from __future__ import annotations

import re
from typing import Any, Unpack, cast, final

from queens._model.arguments import seat_number
from queens._model.cards import CARDS, Card, to_card
from queens._model.errors import InvalidVariantError, quoted, suggestion
from queens._model.text import PrintsAsRepr, letters_of
from queens._variant import values as _values
from queens._variant.options import (
    OPTIONS,
    Options,
    VariantFields,
    find_clashes,
    plain_options,
    settings,
    validate_option,
)
from queens._variant.presets import PRESETS, preset_options
from queens._variant.rule import Rule
from queens._variant.rule_validation import validate_rule


@final
class Variant(VariantFields, PrintsAsRepr):
    """Every rule that differs from one table to the next.

    Start from a preset and `replace` what your table does differently. Each option is also a
    keyword of the class, whose defaults are four-player `partnership`.

    >>> house = Variant.partnership(players=6).replace(decks=3, wild_ranks="A 2")
    >>> house.side_count, house.is_wild("AH"), house.value("QS"), len(house.deck())
    (2, True, 100, 162)
    """

    __slots__ = ()

    def __init__(self, /, **options: Unpack[Options]) -> None:
        self._set({"values": _values.DEFAULT_VALUES}, options)

    def _set(self, kept: dict[str, Any], changes: Options) -> None:
        """Set the options. Those that are kept are valid already, so only changes are checked."""
        given: dict[str, Any] = {
            name: validate_option(name, value) for name, value in changes.items()
        }
        if "values" in given:
            given["values"] = _values.with_changes(kept["values"], given["values"])
        super().__init__(**kept | given)
        if self.teams == self.players:
            object.__setattr__(self, "teams", None)
        if clash := next(find_clashes(settings(self)), None):
            first, *others = clash.fixes
            raise InvalidVariantError(clash.message, option=None if others else first)

    @staticmethod
    def preset(name: str, players: int | None = None) -> Variant:
        """The preset `solo`, `bank`, `partnership` or `mille`. See also `tables.named`."""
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
        own value. A `CardValues` replaces the whole table. `rules` replaces every rule: to add
        one, use `with_rules`.

        Raises:
            InvalidVariantError: An option is invalid, or something that the table already has
                would keep it from acting.

        >>> house = Variant.solo().replace(take_top="never", values={"JD": 50, "9": 10})
        >>> house.value("JD"), house.value("JH"), house.value("9C")
        (50, 10, 10)
        """
        # Only the engine can tell what a rule does.
        from queens._engine.changes import check_change

        variant = with_options(self, **options)
        check_change(settings(self), variant, options)
        return variant

    def with_rules(self, *rules: Rule) -> Variant:
        """The same table with these rules too. One takes the place of those of the same name.

        >>> from queens import rules, tables
        >>> house = tables.canasta().with_rules(rules.BookBonus(clean=1000), rules.WinBy(200))
        >>> len(tables.canasta().rules), len(house.rules)
        (10, 11)
        """
        replaced = {validate_rule(rule).name for rule in rules}
        waiting, result = list(rules), []
        for old in self.rules:
            if old.name in replaced:
                result += [rule for rule in waiting if rule.name == old.name]
                waiting = [rule for rule in waiting if rule.name != old.name]
            else:
                result.append(old)
        return self.replace(rules=result + waiting)

    def without_rules(self, *names_or_classes: str | type[Rule]) -> Variant:
        """The same table without the rules of these names or classes, which it must have."""
        names = {letters_of(rule.name): rule.name for rule in self.rules}
        dropped = set()
        for given in names_or_classes:
            name = given.name if isinstance(given, type) and issubclass(given, Rule) else given
            if not isinstance(name, str) or letters_of(name) not in names:
                hint = suggestion(name, names.values()) if names else "It has none."
                message = f"This table has no rule named {quoted(name)}. {hint}"
                raise InvalidVariantError(message, option="rules")
            dropped.add(names[letters_of(name)])
        return self.replace(rules=[rule for rule in self.rules if rule.name not in dropped])

    @property
    def side_count(self) -> int:
        """How many sides there are: teams, or players if each plays alone."""
        return self.teams or self.players

    def side_of(self, seat: int) -> int:
        """The side that a seat plays for."""
        return seat_number(seat, self.players) % self.side_count

    def is_wild(self, card: Card | str) -> bool:
        """Whether a card is wild. One of `aside_cards` never is."""
        card = to_card(card)
        return card.rank in self.wild_ranks and card not in self.aside_cards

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
        call = f"Variant.{name}()" + (f".replace({arguments})" if changes else "")
        return with_enums_by_name(call)


# Put the options in help(Variant), as a field cannot have a docstring of its own.
Variant.__doc__ = f"{Variant.__doc__}\n    The options:\n" + "".join(
    f"\n    {name} ({option.kind.allowed})\n        {option.meaning}"
    for name, option in OPTIONS.items()
)


def with_enums_by_name(code: str) -> str:
    """Turn the repr of an enum in a rule's field into Python."""
    return re.sub(r"<(\w+\.\w+): [^<>]*>", r"\1", code)


def with_options(variant: Variant, /, **options: Any) -> Variant:
    """Like `replace`, but it accepts a change that will not act."""
    changed = object.__new__(Variant)
    changed._set(settings(variant), cast(Options, options))
    return changed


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
