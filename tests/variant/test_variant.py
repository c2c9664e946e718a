import pydoc
from enum import EnumType
from typing import Literal, get_type_hints

import attrs
import pytest
from hypothesis import given

import queens
from queens import CardValues, InvalidVariantError, QueensError, Rank, TakeTopRule, Variant
from queens._variant.option_kinds import Choice, Flag, Number
from queens._variant.options import OPTIONS, Options, plain_options
from queens.testing import variants
from tests.helpers import BANK, MILLE, PARTNERSHIP, PRESETS, SOLO

# The option's least and greatest value, then its value in solo, bank, partnership and mille.
NUMBERS = {
    "players": (2, 16, 3, 4, 4, 2),
    "decks": (1, 10, 2, 3, 2, 2),
    "jokers_per_deck": (0, 4, 2, 2, 2, 0),
    "hand_size": (2, 50, 13, 13, 11, 15),
    "cut_bonus": (0, 10_000, 100, 100, 0, 0),
    "cut_spread": (0, 20, 5, 5, 5, 5),
    "min_naturals": (1, 3, 1, 2, 2, 1),
    "opening_points": (0, 10_000, 0, 0, 0, 0),
    "opening_sets": (1, 5, 1, 1, 1, 1),
    "reshuffles": (0, 100, 1, 1, 1, 1),
    "draw_count": (1, 5, 1, 1, 1, 1),
    "pile_limit": (1, 100, None, None, None, None),
    "turn_limit": (1, 100_000, 1000, 1000, 1000, 1000),
    "going_out_bonus": (0, 10_000, 0, 0, 0, 0),
    "natural_out_multiplier": (1, 10, 1, 1, 1, 2),
    "full_set_multiplier": (1, 10, 1, 1, 1, 2),
    "target": (1, 1_000_000, 2000, 2000, 1500, 1200),
    "max_rounds": (1, 10_000, None, None, None, None),
}
OTHERS = {
    "teams": (None, 2, 2, None),
    "wild_ranks": (["A", "2"], ["2"], ["2"], ["2"]),
    "bury_wild_upcard": (False, False, True, False),
    "cut_includes_upcard": (True, False, True, True),
    "first_turn_from_stock": (True, False, False, False),
    "take_top": ("always", "never", "always", "wild_upcard"),
    "take_pile": ("never", "natural_pair", "pair_or_wild", "natural_pair"),
    "take_pile_needs_opening": (False, False, True, False),
    "natural_opening": (True, False, False, False),
    "max_wilds": (None, 1, None, None),
    "wild_sets": (True, False, False, True),
    "jokers": ("singly", "banked", "sets", "sets"),
    "forced_sets": (False, True, False, False),
    "discard_taken": (False, True, True, True),
    "losers_score_sets": (True, False, True, True),
    "charge_partners": (False, False, False, False),
    "pile_on_wild": ("two_wilds",) * 4,
    "pile_by_lay_off": (False,) * 4,
    **dict.fromkeys(
        ["pile_needs_new_set", "discard_to_go_out", "pile_outlasts_stock"], (False,) * 4
    ),
    "foot_size": (0,) * 4,
    "aside_cards": ([],) * 4,
    "cover_wild_upcard": (False,) * 4,
    "close_sets_at": (None,) * 4,
    "rules": ([], [], [], []),
}
VALUES = {
    "QS": (100, 100, 100, 100),
    "JK": (50, 50, 50, 50),
    "JD": (10, 10, 10, 50),
    "2C": (20, 20, 20, 20),
    "AS": (20, 20, 20, 15),
    "JC QH KS": (10, 10, 10, 10),
    "10C": (10, 5, 10, 10),
    "9C": (5, 5, 10, 5),
    "3C 4C 5C 6C 7C 8C": (5, 5, 5, 5),
}


def test_the_presets_have_these_options():
    expected = {name: row[2:] for name, row in NUMBERS.items()} | OTHERS
    assert {*expected, "values"} == set(OPTIONS) == set(attrs.fields_dict(Variant))
    for name, row in expected.items():
        assert tuple(plain_options(preset)[name] for preset in PRESETS) == row, name
    assert [Variant.solo(), Variant.bank(), Variant(), Variant.mille()] == PRESETS


@pytest.mark.parametrize("field", attrs.fields(Variant), ids=lambda field: field.name)
def test_the_typed_keywords_are_the_declared_options(field):
    keywords = get_type_hints(Options)
    assert list(keywords) == list(OPTIONS)
    if isinstance(OPTIONS[field.name].kind, Flag | Number):
        assert keywords[field.name] == field.type
    elif isinstance(OPTIONS[field.name].kind, Choice):
        assert (
            keywords[field.name] == field.type | Literal[*(choice.value for choice in field.type)]
        )
    assert Variant(**{field.name: field.default}) == Variant()


def test_the_presets_have_these_values():
    for cards, row in VALUES.items():
        assert {tuple(v.value(card) for v in PRESETS) for card in cards.split()} == {row}


@pytest.mark.parametrize("name", NUMBERS)
def test_each_number_has_its_range(name):
    low, high = NUMBERS[name][:2]
    base = Variant(players=2, decks=8, hand_size=2)
    assert [getattr(base.replace(**{name: n}), name) for n in (low, high)] == [low, high]
    for bad in (low - 1, high + 1, True, 2.5, "3", 10**5000):
        with pytest.raises(InvalidVariantError, match=f"{name}.* from {low:,} to {high:,}"):
            base.replace(**{name: bad})


