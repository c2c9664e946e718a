"""Where each side stands: with the pile, with its books, and towards going out. All is public."""

from typing import TYPE_CHECKING

from queens._engine import rule_calls
from queens._engine.board import DRAW, Board, Mover, Round
from queens._engine.drawing import take_top_fault
from queens._engine.pile import needs_pair_fault, pile_stopped_fault, pile_ways
from queens._engine.rulebook import WILD_SET, Rulebook
from queens._engine.scoring import set_points
from queens._engine.tableau import Shape, card_sets, room_in, shape_of, shapes_of
from queens._engine.terms import fewest_books, kind_of, missing_books
from queens._model.errors import RuleError
from queens._model.moves import Take
from queens._model.refusals import Fault, Reason
from queens._model.sets import BookKind, CardSet
from queens._model.standing import PileStatus, ToGoOut
from queens._model.text import one_line
from queens.demands import LayTopCard

if TYPE_CHECKING:
    from queens import PlayerView


def rules_give_answers(round: Round) -> bool:
    """Whether house rules bear on the answers here, which are then worth showing and saving."""
    rulebook = round.rulebook
    if rulebook.refuse_take_rules or rulebook.score_set_rules or rulebook.refuse_out_rules:
        return True
    return any(terms.books or terms.stay_in for terms in round.terms)


def pile_status(board: Board, side: int, spectator: "PlayerView") -> PileStatus:
    if not board.in_play:
        return PileStatus(frozenset(), False, "The round is over.")
    mover = Mover(_at_next_draw(board, side), b"", spectator.hand_sizes, spectator.stock_size)
    top_fault = take_top_fault(mover) or _top_barred_fault(mover, spectator)
    ways = pile_ways(mover, spectator)
    left = {way for way, fault in (ways | {Take.TOP: top_fault}).items() if not fault}
    stopped = pile_stopped_fault(mover, ways)
    is_barred = any(one and one.reason is Reason.HOUSE_RULE for one in (top_fault, *ways.values()))
    faults = [stopped or needs_pair_fault(mover, ways)] if mover.rulebook.has_take_pile else []
    if top_fault and (top_fault.reason is Reason.HOUSE_RULE or not faults):
        faults.append(top_fault)
    sentences = [str(fault.error(None)) for fault in faults]
    if not top_fault:
        sentences.append("The top card may be taken alone.")
    text = " ".join(dict.fromkeys(sentences))
    return PileStatus(frozenset(left), is_barred and Take.NATURAL_PAIR in left, text)


def _at_next_draw(board: Board, side: int) -> Board:
    """The board at the side's next draw, if the pile stays as it is."""
    first = 0 if board.phase is DRAW else 1
    wait = first + (side - board.to_move - first) % board.round.rulebook.side_count
    seat = (board.to_move + wait) % len(board.known)
    return board._replace(to_move=seat, turns_played=board.turns_played + wait)


def _top_barred_fault(mover: Mover, spectator: "PlayerView") -> Fault | None:
    """A house rule's refusal of `TakeTop`, whatever the hand holds."""
    rulebook, terms, top = mover.rulebook, mover.terms, mover.board.pile[-1]
    rules, slot = rulebook.refuse_take_rules, rulebook.slot_of[top]
    if objection := rule_calls.first_objection(
        rules, "refuse_take", spectator, mover.side, Take.TOP
    ):
        return objection.fault()
    room = room_in(rulebook, shape_of(rulebook, slot, mover.tableau.sets[slot]), True)
    has_room = slot == WILD_SET or room.meld_wilds or room.takes_own_card
    if has_room and top not in terms.never_laid:
        return None
    return terms.fault_of(lambda demand: isinstance(demand, LayTopCard))


def to_go_out(board: Board, side: int) -> ToGoOut | None:
    rulebook, terms, sets = board.round.rulebook, board.round.terms[side], board.tableaus[side].sets
    shapes = shapes_of(rulebook, sets)
    missing = dict.fromkeys(filter(None, [missing_books(books, shapes) for books in terms.books]))
    sentences = [f"Going out still takes {', and '.join(missing)}."] if missing else []
    sentences += [demand.sentence for demand in terms.stay_in if board.binds(demand, side)]
    for rule in rulebook.refuse_out_rules:
        try:
            sentences.append(rule_calls.refuse_out(rule, card_sets(sets)) or "")
        except RuleError:
            if shapes:
                raise
            # In play it is never asked about a side with no set, so it need not expect one.
            sentences.append(rule_calls.describe(rule))
    if not any(sentences):
        return None
    return ToGoOut(fewest_books(terms.quotas, shapes), one_line(" ".join(sentences)))


def book_kind(round: Round, laid: CardSet) -> BookKind | None:
    shape = Shape(laid.rank._place if laid.rank else WILD_SET, laid.naturals, laid.wilds)
    kind = kind_of(shape)
    is_counted = any(
        shape.size >= books.size
        and books.rank in (None, laid.rank)
        and (books.count or getattr(books, kind))
        for terms in round.terms
        for books in terms.books
    )
    return kind if is_counted or set_points(round.rulebook, shape) > 0 else None


def laid_points(rulebook: Rulebook, sets: tuple[bytes, ...], aside: bytes) -> int:
    by_rules = sum([set_points(rulebook, shape) for shape in shapes_of(rulebook, sets)])
    return rulebook.value(b"".join(sets) + aside) + by_rules
