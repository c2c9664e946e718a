from collections import Counter

import pytest

from queens import CutForDeal, Game, GameState, InvalidStateError, Rank, Variant, parse_cards
from tests.helpers import BANK, MILLE, PARTNERSHIP, PRESETS, SOLO, laying, play, spelt

LOW_TO_HIGH = [Rank.TWO, *list(Rank)[:-2]]


def stacked(variant, place, cards):
    """The sorted deck with `cards` moved to `place`."""
    deck = list(variant.deck())
    for card in parse_cards(cards):
        deck.remove(card)
    return [*deck[:place], *parse_cards(cards), *deck[place:]]


def test_the_highest_cut_deals_with_aces_high_and_ties_and_jokers_cutting_again():
    recuts = 0
    for seed in range(200):
        game = Game.new(BANK, seed=seed)
        cuts = [event for event in game.events(None) if isinstance(event, CutForDeal)]
        recuts += len(cuts) - 4
        contenders = [0, 1, 2, 3]
        while len(contenders) > 1:
            heights = {}
            for seat in contenders:
                while seat not in heights:
                    cut = cuts.pop(0)
                    assert cut.seat == seat
                    if cut.card.rank is not Rank.JOKER:
                        heights[seat] = LOW_TO_HIGH.index(cut.card.rank)
            contenders = [seat for seat in heights if heights[seat] == max(heights.values())]
        assert (cuts, [game.state.dealer]) == ([], contenders)
    assert recuts > 20


def test_cards_go_out_one_at_a_time_from_the_dealers_left():
    variant = SOLO.replace(hand_size=2)
    deck = stacked(variant, 0, "5C 6C 7C 5D 6D 7D 2H")
    state = GameState.new(variant, dealer=1, deck=deck)
    assert [spelt(hand) for hand in state.hands] == ["6C 6D", "7C 7D", "5C 5D"]
    assert (spelt(state.pile), list(state.stock)) == ("2H", deck[7:])
    assert (state.to_move, state.turn, state.round_number, state.scores) == (2, 0, 1, (0, 0, 0))


def test_partnership_buries_wild_upcards_at_random_places():
    deck = stacked(PARTNERSHIP, 44, "2C 2D KS")
    states = [GameState.new(PARTNERSHIP, deck=deck, seed=seed) for seed in range(400)]
    assert {spelt(state.pile) for state in states} == {"KS"}
    assert all(sorted(state.stock) == sorted(deck[44:46] + deck[47:]) for state in states)
    assert {"2C", "2D"} <= {str(state.stock[0]) for state in states}
    assert {"2C", "2D"} <= {str(state.stock[-1]) for state in states}


def test_the_wild_stays_if_no_natural_is_left():
    variant = Variant(players=2, decks=1, jokers_per_deck=0, hand_size=24)
    state = GameState.new(variant, deck=variant.deck())
    assert (spelt(state.pile), spelt(state.stock)) == ("2C", "2D 2H 2S")


def bonuses(variant, cut):
    state = GameState.new(
        variant.replace(turn_limit=1, forced_sets=False), dealer=1, cut=cut, seed=0
    )
    state = play(state, "draw")
    return [side.cut_bonus for side in state.apply(state.legal_moves()[-1]).rounds[0].sides]


def test_three_players_of_solo_must_cut_exactly_40():
    assert [bonuses(SOLO, cut) for cut in (39, 40, 41)] == [[0, 0, 0], [0, 100, 0], [0, 0, 0]]


def test_bank_cuts_the_hands_without_the_upcard():
    assert [bonuses(BANK, cut) for cut in (52, 53)] == [[0, 100], [0, 0]]


def test_a_cut_is_exact_one_time_in_eleven():
    cuts = Counter(GameState.new(SOLO, seed=seed, dealer=0).cut for seed in range(4_400))
    assert sorted(cuts) == list(range(35, 46))
    assert all(325 < count < 475 for count in cuts.values())


@pytest.mark.parametrize(("hand_size", "cuts"), [(2, range(1, 11)), (25, range(46, 53))])
def test_a_cut_stays_within_the_deck(hand_size, cuts):
    variant = MILLE.replace(decks=1, hand_size=hand_size, cut_bonus=1)
    assert {GameState.new(variant, seed=seed).cut for seed in range(100)} == set(cuts)


def test_the_cut_does_not_change_the_order_of_the_cards():
    low, high = (GameState.new(SOLO, seed=3, cut=cut) for cut in (1, 108))
    assert (low.hands, low.stock) == (high.hands, high.stock)


def test_nobody_cuts_without_a_bonus():
    assert GameState.new(MILLE).cut is None
    with pytest.raises(InvalidStateError, match="nobody cuts"):
        GameState.new(MILLE, cut=31)


@pytest.mark.parametrize("variant", PRESETS, ids=repr)
def test_the_deal_passes_left_and_only_on_deal(variant):
    last = variant.players - 1
    scored = play(laying(variant, "5C", dealer=last, reshuffled=1), "discard 5C")
    assert (scored.dealer, scored.round_number, scored.to_move) == (last, 1, 0)
    dealt = play(scored, "deal")
    assert (dealt.dealer, dealt.round_number, dealt.to_move) == (0, 2, 1)
    assert (dealt.turn, dealt.reshuffled, any(dealt.sets), any(dealt.known)) == (0, 0, False, False)
    assert (dealt.scores, dealt.rounds) == (scored.scores, scored.rounds)
    assert {len(hand) for hand in dealt.hands} == {variant.hand_size}


def test_a_rounds_shuffle_does_not_depend_on_earlier_play():
    one, other = (play(laying(SOLO, card), f"discard {card}", "deal") for card in ("5C", "QS"))
    assert (one.hands, one.stock, one.cut) == (other.hands, other.stock, other.cut)
    assert one.stock != GameState.new(SOLO, seed=0).stock


def test_eight_at_solo_leave_a_stock_of_three():
    assert len(GameState.new(Variant.solo(8)).stock) == 3
