"""A take or a lay is offered only if the turn can then be finished."""

import copy
import random
from functools import partial

import attrs
import pytest

from queens import (
    Deal,
    Discard,
    Draw,
    GameState,
    IllegalMoveError,
    LayOff,
    Meld,
    Pass,
    Reason,
    Rule,
    TakePile,
    TakeTop,
    formats,
    rl,
)
from queens._engine import search
from queens.bots import HeuristicBot, RandomBot, SearchBot
from queens.simulation import simulate
from queens.testing import check_state, check_variant
from tests.engine.test_own_rules import Ban
from tests.helpers import BANK, MILLE, PARTNERSHIP, laying, listed, play, position, refusal, spelt
from tests.house_rules import BookToGoOut, Forbid, KeepWilds, NoTakingBack, NoThrees, UseTheTop

BOOK = MILLE.replace(rules=[BookToGoOut()])
USE = PARTNERSHIP.replace(rules=[UseTheTop()])
TWO_SETS = "KC KD KH QC QD QH 9C"


class TestAfter:
    def shown(self, state, move):
        left = state.view(0).after(move)
        return spelt(left.hand), [str(one) for one in left.sets]

    def test_each_kind_of_move(self):
        state = position(PARTNERSHIP, "7C 7D 2C", ["KC KD KH"], pile="9C 7H")
        assert self.shown(state, Draw()) == ("7C 7D 2C", ["KC KD KH"])
        assert self.shown(state, TakeTop()) == ("7C 7D 7H 2C", ["KC KD KH"])
        assert self.shown(state, TakePile("7C 7D")) == ("9C 2C", ["7C 7D 7H", "KC KD KH"])
        state = play(state, "take")
        assert self.shown(state, Meld("7C 7D 2C")) == ("7H", ["7C 7D 2C", "KC KD KH"])
        assert self.shown(state, LayOff("2C", "K")) == ("7C 7D 7H", ["KC KD KH 2C"])
        assert self.shown(state, Discard("2C")) == ("7C 7D 7H", ["KC KD KH"])

    def test_jokers_are_banked_only_by_a_draw_that_is_seen(self):
        state = position(BANK.replace(take_top="always"), "5C JK", pile="JK")
        assert self.shown(state, TakeTop()) == ("5C", ["JK JK"])
        assert self.shown(state, Draw()) == ("5C JK", [])

    def test_a_deal_shows_no_card(self):
        scored = play(laying(MILLE, "5C", dealer=1), "discard 5C")
        assert self.shown(scored, Deal()) == ("", [])

    @pytest.mark.parametrize(("seat", "move"), [(0, Draw()), (1, Discard("3C")), (0, "draw")])
    def test_an_illegal_move_raises_as_apply_does(self, seat, move):
        state = laying(BOOK, TWO_SETS)
        with pytest.raises(IllegalMoveError) as caught:
            state.view(seat).after(move)
        assert repr(caught.value) == repr(state.view(seat).why_not(move))
        assert caught.value.move == move


def test_either_set_may_be_laid_but_not_both():
    state = laying(BOOK, TWO_SETS)
    assert listed(state, "meld") == ["meld QC QD QH", "meld KC KD KH"]
    error = refusal(play(state, "meld KC KD KH"), "meld QC QD QH")
    sentence = "You need a set of seven to go out."
    assert error.reason is Reason.HOUSE_RULE
    assert error.details == {"rule": "book_to_go_out", "sentence": sentence, "ahead": True}
    assert str(error) == f"After that you could not end your turn. {sentence}"


def test_an_opening_that_needs_forbidden_cards_is_not_begun():
    variant = MILLE.replace(opening_points=50, rules=[NoThrees()])
    state = laying(variant, "KC KD KH KS 3C 3S 3H 9C 8C")
    assert listed(state, "meld") == []
    assert refusal(state, "meld KC KD KH").details["rule"] == "no_threes"


@pytest.mark.parametrize(
    ("hand", "sets", "offered"),
    [
        ("7C 7D 9C", [], True),
        ("7C 2C 9C", [], True),
        ("9C", ["7C 7D 7S"], True),
        ("7C 9C KC KD KH", [], False),
    ],
)
def test_the_top_card_is_offered_only_if_it_can_be_laid(hand, sets, offered):
    assert position(USE, hand, sets, pile="7H").is_legal(TakeTop()) is offered


