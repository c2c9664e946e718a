"""What a turn must meet, as plain data. A rule returns these from `~queens.Rule.demands`.

The engine reads them, and so decides every move exactly, with no search. The bots, score pads and
the printed rules read them too.

>>> Books("Your side needs two clean books to go out.", clean=2).size
7
"""

from typing import Any, ClassVar, final

import attrs

from queens._model.arguments import check_instance, whole_number
from queens._model.cards import Rank
from queens._model.errors import QueensError, quoted

__all__ = [
    "Books",
    "Demand",
    "LayTopCard",
    "NeverLaid",
    "OnlyToGoOut",
    "OpeningWaived",
    "PileWaits",
    "StayIn",
]


def _check_count(demand: object, field: "attrs.Attribute[Any]", value: object) -> None:
    whole_number(field.name, value, 3 if field.name == "size" else 0, None)


@attrs.frozen
class Demand:
    """The base of the classes below. The engine obeys only those."""

    sentence: str = attrs.field()
    """What a player is told when this demand bars a move."""
    _reads_history: ClassVar[bool] = False

    @sentence.validator
    def _check_sentence(self, _: object, value: object) -> None:
        if not (isinstance(value, str) and value.strip()):
            raise QueensError(f"A demand starts with its sentence, not with {quoted(value)}.")


@final
@attrs.frozen(cache_hash=True)
class Books(Demand):
    """The side needs books to go out. One book may count towards several such demands."""

    count: int = attrs.field(default=1, kw_only=True, validator=_check_count)
    """How many books it needs in all."""
    size: int = attrs.field(default=7, kw_only=True, validator=_check_count)
    """How many cards make a book: three or more."""
    clean: int = attrs.field(default=0, kw_only=True, validator=_check_count)
    """How many must be of naturals alone."""
    dirty: int = attrs.field(default=0, kw_only=True, validator=_check_count)
    """How many must mix naturals and wilds."""
    wild: int = attrs.field(default=0, kw_only=True, validator=_check_count)
    """How many must be of wilds alone."""
    rank: Rank | None = attrs.field(
        default=None, kw_only=True, converter=attrs.converters.optional(Rank)
    )
    """If given, only the sets of this rank count. The wild set has no rank."""


@final
@attrs.frozen
class NeverLaid(Demand):
    """No card of a rank is laid, even as a wild."""

    rank: Rank = attrs.field(converter=Rank)
    """That rank."""


@final
@attrs.frozen
class OnlyToGoOut(Demand):
    """A seat that lays a card of a rank must go out in that turn. The rule must remember."""

    rank: Rank = attrs.field(converter=Rank)
    """That rank."""
    _reads_history = True


@final
@attrs.frozen
class PileWaits(Demand):
    """Cards from under the top of the pile wait for the opening. The rule must remember."""

    _reads_history = True


@final
@attrs.frozen
class LayTopCard(Demand):
    """A card taken alone from the pile is laid before the discard. The rule must remember."""

    _reads_history = True


@final
@attrs.frozen
class StayIn(Demand):
    """No seat of the side goes out in this round. Each field narrows that down."""

    before_turn: int | None = attrs.field(
        default=None, kw_only=True, validator=attrs.validators.optional(_check_count)
    )
    """If given, it holds only until so many turns of the round have ended."""
    while_foot: bool = attrs.field(default=False, kw_only=True)
    """Whether it holds only while a partner has a foot left."""

    @while_foot.validator
    def _check_flag(self, _: object, value: object) -> None:
        check_instance("while_foot", value, bool)


@final
@attrs.frozen
class OpeningWaived(Demand):
    """A seat that drew from the stock and goes out needs no points to open. The rule must remember.

    Its sentence is for a seat that has begun such an opening, and must now go out.
    """

    _reads_history = True
