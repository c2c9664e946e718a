"""Playing many rounds in search of a fault in users' rules, or of a property that fails."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import NamedTuple, NoReturn, TypeAlias

from queens._model.errors import RuleError
from queens._model.moves import Move
from queens._model.refusals import IllegalMoveError, Reason
from queens._play.game import Game
from queens._play.inside import board_of, last_move_of
from queens._play.positions import GameState
from queens._variant.rounds import RoundStart
from queens._variant.variant import Variant
from queens.testing._autopilot import STYLES, play_on
from queens.testing._dead_ends import check_way_on
from queens.testing._lines import is_delicate, lines
from queens.testing._recipe import Recipe, position_recipe
from queens.testing._rules import (
    Answer,
    answers_at,
    answers_in,
    answers_on,
    check_alike,
    check_pure,
    scored_otherwise,
)
from queens.testing._shrinking import keywords_of, shrunk
from queens.testing._starts import dealt, later_starts

Property: TypeAlias = Callable[[GameState, Move, GameState], object]

_EFFORT = 30_000  # In ordinary moves, shared among the styles.
_MOST_ROUNDS = 20  # Of one match.
_MOST_LINES = 150  # The effort for the other lines of one turn.
_LATER_ROUNDS, _EFFORT_A_LATER_ROUND = 30, 150
_TRIES = 20  # A rule that tosses a coin may pass a few times by luck.


def effort(state: GameState) -> int:
    """What it costs to check a move: more, where the list of moves is very long."""
    return 1 + len(state.legal_moves()) // 50


class Hunt(NamedTuple):
    variant: Variant
    loaded: Variant  # The same, back from a file.
    properties: tuple[Property, ...]

    def run(self, most: int = _EFFORT) -> None:
        seeds = count(len(STYLES))
        for style in STYLES:
            left = most // len(STYLES)
            while left > 0:
                seed = next(seeds)
                start = Game.new(self.variant, seed=seed)
                left -= self._follow(start, play_on(start, style, seed), left)

    def check_later_rounds(self) -> None:
        """Ask about many starts of a round, and play some of those that differ."""
        unlike: dict[object, RoundStart] = {}
        for start in later_starts(self.variant):
            try:
                answers = answers_at(start)
                check_pure(answers[::-1])
                check_alike(answers, self.loaded)
            except (RuleError, AssertionError) as error:
                failure = error if isinstance(error, AssertionError) else _unanswered(error)
                keywords = {
                    "hands": [1] * self.variant.players,
                    "round_number": start.round_number,
                    "dealer": start.dealer,
                    "scores": list(start.scores),
                }
                failure.add_note(position_recipe(self.variant, keywords, None))
                raise failure from error.__cause__
            unlike.setdefault(tuple(answer.given for answer in answers), start)
        for seed, start in enumerate(islice(unlike.values(), _LATER_ROUNDS)):
            game = Game(dealt(start, seed))
            self._follow(game, play_on(game, STYLES[seed % 2], seed), _EFFORT_A_LATER_ROUND)

    def check_move(self, game: Game, move: Move | None) -> list[Answer]:
        """Check a legal move, or for None the position. A failure comes with a small position."""
        try:
            return self._answers(game.state, move)
        except AssertionError as error:
            self._report(error, game, move)

    def _follow(self, game: Game, later: Iterator[Game], most: int) -> int:
        """Check one match as it is played, and give the effort that it took."""
        asked: list[tuple[Game, Move | None, list[Answer]]] = []
        spent = spent_on_lines = 0
        last_round = game.state.round_number + _MOST_ROUNDS - 1
        while spent < most and not game.state.is_over and game.state.round_number <= last_round:
            # Before the autopilot asks: a rule that remembers may give an answer only once.
            asked.append((game, None, self.check_move(game, None)))
            try:
                if spent_on_lines <= spent // 3 and is_delicate(game):
                    spent_on_lines += self._check_lines(game)
                after = next(later)
            except (RuleError, IllegalMoveError) as error:
                self._find_the_move(game, error)
            move = last_move_of(after)
            asked.append((game, move, self.check_move(game, move)))
            if change := scored_otherwise(game.state, move, after.state):
                self._report(AssertionError(change), game, move)
            spent, game = spent + effort(game.state), after
        # A rule that remembers what it was asked gives itself away when asked out of order.
        for game, made, answers in reversed(asked):
            try:
                check_pure(answers)
            except AssertionError as error:
                self._report(error, game, made)
        return spent

    def _check_lines(self, game: Game) -> int:
        spent = 0
        for later in lines(game):
            self.check_move(later, None)
            if (spent := spent + effort(later.state)) >= _MOST_LINES:
                break
        return spent

    def _find_the_move(self, game: Game, error: Exception) -> NoReturn:
        """Play has broken down, on a move that only the autopilot knew."""
        for _ in range(_TRIES):
            self.check_move(game, None)
            for move in game.state.legal_moves():
                self.check_move(game, move)
        self._report(AssertionError(f"rules are pure: this failed only once. {error}"), game, None)

    def _answers(self, before: GameState, move: Move | None) -> list[Answer]:
        """The rules' answers about a move, or a position, if nothing is wrong with them."""
        try:
            if move is None:
                check_pure(answers := answers_in(before))
                check_way_on(before)
            else:
                after = before.apply(move)
                answers = answers_on(before, move, after)
            check_alike(answers, self.loaded)
        except RuleError as error:
            raise _unanswered(error) from error
        except IllegalMoveError as error:
            broken = "rules are pure" if error.reason is Reason.HOUSE_RULE else "legality"
            raise AssertionError(f"{broken}: '{move}' was listed, and refused. {error}") from error
        if move is not None:
            for holds in self.properties:
                _check_property(holds, before, move, after)
        return answers

    def _failure(self, state: GameState, move: Move | None, like: Exception) -> Exception | None:
        for _ in range(_TRIES if "pure" in _invariant(like) else 1):
            try:
                self._answers(state, move)
            except AssertionError as error:
                if _invariant(error) == _invariant(like):
                    return error
        return None

    def _report(self, error: Exception, game: Game, move: Move | None) -> NoReturn:
        state = game.state
        recipe = repr(Recipe(game)) + (f"\nbefore, move = state, {move!r}" if move else "")
        if board_of(state).in_play:
            keywords = keywords_of(state)
            if self._failure(GameState.arrange(self.variant, **keywords), move, error):
                keywords = shrunk(self.variant, keywords, lambda s: self._failure(s, move, error))
                small = GameState.arrange(self.variant, **keywords)
                error = self._failure(small, move, error) or error
                recipe = position_recipe(self.variant, keywords, move)
            elif not self._failure(state, move, error):  # It will not fail again on demand.
                del keywords["stock"]
                recipe = position_recipe(self.variant, keywords, move)
        error.add_note(recipe)
        raise error from error.__cause__


def _unanswered(error: RuleError) -> AssertionError:
    return AssertionError(f"rules answer: {error}")


def _check_property(holds: Property, before: GameState, move: Move, after: GameState) -> None:
    name = getattr(holds, "__name__", "a property")
    try:
        answer = holds(before, move, after)
    except Exception as error:
        kind = "" if isinstance(error, AssertionError) else f" with {type(error).__name__}"
        raise AssertionError(f"{name} fails{kind}: {str(error) or 'its assertion'}") from error
    if answer is False:  # A property that forgot to assert could otherwise never fail.
        raise AssertionError(f"{name} fails: it returned False")


def _invariant(error: Exception) -> str:
    return str(error).partition(":")[0]
