import copy
import gc
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import Draw, Game, IllegalMoveError, QueensError, formats, parse_move
from queens._engine.turn import Turn
from queens.testing import games
from tests.helpers import BANK, MILLE, PARTNERSHIP, laying, position


def played(state, *moves):
    game = Game(state)
    for move in moves:
        game = game.apply(parse_move(move))
    return game


@settings(max_examples=50)
@given(games())
def test_a_game_is_its_start_and_its_moves(game):
    state = game.start
    for move in game.moves:
        state = state.apply(move)
    assert (state, len(game.moves)) == (game.state, game.move_count)
    if game.moves:
        assert game.undo().apply(game.moves[-1]) == game != game.undo()


def test_new_is_game_state_new():
    game = Game.new(BANK, seed=3, dealer=2, cut=50, deck=BANK.deck())
    assert game == Game(type(game.start).new(BANK, seed=3, dealer=2, cut=50, deck=BANK.deck()))
    assert (game.state.dealer, game.state.cut, game.moves) == (2, 50, ())
    assert game != game.state


def test_mistakes():
    game = Game.new(MILLE, dealer=1)
    with pytest.raises(QueensError, match="no move to undo"):
        game.undo()
    with pytest.raises(IllegalMoveError, match="not your turn"):
        game.apply(Draw(), seat=None)
    with pytest.raises(QueensError, match="not both"):
        game.events(0, since=1, after=1)
    with pytest.raises(QueensError, match=r"Game\.new"):
        Game(MILLE)
    for call in (lambda: Game(None), lambda: game.events(2), lambda: game.events(0, since=-1)):
        with pytest.raises(QueensError, match="must be"):
            call()


TAKING = position(PARTNERSHIP, "5C 7C 7D", ["KC KD KH"], pile="KS")


@pytest.mark.parametrize(
    ("game", "fair"),
    [
        (played(TAKING), False),
        (played(TAKING, "draw"), False),
        (played(TAKING, "take"), True),
        (played(TAKING, "take", "layoff KS"), True),
        (played(TAKING, "take", "discard KS"), True),
        (played(TAKING, "take", "discard 5C"), False),
        (played(laying(MILLE, "5C 5D 5H 6C"), "meld 5C 5D 5H"), False),
        (played(laying(MILLE, "5C", known=["5C", ""]), "discard 5C"), False),
        (played(laying(MILLE, "5C"), "discard 5C", "deal"), False),
        (played(position(BANK.replace(take_top="always"), "5C JK", pile="6C"), "take"), False),
    ],
)
def test_undo_is_fair_unless_somebody_saw_a_new_card(game, fair):
    assert game.undo_is_fair is fair


@pytest.mark.proof
def test_nothing_recurses_at_100_000_moves():
    game = Game.new(PARTNERSHIP.replace(target=None, turn_limit=20), seed=0)
    for _ in range(100_000):
        game = game.apply(game.state.legal_moves()[-1])
    assert len(game.state.rounds) > 2_000
    for twin in (pickle.loads(pickle.dumps(game)), formats.loads(formats.dumps(game), Game)):
        assert (twin, hash(twin)) == (game, hash(game))
    assert pickle.loads(pickle.dumps(game.state)) == game.state
    assert copy.copy(game) == copy.deepcopy(game)
    assert repr(game).startswith("<Game after 100000 moves")
    assert {event.move_number for event in game.events(0, since=99_998)} == {99_999, 100_000}


@settings(max_examples=50)
@given(games(), st.integers(-1, 30))
def test_events_after_a_move_need_no_filter(game, after):
    expected = tuple(event for event in game.events(0) if event.move_number > after)
    assert game.events(0, after=after) == expected


def test_only_the_seat_that_moved_may_undo():
    game = played(laying(MILLE, "5C 6C"), "discard 5C")
    assert game.undo(seat=0) == game.undo()
    for seat in (1, None, False, "0"):
        with pytest.raises(IllegalMoveError, match="only a move of your own") as caught:
            game.undo(seat=seat)
        assert caught.value.reason == "not_your_move"


def test_a_long_game_keeps_only_its_first_turn_and_its_last():
    def turns():
        gc.collect()
        return sum(isinstance(thing, Turn) for thing in gc.get_objects())

    before, game = turns(), Game.new(MILLE.replace(target=None), seed=1)
    for _ in range(500):
        game = game.apply(game.state.legal_moves()[0])
    assert turns() - before == 2
