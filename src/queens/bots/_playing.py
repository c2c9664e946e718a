"""What to lay, and whether to go out."""

from queens._engine.board import Hands
from queens._engine.mover import remembered
from queens._engine.opening import has_opened
from queens._engine.sampling import sample
from queens._engine.scoring import ending_of, scored_round
from queens._engine.table import is_natural
from queens._engine.turn import Turn
from queens._model.cards import CARDS
from queens._model.codes import SINGLE, swapped
from queens._model.moves import Discard, Move
from queens.bots._deck import DeckFacts
from queens.bots._laying import Plan, dear_sets, everything, naturals, one_more, way_out
from queens.bots._pace import CALM, URGENT

# Wilds are saved for going out, but one is spent on a set that is worth this many average cards.
_WORTH_A_WILD = 3.0


def lays_for(plan: Plan, deck: DeckFacts, pace: int) -> Plan:
    """The turn's lays, given the `plan` that lays the naturals."""
    if out := way_out(plan):
        return out if _time_to_go_out(out, deck, pace) else staying_in(out)
    return spending_wilds(_with_opening(plan), deck, pace)


def spending_wilds(plan: Plan, deck: DeckFacts, pace: int) -> Plan:
    """What a seat that cannot go out lays, once the naturals are down."""
    if not plan.wilds:
        return plan
    if pace != CALM:
        return everything(plan, 0 if pace == URGENT else 1)
    rulebook, worth = plan.turn.rulebook, _WORTH_A_WILD * deck.average
    if is_natural(rulebook, plan.turn.table.sets):
        worth *= rulebook.variant.natural_out_multiplier
    return dear_sets(plan, worth)


def _with_opening(plan: Plan) -> Plan:
    """Where an opening is hard to come by, it is worth any wilds that it takes."""
    turn = plan.turn
    if not turn.opening.points and turn.opening.sets == 1:
        return plan
    while not has_opened(turn) and turn.lays(turn.hand):
        plan = naturals(one_more(plan))
        turn = plan.turn
    return plan


def staying_in(out: Plan) -> Plan:
    """As much of a way out as leaves a card after the discard; all of it if nothing does."""
    plan: Plan | None = out
    while plan and (plan.turn.goes_out() or not plan.turn.discards()):
        plan = plan.before
    return plan or out


def _time_to_go_out(out: Plan, deck: DeckFacts, pace: int) -> bool:
    """Go out, unless that would lose the match or catch partners with more than opponents."""
    turn, seat = out.turn, out.turn.board.to_move
    board = turn.board
    last_move: Move | None = next(reversed(out.moves), None)
    if turn.hand:
        last_move = Discard(CARDS[turn.hand[0]])
        board = remembered(board, last_move)
    hands = swapped(_likely_hands(turn, deck), seat, b"")
    round = scored_round(board.round, ending_of(board, hands, seat, last_move))
    if round.winners:
        return turn.side in round.winners
    sides = round.results.last().sides
    ours = sides[turn.side]
    theirs = sum(each.held for each in sides) - ours.held
    return pace != CALM or ours.held <= theirs + ours.going_out_bonus


def _likely_hands(turn: Turn, deck: DeckFacts) -> Hands:
    board = turn.board
    if turn.rulebook.variant.rules:  # Users' rules are shown only hands that could exist.
        _, hands, _, _ = sample(board, board.to_move, turn.hand, turn.hand_sizes, seed=0)
        return hands
    return tuple(
        known + SINGLE[deck.typical] * (size - len(known))
        for known, size in zip(board.known, turn.hand_sizes, strict=True)
    )
