"""House rules as a user would write them, and twins that say the same in naive terms.

A rule's `bars`, `bars_set`, `bars_out` and `bars_take` are the twins of its methods that refuse,
and `asks` is the twin of `demands`.
"""

import zlib

import attrs

from queens import Discard, Draw, LayOff, Meld, Rank, Rule, Suit, Take
from queens import rules as shelf
from queens.demands import (
    Books,
    LayTopCard,
    NeverLaid,
    OnlyToGoOut,
    OpeningWaived,
    PileWaits,
    StayIn,
)
from tests.reference import naive_demands as demands
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive
from tests.reference.compare import rules_of, texts
from tests.reference.naive_demands import this_turn
from tests.reference.naive_rules import verb


def lays_so_far(view):
    moves = [played.move for played in view.history if played.turn == view.turn]
    return [move for move in moves if isinstance(move, Meld | LayOff)]


def is_lay(move):
    return verb(move) in ("meld", "layoff")


def naive_lays(position):
    return [played.move for played in this_turn(position) if is_lay(played.move)]


def is_wild_discard(options, position, move):
    return verb(move) == "discard" and naive.is_wild(options, move.split()[1])


# Rules about sets.


@attrs.frozen
class NoLongSets(Rule):
    """A set holds only so many cards."""

    most: int = 7

    def refuse_set(self, rank, naturals, wilds):
        return "That set is full." if naturals + wilds > self.most else None

    def bars_set(self, name, naturals, wilds):
        return naturals + wilds > self.most


@attrs.frozen
class NeverFour(Rule):
    """No set holds four cards, so one of three grows only by the pile."""

    def refuse_set(self, rank, naturals, wilds):
        return "No set holds four cards." if naturals + wilds == 4 else None

    def bars_set(self, name, naturals, wilds):
        return naturals + wilds == 4


@attrs.frozen
class CleanCourts(Rule):
    """Jacks, queens and kings lie without wilds."""

    def refuse_set(self, rank, naturals, wilds):
        return "No wilds there." if wilds and rank in (Rank.JACK, Rank.QUEEN, Rank.KING) else None

    def bars_set(self, name, naturals, wilds):
        return name in ("J", "Q", "K") and wilds > 0


@attrs.frozen
class NoShortJokers(Rule):
    """Jokers never lie as a short set of this size."""

    size: int = 2

    def refuse_set(self, rank, naturals, wilds):
        return "Not so few jokers." if rank is Rank.JOKER and naturals == self.size else None

    def bars_set(self, name, naturals, wilds):
        return name == "JK" and naturals == self.size


@attrs.frozen
class UnluckySets(Rule):
    """One kind of set in four is unlucky, by no pattern that a solver could rely on."""

    salt: int = 0

    def refuse_set(self, rank, naturals, wilds):
        return "Unlucky." if self.bars_set(str(rank or "wild"), naturals, wilds) else None

    def bars_set(self, name, naturals, wilds):
        return zlib.crc32(f"{self.salt} {name} {naturals} {wilds}".encode()) % 101 < 25


# Rules about going out.


@attrs.frozen
class CleanBookToGoOut(Rule):
    """A side goes out only with a large set that holds no wild."""

    size: int = 4

    def refuse_out(self, sets):
        if any(laid.naturals >= self.size and not laid.wilds for laid in sets):
            return None
        return "You need a clean book."

    def bars_out(self, options, sets):
        clean = [cards for cards in sets.values() if naive.count_wilds(options, cards) == 0]
        return all(len(cards) < self.size for cards in clean)


@attrs.frozen
class EvenSpadesToGoOut(Rule):
    """A side goes out only with an even number of spades on the table."""

    looks_ahead = False  # It must make no difference.

    def refuse_out(self, sets):
        spades = sum(card.suit is Suit.SPADES for laid in sets for card in laid.cards)
        return "You have an odd spade." if spades % 2 else None

    def bars_out(self, options, sets):
        return sum(card.endswith("S") for cards in sets.values() for card in cards) % 2 == 1


# Firm rules about moves.


