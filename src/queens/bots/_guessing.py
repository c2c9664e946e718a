"""Guessing the hidden cards."""

from random import Random

from queens._engine.board import Board, Position
from queens._engine.rulebook import SLOTS, WILD_SET
from queens._model.codes import SINGLE, in_order, without
from queens._play.inside import position_of
from queens._play.positions import PlayerView


def guess(view: PlayerView, dice: Random) -> Position:
    """A sample of the view in which the other hands look as if they had been played.

    A plain sample deals cards that their holder would long since have laid or thrown away, and too
    few of the pairs and wilds that players save.
    """
    board, dealt, stock, seed = position_of(view.sample(dice.getrandbits(64)))
    hands = list(dealt)
    for turns_ago in range(1, min(board.turn + 1, len(hands))):
        seat = (board.to_move - turns_ago) % len(hands)
        known = board.known[seat]
        if count := len(hands[seat]) - len(known):
            offered = _mixed(without(hands[seat], known) + stock, dice)
            kept = _kept(board, turns_ago, offered, count)
            hands[seat], stock = in_order(known + kept), without(offered, kept)
    return board, tuple(hands), _mixed(stock, dice), seed


def _kept(board: Board, turns_ago: int, offered: bytes, count: int) -> bytes:
    """The `count` cards that a seat would have kept, had they come to it in the order offered."""
    rules, seats = board.round.rules, len(board.known)
    seat, slot_of = (board.to_move - turns_ago) % seats, rules.slot_of
    fitting = board.table_of(seat).wants.fitting
    # It has had the choice of one card more for each of its turns.
    choice = count + (board.turn - turns_ago) // seats + 1
    # Its own discards, and those that it let lie, are of ranks in which it has no pair.
    pile = board.pile if board.taken is None else board.pile + SINGLE[board.taken]
    refused = pile[-turns_ago::-seats] + pile[-turns_ago - 1 :: -seats]
    most, held = [2] * len(SLOTS), [0] * len(SLOTS)
    for card in refused:
        most[slot_of[card]] = 1
    for card in board.known[seat]:
        held[slot_of[card]] += 1

    wilds = rules.wilds_in(offered[:choice])
    naturals: list[int] = []
    for card in offered:
        slot = slot_of[card]
        if len(wilds) + len(naturals) == choice:
            break
        if slot != WILD_SET and card not in fitting and held[slot] < most[slot]:
            held[slot] += 1
            naturals.append(card)
    naturals.sort(key=lambda card: -held[slot_of[card]] - most[slot_of[card]])
    kept = (wilds + bytes(naturals))[:count]
    # If too few cards are likely, unlikely ones will have to do.
    return kept + without(offered, kept)[: count - len(kept)]


def _mixed(cards: bytes, dice: Random) -> bytes:
    """A shuffle that is faster than `dice.shuffle`."""
    return bytes(sorted(cards, key=lambda _: dice.random()))
