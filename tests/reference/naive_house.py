"""House rules on top of the naive rules: the six steps that decide the legal moves, by brute force.

It shares no code with the engine. A position is a naive one with a "history" as well.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from tests.reference import naive_demands as demands
from tests.reference import naive_rules as naive
from tests.reference.naive_rules import verb

NEEDS_A_WAY = ("take", "pile", "meld", "layoff")


def never(*_):
    return False


def nothing(*_):
    return []


class HouseRule(NamedTuple):
    name: str
    may_give_way: bool
    looks_ahead: bool
    remembers: bool
    refuses: Callable = never  # Of the options, the position and the move.
    refuses_set: Callable = never  # Of a set's name, and its counts of naturals and of wilds.
    refuses_out: Callable = never  # Of the options and the side's sets.
    refuses_take: Callable = never  # Of the options, the position and a `way_of_taking`.
    demands: Callable = nothing  # Of the round's number and the side.

    def sets_alone(self):
        return HouseRule(self.name, False, False, False, refuses_set=self.refuses_set)


class Played(NamedTuple):
    turn: int
    seat: int
    move: str
    took: list
    laid: list


class Verdict(NamedTuple):
    legal: list
    grounds: dict  # By move taken away, each rule's name or reason that a refusal may give.
    happened: set


def holding_after(options, position, move):
    """The mover's hand and its side's sets after a move, before any foot is picked up.

    A draw leaves both as they stand.
    """
    if verb(move) not in ("draw", "discard"):
        after = naive.before_foot(options, position, move)
        return naive.holding(options, after | {"to_move": position["to_move"]})
    hand, sets = naive.holding(options, position)
    if verb(move) == "discard":
        hand = list(hand)
        hand.remove(move.split()[1])
    return hand, sets


def start_round(position):
    return position | {"history": []}


def history_after(options, position, move):
    took = []
    if verb(move) == "take":
        took = position["pile"][-1:]
    elif verb(move) == "pile":
        # The top card is laid, and not picked up.
        left = naive.before_foot(options, position, move)["pile"]
        took = position["pile"][len(left) : -1]
    laid = demands.put_down(position, move)
    played = Played(position["turn"], position["to_move"], move, naive.in_order(took), laid)
    return [*position["history"], played]


def play(options, position, move, new_stock=None):
    after = naive.play(options, position, move, new_stock)
    return after | {"history": history_after(options, position, move)}


def way_of_taking(options, move):
    pair = naive.cards_laid(move)
    if not pair:
        return "top" if move == "take" else "lay_off"
    return "pair_with_wild" if naive.count_wilds(options, pair) else "natural_pair"


def set_laid_on(options, position, move):
    """The name of the set that a lay or a take of the pile starts or adds to."""
    return move.partition(" on ")[2] or naive.set_name(options, demands.put_down(position, move))


def shape(options, cards):
    """A set's name, and its counts of naturals and of wilds."""
    wilds = naive.count_wilds(options, cards)
    return naive.set_name(options, cards), len(cards) - wilds, wilds


