"""Rules in files: writing a `Rule` as its name and JSON fields, and building it again.

Only the classes that the caller passes, and those of the shelf, can be built. No code is imported.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from functools import lru_cache, reduce
from operator import or_
from types import GenericAlias, NoneType
from typing import (
    Any,
    Final,
    Literal,
    Never,
    NewType,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from queens import rules as shelf
from queens._model.arguments import as_tuple
from queens._model.cards import Card, Rank, Suit
from queens._model.errors import (
    InvalidVariantError,
    QueensError,
    option_at_fault,
    quoted,
    suggestion,
)
from queens._model.spoken_cards import AmbiguousTextError
from queens._model.text import join_words
from queens._variant.rule import Rule
from queens._variant.rule_validation import is_rule_class, rule_fields, signature_of
from queens.formats._converter import converter
from queens.formats._hints import is_list, union_members

F = TypeVar("F")
RuleClasses = Iterable[type[Rule]]
RulesByName = Mapping[str, type[Rule]]
# Takes a field's value as written and its type, and returns data that the converter can read.
Interpreter = Callable[[Any, Any], Any]

SHELF: RulesByName = {kind.name: kind for kind in (getattr(shelf, name) for name in shelf.__all__)}

_TYPE_DESCRIPTIONS: dict[object, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    NoneType: "none",
    Card: "a card, such as QS",
    Rank: "a rank, such as Q",
    Suit: "a suit, such as S",
}


# `lru_cache` with the function's own type: mypy does not see that a class can be hashed.
_cached = cast(Callable[[F], F], lru_cache(maxsize=256))


def _unchanged(data: Any, hint: Any) -> Any:
    return data


def rules_by_name(classes: RuleClasses) -> RulesByName:
    """The classes that may be built: the caller's, then the shelf's whose names are not taken."""
    named: dict[str, type[Rule]] = {}
    for kind in as_tuple("rules", classes):
        if not is_rule_class(kind):
            raise QueensError(
                f"rules must list the classes that may be built, each a Rule under @attrs.frozen "
                f"or @dataclass(frozen=True), and {quoted(kind)} is not one."
            )
        if named.setdefault(kind.name, kind) is not kind:
            raise QueensError(f"Two of the classes in rules are named {quoted(kind.name)}.")
    return named | {name: kind for name, kind in SHELF.items() if name not in named}


def write_fields(rule: Rule, interpret: Interpreter = _unchanged) -> dict[str, Any]:
    """A rule's fields as JSON data, without any new field of the shelf that has its default."""
    fields = all_fields(rule, interpret)
    for key, field in rule_fields(type(rule)).items():
        if field.is_new and fields[key] == default_fields(type(rule)).get(key):
            del fields[key]
    return fields


def all_fields(rule: Rule, interpret: Interpreter = _unchanged) -> dict[str, Any]:
    """Every field as JSON data. A field that would not read back the same is refused."""
    kind = type(rule)
    fields = {key: getattr(rule, field.attribute) for key, field in rule_fields(kind).items()}
    for key, hint in field_types(kind).items():
        if not _round_trips(value := fields[key], hint, interpret):
            raise InvalidVariantError(
                f"The rule {rule.name!r} cannot be saved: its field {key} holds {quoted(value)}. "
                "A field must hold the type that it declares, in a form that reads back as that: "
                "numbers, text, cards, ranks, suits, enums and None, or tuples and frozensets.",
                option=f"rules.{rule.name}.{key}",
            )
    return {key: converter.unstructure(value) for key, value in fields.items()}


@_cached
def default_fields(kind: type[Rule]) -> dict[str, Any]:
    """The defaults of a class's fields, as JSON data."""
    with suppress(Exception):
        return all_fields(kind())
    # Some field has no default, so no instance can be made. Read the others from the signature.
    defaults = {key: field.default for key, field in signature_of(kind).parameters.items()}
    return {
        key: converter.unstructure(defaults[key])
        for key, hint in field_types(kind).items()
        if _round_trips(defaults[key], hint, _unchanged)
    }


def _round_trips(value: object, hint: Any, interpret: Interpreter) -> bool:
    """Whether writing the value and reading it as this type gives an equal value."""
    with suppress(Exception):  # The field may hold any object at all.
        written = converter.unstructure(value)
        return bool(converter.structure(interpret(written, hint), hint) == value)
    return False


@option_at_fault("rules")
def build_rules(
    wanted: list[tuple[str, dict[str, Any]]],
    classes: RulesByName,
    interpret: Interpreter = _unchanged,
) -> list[Rule]:
    """Build a rule from each name and its fields."""
    if unknown := [name for name, _ in wanted if name not in classes]:
        hint = suggestion(unknown[0], classes, "The shelf has none of that name.")
        raise InvalidVariantError(
            f"No class was given for the rule{'s' if len(unknown) > 1 else ''} "
            f"{join_words([repr(name[:100]) for name in unknown])}. {hint} "
            "Pass the classes as rules=[...], or give the command --rules FILE.py."
        )
    return [_build_rule(classes[name], fields, interpret) for name, fields in wanted]


