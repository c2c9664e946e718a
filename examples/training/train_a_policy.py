"""Train a policy with MaskablePPO, and seat it against two bots. It needs sb3-contrib."""

import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import TransformObservation
from sb3_contrib import MaskablePPO

from queens import Variant, rl
from queens.bots import HeuristicBot, RandomBot
from queens.simulation import duel

VARIANT = Variant.mille()
STEPS = 200_000


def scaled(numbers):
    """Scores and sizes would otherwise drown the counts of cards."""
    return np.arcsinh(numbers)


env = rl.single_agent_env(VARIANT, opponents=RandomBot)
env = TransformObservation(env, scaled, spaces.Box(-20, 20, env.observation_space.shape))
model = MaskablePPO("MlpPolicy", env, batch_size=256, seed=0, device="cpu").learn(STEPS)


def policy(seen):
    numbers, mask = scaled(seen["observation"]), seen["action_mask"]
    action, _ = model.predict(numbers, action_masks=mask, deterministic=True)
    return action


for opponent in (RandomBot, HeuristicBot):
    print(f"Against {opponent.__name__}:")
    print(duel(VARIANT, lambda seed: rl.PolicyBot(policy), opponent, deals=100, workers=1))
