"""What the class of a user's rule has: its methods, its flags and its fields."""

from typing import NamedTuple

import attrs

from queens._variant.rule import Rule


def overriding(rules: tuple[Rule, ...], method: str) -> tuple[Rule, ...]:
    """The rules that have something to say through one method."""
    return tuple(rule for rule in rules if getattr(type(rule), method) is not getattr(Rule, method))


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
