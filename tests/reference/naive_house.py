"""House rules on top of the naive rules: their filter, looking ahead, and the round's history.

It shares no code with the engine. A position is a naive one with a "history" as well.
"""

from collections.abc import Callable
from typing import NamedTuple

from tests.reference import naive_rules as naive

MOST_POSITIONS = 5_000


class HouseRule(NamedTuple):
    name: str
    looks_ahead: bool
    refuses: Callable  # Of the options, the position and the move.


class Played(NamedTuple):
    turn: int
    seat: int
    move: str
    took: list


class Filtered(NamedTuple):
    left: list
    refused: dict  # By move, the name of the rule that took it away.
    gave_way: list


class Verdict(NamedTuple):
    legal: list
    refused: dict
    cornered: dict  # By move taken away by looking ahead, the rules that would give way after it.
    all_kept: bool  # Every move leads into a corner, so none was taken away.
    positions: int


def verb(move):
    return move.split()[0]


def start_round(position):
    return position | {"history": []}


def play(options, position, move, new_stock=None):
    after = naive.play(options, position, move, new_stock)
    took = []
    if verb(move) == "take":
        took = position["pile"][-1:]
    elif verb(move) == "pile":
        # The top card goes to the table, not to the hand.
        took = position["pile"][len(after["pile"]) : -1]
    played = Played(position["turn"], position["to_move"], move, naive.in_order(took))
    return after | {"history": [*position["history"], played]}


def holding_after(options, position, move):
    """The mover's hand and its side's sets after a move. A draw leaves both as they stand."""
    seat = position["to_move"]
    after = position if move == "draw" else naive.play(options, position, move)
    return after["hands"][seat], after["sets"][naive.side_of(options, seat)]


def filter_moves(options, house, position):
    """Each rule filters what the earlier ones left, and gives way if it would leave nothing."""
    left, refused, gave_way = sorted(naive.legal_moves(options, position)), {}, []
    if position["phase"] in ("draw", "play"):
        for rule in house:
            allowed = [move for move in left if not rule.refuses(options, position, move)]
            if allowed:
                refused |= {move: rule.name for move in left if move not in allowed}
                left = allowed
            else:
                gave_way.append(rule)
    return Filtered(left, refused, gave_way)


class Search:
    """Plays out the rest of the turn from one position."""

    def __init__(self, options, house, start, most):
        self.options, self.house, self.start, self.most = options, house, start, most
        self.answers, self.positions = {}, 0

    def culprits(self, position):
        """Nothing if the turn can be ended. Otherwise the rules that give way, on any path."""
        # Only the very same moves in another order count as one position. The same cards on the
        # table are not enough: three jokers may be one lay or three.
        since = position["history"][len(self.start["history"]) :]
        key = tuple(sorted(played.move for played in since))
        if key not in self.answers:
            self.positions += 1
            if self.positions > self.most:
                raise naive.TooHard
            self.answers[key] = self.find_culprits(position)
        return self.answers[key]

    def find_culprits(self, position):
        if not position["hands"][self.start["to_move"]]:
            return set()
        left, _, gave_way = filter_moves(self.options, self.house, position)
        names = {rule.name for rule in gave_way if rule.looks_ahead}
        if names:
            return names
        if any(verb(move) == "discard" for move in left):
            return set()
        for lay in left:
            further = self.culprits(play(self.options, position, lay))
            if not further:
                return set()
            names |= further
        assert names, "the options left no move"
        return names


def judge(options, house, position, most=MOST_POSITIONS):
    """The legal moves, and why the others went. Raises TooHard past `most` positions."""
    left, refused, _ = filter_moves(options, house, position)
    search, cornered = Search(options, house, position, most), {}
    if any(rule.looks_ahead for rule in house):
        for move in left:
            if verb(move) in ("take", "pile", "meld", "layoff"):
                names = search.culprits(play(options, position, move))
                if names:
                    cornered[move] = names
    legal = [move for move in left if move not in cornered]
    if cornered and not legal:
        return Verdict(left, refused, {}, True, search.positions)
    return Verdict(legal, refused, cornered, False, search.positions)
