import pytest

from queens import Deal, Phase, RoundResult, SideScore, match_winners, score_round
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO, laying, play, position

KINGS = ["KC KD KH"]
EIGHT_SEVENS = "7C 7C 7D 7D 7H 7H 7S 7S"


def sets_score(variant, *sets, went_out=0):
    hands = ["" if went_out == seat else "3C" for seat in range(2)]
    laid = [sets, ["4 4 4"]]
    return score_round(variant, sets=laid, hands=hands, went_out=went_out).sides[0].sets


@pytest.mark.parametrize(
    ("state", "moves"),
    [
        (laying(MILLE, "5C"), ["discard 5C"]),
        (laying(MILLE, "5C 5D 5H"), ["meld 5C 5D 5H"]),
        (laying(MILLE, "KS", KINGS), ["layoff KS"]),
        (position(MILLE, "5C 5D", pile="5H"), ["pile 5C 5D"]),
        (position(BANK, "JK", stock="JK", pile="5H"), ["draw"]),
        (position(SOLO, "5C 5D", stock="5H", turn=0), ["draw", "meld 5C 5D 5H"]),
        (position(SOLO, "5C 5D", pile="5H"), ["take", "meld 5C 5D 5H"]),
    ],
)
def test_a_seat_goes_out_the_moment_its_hand_is_empty(state, moves):
    after = play(state, *moves)
    assert (after.rounds[-1].went_out, after.phase, after.taken) == (0, Phase.ROUND_OVER, None)
    assert (after.legal_moves(), after.known) == ((Deal(),), after.hands)


def test_the_round_is_blocked_at_the_turn_limit():
    assert play(laying(MILLE, "5C 6C", turn=998), "discard 5C").phase is Phase.DRAW
    assert play(laying(MILLE, "5C 6C", turn=999), "discard 5C").rounds[-1].went_out is None


def test_going_out_on_the_last_turn_is_going_out():
    assert play(laying(MILLE, "5C", turn=999), "discard 5C").rounds[-1].went_out == 0


def test_one_reshuffle_and_then_an_empty_stock_blocks_the_round():
    first, second = (laying(MILLE, "5C 6C", rest="pile", reshuffled=count) for count in (0, 1))
    assert play(first, "discard 5C").phase is Phase.DRAW
    assert play(second, "discard 5C").rounds[-1].went_out is None


def test_taking_the_pile_when_the_stock_is_empty_makes_that_turn_the_last():
    after = play(position(MILLE, "7C 7D 5C", pile="7H", rest="pile"), "pile 7C 7D", "discard 5C")
    assert (after.phase, after.rounds[-1].went_out, after.reshuffled) == ("round_over", None, 0)


def test_two_cards_in_the_pile_are_enough_to_refill_the_stock():
    everything_else = list(MILLE.deck())[2:]
    state = laying(MILLE, "", hands=[everything_else, "3C"], pile="3C")
    assert len(play(state, "discard 5C", "draw").hands[1]) == 2


def test_345_with_60_laid_and_175_held_becomes_230():
    hands = ["5C", "QS JK AC 4C", "3C"]
    sets = [["KC KD KH", "10C 10D 10H"], []]
    after = play(laying(SOLO, "", hands=hands, other_sets=sets, scores=[0, 345, 0]), "discard 5C")
    assert after.rounds[0].sides[1] == SideScore(sets=60, held=175, cut_bonus=0, going_out_bonus=0)
    assert after.scores[1] == 230


def test_50_with_nothing_laid_and_110_held_becomes_minus_60():
    state = laying(SOLO, "", hands=["5C", "QS KC", "3C"], scores=[0, 50, 0])
    assert play(state, "discard 5C").scores == (0, -60, -5)


def test_a_wild_counts_its_own_value_wherever_it_lies():
    assert sets_score(MILLE, "5C 5D 2C", "QS 2D 2H") == 30 + 140


def four_handed(variant, went_out, **more):
    hands = ["5C", "6C", "QS", "KS"]
    if went_out is not None:
        hands[went_out] = ""
    sets = [KINGS, ["7C 7D 7H"]]
    result = score_round(variant, sets=sets, hands=hands, went_out=went_out, **more)
    return [(side.sets, side.held, side.total) for side in result.sides]


def test_the_partner_of_whoever_went_out_is_not_charged():
    assert four_handed(PARTNERSHIP, 0) == [(30, 0, 30), (15, 15, 0)]
    assert four_handed(PARTNERSHIP, 3) == [(30, 105, -75), (15, 0, 15)]


