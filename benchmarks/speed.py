"""How fast and how small the engine is: `make bench`.

A shared machine drifts, so every figure is CPU time, taken in short slices that take turns with
the slices of whatever it is compared with.
"""

import compileall
import functools
import gc
import importlib
import itertools
import platform
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from importlib.metadata import version

import attrs
import numpy as np

import queens.rl
import queens.tables
from examples.own_rules import CaughtQueen, NaturalFinish, NoEarlyQueens
from queens import (
    Deal,
    Discard,
    Draw,
    Game,
    GameState,
    Meld,
    Phase,
    Rank,
    Rule,
    TakeTop,
    Variant,
    formats,
)
from queens.bots import HeuristicBot
from queens.simulation import simulate
from tests.gallery import TABLES
from tests.house_rules import (
    BookToGoOut,
    KeepWilds,
    NoTakingBack,
    NoThrees,
    PileTax,
    Rising,
    UseTheTop,
)

PRESETS = {name: Variant.preset(name) for name in ("solo", "bank", "partnership", "mille")}
SLICE_SECONDS = 0.04
STEP = 100


def interleave(loops, slices=100):
    """Steps a second for each loop: a generator that yields how many steps it has just made."""
    steps, seconds = dict.fromkeys(loops, 0), dict.fromkeys(loops, 0.0)
    for _ in range(slices):
        for name, loop in loops.items():
            start = time.process_time()
            while (spent := time.process_time() - start) < SLICE_SECONDS:
                steps[name] += next(loop)
            seconds[name] += spent
    return {name: steps[name] / seconds[name] for name in loops}


def random_play(start):
    """Play on from `start(seed)`, a state or a game, for ever."""
    rng = random.Random(0)
    state = start(0)
    while True:
        for _ in range(STEP):
            if state.is_over:
                state = start(rng.getrandbits(128))
            state = state.apply(rng.choice(state.legal_moves()))
        yield STEP


def matches(variant, package=queens):
    return random_play(lambda seed: package.GameState.new(variant, seed=seed))


def open_spiel(name):
    import pyspiel

    rng, game = random.Random(0), pyspiel.load_game(name)
    state = game.new_initial_state()
    while True:
        decisions = 0
        while decisions < STEP:
            player = state.current_player()
            if player == -4:  # The game is over.
                state = game.new_initial_state()
                continue
            # Chance is uniform in both games, and legal_actions is the quickest way to draw it.
            state.apply_action(rng.choice(state.legal_actions()))
            decisions += player >= 0
        yield decisions


def rlcard_gin_rummy():
    from rlcard.games.gin_rummy import Game as GinRummy

    rng, game = random.Random(0), GinRummy()
    game.init_game()
    while True:
        for _ in range(STEP):
            if game.is_over():
                game.init_game()
            game.step(rng.choice(game.judge.get_legal_actions()))
        yield STEP


def released(commit):
    """The package as it was at a commit, loaded beside the one in this checkout."""
    ours = {
        name: sys.modules.pop(name) for name in [*sys.modules] if name.split(".")[0] == "queens"
    }
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "src"])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        sys.path.insert(0, f"{folder}/src")
        package = importlib.import_module("queens")
        for part in ("bots", "rl", "rules", "tables"):
            importlib.import_module(f"queens.{part}")
        del sys.path[0]
    assert package.__file__.startswith(folder)
    sys.modules.update(ours)
    return package


def table_of(package, name):
    return package.Variant.preset(name) if name in PRESETS else getattr(package.tables, name)()


def against_0_4_0(plays=None, names=(*PRESETS, "canasta", "hand_and_foot")):
    """Both run in this process, in turn."""
    old = released("93b422c")
    for play, name in itertools.product(plays or (matches, bot_play), names):
        loops = {package: play(table_of(package, name), package) for package in (queens, old)}
        interleave(loops, slices=20)  # To fill the caches.
        gc.freeze()  # A full collection would land on whichever loop happened to be running.
        rates = interleave(loops, slices=200)  # Long, as 0.4.0 spends its time on a few positions.
        gc.unfreeze()
        print(f"{play.__name__:10}{name:14}{rates[queens] / rates[old]:6.2f} × 0.4.0")


def history(variant, length, seed=0):
    """`length` states of random play, over as many matches as that takes."""
    rng = random.Random(seed)
    states = [GameState.new(variant, seed=seed)]
    while len(states) < length:
        state = states[-1]
        if state.is_over:
            states.append(GameState.new(variant, seed=rng.getrandbits(128)))
        else:
            states.append(state.apply(rng.choice(state.legal_moves())))
    return states


