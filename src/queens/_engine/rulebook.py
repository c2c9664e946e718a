"""`Rulebook`: a variant, precomputed into lookup tables for the engine."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import attrs

from queens._model.arguments import check_instance
from queens._model.cards import CARDS, Rank
from queens._model.codes import RANKS, all_but, encode, rank_groups
from queens._model.errors import InvalidVariantError
from queens._variant.options import JokerRule, PileOnWildRule, TakePileRule, TakeTopRule
from queens._variant.rule import Rule
from queens._variant.rule_validation import rules_with
from queens._variant.variant import Variant, with_options

# A side has a slot for the set of each rank, in the ranks' order, and a last one for the wild set.
JOKERS = Rank.JOKER._place
WILD_SET = JOKERS + 1
SLOTS = range(WILD_SET + 1)


def rank_of(slot: int) -> Rank | None:
    return None if slot == WILD_SET else RANKS[slot]


def _derived(work_out: Callable[["Rulebook"], object]) -> Any:
    """A field that is worked out from those above it."""
    return attrs.field(init=False, repr=False, default=attrs.Factory(work_out, takes_self=True))


def _rules_with(method: str) -> Any:
    return _derived(lambda self: rules_with(self.variant.rules, method))


@attrs.frozen(eq=False, kw_only=True)
class Rulebook:
    """A variant's lookup tables. It compares by identity, which is quick, as many caches use it."""

    variant: Variant
    # The house rules, each list named after the method that its rules override.
    refuse_rules: tuple[Rule, ...] = _rules_with("refuse")
    refuse_set_rules: tuple[Rule, ...] = _rules_with("refuse_set")
    refuse_take_rules: tuple[Rule, ...] = _rules_with("refuse_take")
    demands_rules: tuple[Rule, ...] = _rules_with("demands")
    refuse_out_rules: tuple[Rule, ...] = _rules_with("refuse_out")
    score_rules: tuple[Rule, ...] = _rules_with("score")
    score_set_rules: tuple[Rule, ...] = _rules_with("score_set")
    winners_rules: tuple[Rule, ...] = _rules_with("winners")
    round_options_rules: tuple[Rule, ...] = _rules_with("round_options")
    points_to_open_rules: tuple[Rule, ...] = _rules_with("points_to_open")
    next_dealer_rules: tuple[Rule, ...] = _rules_with("next_dealer")
    # The `refuse_rules` again, by their flags. A soft rule is one that may give way.
    firm_rules: tuple[Rule, ...]
    soft_rules: tuple[Rule, ...]
    look_ahead_rules: tuple[Rule, ...]
    has_refusals: bool  # Whether any house rule has one of the four methods that refuse.
    rules_give_points: bool = _derived(lambda self: bool(self.score_rules or self.score_set_rules))
    needs_search: bool = _derived(lambda self: bool(self.look_ahead_rules or self.refuse_out_rules))
    remembers: bool
    side_count: int
    side_of: tuple[int, ...]  # by seat
    # The options that are enums, as flags, which are quicker to test.
    has_take_top: bool
    always_gives_top: bool
    gives_lone_card: bool
    has_take_pile: bool
    pair_may_include_wild: bool
    natural_pair_takes_wild_top: bool
    banks_jokers: bool
    lays_single_jokers: bool
    deck: bytes
    full_sets: frozenset[bytes]  # For each rank, all of its cards in the deck.
    aside: bytes  # They are never in a hand or a set, so the tables below need not leave them out.
    not_aside: bytes
    wilds: bytes
    naturals: bytes
    # By card: its value, and the slot that it goes to unless it is played as a wild.
    values: tuple[int, ...]
    slot_of: bytes
    # Tables for `bytes.translate`. They turn each card into its slot, and into the first card of
    # the same rank and value.
    to_slots: bytes
    equivalents: bytes
    # By slot: the cards that belong there, all but its naturals, the naturals of other ranks, and
    # the cards that cannot help to take a pile whose top card belongs there.
    cards_of: tuple[bytes, ...]
    other_cards: tuple[bytes, ...]
    other_naturals: tuple[bytes, ...]
    no_use_for_pile: tuple[bytes, ...]
    # None in place of itself, as `attrs.astuple` of a state would follow that for ever.
    _without_rules: "Rulebook | None"

    @property
    def options_only(self) -> "Rulebook":
        """The same options with no house rules."""
        return self._without_rules or self

    @property
    def rules_change_the_deal(self) -> bool:
        return bool(self.round_options_rules or self.points_to_open_rules or self.demands_rules)

    def wilds_in(self, cards: bytes) -> bytes:
        return cards.translate(None, self.naturals)

    def naturals_in(self, cards: bytes) -> bytes:
        return cards.translate(None, self.wilds)

    def aside_in(self, cards: bytes) -> bytes:
        return cards.translate(None, self.not_aside)

    def without_aside(self, cards: bytes) -> bytes:
        return cards.translate(None, self.aside)

    def slot_for(self, cards: bytes) -> int:
        """Where cards that are laid together go: with their naturals, if they have any."""
        naturals = cards.translate(None, self.wilds)
        return self.slot_of[naturals[0]] if naturals else WILD_SET

    def value(self, cards: bytes) -> int:
        return sum(map(self.values.__getitem__, cards))

    def highest_first(self, cards: bytes) -> bytes:
        """The cards by falling value. Those of equal value keep their order."""
        return bytes(sorted(cards, key=self.values.__getitem__, reverse=True))

    def __reduce__(self) -> tuple[object, ...]:
        return rulebook_for, (self.variant,)


