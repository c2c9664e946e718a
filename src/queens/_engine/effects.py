"""What each legal move does to a position. Nothing here checks that a move is legal.

The function that makes a change also reports it as an event, if it is given a `log`. Only
`Game.events` gives one, so ordinary play builds no events.
"""

from typing import assert_never

import attrs

from queens._engine.board import DRAW, PLAY, Board, Position
from queens._engine.dealing import deal_next, log_draw
from queens._engine.drawing import can_reshuffle, draw_size
from queens._engine.opening import cards_taken_back
from queens._engine.rulebook import JOKERS, rank_of
from queens._engine.scoring import ending_of, scored_board
from queens._engine.tableau import NO_SETS, tableau_with, with_cards_laid
from queens._model import events
from queens._model.cards import CARDS
from queens._model.chance import shuffled
from queens._model.codes import JOKER, SINGLE, decode, insert_card, replace_at, sort_cards, without
from queens._model.events import EventLog
from queens._model.history import Played
from queens._model.moves import (
    Deal,
    Discard,
    Draw,
    Lay,
    Meld,
    Move,
    Pass,
    TakeOrLay,
    TakePile,
    TakeTop,
)


def play(position: Position, move: Move, log: EventLog | None = None) -> Position:
    """The position after a legal move."""
    board = position.board
    seat = board.to_move
    if board.history is not None:
        board = add_to_history(board, move)
        position = Position(board, *position[1:])
    if type(move) is Discard:
        position = _discard(position, move, log)
    elif type(move) is Draw:
        position = _draw(position, log)
    elif isinstance(move, TakeOrLay):
        board, hand = _take_or_lay(board, position.hands[seat], move, log)
        position = position.after_move(board, hand)
    elif isinstance(move, Pass):
        position = _pass(position, log)
    elif isinstance(move, Deal):
        position = deal_next(board, position.seed, log)
    else:
        assert_never(move)
    return _settle(position, seat, move, log)


def preview(board: Board, hand: bytes, move: TakeOrLay) -> tuple[Board, bytes]:
    """The board and the mover's hand after a take or a lay. It needs no hidden card.

    It stops short of anything hidden or final: no foot is picked up, and the round does not end.
    """
    board, hand = _take_or_lay(add_to_history(board, move), hand, move, None)
    return (board, hand) if isinstance(move, Lay) else _bank_jokers(board, hand, None)


def _settle(position: Position, seat: int, move: Move, log: EventLog | None) -> Position:
    """What follows a seat's move by itself, in the order in which it happens."""
    board, hand = position.board, position.hands[seat]
    blocked = False
    rulebook = board.round.rulebook
    if rulebook.aside:
        position, blocked = _replace_aside_cards(position, seat, log)
        board, hand = position.board, position.hands[seat]
    has_jokers_to_bank = rulebook.banks_jokers and JOKER in hand and not blocked
    if has_jokers_to_bank and board.phase is PLAY and not isinstance(move, Lay):
        board, hand = _bank_jokers(board, hand, log)
        position = position.after_move(board, hand)
    if not hand and not blocked:
        if board.is_out(seat, hand):
            return _end_round(position, move, log, went_out=seat)
        position, blocked = _replace_aside_cards(_pick_up_foot(position, seat, log), seat, log)
        board = position.board
    if board.phase is DRAW and not blocked:
        # After a `Draw` the phase is still the same only if there was no card to draw.
        blocked = type(move) is Draw or is_blocked(board, len(position.stock))
    if blocked:
        return _end_round(position, move, log, went_out=None)
    return position


def is_blocked(board: Board, stock_size: int) -> bool:
    """Whether the round ends, with nobody out, before the turn that would start on this board."""
    variant = board.round.rulebook.variant
    if board.turns_played >= variant.turn_limit:
        return True
    return not (stock_size or can_reshuffle(board) or variant.pile_outlasts_stock)


def jokers_to_bank(board: Board, hand: bytes) -> bytes:
    """The jokers that leave the mover's hand by themselves once it has drawn."""
    jokers = SINGLE[JOKER] * hand.count(JOKER) if board.round.rulebook.banks_jokers else b""
    keeps_one = jokers == hand and board.must_keep_discard()
    return jokers[1:] if keeps_one else jokers


