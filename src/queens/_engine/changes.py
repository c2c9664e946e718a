"""Refusing a change to a table that would not do what was asked.

Only what the table had already can overrule a change. A variant that is given whole, as a saved one
is, may hold any settings.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from queens._engine.dealing import round_options, round_terms
from queens._engine.playable import sample_starts
from queens._engine.rule_calls import describe
from queens._engine.rulebook import SLOTS, WILD_SET, rulebook_for
from queens._engine.tableau import set_fault
from queens._engine.terms import Terms
from queens._model.errors import InvalidVariantError, RuleError
from queens._variant.option_kinds import Choice, Flag, Number
from queens._variant.options import OPTIONS
from queens._variant.rule import Rule
from queens._variant.rule_validation import rule_fields, rules_with
from queens._variant.variant import Variant, with_options

# Something that a variant does. It comes bit by bit, so that a comparison can stop early.
Effect: TypeAlias = Callable[[Variant], Iterator[object]]

_OVERRULED_BY = {"bury_wild_upcard": "cover_wild_upcard", "pile_by_lay_off": "pile_needs_new_set"}
_ABOUT_SETS = ("min_naturals", "max_wilds", "wild_sets")
# A rule that is asked here may call `replace` itself.
_is_checking = ContextVar("is_checking", default=False)


def check_change(before: Mapping[str, Any], after: Variant, asked: Collection[str]) -> None:
    """Raise `InvalidVariantError` if the table keeps a change from acting.

    Args:
        before: The options that the table had, with its rules.
        after: The table with the change.
        asked: The options that the change names, and any fields, as "rules.name.field".
    """
    for name, other in _OVERRULED_BY.items():
        if name in asked and getattr(after, name) and before.get(other) and getattr(after, other):
            message = f"{name} would do nothing, as this table has {other}. Switch that off too."
            raise InvalidVariantError(message, option=name)
    if before["rules"] and not _is_checking.get():
        token = _is_checking.set(True)
        try:
            with suppress(RuleError):  # A faulty rule is reported when the match starts.
                _check_rules_in_the_way(before, after, asked)
        finally:
            _is_checking.reset(token)


def _check_rules_in_the_way(
    before: Mapping[str, Any], after: Variant, asked: Collection[str]
) -> None:
    old = {rule.name: rule for rule in before["rules"]}
    kept = tuple(rule for rule in after.rules if rule.name in old)
    for name in [name for name in OPTIONS if name in asked and name != "rules"]:
        if rivals := _rivals(kept, name):
            others = _with_other_values(after, name, before.get(name, OPTIONS[name].default))
            _check_acts(name, name, rivals, after, others)
    for rule in after.rules:
        if rule.name in old:
            _check_fields(after, old[rule.name], rule, asked)
        if rule not in before["rules"]:
            for name in _options_set_by(after, rule):
                rivals = [rival for rival in _rivals(kept, name) if rival[0] != rule]
                others = [with_options(after, rules=[r for r in after.rules if r != rule])]
                _check_acts(f"rules.{rule.name}.{name}", name, rivals, after, others, rule)


def _rivals(rules: tuple[Rule, ...], option: str) -> list[tuple[Rule, Effect]]:
    """The rules that could overrule an option, each with the effect that would show it."""
    setters = rules_with(rules, "round_options")
    if option == "opening_points":
        setters += rules_with(rules, "points_to_open")
    limiters = rules_with(rules, "refuse_set") if option in _ABOUT_SETS else ()
    in_force: Effect = partial(_in_force, option)
    return [(rule, in_force) for rule in setters] + [(rule, _sets_allowed) for rule in limiters]


def _check_acts(
    setting: str,
    option: str,
    rivals: list[tuple[Rule, Effect]],
    after: Variant,
    others: list[Variant],
    *new: Rule,
) -> None:
    """Raise if `after` differs from the `others` alone, but no longer does beside some rival."""
    for rival, effect in rivals:
        alone, beside = _only(after, *new), _only(after, *new, rival)
        telling = [other for other in others if _differ(effect, alone, _only(other))]
        acts = any(_differ(effect, beside, _only(other, rival)) for other in telling)
        if telling and not acts and _differ(effect, alone, beside):
            what = f"The {option} of the rule {new[0].name!r}" if new else option
            raise InvalidVariantError(
                f"{what} would do nothing, as this table's rule {rival.name!r} overrules it. "
                f'Change that rule, or drop it with rules.{rival.name} = "no" in a file, or '
                f"without_rules({rival.name!r}) in Python.",
                option=setting,
            )


def _check_fields(variant: Variant, old: Rule, new: Rule, asked: Collection[str]) -> None:
    """Refuse a count of books that the rule's other fields exceed, and did before the change."""
    if type(old) is not type(new) or not rules_with((new,), "demands"):
        return
    for key, field in rule_fields(type(new)).items():
        setting, value = f"rules.{new.name}.{key}", getattr(new, field.attribute)
        is_asked = setting in asked or value != getattr(old, field.attribute)
        if is_asked and all(_is_exceeded(variant, rule, key, value) for rule in (new, old)):
            raise InvalidVariantError(
                f"{key} = {value} would do nothing in the rule {new.name!r}, whose other fields "
                f'ask for more books: "{describe(new)}" Lower those too.',
                option=setting,
            )