def test_partnership_forms_two_teams_when_it_can():
    assert [Variant.partnership(n).teams for n in range(2, 9)] == [None, None, 2, None, 2, None, 2]
    six = Variant.partnership(6)
    assert ([six.side_of(seat) for seat in range(6)], six.decks) == ([0, 1, 0, 1, 0, 1], 2)


def test_as_many_teams_as_players_means_none():
    assert Variant(players=3, teams=3) == Variant(players=3, teams=None)
    assert (Variant(players=3, teams=3).side_count, SOLO.side_of(2)) == (3, 2)


@pytest.mark.parametrize(
    ("base", "options", "hint"),
    [
        (PARTNERSHIP, {"players": 5}, "Set teams to None"),
        (PARTNERSHIP, {"teams": 8}, "divides 4"),
        (PARTNERSHIP, {"teams": 1}, "teams"),
        (MILLE, {"decks": 1, "jokers_per_deck": 1, "hand_size": 26}, "Raise decks"),
        (MILLE, {"wild_ranks": "2 3 4 5 6 7 8 9 10 J Q K A"}, "Leave at least one"),
        (SOLO, {"wild_ranks": "JK"}, "Set jokers to 'sets'"),
        (BANK, {"wild_ranks": ["2", "joker"]}, "jokers='banked'"),
        (BANK, {"opening_points": 50}, "Banked jokers .* opening_points to 0"),
        (BANK, {"opening_sets": 2}, "Banked jokers .* opening_sets to 1"),
        (MILLE, {"wild_ranks": "1"}, "wild_ranks: '1' is not a rank"),
        (MILLE, {"wild_ranks": None}, r"\[\] for none"),
        (MILLE, {"dekcs": 3}, "Did you mean 'decks'"),
        (MILLE, {"runs": True}, r"'runs'\. The manual and help.*queens\.Rule"),
        (MILLE, {"self": 3}, "no option 'self'"),
        (MILLE, {"take_top": "alway"}, "take_top.*'always'"),
        (MILLE, {"jokers": 2}, "jokers.*sets, singly, banked"),
        (MILLE, {"wild_sets": 1}, "wild_sets must be True or False"),
        (MILLE, {"max_wilds": -1}, "max_wilds"),
        (MILLE, {"values": 5}, "values must map"),
        (MILLE, {"values": {"Q": 10_001}}, "values: Q .* 0 to 10,000"),
        (MILLE, {"values": {"Q": None}}, "values: Q"),
        (MILLE, {"values": {"ZZ": 1}}, "values: 'ZZ' is neither"),
        (MILLE, {"values": {"Q": 1, "queens": 2}}, "Q twice"),
    ],
)
def test_a_bad_variant_names_the_option_and_a_way_out(base, options, hint):
    with pytest.raises(InvalidVariantError, match=hint):
        base.replace(**options)


def test_the_constructor_and_preset_catch_misspellings_too():
    with pytest.raises(InvalidVariantError, match="'hand_size'"):
        Variant(handsize=5)
    with pytest.raises(InvalidVariantError, match="'mille'"):
        Variant.preset("mile")


def test_two_cards_left_after_the_deal_are_enough():
    assert len(MILLE.replace(decks=1, hand_size=25).deck()) == 52


def test_replace_takes_text_and_changes_nothing_else():
    house = SOLO.replace(take_top="never", wild_ranks=["K", 2])
    assert (house.take_top, house.wild_ranks) == (TakeTopRule.NEVER, {Rank.KING, Rank.TWO})
    assert house.replace(take_top=TakeTopRule.ALWAYS, wild_ranks="A, 2") == SOLO


def test_a_mapping_changes_its_entries_and_card_values_replace_the_table():
    house = MILLE.replace(values={"Q": 15, "joker": 1, "JD": None})
    assert [house.value(card) for card in ("QH", "QS", "JK", "JD", "AC")] == [15, 100, 1, 10, 15]
    flat = CardValues(dict.fromkeys(Rank, 1))
    assert {MILLE.replace(values=flat).value(card) for card in MILLE.deck()} == {1}
    assert eval(repr(MILLE.values)) == MILLE.values
    with pytest.raises(InvalidVariantError, match="add 3, 4"):
        CardValues({"Q": 1})


@given(variants())
def test_repr_is_python_for_an_equal_variant(variant):
    copy = eval(repr(variant), vars(queens))
    assert (copy, hash(copy)) == (variant, hash(variant))


@pytest.mark.parametrize(
    "call", [lambda: SOLO.side_of(3), lambda: SOLO.value(5), lambda: SOLO.is_wild(None)]
)
def test_what_is_not_a_seat_or_a_card(call):
    with pytest.raises(QueensError, match=r"seat|card"):
        call()


def test_help_describes_every_option():
    text = pydoc.render_doc(Variant)
    assert [name for name, option in OPTIONS.items() if option.meaning not in text] == []


@pytest.mark.parametrize(
    "name", [name for name in queens.__all__ if isinstance(getattr(queens, name), EnumType)]
)
def test_every_enum_refuses_a_stray_word_as_bad_input(name):
    with pytest.raises(queens.ParseError, match="'x' is not a"):
        getattr(queens, name)("x")
