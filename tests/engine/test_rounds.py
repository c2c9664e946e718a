"""Rules that change the deal: a round's options, its openings and the next dealer."""

import dataclasses
import sys
from functools import partial

import attrs
import pytest

from queens import (
    Deal,
    DealerCut,
    Discard,
    Game,
    GameState,
    InvalidStateError,
    InvalidVariantError,
    Opening,
    PlayerView,
    QueensError,
    Rank,
    RoundStart,
    Rule,
    ScorePad,
    formats,
    render,
    rl,
    score_round,
)
from queens._engine.dealing import start_of
from queens._play.internals import board_of
from queens.bots import HeuristicBot, RandomBot, SearchBot
from queens.simulation import simulate
from queens.testing import check_state, check_variant
from tests.engine.test_own_rules import calling, with_rules
from tests.formats.test_documents import VALIDATORS
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO, laying, listed, play, position, refusal
from tests.house_rules import GrowingHands, MovingWild, OutDeals, Rising

CLASSES = [GrowingHands, MovingWild, OutDeals, Rising]
CHANGING = with_rules(GrowingHands(), MovingWild(), OutDeals(), base=SOLO, max_rounds=4)
RISING = with_rules(Rising())
KINGS = ["KC KD KH"]


def played_out(variant, bot, seed=1):
    game = Game.new(variant, seed=seed)
    while not game.state.is_over:
        yield game
        game = game.apply(bot.choose(game.state.view(game.state.to_move)))
    yield game


class TestOptions:
    def test_each_round_starts_again_from_the_matchs_variant(self):
        once = calling("round_options", lambda s: {"cut_bonus": 5} if s.round_number == 2 else {})
        variant = with_rules(once, GrowingHands())
        seen = [position(variant, "5C", round_number=number) for number in (1, 2, 3)]
        assert [(s.variant.cut_bonus, s.variant.hand_size) for s in seen] == [
            (0, 3),
            (5, 4),
            (0, 5),
        ]
        assert [s.cut for s in seen] == [None, 8, None]
        assert {s.match_variant for s in seen} == {seen[0].view(0).match_variant} == {variant}

    def test_what_a_rule_is_told(self):
        starts = []
        variant = with_rules(
            GrowingHands(), calling("round_options", lambda s: starts.append(s) or {})
        )
        position(variant, "5C", round_number=3, dealer=1, scores=[5, -9])
        changed = variant.replace(rules=[]).replace(hand_size=5, rules=variant.rules)
        assert starts == [RoundStart(variant=changed, round_number=3, dealer=1, scores=(5, -9))]

    def test_refuse_and_score_see_the_rounds_options(self):
        seen = []
        refuser = calling("refuse", lambda view, _: seen.append(view))
        scorer = attrs.frozen(
            type("S", (Rule,), {"score": lambda _, end, side: seen.append(end) or 0})
        )
        variant = with_rules(MovingWild(), Rising(), refuser, scorer())
        laying(variant, "5C", round_number=2).apply(Discard("5C"))
        view, *_, end = seen
        assert view.variant.wild_ranks == end.variant.wild_ranks == {Rank.FOUR}
        assert (view.match_variant, view.to_open[0]) == (MILLE, Opening(50, 1))

    @pytest.mark.parametrize("make", [RandomBot, HeuristicBot, partial(SearchBot, playouts=12)])
    @pytest.mark.long
    def test_a_whole_match_with_its_events_saves_and_undo(self, make):
        for game in played_out(CHANGING, make(1)):
            state = game.state
            check_state(state)
            assert state.view(0).sample(1).variant == state.variant
            if game.moves[-1:] == (Deal(),):
                number = state.round_number
                assert set(map(len, state.hands)) == {number + 2}
                assert game.undo().state.variant.hand_size == number + 1
                [cut, *_] = game.events(0, since=game.move_count - 1)
                assert (type(cut), cut.needed) == (DealerCut, 3 * (number + 2) + 1)
            if game.move_count % 9 == 0 or len(state.rounds) == state.round_number:
                for value in (state, state.view(0)):
                    data = formats.to_dict(value)
                    assert formats.from_dict(data, type(value), rules=CLASSES) == value
                    assert data["variant"]["hand_size"] == 13
        assert formats.loads(formats.dumps(game), Game, rules=CLASSES) == game

    @pytest.mark.parametrize("make", [HeuristicBot, partial(SearchBot, playouts=12)])
    def test_a_bot_plays_a_round_as_it_would_the_plain_variant(self, make):
        changed = with_rules(MovingWild(), GrowingHands(), target=None)
        plain = MILLE.replace(wild_ranks="9", hand_size=9, target=None)
        lines = []
        for variant in (changed, plain):
            state, bot = GameState.arrange(variant, hands=[9, 9], round_number=7, seed=3), make(1)
            lines.append([])
            while not state.rounds:
                lines[-1].append(bot.choose(state.view(state.to_move)))
                state = state.apply(lines[-1][-1])
        assert lines[0] == lines[1]

    def test_a_views_document_has_the_rounds_options_too(self):
        data = formats.to_dict(position(CHANGING, "5C", round_number=2).view(0))
        assert (data["variant"]["wild_ranks"], data["round_variant"]["wild_ranks"]) == (
            ["A", "2"],
            ["4"],
        )
        VALIDATORS["view"].validate(data)
        with pytest.raises(InvalidStateError, match="round_variant"):
            formats.from_dict(data | {"round_variant": data["variant"]}, PlayerView, rules=CLASSES)

    def test_other_processes_play_the_same(self):
        alone, shared = (simulate(CHANGING, HeuristicBot, 4, workers=count) for count in (1, 2))
        assert alone == shared

    def test_words_and_pictures_name_the_wilds(self):
        view = position(CHANGING, "4C", round_number=2).view(0)
        assert "\nWild: fours\n" in render.text(view)
        assert "Wild: fours" in render.svg(view)
        assert "Fours are wild" in render.rules(view.variant)
        assert "passes left" not in render.rules(CHANGING)

    def test_a_short_turn_limit_does_not_stop_an_arrangement(self):
        variant = with_rules(calling("round_options", lambda _: {"turn_limit": 2}), base=SOLO)
        assert position(variant, "5C").turn == 1

    def test_every_cache_is_bounded_by_a_size_or_by_the_number_of_moves(self):
        modules = [module for name, module in sys.modules.items() if name.startswith("queens.")]
        unbounded = {
            name
            for module in modules
            for name, thing in vars(module).items()
            if hasattr(thing, "cache_info") and thing.cache_info().maxsize is None
        }
        assert unbounded <= {
            "_meld",
            "_take_pile",
            "_wild_lay_off",
            "_real_events",
            "_stop_pools_at_exit",
        }


