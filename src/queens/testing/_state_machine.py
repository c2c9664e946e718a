"""A Hypothesis state machine to which users add their own invariants."""

from functools import cached_property
from typing import ClassVar

from hypothesis import control, note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from queens import Game, GameState
from queens.testing import _strategies as strategies
from queens.testing._autoplay import STYLES, Budget, autoplay
from queens.testing._check_variant import refusal_of
from queens.testing._invariants import check_state, check_transition, require
from queens.testing._snippets import GameSnippet
from queens.testing._strategies import Variants


class StateMachine(RuleBasedStateMachine):
    """A `RuleBasedStateMachine` that plays a variant and checks every move that it picks.

    Subclass it, set `variant`, and add ``@invariant()`` or ``@initialize()`` methods, which can
    read `state` and `game`. It starts anywhere that `games` reaches, makes legal moves, tries
    illegal ones, and now and then skips some moves ahead.
    """

    variant: ClassVar[Variants] = None
    """A variant, or a strategy for variants. By default, `variants()`."""
    may_pass: ClassVar[bool] = False
    """Whether a position may leave only `~queens.Pass`, as for `check_variant`."""

    @cached_property
    def game(self) -> Game:
        """The game so far."""
        # Usually `start` sets this. Hypothesis has no public way to draw if it is read sooner.
        game: Game = control.current_build_context().data.draw(self._games())
        return game

    @property
    def state(self) -> GameState:
        """The position now."""
        return self.game.state

    def _games(self) -> st.SearchStrategy[Game]:
        strategies.stop_tracing()  # For the rest of this example.
        return strategies.drawn_games(strategies.as_strategy(self.variant), None)

    @initialize(data=st.data())
    def start(self, data: st.DataObject | None = None) -> None:
        if data is not None and "game" not in vars(self):
            self.game = data.draw(self._games(), label="start")
        check_state(self.state, may_pass=self.may_pass)

    @precondition(lambda self: not self.state.is_over)
    @rule(data=st.data())
    def play(self, data: st.DataObject) -> None:
        before, move = self.state, data.draw(strategies.legal_moves(self.state), label="move")
        self.game = self.game.apply(move)
        check_transition(before, move, self.state, may_pass=self.may_pass)

    @rule(data=st.data())
    def try_an_illegal_move(self, data: st.DataObject) -> None:
        move = data.draw(strategies.illegal_moves(self.state), label="illegal move")
        refusal = refusal_of(self.state, move, self.state.to_move)
        require(refusal, "legality", f"'{move}' was accepted")

    @rule(moves=st.integers(1, 30), style=st.integers(0, len(STYLES) - 1))
    def skip_ahead(self, moves: int, style: int) -> None:
        *_, self.game = autoplay(self.game, STYLES[style], self.game.move_count, Budget(moves))
        check_state(self.state, may_pass=self.may_pass)

    def teardown(self) -> None:
        if "game" in vars(self):
            note(GameSnippet(self.game))


def state_machine(variant: Variants = None) -> type[StateMachine]:
    """Make a subclass of `StateMachine` for a variant.

    Type checkers refuse a call as a base class, so typed code should subclass `StateMachine`.
    """
    return type("QueensMachine", (StateMachine,), {"variant": strategies.as_strategy(variant)})
