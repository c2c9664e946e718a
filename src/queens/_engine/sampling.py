"""Dealing the cards that one seat has not seen."""

from queens._engine.board import PLAY, Board, Position
from queens._model.chance import derived_seed, shuffled
from queens._model.codes import JOKER, SINGLE, in_order, swapped, without


def sample(
    board: Board, seat: int | None, hand: bytes, hand_sizes: tuple[int, ...], seed: int
) -> Position:
    rules, mover = board.round.rules, board.to_move
    seen = board.known if seat is None else swapped(board.known, seat, hand)
    unseen = _unseen(rules.deck, board.face_up() + b"".join(seen))
    if rules.banks_jokers and board.phase is PLAY and seat != mover:
        # The mover has drawn, so any jokers that it held are banked.
        others = shuffled(unseen.replace(SINGLE[JOKER], b""), seed, "sample/mover")
        held = others[: hand_sizes[mover] - len(seen[mover])]
        seen, unseen = swapped(seen, mover, in_order(seen[mover] + held)), without(unseen, held)
    stock = shuffled(unseen, seed, "sample/shuffle")
    hands = []
    for cards, size in zip(seen, hand_sizes, strict=True):
        if lacking := size - len(cards):
            cards, stock = in_order(cards + stock[:lacking]), stock[lacking:]
        hands.append(cards)
    return board, tuple(hands), stock, derived_seed(seed, "sample/seed")


def _unseen(deck: bytes, seen: bytes) -> bytes:
    """As `without`, and twice as fast when many cards go."""
    cards = bytearray(deck)
    for card in seen:
        cards.remove(card)
    return bytes(cards)
