"""The few lines of play that are worth a search."""

from collections.abc import Iterator

from queens._engine.board import DRAW, PLAY, movers_table
from queens._model.moves import Draw, TakePile, TakeTop
from queens._play.view import PlayerView
from queens.bots._drawing import best_pile, would_lay_top
from queens.bots._heuristic import Line, Whims, advice, ranked_discards
from queens.bots._laying import Plan, everything, first_plan, loose_groups, mixed_set, naturals
from queens.bots._lore import Lore
from queens.bots._pace import pace_of
from queens.bots._playing import lays_for, staying_in

# How many different discards are tried after the heuristic's lays. Other lays get one each.
_DISCARDS = 4


def candidates(view: PlayerView, lore: Lore, whims: Whims) -> list[Line]:
    """The heuristic's line, and then its rivals. No two differ only in suits that do not score."""
    lines = [advice(view, lore, whims)]
    if view.phase is DRAW:
        lines += _draws(view, lore)
    elif view.phase is PLAY:
        lines += _plays(view, lore, whims)
    return list(dict.fromkeys(lines))


def _draws(view: PlayerView, lore: Lore) -> Iterator[Line]:
    moves = view.legal_moves()
    yield (Draw(),)
    if piles := [move for move in moves if isinstance(move, TakePile)]:
        yield (best_pile(view, piles),)
    if TakeTop() in moves and would_lay_top(view, lore):
        yield (TakeTop(),)


def _plays(view: PlayerView, lore: Lore, whims: Whims) -> Iterator[Line]:
    rules, pace = view._board.round.rules, pace_of(view, lore)
    first = first_plan(rules, movers_table(view._board), view._hand)
    plan = lays_for(view, lore, first, pace)

    def endings(plan: Plan, count: int) -> list[Line]:
        if not plan.hand:
            return [plan.moves]
        lines: dict[tuple[int, int], Line] = {}
        for move in ranked_discards(view, lore, plan, pace, whims):
            if move.card._code not in rules.wilds or not lines:
                lines.setdefault(lore.kind[move.card._code], (*plan.moves, move))
        return list(lines.values())[:count]

    if plan.goes_out:
        yield from endings(staying_in(view, plan), 1)
        return
    rivals = [first, everything(first, 0)]
    rivals += [naturals(mixed_set(plan, pair)) for pair in loose_groups(plan, 2)[:1]]
    # Lays that leave the same hand are as good as one another.
    by_hand = {rival.hand: rival for rival in rivals if rival.hand != plan.hand}
    for rival in by_hand.values():
        yield from endings(rival, 1)
    yield from endings(plan, _DISCARDS)