class TestOpenings:
    def test_each_side_has_its_own(self):
        state = laying(RISING, "KC KD KH KS KS 5C", scores=[0, 600])
        assert state.to_open == state.view(None).to_open == (Opening(50, 1), Opening(90, 1))
        state = play(state, "meld KC KD KH")
        assert (state.to_open[0], listed(state)) == (Opening(20, 0), ["layoff KS"])
        assert play(state, "layoff KS", "layoff KS").to_open[0] == Opening(0, 0)
        ahead = laying(RISING, "KC KD KH KS KS 5C", scores=[600, 0])
        assert refusal(ahead, "meld KC KD KH").details["points"] == 90

    def test_with_no_demands_a_side_needs_one_set(self):
        assert laying(BANK, "5C", other_sets=[KINGS], sets=["JK"]).to_open == (
            Opening(0, 1),
            Opening(0, 0),
        )

    def test_each_rule_gets_the_answer_so_far(self):
        double = calling("points_to_open", lambda start, side, usual: 2 * usual)
        assert position(with_rules(double, opening_points=20), "5C").to_open[0].points == 40
        assert position(with_rules(Rising(), double), "5C").to_open[0].points == 100

    def test_a_scored_round_keeps_the_opening_that_it_was_dealt_with(self):
        state = laying(RISING, "5C", ["KC KD KH KS KS"], scores=[490, 0]).apply(Discard("5C"))
        assert state.scores[0] > 500
        assert formats.loads(formats.dumps(state), GameState, rules=CLASSES) == state
        assert state.apply(Deal()).to_open[0].points == 90

    def test_a_sample_gives_the_mover_what_its_side_needs(self):
        view = laying(RISING, "QS QH QD 5C", KINGS, scores=[1_000, 0]).view(1)
        for seed in range(5):
            check_state(view.sample(seed))

    def test_it_is_shown_and_saved_only_where_a_first_set_may_not_do(self):
        view = laying(RISING.replace(opening_sets=2), "QS QH QD 5C", KINGS).view(0)
        assert "needs 20 more points and 1 more set to open" in render.text(view)
        assert "needs 50 points and 2 sets to open" in render.svg(view)
        data = formats.to_dict(view)
        assert data["to_open"] == [{"points": 20, "sets": 1}, {"points": 50, "sets": 2}]
        VALIDATORS["view"].validate(data)
        with pytest.raises(InvalidStateError, match="to_open"):
            formats.from_dict(data | {"to_open": data["to_open"][::-1]}, PlayerView, rules=CLASSES)
        del data["to_open"]  # As 0.2.0 wrote it.
        assert formats.from_dict(data, PlayerView, rules=CLASSES) == view
        plain = laying(MILLE, "5C").view(0)
        assert "open" not in render.text(plain) + formats.dumps(plain).replace("opening", "")


