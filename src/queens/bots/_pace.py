"""How soon the round may end."""

from queens._engine.drawing import can_restock
from queens._play.view import PlayerView
from queens.bots._lore import Lore

CALM, WARY, URGENT = range(3)

# An opponent with this few cards is likely to go out on its next turn.
_FEW_CARDS = 2
# One with more may, if it is saving wilds: three more for each tenth of the deck that is wild.
_REACH_OF_WILDS = 30


def pace_of(view: PlayerView, lore: Lore) -> int:
    board, sizes = view._board, view.hand_sizes
    variant = board.round.rules.variant
    turns_left = variant.turn_limit - board.turn - 1
    if not can_restock(board):
        turns_left = min(turns_left, view.stock_size)
    theirs = list(sizes)
    del theirs[board.to_move % len(board.tables) :: len(board.tables)]
    fewest = min(theirs)
    if fewest <= _FEW_CARDS or turns_left < len(sizes):
        return URGENT
    return WARY if fewest <= _FEW_CARDS + _REACH_OF_WILDS * lore.wild_share else CALM
