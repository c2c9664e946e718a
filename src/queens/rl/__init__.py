"""Any variant as a PettingZoo environment."""

from queens._model.extras import needs_extra

with needs_extra("rl", "queens.rl"):
    from queens.rl._env import QueensEnv, env

__all__ = ["QueensEnv", "env"]
