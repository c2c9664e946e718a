"""A state machine for users to add their own invariants to."""

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from queens._play.game import Game
from queens._play.positions import GameState
from queens.testing._autopilot import STYLES
from queens.testing._battery import refusal_of
from queens.testing._games import Variants, advance, as_strategy, unnoted_games
from queens.testing._invariants import check_state, check_transition, insist
from queens.testing._moves import illegal_moves, legal_moves
from queens.testing._recipe import Recipe


def state_machine(variant: Variants = None) -> type[RuleBasedStateMachine]:
    """A `RuleBasedStateMachine` that plays a variant and checks every move that it picks.

    Subclass it and add ``@invariant()`` methods, which can read ``self.state`` and ``self.game``.
    It starts anywhere that `games` reaches, makes legal moves, tries illegal ones, and now and
    then skips some moves ahead.
    """

    class QueensMachine(RuleBasedStateMachine):
        game: Game

        @property
        def state(self) -> GameState:
            return self.game.state

        @initialize(game=unnoted_games(as_strategy(variant), None))
        def start(self, game: Game) -> None:
            self.game = game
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
            if hasattr(self, "game"):
                note(Recipe(self.game))

    return QueensMachine