def test_unless_charge_partners():
    assert four_handed(PARTNERSHIP.replace(charge_partners=True), 0)[0] == (30, 100, -70)


def test_in_bank_the_losers_only_lose_and_in_a_blocked_round_both_sides_count_both():
    assert four_handed(BANK, 0) == [(30, 0, 30), (0, 15, -15)]
    assert four_handed(BANK, None) == [(30, 105, -75), (15, 15, 0)]


def test_the_cut_bonus_is_booked_even_if_the_dealers_side_loses():
    assert four_handed(BANK, 0, exact_cut=3) == [(30, 0, 30), (0, 15, 85)]


def test_neither_bonus_is_multiplied():
    variant = MILLE.replace(cut_bonus=7, going_out_bonus=25)
    result = score_round(variant, sets=[KINGS, []], hands=["", "5C"], went_out=0, exact_cut=0)
    assert result == RoundResult(
        went_out=0,
        sides=[
            SideScore(sets=60, held=0, cut_bonus=7, going_out_bonus=25),
            SideScore(sets=0, held=5, cut_bonus=0, going_out_bonus=0),
        ],
    )
    assert result.sides[0].total == 92


def test_mille_doubles_a_set_of_all_eight_and_nothing_else():
    assert sets_score(MILLE, EIGHT_SEVENS, *KINGS, went_out=1) == 80 + 30
    assert sets_score(MILLE, EIGHT_SEVENS, EIGHT_SEVENS.replace("7", "K"), went_out=1) == 80 + 160
    assert sets_score(MILLE, EIGHT_SEVENS[3:], went_out=1) == 35
    assert sets_score(MILLE, EIGHT_SEVENS + " 2C", went_out=1) == 60
    assert sets_score(MILLE, EIGHT_SEVENS[3:] + " 2C", went_out=1) == 55


def test_the_wild_set_and_the_jokers_can_be_full_but_a_short_set_cannot():
    assert sets_score(MILLE, EIGHT_SEVENS.replace("7", "2"), went_out=1) == 320
    tripled = SOLO.replace(players=2, full_set_multiplier=3)
    assert sets_score(tripled.replace(decks=1, jokers_per_deck=3), "JK JK JK") == 450
    assert sets_score(tripled.replace(decks=1), *KINGS, "JK JK") == 130


def test_mille_doubles_for_going_out_with_no_wild_outside_the_wild_set():
    assert sets_score(MILLE, *KINGS, "2C 2D 2H") == 2 * 90
    assert sets_score(MILLE, *KINGS, "5C 5D 2H") == 60
    assert sets_score(MILLE, *KINGS, went_out=None) == 30
    assert sets_score(MILLE.replace(jokers_per_deck=1), "JK JK 2C") == 120


def test_the_two_doublings_stack():
    assert sets_score(MILLE, EIGHT_SEVENS) == 4 * 40


@pytest.mark.parametrize(
    ("scores", "rounds", "winners"),
    [
        ([1999, 0, 0], 1, ()),
        ([0, 2000, 0], 1, (1,)),
        ([2100, 0, 2200], 1, (2,)),
        ([2200, 2100, 2200], 2, ()),
        ([2200, 2100, 2200], 3, (0, 2)),
        ([-5, -20, -10], 3, (0,)),
    ],
)
def test_the_highest_score_wins_and_a_tie_plays_on_until_max_rounds(scores, rounds, winners):
    assert match_winners(SOLO.replace(max_rounds=3), scores, rounds) == winners


def test_a_match_with_no_target_and_no_limit_never_ends():
    assert match_winners(MILLE.replace(target=None), [10**9, 0], 10**6) == ()


def test_the_target_is_checked_only_when_a_round_is_scored():
    state = play(laying(MILLE, "5C 6C", scores=[0, 5000], dealer=0), "discard 5C")
    assert not state.is_over
    end = play(laying(MILLE, "5C", scores=[0, 5000], dealer=0), "discard 5C")
    assert (end.is_over, end.phase, end.winners, end.legal_moves()) == (True, "game_over", (1,), ())
    assert end.to_move == 1


def test_the_last_round_ends_the_match():
    variant = MILLE.replace(max_rounds=3)
    ends = [play(laying(variant, "5C", round_number=n), "discard 5C").is_over for n in (2, 3)]
    assert ends == [False, True]
