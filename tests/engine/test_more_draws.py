"""`draw_count`, `pile_by_lay_off` and `pile_limit`."""

import pytest

from queens import (
    Draw,
    Game,
    Move,
    ParseError,
    Reason,
    TakePile,
    formats,
    parse_move,
    render,
    rl,
)
from tests.formats.test_documents import VALIDATORS
from tests.helpers import BANK, MILLE, listed, play, position, refusal, spelt, table, why
from tests.house_rules import PileTax

KINGS = ["KC KD KH"]
THREE = MILLE.replace(draw_count=3)
BY_LAY_OFF = MILLE.replace(pile_by_lay_off=True)


def told(state, move, seat):
    return [str(event) for event in Game(state).apply(move).events(seat, after=0)]


def test_a_draw_of_several_is_told_to_its_seat_alone():
    state = position(THREE, "5C", stock="KS 9C 7D 4H")
    drawn = state.apply(Draw())
    assert (spelt(drawn.hands[0]), str(drawn.stock[0]), drawn.known[0]) == ("5C 7D 9C KS", "4H", ())
    assert told(state, Draw(), 0) == [
        f"Seat 0 drew {c} from the stock." for c in ("7D", "9C", "KS")
    ]
    assert told(state, Draw(), 1) == ["Seat 0 drew a card from the stock."] * 3


def test_the_stock_is_refilled_before_a_draw_and_never_during_one():
    thin = position(THREE, "5C", stock="KS 9C", rest="pile").apply(Draw())
    assert (len(thin.hands[0]), thin.stock, thin.reshuffled) == (3, (), 0)
    empty = position(THREE, "5C", rest="pile")
    assert len(empty.apply(Draw()).hands[0]) == 4
    assert told(empty, Draw(), 1)[0].endswith(f"new stock of {len(empty.pile) - 1}.")


def test_every_joker_drawn_is_banked():
    state = position(BANK.replace(draw_count=3), "5C", stock="JK 9C JK")
    assert told(state, Draw(), 1)[-1] == "Seat 0 banked 2 jokers."


def test_the_top_card_alone_takes_the_pile_and_is_listed_before_the_pairs():
    state = position(BY_LAY_OFF, "KS KS 5C", KINGS, pile="9C 4D KH")
    assert listed(state) == ["draw", "pile", "pile KS KS"]
    assert state.view(0).parse("take the pile") == (TakePile(),)
    after = play(state, "pile")
    assert (table(after), spelt(after.known[0]), after.pile) == (["KC KD KH KH"], "4D 9C", ())
    assert told(state, TakePile(), 1) == [
        "Seat 0 took the pile, laying off KH and picking up 2 more."
    ]


@pytest.mark.parametrize(
    ("options", "sets", "top", "reason"),
    [
        ({"pile_by_lay_off": False}, KINGS, "KS", "pile_needs_pair"),
        ({}, KINGS, "QS", "pile_needs_pair"),
        ({}, ["2C 2D 2H"], "2S", "pile_needs_pair"),
        ({"jokers_per_deck": 2, "jokers": "singly"}, [*KINGS, "JK JK"], "JK", "pile_needs_pair"),
        ({"take_pile": "never"}, KINGS, "KS", "take_pile_not_allowed"),
        ({"pile_needs_new_set": True}, KINGS, "KS", "pile_needs_new_set"),
        ({"first_turn_from_stock": True}, KINGS, "KS", "first_turn_from_stock"),
    ],
)
def test_when_it_does_not(options, sets, top, reason):
    state = position(BY_LAY_OFF.replace(**options), "5C", sets, pile=top, turn=0)
    assert why(state, "pile") == reason


def test_the_refusal_says_that_a_set_would_do():
    error = refusal(position(BY_LAY_OFF, "5C", pile="QS"), "pile")
    assert str(error).endswith("you need a set of queens on the table, or two queens.")
    assert error.details["or_set"] is True


@pytest.mark.parametrize(("options", "top"), [({}, "2S"), ({"pile_needs_new_set": True}, "QS")])
def test_it_does_not_say_so_where_no_set_would(options, top):
    error = refusal(position(BY_LAY_OFF.replace(**options), "5C", pile=top), "pile")
    assert (error.reason, "or_set" in error.details) == ("pile_needs_pair", False)


def test_the_move_with_no_cards_as_text_a_document_and_an_action():
    assert (parse_move("Pile"), repr(TakePile())) == (TakePile(), "TakePile()")
    VALIDATORS["move"].validate(formats.to_dict(TakePile()))
    assert formats.loads(formats.dumps(TakePile()), Move) == TakePile()
    with pytest.raises(ParseError, match="two cards"):
        TakePile("5C")
    plain = rl.env(MILLE).action_space("player_0").n
    assert rl.env(BY_LAY_OFF).action_of(TakePile()) == plain
    state = position(BY_LAY_OFF, "5C", KINGS, pile="KS")
    assert rl.observe(state.view(0))["action_mask"].nonzero()[0].tolist() == [0, plain]


@pytest.mark.parametrize(("limit", "left", "took"), [(1, "4C 6D 9C", ""), (3, "4C", "6D 9C")])
def test_only_so_many_cards_leave_the_pile(limit, left, took):
    variant = MILLE.replace(pile_limit=limit, rules=[PileTax()])
    game = Game(position(variant, "7C 7D KS", pile="4C 6D 9C 7H")).apply(TakePile("7C 7D"))
    state = game.state
    assert (spelt(state.pile), spelt(state.known[0])) == (left, took)
    assert spelt(state.history[0].took) == spelt(game.events(1)[-1].picked_up) == took


def test_the_cards_that_stay_are_no_help_in_opening():
    def state(limit):
        variant = MILLE.replace(opening_points=50, pile_limit=limit)
        return position(variant, "10C 10D 5C", pile="10S 10S 10H")

    assert "pile 10C 10D" in listed(state(3))
    assert why(state(2), "pile 10C 10D") is Reason.OPENING_OUT_OF_REACH


def test_the_printed_rules():
    text = " ".join(render.rules(BY_LAY_OFF.replace(draw_count=2, pile_limit=7)).split())
    for words in ("top 2 cards of the stock", "no cards from your hand", "at most 7 cards"):
        assert words in text
