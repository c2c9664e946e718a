"""The environment."""

from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from queens import render
from queens._engine.board import Phase
from queens._model.arguments import whole_number
from queens._model.chance import derived_seed, to_seed
from queens._model.errors import QueensError, shown
from queens._model.moves import Deal, Move
from queens._play.positions import GameState
from queens._variant.variant import Variant
from queens.rl._actions import all_moves
from queens.rl._observation import LIMIT, observation

_POINTS_TO_A_REWARD = 100


def env(
    variant: Variant,
    *,
    episode: Literal["round", "match"] = "round",
    round_limit: int = 100,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "QueensEnv":
    """A new environment.

    Args:
        variant: The rules.
        episode: Whether an episode is one round or a whole match.
        round_limit: A match still going after this many rounds is truncated.
        render_mode: With "ansi", `render` gives text; with "human", each step prints it.
    """
    return QueensEnv(variant, episode, round_limit, render_mode)


class QueensEnv(AECEnv):  # type: ignore[misc]
    """The AEC environment `queens_v0`, from `env`. Seat 0 is the agent ``player_0``, and so on."""

    metadata = {  # noqa: RUF012
        "name": "queens_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, variant: Variant, episode: str, round_limit: int, render_mode: str | None
    ) -> None:
        super().__init__()
        if episode not in ("round", "match"):
            raise QueensError(f"episode must be 'round' or 'match', not {shown(episode)}.")
        if render_mode not in (None, "ansi", "human"):
            raise QueensError(f"render_mode must be 'ansi' or 'human', not {shown(render_mode)}.")
        self.render_mode = render_mode
        self._one_round = episode == "round"
        self._round_limit = whole_number("round_limit", round_limit, 1, LIMIT)
        self._next_seed = to_seed(None)
        self._state = GameState.new(variant)
        self._moves = all_moves(variant)
        self._actions = {move: action for action, move in enumerate(self._moves)}
        self.possible_agents = [f"player_{seat}" for seat in range(variant.players)]
        shape = observation(self._state.view(0), 0).shape
        self.action_spaces = {a: spaces.Discrete(len(self._moves)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LIMIT, LIMIT, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self._moves),), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    @property
    def game_state(self) -> GameState:
        """The whole position, hidden cards included. Give a bot only a `view` of it."""
        return self._state

    def move_of(self, action: int) -> Move:
        """The move that an action stands for."""
        return self._moves[whole_number("An action", action, 0, len(self._moves) - 1)]

    def action_of(self, move: Move) -> int:
        """The action that stands for a move."""
        if not isinstance(move, Move) or move not in self._actions:
            raise QueensError(f"No action stands for {shown(move)} in this variant.")
        return self._actions[move]

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._checked(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._checked(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        seed = self._next_seed if seed is None else to_seed(seed)
        self._next_seed = derived_seed(seed, "next episode")
        self._state = GameState.new(self._state.variant, seed=seed)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.agents[self._state.to_move]

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(self._checked(agent))
        view = self._state.view(seat)
        mask = np.zeros(len(self._moves), np.int8)
        mask[[self._actions[move] for move in view.legal_moves() if move != Deal()]] = 1
        return {"observation": observation(view, seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise QueensError("The episode is over. Call reset() to start another.")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        state = self._state.apply(self.move_of(action))  # type: ignore[arg-type]
        self._cumulative_rewards[agent] = 0.0
        if state.is_over or (self._one_round and state.phase is Phase.ROUND_OVER):
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = {a: self._reward(state, seat) for seat, a in enumerate(self.agents)}
            self._accumulate_rewards()
        elif state.phase is Phase.ROUND_OVER and state.round_number == self._round_limit:
            self.truncations = dict.fromkeys(self.agents, True)
        elif state.phase is Phase.ROUND_OVER:
            state = state.apply(Deal())
        self._state = state
        self.agent_selection = self.agents[state.to_move]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = render.text(self._state.view(self._state.to_move), ascii=True)
        if self.render_mode == "human":
            print(text, end="\n\n")
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _checked(self, agent: str) -> str:
        if agent not in self.possible_agents:
            raise QueensError(f"{shown(agent)} is not one of {', '.join(self.possible_agents)}.")
        return agent

    def _reward(self, end: GameState, seat: int) -> float:
        side = end.variant.side_of(seat)
        if not self._one_round:
            return 1.0 if side in end.winners else -1.0
        others = (sum(end.scores) - end.scores[side]) / (len(end.scores) - 1)
        return (end.scores[side] - others) / _POINTS_TO_A_REWARD
