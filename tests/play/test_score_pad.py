import json
import pickle

import pytest
from hypothesis import given, settings

from examples.own_rules import HOUSE
from queens import QueensError, Rank, ScorePad, formats, render, score_round
from queens.testing import games
from tests.formats.test_documents import FROZEN
from tests.gallery import TABLES
from tests.helpers import MILLE, PARTNERSHIP, SOLO

EMPTY = ScorePad(MILLE.replace(target=300))
ONE = EMPTY.add(sets=[["7 7 7"], ["Q Q QS"]], hands=["5 JD", ""], went_out=1)
WON = ONE.add(sets=[[], ["K K K K 2"]], hands=["J", ""], went_out=1)


def test_it_keeps_a_running_score():
    assert [(pad.scores, pad.winners, len(pad.rounds)) for pad in (EMPTY, ONE, WON)] == [
        ((0, 0), (), 0),
        ((-40, 240), (), 1),
        ((-50, 300), (1,), 2),
    ]
    assert repr(ONE) == "<ScorePad after 1 round: scores (-40, 240)>"


def test_it_is_a_value():
    assert WON.undo() == ONE != WON
    for twin in (pickle.loads(pickle.dumps(WON)), formats.loads(formats.dumps(WON), ScorePad)):
        assert (twin, hash(twin), twin.undo().undo()) == (WON, hash(WON), EMPTY)


def test_its_sheet_says_who_went_out_on_that_sides_row():
    assert render.score_sheet(WON, names=["North", "South"]).splitlines() == [
        "Round  Side   Sets  Held  Bonus  Score  Total  Out",
        "    1  North    15   -55      0    -40    -40",
        "       South   240     0      0    240    240  South",
        "    2  North     0   -10      0    -10    -50",
        "       South    60     0      0     60    300  South",
        "South won the match.",
    ]
    assert render.score_sheet(EMPTY).count("0") == 3


@pytest.mark.parametrize(
    ("cards", "points"),
    [
        ("Q Q Q Q Q Q", 60),
        ("Q Q Q Q Q Q QS QS", 2 * 260),
        ("q, queen, Q♠ two", 140),
        ([Rank.SEVEN, 7, "7S"], 15),
        ("J J JD", 70),
    ],
)
def test_a_bare_rank_is_a_card_with_no_value_of_its_own(cards, points):
    result = score_round(MILLE, sets=[[cards], []], hands=["3", "3"], went_out=None)
    assert result.sides[0].sets == points


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: EMPTY.add(sets=[["Q Q Q Q"], []], hands=["", "Q Q Q"], went_out=0),
            "more queens .* Write QS",
        ),
        (lambda: EMPTY.add(sets=[[], []], hands=["", "JK"], went_out=0), "more jokers"),
        (lambda: EMPTY.add(sets=[["7 7 8"], []], hands=["", "3"], went_out=0), "impossible set"),
        (
            lambda: EMPTY.add(sets=[[], []], hands=["", "1"], went_out=0),
            "neither a rank nor a card",
        ),
        (
            lambda: EMPTY.add(sets=[[], []], hands=["", "3"], went_out=0, exact_cut=0, dealer=1),
            "dealer",
        ),
        (lambda: WON.add(sets=[[], []], hands=["", "3"], went_out=0), "match is over"),
        (lambda: EMPTY.add(sets=[[], []], hands=["", "3"], went_out=None), "did not go out"),
        (EMPTY.undo, "no round to undo"),
        (lambda: ScorePad("mille"), "must be a Variant"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(QueensError, match=message):
        call()


def test_the_deal_passes_left_of_whoever_cut_exactly():
    cards = {"sets": [[], [], []], "hands": ["", "3", "3"], "went_out": 0}
    pad = ScorePad(SOLO).add(**cards).add(**cards, exact_cut=2).add(**cards)
    assert [round["dealer"] for round in formats.to_dict(pad)["rounds"]] == [0, 2, 0]
    assert pad.scores == (0, -15, 85)


def test_users_rules_score_and_name_the_winners():
    cards = {"sets": [["K K K"], ["QS Q Q"]], "hands": ["", "QS", "3", "3"], "went_out": 0}
    assert ScorePad(HOUSE).add(**cards).rounds[0].sides[1].bonuses == (("caught_queen", -100),)
    cards["hands"][1] = "3"
    pad = ScorePad(TABLES["queens_with_blocking"].replace(target=30)).add(**cards)
    assert (pad.scores, pad.winners) == ((30, 110), (0,))


@settings(max_examples=25)
@given(games(PARTNERSHIP.replace(target=300, hand_size=5)))
def test_it_agrees_with_a_game(game):
    state, pad = game.start, ScorePad(game.start.variant)
    for move in game.moves:
        state = state.apply(move)
        if len(state.rounds) > len(pad.rounds):
            pad = pad.add(sets=state.sets, hands=state.hands, went_out=state.rounds[-1].went_out)
    assert (pad.rounds, pad.scores, pad.winners) == (state.rounds, state.scores, state.winners)


def test_a_saved_pad_is_checked():
    data = json.loads((FROZEN / "score_pad.json").read_text())
    assert formats.from_dict(data, ScorePad) == WON
    data["rounds"][1]["went_out"] = 0
    with pytest.raises(QueensError, match=r"^rounds\[1\]: Seat 0 went out"):
        formats.from_dict(data, ScorePad)
