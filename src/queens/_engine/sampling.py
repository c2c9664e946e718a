"""Dealing the cards that one seat has not seen."""

from queens._engine.board import PLAY, Board, Position
from queens._engine.mover import to_bank
from queens._engine.opening import best_opening, is_short
from queens._model.chance import derived_seed, shuffled
from queens._model.codes import JOKER, SINGLE, in_order, swapped, without

# How many hands are dealt by chance, before one that can complete an opening is picked out.
_ATTEMPTS = 100


def sample(
    board: Board, seat: int | None, hand: bytes, hand_sizes: tuple[int, ...], seed: int
) -> Position:
    rules, mover = board.round.rules, board.to_move
    seen = board.known if seat is None else swapped(board.known, seat, hand)
    unseen = _unseen(rules.deck, board.face_up() + b"".join(seen))
    if board.phase is PLAY and seat != mover:
        held = _movers_cards(board, seen[mover], hand_sizes[mover], unseen, seed)
        seen, unseen = swapped(seen, mover, in_order(seen[mover] + held)), without(unseen, held)
    stock = shuffled(unseen, seed, "sample/shuffle")
    hands = []
    for cards, size in zip(seen, hand_sizes, strict=True):
        if lacking := size - len(cards):
            cards, stock = in_order(cards + stock[:lacking]), stock[lacking:]
        hands.append(cards)
    return board, tuple(hands), stock, derived_seed(seed, "sample/seed")


def _movers_cards(board: Board, known: bytes, size: int, unseen: bytes, seed: int) -> bytes:
    """The hidden cards of a seat that has drawn, if they cannot be just any."""
    rules, count = board.round.rules, size - len(known)
    if rules.banks_jokers:
        if to_bank(rules, SINGLE[JOKER] * size):  # Any jokers that it held are banked.
            unseen = unseen.replace(SINGLE[JOKER], b"")
        return shuffled(unseen, seed, "sample/mover")[:count]
    sets = board.table_of(board.to_move).sets
    if not (rules.restrictions and is_short(rules, sets)):
        return b""
    # It has begun to open, so it holds what it needs to finish.
    for attempt in range(_ATTEMPTS):
        held = shuffled(unseen, seed, f"sample/opening/{attempt}")[:count]
        if best_opening(rules, sets, known + held).is_enough(rules.variant):
            return held
    needed = best_opening(rules, sets, known, unseen, count).hidden
    return (needed + shuffled(without(unseen, needed), seed, "sample/mover"))[:count]


def _unseen(deck: bytes, seen: bytes) -> bytes:
    """As `without`, and twice as fast when many cards go."""
    cards = bytearray(deck)
    for card in seen:
        cards.remove(card)
    return bytes(cards)
