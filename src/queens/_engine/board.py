"""The board: all that every seat can see."""

from enum import auto
from typing import NamedTuple, TypeAlias

from queens._engine.rulebook import Rulebook
from queens._engine.table import Table
from queens._model.chain import Chain
from queens._model.errors import Word
from queens._model.results import RoundResult


class Phase(Word):
    """What the game is waiting for."""

    DRAW = auto()
    """The seat to move must draw."""
    PLAY = auto()
    """The seat to move has drawn; it may lay, and must discard."""
    ROUND_OVER = auto()
    """The round is scored, and the seat to move deals the next."""
    GAME_OVER = auto()
    """The match has ended."""


# Looking a member up on its class is slow on Python 3.11.
DRAW = Phase.DRAW
PLAY = Phase.PLAY
ROUND_OVER = Phase.ROUND_OVER
GAME_OVER = Phase.GAME_OVER


class Round(NamedTuple):
    """The facts that seldom change, kept apart so that many boards can share them."""

    rulebook: Rulebook
    number: int
    dealer: int
    cut: int | None
    scores: tuple[int, ...]
    results: Chain[RoundResult]
    reshuffled: int = 0
    winners: tuple[int, ...] = ()


class Board(NamedTuple):
    round: Round
    phase: Phase
    to_move: int
    turns_played: int
    tables: tuple[Table, ...]  # by side
    pile: bytes  # top last
    taken: int | None
    known: tuple[bytes, ...]  # by seat

    @property
    def in_play(self) -> bool:
        """Whether the round has yet to be scored."""
        return self.phase is DRAW or self.phase is PLAY

    def table_of(self, seat: int) -> Table:
        return self.tables[self.round.rulebook.side_of[seat]]

    def sets(self) -> "Sets":
        return [table.sets for table in self.tables]

    def face_up(self) -> bytes:
        return b"".join([self.pile, *[b"".join(table.sets) for table in self.tables]])


Hands: TypeAlias = tuple[bytes, ...]
Sets: TypeAlias = list[tuple[bytes, ...]]  # by side and slot
# The board, the hands, the stock (top first) and the seed.
Position: TypeAlias = tuple[Board, Hands, bytes, int]