@attrs.frozen
class OutByDiscard(Rule):
    """Nobody lays a last card."""

    def refuse(self, view, move):
        if not isinstance(move, Discard) and not view.after(move).hand:
            return "Keep a card to discard."
        return None

    def bars(self, options, position, move):
        return verb(move) != "discard" and not house.holding_after(options, position, move)[0]


@attrs.frozen
class KeepNoneTaken(Rule):
    """Nobody discards while holding a card like the one just taken alone."""

    def refuse(self, view, move):
        if isinstance(move, Discard) and view.taken in view.hand:
            return "Lay every card like the one that you took."
        return None

    def bars(self, options, position, move):
        hand = position["hands"][position["to_move"]]
        return verb(move) == "discard" and position["taken"] in hand


@attrs.frozen
class NeverDiscardWilds(Rule):
    """No wild is discarded."""

    def refuse(self, view, move):
        if isinstance(move, Discard) and view.variant.is_wild(move.card):
            return "A wild may not be discarded."
        return None

    def bars(self, options, position, move):
        return is_wild_discard(options, position, move)


@attrs.frozen
class BlackDiscards(Rule):
    """No heart or diamond is discarded."""

    def refuse(self, view, move):
        if isinstance(move, Discard) and move.card.suit in (Suit.HEARTS, Suit.DIAMONDS):
            return "A red card may not be discarded."
        return None

    def bars(self, options, position, move):
        return verb(move) == "discard" and move[-1] in "HD"


@attrs.frozen
class NoClubsLaidOff(Rule):
    """A club reaches the table only among three cards."""

    def refuse(self, view, move):
        if isinstance(move, LayOff) and move.card.suit is Suit.CLUBS:
            return "A club may not be laid off."
        return None

    def bars(self, options, position, move):
        return verb(move) == "layoff" and move.split()[1].endswith("C")


@attrs.frozen
class NoDrawOnSpades(Rule):
    """Every other turn, nobody draws from the stock while a spade is on top of the pile."""

    looks_ahead = False

    def refuse(self, view, move):
        on_spade = view.pile and view.pile[-1].suit is Suit.SPADES
        return "Not on a spade." if isinstance(move, Draw) and on_spade and view.turn % 2 else None

    def bars(self, options, position, move):
        on_spade = "".join(position["pile"]).endswith("S")
        return move == "draw" and on_spade and position["turn"] % 2 == 1


# Firm rules that remember.


@attrs.frozen
class FewLays(Rule):
    """A turn has only so many lays."""

    remembers = True
    most: int = 2

    def refuse(self, view, move):
        if isinstance(move, Meld | LayOff) and len(lays_so_far(view)) >= self.most:
            return "You have laid enough for one turn."
        return None

    def bars(self, options, position, move):
        return is_lay(move) and len(naive_lays(position)) >= self.most


@attrs.frozen
class MeldLast(Rule):
    """Nobody discards straight after a lay-off, so the order of a turn's lays matters."""

    remembers = True

    def refuse(self, view, move):
        lays = lays_so_far(view)
        if isinstance(move, Discard) and lays and isinstance(lays[-1], LayOff):
            return "Your last lay must be a meld."
        return None

    def bars(self, options, position, move):
        return verb(move) == "discard" and verb(this_turn(position)[-1].move) == "layoff"


@attrs.frozen
class ChangeSuits(Rule):
    """Two lay-offs in a row are of different suits."""

    remembers = True

    def refuse(self, view, move):
        two = [*lays_so_far(view)[-1:], move]
        suits = [lay.card.suit for lay in two if isinstance(lay, LayOff)]
        return "Change suits." if len(suits) == 2 and suits[0] is suits[1] else None

    def bars(self, options, position, move):
        if verb(move) != "layoff":
            return False
        last = this_turn(position)[-1].move
        return verb(last) == "layoff" and last.split()[1][-1] == move.split()[1][-1]


