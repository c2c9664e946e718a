"""Whether a turn of Canasta or Hand and Foot can be ended, worked out on counts, rank by rank.

It is written for those two games alone, from the manual, and suits hands too large for brute force.
Ranks bear on each other only through the wilds, the points, the books and the cards kept.
"""

from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

from tests.reference import naive_demands as demands
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive

BOOK = 7
NO_SET = (0, 0)


class Game(NamedTuple):
    is_canasta: bool
    books: tuple  # How many of each kind that `kinds_of_book` tells apart a side needs.

    def allows(self, name, naturals, wilds):
        if self.is_canasta:
            return name != "wild" and naturals >= 2 and wilds <= (0 if name == "3" else 3)
        return (
            name != "3" and naturals + wilds <= BOOK and (name == "wild" or naturals >= 2 * wilds)
        )

    def kinds_of_book(self, naturals, wilds):
        """What a set adds to the side's books."""
        is_book = naturals + wilds >= BOOK
        kinds = [True] if self.is_canasta else [not wilds, naturals and wilds, not naturals]
        return tuple(int(is_book and bool(kind)) for kind in kinds)

    def add_books(self, some, more):
        return tuple(map(min, map(sum, zip(some, more, strict=True)), self.books))


def canasta(players):
    return Game(True, (2 if players == 2 else 1,))


HAND_AND_FOOT = Game(False, (2, 2, 1))


@cache
def growths(game, name, laid, naturals, wilds):
    """Every way to lay some of so many cards on the open set `laid`, and on any that follow it.

    Each is the naturals used, the wilds used, the set then open, and the books closed on the way.
    """
    ways = {(0, 0, laid, game.kinds_of_book(*NO_SET))}
    lays = [(3, 0), (2, 1), (0, 3)] if laid == NO_SET else [(1, 0), (0, 1)]
    for some, wild in lays:
        grown = laid[0] + some, laid[1] + wild
        if some > naturals or wild > wilds or not game.allows(name, *grown):
            continue
        closes = not game.is_canasta and sum(grown) == BOOK
        closed = game.kinds_of_book(*(grown if closes else NO_SET))
        further = growths(game, name, NO_SET if closes else grown, naturals - some, wilds - wild)
        ways |= {(some + n, wild + w, end, game.add_books(closed, b)) for n, w, end, b in further}
    return frozenset(ways)


class Rank(NamedTuple):
    name: str
    laid: tuple  # The naturals and the wilds of its open set.
    held: int
    free: int  # Those held that need not wait for the opening.
    value: int


class Turn(NamedTuple):
    game: Game
    ranks: tuple
    wilds: int
    free_wilds: tuple  # Their values, highest first.
    closed: tuple  # The books among the closed sets.
    short: int  # The points still to lay.


@cache
def can_open(turn, keep):
    """Can the opening be completed with no three, and with `keep` cards left in the hand?"""
    best = {(0, 0): 0}  # The points of the naturals, by the wilds used and the naturals kept.
    for rank in turn.ranks:
        free = 0 if rank.name == "3" else rank.free
        ways = {
            way[:2] for way in growths(turn.game, rank.name, rank.laid, free, len(turn.free_wilds))
        }
        so_far, best = best, {}
        for (used, kept), points in so_far.items():
            for naturals, wilds in ways:
                if used + wilds <= len(turn.free_wilds):
                    key = used + wilds, min(kept + rank.held - naturals, keep)
                    best[key] = max(best.get(key, 0), points + naturals * rank.value)
    return any(
        points + sum(turn.free_wilds[:used]) >= turn.short and kept + turn.wilds - used >= keep
        for (used, kept), points in best.items()
    )


@cache
def ways_out(game, rank, early_wilds, wilds):
    """The ways to lay all of a rank, or all but one card: first for the opening, then the rest."""
    ways = set()
    for early, early_wild, laid, closed in growths(
        game, rank.name, rank.laid, rank.free, early_wilds
    ):
        rest = growths(game, rank.name, laid, rank.held - early, wilds - early_wild)
        for late, late_wild, end, more in rest:
            books = game.add_books(game.add_books(closed, more), game.kinds_of_book(*end))
            if (kept := rank.held - early - late) <= 1:
                ways.add((early * rank.value, early_wild, early_wild + late_wild, kept, books))
    return ways


