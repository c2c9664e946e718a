"""The opening: the points and sets that a side must lay in the turn in which it first lays."""

from functools import lru_cache

from queens._engine.board import Board
from queens._engine.rulebook import Rulebook
from queens._model.codes import sort_cards
from queens._model.sets import Opening


@lru_cache(maxsize=256)
def laid_so_far(rulebook: Rulebook, sets: tuple[bytes, ...]) -> tuple[int, int]:
    """The sets and the points that a side has towards its opening. Extra sets are not counted."""
    count = len([cards for cards in sets if len(cards) >= 3])
    return min(count, rulebook.variant.opening_sets), rulebook.value(b"".join(sets))


def still_to_lay(rulebook: Rulebook, sets: tuple[bytes, ...], needed: Opening) -> Opening:
    count, points = laid_so_far(rulebook, sets)
    return Opening(max(0, needed.points - points), needed.sets - count)


def is_short_of_opening(rulebook: Rulebook, sets: tuple[bytes, ...], needed: Opening) -> bool:
    """Whether a side has begun to open, and has laid too little so far."""
    count, points = laid_so_far(rulebook, sets)
    return count > 0 and (count < needed.sets or points < needed.points)


def has_opened(board: Board, side: int) -> bool:
    """Whether a side has laid all that its opening needs, or has gone out with it waived."""
    round, tableau = board.round, board.tableaus[side]
    is_short = is_short_of_opening(round.rulebook, tableau.sets, round.openings[side])
    return tableau.accepts.has_a_set and not (is_short and board.in_play)


def cards_taken_back(board: Board) -> bytes:
    """The cards that would go back into the mover's hand if it passed."""
    round, sets = board.round, board.tableau_of(board.to_move).sets
    needed = round.openings[round.rulebook.side_of[board.to_move]]
    return sort_cards(b"".join(sets)) if is_short_of_opening(round.rulebook, sets, needed) else b""