def test_a_rule_that_may_give_way_has_no_say_in_the_search():
    variant = MILLE.replace(rules=[Ban(("discard 9",)), BookToGoOut()])
    assert laying(variant, "KC KD KH 9C 9D").is_legal(Meld("KC KD KH"))


def test_the_line_is_followed_past_a_lay_for_which_another_rule_gives_way():
    rules = [Ban(("meld Q",)), BookToGoOut()]
    variant = MILLE.replace(opening_sets=2, rules=rules)
    assert "meld KC KD KH" in listed(laying(variant, f"{TWO_SETS} 8C"))
    assert "meld KC KD KH" not in listed(laying(variant, TWO_SETS))


def test_the_positions_ahead_show_what_real_play_would():
    seen = []

    class Watcher(BookToGoOut):
        remembers = True

        def refuse(self, view, move):
            seen.append((view.hand, view.hand_sizes, view.stock_size, tuple(view.history)))

    state = laying(MILLE.replace(rules=[attrs.frozen(Watcher)()]), TWO_SETS)
    state.legal_moves()
    ahead, view = set(seen), play(state, "meld KC KD KH").view(0)
    assert (view.hand, view.hand_sizes, view.stock_size, tuple(view.history)) in ahead


def test_no_plan_leads_to_a_dead_end():
    view = laying(BOOK, TWO_SETS).view(0)
    for plan in (partial(view.plan_lay, "KC KD KH QC QD QH"), partial(view.parse, "m K K K Q Q Q")):
        with pytest.raises(IllegalMoveError, match="set of seven"):
            plan()
    view = laying(MILLE.replace(rules=[BookToGoOut(4)]), "KC KD KH QC QD QH 2C").view(0)
    assert len(view.plan_lay(view.hand)) == 3


def test_the_mask_and_a_sample_obey():
    state = play(laying(BOOK, TWO_SETS), "meld KC KD KH")
    assert rl.observe(state.view(0))["action_mask"].sum() == 4
    assert listed(state.view(0).sample(1), "meld") == []


@pytest.mark.parametrize("make", [RandomBot, HeuristicBot, partial(SearchBot, playouts=12)])
@pytest.mark.long
def test_no_bot_goes_out_without_its_book(make):
    rules = [BookToGoOut(4), UseTheTop(), NoTakingBack()]
    variant, outs = PARTNERSHIP.replace(hand_size=5, rules=rules), 0
    for seed in range(3):
        state, bot = GameState.new(variant, seed=seed), make(seed)
        while not state.rounds:
            state = state.apply(bot.choose(state.view(state.to_move)))
            check_state(state)
        if (seat := state.rounds[0].went_out) is not None:
            outs += 1
            assert max(len(laid.cards) for laid in state.sets[seat % 2]) >= 4
    assert outs


def test_other_processes_play_the_same():
    variant = MILLE.replace(max_rounds=1, rules=[BookToGoOut(4), NoTakingBack()])
    alone, shared = (simulate(variant, HeuristicBot, 4, workers=count) for count in (1, 2))
    assert alone == shared


HUGE = USE.replace(decks=4, wild_ranks="A 2", rules=[UseTheTop(), KeepWilds()])
SETS = [f"{rank}C {rank}D {rank}H" for rank in (4, 5, 6, 8, 9, 10, "J", "Q", "K")]


def with_lay_offs(count):
    """The 7H cannot be laid, and only trying every choice of lay-offs proves it."""
    hand = " ".join(one[:-1].split()[-1] + "S" for one in SETS[:count])
    return position(HUGE, f"{hand} 3C 3D", SETS, pile="7H")


def test_a_move_on_which_the_search_gives_up_is_refused_and_says_so():
    assert "gave_up" not in refusal(with_lay_offs(6), "take").details
    state = position(HUGE, "4S 5S 6S 8S 9S 10S JS QS KS 4C 5C 6C 8C 3C 3D", SETS, pile="7H")
    error = refusal(state, "take")
    assert (error.reason, error.details["gave_up"]) == (Reason.HOUSE_RULE, True)
    assert str(error) == (
        "The search gave up before it found a way to end your turn after that. "
        "Lay the card that you took."
    )
    assert formats.loads(formats.dumps(error), IllegalMoveError).details == error.details


