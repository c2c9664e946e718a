import pytest
from hypothesis import given
from hypothesis import strategies as st

import queens
import queens.testing
from queens import (
    Deal,
    Discard,
    Draw,
    LayOff,
    Meld,
    Move,
    ParseError,
    Rank,
    TakePile,
    TakeTop,
    parse_move,
)


def test_text_forms():
    moves = [Draw(), TakeTop(), TakePile("7S 7H"), Meld("2C 7H 7D"), LayOff("7C")]
    moves += [LayOff("2C", onto=Rank.SEVEN), Discard("QS"), Deal()]
    assert "|".join(map(str, moves)) == (
        "draw|take|pile 7H 7S|meld 7D 7H 2C|layoff 7C|layoff 2C on 7|discard QS|deal"
    )
    assert len(set(moves)) == 8


@given(st.from_type(Move))
def test_text_and_repr_read_back(move):
    assert parse_move(str(move)) == parse_move(str(move).swapcase()) == move
    assert eval(repr(move), vars(queens)) == move


def test_equal_moves_are_equal_however_they_were_written():
    assert Meld("2C 7H 7D") == Meld(["7D", "7H", "2C"]) != Meld("7D 7H 2D")
    assert LayOff("2C", onto="2") == LayOff("2C") != Discard("2C")


@pytest.mark.parametrize("text", ["lay off 2C on K", "layoff C2 on Ks", "Lay-off 🃒 onto the kings"])
def test_a_lay_off_as_people_write_it(text):
    assert parse_move(text) == LayOff("2C", onto="Ks") == LayOff("2C", onto=Rank.KING)


def test_a_meld_of_four_points_to_plan_lay():
    with pytest.raises(ParseError, match="plan_lay"):
        parse_move("meld 7C 7D 7H 7S")


@pytest.mark.parametrize(
    "make",
    [
        lambda: Meld("7C 7D"),
        lambda: Meld(7),
        lambda: TakePile("7C"),
        lambda: TakePile([None, None]),
        lambda: Discard(7),
        lambda: LayOff("2C", onto="7C"),
        *[
            lambda text=text: parse_move(text)
            for text in ["", "draw 7C", "layoff 2C at 7", "fold", 5]
        ],
    ],
)
def test_what_is_not_a_move(make):
    with pytest.raises(ParseError):
        make()


@given(st.lists(st.sampled_from(["meld", "pile", "layoff", "on", "7C", "2", "deal"]) | st.text()))
def test_reading_a_move_fails_only_with_parse_error(words):
    try:
        move = parse_move(" ".join(words))
    except ParseError:
        return
    assert isinstance(move, Move)
