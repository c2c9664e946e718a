"""The strategy for variants: their options, and rules from the shelf."""

import math
from contextlib import suppress
from typing import Any

import attrs
from hypothesis import assume, reject
from hypothesis import strategies as st

from queens import InvalidVariantError, Rule, Variant
from queens._engine.playable import can_anybody_go_out, check_playable, scoreless_starts
from queens._engine.rulebook import rulebook_for
from queens._model.arguments import check_instance
from queens._model.cards import CARDS, Rank
from queens._variant.option_kinds import Cards, Choice, Flag, Kind, Number, Ranks, Values
from queens._variant.options import OPTIONS, find_clashes, settings, validate_option
from queens._variant.presets import PRESETS
from queens._variant.values import MAX_VALUE, CardValues, with_changes
from queens._variant.variant import with_options
from queens.demands import Books, StayIn
from queens.formats._rules import SHELF
from queens.rules._fields import Within, card_set, check_flag, one_rank

_CARDS = st.frozensets(st.sampled_from(CARDS), min_size=1, max_size=8)


def _numbers(low: int, usual: int, high: int) -> st.SearchStrategy[int]:
    return st.sampled_from([usual, usual, usual, high]).flatmap(lambda top: st.integers(low, top))


def _values_of(kind: Kind) -> st.SearchStrategy[Any]:
    match kind:
        case Flag():
            return st.booleans()
        case Choice():
            return st.sampled_from(list(kind.choices.values()))
        case Number():
            numbers = _numbers(kind.low, kind.usually, kind.high)
            if kind.or_none:
                return st.sampled_from([numbers, numbers, st.none()]).flatmap(lambda s: s)
            return numbers
        case Ranks():
            ranks = st.sampled_from(list(reversed(Rank)))
            return st.frozensets(ranks, max_size=3) | st.frozensets(ranks, max_size=12)
        case Cards():
            return st.sampled_from(["3D 3H", "JK", "2C QS"]) | _CARDS
        case Values():
            keys = st.sampled_from([*map(str, Rank), *map(str, CARDS[:-1])])
            return st.dictionaries(keys, _numbers(0, 100, MAX_VALUE), max_size=4)
    return st.nothing()


_PRESETS = st.sampled_from(
    sorted(map(Variant.preset, PRESETS), key=lambda preset: preset != Variant())
)
_VALUES = {name: _values_of(option.kind) for name, option in OPTIONS.items() if name != "rules"}
_CHANGE = st.one_of([st.tuples(st.just(name), values) for name, values in _VALUES.items()])
# A list shrinks by losing entries, which leads back to the preset. It seldom has any one option,
# so half of the variants draw every choice, and each other option with an even chance.
_FEW_CHANGES = st.lists(_CHANGE, max_size=40).map(dict)
_CHOICES = {name: _VALUES[name] for name in _VALUES if isinstance(OPTIONS[name].kind, Choice)}
_OTHERS = {name: _VALUES[name] for name in _VALUES if name not in _CHOICES}
_CHANGES = _FEW_CHANGES | st.fixed_dictionaries(_CHOICES, optional=_OTHERS)
# Some edge cases need several options at once: a tie is likely only if little can be scored.
_TIE_PRONE = {"max_rounds": 1, "turn_limit": 4, "values": CardValues(dict.fromkeys(Rank, 0))}
_THEMES: st.SearchStrategy[dict[str, Any]] = st.sampled_from(
    [{}] * 9 + [_TIE_PRONE, {"max_rounds": 2}, {"turn_limit": 10}]
)


def variants(
    base: Variant | None = None, *, shelf: bool = False, **options: Any
) -> st.SearchStrategy[Variant]:
    """Valid variants. Without a `base`, every option varies, and they shrink towards a preset.

    Args:
        base: The variant that supplies the options that are not named.
        shelf: Whether to add a few compatible rules from `queens.rules`.
        options: For any option, a value to pin it to or a strategy to draw it from.

    Options that are not named are changed if the variant would be invalid: for example,
    ``players=st.integers(2, 10)`` adds decks and drops teams as needed.
    """
    if base is not None:
        check_instance("base", base, Variant, InvalidVariantError)
    for name, value in options.items():
        if name not in OPTIONS or not isinstance(value, st.SearchStrategy):
            validate_option(name, value)
    plain = _variants(base, options)
    return plain.flatmap(_with_shelf_rules) if shelf else plain


