import pytest

from queens import Rank, Reason, Variant
from tests.helpers import (
    BANK,
    MILLE,
    PARTNERSHIP,
    SOLO,
    laying,
    listed,
    play,
    refusal,
    spelt,
    table,
    why,
)

KINGS = ["KC KD KH"]


def test_five_sevens_are_a_meld_and_two_lay_offs():
    state = laying(SOLO, "7C 7C 7D 7H 7S 5C")
    after = play(state, "meld 7C 7D 7H", "layoff 7S", "layoff 7C")
    assert (table(after), spelt(after.hands[0])) == (["7C 7C 7D 7H 7S"], "5C")
    assert (after.sets[0][0].rank, after.to_move, after.phase) == (Rank.SEVEN, 0, "play")


def test_a_set_is_of_one_rank_and_there_are_no_runs():
    state = laying(MILLE, "7C 8C 9C 2C")
    assert why(state, "meld 7C 8C 9C") is why(state, "meld 7C 8C 2C") is Reason.MIXED_RANKS


def test_a_second_set_of_one_rank_joins_the_first():
    state = laying(BANK, "KS KS KC 5C", KINGS)
    assert why(state, "meld KC KS KS") is Reason.SET_EXISTS
    assert listed(state) == ["layoff KC", "layoff KS"]


def test_min_naturals_counts_the_naturals_among_the_first_three():
    def melds(least):
        return listed(laying(MILLE.replace(min_naturals=least), "7C 7D 7H 8C 2C 2D"), "meld 7C")

    assert melds(3) == ["meld 7C 7D 7H"]
    assert melds(2) == [
        *melds(3),
        "meld 7C 7D 2C",
        "meld 7C 7D 2D",
        "meld 7C 7H 2C",
        "meld 7C 7H 2D",
    ]
    assert melds(1) == [*melds(2), "meld 7C 2C 2D"]


def test_partnership_takes_one_wild_in_a_meld_and_any_number_later():
    state = laying(PARTNERSHIP, "7C 7D 5C 2C 2D 2H 2S")
    assert why(state, "meld 7C 2C 2D") is Reason.TOO_FEW_NATURALS
    after = play(state, "meld 7C 7D 2C", "layoff 2D on 7", "layoff 2H on 7", "layoff 2S on 7")
    assert table(after) == ["7C 7D 2C 2D 2H 2S"]


def test_in_bank_a_rank_holds_one_two_in_all():
    state = play(laying(BANK, "7C 7D 5C 2C 2D 2H", KINGS), "meld 7C 7D 2C")
    assert why(state, "layoff 2D on 7") is Reason.TOO_MANY_WILDS
    assert listed(state, "layoff") == ["layoff 2D on K", "layoff 2H on K"]
    assert listed(play(state, "layoff 2D on K"), "layoff") == []


def test_max_wilds_limits_a_meld_too():
    state = laying(MILLE.replace(max_wilds=1), "7C 7D 2C 2D")
    assert refusal(state, "meld 7C 2C 2D").details == {"limit": 1}
    assert why(state, "meld 7C 2C 2D") is Reason.TOO_MANY_WILDS
    assert listed(state, "meld") == ["meld 7C 7D 2C", "meld 7C 7D 2D"]


def test_solo_opens_with_three_naturals_or_any_mix_of_aces_and_twos():
    state = laying(SOLO, "7C 7D 7H 10C AC AD 2C")
    assert listed(state, "meld") == ["meld 7C 7D 7H", "meld AC AD 2C"]
    assert why(state, "meld 7C 7D AC") is Reason.OPENING_MUST_BE_NATURAL
    assert "meld 10C AC 2C" in listed(play(state, "meld 7C 7D 7H"))
    assert play(state, "meld AC AD 2C").sets[0][0].rank is None


def test_the_wild_set_ignores_max_wilds_and_min_naturals_and_is_the_only_one():
    state = laying(SOLO.replace(max_wilds=0, min_naturals=3), "5C AC AD AH 2C 2D 2H")
    after = play(state, "meld AC AD AH")
    assert why(after, "meld 2C 2D 2H") is Reason.SET_EXISTS
    assert listed(after)[:4] == ["layoff 2C", "layoff 2D", "layoff 2H", "discard 5C"]
    assert table(play(after, "layoff 2C")) == ["AC AD AH 2C"]


def test_without_wild_sets_wilds_make_no_set():
    state = laying(PARTNERSHIP, "2C 2D 2H", KINGS)
    assert why(state, "meld 2C 2D 2H") is Reason.WILD_SETS_NOT_ALLOWED
    assert why(state, "layoff 2C") is Reason.NO_SUCH_SET


