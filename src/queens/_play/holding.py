"""`Holding`: what a seat has, in its hand and on the table."""

from typing import final

import attrs

from queens._engine.table import card_sets
from queens._model.cards import Card, spell
from queens._model.codes import decode
from queens._model.printing import PrintsAsRepr
from queens._model.sets import CardSet


@final
@attrs.frozen(repr=False, match_args=False, weakref_slot=False)
class Holding(PrintsAsRepr):
    """The mover's hand and its side's sets once a move is made, from `PlayerView.after`."""

    _hand: bytes
    _sets: tuple[bytes, ...]

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards left in the hand, sorted."""
        return decode(self._hand)

    @property
    def sets(self) -> tuple[CardSet, ...]:
        """The side's sets in the order of their ranks, with the wild set last."""
        return card_sets(self._sets)

    def __repr__(self) -> str:
        return f"<Holding: hand {spell(self.hand)!r}, sets {[str(one) for one in self.sets]}>"