@st.composite
def _variants(draw: st.DrawFn, base: Variant | None, options: dict[str, Any]) -> Variant:
    start = base or draw(_PRESETS)
    changes = {} if base else draw(_THEMES) | draw(_CHANGES)
    drawn = {name for name, value in options.items() if isinstance(value, st.SearchStrategy)}
    named = {name: draw(value) if name in drawn else value for name, value in options.items()}
    chosen = settings(start)
    chosen |= {name: validate_option(name, value) for name, value in (changes | named).items()}
    chosen["values"] = with_changes(start.values, chosen["values"])
    _resolve_clashes(chosen, free=OPTIONS.keys() - named.keys())
    try:
        variant = Variant(**chosen)
    except InvalidVariantError:
        if not drawn:
            raise
        reject()  # Only the caller's own strategies can have clashed.
    for name in ("opening_points", "opening_sets"):
        if name not in named and not can_anybody_go_out(variant):
            variant = with_options(variant, **{name: OPTIONS[name].default})
    assume((base and not drawn) or can_anybody_go_out(variant))
    return variant


def _resolve_clashes(chosen: dict[str, Any], free: set[str]) -> None:
    """Make the variant valid, by changing the `free` options as little as possible."""
    teams = chosen["teams"]
    # With one player a team, `teams` would become None and lose the number that was asked for.
    fewest = 2 * teams if teams and "teams" not in free else 0
    if "players" in free and _in_range("players", fewest):
        chosen["players"] = max(chosen["players"], fewest)
    while clash := next(find_clashes(chosen), None):
        for name, value in clash.fixes.items():
            too_few = name == "players" and value < min(fewest, chosen[name])
            if name in free and value != chosen[name] and _in_range(name, value) and not too_few:
                chosen[name] = value
                break
        else:
            return


def _in_range(name: str, value: object) -> bool:
    try:
        validate_option(name, value)
    except InvalidVariantError:
        return False
    return True


def _field_values(field: Any) -> st.SearchStrategy[object]:
    """Values for a field of a rule on the shelf, as its validator and its converter describe it."""
    within, default = field.validator, field.default
    if within is check_flag:
        return st.booleans()
    if field.converter is one_rank:
        return st.none() | st.sampled_from(Rank)
    if not isinstance(within, Within):
        ranks = st.lists(st.sampled_from(Rank), min_size=1, max_size=3)
        return _CARDS if field.converter is card_set else ranks

    def near(number: Any) -> st.SearchStrategy[int]:
        usual = min(within.high, max(2 * (number or 0), math.isqrt(within.high) + 2))
        return _numbers(max(within.low, -usual), usual, within.high)

    if not within.each:
        return near(default) | st.none() if within.or_none else near(default)
    # A list that has a default may need to keep its length and its order.
    return st.tuples(*map(near, default)).map(sorted) if default else st.lists(near(0), max_size=4)


def _rules_of(cls: Any) -> st.SearchStrategy[Rule]:
    def build(fields: dict[str, object]) -> Any:
        with suppress(InvalidVariantError):  # One field may not suit another.
            return cls(**fields)
        return cls()

    values = {field.name: _field_values(field) for field in attrs.fields(cls)}
    return st.fixed_dictionaries({}, optional=values).map(build)


SHELF_RULES = {cls: _rules_of(cls) for cls in SHELF.values()}
_SOME_RULES = st.lists(st.one_of(*SHELF_RULES.values()), min_size=1, max_size=5, unique_by=type)


@st.composite
def _with_shelf_rules(draw: st.DrawFn, variant: Variant) -> Variant:
    """Add a few rules to the variant, and skip any that clash with it or with each other."""
    for rule in draw(_SOME_RULES):
        if all(rule.name != own.name for own in variant.rules):
            with suppress(InvalidVariantError):
                extended = variant.with_rules(rule)
                check_playable(rulebook_for(extended))
                if not _may_pass(extended, rule):
                    variant = extended
    return variant


def _may_pass(variant: Variant, rule: Rule) -> bool:
    """Whether the rule could leave a seat with one card that it may not play."""
    start = next(scoreless_starts(rulebook_for(variant)))
    keeps_in = any(isinstance(demand, Books | StayIn) for demand in rule.demands(start, 0))
    return keeps_in and (variant.jokers == "banked" or variant.foot_size == 1)
