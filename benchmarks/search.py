"""How often the limit on looking ahead refuses a good move: `make search`.

Each move on which the search gives up is searched again, with the budget of all the retries.
"""

import math
import time
from collections import Counter
from itertools import cycle

from queens import GameState
from queens.bots import HeuristicBot, RandomBot
from queens.testing._usage import given_up_moves, wrongly_refused
from tests.gallery import TABLES
from tests.helpers import PRESETS
from tests.house_rules import BookToGoOut, NoThrees, UseTheTop

ROUNDS = 2  # Of each match.
SEARCHING = [BookToGoOut(), NoThrees(), UseTheTop()]
VARIANTS = {
    "Dame de Pique": [TABLES["dame_de_pique"]],
    "three rules": [preset.replace(take_top="always", rules=SEARCHING) for preset in PRESETS],
}


def positions(variants, make_bot):
    for seed, variant in enumerate(cycle(variants)):
        state, bot = GameState.new(variant, seed=seed), make_bot(seed)
        while len(state.rounds) < ROUNDS and not state.is_over:
            yield state
            state = state.apply(bot.choose(state.view(state.to_move)))


def measure(variants, make_bot, decisions):
    seen, slowest = Counter(), 0.0
    for _, state in zip(range(decisions), positions(variants, make_bot), strict=False):
        start = time.process_time()
        seen["moves"] += len(state.legal_moves())
        slowest = max(slowest, time.process_time() - start)
        if given_up_moves(state):
            lost = len(list(wrongly_refused(state, math.inf)))
            seen.update(gave_up=1, lost_in=bool(lost), lost=lost)
    return (
        f"{decisions:,} decisions, the slowest {slowest:.2f} s; gave up in {seen['gave_up']}; "
        f"refused {seen['lost']} good moves of {seen['moves'] + seen['lost']:,}, "
        f"in {seen['lost_in']} decisions"
    )


if __name__ == "__main__":
    for name, make_bot, decisions in [
        ("HeuristicBot", HeuristicBot, 20_000),
        ("RandomBot", RandomBot, 10_000),
    ]:
        for label, variants in VARIANTS.items():
            print(f"{name}, {label}: {measure(variants, make_bot, decisions)}", flush=True)
