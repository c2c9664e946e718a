"""The cattrs converter, with strict hooks for numbers, text, cards, enums, lists and unions.

Its errors say where in a document they are. `_documents` adds the hooks for the game's own objects.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from itertools import cycle
from types import NoneType
from typing import Any, Never, get_args, get_origin

import cattrs

from queens._engine.board import Phase
from queens._model.cards import Card, Rank
from queens._model.errors import InvalidVariantError, ParseError, QueensError, quoted
from queens._model.refusals import IllegalMoveError, Reason
from queens._variant.option_kinds import MAX_NUMBER
from queens.formats._hints import is_fixed_tuple, is_list, is_literal, item_types, union_members

converter = cattrs.Converter(omit_if_default=True)

VERSION_HINT = "(It may come from a newer release of queens-cards.)"

_JSON_TYPE_NAMES = {
    int: "a whole number",
    bool: "true or false",
    str: "a string",
    NoneType: "null",
    list: "a list",
    dict: "an object",
}
_MAX_ITEMS = 100_000  # In a list of cards, numbers or names. No house-rules file holds more.
_TYPES_TRIED_FOR_ANY = (NoneType, bool, int, float, str, tuple)


def expect(data: Any, kind: type) -> Any:
    """Return `data` if it has exactly this JSON type, and otherwise raise `ParseError`."""
    if type(data) is not kind and not (kind is dict and isinstance(data, dict)):
        raise ParseError(f"Expected {_JSON_TYPE_NAMES[kind]}, not {quoted(data)}.")
    return data


# Saying where an error is


class PathError(ValueError):
    """Wraps an error with its path, such as ".hands[2]". Each level of the data adds a step."""

    def __init__(self, step: str, error: BaseException) -> None:
        self.path: str = step
        self.error: BaseException = error
        if isinstance(error, PathError):
            self.path += error.path
            self.error = error.error


def with_location(location: str, error: BaseException) -> BaseException:
    """A copy of a `QueensError` whose message starts with `location`. Other errors are kept."""
    message = f"{location}: {error}"
    if isinstance(error, IllegalMoveError):
        return IllegalMoveError(message, error.reason, error.move, error.details)
    if isinstance(error, InvalidVariantError):
        return type(error)(message, option=error.option)
    return type(error)(message) if isinstance(error, QueensError) else error


# The hooks. Unlike those that cattrs comes with, they never coerce a value of the wrong type.


def _read_scalar(data: Any, cls: Any) -> Any:
    if issubclass(cls, Enum):  # cattrs gives a StrEnum or an IntEnum to the hook of its base.
        return cls(data if type(data) is int else expect(data, str))
    if cls is float and isinstance(data, float) and math.isfinite(data):
        return float(data)
    if cls not in (int, float):
        return expect(data, cls)
    if abs(expect(data, int)) > MAX_NUMBER:
        raise ParseError(f"{quoted(data)} is too large.")
    return cls(data)


def _write_scalar(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value


def _read_list(data: Any, cls: Any) -> Any:
    # cattrs would take any iterable, and would gather a million errors before it raised one.
    entries, kinds = expect(data, list), get_args(cls)
    if is_fixed_tuple(cls) and len(entries) != len(kinds):
        raise ParseError(f"Expected a list of {len(kinds)}, not {quoted(data)}.")
    if len(entries) > _MAX_ITEMS and {Card, int, str} & set(kinds):
        raise ParseError(f"A list has more than the limit of {_MAX_ITEMS:,} items.")
    items = []
    try:
        for entry, kind in zip(entries, cycle(item_types(cls))):
            items.append(converter.structure(entry, kind))
    except (QueensError, PathError) as error:
        raise PathError(f"[{len(items)}]", error) from None
    return (get_origin(cls) or cls)(items)


def _list_writer(cls: Any) -> Callable[[Any], list[Any]]:
    write = converter.get_unstructure_hook(item_types(cls)[0])
    if cls is frozenset:  # Sorted, so that equal values give equal files.
        return lambda items: sorted(map(write, items), key=repr)
    return lambda items: list(map(write, items))


def _needs_union_hook(cls: Any) -> bool:
    # `X | None` is left to cattrs, which passes on the reason why the data is not an X.
    return cls in (Any, Never) or len(set(union_members(cls)) - {NoneType}) > 1


def _read_union(data: Any, cls: Any) -> Any:
    for member in _TYPES_TRIED_FOR_ANY if cls is Any else union_members(cls):
        with suppress(ValueError):
            return converter.structure(data, member)
    raise ParseError(f"{quoted(data)} does not have any of the allowed types.")


def _read_literal(data: Any, cls: Any) -> Any:
    [value] = get_args(cls)  # A literal with several values has already been made a union.
    if converter.structure(data, type(value)) != value:
        raise ParseError(f"Expected {quoted(value)}, not {quoted(data)}.")
    return value


for _scalar in (NoneType, int, float, str, Enum):
    converter.register_structure_hook(_scalar, _read_scalar)
    converter.register_unstructure_hook(_scalar, _write_scalar)
for _word in (Rank, Phase, Reason):
    converter.register_structure_hook(_word, lambda data, cls: cls(expect(data, str)))
converter.register_structure_hook(Card, lambda data, _: Card.parse(expect(data, str)))
converter.register_unstructure_hook(Card, str)
converter.register_structure_hook_func(is_list, _read_list)
converter.register_unstructure_hook_factory(is_list, _list_writer)
converter.register_structure_hook_func(is_literal, _read_literal)
converter.register_structure_hook_func(_needs_union_hook, _read_union)
