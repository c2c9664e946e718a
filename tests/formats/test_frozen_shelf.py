"""Files saved by 0.3.0: the options of the draw, the shelf, a history and a corrected pad."""

import json

import pytest

from queens import IllegalMoveError, TakePile, Variant
from queens.formats import dumps, load_variant, loads, to_dict
from queens.rules import BookBonus, BooksToGoOut, ByRound, ConcealedBonus, LoserDeals, StopCards
from tests.formats.test_documents import CLASSES, FROZEN, VALIDATORS, without_answers
from tests.helpers import refusal
from tests.recorded import of_recorded_kinds

HOUSE = Variant.partnership().replace(
    draw_count=2,
    pile_by_lay_off=True,
    pile_limit=3,
    target=None,
    max_rounds=3,
    rules=[
        ByRound(hand_size=(7, 9, 11), wild_rank="3 4 5", opening_points=(15, 30, 50)),
        ConcealedBonus(points=150),
        BooksToGoOut(size=4),
        BookBonus(size=5, clean=200, dirty=100),
        LoserDeals(),
        StopCards("9C 9S"),
    ],
)
FILES = {kind: f"{kind}_with_the_shelf.json" for kind in ("game", "state", "view", "events")}
FILES["score_pad"] = "score_pad_corrected.json"


def saved(kind):
    return loads((FROZEN / FILES[kind]).read_text(), CLASSES[kind])


@pytest.mark.parametrize("kind", FILES)
def test_each_opens_whole(kind):
    text = (FROZEN / FILES[kind]).read_text().strip()
    assert without_answers(dumps(saved(kind))) == text
    VALIDATORS[kind].validate(json.loads(text))


def test_the_house_rules_open():
    assert load_variant(FROZEN / "house_rules_with_the_shelf.toml") == HOUSE


def test_rules_that_are_only_named_keep_their_defaults():
    saved = to_dict(load_variant(FROZEN / "canasta_style.toml"))["rules"]
    assert {rule["name"]: rule["fields"] for rule in saved} == {
        "opening_by_score": {"scores": [0, 1500, 3000], "points": [15, 50, 90, 120]},
        "stop_cards": {"cards": ["3C", "3S"]},
        "frozen_pile": {},
        "unlaid_ranks": {"ranks": ["3"]},
        "books_to_go_out": {"count": 1, "size": 7},
        "book_bonus": {"size": 7, "clean": 500, "dirty": 300},
        "concealed_bonus": {"points": 100},
    }


def test_the_game_is_played_as_it_was():
    game = saved("game")
    assert (game.state.match_variant, game.state.scores) == (HOUSE, (1690, 1505))
    assert TakePile() in game.moves
    assert of_recorded_kinds(game.events(1)) == saved("events")


def test_the_state_keeps_its_round_its_history_and_its_future():
    state = saved("state")
    assert (state.round_number, state.variant.hand_size) == (2, 9)
    assert any(played.took for played in state.history)
    assert state.view(state.to_move) == saved("view")
    game = saved("game")
    for move in game.moves[89:]:
        state = state.apply(move)
    assert state == game.state


def test_the_pad_keeps_its_totals_its_correction_and_its_points_written_in():
    pad = saved("score_pad")
    assert [[side.total for side in each.sides] for each in pad.rounds] == [[215, 40], [15, 255]]
    assert pad.scores == (120 + 215 + 15, -35 + 40 + 255)


def test_the_refusal_opens():
    error = loads((FROZEN / "error.json").read_text(), IllegalMoveError)
    again = refusal(saved("state"), "layoff KS")
    assert (error.reason, error.move, error.details) == (again.reason, again.move, again.details)
