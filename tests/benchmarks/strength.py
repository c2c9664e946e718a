"""How well the bots play: ``python -m tests.benchmarks.strength``.

One side is the challenger and every other side is the opponent. Each seed is played once with the
challenger on each side, so the luck of the deal cancels, and counts as one observation.
"""

import argparse
import statistics
import time
from collections import Counter
from typing import NamedTuple

from queens import Discard, GameState, LayOff, Meld, Phase, TakePile, TakeTop, Variant
from queens.bots import HeuristicBot, RandomBot, SearchBot
from tests.gallery import TABLES

PRESETS = ("solo", "bank", "partnership", "mille")
VARIANTS = {name: Variant.preset(name) for name in PRESETS} | TABLES
MAX_ROUNDS = 40
Z_95 = statistics.NormalDist().inv_cdf(0.975)


class GreedyBot:
    """Lays all it can and discards its loneliest card.

    It takes the pile whenever it may, and the top card if that is wild or can be laid. It lays
    naturals before it spends wilds. Of equally lonely cards it discards the cheapest, which is
    stronger than the dearest, and it parts with a wild last of all.
    """

    def __init__(self, seed=None):
        """It leaves nothing to chance."""

    def choose(self, view):
        moves, variant = view.legal_moves(), view.variant

        def thrift(move):
            cards = [move.card] if isinstance(move, LayOff) else move.cards
            wilds = sum(map(variant.is_wild, cards))
            return wilds == len(cards), wilds, -sum(map(variant.value, cards))

        if lays := [move for move in moves if isinstance(move, TakePile | Meld | LayOff)]:
            return min(lays, key=thrift)
        if TakeTop() in moves and self._can_use_top(view):
            return TakeTop()
        ranks = Counter(card.rank for card in view.hand)

        def use(move):
            return variant.is_wild(move.card), ranks[move.card.rank], variant.value(move.card)

        discards = [move for move in moves if isinstance(move, Discard)]
        return min(discards, key=use, default=moves[0])

    def _can_use_top(self, view):
        top = view.pile[-1]
        # Whatever the unseen cards are, the hand after taking is the same.
        moves = view.sample(0).apply(TakeTop()).legal_moves()
        return view.variant.is_wild(top) or any(
            top in move.cards if isinstance(move, Meld) else top == move.card
            for move in moves
            if isinstance(move, Meld | LayOff)
        )


class Contest(NamedTuple):
    challenger: type
    opponent: type
    seeds: dict[str, int]  # by preset, how many
    whole_matches: bool  # or just the first round of each


CONTESTS = {
    "random": Contest(HeuristicBot, RandomBot, dict.fromkeys(PRESETS, 100), True),
    "greedy": Contest(HeuristicBot, GreedyBot, dict.fromkeys(PRESETS, 300), True),
    "gallery": Contest(HeuristicBot, GreedyBot, dict.fromkeys(TABLES, 300), True),
    "search": Contest(SearchBot, HeuristicBot, {"partnership": 200, "mille": 600}, False),
}


class Clock:
    """Times the challenger's decisions."""

    def __init__(self):
        self.times = []

    def choose(self, bot, view):
        start = time.process_time()
        move = bot.choose(view)
        self.times.append(time.process_time() - start)
        return move


def play(contest, variant, seed, side, clock):
    """The challenger's share of the win, and its lead a round over the average other side."""
    ours = [variant.side_of(seat) == side for seat in range(variant.players)]
    bots = [
        (contest.challenger if is_ours else contest.opponent)(seed * variant.players + seat)
        for seat, is_ours in enumerate(ours)
    ]
    state = GameState.new(variant, seed=seed)
    while not state.is_over and (contest.whole_matches or state.phase is not Phase.ROUND_OVER):
        seat = state.to_move
        bot, view = bots[seat], state.view(seat)
        state = state.apply(clock.choose(bot, view) if ours[seat] else bot.choose(view))
    others = [score for other, score in enumerate(state.scores) if other != side]
    lead = (state.scores[side] - statistics.fmean(others)) / len(state.rounds)
    return (side in state.winners) / max(1, len(state.winners)), lead


def estimate(observations):
    """The mean, and half the width of its 95% interval."""
    spread = statistics.stdev(observations) / len(observations) ** 0.5
    return statistics.fmean(observations), Z_95 * spread


def measure(contest, preset, seeds):
    variant, clock = VARIANTS[preset].replace(max_rounds=MAX_ROUNDS), Clock()
    wins, leads = [], []
    for seed in seeds:
        plays = [play(contest, variant, seed, side, clock) for side in range(variant.side_count)]
        wins.append(statistics.fmean(win for win, _ in plays))
        leads.append(statistics.fmean(lead for _, lead in plays))
    won = "{:.1%} ± {:.1%}".format(*estimate(wins)) if contest.whole_matches else "–"
    lead = "{:+.1f} ± {:.1f}".format(*estimate(leads))
    slowest_tenth = statistics.quantiles(clock.times, n=10)[-1]
    print(
        f"{contest.challenger.__name__} against {contest.opponent.__name__}, {preset}, "
        f"{len(seeds)} seeds: matches won {won}; lead a round {lead}; ms a decision "
        f"{1000 * statistics.fmean(clock.times):.2f}, 90th centile {1000 * slowest_tenth:.2f}",
        flush=True,
    )
    return statistics.fmean(wins)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contest", choices=CONTESTS, action="append", help="default: all")
    parser.add_argument(
        "--preset", choices=VARIANTS, action="append", help="default: the contest's"
    )
    parser.add_argument("--seeds", type=int, help="how many, 2 or more; default: the contest's")
    parser.add_argument("--first-seed", type=int, default=0, help="tune on 1000000 and up")
    options = parser.parse_args()
    for name in options.contest or CONTESTS:
        contest, wins = CONTESTS[name], []
        for preset in options.preset or contest.seeds:
            count = options.seeds or contest.seeds.get(preset, min(contest.seeds.values()))
            seeds = range(options.first_seed, options.first_seed + count)
            wins.append(measure(contest, preset, seeds))
        if contest.whole_matches:
            print(f"  averaged over these: {statistics.fmean(wins):.1%}")


if __name__ == "__main__":
    main()
