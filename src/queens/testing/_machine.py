"""A state machine for users to add their own invariants to."""

from functools import cached_property
from typing import ClassVar

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.control import current_build_context
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from queens._play.game import Game
from queens._play.positions import GameState
from queens._variant.variant import Variant
from queens.testing._autopilot import STYLES
from queens.testing._battery import refusal_of
from queens.testing._games import Variants, advance, as_strategy, unnoted_games
from queens.testing._invariants import check_state, check_transition, insist
from queens.testing._moves import illegal_moves, legal_moves
from queens.testing._recipe import Recipe


class StateMachine(RuleBasedStateMachine):
    """A `RuleBasedStateMachine` that plays a variant and checks every move that it picks.

    Subclass it, set `variant`, and add ``@invariant()`` or ``@initialize()`` methods, which can
    read `state` and `game`. It starts anywhere that `games` reaches, makes legal moves, tries
    illegal ones, and now and then skips some moves ahead.
    """

    variant: ClassVar[Variants] = None
    """A variant, or a strategy for variants. By default, `variants()`."""

    @cached_property
    def game(self) -> Game:
        """The game so far."""
        # Drawn on first use, since Hypothesis may run a subclass's initializers before `start`.
        game: Game = current_build_context().data.draw(unnoted_games(self._variants(), None))
        return game

    @property
    def state(self) -> GameState:
        """The position now."""
        return self.game.state

    def _variants(self) -> st.SearchStrategy[Variant]:
        return as_strategy(self.variant)

    @initialize()
    def start(self) -> None:
        check_state(self.state)

    @precondition(lambda self: not self.state.is_over)
    @rule(data=st.data())
    def play(self, data: st.DataObject) -> None:
        before, move = self.state, data.draw(legal_moves(self.state), label="move")
        self.game = self.game.apply(move)
        check_transition(before, move, self.state)

    @rule(data=st.data())
    def try_an_illegal_move(self, data: st.DataObject) -> None:
        move = data.draw(illegal_moves(self.state), label="illegal move")
        refusal = refusal_of(self.state, move, self.state.to_move)
        insist(refusal, "legality", f"'{move}' was accepted")

    @rule(moves=st.integers(1, 30), style=st.integers(0, len(STYLES) - 1))
    def skip_ahead(self, moves: int, style: int) -> None:
        self.game = advance(self.game, STYLES[style], self.game.move_count, moves)
        check_state(self.state)

    def teardown(self) -> None:
        if "game" in vars(self):
            note(Recipe(self.game))


def state_machine(variant: Variants = None) -> type[StateMachine]:
    """A `StateMachine` for a variant. Type checkers refuse a call as a base class."""
    variants = as_strategy(variant)

    class QueensMachine(StateMachine):
        # Not through `variant`, a name that these subclasses are free to use for anything.
        def _variants(self) -> st.SearchStrategy[Variant]:
            return variants

    return QueensMachine
