import pytest

from queens import Phase, Reason
from tests.helpers import (
    BANK,
    PARTNERSHIP,
    PRESETS,
    SOLO,
    laying,
    listed,
    play,
    position,
    spelt,
    why,
)


@pytest.mark.parametrize("variant", PRESETS, ids=repr)
def test_a_discard_ends_the_turn_and_play_goes_clockwise(variant):
    after = play(laying(variant, "5C 5C 2C", pile="9H", turn=7), "discard 5C")
    assert (spelt(after.pile), spelt(after.hands[0])) == ("9H 5C", "5C 2C")
    assert (after.to_move, after.turn, after.phase) == (1, 8, Phase.DRAW)


def test_play_comes_round_from_the_last_seat_to_the_first():
    state = laying(SOLO, "", hands=["5C", "6C", "7C 8C"], to_move=2)
    assert play(state, "discard 7C").to_move == 0


def test_in_solo_neither_the_card_taken_nor_its_twin_goes_straight_back():
    state = play(position(SOLO, "7H 7S", pile="7H"), "take")
    assert why(state, "discard 7H") is Reason.CANNOT_DISCARD_TAKEN
    assert listed(state, "discard") == ["discard 7S"]


def test_unless_the_hand_holds_no_other():
    assert listed(play(position(SOLO, "7H", pile="7H"), "take")) == ["discard 7H"]
    state = play(position(SOLO, "KS", ["KC KD KH"], pile="7H"), "take", "layoff KS")
    assert listed(state) == ["discard 7H"]


def test_the_ban_lasts_through_the_lays_of_that_turn():
    state = play(position(SOLO, "KS 5C", ["KC KD KH"], pile="7H"), "take", "layoff KS")
    assert listed(state) == ["discard 5C"]


def test_elsewhere_the_card_taken_may_go_back():
    assert "discard 7H" in listed(play(position(PARTNERSHIP, "5C", pile="7H"), "take"))


def test_in_bank_three_of_a_kind_must_be_laid():
    state = laying(BANK, "7C 7D 7H 5C")
    assert listed(state) == ["meld 7C 7D 7H"]
    assert why(state, "discard 5C") is why(state, "discard 7C") is Reason.MUST_LAY_SET


def test_only_the_hand_at_the_discard_is_checked():
    state = play(laying(BANK, "KS KS KC 5C", ["KC KD KH"]), "layoff KC")
    assert listed(state, "discard") == ["discard 5C", "discard KS"]


def test_wilds_are_never_forced_down():
    assert "discard 7C" in listed(laying(BANK.replace(wild_sets=True), "7C 7D 2C 2D 2H"))
