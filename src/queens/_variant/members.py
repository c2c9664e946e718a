"""What the class of a user's rule has: its methods, its flags and its fields."""

import inspect
from typing import NamedTuple

import attrs

from queens._variant.rule import NEW_METHODS, Rule

_OLD_METHODS = ("refuse", "score", "winners", "describe")


def overriding(rules: tuple[Rule, ...], method: str) -> tuple[Rule, ...]:
    """The rules that have something to say through one method."""
    return tuple(rule for rule in rules if _overrides(type(rule), method))


def _overrides(kind: type[Rule], method: str) -> bool:
    usual = getattr(Rule, method)
    found = getattr(kind, method, usual)
    if found is usual or method not in NEW_METHODS:
        return found is not usual
    # A class from before this method was added may have a field or a helper of that name.
    if not callable(found) or method in _attributes(kind):
        return False
    could_use_a_helper = any(_overrides(kind, older) for older in _OLD_METHODS)
    # The older methods were given no `start`, so they had none to pass to a helper.
    takes_a_start = "start" in inspect.signature(found).parameters
    return takes_the_arguments(kind, method, of=method) or takes_a_start or not could_use_a_helper


def takes_the_arguments(kind: type[Rule], name: str, of: str) -> bool:
    """Whether a function of the class could stand for one of `Rule`'s methods."""
    arguments = list(inspect.signature(getattr(Rule, of)).parameters)[1:]
    signature = inspect.signature(getattr(kind, name))
    member = inspect.getattr_static(kind, name)
    is_unbound = inspect.isfunction(inspect.unwrap(member))
    own_self = ["self"] if is_unbound and not isinstance(member, staticmethod | classmethod) else []
    try:
        given = signature.bind(*own_self, *arguments).arguments
    except TypeError:
        return False
    # A parameter named for what an older method is given marks a helper of that method.
    return given.keys().isdisjoint({"view", "move", "end", "side"}.difference(arguments))


def flagged(rules: tuple[Rule, ...], flag: str) -> tuple[Rule, ...]:
    """The rules whose class sets a flag. A field of that name is the user's own affair."""
    return tuple(
        rule
        for rule in rules
        if getattr(type(rule), flag, False) is True and flag not in _attributes(type(rule))
    )


def _attributes(kind: type[Rule]) -> set[str]:
    return {field.attribute for field in rule_fields(kind).values()}


def is_decorated(kind: type) -> bool:
    return attrs.has(kind) or hasattr(kind, "__dataclass_fields__")


class RuleField(NamedTuple):
    attribute: str
    required: bool
    compared: bool


def rule_fields(kind: type[Rule]) -> dict[str, RuleField]:
    """The fields that a rule is built from, by their keywords."""
    if attrs.has(kind):
        return {
            field.alias: RuleField(field.name, field.default is attrs.NOTHING, bool(field.eq))
            for field in attrs.fields(kind)
            if field.init
        }
    import dataclasses  # Loaded already, if the rule is one.

    missing = dataclasses.MISSING
    return {
        field.name: RuleField(
            field.name, field.default is missing is field.default_factory, field.compare
        )
        for field in dataclasses.fields(kind)  # type: ignore[arg-type]
        if field.init
    }