def calls(function, arguments):
    endless = itertools.cycle(arguments)
    while True:
        for argument in itertools.islice(endless, STEP):
            function(*argument)
        yield STEP


def against_peers():
    peers = {
        "OpenSpiel gin_rummy": open_spiel("gin_rummy"),
        "RLCard gin rummy": rlcard_gin_rummy(),
        "OpenSpiel crazy_eights": open_spiel("crazy_eights"),
    }
    loops = {name: matches(variant) for name, variant in PRESETS.items()}
    beside_open_spiel(interleave(loops | peers), "decisions")


def beside_open_spiel(rates, unit):
    rates["geometric mean of presets"] = statistics.geometric_mean(rates[n] for n in PRESETS)
    for name, rate in rates.items():
        print(f"{name:28}{rate:9,.0f} {unit}/s {rate / rates['OpenSpiel gin_rummy']:6.2f}x")


def any_action(mask, rng):
    return rng.choice(mask.view(bool).nonzero()[0].tolist())


def env_steps(variant, package=queens):
    """Random play of rounds through PettingZoo's usual loop."""
    rng, env = random.Random(0), package.rl.env(variant)
    env.reset(seed=0)
    while True:
        steps = 0
        while steps < STEP:
            seen, _, terminated, _, _ = env.last()
            if terminated:
                env.reset()
            else:
                env.step(any_action(seen["action_mask"], rng))
                steps += 1
        yield steps


