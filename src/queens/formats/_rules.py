"""Users' rules as a name and plain fields, and back. Nothing here ever imports code."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from types import NoneType, UnionType
from typing import (
    Any,
    Final,
    Literal,
    NewType,
    TypeAlias,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from queens._model.arguments import listed
from queens._model.cards import Card, Rank, Suit
from queens._model.errors import InvalidVariantError, QueensError, shown, suggestion
from queens._model.names import joined
from queens._variant.kinds import MAX_NUMBER
from queens._variant.rule import Rule, is_decorated, rule_fields
from queens.formats._mending import TypedFloat

Classes: TypeAlias = Mapping[str, type[Rule]]
# Turns what a person typed for a field of some type into what a program would have written.
Reading: TypeAlias = Callable[[Any, Any], Any]

_EXPECTED: dict[object, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    NoneType: "none",
    Card: "a card, such as QS",
    Rank: "a rank, such as Q",
    Suit: "a suit, such as S",
}


def by_name(classes: Iterable[type[Rule]]) -> Classes:
    named: dict[str, type[Rule]] = {}
    for kind in listed("rules", classes):
        if not (isinstance(kind, type) and issubclass(kind, Rule) and is_decorated(kind)):
            raise QueensError(
                f"rules must list the classes that may be built, each a Rule under @attrs.frozen "
                f"or @dataclass(frozen=True), and {shown(kind)} is not one."
            )
        if named.setdefault(kind.name, kind) is not kind:
            raise QueensError(f"Two of the classes in rules are named {shown(kind.name)}.")
    return named


def _as_written(data: Any, hint: Any) -> Any:
    return data


def plain_fields(rule: Rule, reading: Reading = _as_written) -> dict[str, Any]:
    """A rule's fields as JSON data. It refuses to write what would not read back."""
    kind, fields = type(rule), {}
    for key, field in rule_fields(kind).items():
        value, hint = getattr(rule, field.attribute), _hints(kind).get(field.attribute, Any)
        try:
            fields[key] = _plain(value)
            comes_back = _read(fields[key], hint, reading) == value
        except ValueError:
            comes_back = False
        if not comes_back:
            raise InvalidVariantError(
                f"The rule {rule.name!r} cannot be saved: its field {key} holds {shown(value)}. "
                "A field must hold the type that it declares, in a form that reads back as that: "
                "numbers, text, cards, ranks, suits, enums and None, or tuples and frozensets."
            )
    return fields


def built(
    wanted: list[tuple[str, dict[str, Any]]], classes: Classes, reading: Reading = _as_written
) -> list[Rule]:
    """The rules with these names and fields."""
    if lacking := [name for name, _ in wanted if name not in classes]:
        hint = f" {suggestion(lacking[0], classes)}" if classes else ""
        raise InvalidVariantError(
            f"No class was given for the rule{'s' if lacking[1:] else ''} "
            f"{joined([repr(name[:100]) for name in lacking])}.{hint} "
            "Pass the classes as rules=[...], or give the command --rules FILE.py."
        )
    return [_rule(classes[name], fields, reading) for name, fields in wanted]


def _rule(kind: type[Rule], data: dict[str, Any], reading: Reading) -> Rule:
    fields, hints, given = rule_fields(kind), _hints(kind), {}
    for key, value in data.items():
        if key not in fields:
            hint = suggestion(key, fields) if fields else "It has none."
            raise InvalidVariantError(f"The rule {kind.name!r} has no field {shown(key)}. {hint}")
        declared = hints.get(fields[key].attribute, Any)
        try:
            given[key] = _read(value, declared, reading)
        except ValueError:
            raise InvalidVariantError(
                f"{key}, in the rule {kind.name!r}, must be {_expected(declared)}, "
                f"not {shown(value)}."
            ) from None
    if missing := [key for key, field in fields.items() if field.required and key not in given]:
        raise InvalidVariantError(f"The rule {kind.name!r} needs {joined(missing)}.")
    try:
        return kind(**given)
    except Exception as error:  # From the class's own validators.
        cause = error.args[0] if error.args else type(error).__name__
        raise InvalidVariantError(f"The rule {kind.name!r} refuses its fields: {cause}") from error


def _hints(kind: type[Rule]) -> dict[str, Any]:
    try:
        return get_type_hints(kind)
    except (NameError, AttributeError, SyntaxError, TypeError) as error:
        raise InvalidVariantError(
            f"The types of the fields of the rule {kind.name!r} cannot be read: {error}."
        ) from None


def _parts(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """A type's class and its arguments, with other names for the same data seen through."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin is Final or isinstance(hint, NewType):
        return _parts(getattr(hint, "__supertype__", (*arguments, Any)[0]))
    if origin is Sequence:
        return tuple, (*arguments, ...) if arguments else ()
    return frozenset if origin is Set else origin, arguments


def _plain(value: object) -> Any:
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, frozenset):  # In one order, so that equal rules give equal files.
        return sorted(map(_plain, value), key=repr)
    return _read(value, Any, _as_written)


def _read(data: Any, hint: Any, reading: Reading) -> Any:
    """The value of type `hint` that plain data stands for. If there is none, ValueError."""
    origin, arguments = _parts(hint)
    if origin in (Union, UnionType):
        # None goes first, because people type it as a word.
        for choice in sorted(arguments, key=lambda choice: choice is not NoneType):
            with suppress(ValueError):
                return _read(data, choice, reading)
        raise ValueError
    data = reading(data, origin)
    if type(data) is TypedFloat:
        data = float(data)
    if origin is Any:
        origin = tuple if type(data) is list else type(data)
    if origin in (tuple, frozenset) and type(data) is list:
        if origin is frozenset or arguments[1:] == (...,) or not arguments:
            arguments = (*arguments, Any)[:1] * len(data)
        return origin(_read(*pair, reading) for pair in zip(data, arguments, strict=True))
    if origin is Literal:
        for choice in arguments:
            with suppress(ValueError):
                if _read(data, type(choice), reading) == choice:
                    return choice
    if origin is Card:
        return Card.parse(data)
    if isinstance(origin, type) and issubclass(origin, Enum) and type(data) in (str, int):
        return origin(data)
    if type(data) is int and abs(data) <= MAX_NUMBER and origin in (int, float):
        return origin(data)
    if type(data) is origin and origin in (bool, str, NoneType):
        return data
    if type(data) is origin is float and math.isfinite(data):
        return data
    raise ValueError


def _expected(hint: Any) -> str:
    origin, arguments = _parts(hint)
    if origin in (Union, UnionType):
        return " or ".join(map(_expected, arguments))
    if origin in (tuple, frozenset):
        items = " and then ".join(_expected(item) for item in arguments if item is not ...)
        return f"a list of {items}" if items else "a list"
    if origin is Literal:
        return " or ".join(repr(_plain(choice)) for choice in arguments)
    if origin not in _EXPECTED and isinstance(origin, type) and issubclass(origin, Enum):
        return " or ".join(repr(choice.value) for choice in origin)
    return _EXPECTED.get(origin, "plain data")
