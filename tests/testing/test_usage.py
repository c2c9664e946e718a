"""`rule_usage` counts what each rule does, and `check_variant` warns of one that does nothing."""

import warnings

import attrs
import pytest

from queens import Discard, Draw, Rule, TakeTop, Variant
from queens.bots import HeuristicBot, RandomBot
from queens.rules import (
    ByRound,
    FrozenPile,
    LoserDeals,
    MustTakePile,
    MustUseTopCard,
    NoWildDiscards,
    OpeningByScore,
    StopCards,
    WinBy,
)
from queens.testing import IdleRuleWarning, _usage, check_variant, rule_usage
from tests.engine.test_own_rules import Tip, calling, with_rules
from tests.helpers import MILLE, PARTNERSHIP, SOLO


@pytest.fixture(autouse=True)
def _briefly(monkeypatch, request):
    if "rare" not in request.node.name:
        monkeypatch.setattr(_usage, "MATCH_EFFORT", 2_000)
        monkeypatch.setattr(_usage, "_BOT_MOVES", 2_000)


@attrs.frozen
class Never(Rule):
    def refuse(self, view, move):
        return "No." if move is TakeTop else None  # The class, where an instance was meant.


@attrs.frozen
class AllOrNothing(Rule):
    may_give_way = True

    def refuse(self, view, move):
        return "No." if len(view.pile) == 3 else None


def test_the_counts_agree_with_counting_by_hand():
    seen = []

    class Watched:
        def __init__(self, seed):
            self.bot = RandomBot(seed)

        def choose(self, view):
            seen.append(view)
            return self.bot.choose(view)

    variant = with_rules(StopCards("3C 4C 5C"), AllOrNothing(), Tip(), base=PARTNERSHIP)
    usage = rule_usage(variant, Watched)
    decisions = [view for view in seen if view.phase in ("draw", "play")]
    stops = sum(v.phase == "draw" and str(v.pile[-1]) in ("3C", "4C", "5C") for v in decisions)
    assert attrs.astuple(usage["stop_cards"])[:3] == (len(decisions), stops, 0)
    threes = sum(len(view.pile) == 3 for view in decisions)
    assert attrs.astuple(usage["all_or_nothing"]) == (len(decisions), 0, threes, None)
    assert usage["tip"].chances == usage["tip"].acted >= len(seen) - len(decisions) > 5
    assert str(usage).splitlines()[0].split() == ["Rule", "Chances", "Acted", "Gave", "way"]
    assert str(usage).splitlines()[1].split() == [
        "stop_cards",
        f"{len(decisions):,}",
        str(stops),
        "0",
    ]


@pytest.mark.long
def test_each_example_is_small_and_shows_its_rule_at_work(monkeypatch):
    monkeypatch.setattr(_usage, "MATCH_EFFORT", 10_000)
    rules = [
        ByRound([11, 9]),
        OpeningByScore(),
        StopCards(),
        LoserDeals(),
        WinBy(),
        NoWildDiscards(),
    ]
    examples = {name: one.example for name, one in rule_usage(Variant(rules=rules)).items()}
    assert all(sum(map(len, state.hands)) <= 6 for state in examples.values())
    assert examples["by_round"].variant.hand_size == 9
    assert examples["opening_by_score"].to_open[0].points > 0
    assert examples["stop_cards"].legal_moves() == (Draw(),)
    assert examples["loser_deals"].to_move != (examples["loser_deals"].dealer + 1) % 4
    assert (max(examples["win_by"].scores) >= 1500, examples["win_by"].winners) == (True, ())
    wild = examples["no_wild_discards"]
    assert not all(wild.is_legal(Discard(card)) for card in wild.hands[wild.to_move])


@pytest.mark.usefixtures("briefly")
def test_a_rule_of_the_shelf_is_called_idle_like_any_other():
    with pytest.warns(IdleRuleWarning) as caught:
        check_variant(SOLO.replace(rules=[MustUseTopCard(), FrozenPile(), MustTakePile(), Never()]))
    idle = [str(warning.message).split("'")[1] for warning in caught]
    assert idle == ["frozen_pile", "must_take_pile", "never"]


def test_bots_may_be_given_by_side_and_a_variant_may_have_no_rules():
    assert rule_usage(with_rules(Tip()), [HeuristicBot, RandomBot])["tip"].acted > 0
    assert rule_usage(MILLE) == {}


@pytest.mark.usefixtures("briefly")
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Never(), r"'never' never acted, in [\d,]+ moves and \d+ rounds of play\. .*simplefilter"),
        (AllOrNothing(), r"'all_or_nothing' gave way each of the \d+ times that it refused a move"),
        (calling("winners", lambda end, usual: usual), "'probe' never acted"),
        (calling("can_go_out", lambda sets: False), "as it has none of the methods .*refuse_out"),
    ],
)
@pytest.mark.long
def test_an_idle_rule_is_warned_of(rule, message):
    with pytest.warns(IdleRuleWarning, match=message) as caught:
        check_variant(with_rules(rule, Tip(), turn_limit=20))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.proof
def test_a_rule_that_acts_only_in_rare_positions_is_not_idle():
    def in_one_turn(end, side):
        return int(bool(end.history) and end.history[-1].turn == 0)

    rare = attrs.frozen(
        type("Rare", (Rule,), {"remembers": True, "score": staticmethod(in_one_turn)})
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_variant(with_rules(rare(), WinBy(10), base=PARTNERSHIP))


@pytest.mark.long
def test_a_rule_that_lets_nobody_go_out_is_warned_of():
    keeps_in = calling("refuse_out", lambda sets: "No.")
    with pytest.warns(UserWarning, match=r"Nobody went out in \d+ rounds. Does 'probe' forbid"):
        check_variant(with_rules(keeps_in, turn_limit=20), may_pass=True, moves=1_000)
