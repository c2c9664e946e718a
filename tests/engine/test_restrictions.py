"""A restriction, written as the manual says, is obeyed by everything with no further code."""

from functools import partial

import pytest

from queens import Discard, GameState, IllegalMoveError, LayOff, Meld, Rank, Reason, TakeTop
from queens._engine.restrictions import RESTRICTIONS
from queens._model.refusals import Fault
from queens.bots import HeuristicBot, RandomBot, SearchBot
from queens.testing import check_variant
from tests.helpers import BANK, MILLE, PARTNERSHIP, PRESETS, laying, listed

SWITCH = 777  # A target that no other test plays to.


def a_lay_leaves_two_cards(mover, move):
    if isinstance(move, Meld | LayOff) and len(mover.after(move).hand) < 2:
        return Fault(Reason.TOO_FEW_CARDS, count=1)
    return None


def no_meld_of_hearts_or_top_card(mover, move):
    hearts = isinstance(move, Meld) and any(str(card).endswith("H") for card in move.cards)
    return Fault(Reason.MIXED_RANKS) if hearts or isinstance(move, TakeTop) else None


@pytest.fixture(autouse=True)
def _planted(monkeypatch):
    for restriction in (a_lay_leaves_two_cards, no_meld_of_hearts_or_top_card):
        monkeypatch.setitem(RESTRICTIONS, restriction, lambda variant: variant.target == SWITCH)


@pytest.mark.usefixtures("briefly")
@pytest.mark.parametrize("preset", PRESETS, ids=repr)
@pytest.mark.long
def test_the_list_and_the_refusals_agree(preset):
    check_variant(preset.replace(target=SWITCH, turn_limit=40))


@pytest.mark.parametrize("make", [RandomBot, HeuristicBot, partial(SearchBot, playouts=12)])
@pytest.mark.parametrize("preset", PRESETS, ids=repr)
@pytest.mark.long
def test_the_bots_obey(preset, make):
    state, bot = GameState.new(preset.replace(target=SWITCH, turn_limit=40), seed=1), make(1)
    while not state.rounds:
        move = bot.choose(state.view(state.to_move))
        assert move in state.legal_moves()
        state = state.apply(move)


def test_a_selection_is_judged_with_the_whole_hand_and_in_any_order():
    view = laying(PARTNERSHIP.replace(target=SWITCH), "7C 7D 7H 7S 9C 9D").view(0)
    assert view.plan_lay("7C 7D 7H 7S") == (Meld("7C 7D 7S"), LayOff("7H"))
    with pytest.raises(IllegalMoveError):
        view.plan_lay("7C 7D 7H")


def test_a_selection_goes_only_on_the_set_named():
    sets = ["5C 5D 5S", "KC KD KS"]
    view = laying(PARTNERSHIP.replace(target=SWITCH), "2C 2D 2S 9C", sets).view(0)
    with pytest.raises(IllegalMoveError):
        view.plan_lay("2C 2D 2S", onto="K")


def test_a_set_that_may_not_be_laid_is_not_forced():
    forced = BANK.replace(target=SWITCH)
    assert listed(laying(forced, "7C 7D 7S 9C 9D")) == ["meld 7C 7D 7S"]
    assert listed(laying(forced, "7C 7D 7H 9C 9D 2C"), "discard") == []
    assert Discard("9C") in laying(forced, "7C 7D 7H 9C 9D").legal_moves()
    assert Discard("9C") in laying(forced, "KS KS KH 9C").legal_moves()


def no_sevens_laid_off(mover, move):
    is_seven = isinstance(move, LayOff) and move.card.rank is Rank.SEVEN
    return Fault(Reason.MIXED_RANKS) if is_seven else None


def test_the_kit_finds_an_opening_that_a_restriction_leaves_halfway(monkeypatch):
    monkeypatch.setitem(RESTRICTIONS, no_sevens_laid_off, lambda variant: variant.target == 778)
    with pytest.raises(AssertionError, match=r"^no dead end"):
        check_variant(MILLE.replace(target=778, opening_points=50))
