import pickle
import re
from pathlib import Path

import pytest

from examples.own_rules import HOUSE
from queens import Card, Draw, IllegalMoveError, Rank, Reason
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO, laying, play, position, refusal

KINGS = ["KC KD KH"]
FIFTY = MILLE.replace(opening_points=50)
SCORED = play(laying(MILLE, "5C"), "discard 5C")
FINISHED = play(laying(MILLE.replace(max_rounds=1), "5C"), "discard 5C")
WILD_TOP = position(PARTNERSHIP, "5C 6C", KINGS, pile="9C 2H")

# fmt: off
CASES = [
    (FINISHED, "deal", "game_over", "The match is over."),
    (SCORED, "draw", "round_over", "The round is over, and the next one must be dealt first."),
    (laying(MILLE, "5C"), "deal", "round_not_over",
     "The next round cannot be dealt until this one is over."),
    (position(MILLE, "5C"), "discard 5C", "must_draw_first",
     "You must draw before you lay or discard."),
    (laying(MILLE, "5C"), "draw", "already_drew",
     "You have already drawn this turn: lay cards or discard."),
    (laying(MILLE, "5C"), "discard 6C", "not_in_hand", "You do not hold 6C."),
    (laying(MILLE, "5C", KINGS), "layoff KS", "not_in_hand", "You do not hold KS."),
    (laying(MILLE, "5C"), "meld 5C 5D 5D", "not_in_hand", "You do not hold 5D."),
    (laying(MILLE, "5C 5D"), "meld 5C 5C 5D", "not_in_hand", "You do not hold enough of 5C."),
    (position(MILLE, "5C"), "pile 6C 6D", "not_in_hand", "You do not hold 6C 6D."),
    (position(PARTNERSHIP.replace(aside_cards="9H"), "5C", pile="9H"), "take", "aside_card_on_top",
     "Nothing can be taken from the pile while 9H is on top."),
    (position(MILLE.replace(close_sets_at=4), "KC KD", KINGS, pile="KS"), "pile KC KD",
     "set_too_long", "The cards would not fit, as a set is closed at 4 cards."),
    (position(SOLO, "5C", turn=0), "take", "first_turn_from_stock",
     "On your first turn of a round you must draw from the stock."),
    (position(BANK, "5C"), "take", "take_top_not_allowed",
     "In this game the top of the pile cannot be taken alone."),
    (position(MILLE.replace(take_top="lone_card"), "5C", pile="6C 7C"), "take", "not_lone_card",
     "The top of the pile can be taken alone only if it is the only card."),
    (position(MILLE, "5C"), "take", "not_wild_upcard",
     "The top of the pile can be taken alone only if it is a wild upcard, "
     "on the first turn of the round."),
    (position(SOLO, "5C 5D"), "pile 5C 5D", "take_pile_not_allowed",
     "In this game the whole pile cannot be taken."),
    (position(PARTNERSHIP, "5C 5D", pile="5H"), "pile 5C 5D", "pile_needs_opening",
     "Your side must open before it can take the pile."),
    (position(MILLE, "5C 5D", pile="9C 9D 6H"), "pile 5C 5D", "pile_needs_pair",
     "To take the pile with 6H on top you need two sixes."),
    (position(PARTNERSHIP, "5C 5D", KINGS, pile="9H"), "pile 5C 5D", "pile_needs_pair",
     "To take the pile with 9H on top you need two nines, or one and a wild."),
    (WILD_TOP, "pile 5C 6C", "wild_sets_not_allowed",
     "The pile cannot be taken with 2H on top: wilds make no set in this game."),
    (position(MILLE.replace(pile_on_wild="natural_pair", max_wilds=0), "5C 5D", pile="2H"),
     "pile 5C 5D", "pile_stopped",
     "The pile cannot be taken with 2H on top: no set has room for a wild."),
    (position(MILLE, "5C 6C", pile="2H"), "pile 5C 6C", "pile_needs_pair",
     "To take the pile with 2H on top you need two wilds."),
    (laying(MILLE, "5C 6C 7C"), "meld 5C 6C 7C", "mixed_ranks",
     "The natural cards of a set must all be of one rank."),
    (laying(MILLE, "KC KD KH", KINGS), "meld KC KD KH", "set_exists",
     "Your side already has that set, so it cannot start another."),
    (laying(BANK, "2C 2D 2H"), "meld 2C 2D 2H", "wild_sets_not_allowed",
     "In this game wilds cannot make a set of their own."),
    (laying(BANK, "5C 2D 2H"), "meld 5C 2D 2H", "too_few_naturals",
     "A new set needs at least 2 natural cards."),
    (laying(BANK, "2C", ["KC KD 2H"]), "layoff 2C on K", "too_many_wilds",
     "A set can hold at most one wild."),
    (laying(BANK.replace(max_wilds=2), "2C", ["KC KD 2H 2S"]), "layoff 2C on K", "too_many_wilds",
     "A set can hold at most 2 wilds."),
    (laying(BANK.replace(max_wilds=0), "2C", KINGS), "layoff 2C on K", "too_many_wilds",
     "In this game the set of a rank cannot hold a wild."),
    (laying(SOLO, "5C 5D 2H"), "meld 5C 5D 2H", "opening_must_be_natural",
     "Your side's first set cannot mix natural cards and wilds."),
    (laying(MILLE, "5C"), "layoff 5C", "no_such_set", "Your side has no set of fives."),
    (laying(MILLE, "2C"), "layoff 2C on Q", "no_such_set", "Your side has no set of queens."),
    (laying(MILLE, "2C", KINGS), "layoff 2C", "no_such_set",
     "Your side has no wild set: choose the set that 2C should go on."),
    (laying(MILLE, "2C"), "layoff 2C", "no_such_set", "Your side has no set for 2C to go on."),
    (laying(MILLE, "5C", KINGS), "layoff 5C on K", "not_wild",
     "5C is not wild, so it cannot go on kings."),
    (laying(SOLO, "JK"), "layoff JK", "joker_needs_opening",
     "Your side must lay a set before it can lay a single joker."),
    (laying(BANK, "2C", ["JK"]), "layoff 2C on JK", "lone_joker",
     "A wild cannot be laid on a lone joker."),
    (laying(BANK, "5C KC KD KH"), "discard 5C", "must_lay_set",
     "You cannot discard while you hold three kings: lay at least one first."),
    (laying(SOLO, "5C 6C", taken="5C"), "discard 5C", "cannot_discard_taken",
     "You have just taken 5C, so you cannot discard it."),
    (position(MILLE.replace(pile_needs_new_set=True), "KS KS", KINGS, pile="KH"), "pile KS KS",
     "pile_needs_new_set",
     "The pile can be taken only to start a set, and your side already has that one."),
    (laying(MILLE.replace(discard_to_go_out=True), "KS", KINGS), "layoff KS", "must_keep_discard",
     "You must keep a card to discard: that is the only way to go out."),
    (laying(FIFTY, "5C 5D 5H KC KD KH"), "meld KC KD KH", "opening_out_of_reach",
     "Your side needs 50 points to open, and this hand can lay 45 at most."),
    (laying(FIFTY, "5C KS KS", KINGS), "discard 5C", "opening_unfinished",
     "Lay 20 more points before you discard."),
    (laying(HOUSE, "5C QS"), "discard QS", "house_rule", "It is too early to discard a queen."),
]
# fmt: on


