"""Stock, top card or pile?"""

from queens._engine.board import movers_table
from queens._engine.drawing import draws
from queens._model.codes import JOKER, in_order
from queens._model.moves import Move, TakePile, TakeTop
from queens._play.view import PlayerView
from queens.bots._laying import Plan, first_plan, way_out
from queens.bots._lore import Lore
from queens.bots._pace import URGENT, pace_of
from queens.bots._playing import lays_for

# A wild is spent on a pile of this many cards or more, or on one that is worth as much.
_PILE_FOR_A_WILD = 4
# A top card is taken if it can be laid and is worth this many average cards. Otherwise the stock,
# with its wilds and its queen of spades, is the better bet.
_DEAR = 1.0


def best_draw(view: PlayerView, lore: Lore) -> Move:
    board, hand = view._board, view._hand
    stock, *others = draws(board, hand)
    if not others:
        return stock
    piles = [move for move in others if isinstance(move, TakePile)]
    if piles and _wants_pile(view, lore, pile := best_pile(view, piles)):
        return pile
    if isinstance(others[0], TakeTop) and _wants_top(view, lore):
        return others[0]
    return stock


def best_pile(view: PlayerView, piles: list[TakePile]) -> TakePile:
    """The pair that spends the fewest wilds and lays the most."""
    rules = view._board.round.rules

    def cost(move: TakePile) -> tuple[int, int]:
        return len(rules.wilds_in(move._codes)), -rules.value(move._codes)

    return min(piles, key=cost)


def _wants_pile(view: PlayerView, lore: Lore, move: TakePile) -> bool:
    board = view._board
    rules, pile = board.round.rules, board.pile
    if len(pile) > 1 and pace_of(view, lore) == URGENT:
        # There will be no second chance to lay what comes with it, and a point caught in the
        # hand is lost twice: it is not scored, and it is charged.
        cards = in_order(view._hand + pile)
        left = first_plan(rules, movers_table(board), cards).hand
        stuck = rules.value(rules.naturals_in(left)) - rules.value(rules.naturals_in(view._hand))
        if 2 * stuck > rules.value(pile):
            return False
    if rules.wilds_in(move._codes) and len(pile) < _PILE_FOR_A_WILD:
        return rules.value(pile) >= _PILE_FOR_A_WILD * lore.average
    return True


def would_lay_top(view: PlayerView, lore: Lore) -> bool:
    plan = lays_for(view, lore, _with_top(view), pace_of(view, lore))
    return view._board.pile[-1] not in plan.hand


def _wants_top(view: PlayerView, lore: Lore) -> bool:
    """A card is taken only to be laid, or a wild to be kept, so none goes round for ever."""
    board, plan = view._board, _with_top(view)
    rules, top = plan.rules, board.pile[-1]
    if top == JOKER and rules.banks_jokers:
        return True
    if top in rules.wilds:
        return bool(rules.naturals_in(plan.hand)) or would_lay_top(view, lore)
    dear = lore.dearest[rules.slot_of[top]] >= _DEAR * lore.average
    # A pair in the hand is a claim on the pile. Where there is no such prize, make it a set.
    makes_set = not lore.gives_pile and top not in movers_table(board).wants.fitting
    return bool(dear or makes_set or way_out(plan)) and would_lay_top(view, lore)


def _with_top(view: PlayerView) -> Plan:
    board = view._board
    hand = in_order(view._hand + board.pile[-1:])
    return first_plan(board.round.rules, movers_table(board), hand)
