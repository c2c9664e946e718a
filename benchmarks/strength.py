"""How well the bots play: `make strength`. Each row is a `duel`."""

import argparse
import math
import statistics
import time
from typing import NamedTuple

from queens import Variant, tables
from queens.bots import GreedyBot, HeuristicBot, RandomBot, SearchBot
from queens.rules import BooksToGoOut, OpeningByScore, UnlaidRanks
from queens.simulation import duel, simulate
from tests.gallery import TABLES

PRESETS = ("solo", "bank", "partnership", "mille")
BOOKS = Variant.partnership().replace(
    draw_count=2, rules=[OpeningByScore(), BooksToGoOut(count=2), UnlaidRanks("3")]
)
RELATIVES = {"canasta": tables.canasta(), "hand_and_foot": tables.hand_and_foot()}
VARIANTS = {name: Variant.preset(name) for name in PRESETS} | TABLES | RELATIVES | {"books": BOOKS}
GALLERY = [name for name in VARIANTS if name not in (*PRESETS, *RELATIVES)]


class Contest(NamedTuple):
    challenger: type
    opponent: type
    deals: dict[str, int]  # How many deals to play at each variant.
    max_rounds: int = 40


CONTESTS = {
    "random": Contest(HeuristicBot, RandomBot, dict.fromkeys(PRESETS, 100)),
    "greedy": Contest(HeuristicBot, GreedyBot, dict.fromkeys(PRESETS, 300)),
    "gallery": Contest(
        HeuristicBot,
        GreedyBot,
        {name: 30 if VARIANTS[name].foot_size else 300 for name in GALLERY},
    ),
    "relatives": Contest(HeuristicBot, GreedyBot, {"canasta": 100, "hand_and_foot": 30}),
    "search": Contest(
        SearchBot, HeuristicBot, {"solo": 12, "bank": 16, "partnership": 20, "mille": 40}
    ),
    "search_relatives": Contest(
        SearchBot, HeuristicBot, {"canasta": 400, "hand_and_foot": 30}, max_rounds=1
    ),
}


class TimedBot:
    """Wraps a bot, and appends the CPU time of each decision to `times`."""

    def __init__(self, bot, times):
        self.bot, self.times = bot, times

    def choose(self, view):
        start = time.process_time()
        move = self.bot.choose(view)
        self.times.append(time.process_time() - start)
        return move


def measure(contest, name, deals, seed):
    def challenger(seed):
        return TimedBot(contest.challenger(seed), times)

    times, variant = [], VARIANTS[name]
    variant = variant.replace(max_rounds=min(contest.max_rounds, variant.max_rounds or math.inf))
    result = duel(variant, challenger, contest.opponent, deals, seed, workers=1)
    slowest_tenth = statistics.quantiles(times, n=10)[-1]
    print(
        f"{contest.challenger.__name__} against {contest.opponent.__name__}, {name}, {deals} deals",
        result,
        f"{'ms a decision':24}{1000 * statistics.fmean(times):.2f}, "
        f"90th percentile {1000 * slowest_tenth:.2f}, slowest {1000 * max(times):.0f}\n",
        sep="\n",
        flush=True,
    )


def rounds_that_end_out():
    for name, matches in {"books": 200, "canasta": 50, "hand_and_foot": 25}.items():
        blocked = simulate(VARIANTS[name], HeuristicBot, matches, seed=0, workers=1).blocked_share
        print(f"Between HeuristicBots, {name}, {matches} matches: blocked rounds {blocked}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contest", choices=CONTESTS, action="append", help="default: all")
    parser.add_argument(
        "--variant", choices=VARIANTS, action="append", help="default: the contest's"
    )
    parser.add_argument("--deals", type=int, help="how many; default: the contest's")
    parser.add_argument("--seed", type=int, default=0, help="use a seed other than 0 for tuning")
    options = parser.parse_args()
    if not (options.contest or options.variant):
        rounds_that_end_out()
    for contest in map(CONTESTS.get, options.contest or CONTESTS):
        for name in options.variant or contest.deals:
            deals = options.deals or contest.deals.get(name, min(contest.deals.values()))
            measure(contest, name, deals, options.seed)


if __name__ == "__main__":
    main()