def rulebook_for(variant: Variant) -> Rulebook:
    check_instance("variant", variant, Variant, InvalidVariantError)
    # Rules that hold 50 and 50.0 are equal but may play differently, so their repr is in the key.
    return _build_rulebook(variant, repr(variant.rules))


@lru_cache(maxsize=64)
def _build_rulebook(variant: Variant, _rules_repr: str) -> Rulebook:
    slot_of = bytes(
        WILD_SET if card.rank in variant.wild_ranks else card.rank._place for card in CARDS
    )
    cards_of = tuple(bytes(card for card, home in enumerate(slot_of) if home == s) for s in SLOTS)
    naturals = b"".join(cards_of[:WILD_SET])
    pair_may_include_wild = variant.take_pile is TakePileRule.PAIR_OR_WILD
    natural_pair_takes_wild_top = variant.pile_on_wild is PileOnWildRule.NATURAL_PAIR
    takers = [
        own + cards_of[WILD_SET] if pair_may_include_wild else own for own in cards_of[:WILD_SET]
    ]
    takers.append(naturals if natural_pair_takes_wild_top else cards_of[WILD_SET])
    deck = encode(variant.deck())
    values = tuple(map(variant.value, CARDS))
    ranks_and_values = [(card.rank, value) for card, value in zip(CARDS, values, strict=True)]
    refuse_rules = rules_with(variant.rules, "refuse")
    refusing_methods = ("refuse", "refuse_set", "refuse_take", "refuse_out")
    return Rulebook(
        variant=variant,
        firm_rules=tuple(rule for rule in refuse_rules if not rule.may_give_way),
        soft_rules=tuple(rule for rule in refuse_rules if rule.may_give_way),
        look_ahead_rules=tuple(rule for rule in refuse_rules if rule.looks_ahead),
        has_refusals=any(rules_with(variant.rules, method) for method in refusing_methods),
        remembers=any(rule.remembers for rule in variant.rules),
        side_count=variant.side_count,
        side_of=tuple(map(variant.side_of, range(variant.players))),
        has_take_top=variant.take_top is not TakeTopRule.NEVER,
        always_gives_top=variant.take_top is TakeTopRule.ALWAYS,
        gives_lone_card=variant.take_top is TakeTopRule.LONE_CARD,
        has_take_pile=variant.take_pile is not TakePileRule.NEVER,
        pair_may_include_wild=pair_may_include_wild,
        natural_pair_takes_wild_top=natural_pair_takes_wild_top,
        banks_jokers=variant.jokers is JokerRule.BANKED,
        lays_single_jokers=variant.jokers is JokerRule.SINGLY,
        deck=deck,
        full_sets=frozenset(rank_groups(deck, at_least=3)),
        aside=encode(sorted(variant.aside_cards)),
        not_aside=all_but(encode(variant.aside_cards)),
        wilds=cards_of[WILD_SET],
        naturals=naturals,
        values=values,
        slot_of=slot_of,
        to_slots=slot_of.ljust(256, b"\0"),
        equivalents=bytes(map(ranks_and_values.index, ranks_and_values)).ljust(256, b"\0"),
        cards_of=cards_of,
        other_cards=(*map(all_but, cards_of[:WILD_SET]), all_but(b"")),
        other_naturals=tuple(naturals.translate(None, own) for own in cards_of),
        no_use_for_pile=tuple(map(all_but, takers)),
        without_rules=rulebook_for(with_options(variant, rules=())) if variant.rules else None,
    )


def may_have_opening_minimum(variant: Variant) -> bool:
    """Whether there may be a round in which a first set is not enough to open with."""
    by_rule = bool(rules_with(variant.rules, "points_to_open"))
    return variant.opening_points > 0 or variant.opening_sets > 1 or by_rule