@pytest.mark.parametrize(("state", "move", "reason", "sentence"), CASES, ids=[c[2] for c in CASES])
def test_each_refusal_teaches_its_rule(state, move, reason, sentence):
    error = refusal(state, move)
    assert (error.reason, str(error)) == (Reason(reason), sentence)
    hint = state.view(state.to_move).why_not(error.move)
    assert (hint.reason, str(hint), hint.move) == (error.reason, sentence, error.move)


def test_every_reason_is_provoked():
    elsewhere = {
        Reason.NOT_A_MOVE,
        Reason.NOT_YOUR_TURN,
        Reason.TOO_FEW_CARDS,
        Reason.NOT_YOUR_MOVE,
        Reason.CANNOT_PASS,
        Reason.PILE_EMPTY,
    }
    assert {case[2] for case in CASES} == set(Reason) - elsewhere


@pytest.mark.parametrize("thing", ["draw", None, 0, Draw, [Draw()], {}])
def test_what_is_not_a_move_is_refused(thing):
    state = position(MILLE, "5C")
    assert not state.is_legal(thing)
    with pytest.raises(IllegalMoveError, match=r"is not a move\. .*parse_move") as caught:
        state.apply(thing)
    assert (caught.value.reason, caught.value.move) == (Reason.NOT_A_MOVE, thing)


