"""What forbids a move because of what it would leave: two options, and the rules' demands.

`discard_to_go_out` needs a card left to discard, an opening minimum must stay within reach, and so
must every demand. They filter the moves of the basic rules, and cost nothing in a round with none.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from queens._engine import solver
from queens._engine.board import PLAY, Mover
from queens._engine.duties import Duties, duties_of
from queens._engine.effects import preview
from queens._engine.opening import laid_so_far
from queens._engine.rule_calls import Objection
from queens._engine.tableau import Room, shapes_of
from queens._engine.terms import NO_TERMS, RuleDemand, Terms, missing_books
from queens._model.codes import JOKER
from queens._model.moves import Deal, Discard, Draw, Lay, M, Move, TakeOrLay, TakePile, TakeTop
from queens._model.refusals import Fault, Reason
from queens.demands import Books, OpeningWaived

_THREE_NATURALS = Room(meld_wilds=(0,), takes_own_card=False, takes_a_wild=False)


def apply_restrictions(mover: Mover, moves: Iterable[M], terms: Terms | None = None) -> Iterator[M]:
    """The moves after which the turn can be finished. By default the side's own terms hold."""
    duties = duties_of(mover.board, mover.hand, terms)
    if _restricts_nothing(mover, duties):
        return iter(moves)
    if mover.board.phase is PLAY:
        return _lays_and_discards(mover, moves, duties)
    return (m for m in moves if not isinstance(m, TakeOrLay) or _may_take(mover, m, duties))


def is_plainly_allowed(mover: Mover, move: Move) -> bool:
    """Whether a move needs no working out. Most moves of a side that has not opened need none."""
    if type(move) is Discard:
        is_plain = len(mover.hand) > 1 and not mover.tableau.accepts.has_a_set
    elif type(move) is TakeTop:
        is_plain = not mover.rulebook.banks_jokers
    else:
        return type(move) in (Draw, Deal)
    return is_plain and not mover.terms.must_lay_top


def _restricts_nothing(mover: Mover, duties: Duties) -> bool:
    """Whether a discard may surely follow any move. It usually may, once the side has opened."""
    terms, hand = duties.terms, mover.hand
    if duties.points or duties.new_sets or duties.must_lay or duties.must_go_out:
        return False
    # A move plays three cards at most, besides banked jokers. Two more keep the seat in.
    if len(hand) - hand.count(JOKER) < 5:
        return False
    if mover.board.phase is not PLAY:
        if terms.must_lay_top:
            return False
        hand += mover.board.pile[-1:]
    limited = hand.translate(None, terms.unlimited)
    if not limited:
        return True
    # Nor does a limit matter on one or two naturals that have no set, and can start none.
    slots = set(limited.translate(mover.rulebook.to_slots))
    return len(limited) < 3 and all(
        mover.tableau.accepts.rooms[slot] == _THREE_NATURALS for slot in slots
    )


def _lays_and_discards(mover: Mover, moves: Iterable[M], duties: Duties) -> Iterator[M]:
    may_discard = duties.may_end_turn()
    # A side that has yet to begin its opening often cannot, and then no single lay needs checking.
    # That is slow to find out, so it waits for the first lay.
    may_be_hopeless = mover.board.round.has_opening_minimum and not duties.has_a_set
    is_hopeless = False
    verdicts: dict[tuple[int, bytes], bool] = {}
    for move in moves:
        if not isinstance(move, Lay):
            if may_discard:
                yield move
            continue
        if may_be_hopeless:
            is_hopeless = duties.is_hopeless()
            may_be_hopeless = False
        slot, cards = mover.board.placement(move)
        if not is_hopeless and duties.may_lay(cards):
            # Suits make no difference, except to a card that must be laid.
            alike = cards if duties.must_lay else cards.translate(mover.rulebook.equivalents)
            if (slot, alike) not in verdicts:
                verdicts[slot, alike] = duties.after(slot, cards).can_finish()
            if verdicts[slot, alike]:
                yield move


def _may_take(mover: Mover, move: TakeOrLay, duties: Duties) -> bool:
    if not duties.may_lay(_laid_by(mover, move)):
        return False
    return duties_of(*preview(mover.board, mover.hand, move), duties.terms).can_finish()


