"""`Duties`: what the rest of a turn must meet, by the options and by every demand."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from queens._engine import solver
from queens._engine.board import Board
from queens._engine.laying import lays
from queens._engine.opening import laid_so_far
from queens._engine.outcomes import UNLIMITED
from queens._engine.rulebook import SLOTS, Rulebook
from queens._engine.solver import Goal
from queens._engine.tableau import add_to_set, shapes_of, tableau_with
from queens._engine.terms import Quota, Terms
from queens._model.codes import JOKER, SINGLE, encode, holds, without
from queens._model.history import Played
from queens._model.moves import Discard, Lay, TakePile
from queens.demands import StayIn

_ALWAYS = StayIn("You may not go out.")


class Duties(NamedTuple):
    """The mover's cards after the draw, and what it still has to do with them.

    An empty hand counts as the end of the turn even if a foot follows, as nobody knows what that
    holds.
    """

    board: Board  # as it was before any lays that are only imagined
    rulebook: Rulebook
    terms: Terms
    hand: bytes
    sets: tuple[bytes, ...]
    has_a_set: bool
    # What the side has still to lay for its opening.
    points: int
    new_sets: int
    may_waive: bool  # Whether going out would excuse those points.
    waiting: bytes  # The cards that may not be laid until the side has opened.
    must_lay: bytes  # The card that was taken alone, until it is laid.
    must_go_out: bool

    @property
    def has_foot(self) -> bool:
        return self.board.foot_sizes[self.board.to_move] > 0

    def may_lay(self, cards: bytes) -> bool:
        """Whether these cards of the hand may be laid next, whatever follows."""
        if cards.translate(None, self.terms.never_laid) != cards:
            return False
        return not self.waiting or holds(without(self.hand, self.waiting), cards)

    def after(self, slot: int, cards: bytes) -> "Duties":
        """The duties once these cards of the hand are laid."""
        rulebook, laid = self.rulebook, len(self.sets[slot])
        starts_a_set = laid < 3 <= laid + len(cards)
        points = max(0, self.points - rulebook.value(cards)) if self.points else 0
        new_sets = max(0, self.new_sets - 1) if starts_a_set else self.new_sets
        return Duties(
            self.board,
            rulebook,
            self.terms,
            without(self.hand, cards),
            add_to_set(rulebook, self.sets, slot, cards),
            self.has_a_set or starts_a_set,
            points,
            new_sets,
            self.may_waive,
            self.waiting if points or new_sets else b"",
            without(self.must_lay, cards),
            self.must_go_out or cards.translate(None, self.terms.only_to_go_out) != cards,
        )

    def may_end_turn(self) -> bool:
        """Whether the turn may end with no more lays: by a discard, or with the hand empty."""
        if self.must_lay:
            return False
        if not self.hand and self.board.must_keep_discard():
            return False
        if len(self.hand) > 1 or self.has_foot:
            is_short = self.has_a_set and (self.points or self.new_sets)
            return not (is_short or self.must_go_out)
        if self.has_a_set and (self.new_sets or (self.points and not self.may_waive)):
            return False
        shapes = shapes_of(self.rulebook, self.sets) if self.terms.quotas else ()
        has_books = all(quota.met_by(shapes) >= quota.needed for quota in self.terms.quotas)
        return has_books and not self._must_stay_in()

    def can_finish(self) -> bool:
        """Whether some lays, or none, let the turn end."""
        if self.may_end_turn():
            return True
        if self._first_set_is_special():
            return self.plan() is not None
        return not self.is_hopeless()

    def is_hopeless(self) -> bool:
        """Whether no lay at all can be followed by the end of the turn."""
        return not any(map(solver.is_possible, self.goals()))

    def can_empty_hand(self) -> bool:
        """Whether the turn can go out, or reach the foot."""
        if len(self.hand) <= 1 and self.may_end_turn():
            return True
        if self._first_set_is_special():
            return self.plan(empties_hand=True) is not None
        return any(map(solver.is_possible, self.goals(empties_hand=True)))

    def can_stay_in(self) -> bool:
        """Whether the turn can be finished without going out."""
        return self._replace(terms=self.terms._replace(stay_in=(_ALWAYS,))).can_finish()

    def plan(
        self, first: bytes = b"", onto: Collection[int] = SLOTS, *, empties_hand: bool = False
    ) -> list[Lay] | None:
        """The best lays that let the turn end, or None. The arguments are as for `goals`."""
        plans = map(solver.best_lays, self.goals(first, onto, empties_hand=empties_hand))
        plan = next((plan for plan in plans if plan is not None), None)
        if plan is None or not self._first_set_is_special():
            return plan
        accepts = tableau_with(self.rulebook, self.sets).accepts
        for lay in lays(self.rulebook, accepts, first or self.hand):
            slot, cards = self.board.placement(lay)
            if self.may_lay(cards) and slot in onto:
                left = without(first, cards)
                rest = self.after(slot, cards).plan(left, onto, empties_hand=empties_hand)
                if rest is not None:
                    return [lay, *rest]
        return None

    def goals(
        self, first: bytes = b"", onto: Collection[int] = SLOTS, *, empties_hand: bool = False
    ) -> Iterator[Goal]:
        """The two ways to finish the turn, for the solver: staying in, and going out.

        Args:
            first: Cards that must all be laid before any other.
            onto: The slots that those cards may go to.
            empties_hand: Whether the turn must go out, or reach the foot.
        """
        terms, has_foot = self.terms, self.has_foot
        if not self.must_go_out and (has_foot or not empties_hand):
            usable = self.hand.translate(None, terms.never_laid + terms.only_to_go_out)
            if holds(usable, first) and holds(usable, self.must_lay):
                fewest_left = 0 if has_foot else 2  # One to discard, and one to stay in with.
                most_left = 1 if empties_hand else UNLIMITED
                yield self._goal(usable, first, onto, self.points, (), fewest_left, most_left)
        if not (has_foot or self._must_stay_in()):
            usable = self.hand.translate(None, terms.never_laid)
            if holds(usable, first) and holds(usable, self.must_lay):
                fewest_left = 1 if self.board.must_keep_discard() else 0
                points = 0 if self.may_waive else self.points
                yield self._goal(usable, first, onto, points, terms.quotas, fewest_left, 1)

    def _goal(
        self,
        usable: bytes,
        first: bytes,
        onto: Collection[int],
        points: int,
        quotas: tuple[Quota, ...],
        fewest_left: int,
        most_left: int,
    ) -> Goal:
        """The stages are `first`, then the rest of the opening, and then the cards that waited."""
        own = without(usable, self.waiting)
        must = first + without(self.must_lay, first)
        stages = [(first, first)] if first else []
        if late := without(first, own):  # The side must open before it lays these.
            stages.insert(0, (without(first, late), b""))
        bound_stages = 0 if onto is SLOTS else len(stages)
        if not late and (not first or self.points or self.new_sets or must != first):
            stages.append((own, must))
        opening_stage = 0 if late else len(stages) - 1
        if most_left < UNLIMITED and stages[-1][0] != usable:
            stages.append((usable, must))
        # Banked jokers may be laid off with no set, and such a table asks for no opening.
        new_sets = 0 if self.rulebook.banks_jokers else self.new_sets
        return Goal(
            self.rulebook,
            self.sets,
            len(self.hand),
            tuple(stages),
            opening_stage,
            points,
            new_sets,
            quotas,
            fewest_left,
            most_left,
            bound_stages,
            onto,
        )

    def _must_stay_in(self) -> bool:
        side = self.rulebook.side_of[self.board.to_move]
        return any(self.board.binds(demand, side) for demand in self.terms.stay_in)

    def _first_set_is_special(self) -> bool:
        """The solver takes it that the side has a set, so a natural opening is tried lay by lay."""
        return self.rulebook.variant.natural_opening and not self.has_a_set


def duties_of(board: Board, hand: bytes, terms: Terms | None = None) -> Duties:
    """The duties of the seat to move, once it has drawn. By default its side's terms hold."""
    round = board.round
    rulebook = round.rulebook
    side = rulebook.side_of[board.to_move]
    terms = terms or round.terms[side]
    tableau, needed = board.tableaus[side], round.openings[side]
    laid_sets, laid_points = laid_so_far(rulebook, tableau.sets)
    points, new_sets = max(0, needed.points - laid_points), needed.sets - laid_sets
    may_waive = terms.waives_opening
    waiting = must_lay = b""
    must_go_out = False
    # Once a side has opened, the turn's moves seldom matter, and reading them takes time.
    may_matter = points or new_sets or board.taken is not None or terms.only_to_go_out
    if may_matter and board.history is not None and terms.demands:
        laid, take = _this_turn(board)
        may_waive = may_waive and not take and board.taken is None
        if take and terms.pile_waits and (points or new_sets):
            waiting = encode(take.took)
        is_banked = board.taken == JOKER and rulebook.banks_jokers
        if terms.must_lay_top and board.taken is not None and board.taken in hand and not is_banked:
            must_lay = without(SINGLE[board.taken], laid)
        must_go_out = laid.translate(None, terms.only_to_go_out) != laid
    return Duties(
        board,
        rulebook,
        terms,
        hand,
        tableau.sets,
        tableau.accepts.has_a_set,
        points,
        new_sets,
        may_waive,
        waiting,
        must_lay,
        must_go_out,
    )


def _this_turn(board: Board) -> tuple[bytes, Played | None]:
    """The cards that the mover has laid in this turn, and its move if it took the pile."""
    laid, history = b"", reversed(board.history or ())
    for played in history:
        if played.turn != board.turns_played or played.seat != board.to_move:
            break
        if isinstance(played.move, Lay):
            laid += board.placement(played.move)[1]
        elif isinstance(played.move, TakePile):
            top = _top_card_taken(board, played.move, next(history, None))
            return laid + played.move._codes + top, played
    return laid, None


def _top_card_taken(board: Board, take: TakePile, before: Played | None) -> bytes:
    """The card that was on top of the pile. If the history does not show it, each that may be."""
    if before and before.turn == board.turns_played - 1 and isinstance(before.move, Discard):
        return encode([before.move.card])
    rulebook, on_table = board.round.rulebook, b"".join(board.tableau_of(board.to_move).sets)
    # With a pair, a natural on top is of the pair's rank, so only a wild would be news.
    return rulebook.wilds_in(on_table) if take.cards else rulebook.naturals_in(on_table)
