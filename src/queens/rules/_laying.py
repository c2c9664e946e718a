"""Rules of laying, discarding and going out."""

from collections.abc import Iterator

import attrs

from queens import Discard, Move, PlayerView, Rank, RoundStart, Rule
from queens._model.cards import plural
from queens._model.text import join_words, number_word
from queens.demands import Books, Demand, NeverLaid, OnlyToGoOut, StayIn
from queens.rules._fields import (
    ADDED_LATER,
    Within,
    as_text,
    check_flag,
    check_parsed,
    number,
    one_rank,
    rank_set,
)

_BOOKS = Within(0, 15)
_KINDS_OF_BOOK = {"clean": "no wild", "dirty": "naturals and wilds", "wild": "only wilds"}


@attrs.frozen
class UnlaidRanks(Rule):
    """Cards of these ranks never reach the table."""

    ranks: frozenset[Rank] = attrs.field(
        default="3", converter=rank_set, validator=check_parsed, repr=as_text
    )
    """The ranks that are never laid."""

    def refuse_set(self, rank: Rank | None, naturals: int, wilds: int) -> str | None:
        return _never_laid(rank) if rank and rank in self.ranks else None

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        # `refuse_set` cannot see the rank of a wild.
        for rank in sorted(self.ranks & start.variant.wild_ranks):
            yield NeverLaid(_never_laid(rank), rank)

    def describe(self) -> str:
        names = join_words(map(plural, sorted(self.ranks))).capitalize()
        return f"{names} are never laid." if self.ranks else "Any rank may be laid."


@attrs.frozen
class WildsNeverOutnumber(Rule):
    """The set of a rank never holds more wilds than naturals."""

    ratio: int = attrs.field(
        default=1, converter=number, validator=Within(1, 10), metadata=ADDED_LATER
    )
    """How many naturals it needs for each wild."""
    strictly: bool = attrs.field(default=False, validator=check_flag, metadata=ADDED_LATER)
    """Whether a set that has a wild needs more naturals than that."""

    def refuse_set(self, rank: Rank | None, naturals: int, wilds: int) -> str | None:
        fewest = self.ratio * wilds + (1 if self.strictly else 0)
        if not (rank and wilds) or naturals >= fewest:
            return None
        if self.ratio == 1 and not self.strictly:
            return f"The {plural(rank)} cannot hold more wilds than natural cards."
        return f"The {plural(rank)} need {self._needed('natural cards')}."

    def describe(self) -> str:
        if self.ratio == 1 and not self.strictly:
            return "The set of a rank never holds more wilds than naturals."
        return f"The set of a rank needs {self._needed('naturals')}."

    def _needed(self, naturals: str) -> str:
        if self.ratio == 1:
            return f"more {naturals} than wilds"
        more_than = "more than " if self.strictly else ""
        return f"{more_than}{number_word(self.ratio)} {naturals} for each wild"


@attrs.frozen
class LaidOnlyToGoOut(Rule):
    """These ranks take no wild, and are laid only in the turn in which the seat goes out.

    So three black threes go down from a hand with one other card to discard, but not with two
    that fit nowhere. A seat that still has its foot cannot be sure to go out, and may not lay them.
    """

    ranks: frozenset[Rank] = attrs.field(
        default="3", converter=rank_set, validator=check_parsed, repr=as_text
    )
    """The ranks that are laid only then."""
    remembers = True

    def refuse_set(self, rank: Rank | None, naturals: int, wilds: int) -> str | None:
        if rank and wilds and rank in self.ranks:
            return f"{plural(rank).capitalize()} take no wild."
        return None

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        for rank in sorted(self.ranks):
            yield OnlyToGoOut(f"If you lay {plural(rank)}, you must go out in the same turn.", rank)

    def describe(self) -> str:
        if not self.ranks:
            return "Any rank may be laid at any time."
        names = join_words(map(plural, sorted(self.ranks))).capitalize()
        return f"{names} take no wild, and are laid only in the turn in which you go out."


@attrs.frozen
class NoWildDiscards(Rule):
    """A wild is discarded only when nothing else can be done."""

    may_give_way = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        if isinstance(move, Discard) and view.variant.is_wild(move.card):
            return "A wild can be discarded only when there is nothing else to do."
        return None


@attrs.frozen
class BooksToGoOut(Rule):
    """A side needs some books to go out. A book is a set of at least a given size."""

    count: int = attrs.field(default=1, converter=number, validator=Within(1, 15))
    """How many books it needs in all."""
    size: int = attrs.field(default=7, converter=number, validator=Within(3, 100))
    """How many cards make a book."""
    clean: int = attrs.field(default=0, converter=number, validator=_BOOKS, metadata=ADDED_LATER)
    """How many books of naturals alone it needs at least."""
    dirty: int = attrs.field(default=0, converter=number, validator=_BOOKS, metadata=ADDED_LATER)
    """How many books that mix naturals and wilds it needs at least."""
    wild: int = attrs.field(default=0, converter=number, validator=_BOOKS, metadata=ADDED_LATER)
    """How many books of wilds alone it needs at least."""
    rank: Rank | None = attrs.field(
        default=None, converter=one_rank, validator=check_parsed, metadata=ADDED_LATER
    )
    """If given, only books of this rank count. Use the rule again for "and one of sevens"."""

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        yield Books(f"Your side needs {self._books()} to go out.", **attrs.asdict(self))

    def describe(self) -> str:
        kinds = _KINDS_OF_BOOK.items()
        used = [f"a {kind} one has {meaning}" for kind, meaning in kinds if getattr(self, kind)]
        explained = f" {'; '.join(used).capitalize()}." if used else ""
        return f"A side needs {self._books()} to go out.{explained}"

    def _books(self) -> str:
        count = max(self.count, self.clean + self.dirty + self.wild)
        sets = "a set" if count == 1 else f"{number_word(count)} sets"
        cards = f"{number_word(self.size)} {plural(self.rank) if self.rank else ''}".rstrip()
        by_kind = {kind: getattr(self, kind) for kind in _KINDS_OF_BOOK}
        kinds = [f"{number_word(needed)} {kind}" for kind, needed in by_kind.items() if needed]
        return f"{sets} of {cards}" + (f" ({join_words(kinds)})" if kinds else "")


@attrs.frozen
class PartnersInFoot(Rule):
    """Nobody goes out while a partner has yet to pick up the foot."""

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        sentence = "You cannot go out until every partner has picked up the foot."
        yield StayIn(sentence, while_foot=True)


def _never_laid(rank: Rank) -> str:
    return f"{plural(rank).capitalize()} are never laid."
