"""Rules of scoring and winning."""

from collections import Counter
from collections.abc import Iterator

import attrs

from queens import Card, JokerRule, LayOff, Meld, Move, Rank, RoundEnd, RoundStart, Rule, TakePile
from queens._model.cards import plural
from queens._model.text import counted, join_words, number_word
from queens.demands import Demand, OpeningWaived
from queens.rules._fields import (
    ADDED_LATER,
    Within,
    as_text,
    card_set,
    check_flag,
    check_parsed,
    number,
    one_rank,
)

_POINTS = Within(0, 10_000)


@attrs.frozen
class BookBonus(Rule):
    """Points for each book. A book is a set of at least a given size."""

    size: int = attrs.field(default=7, converter=number, validator=Within(3, 100))
    """How many cards make a book."""
    clean: int = attrs.field(default=500, converter=number, validator=_POINTS)
    """The points for a book of naturals alone."""
    dirty: int = attrs.field(default=300, converter=number, validator=_POINTS)
    """The points for a book that mixes naturals and wilds."""
    wild: int | None = attrs.field(
        default=None,
        converter=attrs.converters.optional(number),
        validator=Within(0, 10_000, or_none=True),
        metadata=ADDED_LATER,
    )
    """The points for a book of wilds alone; by default the same as `clean`."""
    rank: Rank | None = attrs.field(
        default=None, converter=one_rank, validator=check_parsed, metadata=ADDED_LATER
    )
    """If given, only books of this rank count. They also earn what another such rule gives."""

    def score_set(self, rank: Rank | None, naturals: int, wilds: int) -> int:
        if naturals + wilds < self.size or self.rank not in (None, rank):
            return 0
        if rank is None:
            return self.clean if self.wild is None else self.wild
        return self.dirty if wilds else self.clean

    def describe(self) -> str:
        cards = f"{number_word(self.size)} or more {plural(self.rank) if self.rank else ''}"
        wild = "" if self.wild is None or self.rank else f" One of only wilds earns {self.wild:,}."
        return (
            f"Each set of {cards.rstrip()} earns {counted(self.clean, 'point')}, "
            f"or {self.dirty:,} if it mixes natural cards and wilds.{wild}"
        )


@attrs.frozen
class ConcealedBonus(Rule):
    """Points for going out in the turn in which the side first lays a card.

    Banked jokers do not spoil it. On a score pad, enter the round with ``concealed=True``.
    """

    points: int = attrs.field(default=100, converter=number, validator=_POINTS)
    """What it earns."""
    by_player: bool = attrs.field(default=False, validator=check_flag, metadata=ADDED_LATER)
    """Whether a partner may have laid, if the player has not, and adds to no earlier set."""
    book: int = attrs.field(
        default=0, converter=number, validator=Within(0, 100), metadata=ADDED_LATER
    )
    """The size of a set that must be among those laid; 0 for any."""
    waives_opening: bool = attrs.field(default=False, validator=check_flag, metadata=ADDED_LATER)
    """Whether a seat that drew from the stock needs no points to open, if it goes out in the turn
    in which its side first lays."""
    remembers = True

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        if self.waives_opening:
            yield OpeningWaived("You have too few points to open, so you must go out in this turn.")

    def score(self, end: RoundEnd, side: int) -> int:
        if not _went_out(end, side):
            return 0
        if not end.history:
            has_book = any(len(laid.cards) >= self.book for laid in end.sets[side])
            return self.points if end.concealed and has_book else 0
        last_turn, close_at = end.history[-1].turn, end.variant.close_sets_at
        own = [played for played in end.history if played.seat == end.went_out]
        laid = _count_by_set(end, [played.move for played in own if played.turn == last_turn])
        before = Counter[Rank | None]()  # The side's cards on the table when that turn began.
        for one in end.sets[side]:
            before[one.rank] += len(one.cards)
        before -= laid
        if end.variant.jokers is JokerRule.BANKED:
            del laid[Rank.JOKER], before[Rank.JOKER]
        if self.by_player and end.variant.teams:
            has_laid = any(_from_the_hand(played.move) for played in own if played.turn < last_turn)
            laid_off_top = any(played.move == TakePile() for played in own)
            # Earlier cards of a rank do not matter if they all lie in closed sets.
            in_open_sets = [before[rank] % close_at if close_at else before[rank] for rank in laid]
            is_concealed = not (has_laid or laid_off_top or any(in_open_sets))
        else:
            is_concealed = not before
        has_book = any(min(count, close_at or count) >= self.book for count in laid.values())
        return self.points if is_concealed and has_book else 0

    def describe(self) -> str:
        who = "you first lay" if self.by_player else "your side first lays"
        conditions = ["you add to no set of an earlier turn"] if self.by_player else []
        conditions += [f"you lay a set of {number_word(self.book)}"] if self.book else []
        waiver = (
            " If you draw from the stock, and go out in the turn in which your side first lays, "
            "you need no points to open."
        )
        return (
            f"Going out in the turn in which {who} a card earns {counted(self.points, 'point')}"
            f" more{f', if {join_words(conditions)}' if conditions else ''}."
            f"{waiver if self.waives_opening else ''}"
        )


