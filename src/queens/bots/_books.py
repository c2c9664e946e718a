"""Books: the long sets that house rules pay for with `score_set`, or demand for going out."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from queens._engine.rulebook import SLOTS, WILD_SET, Rulebook
from queens._engine.scoring import set_points
from queens._engine.tableau import Shape, set_fault, shapes_of
from queens._engine.terms import books_lacking
from queens._engine.turn import Turn
from queens._model.codes import RANKS
from queens._model.sets import BookKind
from queens.bots._bot import deck_facts
from queens.bots._plans import Plan, lay_mixed_set, lay_wilds_onto
from queens.demands import Books

CLEAN, DIRTY, WILD = BookKind
_LONGEST_BOOK = 16  # Longer sets are too rare to play for.
ANY = None  # In what a side needs: a book of any kind will do.


class Needed(NamedTuple):
    """The books that a side lacks for one demand."""

    size: int
    by_kind: Counter[BookKind | None]
    slot: int | None = None  # The only slot that counts, if there is one.


class Paid(NamedTuple):
    """The size at which a set of one rank first earns more, and how much more."""

    size: int = 0
    clean: int = 0
    dirty: int = 0


def books_needed(turn: Turn, side: int) -> tuple[Needed, ...]:
    """For each demand that a side has yet to meet, what it lacks."""
    if not (demands := turn.board.round.terms[side].books):
        return ()
    shortest = min([books.size for books in demands])
    shapes = shapes_of(turn.rulebook, turn.board.tableaus[side].sets)
    return _books_needed(demands, tuple([shape for shape in shapes if shape.size >= shortest]))


@lru_cache(maxsize=256)
def _books_needed(demands: tuple[Books, ...], shapes: tuple[Shape, ...]) -> tuple[Needed, ...]:
    return tuple(
        Needed(books.size, lacking, RANKS.index(books.rank) if books.rank else None)
        for books in demands
        if (lacking := books_lacking(books, shapes))
    )


def count_needed(turn: Turn, side: int) -> int:
    """The fewest books that a side has still to make before it may go out."""
    return max([needed.by_kind.total() for needed in books_needed(turn, side)], default=0)


def books_matter(turn: Turn) -> bool:
    """Whether the rules demand books, or pay for them."""
    return bool(turn.terms.quotas) or set(_paid(turn.rulebook)) != {Paid()}


def slots_for_books(turn: Turn) -> list[int]:
    """The slots of the sets that are likeliest to become the books that the side lacks."""
    return [
        slot
        for needed in books_needed(turn, turn.side)
        for slot in _unfinished(turn, needed)[: needed.by_kind.total()]
    ]


def worth_towards_book(turn: Turn, slot: int, laid: int) -> float:
    """What one more card on a set of `laid` cards is worth, of the points that a book earns.

    The nearer the set is to a book, the likelier it is to become one.
    """
    size, clean, dirty = _paid(turn.rulebook)[slot]
    return (dirty or clean) / (size - laid + 1) if laid < size else 0


@lru_cache(maxsize=64)
def _paid(rulebook: Rulebook) -> tuple[Paid, ...]:
    """By slot. A book of the wild set is given as clean."""

    def gain(slot: int, naturals: int, wilds: int) -> int:
        smallest = Shape(slot, 0, 3) if slot == WILD_SET else Shape(slot, 3, 0)
        is_in_deck = naturals <= rulebook.deck.translate(rulebook.to_slots).count(slot)
        if not is_in_deck or set_fault(rulebook, slot, naturals, wilds):
            return 0
        points = set_points(rulebook, Shape(slot, naturals, wilds))
        return max(0, points - set_points(rulebook, smallest))

    def paid(slot: int) -> Paid:
        for size in range(4, _LONGEST_BOOK + 1):
            if slot == WILD_SET:
                clean, dirty = gain(slot, 0, size), 0
            else:
                clean = gain(slot, size, 0)
                dirty = max(gain(slot, size - wilds, wilds) for wilds in range(1, size))
            if clean or dirty:
                return Paid(size, clean, dirty)
        return Paid()

    return tuple(paid(slot) if rulebook.score_set_rules else Paid() for slot in SLOTS)


def build_books(plan: Plan, *, is_last_chance: bool) -> tuple[Plan, bool]:
    """Spend wilds on books. Also return whether the other wilds are to be saved for more."""
    turn = plan.turn
    if not (turn.rulebook.variant.rules and books_matter(turn)):
        return plan, False
    # A demand for one rank leaves no choice of set, so it comes first.
    demanded = sorted(books_needed(turn, turn.side), key=lambda needed: needed.slot is None)
    if not (plan.wilds and turn.has_opened):
        return plan, bool(demanded)
    for needed in demanded or [Needed(0, Counter())]:
        plan = _build(plan, needed, is_last_chance)
    return plan, bool(books_needed(plan.turn, turn.side))


def _build(plan: Plan, needed: Needed, is_last_chance: bool) -> Plan:
    """Spend wilds on the books that one demand needs, and on others that are paid for."""
    turn, rulebook, paid = plan.turn, plan.turn.rulebook, _paid(plan.turn.rulebook)
    sets, lacking, slots = turn.tableau.sets, needed.by_kind, _unfinished(turn, needed)
    sizes = [needed.size or one.size for one in paid]
    clean = [slot for slot in slots if not rulebook.wilds_in(sets[slot])]
    slots = [slot for slot in slots if slot not in clean[: lacking[CLEAN]]]

    # A set that is nearly a book gets its wild now, or naturals would finish it clean.
    for slot in slots[: lacking[DIRTY]]:
        if slot in clean and len(sets[slot]) >= needed.size - 2:
            plan = lay_wilds_onto(plan, slot, 1)

    size = sizes[WILD_SET]
    is_best_paid = paid[WILD_SET].clean > 2 * max(one.dirty for one in paid)
    if lacking[WILD] or (is_best_paid and 0 < len(sets[WILD_SET]) < size):
        plan = _build_wild_book(plan, size)
        if lacking[WILD] and _wild_books(plan.turn, size) == _wild_books(turn, size):
            return _finish_books(plan, slots, sizes) if is_last_chance else plan

    def is_worth_wilds(slot: int) -> bool:
        # A clean set is left to grow into a better-paid book, unless time is running out.
        can_wait = slot in clean and paid[slot].clean > paid[slot].dirty and not is_last_chance
        is_left_clean = can_wait and _may_finish_clean(turn, slot, sizes[slot])
        return paid[slot].dirty > 0 and not is_left_clean

    wanted = lacking[DIRTY] + lacking[ANY]
    slots = slots[:wanted] + [slot for slot in slots[wanted:] if is_worth_wilds(slot)]
    # If these books earn nothing, wilds wait for naturals until they can finish them all.
    missing = sum(sizes[slot] - len(plan.turn.tableau.sets[slot]) for slot in slots)
    is_paid = any(paid[slot].dirty for slot in slots)
    if is_paid or is_last_chance or missing <= len(plan.wilds):
        return _finish_books(plan, slots, sizes)
    return plan


def _finish_books(plan: Plan, slots: Iterable[int], sizes: list[int]) -> Plan:
    """Make a book of each of these sets for which there are enough wilds, in order."""
    for slot in slots:
        laid = len(plan.turn.tableau.sets[slot])
        if laid and 0 < (missing := sizes[slot] - laid) <= len(plan.wilds):
            finished = lay_wilds_onto(plan, slot, missing)
            if len(finished.moves) == len(plan.moves) + missing:
                plan = finished
    return plan


def _build_wild_book(plan: Plan, size: int) -> Plan:
    if not plan.turn.tableau.sets[WILD_SET]:
        plan = lay_mixed_set(plan, b"")
    laid = len(plan.turn.tableau.sets[WILD_SET])
    return lay_wilds_onto(plan, WILD_SET, size - laid) if laid else plan


def _wild_books(turn: Turn, size: int) -> int:
    shapes = shapes_of(turn.rulebook, turn.tableau.sets)
    return len([shape for shape in shapes if shape.slot == WILD_SET and shape.size >= size])


def _unfinished(turn: Turn, needed: Needed) -> list[int]:
    """The slots of the side's sets of naturals that are short of a book, the longest first."""
    sets, paid = turn.tableau.sets, _paid(turn.rulebook)
    slots = [slot for slot in range(WILD_SET) if needed.slot in (None, slot)]
    slots = [slot for slot in slots if 3 <= len(sets[slot]) < (needed.size or paid[slot].size)]
    return sorted(slots, key=lambda slot: (-len(sets[slot]), -_unseen(turn, slot)))


def _unseen(turn: Turn, slot: int) -> int:
    """How many cards of a slot are not face up."""
    face_up = turn.board.face_up().translate(turn.rulebook.to_slots)
    return deck_facts(turn.rulebook).card_count[slot] - face_up.count(slot)


def _may_finish_clean(turn: Turn, slot: int, size: int) -> bool:
    """Whether the side can expect its share of the cards of a rank to be enough."""
    return _unseen(turn, slot) >= turn.rulebook.side_count * (size - len(turn.tableau.sets[slot]))
