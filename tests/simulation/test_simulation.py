import math
import pickle
import random
import statistics
from concurrent.futures import ThreadPoolExecutor

import pytest

from examples.own_rules import HOUSE, CaughtQueen, NoEarlyQueens, OutOnTheQueen
from queens import Deal, Draw, GameState, InvalidVariantError, QueensError, TakePile
from queens.bots import HeuristicBot, RandomBot
from queens.simulation import BotError, Estimate, _running, compare, simulate
from queens.simulation._estimates import Sums
from tests.helpers import MILLE, PARTNERSHIP, SOLO

SHORT = MILLE.replace(max_rounds=2)


class First:
    def __init__(self, seed):
        pass

    def choose(self, view):
        moves = view.legal_moves()
        return moves[-1] if isinstance(moves[-1], TakePile) else moves[0]


class Cheat:
    def __init__(self, seed):
        self.honest, self.cheats = RandomBot(seed), seed % 7 == 0

    def choose(self, view):
        return Deal() if self.cheats else self.honest.choose(view)


def test_one_match_is_reported_as_it_was_played():
    state = start = GameState.new(SOLO.replace(take_pile="natural_pair"), seed=3)
    turns = piles = 0
    while not state.is_over:
        move = First(0).choose(state.view(state.to_move))
        turns, piles = turns + isinstance(move, Draw | TakePile), piles + isinstance(move, TakePile)
        state = state.apply(move)
    report = simulate(state.variant, First, matches=1, seed=3, workers=1)
    rounds, [winner] = len(state.rounds), state.winners
    assert report.rounds_per_match == Estimate(rounds, -math.inf, math.inf)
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


def test_the_result_is_the_same_however_the_work_is_shared():
    counts = []
    alone = simulate(SHORT, RandomBot, 30, seed=5, workers=1, progress=counts.append)
    assert counts == list(range(1, 31))
    assert alone == simulate(SHORT, RandomBot, 30, seed=5) == pickle.loads(pickle.dumps(alone))
    assert alone != simulate(SHORT, RandomBot, 30, seed=6, workers=1)
    with ThreadPoolExecutor(3) as threads:
        assert alone == simulate(SHORT, RandomBot, 30, seed=5, executor=threads)


def test_on_a_dask_cluster_of_worker_processes():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # Dask's HTTP endpoints would otherwise listen on every interface.
    local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster,
        Client(cluster) as client,
    ):
        report = simulate(SHORT, RandomBot, 30, seed=5, executor=client.get_executor())
    assert report == simulate(SHORT, RandomBot, 30, seed=5, workers=1)


def test_only_so_many_batches_are_in_flight(monkeypatch):
    monkeypatch.setattr(_running, "_BATCHES_IN_FLIGHT", 4)
    submitted, backlog = [], []

    class Counting(ThreadPoolExecutor):
        def submit(self, *job):
            submitted.append(None)
            return super().submit(*job)

    with Counting(1) as executor:
        simulate(
            SHORT,
            First,
            20,
            executor=executor,
            progress=lambda done: backlog.append(len(submitted) - done),
        )
    assert (len(submitted), max(backlog)) == (20, 3)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failing_bot_is_reported_with_the_seed_that_reproduces_it(workers):
    with pytest.raises(BotError, match=r"seat \d .* seed=\d+\. IllegalMoveError") as caught:
        simulate(SHORT, Cheat, 50, seed=3, workers=workers)
    assert caught.value.seed != 3
    with pytest.raises(BotError) as again:
        simulate(SHORT, Cheat, 1, seed=caught.value.seed, workers=1)
    assert str(again.value) == str(caught.value)


def test_a_comparison_is_made_on_the_same_seeds():
    bonus = SHORT.replace(going_out_bonus=100, target=None)
    result = compare(SHORT.replace(target=None), bonus, First, 20, workers=1)
    assert result.second == simulate(bonus, First, 20, workers=1)
    assert result.difference.turns_per_round == Estimate(0, 0, 0)
    assert sum(score.value for score in result.difference.scores) == pytest.approx(200)
    assert "Turns a round           0.00 (0.00 to 0.00)" in str(result)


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
        ({"bots": lambda seed: RandomBot(seed)}, "workers=1"),
        ({"executor": 4}, "Executor"),
        ({"progress": True}, "function"),
        ({"matches": 0}, "matches"),
        ({"workers": 0}, "workers"),
        ({"workers": 1, "executor": object()}, "not both"),
        ({"variant": "mille"}, "Variant"),
    ],
)
def test_mistakes(arguments, cause):
    with pytest.raises(QueensError, match=cause):
        simulate(**{"variant": SHORT, "bots": RandomBot, "matches": 2} | arguments)


def sums_of(rows):
    total = Sums.of(rows[0])
    for row in rows[1:]:
        total.add(Sums.of(row))
    return total


def test_intervals_agree_with_the_textbook():
    numbers = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]
    mean = sums_of([(number, 1) for number in numbers]).mean(0)
    assert mean.high - 4 == pytest.approx(2.228 * statistics.stdev(numbers) / 11**0.5, rel=0.002)
    assert sums_of([(0, 1)] * 100).share(0).high == pytest.approx(0.037, abs=0.0005)


def test_intervals_for_a_rate_by_round_cover_the_truth_95_times_in_100():
    rng, covered = random.Random(0), 0
    for _ in range(400):
        # Rounds of one match are alike, so counting them as independent would be too sure.
        matches = [(rng.randint(1, 9), rng.choice([0.1, 0.5])) for _ in range(60)]
        share = sums_of([(sum(rng.random() < p for _ in range(n)), n) for n, p in matches]).share(0)
        covered += share.low < 0.3 < share.high
    assert 365 < covered < 394


def test_users_rules_go_to_other_processes():
    house = HOUSE.replace(max_rounds=3, rules=[OutOnTheQueen(), CaughtQueen(), NoEarlyQueens()])
    report = simulate(house, RandomBot, 6, workers=2)
    assert report == simulate(house, RandomBot, 6, workers=1)
    assert report.scores != simulate(house.replace(rules=[]), RandomBot, 6, workers=1).scores


@pytest.mark.parametrize("workers", [1, 2])
def test_a_faulty_rule_is_not_blamed_on_a_bot(workers):
    with pytest.raises(InvalidVariantError, match=r"^The rule 'no_early_queens' .*seed=0"):
        simulate(SHORT.replace(rules=[NoEarlyQueens("many")]), RandomBot, 1, workers=workers)
