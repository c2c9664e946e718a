"""The time of each call that a front-end makes, at every table: part of `make bench`.

Each call is timed once at each position, on a view that has worked nothing out, and with the
library's caches as the earlier calls left them. Any call over 100 ms is a fault.
"""

import argparse
import collections
import contextlib
import copy
import gc
import random
import time
from functools import partial
from statistics import fmean

from queens import (
    Discard,
    Game,
    GameState,
    LayOff,
    Meld,
    Phase,
    QueensError,
    Rank,
    ScorePad,
    TakePile,
    TakeTop,
    formats,
    render,
    tables,
)
from queens.bots import GreedyBot, HeuristicBot, RandomBot

LIMIT = 0.1


def ordinary_games(variant, count, rng):
    """The game at every seventh move of rounds that bots play, one in four of them at random."""
    found = 0
    while True:
        game, seed = Game.new(variant, seed=rng.getrandbits(32)), rng.getrandbits(32)
        bot = RandomBot(seed) if rng.random() < 0.25 else HeuristicBot(seed)
        while game.state.phase in (Phase.DRAW, Phase.PLAY):
            if game.move_count % 7 == 0:
                yield game
                if (found := found + 1) == count:
                    return
            game = game.apply(bot.choose(game.state.view(game.state.to_move)))


def sixty_cards(variant, rng):
    """Any cards, or every wild, or whole ranks, so that the hand may go out. Also the others."""
    deck = [card for card in variant.deck() if card not in variant.aside_cards]
    ranks = rng.sample(list(Rank), len(Rank))
    rng.shuffle(deck)
    deck.sort(
        key=rng.choice(
            [
                lambda card: 0,
                lambda card: not variant.is_wild(card),
                lambda card: ranks.index(card.rank),
                lambda card: (not variant.is_wild(card), ranks.index(card.rank)),
            ]
        )
    )
    return rng.sample(deck[:60], 60), deck[60:]


def large_games(variant, count, rng):
    """Turns with 60 cards, held or about to come with the pile, at every fifth of their moves."""
    found = 0
    while True:
        cards, others = sixty_cards(variant, rng)
        sets = [[] for _ in range(variant.side_count)]
        if rng.random() < 0.5:
            sets[0] = opening_sets(variant, others)
        where = rng.choice(
            [{"phase": "play"}, {"pile": cards[20:]}, {"pile": cards[54:]}, {"pile": cards[59:]}]
        )
        hands = [cards[: 60 - len(where.get("pile", ()))], *[3] * (variant.players - 1)]
        try:
            start = GameState.arrange(
                variant, hands=hands, sets=sets, seed=rng.getrandbits(32), **where
            )
        except QueensError:  # The sets are short of the opening, or a joker would have been banked.
            continue
        game = Game(start)
        while game.state.to_move == 0 and game.state.phase in (Phase.DRAW, Phase.PLAY):
            if game.move_count % 5 == 0 or game.move_count == 1:
                yield game
                if (found := found + 1) == count:
                    return
            moves = game.state.legal_moves()
            game = game.apply(moves[-1] if game.state.phase is Phase.DRAW else rng.choice(moves))


def opening_sets(variant, cards):
    by_rank = collections.defaultdict(list)
    for card in cards:
        if not variant.is_wild(card) and card.rank is not Rank.THREE:
            by_rank[card.rank].append(card)
    return [group[:6] for group in by_rank.values() if len(group) >= 3][:4]


def calls_at(game, rng):
    """Each call, as its name, a function and its arguments."""
    state, seat = game.state, game.state.to_move

    def view():
        return copy.copy(state.view(seat))  # A copy has not worked out its moves.

    yield "legal_moves", view().legal_moves
    hand, move = state.hands[seat], rng.choice(state.legal_moves())
    yield "apply", copy.copy(state).apply, move
    yield "after", view().after, move
    yield "undo", game.undo
    yield "events", game.events, seat
    yield "sample", state.view(None).sample, 0
    for answer in ("pile_status", "to_go_out", "to_open", "has_opened", "laid_points"):
        yield "an answer", getattr, view(), answer
    for laid in state.sets[0]:
        yield "an answer", view().book_kind, laid

    three = rng.choices(hand, k=3)
    card, rank = three[0], three[0].rank
    takes = [TakeTop(), TakePile(), TakePile(three[:2])]
    for tried in (move, *takes, Meld(three), LayOff(card), LayOff("2C", rank), Discard(card)):
        yield "why_not", view().why_not, tried
        yield "preview", view().preview, tried

    wilds = [card for card in hand if state.variant.is_wild(card)]
    for cards in (
        hand,
        hand[1:],
        rng.sample(hand, rng.randint(1, len(hand))),
        [card for card in hand if card.rank is not Rank.THREE],
        [card for card in hand if card.rank is rank] + wilds,
        wilds,
    ):
        yield "plan_lay", view().plan_lay, cards
        yield "plan_lay", view().plan_lay, cards, rank
        yield "parse", view().parse, " ".join(["meld", *map(str, cards)])
        yield "parse", view().parse, " ".join(["meld", *[str(card.rank) for card in cards]])
    for line in (str(move), "pile", f"pile {rank} {rank}", f"discard {rank}", "lay off 2"):
        yield "parse", view().parse, line

    for draw in (render.text, render.svg, render.score_sheet):
        yield "render", draw, view()
    yield "render", render.rules, state.match_variant
    for value in (view(), game):
        yield "dumps", formats.dumps, value
        yield "loads", formats.loads, formats.dumps(value), type(value)
    for bot in (RandomBot, GreedyBot, HeuristicBot):
        yield "a bot's move", bot(0).choose, view()


def calls_to_start(variant, rng):
    """Setting up a table that the library has not seen before."""
    text = formats.format_house_rules(variant)
    for start in (Game.new, ScorePad):
        yield "a new table", start, variant.replace(going_out_bonus=rng.randrange(1, 10_000))
    yield "a new table", partial(variant.replace, going_out_bonus=rng.randrange(1, 10_000))
    yield "a new table", formats.parse_house_rules, text, f"cut_bonus = {rng.randrange(10_000)}"


def seconds_for(function, *arguments):
    """The garbage collector's pauses are left out, as they depend on the rest of the program."""
    gc.disable()
    start = time.process_time()
    with contextlib.suppress(QueensError):
        function(*arguments)
    seconds = time.process_time() - start
    gc.enable()
    return seconds


def measure(variant, count, seed):
    """By call, its times at ordinary positions and with large hands."""
    rng = random.Random(seed)
    times = collections.defaultdict(lambda: ([], []))
    for size, games in enumerate((ordinary_games, large_games)):
        for game in games(variant, count, rng):
            for name, *call in calls_at(game, rng):
                times[name][size].append(seconds_for(*call))
    for _ in range(10):
        for name, *call in calls_to_start(variant, rng):
            times[name][0].append(seconds_for(*call))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=tables.NAMES)
    parser.add_argument("--positions", type=int, default=200, help="of each size, at each table")
    parser.add_argument("--seed", type=int, default=0, help="use a seed other than 0 for tuning")
    options = parser.parse_args()
    for table in options.tables:
        print(f"\n{table:16}ordinary: mean, slowest    60 cards: mean, slowest, in ms")
        for name, sizes in measure(tables.named(table), options.positions, options.seed).items():
            cells = [f"{1000 * fmean(one):14.2f}{1000 * max(one):9.1f}" for one in sizes if one]
            verdict = "  too slow" if max(map(max, filter(None, sizes))) > LIMIT else ""
            print(f"{name:16}{'    '.join(cells)}{verdict}", flush=True)


if __name__ == "__main__":
    main()