@attrs.frozen
class AsideBonus(Rule):
    """Points for laying aside every one of `aside_cards`, and a penalty for not opening."""

    all: int = attrs.field(default=400, converter=number, validator=_POINTS)
    """The points for having them all, on top of their values."""
    against_unopened: bool = attrs.field(default=True, validator=check_flag)
    """Whether those points and the cards' values count against a side that has not opened."""

    def score(self, end: RoundEnd, side: int) -> int:
        variant, aside = end.variant, end.aside[side]
        in_deck = variant.decks * sum(
            1 if card.suit else variant.jokers_per_deck for card in variant.aside_cards
        )
        bonus = self.all if aside and len(aside) == in_deck else 0
        if self.against_unopened and not any(len(laid.cards) >= 3 for laid in end.sets[side]):
            return -bonus - 2 * sum(map(variant.value, aside))  # Their values have been added once.
        return bonus

    def describe(self) -> str:
        against = " These points, and the cards' values, count against a side that has not opened."
        return (
            f"A side that has all the cards to lay aside earns {counted(self.all, 'point')} more."
            f"{against if self.against_unopened else ''}"
        )


@attrs.frozen
class HeldPenalty(Rule):
    """A side that is charged for its hands loses more for each of these cards in them."""

    cards: frozenset[Card] = attrs.field(
        default="3D 3H", converter=card_set, validator=check_parsed, repr=as_text
    )
    """The cards that cost more."""
    points: int = attrs.field(default=100, converter=number, validator=_POINTS)
    """How much more each costs."""

    def score(self, end: RoundEnd, side: int) -> int:
        if _went_out(end, side) and not end.variant.charge_partners:
            return 0
        hands = end.hands[side :: end.variant.side_count]
        return -self.points * sum(card in self.cards for hand in hands for card in hand)

    def describe(self) -> str:
        if not self.cards:
            return "No card costs more for being held."
        cards = join_words(sorted(self.cards), "or")
        return (
            f"Each {cards} that is charged to a side costs it {counted(self.points, 'point')} more."
        )


@attrs.frozen
class WinBy(Rule):
    """Reaching the target wins only with a clear lead."""

    margin: int = attrs.field(default=100, converter=number, validator=Within(1, 10**6))
    """The least lead that wins."""

    def winners(self, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
        lines = zip(end.scores, end.result.sides, strict=True)
        *_, second, first = sorted(score + line.total for score, line in lines)
        return usual if first - second >= self.margin else ()

    def describe(self) -> str:
        lead = counted(self.margin, "point")
        return f"A side that reaches the target wins only with a lead of {lead}."


def _went_out(end: RoundEnd, side: int) -> bool:
    return end.went_out is not None and end.variant.side_of(end.went_out) == side


def _count_by_set(end: RoundEnd, moves: list[Move]) -> Counter[Rank | None]:
    """How many cards the moves laid on the set of each rank. None stands for the wild set.

    A top card that was laid off alone is left out, as the move does not name its rank.
    """
    counts = Counter[Rank | None]()
    for move in filter(_from_the_hand, moves):
        cards = _from_the_hand(move)
        naturals = (card.rank for card in cards if not end.variant.is_wild(card))
        rank = next(naturals, move.onto if isinstance(move, LayOff) else None)
        counts[rank] += 3 if isinstance(move, TakePile) else len(cards)  # A pair, and the top card.
    return counts


def _from_the_hand(move: Move) -> tuple[Card, ...]:
    if isinstance(move, LayOff):
        return (move.card,)
    return move.cards if isinstance(move, Meld | TakePile) else ()