class Judge:
    """Decides one position, and raises TooHard once it has looked at `most` others."""

    def __init__(self, options, house, position, most):
        self.options, self.house, self.start, self.most = options, house, position, most
        self.seat, self.answers, self.looked_at = position["to_move"], {}, 0
        self.unforced = options | {"forced_sets": False}
        self.firm = [rule for rule in house if not rule.may_give_way]
        self.about_sets = [rule for rule in house if rule.refuses_set is not never]
        self.about_out = [rule for rule in house if rule.refuses_out is not never]
        deal = position["round_number"], naive.side_of(options, self.seat)
        self.demands = [(rule.name, demand) for rule in house for demand in rule.demands(*deal)]
        self.waivers = {name for name, demand in self.demands if demand is demands.OPENING_WAIVED}
        self.is_waived = bool(self.waivers) and demands.may_waive_opening(position)
        # A seat that may yet go out with no points starts to lay as if it needed none.
        self.lenient = self.unforced | ({"opening_points": 0} if self.is_waived else {})
        self.search = naive.Search(self.lenient, self.seat)

    def under(self, house):
        """The judge of the same position under other rules."""
        return type(self)(self.options, house, self.start, self.most)

    @cached_property
    def by_sets_alone(self):
        """The judge that knows only the options and `refuse_set`."""
        return self.under([rule.sets_alone() for rule in self.about_sets])

    def discards(self, position):
        hand, sets = naive.holding(self.options, position)
        options = self.lenient if len(hand) == 1 else self.unforced
        return sorted(naive.discard_moves(options, position, hand, sets, lays=()))

    def lays(self, position):
        """The lays that fit. `can_end` says whether the options let the turn end after them."""
        return sorted(naive.lays_in_hand(self.options, position))

    @cached_property
    def offered(self):
        """Step 1."""
        moves = naive.legal_moves(self.lenient, self.start)
        if self.is_waived:
            moves = {move for move in moves if verb(move) != "discard"}
            moves.update(self.discards(self.start))
        return sorted(moves)

    def refusers(self, position, move, asked):
        """Who refuses a move: any rule by its firm methods, and those `asked` by `refuse` too."""
        options = self.options
        names = {rule.name for rule in asked if rule.refuses(options, position, move)}
        if verb(move) in ("take", "pile"):
            way = way_of_taking(options, move)
            names |= {rule.name for rule in self.house if rule.refuses_take(options, position, way)}
        if move == "draw":
            return names
        out = None
        # Only to save time: most moves leave cards, and then only a rule about sets needs more.
        may_empty = len(position["hands"][self.seat]) <= 3 or position["phase"] == "draw"
        if may_empty or (self.about_sets and verb(move) != "discard"):
            hand, sets = holding_after(options, position, move)
            before = naive.holding(options, position)[1]
            for key, cards in sets.items():
                if cards != before.get(key):
                    made = shape(options, cards)
                    names |= {rule.name for rule in self.about_sets if rule.refuses_set(*made)}
            if move == "pile JK JK" and options["jokers"] == "banked":
                # The take makes its set before any more jokers are banked on it.
                taken = [*before.get("JK", []), "JK", "JK", position["pile"][-1]]
                made = shape(options, taken)
                names |= {rule.name for rule in self.about_sets if rule.refuses_set(*made)}
            if not hand and not position["feet"][self.seat]:
                out = sets
                names |= {rule.name for rule in self.about_out if rule.refuses_out(options, sets)}
        return names | {
            name for name, one in self.demands if one.bars(options, position, move, out)
        }

    @cached_property
    def stand_ins(self):
        """For each card, one that neither the options nor the demands can tell from it."""
        position, values = self.start, self.options["values"]
        hand, sets = naive.holding(self.options, position)
        marked = [position["taken"]]
        if position["phase"] == "draw":
            hand, marked = hand + position["pile"], position["pile"]
        elif naive.is_short_of_opening(self.options, sets):
            marked += demands.picked_up(position)
        firsts = {}
        return {
            card: firsts.setdefault(
                card if card in marked else (naive.RANK[card], values[card]), card
            )
            for card in hand
        }

    def goes_by_counts(self, asked):
        """Is nobody asked who could tell suits, or orders of lays, apart?"""
        return not self.about_out and all(rule.refuses is never for rule in asked)

    def likeness(self, move):
        return tuple(sorted(self.stand_ins.get(word, word) for word in move.split()))

    def key(self, position, asked):
        """Positions of this turn that have the same key have the same future."""
        hand, sets = naive.holding(self.options, position)
        since = [played.move for played in position["history"][len(self.start["history"]) :]]
        take = [move for move in since if verb(move) in ("take", "pile")]
        if self.goes_by_counts(asked):
            # After the same take, what is left in the hand also says what has been laid.
            shapes = sorted(shape(self.options, cards) for cards in sets.values())
            return (*take, *sorted(map(self.stand_ins.get, hand)), *shapes)
        memory = since if any(rule.remembers for rule in asked) else take
        return repr(([rule.name for rule in asked], hand, sorted(sets.items()), memory))

    def after(self, position, move):
        after = naive.before_foot(self.options, position, move)
        return after | {"history": history_after(self.options, position, move)}

    def can_end(self, position, asked):
        """Can the turn be finished from here, by moves that have no `refusers`?"""
        if not self.search.turn_can_end(position):
            return False
        if not position["hands"][self.seat]:
            return True
        if any(not self.refusers(position, move, asked) for move in self.discards(position)):
            return True
        key = self.key(position, asked)
        if key not in self.answers:
            self.looked_at += 1
            if self.looked_at > self.most:
                raise naive.TooHard
            lays = self.lays(position)
            if self.goes_by_counts(asked):
                lays = {self.likeness(move): move for move in lays}.values()
            self.answers[key] = any(self.is_good(position, move, asked) for move in lays)
        return self.answers[key]

    def has_way(self, position, move, firm):
        looking = [rule for rule in firm if rule.looks_ahead]
        return verb(move) not in NEEDS_A_WAY or self.can_end(self.after(position, move), looking)

    def is_good(self, position, move, firm):
        """Steps 2 and 3, with these rules as the firm ones."""
        return not self.refusers(position, move, firm) and self.has_way(position, move, firm)

    def firmly(self, moves, firm):
        if self.start["phase"] == "draw" or not self.goes_by_counts(firm):
            return [move for move in moves if self.is_good(self.start, move, firm)]
        alike = {self.likeness(move): move for move in moves}
        good = {key for key, move in alike.items() if self.is_good(self.start, move, firm)}
        return [move for move in moves if self.likeness(move) in good]

    def allows(self, move):
        """Steps 1 to 3, for a move that the options allow, or would but for the opening."""
        if verb(move) == "discard" and move not in self.discards(self.start):
            return False
        return self.is_good(self.start, move, self.firm)

    def why_no_way(self, move, firm):
        """What may be blamed for a move after which the turn cannot be finished."""
        if not self.by_sets_alone.has_way(self.start, move, []):
            return {"OPENING_OUT_OF_REACH"}
        looking = [rule for rule in firm if rule.looks_ahead]
        return {rule.name for rule in looking + self.about_out} | dict(self.demands).keys()

    def verdict(self):
        options, position = self.options, self.start
        offered, grounds, happened = self.offered, defaultdict(set), set()
        if position["phase"] not in ("draw", "play"):
            return Verdict(offered, {}, happened)

        # Steps 2 and 3.
        firm = self.firm
        left = self.firmly(offered, firm)
        for rule in self.house:
            if rule.may_give_way and rule.looks_ahead and left:
                stricter = self.firmly(left, [*firm, rule])
                if stricter:
                    left, firm = stricter, [*firm, rule]
                else:
                    happened.add("gave way in looking ahead")
        for move in set(offered) - set(left):
            outright = self.refusers(position, move, firm)
            grounds[move] = outright or self.why_no_way(move, firm)
            if not outright:
                by_sets = "OPENING_OUT_OF_REACH" in grounds[move]
                happened.add("sets barred the opening" if by_sets else "looking ahead acted")

        # Step 4.
        hand = position["hands"][self.seat]
        lays = [move for move in left if verb(move) in ("meld", "layoff")]
        discards = [move for move in offered if verb(move) == "discard"]
        if discards and naive.must_lay(options, hand, lays):
            happened.add("forced sets")
            left = lays
            for move in discards:
                grounds[move].add("MUST_LAY_SET")
        elif discards and naive.must_lay(options, hand, set(offered) - set(discards)):
            happened.add("a refused set forced nothing")

        # Step 5.
        for rule in self.house:
            if rule.may_give_way and left:
                refused = [move for move in left if rule.refuses(options, position, move)]
                if refused == left:
                    happened.add("gave way")
                else:
                    left = [move for move in left if move not in refused]
                    grounds |= {move: {rule.name} for move in refused}

        # Step 6.
        return Verdict(left or ["pass"], dict(grounds), happened)
