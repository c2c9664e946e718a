"""`Game`: a state with its history."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, final

import attrs

from queens._engine.board import Position
from queens._engine.dealing import log_deal
from queens._engine.effects import play
from queens._model.arguments import as_int, check_instance, seat_number, whole_number
from queens._model.cards import CardsLike
from queens._model.errors import InvalidStateError, QueensError
from queens._model.events import Event, EventLog, Resumed
from queens._model.moves import Deal, Draw, Move
from queens._model.persistent_list import PersistentList
from queens._model.refusals import Fault, Reason
from queens._model.text import PrintsAsRepr
from queens._play.state import ANY_SEAT, GameState, Unchecked, state_at
from queens._variant.variant import Variant


class _Step(NamedTuple):
    move: Move
    after: Position  # A state would take more memory, as it keeps its turn and that turn's caches.


@final
@attrs.frozen(init=False, eq=False, repr=False, match_args=False)
class Game(PrintsAsRepr):
    """A match with its history: a start, and the moves made since.

    `Game(start)` begins from any position. Like a state, a game holds every secret.

    >>> game = Game.new(Variant.mille(), seed=1).apply(Draw())
    >>> game.moves, game.undo().state == game.start
    ((Draw(),), True)
    """

    start: GameState
    """The position from which the moves were made."""
    state: GameState
    """The position now."""
    moves_before: int
    """How many moves came before `start`, and were dropped by `checkpoint`."""
    _steps: PersistentList[_Step] = attrs.field(repr=False)

    def __init__(self, start: GameState) -> None:
        if isinstance(start, Variant):
            raise InvalidStateError("start must be a GameState. To deal, call Game.new(variant).")
        check_instance("start", start, GameState, InvalidStateError)
        self.__attrs_init__(start, start, 0, PersistentList())

    @staticmethod
    def new(
        variant: Variant,
        *,
        seed: int | None = None,
        dealer: int | None = None,
        deck: CardsLike | None = None,
        cut: int | None = None,
        scores: Iterable[int] | None = None,
        round_number: int = 1,
    ) -> Game:
        """A game that starts from `GameState.new` with these arguments."""
        return Game(GameState.new(**locals()))

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every move since `start`, in order."""
        return tuple([step.move for step in self._steps])

    @property
    def move_count(self) -> int:
        """How many moves have been made, including the `moves_before`."""
        return self.moves_before + len(self._steps)

    def apply(self, move: Move, *, seat: int | Unchecked | None = ANY_SEAT) -> Game:
        """The game after `move`, checked as `GameState.apply` checks it."""
        state = self.state.apply(move, seat=seat)
        return self._with(state, self._steps.appended(_Step(move, state._position)))

    def checkpoint(self) -> Game:
        """The same game without its past, so that saving and loading it stay quick.

        `move_count` and the numbers of events go on. The dropped moves cannot be undone, and a
        seat that asks for their events gets `Resumed` in their place.

        >>> game = Game.new(Variant.mille(), seed=1).apply(Draw()).checkpoint()
        >>> game.moves, game.moves_before, game.move_count
        ((), 1, 1)
        """
        return game_from(self.state, self.move_count)

    def undo(self, *, seat: int | Unchecked | None = ANY_SEAT) -> Game:
        """The game before its last move. At the start this raises `QueensError`.

        Args:
            seat: Who asks. If given, any seat but the one that made the move is refused with an
                `IllegalMoveError`, None included.
        """
        if not self._steps:
            since = " since the checkpoint" if self.moves_before else ""
            raise QueensError(f"There is no move{since} to undo.")
        steps = self._steps.without_last()
        before = self._with(state_at(steps[-1].after) if steps else self.start, steps)
        if seat is not ANY_SEAT and as_int(seat) != before.state.to_move:
            raise Fault(Reason.NOT_YOUR_MOVE).error(None)
        return before

    @property
    def undo_is_fair(self) -> bool:
        """Whether there is a last move and it showed nobody a new card.

        A draw or a foot shows one to the player, and a lay or a discard shows one to the others,
        unless they saw it being picked up.
        """
        if not self._steps or isinstance(self._steps[-1].move, Draw | Deal):
            return False
        before, after = self.undo().state, self.state
        return _hidden(after) == _hidden(before) and after.foot_sizes == before.foot_sizes

    def events(
        self, seat: int | None, since: int = 0, *, after: int | None = None
    ) -> tuple[Event, ...]:
        """What has happened, in order, as a seat may know it; for None, as a spectator may.

        Args:
            seat: Whose knowledge the events are limited to.
            since: How many moves to skip. With 0, what came before the first move is included.
            after: Use this or `since`, not both: just the events whose `move_number` is above
                it. What came before the first move has the number 0, so -1 gives everything.
        """
        viewer = None if seat is None else seat_number(seat, self.start.variant.players)
        since = whole_number("since", since, 0, None)
        if after is None:
            after = since or -1
        elif since:
            raise QueensError("Give since or after, not both.")
        after = whole_number("after", after, -1, None)
        log = EventLog(viewer, self.moves_before)
        if after < self.moves_before:
            if first_deal := self.start._first_deal:
                log_deal(log, self.start._position, first_deal)
            else:
                log.add(Resumed, view=self.start.view(viewer))
        # Events are not stored. Each move is played again, this time with a log.
        for index in range(max(0, after - self.moves_before), len(self._steps)):
            log.move_number = self.moves_before + index + 1
            before = self._steps[index - 1].after if index else self.start._position
            play(before, self._steps[index].move, log)
        return tuple(log.events)

    def _then(self, move: Move) -> Game:
        """Like `apply`, for a move that has been played before and is not checked again."""
        position = play(self.state._position, move)
        return self._with(state_at(position), self._steps.appended(_Step(move, position)))

    def _with(self, state: GameState, steps: PersistentList[_Step]) -> Game:
        game = object.__new__(Game)
        game.__attrs_init__(self.start, state, self.moves_before, steps)
        return game

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self._content() == other._content()

    def _content(self) -> tuple[object, ...]:
        return self.start, self.start._first_deal, self.moves_before, self.moves

    def __hash__(self) -> int:
        return hash((self.state, self.move_count))

    def __reduce__(self) -> tuple[object, ...]:
        return game_from, (self.start, self.moves_before, self.moves)

    def __copy__(self) -> Game:
        return self

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __repr__(self) -> str:
        return f"<Game after {self.move_count} moves: {self.state._summary()}>"


def game_from(start: GameState, moves_before: int, moves: Iterable[Move] = ()) -> Game:
    """A game from its parts. The moves are not checked."""
    game = object.__new__(Game)
    game.__attrs_init__(start, start, moves_before, PersistentList())
    for move in moves:
        game = game._then(move)
    return game


def _hidden(state: GameState) -> int:
    """How many cards in the hands have not been seen by everybody."""
    return sum(map(len, state._position.hands)) - sum(map(len, state._board.known))
