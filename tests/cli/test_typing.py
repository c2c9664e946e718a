import pytest

from queens import QueensError
from queens.cli._typing import typed_moves
from tests.helpers import PARTNERSHIP, SOLO, laying, position

LAYING = laying(PARTNERSHIP, "7C 7D 7H QH QS KS 2C", ["KC KD KH", "5C 5D 5H"])
DRAWING = position(PARTNERSHIP, "7C 7D 2C", ["KC KD KH"], pile="7H")


@pytest.mark.parametrize(
    ("state", "line", "moves"),
    [
        (DRAWING, "D", "draw"),
        (DRAWING, " take ", "take"),
        (DRAWING, "deal", "deal"),
        (DRAWING, "pile 7, 2", "pile 7C 2C"),
        (position(PARTNERSHIP, "7C 7D 7S", ["KC KD KH"], pile="7H"), "pile", "pile 7C 7D"),
        (position(PARTNERSHIP, "5C 7C 7D", pile="7H"), "take pile", "pile 7C 7D"),
        (LAYING, "meld 7 7 2", "meld 7C 7D 2C"),
        (LAYING, "m 7h 7 7 2", "meld 7C 7D 7H; layoff 2C on 7"),
        (LAYING, "lay q q two k", "meld QH QS 2C; layoff KS"),
        (LAYING, "layoff 2 on 5s", "layoff 2C on 5"),
        (LAYING, "l 2 onto kings", "layoff 2C on K"),
        (LAYING, "x Q♥", "discard QH"),
        (laying(SOLO, "7C 7S", taken="7C"), "discard 7", "discard 7S"),
    ],
)
def test_moves_as_people_type_them(state, line, moves):
    assert "; ".join(map(str, typed_moves(state.view(0), line))) == moves


@pytest.mark.parametrize(
    ("state", "line", "reply"),
    [
        (LAYING, "discard q", "not worth the same: QH QS"),
        (LAYING, "layoff 2", r"Say which set \(5, K\)"),
        (LAYING, "discard 9", "any rank 9"),
        (LAYING, "meld k k k", "enough of rank K"),
        (LAYING, "meld 7s 7 7", "do not hold 7S"),
        (LAYING, "discard", "Name one card"),
        (LAYING, "discard zz", "not a card"),
        (LAYING, "shuffle", "Type help"),
        (DRAWING, "pile", "pile 7C 7D, or pile 7D 2C"),
    ],
)
def test_a_line_that_leaves_a_doubt_is_questioned(state, line, reply):
    with pytest.raises(QueensError, match=reply):
        typed_moves(state.view(0), line)