class TestDealer:
    def test_the_seat_named_is_to_move_and_then_deals(self):
        scored = play(laying(with_rules(OutDeals(), base=SOLO), "5C", dealer=1), "discard 5C")
        assert (scored.to_move, scored.dealer) == (0, 1)
        dealt = scored.apply(Deal(), seat=0)
        assert (dealt.dealer, dealt.to_move) == (0, 1)

    def test_a_rule_is_told_the_whole_result_and_the_answer_so_far(self):
        told = []
        last = calling("next_dealer", lambda end, usual: told.append((end.result, usual)) or 2)
        scored = play(laying(with_rules(OutDeals(), last, base=SOLO), "5C", dealer=1), "discard 5C")
        assert (told, scored.to_move) == ([(scored.rounds[0], 0)], 2)


class TestPad:
    def test_it_follows_the_wilds_and_the_dealer(self):
        pad = ScorePad(CHANGING).add(sets=[[], ["K K 3"], []], hands=["5", "", "5"], went_out=1)
        with pytest.raises(InvalidStateError, match="naturals of another rank"):
            pad.add(sets=[["K K 3"], [], []], hands=["", "5", "5"], went_out=0)
        pad = pad.add(sets=[["K K 4"], [], []], hands=["", "5", "5"], went_out=0)
        data = formats.to_dict(pad)
        assert [entry["dealer"] for entry in data["rounds"]] == [0, 1]
        assert formats.from_dict(data, ScorePad, rules=CLASSES) == pad

    def test_score_round_says_that_it_cannot(self):
        with pytest.raises(QueensError, match=r"'growing_hands' changes the options.*ScorePad"):
            score_round(CHANGING, sets=[[], [], []], hands=["5", "5", "5"], went_out=None)


class TestEnvironment:
    def test_it_follows_what_leaves_the_actions_alone(self):
        variant = with_rules(GrowingHands(), Rising(), max_rounds=3, turn_limit=6)
        env = rl.env(variant, episode="match")
        while not env.terminations[env.agent_selection]:
            env.step(env.last()[0]["action_mask"].argmax())
        assert (env.game_state.round_number, env.game_state.variant.hand_size) == (3, 5)
        env.reset()
        assert env.game_state.match_variant == variant

    def test_it_refuses_wilds_that_change(self):
        variant = with_rules(GrowingHands(), MovingWild(), wild_ranks="3")
        later = position(variant, "5C", round_number=2).view(0)
        rl.env(variant)
        for use in (
            partial(rl.env, variant, episode="match"),
            partial(rl.single_agent_env, variant, episode="match"),
            partial(rl.observe, later),
            partial(rl.PolicyBot(lambda _: 0).choose, later),
        ):
            with pytest.raises(
                QueensError, match="'moving_wild' changes the wild ranks in round 2"
            ):
                use()

    def test_even_where_that_depends_on_play(self):
        rule = calling("round_options", lambda s: {"wild_ranks": "K"} if any(s.scores) else {})
        env = rl.env(with_rules(rule, turn_limit=1), episode="match")
        env.step(0)
        with pytest.raises(QueensError, match="'probe' changes the wild ranks in round 2"):
            env.step(env.action_of(env.game_state.legal_moves()[-1]))


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        *[("round_options", wrong, "a dict of options") for wrong in (None, [], {1: 2})],
        ("round_options", {"players": 2}, "sets players, which holds for a whole match"),
        ("round_options", {"rules": []}, "sets rules"),
        ("round_options", {"hand_sise": 2}, "Did you mean 'hand_size'"),
        ("round_options", {"hand_size": 1}, "hand_size must be"),
        ("round_options", {"hand_size": 40}, "the deck has 108"),
        *[("points_to_open", wrong, "from 0 to 10,000") for wrong in (None, -1, 1.5, True, 10_001)],
        *[(method, ..., "ZeroDivisionError") for method in ("round_options", "points_to_open")],
    ],
)
def test_a_bad_answer_names_the_rule_and_the_round(method, answer, message):
    rule = calling(method, lambda *_: 1 / 0 if answer is ... else answer)
    with pytest.raises(InvalidVariantError, match=f"^In round 9: The rule 'probe' .*{message}"):
        position(with_rules(rule, base=PARTNERSHIP), "5C", round_number=9)


