"""What each class of `queens.demands` bars, read naively. It shares no code with the engine.

A demand here only judges one move. Looking ahead is left to the brute force of `naive_house`.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from tests.reference import naive_rules as naive
from tests.reference.naive_rules import verb


class Demand(NamedTuple):
    kind: str
    # Of the options, the position, the move, and `out`: the side's sets if it goes out, or None.
    bars: Callable


def this_turn(position):
    return [played for played in position["history"] if played.turn == position["turn"]]


def put_down(position, move):
    """The cards that a move lays, from the hand or from the top of the pile. Banking lays none."""
    if verb(move) == "pile":
        return naive.cards_laid(move) + position["pile"][-1:]
    return naive.cards_laid(move) if verb(move) in ("meld", "layoff") else []


def laid_this_turn(position):
    return [card for played in this_turn(position) for card in played.laid]


def picked_up(position):
    """The cards that came from under the top of the pile in this turn."""
    takes = [played for played in this_turn(position) if verb(played.move) == "pile"]
    return [card for played in takes for card in played.took]


def has_rank(cards, rank):
    return any(naive.RANK[card] == rank for card in cards)


def partner_has_foot(options, position):
    seat = position["to_move"]
    return any(
        foot and other != seat and naive.side_of(options, other) == naive.side_of(options, seat)
        for other, foot in enumerate(position["feet"])
    )


def kind_of_book(options, cards):
    wilds = naive.count_wilds(options, cards)
    return "clean" if wilds == 0 else "wild" if wilds == len(cards) else "dirty"


def books(count=1, size=7, clean=0, dirty=0, wild=0, rank=None):
    def bars(options, position, move, out):
        if out is None:
            return False
        found = Counter(
            kind_of_book(options, cards)
            for cards in out.values()
            if len(cards) >= size and rank in (None, naive.set_name(options, cards))
        )
        return found.total() < count or not found >= Counter(clean=clean, dirty=dirty, wild=wild)

    return Demand("Books", bars)


def stay_in(before_turn=None, while_foot=False):
    def bars(options, position, move, out):
        return (
            out is not None
            and (before_turn is None or position["turn"] < before_turn)
            and (not while_foot or partner_has_foot(options, position))
        )

    return Demand("StayIn", bars)


def never_laid(rank):
    def bars(options, position, move, out):
        return has_rank(put_down(position, move), rank)

    return Demand("NeverLaid", bars)


def only_to_go_out(rank):
    def bars(options, position, move, out):
        if verb(move) == "discard":
            return out is None and has_rank(laid_this_turn(position), rank)
        has_foot = bool(position["feet"][position["to_move"]])
        return has_foot and has_rank(put_down(position, move), rank)

    return Demand("OnlyToGoOut", bars)


def pile_waits():
    def bars(options, position, move, out):
        waiting = picked_up(position)
        if verb(move) not in ("meld", "layoff") or not waiting:
            return False
        hand, sets = naive.holding(options, position)
        free = Counter(hand) - Counter(waiting)
        is_free = Counter(naive.cards_laid(move)) <= free
        return not is_free and naive.is_short_of_opening(options, sets)

    return Demand("PileWaits", bars)


def lay_top_card():
    def bars(options, position, move, out):
        card = position["taken"]
        if verb(move) != "discard" or card is None:
            return False
        # A hand that keeps a joker for its discard had two, so it has banked the twin.
        is_banked = card == "JK" and options["jokers"] == "banked"
        return not is_banked and card not in laid_this_turn(position)

    return Demand("LayTopCard", bars)


# It bars nothing. `Judge.offered` looks for it, and then offers more.
OPENING_WAIVED = Demand("OpeningWaived", lambda *_: False)


def may_waive_opening(position):
    """Has the seat drawn from the stock, with no foot to stop it going out?"""
    took = any(verb(played.move) in ("take", "pile") for played in this_turn(position))
    return position["phase"] == "play" and not took and not position["feet"][position["to_move"]]
