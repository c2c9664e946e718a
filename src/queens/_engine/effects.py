"""What each legal move does. Nothing here checks that a move is legal."""

from collections.abc import Callable
from typing import Any

from queens._engine.board import DRAW, PLAY, Board, Hands, Position
from queens._engine.dealing import deal_next
from queens._engine.drawing import can_restock
from queens._engine.laying import lay_off_slot, meld_slot
from queens._engine.rulebook import JOKERS
from queens._engine.scoring import scored
from queens._engine.table import lay
from queens._model.chance import shuffled
from queens._model.codes import JOKER, SINGLE, in_order, swapped, without
from queens._model.moves import Deal, Discard, Draw, LayOff, Meld, TakePile, TakeTop


def _draw(board: Board, hands: Hands, stock: bytes, seed: int, move: Draw) -> Position:
    round, _, seat, turn, tables, pile, _, known = board
    if not stock:
        round = round._replace(reshuffled=round.reshuffled + 1)
        stock = shuffled(in_order(pile[:-1]), seed, f"{round.number}/reshuffle/{round.reshuffled}")
        pile = pile[-1:]
    board = Board(round, PLAY, seat, turn, tables, pile, None, known)
    return _drawn(board, hands, stock[1:], seed, in_order(hands[seat] + stock[:1]))


def _take_top(board: Board, hands: Hands, stock: bytes, seed: int, move: TakeTop) -> Position:
    round, _, seat, turn, tables, pile, _, known = board
    known = swapped(known, seat, in_order(known[seat] + pile[-1:]))
    board = Board(round, PLAY, seat, turn, tables, pile[:-1], pile[-1], known)
    return _drawn(board, hands, stock, seed, in_order(hands[seat] + pile[-1:]))


def _take_pile(board: Board, hands: Hands, stock: bytes, seed: int, move: TakePile) -> Position:
    round, _, seat, turn, tables, pile, _, known = board
    pair, top, rest, side = move._codes, pile[-1:], pile[:-1], seat % len(tables)
    table = lay(round.rules, tables[side], round.rules.slot_of[top[0]], pair + top)
    tables = swapped(tables, side, table)
    known = swapped(known, seat, in_order(without(known[seat], pair) + rest))
    board = Board(round, PLAY, seat, turn, tables, b"", None, known)
    return _drawn(board, hands, stock, seed, in_order(without(hands[seat], pair) + rest))


def _drawn(board: Board, hands: Hands, stock: bytes, seed: int, hand: bytes) -> Position:
    """Finish any way of drawing, which has left the mover with `hand`."""
    if board.round.rules.banks_jokers and JOKER in hand:
        board, hand = laid(board, hand, JOKERS, SINGLE[JOKER] * hand.count(JOKER))
    return _holding(board, hands, stock, seed, hand)


def _meld(board: Board, hands: Hands, stock: bytes, seed: int, move: Meld) -> Position:
    slot = meld_slot(board.round.rules, move._codes)
    board, hand = laid(board, hands[board.to_move], slot, move._codes)
    return _holding(board, hands, stock, seed, hand)


def _lay_off(board: Board, hands: Hands, stock: bytes, seed: int, move: LayOff) -> Position:
    slot = lay_off_slot(board.round.rules, move)
    board, hand = laid(board, hands[board.to_move], slot, SINGLE[move.card._code])
    return _holding(board, hands, stock, seed, hand)


def laid(board: Board, hand: bytes, slot: int, cards: bytes) -> tuple[Board, bytes]:
    """The board and the mover's hand once `cards` have gone from one to the other."""
    round, phase, seat, turn, tables, pile, taken, known = board
    side = seat % len(tables)
    tables = swapped(tables, side, lay(round.rules, tables[side], slot, cards))
    if known[seat]:
        known = swapped(known, seat, without(known[seat], cards))
    board = Board(round, phase, seat, turn, tables, pile, taken, known)
    return board, without(hand, cards)


def _holding(board: Board, hands: Hands, stock: bytes, seed: int, hand: bytes) -> Position:
    """The mover plays on with `hand`, or has gone out if that is empty."""
    hands = swapped(hands, board.to_move, hand)
    return board if hand else scored(board, hands, board.to_move), hands, stock, seed


def _discard(board: Board, hands: Hands, stock: bytes, seed: int, move: Discard) -> Position:
    round, _, seat, turn, tables, pile, _, known = board
    card = SINGLE[move.card._code]
    hands = swapped(hands, seat, hands[seat].replace(card, b"", 1))
    if card[0] in known[seat]:
        known = swapped(known, seat, known[seat].replace(card, b"", 1))
    next_seat = (seat + 1) % len(hands)
    board = Board(round, DRAW, next_seat, turn + 1, tables, pile + card, None, known)
    if not hands[seat]:
        board = scored(board, hands, went_out=seat)
    elif is_blocked(board, stock):
        board = scored(board, hands, went_out=None)
    return board, hands, stock, seed


def is_blocked(board: Board, stock: bytes) -> bool:
    return board.turn >= board.round.rules.variant.turn_limit or not (stock or can_restock(board))


def _deal(board: Board, hands: Hands, stock: bytes, seed: int, move: Deal) -> Position:
    position, _ = deal_next(board.round, seed)
    return position


EFFECTS: dict[type, Callable[[Board, Hands, bytes, int, Any], Position]] = {
    Draw: _draw,
    TakeTop: _take_top,
    TakePile: _take_pile,
    Meld: _meld,
    LayOff: _lay_off,
    Discard: _discard,
    Deal: _deal,
}