@attrs.frozen
class MeldBeforeLayOff(Rule):
    """A seat lays off only once it has melded in this round."""

    remembers = True

    def refuse(self, view, move):
        mine = [played.move for played in view.history if played.seat == view.seat]
        if isinstance(move, LayOff) and not any(isinstance(made, Meld) for made in mine):
            return "Meld a set of your own first."
        return None

    def bars(self, options, position, move):
        melders = {played.seat for played in position["history"] if verb(played.move) == "meld"}
        return verb(move) == "layoff" and position["to_move"] not in melders


# The same rules, with other flags.


@attrs.frozen
class BlindFewLays(FewLays):
    """It bars lays and yet does not look ahead, so an opening may be left unfinished."""

    looks_ahead = False


@attrs.frozen
class RatherBlackDiscards(BlackDiscards):
    """It gives way."""

    may_give_way = True


@attrs.frozen
class RatherFewLays(FewLays):
    """It gives way."""

    may_give_way = True


@attrs.frozen
class TryBlackDiscards(BlackDiscards):
    """It looks ahead, and gives way."""

    may_give_way = looks_ahead = True


@attrs.frozen
class TryNoWildDiscards(NeverDiscardWilds):
    """It looks ahead, and gives way."""

    may_give_way = looks_ahead = True


@attrs.frozen
class TryMeldLast(MeldLast):
    """It looks ahead, and gives way."""

    may_give_way = looks_ahead = True


@attrs.frozen
class PartlyFirm(KeepNoneTaken):
    """It gives way about discards, but what it says of sets and of going out is firm."""

    may_give_way = True
    size: int = 4
    refuse_set, bars_set = CleanCourts.refuse_set, CleanCourts.bars_set
    refuse_out, bars_out = CleanBookToGoOut.refuse_out, CleanBookToGoOut.bars_out


# Rules about the pile, and rules that make demands.


@attrs.frozen
class OneWayShut(Rule):
    """The first side may not take from a pile of an even size in one of the ways."""

    way: str = "top"

    def refuse_take(self, view, side, way):
        is_shut = side == 0 and way is Take[self.way.upper()] and len(view.pile) % 2 == 0
        return "Not that way." if is_shut else None

    def bars_take(self, options, position, way):
        side = naive.side_of(options, position["to_move"])
        return side == 0 and way == self.way and len(position["pile"]) % 2 == 0


@attrs.frozen
class NoEarlyOut(Rule):
    """Nobody goes out in the first turns, or before the partners have their feet."""

    turns: int | None = 4
    while_foot: bool = False

    def demands(self, start, side):
        yield StayIn("It is too early.", before_turn=self.turns, while_foot=self.while_foot)

    def asks(self, round_number, side):
        return [demands.stay_in(self.turns, self.while_foot)]


@attrs.frozen
class RisingBooks(Rule):
    """Each round asks for one book more, and the second side needs a clean one."""

    size: int = 4

    def demands(self, start, side):
        count, clean = start.round_number - 1, int(side == 1)
        return [Books("You need more books.", count=count, size=self.size, clean=clean)]

    def asks(self, round_number, side):
        return [demands.books(round_number - 1, self.size, clean=int(side == 1))]


@attrs.frozen
class AwkwardRank(Rule):
    """The first side never lays a rank. The others lay it, even with wilds, only to go out."""

    remembers = True
    rank: Rank = attrs.field(default=Rank.KING, converter=Rank)

    def demands(self, start, side):
        yield OnlyToGoOut("Go out.", self.rank) if side else NeverLaid("Never.", self.rank)

    def asks(self, round_number, side):
        return [(demands.only_to_go_out if side else demands.never_laid)(str(self.rank))]


@attrs.frozen
class Handicap(Rule):
    """The first side may go out with no opening, and the others are held back at the pile."""

    remembers = True

    def demands(self, start, side):
        if side == 0:
            return [OpeningWaived("Now go out.")]
        return [PileWaits("Open first."), LayTopCard("Lay it.")]

    def asks(self, round_number, side):
        if side == 0:
            return [demands.OPENING_WAIVED]
        return [demands.pile_waits(), demands.lay_top_card()]


# Twins for the rules of `queens.rules`.


