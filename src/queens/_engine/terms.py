"""`Terms`: all that house rules demand of one side in one round, merged for the engine."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from queens._engine.rule_calls import Objection
from queens._engine.rulebook import WILD_SET
from queens._engine.tableau import Shape
from queens._model.cards import CARDS, Rank, plural
from queens._model.codes import all_but, encode
from queens._model.refusals import Fault
from queens._model.sets import BookKind
from queens._model.text import join_words, number_word
from queens._variant.rule import Rule
from queens.demands import (
    Books,
    Demand,
    LayTopCard,
    NeverLaid,
    OnlyToGoOut,
    OpeningWaived,
    PileWaits,
    StayIn,
)

_USUAL_BOOK = 7

D = TypeVar("D", bound=Demand)
RuleDemand: TypeAlias = tuple[Rule, Demand]  # A demand, with the rule that makes it.


def kind_of(shape: Shape) -> BookKind:
    """The kind of book that a set is, if it is long enough."""
    if shape.slot == WILD_SET:
        return BookKind.WILD
    return BookKind.DIRTY if shape.wilds else BookKind.CLEAN


def always_keeps_in(demand: Demand) -> bool:
    """Whether a demand bars going out in any turn, whatever the feet."""
    return isinstance(demand, StayIn) and demand.before_turn is None and not demand.while_foot


class Quota(NamedTuple):
    """How many books of one description a side needs to go out."""

    needed: int
    size: int
    kind: BookKind | None  # None stands for any kind, or below for any slot.
    slot: int | None

    def met_by(self, shapes: Iterable[Shape]) -> int:
        """How many of these sets count."""
        books = [shape for shape in shapes if shape.naturals + shape.wilds >= self.size]
        in_slot = [book for book in books if self.slot in (None, book.slot)]
        return len([book for book in in_slot if self.kind in (None, kind_of(book))])


def quotas_of(books: Books) -> list[Quota]:
    slot = books.rank._place if books.rank else None
    by_kind = {BookKind.CLEAN: books.clean, BookKind.DIRTY: books.dirty, BookKind.WILD: books.wild}
    quotas = [Quota(needed, books.size, kind, slot) for kind, needed in by_kind.items() if needed]
    if books.count > sum(by_kind.values()):
        quotas.append(Quota(books.count, books.size, None, slot))
    return quotas


def books_lacking(books: Books, shapes: Sequence[Shape]) -> Counter[BookKind | None]:
    """By kind, how many more books a side with these sets needs. None stands for any kind."""
    lacking = +Counter({one.kind: one.needed - one.met_by(shapes) for one in quotas_of(books)})
    of_any_kind = lacking.pop(None, 0)
    # The books that are lacking of one kind will count towards the total too.
    return lacking + Counter({None: of_any_kind - lacking.total()})


def missing_books(books: Books, shapes: Sequence[Shape]) -> str:
    """In words, the books that a side with these sets lacks for one demand. It may be empty."""
    lacking = books_lacking(books, shapes)
    other = "other " if len(lacking) > 1 else ""
    parts = []
    for kind, count in lacking.items():
        which = f"{kind} " if kind else other
        parts.append(f"{number_word(count)} {which}{'book' if count == 1 else 'books'}")
    size = "" if books.size == _USUAL_BOOK else number_word(books.size)
    cards = f"{size} {plural(books.rank) if books.rank else 'cards'}".strip()
    return join_words(parts) + (f" of {cards}" if parts and (size or books.rank) else "")


def fewest_books(quotas: Iterable[Quota], shapes: Sequence[Shape]) -> int:
    """How many more books meet all the quotas. Each book has one kind, and one slot."""
    lacking: Counter[tuple[BookKind | None, int | None]] = Counter()
    for quota in quotas:
        slot = WILD_SET if quota.kind is BookKind.WILD else quota.slot
        more = quota.needed - quota.met_by(shapes)
        lacking[quota.kind, slot] = max(lacking[quota.kind, slot], more)
    kinds = {kind for kind, _ in lacking if kind}
    slots = {slot for _, slot in lacking if slot is not None}
    by_kind = [max(lacking[kind, None], sum(lacking[kind, s] for s in slots)) for kind in kinds]
    by_slot = [max(lacking[None, slot], sum(lacking[k, slot] for k in kinds)) for slot in slots]
    return max(lacking[None, None], sum(by_kind), sum(by_slot))


class Terms(NamedTuple):
    """The demands, and each kind of them merged."""

    demands: tuple[RuleDemand, ...]
    limits: tuple[RuleDemand, ...]  # Those that can bar a move. A waiver only allows more.
    books: tuple[Books, ...]
    quotas: tuple[Quota, ...]
    stay_in: tuple[StayIn, ...]
    never_laid: bytes
    only_to_go_out: bytes
    unlimited: bytes  # The cards that are in neither of those.
    pile_waits: bool
    must_lay_top: bool
    waives_opening: bool

    def fault_of_rank(self, rank: Rank) -> Fault | None:
        """The refusal to lay a card of this rank, if none is ever laid."""
        return self.fault_of(lambda demand: isinstance(demand, NeverLaid) and demand.rank is rank)

    def fault_of(self, is_broken: Callable[[Demand], bool]) -> Fault | None:
        for rule, demand in self.demands:
            if is_broken(demand):
                return Objection(rule, demand.sentence).fault()
        return None

    def without(self, dropped: Sequence[RuleDemand]) -> "Terms":
        kept = [made for made in self.demands if made not in dropped]
        return terms_of(kept) if kept else NO_TERMS


def terms_of(demands: Iterable[RuleDemand]) -> Terms:
    demands = tuple(demands)

    def each(kind: type[D]) -> list[D]:
        return [demand for _, demand in demands if isinstance(demand, kind)]

    def cards_of(kind: type[NeverLaid | OnlyToGoOut]) -> bytes:
        ranks = {demand.rank for demand in each(kind)}
        return encode(card for card in CARDS if card.rank in ranks)

    never_laid, only_to_go_out = cards_of(NeverLaid), cards_of(OnlyToGoOut)
    return Terms(
        demands=demands,
        limits=tuple(made for made in demands if not isinstance(made[1], OpeningWaived)),
        books=tuple(each(Books)),
        quotas=tuple(quota for books in each(Books) for quota in quotas_of(books)),
        stay_in=tuple(each(StayIn)),
        never_laid=never_laid,
        only_to_go_out=only_to_go_out,
        unlimited=all_but(never_laid + only_to_go_out),
        pile_waits=bool(each(PileWaits)),
        must_lay_top=bool(each(LayTopCard)),
        waives_opening=bool(each(OpeningWaived)),
    )


NO_TERMS = terms_of(())
