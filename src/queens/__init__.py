"""The rummy game Queens (Queen of Spades) and its house rules, as immutable values.

>>> import random
>>> state = GameState.new(Variant.partnership(players=4).replace(max_rounds=20))
>>> while not state.is_over:
...     state = state.apply(random.choice(state.legal_moves()))
>>> len(state.winners) >= 1
True
"""

from queens._cards import Card, Rank, Suit, parse_cards
from queens._errors import (
    IllegalMoveError,
    InvalidStateError,
    InvalidVariantError,
    ParseError,
    QueensError,
    Reason,
)
from queens._moves import Deal, Discard, Draw, LayOff, Meld, Move, TakePile, TakeTop, parse_move
from queens._options import JokerRule, TakePileRule, TakeTopRule
from queens._results import RoundResult, SideScore
from queens._rules.board import Phase
from queens._score_pad import match_winners, score_round
from queens._sets import CardSet
from queens._state import GameState
from queens._values import CardValues
from queens._variant import Variant
from queens._view import PlayerView
