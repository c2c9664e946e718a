"""Openings that need so many points or sets."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import GameState, InvalidStateError, LayOff, Meld, Reason, formats, parse_cards
from queens._engine.duties import duties_of
from queens._engine.sampling import _needed_cards
from queens._model.codes import encode, holds, sort_cards, without
from queens._play.internals import board_of
from queens.testing import check_state, variants
from tests.helpers import MILLE, SOLO, laying, listed, play, position, refusal, spelt, why
from tests.reference import naive_rules as naive
from tests.reference.compare import position_of, rules_of

FIFTY = MILLE.replace(opening_points=50)
TENS = "10C 10C 10D 10D 10H"


def test_five_tens_open_at_50_as_a_meld_and_two_lay_offs():
    state = play(laying(FIFTY, f"{TENS} 5C 6C"), "meld 10C 10C 10D")
    assert listed(state) == ["layoff 10D", "layoff 10H"]
    assert listed(play(state, "layoff 10D", "layoff 10H")) == ["discard 5C", "discard 6C"]


def test_the_last_card_is_no_help_if_it_must_be_discarded():
    assert listed(laying(FIFTY, TENS), "meld")
    assert not listed(laying(FIFTY.replace(discard_to_go_out=True), TENS), "meld")


def test_the_cards_picked_up_with_the_pile_may_help():
    assert "pile 10C 10D" in listed(position(FIFTY, "10C 10D 5C", pile="10S 10S 10H"))
    state = position(FIFTY, "10C 10D 5C", pile="9S 10S 10H")
    assert why(state, "pile 10C 10D") is Reason.OPENING_OUT_OF_REACH


def test_nobody_goes_out_short_of_the_opening():
    assert listed(laying(FIFTY, "5C 5D 5H")) == ["discard 5C", "discard 5D", "discard 5H"]


def test_once_a_side_has_opened_any_lay_will_do():
    assert "meld 5C 5D 5H" in listed(laying(FIFTY, "5C 5D 5H", ["QC QD QS"]))


def test_the_wild_set_counts_as_a_set_and_a_short_set_does_not():
    two = SOLO.replace(opening_sets=2)
    assert listed(laying(two, "5C 5D 5H 2C 2D AC"), "meld 5C 5D 5H")
    assert not listed(laying(two, "5C 5D 5H JK JK"), "meld")
    assert listed(laying(SOLO.replace(opening_points=65), "5C 5D 5H JK"), "meld")


def test_wilds_count_only_as_far_as_the_sets_have_room():
    variant = MILLE.replace(max_wilds=1, opening_points=60)
    with pytest.raises(InvalidStateError, match="short of its opening"):
        laying(variant, "2D 5C", ["KC KD 2C"])
    wild_set = laying(variant.replace(opening_points=80), "2S 5C", ["2C 2D 2H"])
    assert listed(wild_set) == ["layoff 2S"]


def test_a_set_that_cannot_open_is_not_forced():
    assert listed(laying(FIFTY.replace(forced_sets=True), "5C 5D 5H 6C"), "discard")


@pytest.mark.parametrize(
    ("options", "hand", "sets", "move", "sentence"),
    [
        (
            {},
            "5C 5D 5H KC KD KH",
            [],
            "meld 5C 5D 5H",
            "50 points to open, and this hand can lay 45",
        ),
        (
            {"opening_sets": 3},
            "QC QD QS 5C 5D 2C",
            [],
            "meld QC QD QS",
            "3 sets to open, and this hand can lay 2",
        ),
        (
            {"opening_sets": 2},
            "5C 5D 5H KC KD KH",
            [],
            "meld KC KD KH",
            "50 points in 2 sets to open, and this hand can lay 45",
        ),
        (
            {"opening_sets": 2},
            "5C 5D 2C",
            ["QC QD QS"],
            "layoff 2C on Q",
            "2 sets to open, and after this move it could have 1",
        ),
    ],
)
def test_a_lay_that_cannot_open_says_how_far_it_gets(options, hand, sets, move, sentence):
    error = refusal(laying(FIFTY.replace(**options), hand, sets), move)
    assert str(error) == f"Your side needs {sentence} at most."


def test_an_early_discard_says_what_is_lacking():
    state = laying(FIFTY.replace(opening_sets=2), "5C 5D 2C 6C", ["KC KD KH"])
    error = refusal(state, "discard 6C")
    assert str(error) == "Lay 1 more set and 20 more points before you discard."


def test_an_opening_that_lacks_only_a_set_asks_for_no_points():
    state = laying(MILLE.replace(opening_sets=2), "5C 5D 5H", ["KC KD KH"])
    assert str(refusal(state, "discard 5C")) == "Lay 1 more set before you discard."


def test_plan_lay_starts_the_sets_that_the_opening_needs():
    view = laying(MILLE.replace(opening_sets=2), "7C 7D 7H 2C 2D 2H 9C").view(0)
    assert set(view.plan_lay("7C 7D 7H 2C 2D 2H")) == {Meld("7C 7D 7H"), Meld("2C 2D 2H")}
    view = laying(FIFTY, f"{TENS} 9C").view(0)
    assert view.plan_lay("10C 10C 10D 10H") == (Meld("10C 10C 10D"), LayOff("10H"))


@pytest.mark.parametrize(
    "fields",
    [
        {"phase": "play", "hands": ["KS 5C", "3C"]},
        {"phase": "draw"},
        {"phase": "play", "to_move": 1},
    ],
)
def test_a_side_cannot_be_left_short(fields):
    with pytest.raises(InvalidStateError, match=r"sets\[0\] is short of its opening"):
        position(FIFTY, "KS KS 5C", ["KC KD KH"], **fields)


def test_nor_in_a_saved_state():
    data = formats.to_dict(laying(FIFTY, "KS KS 5C", ["KC KD KH"]))
    data["variant"]["opening_points"] = 51
    with pytest.raises(InvalidStateError, match="short of its opening"):
        formats.from_dict(data, GameState)


@pytest.mark.parametrize(("points", "hand"), [(50, "KS KS 5C"), (290, "QS QS 2C 2D 2H")])
def test_a_sample_gives_the_mover_what_it_needs(points, hand):
    view = laying(MILLE.replace(opening_points=points), hand, ["KC KD KH"]).view(1)
    samples = [view.sample(seed) for seed in range(10)]
    for sample in samples:
        check_state(sample)
        assert sample.view(1) == view
    assert len({sample.stock for sample in samples}) == 10
    assert formats.loads(formats.dumps(view), type(view)) == view


@pytest.mark.parametrize(
    ("points", "hand", "sampled"),
    [(50, "KS KS 5C", "7H JD 2H"), (230, "QS QS 2C 5C 6C 7C", "QS 2C 2C 2D 2D 2H")],
)
def test_a_seed_keeps_giving_the_mover_the_same_cards(points, hand, sampled):
    view = laying(MILLE.replace(opening_points=points), hand, ["KC KD KH"]).view(1)
    assert spelt(view.sample(7).hands[0]) == sampled


def test_a_huge_hand_of_wilds():
    variant = FIFTY.replace(decks=8, wild_ranks="2 3 4 5 6 7 8 9 10 J K A", opening_points=530)
    hand = list(dict.fromkeys(variant.deck()))[:50]
    assert sum(map(variant.value, hand)) == 530
    state = laying(variant, hand)
    assert len(state.legal_moves()) > 15_000
    assert not listed(laying(variant.replace(discard_to_go_out=True), hand), "meld")


TABLES = variants(
    SOLO.replace(players=2, decks=8, jokers_per_deck=4, values={"7S": 30, "2S": 0}),
    opening_points=st.sampled_from([0, 40, 70, 100, 140, 200]),
    opening_sets=st.integers(1, 4),
    discard_to_go_out=st.booleans(),
    wild_sets=st.booleans(),
    min_naturals=st.integers(1, 3),
    max_wilds=st.none() | st.integers(0, 2),
    jokers=st.sampled_from(["singly", "sets"]),
    close_sets_at=st.sampled_from([None, 4, 5]),
)
CARDS = st.sampled_from(parse_cards("5C 7C 7S KC QS JK 2C 2S AC"))


@settings(max_examples=400)
@given(TABLES, st.lists(CARDS, min_size=1, max_size=9), st.sampled_from(["", "JK", "JK JK"]))
def test_the_sum_agrees_with_trying_every_lay(variant, hand, jokers):
    sets = ["5D 5D 5H", *([jokers] if jokers and variant.jokers == "singly" else [])]
    plain = laying(variant.replace(opening_points=0, opening_sets=1), hand, sets)
    try:
        possible = bool(laying(variant, hand, sets))
    except InvalidStateError:
        possible = False
    assert possible == naive.can_complete_opening(rules_of(variant), position_of(plain)), spelt(
        hand
    )


@settings(max_examples=150)
@given(
    TABLES, st.lists(CARDS, max_size=4), st.lists(CARDS, min_size=3, max_size=8), st.integers(1, 3)
)
def test_hidden_cards_that_finish_the_opening_are_found_if_any_choice_would(
    variant, known, unseen, count
):
    plain = variant.replace(opening_points=0, opening_sets=1)
    board = board_of(laying(plain, "9C", ["3C 3D 3H"]))
    board = board._replace(round=board_of(GameState.new(variant, seed=0)).round)
    known, unseen = encode(known), encode(unseen)

    def can_finish(hidden):
        return duties_of(board, sort_cards(known + bytes(hidden))).can_finish()

    picked = _needed_cards(board, known, count, unseen)
    assert holds(unseen, picked)
    filled = (picked + without(unseen, picked))[:count]
    assert can_finish(filled) == any(map(can_finish, combinations(unseen, count)))


@pytest.mark.parametrize(
    ("options", "is_saved"),
    [({}, False), ({"opening_points": 1}, True), ({"opening_sets": 2}, True)],
)
def test_a_view_is_saved_with_to_open_only_where_a_first_set_may_not_do(options, is_saved):
    view = position(MILLE.replace(**options), "5C").view(0)
    assert ("to_open" in formats.to_dict(view)) is is_saved
