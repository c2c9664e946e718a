"""The rummy game Queens (Queen of Spades) and its house rules, as immutable values.

>>> import random
>>> state = GameState.new(Variant.partnership(players=4).replace(max_rounds=20))
>>> while not state.is_over:
...     state = state.apply(random.choice(state.legal_moves()))
>>> len(state.winners) >= 1
True
"""

from queens._engine.board import Phase
from queens._model.cards import Card, CardsLike, Rank, Suit, parse_cards
from queens._model.errors import (
    InvalidStateError,
    InvalidVariantError,
    ParseError,
    QueensError,
    RuleError,
)
from queens._model.events import (
    CutForDeal,
    DealerCut,
    Dealt,
    Discarded,
    Drew,
    Event,
    FootTaken,
    JokersBanked,
    LaidAside,
    LaidOff,
    MatchWon,
    Melded,
    Passed,
    Reshuffled,
    Resumed,
    RoundScored,
    TookPile,
    TookTop,
    UpcardBuried,
    UpcardCovered,
    WentOut,
)
from queens._model.history import Played
from queens._model.moves import (
    Deal,
    Discard,
    Draw,
    LayOff,
    Meld,
    Move,
    Pass,
    Take,
    TakePile,
    TakeTop,
    parse_move,
)
from queens._model.refusals import IllegalMoveError, Reason
from queens._model.results import RoundResult, SideScore
from queens._model.sets import BookKind, CardSet, Opening
from queens._model.standing import PileStatus, ToGoOut
from queens._play.game import Game
from queens._play.score_pad import ScorePad, match_winners, score_round
from queens._play.state import GameState, Holding, PlayerView
from queens._variant.options import JokerRule, Options, PileOnWildRule, TakePileRule, TakeTopRule
from queens._variant.rule import RoundEnd, RoundStart, Rule
from queens._variant.values import CardValues
from queens._variant.variant import Variant

__version__ = "0.5.0"

__all__ = [
    "BookKind",
    "Card",
    "CardSet",
    "CardValues",
    "CardsLike",
    "CutForDeal",
    "Deal",
    "DealerCut",
    "Dealt",
    "Discard",
    "Discarded",
    "Draw",
    "Drew",
    "Event",
    "FootTaken",
    "Game",
    "GameState",
    "Holding",
    "IllegalMoveError",
    "InvalidStateError",
    "InvalidVariantError",
    "JokerRule",
    "JokersBanked",
    "LaidAside",
    "LaidOff",
    "LayOff",
    "MatchWon",
    "Meld",
    "Melded",
    "Move",
    "Opening",
    "Options",
    "ParseError",
    "Pass",
    "Passed",
    "Phase",
    "PileOnWildRule",
    "PileStatus",
    "Played",
    "PlayerView",
    "QueensError",
    "Rank",
    "Reason",
    "Reshuffled",
    "Resumed",
    "RoundEnd",
    "RoundResult",
    "RoundScored",
    "RoundStart",
    "Rule",
    "RuleError",
    "ScorePad",
    "SideScore",
    "Suit",
    "Take",
    "TakePile",
    "TakePileRule",
    "TakeTop",
    "TakeTopRule",
    "ToGoOut",
    "TookPile",
    "TookTop",
    "UpcardBuried",
    "UpcardCovered",
    "Variant",
    "WentOut",
    "match_winners",
    "parse_cards",
    "parse_move",
    "score_round",
]
