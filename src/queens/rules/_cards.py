"""Which cards a move plays."""

from queens import Card, LayOff, Meld, Move, TakePile


def from_the_hand(move: Move) -> tuple[Card, ...]:
    """The cards that a move lays from the hand."""
    if isinstance(move, LayOff):
        return (move.card,)
    return move.cards if isinstance(move, (Meld, TakePile)) else ()
