"""One match between bots, and what is observed in it."""

import math
from collections.abc import Callable
from typing import TypeAlias

import attrs

from queens._engine.board import DRAW, ROUND_OVER
from queens._model.chance import derived_seed
from queens._model.errors import QueensError, RuleError
from queens._model.moves import TakePile
from queens._play.positions import GameState
from queens._variant.variant import Variant
from queens.bots import Bot

BotFactory: TypeAlias = Callable[[int], Bot]
# A field of `Statistics`, and the place in it if it is a tuple.
Measure: TypeAlias = tuple[str, int | None]

# One win, in parts that any number of tied sides can share.
_WHOLE_WIN = math.lcm(*range(1, 17))


class BotError(QueensError):
    """A bot raised an exception or chose an illegal move."""

    seed: int
    """The match's seed: the same call with ``matches=1`` and this seed fails again."""

    def __init__(self, message: str, seed: int) -> None:
        super().__init__(message)
        self.seed = seed

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.seed), self.__dict__


@attrs.frozen
class Lineup:
    variant: Variant
    factories: tuple[BotFactory, ...]  # by seat
    round_limit: int

    def observe(self, seed: int) -> dict[Measure, tuple[int, int]]:
        """Play a match. Each measure is a fraction, given as its top and bottom."""
        start = GameState.new(self.variant, seed=seed)
        end, turns, piles = self._play(start, seed)
        rounds, sides = end.round_number, self.variant.side_count
        wins = [_WHOLE_WIN // len(end.winners) if s in end.winners else 0 for s in range(sides)]
        observed: dict[Measure, tuple[int, int]] = {
            ("cut_off_share", None): (not end.is_over, 1),
            ("rounds_per_match", None): (rounds, 1),
            ("turns_per_round", None): (turns, rounds),
            ("blocked_share", None): (sum(r.went_out is None for r in end.rounds), rounds),
            ("piles_per_round", None): (piles, rounds),
            ("score_spread", None): (max(end.scores) - min(end.scores), 1),
        }
        for side in range(sides):
            observed["wins_by_side", side] = wins[side], _WHOLE_WIN
            observed["wins_by_position", side] = wins[(start.dealer + side) % sides], _WHOLE_WIN
            observed["scores", side] = end.scores[side], 1
        return observed

    def _play(self, state: GameState, seed: int) -> tuple[GameState, int, int]:
        turns = piles = 0
        bots: dict[int, Bot] = {}
        while not state.is_over:
            if state.phase is ROUND_OVER and state.round_number >= self.round_limit:
                break
            seat = state.to_move
            turns += state.phase is DRAW
            try:
                if seat not in bots:
                    bots[seat] = self.factories[seat](derived_seed(seed, f"bot/{seat}"))
                move = bots[seat].choose(state.view(seat))
                state = state.apply(move)
            except RuleError as error:
                raise RuleError(f"{error} (In the match with seed={seed}.)") from error.__cause__
            except Exception as error:
                raise BotError(
                    f"The bot in seat {seat} failed in round {state.round_number} of the match "
                    f"with seed={seed}. {type(error).__name__}: {error}",
                    seed,
                ) from error
            piles += isinstance(move, TakePile)
        return state, turns, piles
