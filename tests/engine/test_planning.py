import contextlib
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import GameState, IllegalMoveError, InvalidStateError, LayOff, Meld, Rank, Reason
from queens.testing import variants
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO, laying, position

KINGS = ["KC KD KH"]


def plan(variant, cards, sets=(), onto=None):
    view = laying(variant, cards, sets).view(0)
    return "; ".join(map(str, view.plan_lay(cards, onto)))


@pytest.mark.parametrize(
    ("variant", "cards", "sets", "onto", "moves"),
    [
        (MILLE, "2C 7S 7H 7D 7C", KINGS, None, "meld 7C 7D 7H; layoff 7S; layoff 2C on 7"),
        (MILLE, "KS KS 2C", KINGS, None, "layoff KS; layoff KS; layoff 2C on K"),
        (SOLO, "5C 5D 9C 9D 9H AC", [], None, "meld 9C 9D 9H; meld 5C 5D AC"),
        (SOLO, "5C 5D AC AD AH 2C", [], None, "meld AC AD AH; meld 5C 5D 2C"),
        (SOLO, "JK 9C 9D 9H", [], None, "meld 9C 9D 9H; layoff JK"),
        (SOLO, "JK JK JK", KINGS, None, "meld JK JK JK"),
        (SOLO, "JK JK", [*KINGS, "JK"], None, "layoff JK; layoff JK"),
        (MILLE, "2C 2D 2H 2S", KINGS, None, "meld 2C 2D 2H; layoff 2S"),
        (PARTNERSHIP, "2C 2D 2H", KINGS, None, "layoff 2C on K; layoff 2D on K; layoff 2H on K"),
        (MILLE, "2C 2D 2H", [], "2", "meld 2C 2D 2H"),
        (MILLE, "2C 2D 2H", KINGS, "K", "layoff 2C on K; layoff 2D on K; layoff 2H on K"),
        (
            MILLE,
            "KS 2C 2D 2H",
            KINGS,
            None,
            "layoff KS; layoff 2C on K; layoff 2D on K; layoff 2H on K",
        ),
        (MILLE, "2C", [*KINGS, "2D 2H 2S"], None, "layoff 2C"),
        (MILLE, "2C", [*KINGS, "5C 5D 5H"], "K", "layoff 2C on K"),
        (BANK, "7C 7D 2C 2D", KINGS, None, "meld 7C 7D 2C; layoff 2D on K"),
    ],
)
def test_a_selection_goes_down_the_way_a_player_would_lay_it(variant, cards, sets, onto, moves):
    assert plan(variant, cards, sets, onto) == moves


@pytest.mark.parametrize(
    ("variant", "cards", "sets", "onto", "reason", "sentence", "move"),
    [
        (
            MILLE,
            "7C 7D",
            [],
            None,
            "too_few_cards",
            "A new set of sevens needs three cards.",
            None,
        ),
        (
            MILLE,
            "7C 8C 9C",
            [],
            None,
            "too_few_cards",
            "A new set of sevens needs three cards.",
            None,
        ),
        (MILLE, "2C", [], None, "no_such_set", "Your side has no set for 2C to go on.", None),
        (
            MILLE,
            "2C",
            KINGS,
            "7",
            "no_such_set",
            "Your side has no set of sevens.",
            LayOff("2C", "7"),
        ),
        (
            MILLE,
            "7C 2C",
            KINGS,
            "K",
            "not_wild",
            "7C is not wild, so it cannot go on kings.",
            LayOff("7C", "K"),
        ),
        (
            BANK,
            "7C 7D 2C 2D",
            KINGS,
            "7",
            "too_many_wilds",
            "A set can hold at most one wild.",
            LayOff("2D", "7"),
        ),
        (
            SOLO,
            "JK",
            [],
            None,
            "joker_needs_opening",
            "Your side must lay a set before it can lay a single joker.",
            LayOff("JK"),
        ),
        (
            PARTNERSHIP,
            "7C 2C 2D",
            [],
            None,
            "too_few_naturals",
            "A new set needs at least 2 natural cards.",
            Meld("7C 2C 2D"),
        ),
    ],
)
def test_a_selection_that_cannot_go_down_says_why(
    variant, cards, sets, onto, reason, sentence, move
):
    with pytest.raises(IllegalMoveError) as caught:
        plan(variant, cards, sets, onto)
    assert (caught.value.reason, str(caught.value), caught.value.move) == (reason, sentence, move)


