"""What each card is worth."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, final

import attrs

from queens._model.arguments import whole_number
from queens._model.cards import Card, Rank, to_rank_or_card
from queens._model.errors import InvalidVariantError, ParseError, option_at_fault, quoted
from queens._model.spoken_cards import check_no_plurals, spelt_out
from queens._model.text import PrintsAsRepr

MAX_VALUE = 10_000


@final
@attrs.frozen(init=False, repr=False, match_args=False)
class CardValues(PrintsAsRepr):
    """A value for each rank, and for any single cards that have a value of their own.

    It is built from one mapping of ranks and cards, or their text, that names every rank.

    >>> values = CardValues({rank: 5 for rank in Rank} | {"QS": 100})
    >>> values.ranks[Rank.QUEEN], dict(values.cards)
    (5, {Card.parse('QS'): 100})
    """

    _ranks: tuple[int, ...]
    _cards: tuple[tuple[Card, int], ...]

    def __init__(self, values: Mapping[Any, int | None]) -> None:
        entries = _entries(values)
        if missing := [str(rank) for rank in Rank if rank not in entries]:
            raise InvalidVariantError(
                f"values needs every rank: add {', '.join(missing)}.", option="values"
            )
        ranks = tuple(entries.pop(rank) for rank in Rank)
        cards = sorted(entry for entry in entries.items() if entry[1] is not None)
        self.__attrs_init__(ranks, tuple(cards))  # type: ignore[arg-type]

    @property
    def ranks(self) -> Mapping[Rank, int]:
        """The value of each rank."""
        return MappingProxyType(dict(zip(Rank, self._ranks, strict=True)))

    @property
    def cards(self) -> Mapping[Card, int]:
        """The cards with a value of their own, which stays when their rank's changes."""
        return MappingProxyType(dict(self._cards))

    def __repr__(self) -> str:
        return f"CardValues({as_text(self)})"


def as_text(values: CardValues) -> dict[str, int]:
    return {str(key): value for key, value in (*values.ranks.items(), *values.cards.items())}


def with_changes(values: CardValues, changes: CardValues | Mapping[Any, int | None]) -> CardValues:
    """The values after changes. A mapping changes just its entries; a `CardValues` replaces all."""
    if isinstance(changes, CardValues):
        return changes
    return CardValues(_entries(as_text(values)) | _entries(changes))


def differences(base: CardValues, values: CardValues) -> dict[str, int | None]:
    """The mapping that changes `base` into `values`."""
    old, new = as_text(base), as_text(values)
    return {key: new.get(key) for key in new | old if old.get(key) != new.get(key)}


@option_at_fault("values")
def _entries(values: object) -> dict[Rank | Card, int | None]:
    if not isinstance(values, Mapping):
        raise InvalidVariantError(
            f"values must map ranks and cards to points, as in {{'JD': 50}}, not {quoted(values)}."
        )
    try:
        check_no_plurals(values, takes_ranks=True)
        given = [(to_rank_or_card(one), values[key]) for key in values for one in spelt_out(key)]
    except ParseError as error:
        raise InvalidVariantError(f"values: {error}") from None
    entries: dict[Rank | Card, int | None] = {}
    for key, value in given:
        if key in entries:
            raise InvalidVariantError(f"values names {key} twice. Keep one of them.")
        if value is None and isinstance(key, Card):
            entries[key] = None
        else:
            entries[key] = whole_number(f"values: {key}", value, 0, MAX_VALUE, InvalidVariantError)
    return entries


DEFAULT_VALUES = CardValues(
    dict.fromkeys(["3", "4", "5", "6", "7", "8"], 5)
    | dict.fromkeys(["9", "10", "J", "Q", "K"], 10)
    | {"A": 20, "2": 20, "JK": 50, "QS": 100}
)