@pytest.mark.parametrize("method", ["round_options", "points_to_open", "next_dealer"])
def test_a_bad_answer_is_shown_with_the_method_that_gave_it(method):
    variant = with_rules(calling(method, lambda *_: "what"), base=PARTNERSHIP)
    with pytest.raises(InvalidVariantError, match=rf"gave 'what' from Probe\.{method}, which"):
        laying(variant, "5C", KINGS).apply(Discard("5C"))


@pytest.mark.parametrize(
    ("base", "answer", "last"),
    [*[(MILLE, wrong, 1) for wrong in (None, -1, 2, True, "0")], (SOLO, 3, 2)],
)
def test_a_dealer_must_be_a_seat(base, answer, last):
    variant = with_rules(calling("next_dealer", lambda *_: answer), base=base)
    with pytest.raises(InvalidVariantError, match=f"'probe' gave .* a seat from 0 to {last}"):
        laying(variant, "5C").apply(Discard("5C"))


def test_banked_jokers_go_with_no_points_to_open():
    with pytest.raises(InvalidVariantError, match=r"'rising' asks for points .* banked jokers"):
        GameState.new(with_rules(Rising(), base=BANK))


def test_a_rule_may_call_the_method_that_it_overrides():
    class Plain(Rule):
        def points_to_open(self, start, side, usual):
            return super().points_to_open(start, side, usual) + 5

    assert (
        GameState.new(with_rules(dataclasses.dataclass(frozen=True)(Plain)())).to_open[0].points
        == 5
    )


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (GrowingHands(most=50), r"In round 25: The rule 'growing_hands' .* the deck has 108"),
        (calling("points_to_open", lambda s, side, _: s.scores[side] // 100), "gave -1 from"),
        (calling("points_to_open", lambda s, side, _: [0, 50][max(s.scores) // 1500]), "IndexErr"),
    ],
)
def test_the_kit_asks_about_late_rounds_and_odd_scores(rule, message):
    with pytest.raises(AssertionError, match=message) as caught:
        check_variant(with_rules(rule, base=PARTNERSHIP))
    with pytest.raises(InvalidVariantError, match=message):
        exec(caught.value.__notes__[0], {"Probe": type(rule)})


@pytest.mark.parametrize("method", ["round_options", "points_to_open", "next_dealer"])
def test_the_kit_finds_a_rule_of_the_deal_that_is_not_pure(method):
    calls = iter(range(10**9))
    wrap = (lambda n: {"cut_spread": n}) if method == "round_options" else int
    rule = calling(method, lambda *_: wrap(next(calls) % 2))
    with pytest.raises(AssertionError, match=f"^probe is pure: .* its {method} "):
        check_variant(with_rules(rule))


@pytest.mark.usefixtures("briefly")
@pytest.mark.long
def test_the_kit_passes_sound_rules_of_the_deal():
    check_variant(CHANGING.replace(rules=[*CHANGING.rules, Rising()]))


def test_what_was_told_at_the_deal_can_be_told_again_after_the_scoring():
    state = laying(MILLE, "5C", KINGS, scores=[100, 200], round_number=3, dealer=1)
    told = RoundStart(variant=MILLE, round_number=3, dealer=1, scores=(100, 200))
    assert start_of(board_of(state)) == start_of(board_of(play(state, "discard 5C"))) == told
