"""Everything that the library raises."""

import reprlib
from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Any


class QueensError(ValueError):
    """The base of every error that bad input raises."""

    __module__ = "queens"  # Tracebacks and pickles then give the public name.


class InvalidVariantError(QueensError):
    """An option is unknown, of the wrong type, out of range or at odds with another."""

    __module__ = "queens"


class InvalidStateError(QueensError):
    """A position cannot occur: it has a card too many, say, or an impossible set."""

    __module__ = "queens"


class ParseError(QueensError):
    """Text or data does not spell the card, move or document that was asked for."""

    __module__ = "queens"


class Reason(StrEnum):
    """Why a move is refused, to branch on or translate. Later releases may add reasons."""

    NOT_A_MOVE = auto()
    """The value is not one of the seven kinds of move."""
    NOT_YOUR_TURN = auto()
    """Another seat is to move."""
    GAME_OVER = auto()
    """The match has ended."""
    ROUND_OVER = auto()
    """The round has been scored, and only a deal can follow."""
    ROUND_NOT_OVER = auto()
    """A deal was asked for during a round."""
    MUST_DRAW_FIRST = auto()
    """A lay or a discard came before the draw."""
    ALREADY_DREW = auto()
    """A turn has only one draw."""
    NOT_IN_HAND = auto()
    """The hand does not hold the cards."""
    FIRST_TURN_FROM_STOCK = auto()
    """A seat's first draw of the round must come from the stock."""
    TAKE_TOP_NOT_ALLOWED = auto()
    """This variant never gives the top of the pile alone."""
    NOT_LONE_CARD = auto()
    """The top of the pile may be taken only when it is the pile's only card."""
    NOT_WILD_UPCARD = auto()
    """The top of the pile may be taken only when it is a wild upcard."""
    TAKE_PILE_NOT_ALLOWED = auto()
    """This variant never gives the whole pile."""
    PILE_NEEDS_OPENING = auto()
    """The side must open before it takes the pile."""
    PILE_NEEDS_PAIR = auto()
    """The two cards do not match the top of the pile."""
    MIXED_RANKS = auto()
    """The naturals are not all of one rank."""
    SET_EXISTS = auto()
    """The side already has that set, so the cards must be laid off."""
    WILD_SETS_NOT_ALLOWED = auto()
    """This variant has no sets of wilds only."""
    TOO_FEW_NATURALS = auto()
    """A new set needs more naturals."""
    TOO_MANY_WILDS = auto()
    """The set would hold more wilds than the variant allows."""
    OPENING_MUST_BE_NATURAL = auto()
    """A side's first set may not mix naturals and wilds."""
    NO_SUCH_SET = auto()
    """The side has no set to lay that card on."""
    NOT_WILD = auto()
    """Only a wild can go on the set of another rank."""
    JOKER_NEEDS_OPENING = auto()
    """The side must open before it lays a single joker."""
    LONE_JOKER = auto()
    """A lone joker takes no wild."""
    TOO_FEW_CARDS = auto()
    """A selection is too small to be laid."""
    MUST_LAY_SET = auto()
    """Three naturals of one rank must go down before the discard."""
    CANNOT_DISCARD_TAKEN = auto()
    """The card just taken may not go straight back."""


class IllegalMoveError(QueensError):
    """The rules refuse a move. The message is a sentence to show to the player.

    Attributes:
        reason: The rule that the move breaks.
        move: What was refused; None if `PlayerView.plan_lay` refused cards that make no one move.
    """

    __module__ = "queens"

    def __init__(self, message: str, reason: Reason, move: object) -> None:
        super().__init__(message)
        self.reason = reason
        self.move: Any = move

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.reason, self.move), self.__dict__


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # repr() itself raises on a number of some thousands of digits.
        return "a huge number" if x.bit_length() > 1000 else super().repr_int(x, level)


def shown(value: object) -> str:
    """Quote bad input in a message: short, and with control characters escaped."""
    return _Brief().repr(value)


def suggestion(word: object, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name nearest to `word`."""
    import difflib  # Only a mistake pays for loading it.

    typed = word[:50].lower() if isinstance(word, str) else ""
    names = {name.lower(): name for name in valid}
    nearest = difflib.get_close_matches(typed, names, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {names[nearest[0]]!r}?"
    return f"Choose from {', '.join(names.values())}."
