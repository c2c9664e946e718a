"""`state.replace` changes what is named, and keeps the rest."""

import pytest
from hypothesis import given, settings

from examples.own_rules import CaughtQueen
from queens import Deal, GameState, InvalidStateError, QueensError, formats
from queens.testing import check_state, states, variants
from tests.helpers import MILLE, SOLO, laying, play, position, spelt
from tests.house_rules import GrowingHands, PileTax

STATE = position(MILLE, "5C 6C", ["KC KD KH"], pile="4C 9D", stock="7H 8H 9H 8H")


@settings(max_examples=60)
@given(states(variants() | variants(MILLE, rules=[PileTax(), GrowingHands()]), "play"))
def test_with_no_change_it_is_the_same_position(state):
    assert state.replace() == state
    assert state.replace(seed=1).replace(hands=iter(state.hands), stock=state.stock) == (
        state.replace(seed=1)
    )


def test_named_cards_leave_the_stock_and_loose_ones_go_under_it():
    changed = STATE.replace(hands=["8H 7H 7H", "3C"])
    assert (spelt(changed.hands[0]), spelt(changed.stock[:2])) == ("7H 7H 8H", "8H 9H")
    assert sorted(map(str, changed.stock[-2:])) == ["5C", "6C"]
    assert (changed.pile, changed.sets, changed.turn) == (STATE.pile, STATE.sets, STATE.turn)
    check_state(changed)


def test_a_number_for_a_hand_a_thin_stock_and_a_default():
    assert [len(hand) for hand in STATE.replace(hands=["5C", 20]).hands] == [1, 20]
    thin = STATE.replace(stock="7H", rest="pile")
    assert (spelt(thin.stock), spelt(thin.pile[-2:])) == ("7H", "4C 9D")
    assert (len(STATE.replace(pile=None).pile), STATE.replace(sets=None).sets) == (1, ((), ()))


def test_known_and_taken_last_while_the_card_is_there():
    state = play(position(SOLO, "5C", pile="9D"), "take")
    assert spelt(state.replace(hands=["9D 6C", "3C", "3D"]).known[0]) == "9D"
    gone = state.replace(hands=["5C 6C", "3C", "3D"])
    assert (gone.known[0], gone.taken) == ((), None)
    assert state.replace(phase="draw", pile="KS").taken is None
    assert spelt(gone.replace(taken="6C").known[0]) == "6C"


def test_another_variant_gets_the_cut_the_history_and_the_cards_that_it_needs():
    state = play(position(SOLO.replace(rules=[PileTax()]), "5C", cut=38), "take")
    assert state.replace(variant=SOLO).cut == 38
    assert state.replace(variant=SOLO.replace(cut_bonus=0, decks=3)).cut is None
    assert len(state.replace(scores=[1, 2, 3]).history) == 1
    assert STATE.replace(variant=MILLE.replace(rules=[PileTax()], cut_bonus=5)).history == ()
    growing = STATE.replace(variant=MILLE.replace(rules=[GrowingHands()]))
    assert growing.replace(round_number=5).variant.hand_size == 7


def test_the_finished_rounds_and_the_seed_are_kept_and_can_be_saved():
    start = laying(MILLE.replace(rules=[CaughtQueen()]), "", hands=["5C", "QS"], seed=77)
    second = play(start, "discard 5C").apply(Deal())
    plain = second.replace(variant=MILLE)
    assert (plain.rounds, formats.to_dict(plain)["seed"]) == (second.rounds, "77")
    assert formats.loads(formats.dumps(plain), GameState) == plain
    with pytest.raises(InvalidStateError, match="more results than round_number 1 allows"):
        second.replace(round_number=1)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"hands": ["KC KC", "3C"]}, "a card too many"),
        ({"hands": ["5C"]}, "one entry for each of the 2 seats"),
        ({"variant": SOLO}, "one entry for each of the 3 seats"),
        ({"variant": "mille"}, "must be a Variant"),
        ({"sets": [["KC KD"], []]}, "needs three cards"),
        ({"sets": 5}, "must be a list"),
        ({"to_move": 2}, "to_move must be"),
        ({"phase": "round_over"}, "phase must be"),
    ],
)
def test_it_is_checked_as_arrange_checks(keywords, message):
    with pytest.raises(QueensError, match=message):
        STATE.replace(**keywords)


def test_what_cannot_be_replaced():
    with pytest.raises(TypeError, match="'hand'"):
        STATE.replace(hand="5C")
    with pytest.raises(InvalidStateError, match="A scored round cannot be changed"):
        play(laying(MILLE, "5C"), "discard 5C").replace(scores=[0, 0])


def test_a_history_that_no_longer_fits_is_refused_with_the_cure():
    state = play(position(MILLE.replace(rules=[PileTax()]), "5C 6C"), "draw", "discard 5C")
    with pytest.raises(InvalidStateError, match=r"Give history=\[\]"):
        state.replace(pile="4C QD")
    assert spelt(state.replace(pile="4C QD", history=[]).pile) == "4C QD"
    with pytest.raises(InvalidStateError, match=r"^(?!.*history).*QD"):
        state.replace(pile="QD QD QD")


def test_with_the_default_for_known_only_the_card_just_taken_is_known():
    state = play(position(SOLO, "5C", pile="9D"), "take").replace(known=["5C 9D", "", ""])
    assert [*map(spelt, state.replace(known=None).known)] == ["9D", "", ""]