def test_too_few_cards_are_counted():
    with pytest.raises(IllegalMoveError) as caught:
        plan(MILLE, "5C 5D 5H 6C 6D")
    assert caught.value.details == {"count": 2, "rank": Rank.SIX}
    assert str(caught.value) == "A new set of sixes needs three cards."


@pytest.mark.parametrize(
    ("view", "cards", "reason", "sentence"),
    [
        (laying(MILLE, "5C").view(0), "", Reason.TOO_FEW_CARDS, "Choose the cards to lay."),
        (laying(MILLE, "5C").view(0), "5C 5D", Reason.NOT_IN_HAND, "You do not hold 5D."),
        (laying(MILLE, "5C").view(1), "3C", Reason.NOT_YOUR_TURN, "It is not your turn."),
        (
            position(MILLE, "5C").view(0),
            "5C",
            Reason.MUST_DRAW_FIRST,
            "You must draw before you lay or discard.",
        ),
    ],
)
def test_the_selection_must_be_the_movers_own_after_the_draw(view, cards, reason, sentence):
    with pytest.raises(IllegalMoveError) as caught:
        view.plan_lay(cards)
    assert (caught.value.reason, str(caught.value), caught.value.move) == (reason, sentence, None)


def laid_by(move):
    return Counter(move.cards if isinstance(move, Meld) else [move.card])


def can_lay(state, cards, fits, failed):
    """Brute force: is there any order of legal moves that lays exactly these cards?"""
    if not cards:
        return True
    if state.sets in failed:
        return False
    failed.add(state.sets)
    lays = [m for m in state.legal_moves() if isinstance(m, Meld | LayOff) and laid_by(m) <= cards]
    steps = [(state.apply(move), cards - laid_by(move)) for move in lays]
    return any(fits(after) and can_lay(after, left, fits, failed) for after, left in steps)


@st.composite
def selections(draw):
    """Few ranks and many wilds and jokers, so that selections are often just possible or not."""
    variant = draw(
        variants(
            SOLO.replace(players=2, decks=8, jokers_per_deck=4),
            natural_opening=st.booleans(),
            wild_sets=st.booleans(),
            min_naturals=st.integers(1, 3),
            max_wilds=st.none() | st.integers(0, 2),
            jokers=st.sampled_from(["singly", "sets", "banked"]),
        )
    )
    pool = ["7C", "7C", "KC", "2C", "AC", *(["JK"] * (variant.jokers != "banked"))]
    hand = draw(st.lists(st.sampled_from(pool), min_size=1, max_size=7))
    options = [["7D 7D 7D", "7D 7D 2D"], ["KD KD KD"], ["JK", "JK JK", "JK JK JK"], ["2H 2H 2H"]]
    state = GameState.arrange(variant, hands=[hand, "3C"], phase="play", seed=0)
    for choices in options:
        if one := draw(st.sampled_from([None, None, *choices])):
            with contextlib.suppress(InvalidStateError):
                state = laying(variant, hand, [*state.sets[0], one])
    return state, draw(st.sampled_from([None, None, None, Rank.SEVEN, Rank.JOKER, Rank.ACE]))


@settings(max_examples=600)
@given(selections())
def test_a_way_is_found_whenever_brute_force_finds_one(case):
    state, onto = case
    cards = Counter(state.hands[0])

    def fits(after):
        grown = {one.rank for one in set(after.sets[0]) - set(state.sets[0])}
        return onto is None or grown == {None if onto is Rank.ACE else onto}

    try:
        moves = state.view(0).plan_lay(state.hands[0], onto)
    except IllegalMoveError:
        assert not can_lay(state, cards, fits, set())
    else:
        after = state
        for move in moves:
            after = after.apply(move)
        assert after.hands[0] == ()
        assert fits(after)


def test_a_card_left_over_from_closing_a_set_is_explained():
    sevens = ["7C 7D 7H 7S 7S"]
    view = laying(MILLE.replace(close_sets_at=7), "7C 7D 7H 9C 4D", sevens).view(0)
    with pytest.raises(IllegalMoveError, match="Once a set of sevens is closed") as caught:
        view.plan_lay("7C 7D 7H")
    assert caught.value.details == {"count": 1, "rank": Rank.SEVEN, "closed": True}


def test_a_whole_plan_is_no_move():
    view = laying(MILLE, "7C 7D 7H 7S 9C").view(0)
    with pytest.raises(IllegalMoveError, match="one at a time"):
        view.after(view.plan_lay("7C 7D 7H 7S"))