def test_a_hopeless_move_does_not_use_up_the_search_of_the_others():
    state = laying(HUGE, "4S 5S 6S 8S 9S 10S JS QS KS 4C 5C 6C 7C 7H 2C 3D", SETS, taken="7H")
    assert refusal(state, "layoff 2C on 4").details["gave_up"]
    assert {"meld 7C 7H 2C", "layoff 4C", "layoff KS"} <= {*listed(state)}


@attrs.frozen
class Maze(Rule):
    """Allows a few discards and most lays, by no pattern."""

    seed: int

    def refuse(self, view, move):
        chance = random.Random(f"{self.seed} {view.hand} {view.sets[0]} {move}").random()
        return None if chance < (0.003 if isinstance(move, Discard) else 0.7) else "No."


@pytest.mark.parametrize("effort", [120, 300, 900])
def test_at_any_limit_a_way_is_found_again_and_the_list_and_the_check_agree(monkeypatch, effort):
    monkeypatch.setattr(search, "FIRST_TRY_EFFORT", effort // 4)
    monkeypatch.setattr(search, "FIRST_TRIES_BUDGET", effort)
    monkeypatch.setattr(search, "RETRIES_BUDGET", effort)
    rng, offered, given_up = random.Random(effort), 0, 0
    for seed in range(25):
        state = laying(MILLE.replace(rules=[Maze(seed)]), "4S 5S 6S 7C 7D 7H 2C 2D 9C", SETS[:3])
        for move in rng.sample(state.replace(variant=MILLE).legal_moves(), 3):
            assert copy.deepcopy(state).is_legal(move) == (move in state.legal_moves())
            given_up += "gave_up" in getattr(state.view(0).why_not(move), "details", ())
        while lays := [move for move in state.legal_moves() if isinstance(move, Meld | LayOff)]:
            state, offered = state.apply(rng.choice(lays)), offered + 1
            assert state.legal_moves() != (Pass(),)
    assert min(offered, given_up) >= 5


@pytest.mark.parametrize("phase", ["draw", "play"])
def test_with_no_effort_to_spend_no_rule_is_broken(monkeypatch, phase):
    for limit in ("FIRST_TRY_EFFORT", "FIRST_TRIES_BUDGET", "RETRIES_BUDGET"):
        monkeypatch.setattr(search, limit, 0)
    variant = PARTNERSHIP.replace(rules=[Forbid(("draw", "discard"))])
    state = position(variant, "KS 9C", ["KC KD KH"], pile="9H", phase=phase)
    assert state.legal_moves() == (Pass(),)
    assert refusal(state, "take" if phase == "draw" else "layoff KS").details["gave_up"]


def test_a_rule_may_depend_on_the_order_of_the_lays():
    @attrs.frozen
    class EndOnFours(Rule):
        remembers = True

        def refuse(self, view, move):
            laid = [str(played.move) for played in view.history]
            is_done = len(laid) == 3 and laid[-1] == "layoff 4S"
            return "No." if isinstance(move, Discard) and not is_done else None

    state = laying(MILLE.replace(rules=[EndOnFours()]), "4S 5S 6S 9C 8C", SETS[:3])
    assert listed(state) == ["layoff 5S", "layoff 6S"]


@pytest.mark.long
@pytest.mark.usefixtures("briefly")
def test_the_kit_warns_of_a_good_move_on_which_the_search_gives_up(monkeypatch):
    monkeypatch.setattr(search, "FIRST_TRY_EFFORT", 8)
    monkeypatch.setattr(search, "RETRIES_BUDGET", 8)
    with pytest.warns(UserWarning, match=r"gave up in \d+ of .* refused '.*' here, which has one"):
        check_variant(
            MILLE.replace(hand_size=7, opening_points=50, rules=[NoThrees()]), may_pass=True
        )


@pytest.mark.long
def test_the_kit_advises_looking_ahead():
    blind = attrs.frozen(type("Blind", (BookToGoOut,), {"looks_ahead": False}))
    with pytest.raises(AssertionError, match=r"^no dead end from blind: .* let blind look ahead"):
        check_variant(MILLE.replace(rules=[blind()]))


@pytest.mark.long
def test_the_kit_passes_rules_that_look_ahead_and_remember():
    check_variant(MILLE.replace(hand_size=6, rules=[BookToGoOut(4), NoTakingBack()]))
