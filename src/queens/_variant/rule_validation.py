"""Inspecting the class of a house rule, and validating its fields, flags and methods."""

import inspect
import sys
from collections.abc import Callable
from typing import NamedTuple

import attrs

from queens._model.errors import InvalidVariantError, RuleError, quoted
from queens._variant.rule import FLAGS, METHODS, Rule


def rules_with(rules: tuple[Rule, ...], method: str) -> tuple[Rule, ...]:
    """The rules that override this method of `Rule`."""
    return tuple(rule for rule in rules if getattr(type(rule), method) is not getattr(Rule, method))


def validate_rule(rule: object) -> Rule:
    """Return the rule, or raise if it is no immutable, hashable and well-formed `Rule`."""
    if isinstance(rule, type) and issubclass(rule, Rule):
        raise InvalidVariantError(f"rules holds a class. Write {rule.__name__}(), with brackets.")
    if not isinstance(rule, Rule):
        raise InvalidVariantError(f"Each of rules must be a Rule, not {quoted(rule)}.")
    kind = type(rule)
    if not _is_frozen(rule):
        raise InvalidVariantError(
            f"The rule {kind.__name__} is mutable. "
            "Put @attrs.frozen or @dataclass(frozen=True) above its class."
        )
    if ignored := _ignored_fields(kind):
        raise InvalidVariantError(
            f"The rule {kind.__name__} sets {ignored[0]}, which is ignored unless this class too "
            "has @attrs.frozen or @dataclass(frozen=True) above it."
        )
    if "name" in rule_fields(kind) or not (isinstance(kind.name, str) and kind.name.strip()):
        raise InvalidVariantError(
            f"The name of the rule {kind.__name__} must be text, and cannot be a field. "
            'Write name = "...", with no type.'
        )
    _check_members(rule)
    if unseen := [key for key, field in rule_fields(kind).items() if not field.compared]:
        raise InvalidVariantError(
            f"The rule {kind.__name__} leaves {unseen[0]} out of its equality, so two variants "
            "that play differently would be equal. Let the field be compared."
        )
    try:
        hash(rule)
    except TypeError as error:
        raise InvalidVariantError(
            f"The rule {kind.__name__} cannot be hashed ({error}). "
            "Give it tuples and frozensets in place of lists, dicts and sets."
        ) from None
    return rule


def _ignored_fields(kind: type[Rule]) -> list[str]:
    """The inherited fields that a subclass sets in vain, because it has no decorator."""
    own = vars(kind)
    if "__attrs_attrs__" in own or "__dataclass_fields__" in own:
        return []
    return [field.attribute for field in rule_fields(kind).values() if field.attribute in own]


def _is_frozen(rule: Rule) -> bool:
    if not attrs.has(type(rule)):
        return getattr(getattr(rule, "__dataclass_params__", None), "frozen", False)
    try:
        delattr(rule, "no such field")
    except AttributeError as error:
        return isinstance(error, attrs.exceptions.FrozenError)
    return False


def _check_members(rule: Rule) -> None:
    """Raise `RuleError` for a flag or a method that the game would misread or could not call."""
    kind = type(rule)
    fields = {field.attribute for field in rule_fields(kind).values()}
    for flag in FLAGS:
        if flag in fields:
            raise RuleError(
                f"{kind.__name__}.{flag} has a type, which makes it a field and not a flag. "
                f"Write {flag} = True or {flag} = False, with no type."
            )
        if not isinstance(value := getattr(rule, flag), bool):
            raise RuleError(
                f"{kind.__name__}.{flag} is {quoted(value)}, but it is a flag of every Rule. "
                f"Write {flag} = True or {flag} = False, or give yours another name."
            )
    for method in METHODS:
        if rules_with((rule,), method) or method in fields:
            _check_method(rule, method)


def _check_method(rule: Rule, name: str) -> None:
    _, *expected = signature_of(getattr(Rule, name)).parameters
    if not _takes(getattr(rule, name), expected):
        raise RuleError(
            f"{type(rule).__name__}.{name} does not fit the method of that name in Rule. Write "
            f"def {name}({', '.join(['self', *expected])}), or give yours another name."
        )


def _takes(method: object, expected: list[str]) -> bool:
    """Whether a method takes these arguments. It may rename them, but not swap them."""
    if not callable(method):
        return False
    try:
        given = signature_of(method).bind(*expected).arguments
    except TypeError:
        return False
    return all(value == name for name, value in given.items() if name in expected)


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """The signature, without evaluating annotations, whose names may be under TYPE_CHECKING."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.STRING)
    return inspect.signature(function)


def is_rule_class(value: object) -> bool:
    """Whether it is a subclass of `Rule` that is an attrs class or a dataclass."""
    if not (isinstance(value, type) and issubclass(value, Rule)):
        return False
    return attrs.has(value) or hasattr(value, "__dataclass_fields__")


class RuleField(NamedTuple):
    attribute: str
    required: bool
    compared: bool
    is_new: bool = False  # It was added to a rule of the shelf, and is saved only when in use.


def rule_fields(kind: type[Rule]) -> dict[str, RuleField]:
    """The fields that a rule is built from, by their keywords."""
    if attrs.has(kind):
        return {
            field.alias: RuleField(
                field.name,
                field.default is attrs.NOTHING,
                bool(field.eq),
                "added_later" in field.metadata,
            )
            for field in attrs.fields(kind)
            if field.init
        }
    import dataclasses  # Loaded already, if the rule is one.

    missing = dataclasses.MISSING
    return {
        field.name: RuleField(
            field.name, field.default is missing and field.default_factory is missing, field.compare
        )
        for field in dataclasses.fields(kind)  # type: ignore[arg-type]
        if field.init
    }
