"""House rules as a user would write them, each with a `twin` that says the same in naive terms.

None depends on the order of a turn's lays, as the search may take two orders for one.
"""

import attrs

from queens import Discard, LayOff, Meld, Rank, Rule, TakeTop
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive


def this_turn(view):
    return [played for played in view.history if played.turn == view.turn]


def cards_laid(move):
    if isinstance(move, Meld):
        return move.cards
    return (move.card,) if isinstance(move, LayOff) else ()


def naive_lays(position):
    moves = [played.move for played in position["history"] if played.turn == position["turn"]]
    return [move for move in moves if house.verb(move) in ("meld", "layoff")]


def naive_wild_discard(options, position, move):
    return house.verb(move) == "discard" and naive.is_wild(options, move.split()[1])


@attrs.frozen
class BookToGoOut(Rule):
    """A side needs a large set to go out."""

    looks_ahead = True
    size: int = 7

    def refuse(self, view, move):
        left = view.after(move)
        if not left.hand and all(len(laid.cards) < self.size for laid in left.sets):
            return f"You need a set of {self.size} to go out."
        return None

    def twin(self):
        def refuses(options, position, move):
            hand, sets = house.holding_after(options, position, move)
            return not hand and not any(len(cards) >= self.size for cards in sets.values())

        return house.HouseRule("book_to_go_out", True, refuses)


@attrs.frozen
class UnlaidRank(Rule):
    """Cards of one rank never reach the table."""

    looks_ahead = True
    rank: Rank = Rank.THREE

    def refuse(self, view, move):
        def count(sets):
            return sum(card.rank is self.rank for laid in sets for card in laid.cards)

        # One may be there already, if the rule has given way or a joker was banked.
        if count(view.after(move).sets) > count(view.sets[view.variant.side_of(view.seat)]):
            return "That rank stays off the table."
        return None

    def twin(self):
        def count(sets):
            return [naive.RANK[card] for name in sets for card in sets[name]].count(str(self.rank))

        def refuses(options, position, move):
            before = position["sets"][naive.side_of(options, position["to_move"])]
            return count(house.holding_after(options, position, move)[1]) > count(before)

        return house.HouseRule("unlaid_rank", True, refuses)


@attrs.frozen
class LayWhatYouTake(Rule):
    """A card taken alone from the pile must be laid in that turn."""

    looks_ahead = True
    remembers = True

    def refuse(self, view, move):
        if not isinstance(move, Discard):
            return None
        first, *lays = this_turn(view)
        if isinstance(first.move, TakeTop):
            (card,) = first.took
            # A banked joker has left the hand with no lay.
            if card in view.hand and not any(card in cards_laid(lay.move) for lay in lays):
                return "Lay the card that you took."
        return None

    def twin(self):
        def refuses(options, position, move):
            laid = [card for lay in naive_lays(position) for card in naive.cards_laid(lay)]
            return house.verb(move) == "discard" and any(
                card not in laid and card in position["hands"][position["to_move"]]
                for played in position["history"]
                if played.turn == position["turn"] and played.move == "take"
                for card in played.took
            )

        return house.HouseRule("lay_what_you_take", True, refuses)


@attrs.frozen
class KeepNoneTaken(Rule):
    """Nobody discards while holding a card like the one just taken alone."""

    looks_ahead = True

    def refuse(self, view, move):
        if isinstance(move, Discard) and view.taken in view.hand:
            return "Lay every card like the one that you took."
        return None

    def twin(self):
        def refuses(options, position, move):
            hand = position["hands"][position["to_move"]]
            return house.verb(move) == "discard" and position["taken"] in hand

        return house.HouseRule("keep_none_taken", True, refuses)


@attrs.frozen
class RatherNoWildDiscard(Rule):
    """A wild is discarded only when nothing else can be done."""

    may_give_way = True

    def refuse(self, view, move):
        if isinstance(move, Discard) and view.variant.is_wild(move.card):
            return "A wild may not be discarded."
        return None

    def twin(self):
        return house.HouseRule("rather_no_wild_discard", False, naive_wild_discard)


@attrs.frozen
class NoWildDiscard(RatherNoWildDiscard):
    """No wild is discarded, and nobody lays so that one must be."""

    looks_ahead = True

    def twin(self):
        return house.HouseRule("no_wild_discard", True, naive_wild_discard)


@attrs.frozen
class FewLays(Rule):
    """A turn has only so many lays."""

    looks_ahead = True
    remembers = True
    most: int = 2

    def refuse(self, view, move):
        so_far = sum(isinstance(played.move, Meld | LayOff) for played in this_turn(view))
        if isinstance(move, Meld | LayOff) and so_far >= self.most:
            return "You have laid enough for one turn."
        return None

    def twin(self):
        def refuses(options, position, move):
            return house.verb(move) in ("meld", "layoff") and len(naive_lays(position)) >= self.most

        return house.HouseRule("few_lays", True, refuses)


@attrs.frozen
class MeldBeforeLayOff(Rule):
    """A seat lays off only once it has melded in this round."""

    looks_ahead = True
    remembers = True

    def refuse(self, view, move):
        mine = [played.move for played in view.history if played.seat == view.seat]
        if isinstance(move, LayOff) and not any(isinstance(made, Meld) for made in mine):
            return "Meld a set of your own first."
        return None

    def twin(self):
        def refuses(options, position, move):
            melders = {seat for _, seat, made, _ in position["history"] if made.startswith("meld")}
            return house.verb(move) == "layoff" and position["to_move"] not in melders

        return house.HouseRule("meld_before_lay_off", True, refuses)