def test_the_refusal_quotes_what_was_passed():
    with pytest.raises(IllegalMoveError, match=r"^'draw' is not a move"):
        position(MILLE, "5C").apply("draw")


@pytest.mark.parametrize(
    ("seat", "sentence"),
    [(seat, "It is not your turn.") for seat in (0, None, -1, 99)]
    + [(seat, f"{seat!r} is not a seat. Seats are whole numbers.") for seat in (True, "1", 1.0)],
)
def test_any_seat_but_the_one_to_move_is_refused_first_of_all(seat, sentence):
    state = position(MILLE, "5C", to_move=1)
    assert state.apply(Draw(), seat=1) == state.apply(Draw())
    for move in (Draw(), "nonsense"):
        with pytest.raises(IllegalMoveError) as caught:
            state.apply(move, seat=seat)
        error = caught.value
        assert (error.reason, str(error), error.move) == (Reason.NOT_YOUR_TURN, sentence, move)


@pytest.mark.parametrize(
    ("variant", "sets", "top", "reason"),
    [
        (PARTNERSHIP, [], "2H", "wild_sets_not_allowed"),
        (PARTNERSHIP, KINGS, "2H", "wild_sets_not_allowed"),
        (MILLE.replace(pile_on_wild="natural_pair", max_wilds=0), KINGS, "2H", "pile_stopped"),
        (MILLE.replace(pile_needs_new_set=True), KINGS, "KS", "pile_needs_new_set"),
        (MILLE.replace(pile_needs_new_set=True), ["2S 2S 2H"], "2H", "pile_needs_new_set"),
        (SOLO.replace(wild_sets=False), [], "2H", "take_pile_not_allowed"),
    ],
)
def test_a_pile_that_no_cards_could_take_says_so_at_once(variant, sets, top, reason):
    state = position(variant, "5C 5D 6C KS 2C 2D", sets, pile=top)
    pairs = ["2C 2D", "5C 5D", "5C 6C", "KS 2C", "9C 9D"]
    assert {refusal(state, f"pile {pair}").reason for pair in pairs} == {reason}


def test_a_wild_is_offered_for_the_pile_only_if_it_would_do():
    state = position(PARTNERSHIP.replace(min_naturals=3), "5C 6C", KINGS, pile="9H")
    assert str(refusal(state, "pile 5C 6C")).endswith("you need two nines.")


@pytest.mark.parametrize("seat", [0, 1, None])
def test_after_the_match_every_seat_hears_that_it_is_over(seat):
    view = FINISHED.view(seat)
    assert view.why_not(Draw()).reason is Reason.GAME_OVER
    for call in (
        lambda: FINISHED.apply(Draw(), seat=seat),
        lambda: view.plan_lay("3C"),
        lambda: view.parse("discard 9"),
    ):
        with pytest.raises(IllegalMoveError, match="The match is over"):
            call()


def documented_details():
    """The keys that the manual's table gives each reason."""
    page = (Path(__file__).parents[2] / "docs" / "front-ends.md").read_text()
    rows = re.findall(r"^\| (`[A-Z_`, ]+`) \|([^|]*)\|$", page, re.MULTILINE)
    return {
        Reason[name]: set(re.findall(r"`(\w+)`", keys))
        for names, keys in rows
        for name in re.findall(r"\w+", names)
    }


def test_the_details_are_as_documented():
    state = laying(MILLE, "5C")
    errors = [refusal(case[0], case[1]) for case in CASES]
    errors += [state.view(0).why_not("x"), state.view(1).why_not(Draw())]
    with pytest.raises(IllegalMoveError) as caught:
        state.view(0).plan_lay("5C")
    documented = documented_details()
    for error in [*errors, caught.value]:
        assert set(error.details) == documented.get(error.reason, set()), error.reason


def test_the_details_are_values_and_cannot_be_changed():
    details = refusal(laying(MILLE, "5C", KINGS), "layoff 5C on K").details
    assert details == {"card": Card.parse("5C"), "rank": Rank.KING}
    with pytest.raises(TypeError):
        details["card"] = None
    assert refusal(laying(HOUSE, "5C QS"), "discard QS").details["rule"] == "no_early_queens"


def test_a_refusal_pickles():
    assert pickle.loads(pickle.dumps(refusal(WILD_TOP, "pile 5C 6C"))).details["card"]
    error = refusal(SCORED, "draw")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.reason, copy.move) == (
        type(error),
        str(error),
        error.reason,
        Draw(),
    )
