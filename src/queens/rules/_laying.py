"""Rules of laying, discarding and going out."""

import attrs

from queens import Discard, Move, PlayerView, Rank, Rule, TakePile
from queens.rules._cards import from_the_hand
from queens.rules._fields import Within, as_text, number, rank_set, readable
from queens.rules._words import listed, plural, spelt


@attrs.frozen
class UnlaidRanks(Rule):
    """Cards of these ranks never reach the table."""

    ranks: frozenset[Rank] = attrs.field(
        default="3", converter=rank_set, validator=readable, repr=as_text
    )
    """The ranks that are never laid."""
    looks_ahead = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        for card in from_the_hand(move) + (view.pile[-1:] if isinstance(move, TakePile) else ()):
            if card.rank in self.ranks:
                return f"{plural(card.rank).capitalize()} are never laid."
        return None

    def describe(self) -> str:
        names = listed(map(plural, sorted(self.ranks))).capitalize()
        return f"{names} are never laid." if self.ranks else "Any rank may be laid."


@attrs.frozen
class WildsNeverOutnumber(Rule):
    """The set of a rank never holds more wilds than naturals."""

    looks_ahead = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        if isinstance(move, TakePile) or any(map(view.variant.is_wild, from_the_hand(move))):
            before = view.sets[view.variant.side_of(view.to_move)]
            for laid in view.after(move).sets:
                naturals = sum(card.rank is laid.rank for card in laid.cards)
                if laid.rank and 2 * naturals < len(laid.cards) and laid not in before:
                    return f"The {plural(laid.rank)} cannot hold more wilds than natural cards."
        return None


@attrs.frozen
class NoWildDiscards(Rule):
    """A wild is discarded only when nothing else can be done.

    List it after the other rules, so that it knows what they leave.
    """

    may_give_way = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        if isinstance(move, Discard) and view.variant.is_wild(move.card):
            return "A wild can be discarded only when there is nothing else to do."
        return None


@attrs.frozen
class BooksToGoOut(Rule):
    """A side goes out only with so many books: sets of at least some size."""

    count: int = attrs.field(default=1, converter=number, validator=Within(1, 15))
    """How many books it needs."""
    size: int = attrs.field(default=7, converter=number, validator=Within(3, 100))
    """How many cards make a book."""
    looks_ahead = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        # No lay plays more than three cards, but taking the pile may bank jokers as well.
        if view.hand_sizes[view.to_move] <= 3 or isinstance(move, TakePile):
            left = view.after(move)
            books = sum(len(laid.cards) >= self.size for laid in left.sets)
            if not left.hand and books < self.count:
                return f"Your side needs {self._books()} to go out."
        return None

    def describe(self) -> str:
        return f"A side needs {self._books()} to go out."

    def _books(self) -> str:
        sets = "a set" if self.count == 1 else f"{spelt(self.count)} sets"
        return f"{sets} of {spelt(self.size)}"
