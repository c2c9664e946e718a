"""The errors of bad input, and how they quote it."""

import reprlib
from collections.abc import Iterable


class QueensError(ValueError):
    """The base of every error that bad input raises."""

    __module__ = "queens"  # Tracebacks and pickles then give the public name.


class InvalidVariantError(QueensError):
    """An option is unknown, of the wrong type, out of range or at odds with another, or a
    `Rule` is faulty."""

    __module__ = "queens"


class RuleError(InvalidVariantError):
    """A user's rule raised an exception, or gave an answer of the wrong type."""


class InvalidStateError(QueensError):
    """A position cannot occur: it has a card too many, say, or an impossible set."""

    __module__ = "queens"


class ParseError(QueensError):
    """Text or data does not spell the card, move or document that was asked for."""

    __module__ = "queens"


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
