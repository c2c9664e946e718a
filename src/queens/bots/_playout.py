"""Trying one line of play on one guess at the hidden cards."""

from collections.abc import Sequence

from queens._engine.board import Board, Hands, Position
from queens._engine.effects import EFFECTS
from queens._engine.scoring import booked
from queens._model.cards import CARDS
from queens._model.moves import Discard, Draw, TakePile, TakeTop
from queens._play.inside import turn_of
from queens._play.positions import state_at
from queens.bots._deck import DeckFacts
from queens.bots._heuristic import Line, TieBreaks, advice
from queens.bots._outlook import outlook

# How many turns a playout lasts. Later ones add more luck than insight.
_TURNS = 5
# Winning the match is worth this many average cards, on top of the round's points.
_MATCH = 20


def play_out(position: Position, line: Line, deck: DeckFacts, ties: TieBreaks) -> float:
    """The mover's lead for the round, after `line` and a few turns of the heuristic's play."""
    board, hands, stock, seed = position
    side, before = board.round.rulebook.side_of[board.to_move], board.round.scores
    last_turn = board.turns_played + _TURNS
    while True:
        for move in line:
            board, hands, stock, seed = EFFECTS[type(move)](board, hands, stock, seed, move)
        if isinstance(line[0], TakeTop | TakePile):
            # Skip the card not drawn, so that every line gives each later turn the same card.
            stock = stock[1:] + stock[:1]
        if not board.in_play:
            break
        turn = turn_of(state_at((board, hands, stock, seed)))
        line = advice(turn, deck, ties)
        # The outlook takes no account of the pile, so it waits until nobody is about to take it.
        if board.turns_played >= last_turn and isinstance(line[0], Draw):
            return _lead(outlook(turn, hands, stock, deck), side) + _lead(
                _bonuses(board, hands), side
            )
    round = board.round
    lead = _lead([new - old for new, old in zip(round.scores, before, strict=True)], side)
    if round.winners:
        lead += _MATCH * deck.average * (1 if side in round.winners else -1)
    return lead


def _bonuses(board: Board, hands: Hands) -> list[int]:
    """By side, what users' rules would give it if the last discard had blocked the round."""
    if not board.round.rulebook.scorers:
        return [0] * len(board.tables)
    round = booked(board.round, board.sets(), hands, None, Discard(CARDS[board.pile[-1]]))
    return [sum(points for _, points in side.bonuses) for side in round.results.last().sides]


def _lead(points: Sequence[float], side: int) -> float:
    """By how much a side beats the average of the others."""
    return points[side] - (sum(points) - points[side]) / (len(points) - 1)