def _laid_by(mover: Mover, move: Move) -> bytes:
    return mover.board.placement(move)[1] if isinstance(move, Lay | TakePile) else b""


def restriction_fault(mover: Mover, move: Move) -> Fault | None:
    """Why a move that the basic rules allow is forbidden, or None if it is not."""

    def is_allowed(terms: Terms) -> bool:
        return any(apply_restrictions(mover, [move], terms))

    def may_lay(terms: Terms) -> bool:
        return duties_of(board, hand, terms).may_lay(_laid_by(mover, move))

    board, hand, terms = mover.board, mover.hand, mover.terms
    if is_allowed(terms):
        return None
    before = after = duties_of(board, hand, NO_TERMS)
    if isinstance(move, TakeOrLay):
        after = duties_of(*preview(board, hand, move), NO_TERMS)
    if not after.hand and board.must_keep_discard():
        return Fault(Reason.MUST_KEEP_DISCARD)
    if not may_lay(terms):
        rule, demand = _demand_at_fault(terms, may_lay)
        return Objection(rule, demand.sentence).fault()
    relies_on_waiver = terms.waives_opening and not before.can_finish()
    if not (relies_on_waiver or is_allowed(NO_TERMS)):
        return _opening_fault(mover, move, before, after)
    rule, demand = _demand_at_fault(terms, is_allowed)
    turn_goes_on = type(move) is not Discard and bool(after.hand)
    fault = Objection(rule, demand.sentence, ahead=turn_goes_on).fault()
    shapes = shapes_of(mover.rulebook, after.sets)
    if isinstance(demand, Books) and (missing := missing_books(demand, shapes)):
        fault.details["missing"] = missing
    return fault


def outright_objection(mover: Mover, move: Discard | TakeOrLay) -> Objection | None:
    """A demand that bars the move itself. It looks ahead only to a last card, so it is quick."""

    def is_allowed(terms: Terms) -> bool:
        duties = duties_of(mover.board, mover.hand, terms)
        if isinstance(move, Discard):
            return duties.may_end_turn()
        after = duties_of(*preview(mover.board, mover.hand, move), terms)
        return duties.may_lay(_laid_by(mover, move)) and (len(after.hand) > 1 or after.can_finish())

    if not mover.terms.demands or is_allowed(mover.terms):
        return None
    rule, demand = _demand_at_fault(mover.terms, is_allowed)
    return Objection(rule, demand.sentence)


def _demand_at_fault(terms: Terms, is_allowed: Callable[[Terms], bool]) -> RuleDemand:
    """A demand without which a move would be allowed. If several must go, the first of those.

    Those of one rule are tried before any other group, so that the rule at fault is named.
    """
    limits = terms.limits
    trials = [limits[index : index + 1] for index in range(len(limits))]
    by_rule = [tuple(made) for _, made in groupby(limits, key=itemgetter(0))]
    trials += [made for made in by_rule if len(made) > 1]
    trials += [limits[first:] for first in reversed(range(len(limits) - 1))]
    for dropped in trials:
        if is_allowed(terms.without(dropped)):
            return dropped[0]
    return next(made for made in terms.demands if isinstance(made[1], OpeningWaived))


def _opening_fault(mover: Mover, move: Move, before: Duties, after: Duties) -> Fault:
    if type(move) is Discard:
        return Fault(Reason.OPENING_UNFINISHED, points=before.points, sets=before.new_sets)
    by_move = isinstance(move, TakePile) or not before.is_hopeless()
    duties = after if by_move else before
    staying_in = next(duties.goals())
    fewest_left = 1 if mover.board.must_keep_discard() else 0
    more_sets, more_points = solver.best_opening(staying_in._replace(fewest_left=fewest_left))
    sets, points = laid_so_far(mover.rulebook, duties.sets)
    return Fault(
        Reason.OPENING_OUT_OF_REACH,
        points=mover.opening.points,
        sets=mover.opening.sets,
        best_points=points + more_points,
        best_sets=sets + more_sets,
        by_move=by_move,
    )