def open_spiel_steps():
    """The same by OpenSpiel's fastest route: one reused observer, and a copy of its tensor."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    rng, game = random.Random(0), pyspiel.load_game("gin_rummy")
    state, observer = game.new_initial_state(), make_observation(game)
    count = game.num_distinct_actions()
    while True:
        steps = 0
        while steps < STEP:
            player = state.current_player()
            if player == -4:
                state = game.new_initial_state()
            elif player < 0:
                state.apply_action(rng.choice(state.legal_actions()))
            else:
                observer.set_from(state, player)
                observer.tensor.copy()
                mask = bytearray(count)  # Quicker than NumPy's indexing, or legal_actions_mask.
                for action in state.legal_actions():
                    mask[action] = 1
                state.apply_action(any_action(np.frombuffer(mask, np.int8), rng))
                steps += 1
        yield steps


def environment():
    loops = {name: env_steps(variant) for name, variant in PRESETS.items()}
    beside_open_spiel(interleave(loops | {"OpenSpiel gin_rummy": open_spiel_steps()}), "steps")


@attrs.frozen
class NoJokerAlone(Rule):
    looks_ahead = False

    def refuse(self, view, move):
        if isinstance(move, TakeTop) and view.pile[-1].rank is Rank.JOKER:
            return "A joker cannot be taken alone."
        return None


@attrs.frozen
class NoFirstTurnMeld(Rule):
    may_give_way = True

    def refuse(self, view, move):
        return "Not on the first turn." if isinstance(move, Meld) and view.turn == 0 else None


THREE_RULES = {
    "one for each method": [NoEarlyQueens(), CaughtQueen(), NaturalFinish()],
    "all refuse": [NoEarlyQueens(), NoJokerAlone(), NoFirstTurnMeld()],
}


def with_rules():
    for name, variant in PRESETS.items():
        loops = {kind: matches(variant.replace(rules=rules)) for kind, rules in THREE_RULES.items()}
        rates = interleave(loops | {"none": matches(variant)}, slices=40)
        shares = [f"{kind} {rates[kind] / rates['none']:.2f}" for kind in THREE_RULES]
        print(f"{name:12} rate with three rules / with none: {', '.join(shares)}")


@attrs.frozen
class CarefulQueens(NoEarlyQueens):
    looks_ahead = True


@attrs.frozen
class CarefulJokers(NoJokerAlone):
    looks_ahead = True


# These read `view.after`, and make dead ends that only a search of every line can prove.
SEARCHING = [BookToGoOut(), NoThrees(), UseTheTop()]
LOOKING_AND_REMEMBERING = {
    "three simple rules that look ahead": [CarefulQueens(), CarefulJokers(), KeepWilds()],
    "three that need a search": SEARCHING,
    "one that scores by the history": [PileTax()],
    "one that refuses by it": [NoTakingBack()],
}


def looking_and_remembering():
    for kind, rules in LOOKING_AND_REMEMBERING.items():
        shares = []
        for name, variant in PRESETS.items():
            loops = {"with": matches(variant.replace(rules=rules)), "none": matches(variant)}
            rates = interleave(loops, slices=40)
            shares.append(f"{name} {rates['with'] / rates['none']:.2f}")
        print(f"{kind} / none: {', '.join(shares)}")


def slowest_decisions():
    """Huge hands, in which no lay can be settled at once, as a card just taken cannot be laid."""
    tables = {
        "one wild rank": {},
        "three wild ranks": {"wild_ranks": "A 2 K"},
        "twelve wild ranks": {"wild_ranks": "2 4 5 6 7 8 9 10 J Q K A"},
        "three sets to open": {"wild_ranks": "A 2", "opening_sets": 3, "opening_points": 300},
        "forced sets": {"wild_ranks": "A 2", "forced_sets": True, "opening_points": 300},
    }
    for name, options in tables.items():
        variant = PRESETS["mille"].replace(decks=8, take_top="always", rules=SEARCHING, **options)
        worst = 0
        for size, seed in itertools.product((20, 50, 120, 380), range(3)):
            state = GameState.arrange(variant, hands=[size, 5], pile="3C", seed=seed)
            taken = GameState.arrange(variant, hands=[size, 5], phase="play", taken="3C", seed=seed)
            for each in (state, taken):
                start = time.process_time()
                each.legal_moves()
                worst = max(worst, time.process_time() - start)
        print(f"{name:20} {worst:.2f} s")


def long_histories():
    """Nobody lays, so the round goes on. The two start at one position, with different pasts."""
    variant = PRESETS["partnership"].replace(
        rules=[NoTakingBack()], reshuffles=100, turn_limit=2_000
    )

    def turns(state, count):
        states = [state]
        for _ in range(2 * count):
            moves = states[-1].legal_moves()
            states.append(states[-1].apply(moves[0] if moves[0] == Draw() else moves[-1]))
        return states

    def again(state):
        while True:
            yield len(turns(state, 32))

    starts = {turn: turns(GameState.new(variant, seed=0), turn)[-1] for turn in (10, 1_000)}
    rates, sizes = interleave({turn: again(state) for turn, state in starts.items()}, 40), {}
    for turn, state in starts.items():
        tracemalloc.start()
        states = turns(state, 32)
        sizes[turn] = traced()
        del states
        sizes[turn] -= traced()
        tracemalloc.stop()
    print(f"a move at turn 1,000 / at turn 10: time {rates[10] / rates[1_000]:.2f}, ", end="")
    print(f"memory {sizes[1_000] / sizes[10]:.2f}")


@attrs.frozen
class Ninety(Rule):
    def points_to_open(self, start, side, usual):
        return 90


def openings():
    plain = PRESETS["partnership"]
    variants = {
        "90 points": plain.replace(opening_points=90),
        "90 points from a rule": plain.replace(rules=[Ninety()]),
        "rising from 50 to 120": plain.replace(rules=[Rising()]),
        "three sets": plain.replace(opening_sets=3),
        "Dame de Pique's options": TABLES["dame_de_pique"].replace(rules=()),
    }
    rates = interleave({name: matches(v) for name, v in (variants | {"plain": plain}).items()}, 60)
    for name in variants:
        print(f"{name:28}{rates[name] / rates['plain']:.2f} of partnership's rate")


def feet_and_closed_sets():
    plain = PRESETS["partnership"]
    options = {
        "foot_size": 11,
        "aside_cards": "3D 3H",
        "cover_wild_upcard": True,
        "close_sets_at": 7,
    }
    variants = {name: plain.replace(decks=3, **{name: value}) for name, value in options.items()}
    variants |= {"all four": plain.replace(decks=3, **options), "plain": plain.replace(decks=3)}
    rates = interleave({name: matches(variant) for name, variant in variants.items()}, 60)
    for name in list(variants)[:-1]:
        print(f"{name:20}{rates[name] / rates['plain']:.2f} of the rate without")


def bot_play(variant, package=queens):
    bot, seeds = package.bots.HeuristicBot(0), itertools.count()
    while True:
        state = package.GameState.new(variant, seed=next(seeds))
        while not state.is_over:
            state = state.apply(bot.choose(state.view(state.to_move)))
            yield 1


def heuristic_bot():
    rates = interleave({name: bot_play(variant) for name, variant in PRESETS.items()}, slices=30)
    for name, rate in rates.items():
        print(f"{name:12}{rate:9,.0f} decisions/s")


def relatives():
    variants = {name: TABLES[name] for name in ("canasta", "hand_and_foot")}
    variants["partnership"] = PRESETS["partnership"]
    for play in (matches, bot_play):
        rates = interleave({name: play(variant) for name, variant in variants.items()}, slices=60)
        for name, rate in rates.items():
            print(f"{play.__name__:9}{name:14}{rate:9,.0f} decisions/s")


def views_and_samples():
    for name, variant in PRESETS.items():
        states = history(variant, 5_000)
        views = [(state.view(state.to_move), seed) for seed, state in enumerate(states)]
        loops = {
            "decision": matches(variant),
            "view": calls(GameState.view, [(state, state.to_move) for state in states]),
            "sample": calls(type(views[0][0]).sample, views),
        }
        rates = interleave(loops, slices=30)
        view, sample = (rates["decision"] / rates[loop] for loop in ("view", "sample"))
        print(f"{name:12} view() {view:.2f} decisions, sample() {sample:.2f} decisions")


def traced():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


def memory_of_states():
    """What is freed when a history is dropped. The bounded caches stay, and are not counted."""
    for name, variant in PRESETS.items():
        gc.collect()  # Empty Python's free lists, whose reuse would go unseen.
        tracemalloc.start()
        states = history(variant, 20_000)
        count, kept = len(states), traced() - sys.getsizeof(states)
        del states
        print(f"{name:12} {(kept - traced()) / count:.0f} bytes for each state kept")
        tracemalloc.stop()


def long_game(moves):
    rng = random.Random(0)
    game = Game.new(Variant.partnership().replace(target=None), seed=0)
    for _ in range(moves):
        game = game.apply(rng.choice(game.state.legal_moves()))
    return game


def replays(start, count, is_game):
    """Random play of about `count` moves from `start`, again and again."""
    rng = random.Random(0)
    while True:
        now = start
        for _ in range(count):
            now = now.apply(rng.choice((now.state if is_game else now).legal_moves()))
        yield count


def late_against_early():
    variant, rng = Variant.partnership().replace(target=None), random.Random(0)
    state = first = GameState.new(variant, seed=0)
    while state.round_number < 500 or state.phase is not Phase.DRAW:
        state = state.apply(rng.choice(state.legal_moves()))
    # The two games stand at the same position, so that only their histories differ.
    long = earlier = long_game(100_000)
    for _ in range(100):
        earlier = earlier.undo()
    short = functools.reduce(Game.apply, long.moves[-100:], Game(earlier.state))
    loops = {
        "round 1": replays(first, 300, is_game=False),
        "round 500": replays(state, 300, is_game=False),
        "100": replays(short, 1000, is_game=True),
        "100,000": replays(long, 1000, is_game=True),
    }
    # A full garbage collection would land on whichever loop happened to be running.
    gc.freeze()
    rates = interleave(loops, slices=40)
    gc.unfreeze()
    print(f"a move in round 500 / in round 1: {rates['round 1'] / rates['round 500']:.2f}")
    print(f"a move in a Game of 100,000 / of 100: {rates['100'] / rates['100,000']:.2f}")


def loading():
    texts = {moves: formats.dumps(long_game(moves)) for moves in (10_000, 100_000)}
    seconds = {moves: [] for moves in texts}
    for moves in [*texts] * 3:
        start = time.process_time()
        formats.loads(texts[moves], Game)
        seconds[moves].append(time.process_time() - start)
    for moves, times in seconds.items():
        print(f"loading a game of {moves:,} moves: {statistics.median(times):.2f} s")


def requests():
    """What a server does for each move: it loads a checkpoint, applies the move and stores it."""

    def request(text, move):
        formats.dumps(formats.loads(text, Game).apply(move).checkpoint())

    bot, games = HeuristicBot(0), [Game.new(Variant.partnership().replace(target=None), seed=0)]
    while len(games) <= 1_500:
        state = games[-1].state
        games.append(games[-1].apply(bot.choose(state.view(state.to_move))))
    loops = {}
    for first in (0, 1_400):
        pairs = itertools.pairwise(games[first : first + 101])
        stored = [(formats.dumps(old.checkpoint()), new.moves[-1]) for old, new in pairs]
        loops[first] = calls(request, stored)
    for first, rate in interleave(loops, slices=10).items():
        rounds = games[first].state.round_number
        print(f"a request from move {first:,}, in round {rounds}: {1000 / rate:.2f} ms")


def drawn_and_thrown(start, moves):
    """The text of a game in which nobody lays."""
    game, rng = Game(start), random.Random(0)
    while game.move_count < moves:
        state = game.state
        if state.phase is Phase.PLAY:
            game = game.apply(Discard(rng.choice(state.view(state.to_move).hand)))
        else:
            game = game.apply(Draw() if state.phase is Phase.DRAW else Deal())
    return formats.dumps(game)


LOAD = """
import sys, time
from queens import Game, ParseError, formats
text, start = sys.stdin.read(), time.process_time()
try:
    verdict = f"{formats.loads(text, Game).move_count:,} moves loaded"
