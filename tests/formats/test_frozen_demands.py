"""Files saved by 0.5.0: books of one rank, a waived opening and the answers of a view."""

import json

import pytest

from queens import Discard, IllegalMoveError, Opening, Rank
from queens.formats import dumps, load_variant, loads, to_dict
from queens.rules import BookBonus, BooksToGoOut, WildsNeverOutnumber
from tests.formats.test_documents import CLASSES, FROZEN, VALIDATORS

FOLDER = FROZEN / "0.5.0"


def text_of(name):
    return (FOLDER / f"{name}.json").read_text().strip()


def saved(name):
    return loads(text_of(name), CLASSES[json.loads(text_of(name))["kind"]])


@pytest.mark.parametrize(
    "name", ["variant", "game", "state", "waived_game", "waived_state", "score_pad"]
)
def test_each_opens_whole(name):
    assert dumps(saved(name)) == text_of(name)
    data = json.loads(text_of(name))
    VALIDATORS[data["kind"]].validate(data)


def test_the_house_rules_keep_their_new_fields():
    house = load_variant(FOLDER / "house_rules.toml")
    assert house == saved("variant")
    assert (house.decks, house.draw_count) == (10, 5)
    assert house.rules[-3:] == (
        WildsNeverOutnumber(strictly=True),
        BooksToGoOut(rank=Rank.SEVEN),
        BookBonus(clean=2000, dirty=1000, rank=Rank.SEVEN),
    )


def test_the_state_keeps_its_future():
    state, game = saved("state"), saved("game")
    for move in game.moves[29:]:
        state = state.apply(move)
    assert (state, state.scores) == (game.state, (2275, 4890))


def test_the_view_keeps_its_answers():
    view, state = saved("view"), saved("state")
    assert view == state.view(state.to_move)
    then, now = json.loads(text_of("view")), to_dict(view)
    for key in ("has_opened", "laid_points", "book_kind", "is_closed", "ends_round"):
        assert now[key] == then[key]
    assert [side.books for side in view.to_go_out] == [1, 1]
    VALIDATORS["view"].validate(then)


def test_a_seat_that_is_short_of_its_opening_goes_out_concealed():
    state, game = saved("waived_state"), saved("waived_game")
    assert state.to_open[0] == Opening(points=70, sets=0)
    assert state.apply(Discard("9C")) == game.state
    assert game.state.scores == (3000 + 50 - 120 + 100 + 500 + 100, -370)


def test_the_pad_keeps_its_first_round_and_the_concealed_bonus():
    pad = saved("score_pad")
    assert to_dict(pad)["round_number"] == 3
    assert pad.scores == (1600 + 135 + 500 + 300 + 100 + 100, 900 - 35)


def test_the_error_keeps_the_books_that_are_missing():
    error = loads(text_of("error"), IllegalMoveError)
    assert error.details["missing"] == "one book of sevens"
