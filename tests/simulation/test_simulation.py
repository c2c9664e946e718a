import math
import statistics

import attrs
import pytest

from examples.own_rules import HOUSE, CaughtQueen, NoEarlyQueens, OutOnTheQueen
from queens import Draw, GameState, InvalidVariantError, QueensError, Rule, RuleError, TakePile
from queens.bots import HeuristicBot, RandomBot
from queens.simulation import Estimate, Record, _match, compare, duel, records, simulate
from tests.engine.test_own_rules import Ban
from tests.helpers import MILLE, PARTNERSHIP, SOLO

SHORT = MILLE.replace(max_rounds=2)


class First:
    def __init__(self, seed):
        pass

    def choose(self, view):
        moves = view.legal_moves()
        return moves[-1] if isinstance(moves[-1], TakePile) else moves[0]


def test_one_match_is_reported_as_it_was_played():
    state = start = GameState.new(SOLO.replace(take_pile="natural_pair"), seed=3)
    turns = piles = moves = 0
    while not state.is_over:
        move = First(0).choose(state.view(state.to_move))
        turns, piles = turns + isinstance(move, Draw | TakePile), piles + isinstance(move, TakePile)
        state, moves = state.apply(move), moves + 1
    report = simulate(state.variant, First, matches=1, seed=3, workers=1)
    rounds, [winner] = len(state.rounds), state.winners
    assert list(records(state.variant, First, matches=1, seed=3, workers=1)) == [
        Record(
            seed=3,
            first_dealer=start.dealer,
            winners=(winner,),
            scores=state.scores,
            cut_off=False,
            rounds=rounds,
            blocked_rounds=sum(result.went_out is None for result in state.rounds),
            turns=turns,
            moves=moves,
            piles=piles,
        )
    ]
    assert report.turns_per_match.value == turns
    assert report.rounds_per_match == Estimate(rounds, 0, math.inf)
    assert (report.turns_per_round.value, report.piles_per_round.value) == (
        turns / rounds,
        piles / rounds,
    )
    assert tuple(score.value for score in report.scores) == state.scores
    assert report.score_spread.value == max(state.scores) - min(state.scores)
    assert (
        report.wins_by_side[winner].value
        == report.wins_by_position[winner - start.dealer].value
        == 1
    )


def test_matches_cut_off_are_counted_and_won_by_nobody():
    report = simulate(
        MILLE.replace(target=None, turn_limit=2), RandomBot, 5, round_limit=3, workers=1
    )
    assert (report.matches, report.cut_off, report.rounds_per_match.value) == (5, 5, 3)
    assert [wins.value for wins in report.wins_by_side] == [0, 0]
    assert report.blocked_share.value == report.cut_off_share.value == 1


def test_sides_that_tie_split_the_match():
    pointless = SOLO.replace(max_rounds=1, cut_bonus=0, values=dict.fromkeys({*SOLO.deck()}, 0))
    assert [wins.value for wins in simulate(pointless, First, 2, workers=1).wins_by_side] == [
        1 / 3
    ] * 3


def test_bots_are_seated_by_side_or_by_seat():
    variant = PARTNERSHIP.replace(max_rounds=1)
    by_side = simulate(variant, [RandomBot, HeuristicBot], 20, workers=1)
    assert by_side == simulate(variant, [RandomBot, HeuristicBot] * 2, 20, workers=1)
    assert by_side.wins_by_side[1].low > 0.5


def test_a_comparison_is_made_on_the_same_seeds():
    bonus = SHORT.replace(going_out_bonus=100, target=None)
    result = compare(SHORT.replace(target=None), bonus, First, 20, workers=1)
    assert result.second == simulate(bonus, First, 20, workers=1)
    assert result.difference.turns_per_round.value == 0
    assert sum(score.value for score in result.difference.scores) == pytest.approx(200)
    assert str(result).startswith("Difference (second minus first)")
    assert "Turns a round           0.0 (too few matches differ to tell)" in str(result)


def test_tables_of_different_sizes_are_compared_and_drawn():
    result = compare(SHORT, SHORT.replace(players=3), First, 3, workers=1)
    assert (result.difference.wins_by_side, len(result.second.wins_by_side)) == ((), 3)
    bars = [bar.get_width() for ax in result.first.plot().axes for bar in ax.patches]
    assert bars == pytest.approx([row.value for row in result.first.rows().values()])
    assert sum(len(ax.patches) for ax in result.plot().axes) == len(bars) + len(
        result.second.rows()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"bots": RandomBot(1)}, "from a seed"),
        ({"bots": [RandomBot] * 3}, "3 bots"),
        ({"executor": 4}, "Executor"),
        ({"progress": True}, "function"),
        ({"matches": 0}, "matches"),
        ({"workers": 0}, "workers"),
        ({"workers": 1, "executor": object()}, "not both"),
        ({"variant": "mille"}, "Variant"),
        ({"variant": []}, "Variant"),
        ({"variant": [SHORT, "mille"]}, "Variant"),
    ],
)
@pytest.mark.parametrize("run", [simulate, records])
def test_mistakes(run, arguments, cause):
    with pytest.raises(QueensError, match=cause):
        run(**{"variant": SHORT, "bots": RandomBot, "matches": 2} | arguments)