def could_hold_after_draw(board: Board, hand: bytes) -> bool:
    """Whether banking could have left the mover this hand. Jokers from a foot wait for a draw."""
    has_taken_foot = board.round.rulebook.variant.foot_size and not board.foot_sizes[board.to_move]
    return bool(has_taken_foot) or not jokers_to_bank(board, hand)


def add_to_history(board: Board, move: Move) -> Board:
    """The board with a move that is about to be made added to its history, if it keeps one."""
    if board.history is None:
        return board
    took = b""
    if isinstance(move, TakeTop):
        took = board.pile[-1:]
    elif isinstance(move, TakePile):
        took = board.takeable_pile()[:-1]
    played = Played(board.turns_played, board.to_move, move, decode(took) if took else ())
    return board.with_history(board.history.appended(played))


def _draw(position: Position, log: EventLog | None) -> Position:
    if not position.stock:
        if not can_reshuffle(position.board):  # Only `pile_outlasts_stock` lets play get here.
            return position
        position = _reshuffle(position, log)
    board, seat = position.board, position.board.to_move
    hand = position.hands[seat]
    cards = position.stock[: draw_size(board)]
    for card in cards:
        hand = insert_card(hand, card)
    if log:
        log_draw(log, seat, sort_cards(cards))
    return position.after_move(board.after_draw(board.pile, board.known), hand, len(cards))


def _replace_aside_cards(
    position: Position, seat: int, log: EventLog | None
) -> tuple[Position, bool]:
    """Lay aside the seat's aside cards, and draw one for each. Also say if the stock ran out."""
    rulebook, ran_out = position.board.round.rulebook, False
    while card := rulebook.aside_in(position.hands[seat])[:1]:
        position = position._replace(board=_lay_aside(position.board, seat, card, log))
        if not position.stock and can_reshuffle(position.board):
            position = _reshuffle(position, log)
        new = position.stock[:1]
        if log:
            log_draw(log, seat, new)
        hand = sort_cards(without(position.hands[seat], card) + new)
        position = position._replace(
            hands=replace_at(position.hands, seat, hand), stock=position.stock[1:]
        )
        ran_out = not new
    return position, ran_out


def _lay_aside(board: Board, seat: int, cards: bytes, log: EventLog | None) -> Board:
    side = board.round.rulebook.side_of[seat]
    if log:
        for card in decode(cards):
            log.add(events.LaidAside, seat=seat, card=card)
    aside = sort_cards(board.aside[side] + cards)
    return board._replace(aside=replace_at(board.aside, side, aside))


def _pick_up_foot(position: Position, seat: int, log: EventLog | None) -> Position:
    board, foot = position.board, position.feet[seat]
    if log:
        cards = decode(foot) if log.viewer == seat else ()
        log.add(events.FootTaken, seat=seat, count=len(foot), cards=cards)
    return position._replace(
        board=board._replace(foot_sizes=replace_at(board.foot_sizes, seat, 0)),
        hands=replace_at(position.hands, seat, foot),
        feet=replace_at(position.feet, seat, b""),
    )


def _reshuffle(position: Position, log: EventLog | None) -> Position:
    """The pile, except its top card, becomes the stock."""
    board = position.board
    round = attrs.evolve(board.round, reshuffled=board.round.reshuffled + 1)
    purpose = f"{round.number}/reshuffle/{round.reshuffled}"
    stock = shuffled(sort_cards(board.pile[:-1]), position.seed, purpose)
    if log:
        log.add(events.Reshuffled, stock_size=len(stock))
    return position._replace(board=board._replace(round=round, pile=board.pile[-1:]), stock=stock)


def _take_or_lay(
    board: Board, hand: bytes, move: TakeOrLay, log: EventLog | None
) -> tuple[Board, bytes]:
    if type(move) is TakeTop:
        return _take_top(board, hand, log)
    if type(move) is TakePile:
        return _take_pile(board, hand, move, log)
    return _lay(board, hand, move, log)


def _take_top(board: Board, hand: bytes, log: EventLog | None) -> tuple[Board, bytes]:
    seat, top = board.to_move, board.pile[-1]
    known = replace_at(board.known, seat, insert_card(board.known[seat], top))
    if log:
        log.add(events.TookTop, seat=seat, card=CARDS[top])
    return board.after_draw(board.pile[:-1], known, taken=top), insert_card(hand, top)


