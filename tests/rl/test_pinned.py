"""The actions and observations of `queens_v0`, on which users' trained policies depend.

`python -m tests.rl.test_pinned` records them again.
"""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from queens import rl
from tests.helpers import MILLE, PARTNERSHIP, PRESETS

RECORD = Path(__file__).with_name("queens_v0.txt")
VARIANTS = [
    *PRESETS,
    PARTNERSHIP.replace(players=6, teams=3, decks=3, wild_ranks="A 2 JK", wild_sets=True),
    MILLE.replace(wild_ranks=[], hand_size=7),
]
STEPS = 600


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def entries(array):
    return " ".join(f"{place}:{array[place]:g}" for place in np.flatnonzero(array))


def recording(variant):
    env = rl.env(variant, episode="match")
    env.reset(seed=2026)
    moves = [str(env.move_of(action)) for action in range(env.action_space("player_0").n)]
    yield repr(variant)
    yield f"{len(moves)} actions {digest(', '.join(moves).encode())}"
    yield ", ".join(f"{action} {moves[action]}" for action in range(0, len(moves), 97))
    everything = bytearray()
    for step in range(STEPS):
        if env.game_state.is_over:
            env.reset()
        for agent in env.possible_agents:
            seen = env.observe(agent)
            everything += seen["observation"].astype("<f4").tobytes() + bytes(seen["action_mask"])
        seen = env.observe(env.agent_selection)
        legal = np.flatnonzero(seen["action_mask"])
        if step % 200 == 99:
            yield f"step {step}, {env.agent_selection}: {entries(seen['observation'])}"
            yield f"may play {' '.join(map(str, legal))}"
        env.step(legal[hashlib.sha256(b"%d" % step).digest()[0] % len(legal)])
    yield f"every agent at each of {STEPS} steps {digest(everything)}"


def recordings():
    return [line for variant in VARIANTS for line in recording(variant)]


@pytest.mark.long
def test_actions_and_observations_are_as_released():
    assert recordings() == RECORD.read_text().splitlines()


if __name__ == "__main__":
    RECORD.write_text("\n".join(recordings()) + "\n")
