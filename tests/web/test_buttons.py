import pytest

from examples.web.buttons import hints, moves_for
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO, laying, position

SETS = ["5C 5D 5H", "7C 7D 7H", "KC KD KH"]


@pytest.mark.parametrize(
    ("state", "button", "cards", "why"),
    [
        (position(MILLE, "5C", to_move=1), "pile", [], "not your turn"),
        (position(MILLE, "5C", to_move=1), "discard", [], "not your turn"),
        (position(MILLE, "5C"), "discard", [], "must draw"),
        (position(SOLO, "5C 5D"), "pile", [], "whole pile cannot be taken"),
        (position(PARTNERSHIP, "5C 5D", pile="5H"), "pile", ["5C"], "must open before"),
        (position(MILLE, "5C 6C", pile="5H"), "pile", [], "you need two fives"),
        (position(PARTNERSHIP, "9C 9D 2C", SETS, pile="9H"), "pile", [], "Select the two"),
        (position(MILLE, "9C 9D 5C", pile="9H"), "pile", ["9C", "5C"], "you need two nines"),
        (position(MILLE, "9C 9D 5C 6C", pile="9H"), "pile", ["9C", "9D", "5C"], "no set of fives"),
        (laying(MILLE, "5C 5D"), "pile", [], "already drawn"),
        (laying(MILLE, "5C 5D"), "discard", [], "Select one card"),
        (laying(MILLE, "5C 5D"), "discard", ["5C", "5D"], "Select one card"),
        (laying(BANK, "9C 9D 9H"), "discard", [], "three nines"),
        (laying(BANK, "9C 9D 9H"), "confirm", [], "three nines"),
        (laying(MILLE, "2C 9C", SETS), "lay", ["2C"], "Which set"),
        (laying(PARTNERSHIP, "2C 2D 2H", SETS), "lay", ["2C", "2D", "2H"], "a set of their own"),
        (laying(MILLE, "5C 5D 5H 3C"), "lay", ["5C", "5D", "5H", "3C"], "new set of threes"),
    ],
)
def test_a_button_gives_the_real_reason(state, button, cards, why):
    assert why in hints(state.view(0), (), cards)[button]["why"]


@pytest.mark.parametrize(
    ("state", "button", "cards", "moves"),
    [
        (position(MILLE, "9C 9D 5C", pile="9H"), "pile", [], ["pile 9C 9D"]),
        (position(MILLE, "9C 9D 5C", pile="9H"), "pile_click", [], ["pile 9C 9D"]),
        (position(PARTNERSHIP, "9C 9D", SETS, pile="9H"), "pile_click", [], ["take"]),
        (
            position(PARTNERSHIP, "9C 9D", SETS, pile="9H"),
            "pile_click",
            ["9C", "9D"],
            ["pile 9C 9D"],
        ),
        (position(MILLE, "9C 9D 5C", pile="9H"), "pile", ["9C"], ["pile 9C 9D"]),
        (
            position(PARTNERSHIP, "9C 9D 2C 4S", SETS, pile="9H"),
            "pile_click",
            ["9C", "9D", "2C"],
            ["pile 9C 9D", "layoff 2C on 9"],
        ),
        (laying(MILLE, "2C 9C", SETS), "set1", ["2C"], ["layoff 2C on 7"]),
        (laying(MILLE, "2C 9C", SETS[:1]), "lay", ["2C"], ["layoff 2C on 5"]),
    ],
)
def test_a_press_that_leaves_no_doubt(state, button, cards, moves):
    assert [str(move) for move in moves_for(state.view(0), button, cards)] == moves
