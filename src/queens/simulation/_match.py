"""One match between bots: the `MatchSetup` that plays it, its `Record`, and the user's measures."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import SupportsFloat, TypeAlias, final

import attrs

from queens._engine.board import DRAW, ROUND_OVER
from queens._model.arguments import as_int, check_instance, whole_number
from queens._model.errors import InvalidVariantError, QueensError, RuleError, quoted
from queens._model.moves import TakePile
from queens._play.game import Game
from queens._variant.variant import Variant
from queens.bots._bot import Bot, BotFactory, bot_seed, factories_by_seat

Measures: TypeAlias = Mapping[str, Callable[[Game], SupportsFloat | None]]

ROUND_LIMIT = 100
# A real round takes under a hundred moves. One that nobody can end may take 200,000.
_MAX_MOVES_PER_ROUND = 500


class BotError(QueensError):
    """A bot raised an exception, called `sys.exit` or chose an illegal move."""

    seed: int
    """The match's seed. To reproduce the error, repeat the call with it, for one match or deal."""

    def __init__(self, message: str, seed: int) -> None:
        super().__init__(message)
        self.seed = seed

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.seed), self.__dict__


@final
@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """The outcome of one match. It is a dataclass, so `pandas.DataFrame` accepts records."""

    seed: int
    """With this seed and ``matches=1``, the same call plays this match again."""
    first_dealer: int
    """The seat that dealt round 1."""
    winners: tuple[int, ...]
    """The sides that won; none if the match was cut off."""
    scores: tuple[int, ...]
    """Each side's final score."""
    cut_off: bool
    """Whether a limit stopped the match."""
    rounds: int
    """How many rounds were dealt."""
    blocked_rounds: int
    """How many of them ended with nobody out."""
    turns: int
    """How many turns were started."""
    moves: int
    """How many moves were made."""
    piles: int
    """How often the whole pile was taken."""
    measures: Mapping[str, float | None] = field(default_factory=dict, hash=False)
    """The result of each of the caller's `measures`, by name."""


@attrs.frozen
class MatchSetup:
    """Everything that is needed to play a match, except its seed."""

    variant: Variant
    bot_factories: tuple[BotFactory, ...]  # by seat
    round_limit: int
    measures: Measures

    def play(self, seed: int) -> Record:
        """Play one match. An error from a bot, a rule or a measure names the seed."""
        try:
            return self._play(seed)
        except RuleError as error:
            raise RuleError(f"{error} (In the match with seed={seed}.)") from error.__cause__
        except SystemExit as error:
            message = f"A bot or a rule called sys.exit({error}) in the match with seed={seed}."
            raise BotError(message, seed) from error

    def _play(self, seed: int) -> Record:
        game = Game.new(self.variant, seed=seed)
        state = game.state
        move_limit = _MAX_MOVES_PER_ROUND * max(self.round_limit, ROUND_LIMIT)
        turns = 0
        bots: dict[int, Bot] = {}
        while not state.is_over and game.move_count < move_limit:
            if state.phase is ROUND_OVER and state.round_number >= self.round_limit:
                break
            if state.phase is DRAW:
                turns += 1
            game = self._next_move(game, bots, seed)
            state = game.state
        return Record(
            seed=seed,
            first_dealer=game.start.dealer,
            winners=state.winners,
            scores=state.scores,
            cut_off=not state.is_over,
            rounds=state.round_number,
            blocked_rounds=sum(result.went_out is None for result in state.rounds),
            turns=turns,
            moves=game.move_count,
            piles=sum(isinstance(move, TakePile) for move in game.moves),
            measures={name: self._measure(name, game, seed) for name in self.measures},
        )

    def _next_move(self, game: Game, bots: dict[int, Bot], seed: int) -> Game:
        """Have the seat to move choose and make its move. Its bot is created on first use."""
        state, seat = game.state, game.state.to_move
        try:
            if seat not in bots:
                bots[seat] = self.bot_factories[seat](bot_seed(seed, seat))
            return game.apply(bots[seat].choose(state.view(seat)))
        except RuleError:
            raise
        except Exception as error:
            raise BotError(
                f"The bot in seat {seat} failed in round {state.round_number} of the match "
                f"with seed={seed}. {type(error).__name__}: {error}",
                seed,
            ) from error

    def _measure(self, name: str, game: Game, seed: int) -> float | None:
        """Call a measure on the game, and check that it returns a number or None."""
        where = f"The measure {name!r}, in the match with seed={seed},"
        try:
            result = self.measures[name](game)
        except (Exception, SystemExit) as error:
            raise QueensError(f"{where} failed. {type(error).__name__}: {error}") from error
        if result is None:
            return None
        with suppress(TypeError, ValueError, OverflowError):
            # The limit keeps the variance, which squares the number, from overflowing.
            if isinstance(result, SupportsFloat) and abs(float(result)) < 1e100:
                return float(result) if (whole := as_int(result)) is None else whole
        raise QueensError(
            f"{where} returned {quoted(result)}, which is not a finite number below 1e100. "
            "To leave a match out, return None."
        )


def match_setup(
    variant: object, bots: object, round_limit: int, measures: object = None
) -> MatchSetup:
    """Validate the caller's arguments, and build a `MatchSetup` from them."""
    variant = check_instance("variant", variant, Variant, InvalidVariantError)
    bot_factories = factories_by_seat(variant, bots)
    round_limit = whole_number("round_limit", round_limit, 1, None)
    measures = {} if measures is None else measures
    if not isinstance(measures, Mapping) or not all(
        isinstance(name, str) and name.strip() and callable(measure)
        for name, measure in measures.items()
    ):
        raise QueensError(
            f"measures must map names to functions from a Game to a number, not {quoted(measures)}."
        )
    return MatchSetup(variant, bot_factories, round_limit, dict(measures))