def _take_pile(
    board: Board, hand: bytes, move: TakePile, log: EventLog | None
) -> tuple[Board, bytes]:
    seat, taken = board.to_move, board.takeable_pile()
    slot, laid = board.placement(move)
    picked_up = taken[:-1]
    if log:
        log.add(
            events.TookPile,
            seat=seat,
            cards=move.cards,
            top=CARDS[taken[-1]],
            onto=rank_of(slot),
            picked_up=decode(picked_up),
        )
    board = _put_on_set(board, slot, laid, from_hand=move._codes)
    if aside := board.round.rulebook.aside_in(picked_up):  # These are not replaced.
        board = _lay_aside(board, seat, aside, log)
        picked_up = without(picked_up, aside)
    known = replace_at(board.known, seat, sort_cards(board.known[seat] + picked_up))
    hand = sort_cards(without(hand, move._codes) + picked_up)
    return board.after_draw(board.pile.removesuffix(taken), known), hand


def _lay(board: Board, hand: bytes, move: Lay, log: EventLog | None) -> tuple[Board, bytes]:
    slot, cards = board.placement(move)
    if log:
        seat, onto = board.to_move, rank_of(slot)
        if isinstance(move, Meld):
            log.add(events.Melded, seat=seat, cards=move.cards, onto=onto)
        else:
            log.add(events.LaidOff, seat=seat, card=move.card, onto=onto)
    return _put_on_set(board, slot, cards, from_hand=cards), without(hand, cards)


def _bank_jokers(board: Board, hand: bytes, log: EventLog | None) -> tuple[Board, bytes]:
    if not (jokers := jokers_to_bank(board, hand)):
        return board, hand
    if log:
        log.add(events.JokersBanked, seat=board.to_move, count=len(jokers))
    return _put_on_set(board, JOKERS, jokers, from_hand=jokers), without(hand, jokers)


def _put_on_set(board: Board, slot: int, cards: bytes, *, from_hand: bytes) -> Board:
    """The board with `cards` added to a set of the mover's side, some or all `from_hand`."""
    rulebook, seat, known = board.round.rulebook, board.to_move, board.known
    side = rulebook.side_of[seat]
    tableau = with_cards_laid(rulebook, board.tableaus[side], slot, cards)
    if known[seat]:
        known = replace_at(known, seat, without(known[seat], from_hand))
    return board.after_lay(replace_at(board.tableaus, side, tableau), known)


def _discard(position: Position, move: Discard, log: EventLog | None) -> Position:
    board, card = position.board, SINGLE[move.card._code]
    seat, known = board.to_move, board.known
    if card[0] in known[seat]:
        known = replace_at(known, seat, without(known[seat], card))
    if log:
        log.add(events.Discarded, seat=seat, card=move.card)
    hand = position.hands[seat].replace(card, b"", 1)
    return position.after_move(board.next_turn(board.pile + card, known), hand)


def _pass(position: Position, log: EventLog | None) -> Position:
    board, seat = position.board, position.board.to_move
    rulebook, taken_back = board.round.rulebook, cards_taken_back(board)
    if taken_back:
        empty = tableau_with(rulebook, NO_SETS)
        board = board._replace(tableaus=replace_at(board.tableaus, rulebook.side_of[seat], empty))
    if log:
        log.add(events.Passed, seat=seat, taken_back=decode(taken_back))
    known = replace_at(board.known, seat, sort_cards(board.known[seat] + taken_back))
    hand = sort_cards(position.hands[seat] + taken_back)
    return position.after_move(board.next_turn(board.pile, known), hand)


def _end_round(
    position: Position, last_move: Move, log: EventLog | None, *, went_out: int | None
) -> Position:
    ending = ending_of(position, went_out, last_move)
    board = scored_board(position.board, ending)
    if log:
        round = board.round
        if went_out is not None:
            log.add(events.WentOut, seat=went_out)
        log.add(
            events.RoundScored,
            round_number=round.number,
            result=round.results[-1],
            hands=tuple(map(decode, ending.hands)),
            scores=round.scores,
        )
        if round.winners:
            sides = enumerate(round.rulebook.side_of)
            seats = tuple(seat for seat, side in sides if side in round.winners)
            log.add(events.MatchWon, winners=round.winners, seats=seats)
    return position._replace(board=board, hands=ending.hands, feet=(b"",) * len(ending.hands))
