"""What each legal move does to a position. Nothing here checks that a move is legal."""

from collections.abc import Callable
from typing import Any

from queens._engine.board import DRAW, PLAY, Board, Hands, Position
from queens._engine.dealing import deal_next
from queens._engine.drawing import can_restock
from queens._engine.mover import FORESEEN, drawn
from queens._engine.scoring import scored
from queens._model.chance import shuffled
from queens._model.codes import SINGLE, in_order, inserted, swapped
from queens._model.moves import Deal, Discard, Draw, Move


def is_blocked(board: Board, stock: bytes) -> bool:
    """Whether a discard that leaves this board ends the round, with nobody out."""
    variant = board.round.rulebook.variant
    if board.turns_played >= variant.turn_limit:
        return True
    return not (stock or can_restock(board) or variant.pile_outlasts_stock)


def _draw(board: Board, hands: Hands, stock: bytes, seed: int, move: Draw) -> Position:
    round, _, seat, turns_played, tables, pile, _, known = board
    if not stock:
        if not can_restock(board):  # The pile has outlasted it, and is not wanted.
            return scored(board, hands, None, move), hands, stock, seed
        round = round._replace(reshuffled=round.reshuffled + 1)
        stock = shuffled(in_order(pile[:-1]), seed, f"{round.number}/reshuffle/{round.reshuffled}")
        pile = pile[-1:]
    board = Board(round, PLAY, seat, turns_played, tables, pile, None, known)
    board, hand = drawn(board, inserted(hands[seat], stock[0]))
    hands = swapped(hands, seat, hand)
    return board if hand else scored(board, hands, seat, move), hands, stock[1:], seed


def _foreseen(board: Board, hands: Hands, stock: bytes, seed: int, move: Move) -> Position:
    seat = board.to_move
    board, hand = FORESEEN[type(move)](board, hands[seat], move)
    hands = swapped(hands, seat, hand)
    return board if hand else scored(board, hands, seat, move), hands, stock, seed


def _discard(board: Board, hands: Hands, stock: bytes, seed: int, move: Discard) -> Position:
    round, _, seat, turns_played, tables, pile, _, known = board
    card = SINGLE[move.card._code]
    hands = swapped(hands, seat, hands[seat].replace(card, b"", 1))
    if card[0] in known[seat]:
        known = swapped(known, seat, known[seat].replace(card, b"", 1))
    next_seat = (seat + 1) % len(hands)
    board = Board(round, DRAW, next_seat, turns_played + 1, tables, pile + card, None, known)
    if not hands[seat]:
        board = scored(board, hands, went_out=seat, last_move=move)
    elif is_blocked(board, stock):
        board = scored(board, hands, went_out=None, last_move=move)
    return board, hands, stock, seed


def _deal(board: Board, hands: Hands, stock: bytes, seed: int, move: Deal) -> Position:
    position, _ = deal_next(board.round, seed)
    return position


EFFECTS: dict[type, Callable[[Board, Hands, bytes, int, Any], Position]] = {
    Draw: _draw,
    **dict.fromkeys(FORESEEN, _foreseen),
    Discard: _discard,
    Deal: _deal,
}