except ParseError:
    verdict = "refused"
seconds = time.process_time() - start
peak = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(f"{verdict} in {seconds:.1f} s and {int(*peak) // 1000} MB")
"""


def costliest_loading():
    huge = Variant(players=16, teams=None, decks=10, jokers_per_deck=4, hand_size=34, target=None)
    stuck = huge.replace(
        players=2,
        wild_ranks="3 4 5 6 7 8 9 10 J Q K A",
        wild_sets=True,
        min_naturals=1,
        forced_sets=True,
        opening_points=10_000,
    )
    for name, start, moves in [
        (
            "a deal to 16 after each turn",
            GameState.new(huge.replace(turn_limit=1), seed=0),
            250_000,
        ),
        ("500 cards that cannot open", GameState.arrange(stuck, hands=[500, 20], seed=1), 40),
    ]:
        print(f"{name}: ", end="", flush=True)
        subprocess.run([sys.executable, "-c", LOAD], input=drawn_and_thrown(start, moves).encode())


def many_variants():
    rng = random.Random(0)
    gc.collect()
    before = sys.getallocatedblocks()
    for count in range(1, 10_001):
        wild_ranks = rng.sample(list(Rank)[:-1], rng.randrange(5))
        variant = rng.choice(list(PRESETS.values())).replace(wild_ranks=wild_ranks, target=count)
        history(variant, 100, seed=count)
        if count % 2_000 == 0:
            gc.collect()
            print(f"after {count:6,} variants: {sys.getallocatedblocks() - before:,} live blocks")


@attrs.frozen
class Restless(Rule):
    def round_options(self, start):
        number = start.round_number
        wild = list(Rank)[number % 13]
        return {"wild_ranks": [wild], "opening_points": 30, "values": {"QS": number}}


def many_rounds():
    rng, variant = random.Random(0), Variant(target=None, turn_limit=30, rules=[Restless()])
    gc.collect()
    before, state = sys.getallocatedblocks(), GameState.new(variant, seed=0)
    for count in range(2_000, 10_001, 2_000):
        while state.round_number < count:
            state = state.apply(rng.choice(state.legal_moves()))
        # A state keeps the result of each round, which is no cache.
        state = GameState.arrange(variant, hands=[11] * 4, round_number=count, seed=count)
        gc.collect()
        print(f"after {count:6,} unlike rounds: {sys.getallocatedblocks() - before:,} live blocks")


def two_workers():
    def seconds(workers):
        start = time.perf_counter()
        simulate(PRESETS["partnership"], HeuristicBot, 400, workers=workers)
        return time.perf_counter() - start

    ratio = statistics.median(seconds(1) / seconds(2) for _ in range(3))
    print(f"simulate with two workers, in wall time: {ratio:.2f} times as fast as with one")


def importing():
    def seconds(module):
        code = f"import time; t = time.process_time(); import {module}; "
        code += "print(time.process_time() - t)"
        return float(subprocess.check_output([sys.executable, "-c", code]))

    compileall.compile_dir(queens.__path__[0], quiet=1)  # As installing it does.
    ratio = statistics.median(seconds("queens") / seconds("attrs") for _ in range(25))
    print(f"import queens / import attrs: {ratio:.2f}")


PARTS = [
    against_peers,
    against_0_4_0,
    environment,
    with_rules,
    looking_and_remembering,
    slowest_decisions,
    long_histories,
    openings,
    feet_and_closed_sets,
    heuristic_bot,
    relatives,
    views_and_samples,
    memory_of_states,
    late_against_early,
    loading,
    requests,
    costliest_loading,
    many_variants,
    many_rounds,
    two_workers,
    importing,
]

if __name__ == "__main__":
    print(f"Python {platform.python_version()}", *(version(p) for p in ("open_spiel", "rlcard")))
    for part in PARTS:
        if part.__name__ in sys.argv or not sys.argv[1:]:
            print(f"\n{part.__name__.replace('_', ' ')}")
            part()