@option_at_fault("rules")
def check_shelf_fields(name: str, data: dict[str, Any], classes: RulesByName) -> None:
    """Check that a saved rule which is about to be built from the shelf has the shelf's fields.

    A rule is saved with all its fields but the new ones. If they differ, it is a user's rule with
    the same name.
    """
    if name in SHELF and classes[name] is SHELF[name]:
        fields = rule_fields(SHELF[name])
        always_saved = {key for key, field in fields.items() if not field.is_new}
        if not always_saved <= data.keys() <= fields.keys():
            raise InvalidVariantError(
                f"The saved rule {name!r} is not the shelf's, which has "
                f"{join_words([*fields]) if fields else 'no fields'}. Pass its class as "
                "rules=[...], or give the command --rules FILE.py."
            )


def _build_rule(kind: type[Rule], data: dict[str, Any], interpret: Interpreter) -> Rule:
    types, given = field_types(kind), {}
    for key, value in data.items():
        with option_at_fault(f"rules.{kind.name}.{key}"):
            given[key] = _read_field(kind.name, types, key, value, interpret)
    required = [key for key, field in rule_fields(kind).items() if field.required]
    if missing := [key for key in required if key not in given]:
        raise InvalidVariantError(
            f"The rule {kind.name!r} needs {join_words(missing)}.",
            option=None if len(missing) > 1 else f"rules.{kind.name}.{missing[0]}",
        )
    try:
        return kind(**given)
    except Exception as error:  # From the class's own validators.
        if kind in SHELF.values():  # The shelf's errors already name the rule and the field.
            raise
        cause = error.args[0] if error.args else type(error).__name__
        # The validators of attrs start their message with the field's name.
        blamed = [key for key in types if str(cause).startswith(f"'{key}'") or len(types) == 1]
        raise InvalidVariantError(
            f"The rule {kind.name!r} refuses its fields: {cause}",
            option=f"rules.{kind.name}.{blamed[0]}" if blamed else None,
        ) from error


def _read_field(
    rule: str, types: dict[str, Any], key: str, value: object, interpret: Interpreter
) -> Any:
    if key not in types:
        hint = suggestion(key, types) if types else "It has none."
        raise InvalidVariantError(f"The rule {rule!r} has no field {quoted(key)}. {hint}")
    try:
        return converter.structure(interpret(value, types[key]), types[key])
    except AmbiguousTextError as error:
        raise InvalidVariantError(f"{key}, in the rule {rule!r}: {error}") from None
    except ValueError:
        raise InvalidVariantError(
            f"{key}, in the rule {rule!r}, must be {_describe_type(types[key])}, "
            f"not {quoted(value)}."
        ) from None


@_cached
def field_types(kind: type[Rule]) -> dict[str, Any]:
    """The normalized type of each field, by the field's keyword in the constructor."""
    try:
        hints = get_type_hints(kind)
        fields = rule_fields(kind).items()
        return {key: _normalize_type(hints.get(field.attribute, Any)) for key, field in fields}
    except (NameError, AttributeError, SyntaxError, TypeError, RecursionError) as error:
        raise InvalidVariantError(
            f"The types of the fields of the rule {kind.name!r} cannot be read: {error}."
        ) from None


def _normalize_type(hint: Any) -> Any:
    """Give one spelling to types that hold the same data. One that cannot be saved is `Never`."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if type(origin).__name__ == "TypeAliasType":  # From a `type` statement.
        return _normalize_type(origin.__value__[arguments] if arguments else origin.__value__)
    if isinstance(hint, NewType):
        return _normalize_type(hint.__supertype__)
    if origin is Final:
        return _normalize_type(arguments[0]) if arguments else Any
    if origin is Literal:
        return reduce(or_, (Literal[value] for value in arguments))
    if union_members(hint):
        return reduce(or_, map(_normalize_type, arguments))
    if origin in (tuple, Sequence, frozenset, Set):
        kind = frozenset if origin in (frozenset, Set) else tuple
        items = tuple(map(_normalize_type, arguments))
        if origin is Sequence:
            items += (...,)
        return GenericAlias(kind, items) if arguments else kind
    is_enum = isinstance(hint, type) and issubclass(hint, Enum)
    return hint if is_enum or hint in (*_TYPE_DESCRIPTIONS, Any, ...) else Never


def _describe_type(hint: Any) -> str:
    """A type in words, for an error message."""
    arguments = get_args(hint)
    if union_members(hint):
        return " or ".join(map(_describe_type, arguments))
    if is_list(hint):
        if ... in arguments or get_origin(hint) is frozenset:
            return f"a list in which each is {_describe_type(arguments[0])}"
        items = " and then ".join(map(_describe_type, arguments))
        return f"a list that holds just {items}" if arguments else "a list"
    if hint in (*_TYPE_DESCRIPTIONS, Any, Never):
        return _TYPE_DESCRIPTIONS.get(hint, "plain data")
    values = arguments or hint  # The values of a literal, or the members of an enum.
    return " or ".join(repr(converter.unstructure(value)) for value in values)
