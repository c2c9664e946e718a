"""Users' rules as a name and plain fields, and back. Nothing here ever imports code."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from functools import reduce
from operator import or_
from types import GenericAlias, NoneType
from typing import Any, Final, Literal, Never, NewType, get_args, get_origin, get_type_hints

from queens import rules as shelf
from queens._model.arguments import listed
from queens._model.cards import Card, Rank, Suit
from queens._model.errors import InvalidVariantError, QueensError, shown, suggestion
from queens._model.names import joined
from queens._variant.members import is_decorated, rule_fields
from queens._variant.rule import Rule
from queens.formats._plain import choices, converter, is_list

Classes = Mapping[str, type[Rule]]
# From what was written for a field, and the field's type, to data that the converter can read.
Cleaner = Callable[[Any, Any], Any]

SHELF: Classes = {kind.name: kind for kind in (getattr(shelf, name) for name in shelf.__all__)}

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
    """The caller's classes, and then those of the shelf whose names are still free."""
    named: dict[str, type[Rule]] = {}
    for kind in listed("rules", classes):
        if not (isinstance(kind, type) and issubclass(kind, Rule) and is_decorated(kind)):
            raise QueensError(
                f"rules must list the classes that may be built, each a Rule under @attrs.frozen "
                f"or @dataclass(frozen=True), and {shown(kind)} is not one."
            )
        if named.setdefault(kind.name, kind) is not kind:
            raise QueensError(f"Two of the classes in rules are named {shown(kind.name)}.")
    return named | {name: kind for name, kind in SHELF.items() if name not in named}


def _as_written(data: Any, hint: Any) -> Any:
    return data


def plain_fields(rule: Rule, clean: Cleaner = _as_written) -> dict[str, Any]:
    """A rule's fields as JSON data. It refuses to write what would not read back."""
    kind, fields = type(rule), {}
    for key, field in rule_fields(kind).items():
        value, hint = getattr(rule, field.attribute), _hints(kind).get(field.attribute, Any)
        comes_back = False
        with suppress(Exception):  # The field may hold any object at all.
            fields[key] = converter.unstructure(value)
            comes_back = converter.structure(clean(fields[key], hint), hint) == value
        if not comes_back:
            raise InvalidVariantError(
                f"The rule {rule.name!r} cannot be saved: its field {key} holds {shown(value)}. "
                "A field must hold the type that it declares, in a form that reads back as that: "
                "numbers, text, cards, ranks, suits, enums and None, or tuples and frozensets."
            )
    return fields


def built(
    wanted: list[tuple[str, dict[str, Any]]], classes: Classes, clean: Cleaner = _as_written
) -> list[Rule]:
    """The rules with these names and fields."""
    if lacking := [name for name, _ in wanted if name not in classes]:
        hint = suggestion(lacking[0], classes, "The shelf has none of that name.")
        raise InvalidVariantError(
            f"No class was given for the rule{'s' if lacking[1:] else ''} "
            f"{joined([repr(name[:100]) for name in lacking])}. {hint} "
            "Pass the classes as rules=[...], or give the command --rules FILE.py."
        )
    return [_rule(classes[name], fields, clean) for name, fields in wanted]


def check_saved_from_the_shelf(name: str, data: dict[str, Any], classes: Classes) -> None:
    """A rule is saved with all its fields, so one with others is a user's of the same name."""
    if name in SHELF and classes[name] is SHELF[name]:
        fields = rule_fields(SHELF[name])
        if fields.keys() != data.keys():
            raise InvalidVariantError(
                f"The saved rule {name!r} is not the shelf's, which has "
                f"{joined([*fields]) if fields else 'no fields'}. Pass its class as rules=[...], "
                "or give the command --rules FILE.py."
            )


def _rule(kind: type[Rule], data: dict[str, Any], clean: Cleaner) -> Rule:
    fields, hints, given = rule_fields(kind), _hints(kind), {}
    for key, value in data.items():
        if key not in fields:
            hint = suggestion(key, fields) if fields else "It has none."
            raise InvalidVariantError(f"The rule {kind.name!r} has no field {shown(key)}. {hint}")
        declared = hints.get(fields[key].attribute, Any)
        try:
            given[key] = converter.structure(clean(value, declared), declared)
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
        if kind in SHELF.values():  # They name the rule and the field themselves.
            raise
        cause = error.args[0] if error.args else type(error).__name__
        raise InvalidVariantError(f"The rule {kind.name!r} refuses its fields: {cause}") from error


def _hints(kind: type[Rule]) -> dict[str, Any]:
    try:
        return {name: _simplified(hint) for name, hint in get_type_hints(kind).items()}
    except (NameError, AttributeError, SyntaxError, TypeError) as error:
        raise InvalidVariantError(
            f"The types of the fields of the rule {kind.name!r} cannot be read: {error}."
        ) from None


def _simplified(hint: Any) -> Any:
    """One spelling for types that hold the same data, and `Never` for one that is not plain."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if origin is Final or isinstance(hint, NewType):
        return _simplified(getattr(hint, "__supertype__", (*arguments, Any)[0]))
    if origin is Literal:
        return reduce(or_, (Literal[value] for value in arguments))
    if choices(hint):
        return reduce(or_, map(_simplified, arguments))
    if origin in (tuple, Sequence, frozenset, Set):
        kind = frozenset if origin in (frozenset, Set) else tuple
        items = (*map(_simplified, arguments), *[...] * (origin is Sequence))
        return GenericAlias(kind, items) if arguments else kind
    is_enum = isinstance(hint, type) and issubclass(hint, Enum)
    return hint if is_enum or hint in (*_EXPECTED, Any, ...) else Never


def _expected(hint: Any) -> str:
    arguments = get_args(hint)
    if choices(hint):
        return " or ".join(map(_expected, arguments))
    if is_list(hint):
        if ... in arguments or get_origin(hint) is frozenset:
            return f"a list in which each is {_expected(arguments[0])}"
        return (
            f"a list of {' and then '.join(map(_expected, arguments))}" if arguments else "a list"
        )
    if hint in (*_EXPECTED, Any, Never):
        return _EXPECTED.get(hint, "plain data")
    values = arguments or hint  # Of a literal, or of an enum.
    return " or ".join(repr(converter.unstructure(value)) for value in values)
