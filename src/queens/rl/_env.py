"""The two environments.

`QueensEnv` is for PettingZoo, and every seat is an agent. `SingleAgentEnv` is for Gymnasium: it
wraps a `QueensEnv`, and lets bots play every seat but one.
"""

from itertools import islice
from typing import Any, Literal, SupportsIndex

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from queens import render
from queens._engine.board import GAME_OVER, ROUND_OVER
from queens._engine.playable import scoreless_starts
from queens._engine.rulebook import rulebook_for
from queens._model.arguments import whole_number
from queens._model.chance import derived_seed, to_seed
from queens._model.errors import QueensError, quoted
from queens._model.moves import Deal, Move, Pass
from queens._play.state import GameState, PlayerView
from queens._variant.variant import Variant
from queens.bots import Bot, HeuristicBot
from queens.bots._bot import BotFactory, bot_seed, check_bot_factory
from queens.rl._actions import actions_of, check_actions_unchanged, checked_actions
from queens.rl._observation import MAX_VALUE, observation, observation_and_mask, whole_state

_POINTS_PER_REWARD = 100
# Every seat plays first in at least one deal in 16, so only a house rule could reach this limit.
_MAX_DEALS = 1000
_PASS = Pass()


def env(
    variant: Variant,
    *,
    episode: Literal["round", "match"] = "round",
    round_limit: int = 100,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "QueensEnv":
    """Return a new PettingZoo environment, in which every seat is an agent.

    Args:
        variant: The rules of the game.
        episode: Whether an episode is one round or a whole match.
        round_limit: A match that has not ended after this many rounds is truncated.
        render_mode: With "ansi", `render` returns text. With "human", each step prints that text.
    """
    return QueensEnv(variant, episode, round_limit, render_mode)


class QueensEnv(AECEnv):  # type: ignore[misc]
    """The AEC environment `queens_v0`, made by `env`. Seat 0 is agent ``player_0``, and so on."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "queens_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, variant: Variant, episode: str, round_limit: int, render_mode: str | None
    ) -> None:
        super().__init__()
        if episode not in ("round", "match"):
            raise QueensError(f"episode must be 'round' or 'match', not {quoted(episode)}.")
        self.render_mode: str | None = _checked_render_mode(render_mode)
        self._one_round = episode == "round"
        self._round_limit = whole_number("round_limit", round_limit, 1, MAX_VALUE)
        self._next_seed = to_seed(None)
        self._state = GameState.new(variant)
        self._actions = checked_actions(self._state)
        self._has_rules = bool(variant.rules)
        match = rulebook_for(variant)
        if not self._one_round and match.round_options_rules:
            # Fail now, not hours into training. A change that depends on how the match is played
            # can only be found when its round is dealt.
            for start in islice(scoreless_starts(match), self._round_limit):
                check_actions_unchanged(start)
        self._seats = {f"player_{seat}": seat for seat in range(variant.players)}
        self.possible_agents: list[str] = list(self._seats)
        shape = observation(self._state.view(0)).shape
        count = len(self._actions.moves)
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(count) for agent in self._seats
        }
        self.observation_spaces: dict[str, spaces.Dict] = {
            agent: spaces.Dict(
                observation=spaces.Box(-MAX_VALUE, MAX_VALUE, shape, np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space: spaces.Box = spaces.Box(
            -MAX_VALUE, MAX_VALUE, self.state().shape, np.float32
        )
        self.reset()

    @property
    def game_state(self) -> GameState:
        """The whole position, hidden cards included. Give a bot only a `view` of it."""
        return self._state

    def move_of(self, action: int) -> Move:
        """Return the move that an action stands for."""
        return self._actions.move_of(action)

    def action_of(self, move: Move) -> int:
        """Return the action that stands for a move."""
        return self._actions.action_of(move)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[self._checked_agent(agent)]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[self._checked_agent(agent)]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        seed = self._next_seed if seed is None else to_seed(seed)
        self._next_seed = derived_seed(seed, "next episode")
        self.agents: list[str] = self.possible_agents.copy()
        self.rewards: dict[str, float] = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations: dict[str, bool] = dict.fromkeys(self.agents, False)
        self.truncations: dict[str, bool] = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        state = GameState.new(self._state.match_variant, seed=seed)
        checked_actions(state)
        self._advance_from(state)

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._state.view(self._seats[self._checked_agent(agent)])
        return observation_and_mask(view, self._actions)

    def state(self) -> NDArray[np.float32]:
        """Return the whole position as a vector in `state_space`, for a critic that sees all."""
        return whole_state(self._state)

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise QueensError("The episode is over. Call reset() to start another.")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        state = self._state.apply(self._actions.move_of(action))
        self._cumulative_rewards[agent] = 0.0
        self._advance_from(state)
        if self.render_mode == "human":
            self.render()

    def _advance_from(self, state: GameState) -> None:
        """Play `Deal` and `Pass` for the agents, until one of them must act or the episode ends."""
        while (move := self._automatic_move(state)) is not None:
            state = state.apply(move)
            checked_actions(state)  # A rule may change the new round's options.
        phase = state.phase
        if phase is GAME_OVER or (phase is ROUND_OVER and self._one_round):
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = {a: self._reward(state, seat) for a, seat in self._seats.items()}
            self._accumulate_rewards()
        elif phase is ROUND_OVER:
            self.truncations = dict.fromkeys(self.agents, True)
        self._state = state
        self.agent_selection: str = self.agents[state.to_move]

    def _automatic_move(self, state: GameState) -> Move | None:
        if state.phase is ROUND_OVER:
            is_last = self._one_round or state.round_number == self._round_limit
            return None if is_last else Deal()
        return _PASS if self._has_rules and state.is_legal(_PASS) else None

    def render(self) -> str | None:
        return _render(self.render_mode, self._state.view(self._state.to_move))

    def close(self) -> None:
        """There is nothing to release."""

    def _checked_agent(self, agent: str) -> str:
        if not isinstance(agent, str) or agent not in self._seats:
            raise QueensError(f"{quoted(agent)} is not one of {', '.join(self.possible_agents)}.")
        return agent

    def _reward(self, end: GameState, seat: int) -> float:
        side = end.variant.side_of(seat)
        if not self._one_round:
            return 1.0 if side in end.winners else -1.0
        others = (sum(end.scores) - end.scores[side]) / (len(end.scores) - 1)
        return (end.scores[side] - others) / _POINTS_PER_REWARD


def single_agent_env(
    variant: Variant,
    opponents: BotFactory = HeuristicBot,
    *,
    seat: int = 0,
    episode: Literal["round", "match"] = "round",
    round_limit: int = 100,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "SingleAgentEnv":
    """Return a new Gymnasium environment for one seat. The other arguments are those of `env`.

    Args:
        opponents: A class or function that makes a bot from a seed. These bots fill every other
            seat, including a partner's.
        seat: The agent's seat. The dealer is chosen at random, so no seat has an advantage.
    """
    aec_env = QueensEnv(variant, episode, round_limit, render_mode=None)
    return SingleAgentEnv(aec_env, opponents, seat, render_mode)


class SingleAgentEnv(gymnasium.Env[NDArray[np.float32], SupportsIndex]):
    """One seat of `queens_v0`, made by `single_agent_env`. An observation is just the vector."""

    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, aec_env: QueensEnv, opponents: BotFactory, seat: int, render_mode: str | None
    ) -> None:
        variant = aec_env.game_state.match_variant
        self._aec_env = aec_env
        self._actions = actions_of(variant)
        self._make_bot = check_bot_factory("opponents", opponents)
        self._seat = whole_number("seat", seat, 0, variant.players - 1)
        self._agent = aec_env.possible_agents[self._seat]
        self._bots: dict[int, Bot] = {}
        self.render_mode: str | None = _checked_render_mode(render_mode)
        self.action_space: spaces.Space[Any] = aec_env.action_space(self._agent)
        with_mask = aec_env.observation_space(self._agent)
        self.observation_space: spaces.Space[Any] = with_mask["observation"]

    @property
    def game_state(self) -> GameState:
        """The whole position, hidden cards included. Give a bot only a `view` of it."""
        return self._aec_env.game_state

    def move_of(self, action: int) -> Move:
        """Return the move that an action stands for."""
        return self._actions.move_of(action)

    def action_of(self, move: Move) -> int:
        """Return the action that stands for a move."""
        return self._actions.action_of(move)

    def action_masks(self) -> NDArray[np.int8]:
        """Return an array with 1 for each legal action, and 0 for the others."""
        return self._actions.mask(self.game_state.view(self._seat).legal_moves())

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Deal, and let the bots play until the agent is to move."""
        if seed is not None:
            seed = to_seed(whole_number("seed", seed, 0, None))
        super().reset(seed=seed)
        for _ in range(_MAX_DEALS):
            self._deal(int(self.np_random.integers(2**63)) if seed is None else seed)
            # A Gymnasium episode needs at least one step, so deal again if the agent got no turn.
            if not self._is_over():
                return self._observe_and_render(), {}
            seed = None
        raise QueensError(f"Seat {self._seat} had no turn in {_MAX_DEALS:,} deals.")

    def step(
        self, action: SupportsIndex
    ) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        """Make a move, and let the bots reply. An illegal move raises `IllegalMoveError`."""
        aec_env, agent = self._aec_env, self._agent
        if not self._bots or self._is_over() or aec_env.agent_selection != agent:
            raise QueensError("No episode is under way. Call reset() to start one.")
        aec_env.step(action)
        self._let_bots_play()
        ends = aec_env.terminations[agent], aec_env.truncations[agent]
        return self._observe_and_render(), aec_env.rewards[agent], *ends, {}

    def render(self) -> Any:
        """Return or print the agent's view as text, according to `render_mode`."""
        return _render(self.render_mode, self.game_state.view(self._seat))

    def _deal(self, seed: int) -> None:
        self._aec_env.reset(seed=seed)
        others = (seat for seat in range(self.game_state.variant.players) if seat != self._seat)
        self._bots = {seat: self._make_bot(bot_seed(seed, seat)) for seat in others}
        self._let_bots_play()

    def _let_bots_play(self) -> None:
        aec_env = self._aec_env
        while not self._is_over() and aec_env.agent_selection != self._agent:
            state = aec_env.game_state
            move = self._bots[state.to_move].choose(state.view(state.to_move))
            aec_env.step(aec_env.action_of(move))

    def _is_over(self) -> bool:
        return self._aec_env.terminations[self._agent] or self._aec_env.truncations[self._agent]

    def _observe_and_render(self) -> NDArray[np.float32]:
        if self.render_mode == "human":
            self.render()
        return observation(self.game_state.view(self._seat))


def _checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi", "human"):
        raise QueensError(f"render_mode must be 'ansi' or 'human', not {quoted(mode)}.")
    return mode


def _render(mode: str | None, view: PlayerView) -> str | None:
    """Print the view in "human" mode, or return its text in "ansi" mode."""
    text = render.text(view, ascii=True)
    if mode == "human":
        print(text, end="\n\n")
    return text if mode == "ansi" else None
