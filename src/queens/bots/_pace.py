"""How soon the round may end."""

from queens._engine.drawing import turns_left
from queens._engine.turn import Turn
from queens.bots._deck import DeckFacts

CALM, WARY, URGENT = range(3)

# An opponent with this few cards is likely to go out on its next turn.
_FEW_CARDS = 2
# One with more may, if it is saving wilds: three more for each tenth of the deck that is wild.
_REACH_OF_WILDS = 30


def pace_of(turn: Turn, deck: DeckFacts) -> int:
    theirs = list(turn.hand_sizes)
    del theirs[turn.side :: turn.rulebook.side_count]
    fewest = min(theirs)
    if fewest <= _FEW_CARDS or turns_left(turn) < len(turn.hand_sizes):
        return URGENT
    return WARY if fewest <= _FEW_CARDS + _REACH_OF_WILDS * deck.wild_share else CALM
