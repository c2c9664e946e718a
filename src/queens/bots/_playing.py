"""What to lay, and whether to go out."""

from queens._engine.discarding import discards
from queens._engine.scoring import result_of, winners
from queens._model.codes import SINGLE, swapped
from queens._play.view import PlayerView
from queens.bots._laying import Plan, dear_sets, everything, way_out
from queens.bots._lore import Lore
from queens.bots._pace import CALM, URGENT

# Wilds are saved for going out, but one is spent on a set that is worth this many average cards.
_WORTH_A_WILD = 3.0


def lays_for(view: PlayerView, lore: Lore, plan: Plan, pace: int) -> Plan:
    """The turn's lays, given the `plan` that lays the naturals."""
    if out := way_out(plan):
        return out if _time_to_go_out(view, lore, out, pace) else staying_in(view, out)
    if not plan.rules.wilds_in(plan.hand):
        return plan
    if pace != CALM:
        return everything(plan, 0 if pace == URGENT else 1)
    worth = _WORTH_A_WILD * lore.average
    if plan.is_natural:
        worth *= plan.rules.variant.natural_out_multiplier
    return dear_sets(plan, worth)


def staying_in(view: PlayerView, out: Plan) -> Plan:
    """As much of a way out as leaves a card after the discard; all of it if nothing does."""
    plan: Plan | None = out
    while plan and (plan.goes_out or not discards(view._board, plan.hand)):
        plan = plan.before
    return plan or out


def _time_to_go_out(view: PlayerView, lore: Lore, out: Plan, pace: int) -> bool:
    """Go out, unless that would lose the match or catch partners with more than opponents."""
    board = view._board
    round, seat = board.round, board.to_move
    side = seat % len(board.tables)
    hands = tuple(
        known + SINGLE[lore.typical] * (size - len(known))
        for known, size in zip(board.known, view.hand_sizes, strict=True)
    )
    board = board._replace(tables=swapped(board.tables, side, out.table))
    sides = result_of(board, swapped(hands, seat, b""), went_out=seat).sides
    scores = [old + new.total for old, new in zip(round.scores, sides, strict=True)]
    won = winners(round.rules.variant, scores, round.number)
    if won:
        return side in won
    ours = sides[side]
    theirs = sum(each.held for each in sides) - ours.held
    return pace != CALM or ours.held <= theirs + ours.going_out_bonus