def test_solo_lays_off_on_its_own_sets_and_nobody_on_anothers():
    state = laying(SOLO, "KS 7S 2C", KINGS, other_sets=[["7C 7D 7H"], []])
    assert listed(state, "layoff") == ["layoff KS", "layoff 2C on K"]
    assert why(state, "layoff 7S") is why(state, "layoff 2C on 7") is Reason.NO_SUCH_SET


def test_partners_share_their_sets():
    state = laying(PARTNERSHIP, "", KINGS, hands=["5C", "5D", "KS 5H", "5S"], to_move=2)
    assert table(play(state, "layoff KS")) == ["KC KD KH KS"]


def test_only_a_wild_goes_on_another_rank():
    assert why(laying(MILLE, "7C", KINGS), "layoff 7C on K") is Reason.NOT_WILD


def test_jokers_are_not_wild_and_make_sets_like_any_rank():
    state = laying(PARTNERSHIP, "7C 7D 2C JK JK", KINGS)
    assert why(state, "meld 7C 7D JK") is Reason.MIXED_RANKS
    assert why(state, "layoff JK") is Reason.NO_SUCH_SET
    assert table(play(state, "meld 2C JK JK"))[-1] == "2C JK JK"


def test_wild_jokers_are_wilds_like_any_other():
    state = laying(PARTNERSHIP.replace(wild_ranks="JK"), "7C 7D JK", KINGS)
    assert listed(state)[:2] == ["meld 7C 7D JK", "layoff JK on K"]


def test_a_wild_that_sorts_low_still_joins_the_set_of_the_naturals():
    after = play(laying(MILLE.replace(wild_ranks="5"), "5C 9C 9D KS"), "meld 5C 9C 9D")
    assert after.sets[0][0].rank is Rank.NINE


def test_solo_lays_jokers_singly_once_it_has_opened():
    state = laying(SOLO, "7C 7D 7H 5C JK")
    assert why(state, "layoff JK") is Reason.JOKER_NEEDS_OPENING
    assert table(play(state, "meld 7C 7D 7H", "layoff JK")) == ["7C 7D 7H", "JK"]


def test_a_meld_joins_a_short_set_of_jokers():
    state = laying(SOLO, "5C 2C JK JK", [*KINGS, "JK JK"])
    assert table(play(state, "meld 2C JK JK"))[-1] == "2C JK JK JK JK"


def test_a_lone_joker_takes_no_wild_and_two_take_one_if_that_is_a_meld():
    state = laying(SOLO, "5C 2C JK", [*KINGS, "JK"])
    assert why(state, "layoff 2C on JK") is Reason.LONE_JOKER
    assert table(play(state, "layoff JK", "layoff 2C on JK"))[-1] == "2C JK JK"
    for rule, reason in [
        ({"min_naturals": 3}, Reason.TOO_FEW_NATURALS),
        ({"max_wilds": 0}, Reason.TOO_MANY_WILDS),
        ({"natural_opening": True}, Reason.OPENING_MUST_BE_NATURAL),
    ]:
        assert why(laying(BANK.replace(**rule), "2C", ["JK JK"]), "layoff 2C on JK") is reason
    opened = laying(BANK.replace(natural_opening=True), "5C 2C", [*KINGS, "JK JK"])
    assert table(play(opened, "layoff 2C on JK"))[-1] == "2C JK JK"


def test_moves_come_in_the_documented_order():
    state = laying(MILLE, "9C 9D KS 5C 5D 2C", [*KINGS, "7C 7D 7H", "2H 2H 2S"])
    assert listed(state) == [
        *["meld 5C 5D 2C", "meld 9C 9D 2C"],
        *["layoff KS", "layoff 2C", "layoff 2C on 7", "layoff 2C on K"],
        *["discard 5C", "discard 5D", "discard 9C", "discard 9D", "discard KS", "discard 2C"],
    ]


def test_a_dozen_wild_ranks_give_a_complete_list_however_long():
    variant = Variant(
        decks=8, wild_ranks="4 5 6 7 8 9 10 J Q K A 2 JK", wild_sets=True, min_naturals=1
    )
    hand = [card for card in set(variant.deck()) for _ in range(3)]
    moves = laying(variant, hand).legal_moves()
    assert len(set(moves)) == len(moves) == 26_235 + 53


@pytest.mark.parametrize(("sets", "fits"), [([], False), (KINGS, True), (["2D 2H 2S"], True)])
def test_a_wild_for_a_set_that_is_not_there_may_fit_elsewhere(sets, fits):
    error = refusal(laying(MILLE, "5C 2C", sets), "layoff 2C on 7")
    assert error.details["fits_elsewhere"] is fits
