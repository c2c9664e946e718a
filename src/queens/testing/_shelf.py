"""A strategy for rules from the shelf."""

from contextlib import suppress

from hypothesis import strategies as st

from queens import rules
from queens._engine.rounds import new_round, rulebook_for
from queens._model.cards import CARDS, Rank
from queens._model.chain import Chain
from queens._model.errors import RuleError
from queens._variant.rule import Rule
from queens._variant.variant import Variant

_MOST_ROUNDS = 4  # for which `ByRound` has a value
_CARDS = st.frozensets(st.sampled_from(CARDS), min_size=1, max_size=8)
_POINTS = st.sampled_from([50, 15, 90, 120])
_SIZES = st.integers(3, 7)


def _by_round(values: st.SearchStrategy[object]) -> st.SearchStrategy[list[object]]:
    return st.lists(values, max_size=_MOST_ROUNDS)


_RULES: st.SearchStrategy[Rule] = st.one_of(
    st.builds(rules.StopCards, _CARDS),
    st.builds(rules.FrozenPile),
    st.builds(rules.MustUseTopCard),
    st.builds(
        rules.UnlaidRanks, st.frozensets(st.sampled_from(list(Rank)[:-1]), min_size=1, max_size=2)
    ),
    st.builds(rules.WildsNeverOutnumber),
    st.builds(rules.NoWildDiscards),
    st.builds(rules.BooksToGoOut, st.integers(1, 2), _SIZES),
    st.builds(rules.BookBonus, _SIZES, _POINTS, _POINTS),
    st.builds(rules.ConcealedBonus, _POINTS),
    st.builds(rules.HeldPenalty, _CARDS, _POINTS),
    st.builds(rules.WinBy, _POINTS),
    st.builds(rules.LoserDeals),
    st.builds(rules.OpeningByScore, st.just([0, 300]), st.tuples(_POINTS, _POINTS, _POINTS)),
    st.builds(
        rules.ByRound,
        hand_size=_by_round(st.integers(2, 13)),
        wild_rank=_by_round(st.sampled_from(list(Rank)[:-1])),
        opening_points=_by_round(_POINTS),
        opening_sets=_by_round(st.integers(1, 2)),
    ),
)


@st.composite
def with_shelf_rules(draw: st.DrawFn, variant: Variant) -> Variant:
    """The variant with a few more rules, less any that could not go with it or with the others."""
    drawn = draw(st.lists(_RULES, min_size=1, max_size=5, unique_by=type))
    for rule in sorted(drawn, key=lambda rule: rule.may_give_way):
        if all(rule.name != own.name for own in variant.rules) and not _clashes(rule, variant):
            with suppress(RuleError):
                variant = _dealable(variant.replace(rules=[*variant.rules, rule]))
    return variant


def _clashes(rule: Rule, variant: Variant) -> bool:
    """Whether one of the rules would have to give way."""
    has_books = any(isinstance(own, rules.BooksToGoOut) for own in variant.rules)
    if isinstance(rule, rules.BooksToGoOut):
        return variant.forced_sets or variant.jokers == "banked"
    if isinstance(rule, rules.UnlaidRanks):
        return variant.forced_sets
    return isinstance(rule, rules.NoWildDiscards) and has_books


def _dealable(variant: Variant) -> Variant:
    for number in range(1, _MOST_ROUNDS + 1):
        new_round(rulebook_for(variant), number, 0, (0,) * variant.side_count, Chain())
    return variant
