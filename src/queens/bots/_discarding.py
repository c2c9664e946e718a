"""What each discard costs, in points."""

from functools import lru_cache
from math import comb

from queens._engine.discarding import discards
from queens._engine.rulebook import WILD_SET
from queens._model.moves import Discard
from queens._play.view import PlayerView
from queens.bots._laying import Plan
from queens.bots._lore import Lore
from queens.bots._pace import URGENT

# What a card is worth keeping for, in average cards.
_WILD = 1000.0  # more than any natural
_PAIR = 3.0
_EACH_UNSEEN = 0.15  # for each card of its rank that may yet be drawn
# The share of its value that a card in the hand is expected to score, or at the end to lose.
_KEPT = 0.5
_CAUGHT = 0.7
# What giving the next player a set, or the pile, costs for each point in it. It counts for more
# than once because the set, or the fuller hand, goes on to earn.
_SET_GIVEN = 1.5
_PILE_GIVEN = 2.0
# The chance that the next player has a wild to spend on the pile.
_HAS_WILD = 0.4
# Players lay off what they can, so they seldom hold a rank that their side has on the table.
_HELD_BACK = 0.15


def discard_costs(
    view: PlayerView, lore: Lore, plan: Plan, pace: int
) -> list[tuple[float, Discard]]:
    """Each legal discard after `plan`, with what parting with the card and feeding it cost."""
    board, rules, table, hand = view._board, plan.rules, plan.table, plan.hand
    seat, tables, average = board.to_move, board.tables, lore.average
    after = (seat + 1) % len(board.known)
    theirs = tables[after % len(tables)].wants

    places = [hand, board.pile, *board.known[:seat], *board.known[seat + 1 :], *table.sets]
    for side, other in enumerate(tables):
        if side != seat % len(tables):
            places += other.sets
    seen = b"".join(places).translate(lore.to_slots)
    held, known = hand.translate(lore.to_slots), board.known[after].translate(lore.to_slots)
    unseen, hidden = len(rules.deck) - len(seen), view.hand_sizes[after] - len(known)

    pile_open = lore.gives_pile and (theirs.opened or not rules.variant.take_pile_needs_opening)
    pile = _PILE_GIVEN * rules.value(board.pile) if pile_open else 0.0
    with_wild = _HAS_WILD if lore.wild_takes_pile else 0.0

    costs = []
    for move in discards(board, hand):
        card = move.card._code
        slot, value = rules.slot_of[card], rules.values[card]
        if slot == WILD_SET:
            costs.append((_WILD * average + value, move))
            continue
        live = lore.copies[slot] - seen.count(slot)
        excess = value - average if value > average else 0.0
        cost = _EACH_UNSEEN * average * live
        if live and held.count(slot) > 1:
            cost += _PAIR * average + (0 if pace == URGENT else value)
        cost += -_CAUGHT * value if pace == URGENT else _KEPT * excess

        shown = known.count(slot)
        chance = _chance_to_use(shown, live, hidden, unseen, with_wild)
        if card in theirs.fitting:
            cost += chance * pile * (1 if shown > 1 else _HELD_BACK) + lore.gives_top * excess
        elif pile_open or lore.gives_top:
            cost += chance * (pile + _SET_GIVEN * (value + lore.dearest[slot]))
        costs.append((cost, move))
    return costs


@lru_cache(maxsize=1 << 14)
def _chance_to_use(shown: int, live: int, hidden: int, unseen: int, with_wild: float) -> float:
    """The chance that a hand holds a pair of a rank, or one of it and a wild.

    The hand is known to hold `shown` of them. Its `hidden` cards come from the `unseen` ones,
    of which `live` are of the rank.
    """
    if shown > 1:
        return 1.0
    hands = comb(unseen, hidden)
    none = comb(unseen - live, hidden) / hands
    if shown:
        return 1 - none + none * with_wild
    one = live * comb(unseen - live, hidden - 1) / hands if hidden else 0.0
    return 1 - none - one + one * with_wild