@cache
def can_go_out(turn):
    """Can all the hand be laid, or all but a discard, with the opening and with the books?"""
    game, early_wilds = turn.game, len(turn.free_wilds) if turn.short else 0
    # The points of the naturals that open, by the wilds that open, all wilds used, kept and books.
    best = {(0, 0, 0, turn.closed): 0}
    for rank in turn.ranks:
        ways = ways_out(
            game, rank if turn.short else rank._replace(free=0), early_wilds, turn.wilds
        )
        so_far, best = best, {}
        for (early, used, kept, books), points in so_far.items():
            for worth, early_wild, wilds, keeps, more in ways:
                if (
                    early + early_wild <= early_wilds
                    and used + wilds <= turn.wilds
                    and kept + keeps <= 1
                ):
                    key = (
                        early + early_wild,
                        used + wilds,
                        kept + keeps,
                        game.add_books(books, more),
                    )
                    best[key] = max(best.get(key, 0), points + worth)
    return any(
        points + sum(turn.free_wilds[:early]) >= turn.short
        and kept + turn.wilds - used <= 1
        and books == game.books
        for (early, used, kept, books), points in best.items()
    )


def turn_of(game, options, position):
    hand, sets = naive.holding(options, position)
    short = 0
    if naive.is_short_of_opening(options, sets):
        short = options["opening_points"] - naive.table_value(options, sets)
    waiting = Counter(demands.picked_up(position) if short else [])
    held = naive.by_kind(options, hand)
    free = naive.by_kind(options, (Counter(hand) - waiting).elements())
    wilds, free_wilds = held.pop("wild", []), free.pop("wild", [])
    laid, closed = {}, game.kinds_of_book(*NO_SET)
    for key, cards in sets.items():
        counts = house.shape(options, cards)[1:]
        if key.startswith("closed"):
            closed = game.add_books(closed, game.kinds_of_book(*counts))
        else:
            laid[key] = counts
    ranks = [
        Rank(
            name,
            laid.get(name, NO_SET),
            len(held.get(name, [])),
            len(free.get(name, [])),
            options["values"].get(name + "S", 0),
        )
        for name in sorted({*held, *laid, "wild"})
    ]
    values = tuple(options["values"][card] for card in free_wilds)
    return Turn(game, tuple(ranks), len(wilds), values, closed, short)


def may_go_out(game, options, position):
    if position["feet"][position["to_move"]] or demands.partner_has_foot(options, position):
        return False
    turn = turn_of(game, options, position)
    is_waived = game.is_canasta and demands.may_waive_opening(position)
    return can_go_out(turn._replace(short=0) if is_waived else turn)


def may_stay_in(game, options, position):
    hand, sets = naive.holding(options, position)
    keep = 0 if position["feet"][position["to_move"]] else 2
    if demands.has_rank(demands.laid_this_turn(position), "3") or len(hand) < keep:
        return False
    is_short = naive.is_short_of_opening(options, sets)
    return not is_short or can_open(turn_of(game, options, position), keep)


class CountingJudge(house.Judge):
    """Judges each move itself as any `Judge` does, but looks ahead by counting."""

    def __init__(self, game, options, rules, position):
        super().__init__(options, rules, position, most=0)
        self.game = game

    @cached_property
    def offered(self):
        """The options' search for an opening is left out, as `can_end` does its work."""
        if self.start["phase"] == "draw":
            return sorted(naive.legal_moves(self.options | {"opening_points": 0}, self.start))
        return self.discards(self.start) + self.lays(self.start)

    def can_end(self, position, asked):
        game, options = self.game, self.options
        hand, sets = naive.holding(options, position)
        if not hand:
            is_waived = game.is_canasta and demands.may_waive_opening(position)
            return is_waived or not naive.is_short_of_opening(options, sets)
        return may_stay_in(game, options, position) or may_go_out(game, options, position)

    def why_no_way(self, move, firm):
        return set()
