from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from queens import Card, GameState
from queens.testing import check_state, states
from tests.helpers import BANK, MILLE, laying, play, position, spelt


@given(states(), st.integers(0, 2**128), st.data())
def test_a_sample_is_a_sound_state_with_the_same_view(state, seed, data):
    view = state.view(data.draw(st.none() | st.integers(0, state.variant.players - 1)))
    sample = view.sample(seed)
    check_state(sample)
    assert (sample.view(view.seat), sample) == (view, view.sample(seed))


def test_each_unseen_card_is_as_likely_as_any_other_and_known_cards_stay():
    variant = MILLE.replace(decks=1)
    view = position(variant, "", hands=["5C", "QS KS"], known=["", "KS"], pile="6C").view(0)
    hands = [view.sample(seed).hands[1] for seed in range(1_470)]
    counts = Counter(card for hand in hands for card in hand)
    assert counts.pop(Card.parse("KS")) == len(hands)
    assert len(counts) == 49
    assert all(12 < count < 55 for count in counts.values())


def test_whoever_has_drawn_is_given_no_joker_to_bank():
    variant = BANK.replace(players=2, decks=1, jokers_per_deck=4)
    state = laying(variant, "5C 5D 6C 6D 7C 7D 8C 8D 9C 9D", pile="KS", known=["7C", ""])
    samples = [state.view(1).sample(seed) for seed in range(50)]
    assert not any("JK" in spelt(sample.hands[0]) for sample in samples)
    assert len({sample.hands[0] for sample in samples}) == 50
    assert all(sample.view(1) == state.view(1) for sample in samples)
    waiting = position(variant, state.hands[0], pile="KS").view(1)
    assert any("JK" in spelt(waiting.sample(seed).hands[0]) for seed in range(50))


def test_a_sample_does_not_foresee_the_deals_of_its_seed():
    scored = play(laying(MILLE, "5C", seed=7), "discard 5C")
    deals = {play(state, "deal").stock for state in (scored, *map(scored.view(0).sample, (7, 8)))}
    assert len(deals) == 3


def test_a_seed_keeps_giving_the_same_sample():
    state = play(GameState.new(BANK, seed=1, dealer=3), "draw")
    sample = state.view(1).sample(7)
    assert (spelt(sample.hands[0][:5]), spelt(sample.stock[:5]), sample._position.seed) == (
        "3D 4C 4S 5S 6S",
        "3S 4D 10S 9S 7H",
        145921995508697228112320288561393382969,
    )