def _is_exceeded(variant: Variant, rule: Rule, key: str, value: int) -> bool:
    """Whether one more in this field would demand other books, and yet none that are not needed."""

    def terms(number: int) -> Terms:
        fields = {k: getattr(rule, one.attribute) for k, one in rule_fields(type(rule)).items()}
        alone = with_options(variant, rules=[type(rule)(**fields | {key: number})])
        return round_terms(rulebook_for(alone), next(sample_starts(alone)), alone)[0]

    with suppress(Exception):  # The field may be no number, or the rule may refuse this one.
        now, more = terms(value), terms(value + 1)
        counts = [[books.count for books in one.books] for one in (now, more)]
        return counts[0] != counts[1] and now.quotas == more.quotas
    return False


def _with_other_values(variant: Variant, name: str, old: object) -> list[Variant]:
    """The variant with each of some valid values of an option that are near its own."""
    value, kind = getattr(variant, name), OPTIONS[name].kind
    values = [old]
    if isinstance(kind, Number) and value is not None:
        values = [value - 1, value + 1]
    elif isinstance(kind, Flag):
        values = [not value]
    elif isinstance(kind, Choice):
        values = [*kind.choices]
    others = []
    for other in values:
        with suppress(InvalidVariantError):
            others.append(with_options(variant, **{name: other}))
    return others


def _options_set_by(variant: Variant, rule: Rule) -> list[str]:
    alone = _only(variant, rule)
    names = {"opening_points"} if rules_with((rule,), "points_to_open") else set()
    if rules_with((rule,), "round_options"):
        for start in sample_starts(alone):
            played, _ = round_options(rulebook_for(alone), start)
            names.update(name for name in OPTIONS if getattr(played, name) != getattr(alone, name))
    return sorted(names)


def _only(variant: Variant, *rules: Rule) -> Variant:
    return with_options(variant, rules=[rule for rule in variant.rules if rule in rules])


def _differ(effect: Effect, one: Variant, other: Variant) -> bool:
    return any(ours != theirs for ours, theirs in zip(effect(one), effect(other), strict=False))


def _in_force(option: str, variant: Variant) -> Iterator[object]:
    """An option's value in each of some sample rounds. The points to open are by side."""
    match = rulebook_for(variant)
    for start in sample_starts(variant):
        options, openings = round_options(match, start)
        by_side = [opening.points for opening in openings]
        yield by_side if option == "opening_points" else getattr(options, option)


def _sets_allowed(variant: Variant) -> Iterator[bool]:
    rulebook = rulebook_for(variant)
    for slot, naturals, wilds in product(SLOTS, range(13), range(9)):
        if naturals + wilds >= 3 and (slot == WILD_SET) == (naturals == 0):
            yield not set_fault(rulebook, slot, naturals, wilds)
