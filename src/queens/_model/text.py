"""Helpers for writing sentences: names of seats, lists, counts, and making users' text safe."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from queens._model.errors import QueensError, quoted

Names: TypeAlias = Sequence[str] | None

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905

_CONTROL_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
# The marks that reorder the text after them, and the two characters that XML forbids.
_ALSO_UNSAFE = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff"


def seat_name(seat: int, names: Names) -> str:
    if names is None:
        return f"Seat {seat}"
    if isinstance(names, str) or not isinstance(names, Sequence) or not 0 <= seat < len(names):
        raise QueensError(f"names must be a list with a name for each seat, not {quoted(names)}.")
    return sanitize(str(names[seat]))


def side_name(side: int, sides: int, players: int, names: Names) -> str:
    seats = range(side, players, sides)
    if names is None and len(seats) > 1:
        return f"Seats {' & '.join(map(str, seats))}"
    return " & ".join(seat_name(seat, names) for seat in seats)


def join_words(items: Iterable[object], conjunction: str = "and") -> str:
    """A list as it stands in a sentence: "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def number_word(number: int) -> str:
    """A small number in letters, and any other in digits."""
    return NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else f"{number:,}"


def counted(number: int, thing: str, *, commas: bool = True) -> str:
    """A number with its noun: "1 set" or "2 sets"."""
    digits = f"{number:,}" if commas else str(number)
    return f"{digits} {thing}" if number == 1 else f"{digits} {thing}s"


def sanitize(text: str, *, strict: bool = False) -> str:
    """Users' text, with "?" for each character that a terminal or a page would obey.

    `strict` also replaces harmless invisible characters, which some scripts and emoji need.
    """
    return "".join(
        "?" if _is_control_character(char) or (strict and not char.isprintable()) else char
        for char in text
    )


def one_line(text: str) -> str:
    return sanitize(" ".join(text.split()))


def letters_of(name: str) -> str:
    """A name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", name.lower())


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[^\WA-Z_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _is_control_character(char: str) -> bool:
    return unicodedata.category(char) in _CONTROL_CATEGORIES or char in _ALSO_UNSAFE


class PrintsAsRepr:
    """A mixin that makes Hypothesis print the repr, and not every field, hidden cards included."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))