def asking(*asked):
    return {"demands": lambda round_number, side: asked}


def unlaid_ranks(rule):
    ranks = [str(rank) for rank in rule.ranks]
    unlaid = {"refuses_set": lambda name, naturals, wilds: name in ranks}
    return unlaid | asking(*map(demands.never_laid, ranks))


def laid_only_to_go_out(rule):
    ranks = [str(rank) for rank in rule.ranks]
    clean = {"refuses_set": lambda name, naturals, wilds: name in ranks and wilds > 0}
    return clean | asking(*map(demands.only_to_go_out, ranks))


def wilds_never_outnumber(rule):
    def outnumbered(name, naturals, wilds):
        if name == "wild" or wilds == 0:
            return False
        return naturals <= wilds * rule.ratio if rule.strictly else naturals < wilds * rule.ratio

    return {"refuses_set": outnumbered}


def books_to_go_out(rule):
    rank = None if rule.rank is None else str(rule.rank)
    return asking(demands.books(rule.count, rule.size, rule.clean, rule.dirty, rule.wild, rank))


def concealed_bonus(rule):
    return asking(demands.OPENING_WAIVED) if rule.waives_opening else {}


def stop_cards(rule):
    cards = texts(rule.cards)
    return {"refuses_take": lambda options, position, way: position["pile"][-1] in cards}


def is_frozen(options, position):
    return any(naive.is_bad_upcard(options, card) for card in position["pile"])


def frozen_pile(rule):
    def frozen(options, position, way):
        waits = rule.until_opened and not naive.has_opened(naive.holding(options, position)[1])
        return way in ("pair_with_wild", "lay_off") and (waits or is_frozen(options, position))

    return {"refuses_take": frozen}


def shuns_the_pile(options, position, move):
    if move not in ("draw", "take") or not naive.stock_is_spent(options, position):
        return False
    sets = naive.holding(options, position)[1]
    fits = any(naive.RANK[top] in sets for top in position["pile"][-1:])
    return fits and not is_frozen(options, position)


SHELF = {
    shelf.UnlaidRanks: unlaid_ranks,
    shelf.LaidOnlyToGoOut: laid_only_to_go_out,
    shelf.WildsNeverOutnumber: wilds_never_outnumber,
    shelf.BooksToGoOut: books_to_go_out,
    shelf.ConcealedBonus: concealed_bonus,
    shelf.PartnersInFoot: lambda rule: asking(demands.stay_in(while_foot=True)),
    shelf.OpenFromHand: lambda rule: asking(demands.pile_waits()),
    shelf.MustUseTopCard: lambda rule: asking(demands.lay_top_card()),
    shelf.NoWildDiscards: lambda rule: {"refuses": is_wild_discard},
    shelf.MustTakePile: lambda rule: {"refuses": shuns_the_pile},
    shelf.StopCards: stop_cards,
    shelf.FrozenPile: frozen_pile,
}


def twin_of(rule):
    twin = house.HouseRule(rule.name, rule.may_give_way, rule.looks_ahead, rule.remembers)
    if type(rule) in SHELF:
        return twin._replace(**SHELF[type(rule)](rule))
    return twin._replace(
        refuses=getattr(rule, "bars", house.never),
        refuses_set=getattr(rule, "bars_set", house.never),
        refuses_out=getattr(rule, "bars_out", house.never),
        refuses_take=getattr(rule, "bars_take", house.never),
        demands=getattr(rule, "asks", house.nothing),
    )


def options_by_side(variant, round_number, scores):
    """Each side's options in a round, with the points to open that the shelf's rules set."""
    options = rules_of(variant)
    points = [options["opening_points"]] * len(scores)
    for rule in variant.rules:
        if isinstance(rule, shelf.ByRound) and rule.opening_points:
            points = [rule.opening_points[:round_number][-1]] * len(scores)
    for rule in variant.rules:
        if isinstance(rule, shelf.OpeningByScore):
            points = [rule.points[sum(score >= step for step in rule.scores)] for score in scores]
    return [options | {"opening_points": needed} for needed in points]