def test_users_rules_go_to_other_processes():
    house = HOUSE.replace(max_rounds=3, rules=[OutOnTheQueen(), CaughtQueen(), NoEarlyQueens()])
    report = simulate(house, RandomBot, 6, workers=2)
    assert report == simulate(house, RandomBot, 6, workers=1)
    assert report.scores != simulate(house.replace(rules=[]), RandomBot, 6, workers=1).scores


@pytest.mark.parametrize("workers", [1, 2])
def test_a_faulty_rule_is_not_blamed_on_a_bot(workers):
    with pytest.raises(InvalidVariantError, match=r"^The rule 'no_early_queens' .*seed=0"):
        simulate(SHORT.replace(rules=[NoEarlyQueens("many")]), RandomBot, 1, workers=workers)


def test_several_variants_are_played_in_turn_on_each_seed():
    variants, done = [SHORT, SHORT.replace(players=3)], []
    played = list(records(variants, RandomBot, 3, workers=2, progress=done.append))
    for index, variant in enumerate(variants):
        assert played[index::2] == list(records(variant, RandomBot, 3, workers=1))
    assert done == [1, 2, 3]


def test_a_report_sums_up_the_records_and_each_can_be_played_again():
    played = list(records(SHORT, RandomBot, 12, seed=5, workers=2))
    report = simulate(SHORT, RandomBot, 12, seed=5, workers=1)
    assert report.turns_per_match.value == pytest.approx(statistics.fmean(r.turns for r in played))
    assert report.scores[1].value == pytest.approx(statistics.fmean(r.scores[1] for r in played))
    assert len(set(played)) == 12
    assert played[:5] == list(records(SHORT, RandomBot, 5, seed=5, workers=1))
    assert [played[7]] == list(records(SHORT, RandomBot, 1, seed=played[7].seed, workers=1))
    with pytest.raises(AttributeError):
        played[0].turns = 0


def test_records_are_played_only_as_they_are_asked_for():
    endless = records(SHORT, First, 10**12, workers=1)
    assert next(endless).seed == 0


@pytest.mark.long
def test_a_match_is_bounded_by_moves_too(monkeypatch):
    monkeypatch.setattr(_match, "_MAX_MOVES_PER_ROUND", 5)
    stuck = MILLE.replace(
        decks=8,
        hand_size=50,
        wild_ranks="3 4 5 6 7 8 9 10 J Q K A",
        max_wilds=0,
        wild_sets=False,
        reshuffles=100,
        turn_limit=100_000,
    )
    for round_limit, moves in [(1, 500), (100, 500), (120, 600)]:
        [record] = records(stuck, RandomBot, 1, round_limit=round_limit, workers=1)
        assert (record.moves, record.cut_off, record.winners, record.rounds) == (moves, True, (), 1)
    assert simulate(stuck, RandomBot, 2, workers=1).cut_off == 2


def test_a_duel_plays_each_deal_from_every_side():
    variant = SOLO.replace(max_rounds=3, target=500)
    result = duel(variant, HeuristicBot, First, 6, seed=2, workers=1)
    wins = points = rounds = 0
    for side in range(3):
        bots = [HeuristicBot if seat == side else First for seat in range(3)]
        for match in records(variant, bots, 6, seed=2, workers=1):
            wins += (side in match.winners) / len(match.winners)
            points += match.scores[side] - (sum(match.scores) - match.scores[side]) / 2
            rounds += match.rounds
    assert (result.wins.value, result.lead.value) == pytest.approx((wins / 18, points / rounds))
    assert (result.deals, result.cut_off, result.variant) == (6, 0, variant)
    assert result == duel(variant, HeuristicBot, First, 6, seed=2, workers=2)
    assert str(result).splitlines()[1] == f"Lead a round            {result.lead}"


def test_the_luck_of_the_cards_cancels_in_a_duel():
    result = duel(PARTNERSHIP.replace(max_rounds=1), HeuristicBot, HeuristicBot, 5, workers=1)
    assert (result.wins.value, result.lead.value) == (0.5, 0)


def test_nobody_wins_a_duel_that_is_cut_off():
    result = duel(MILLE.replace(target=None), First, First, 2, round_limit=1, workers=1)
    assert (result.wins.value, result.cut_off) == (0, 4)


@pytest.mark.parametrize("name", ["variant", "challenger", "opponent", "deals"])
def test_a_mistake_in_a_duel_is_named(name):
    arguments = {"variant": SHORT, "challenger": First, "opponent": First, "deals": 1}
    with pytest.raises(QueensError, match=f"^{name} must"):
        duel(**arguments | {name: "x"})


def test_a_chart_shows_itself_and_takes_no_text_for_mathematics():
    variant = SHORT.replace(rules=[Ban((r"$\nonsense$",))])
    assert simulate(variant, First, 2, workers=1).plot()._repr_png_().startswith(b"\x89PNG")


def test_a_rule_that_fails_in_the_first_deal_is_reported_with_the_seed():
    @attrs.frozen
    class NoHands(Rule):
        def round_options(self, start):
            return {"hand_size": 0}

    with pytest.raises(RuleError, match=r"'no_hands'.*seed=7"):
        simulate(MILLE.replace(rules=[NoHands()]), RandomBot, 1, seed=7, workers=1)
