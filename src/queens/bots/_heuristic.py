"""`HeuristicBot`, and its rules of thumb for drawing, laying and discarding.

`heuristic_line` is the entry point. `SearchBot` uses it too, for its playouts. Constants that stand
for points are in average cards (see `DeckFacts`).
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from math import comb
from operator import add
from random import Random
from typing import TypeAlias, final

from queens._engine.board import DRAW, PLAY
from queens._engine.drawing import draw_size, turns_left, ways_to_take_pile
from queens._engine.rulebook import JOKERS, WILD_SET
from queens._engine.search import lay_cost
from queens._engine.tableau import is_natural
from queens._engine.turn import Turn, hypothetical_turn
from queens._model.cards import CARDS
from queens._model.codes import code_of, encode, sort_cards, without
from queens._model.moves import Discard, Draw, Move, Pass, TakePile, TakeTop
from queens._play.internals import turn_of
from queens._play.state import PlayerView
from queens.bots._books import build_books, count_needed, slots_for_books, worth_towards_book
from queens.bots._bot import DeckFacts, Line, LineFollower, bot_rng, deck_facts
from queens.bots._house_rules import dead_cards, round_if_out
from queens.bots._plans import (
    Plan,
    lay_everything,
    lay_naturals,
    lay_one_more,
    lay_valuable_sets,
    plan_to_empty_hand,
)

# By card, a random number so small that it can only break a tie between discards.
TieBreaks: TypeAlias = tuple[float, ...]

_LARGEST_TIE_BREAK = 1e-6


@final
class HeuristicBot:
    """Plays by rules of thumb, which it works out from the variant's values and options.

    The bot lays high-value cards early, saves wilds for going out, takes the pile when that pays,
    and discards the card that is of least use to itself and to the next player.

    Args:
        seed: Breaks ties between discards. By default the seed is random.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._tie_breaks = random_tie_breaks(bot_rng(seed))
        self._follower = LineFollower()

    def choose(self, view: PlayerView) -> Move:
        """Return a legal move. The view must be that of the seat to move."""
        return self._follower.next_move(view, self._best_line)

    def _best_line(self, view: PlayerView) -> Line:
        turn = turn_of(view)
        return heuristic_line(turn, deck_facts(turn.rulebook), self._tie_breaks)


def heuristic_line(turn: Turn, deck: DeckFacts, tie_breaks: TieBreaks) -> Line:
    """The moves that `HeuristicBot` would make next."""
    if turn.board.phase is DRAW:
        return (_choose_draw(turn, deck),)
    if turn.board.phase is not PLAY:
        return turn.legal_moves()
    urgency = urgency_of(turn, deck)
    plan = choose_lays(lay_naturals(Plan(turn)), deck, urgency)
    return next(ways_to_end_turn(plan, deck, urgency, tie_breaks))


def random_tie_breaks(rng: Random) -> TieBreaks:
    return tuple(rng.random() * _LARGEST_TIE_BREAK for _ in CARDS)


# How soon the round may end

# An opponent with this few cards is likely to go out on its next turn.
_FEW_CARDS = 2
# An opponent with more cards may also go out, if it is saving wilds. Allow three more cards for
# each tenth of the deck that is wild.
_EXTRA_CARDS_PER_WILD_SHARE = 30
# Each book that a side still needs holds it back about as much as this many cards in the hand.
_CARDS_PER_BOOK = 3


class Urgency(Enum):
    LOW = auto()  # No opponent is near to going out.
    MEDIUM = auto()  # An opponent could go out if it has been saving wilds.
    HIGH = auto()  # This is likely to be the mover's last turn.


def urgency_of(turn: Turn, deck: DeckFacts) -> Urgency:
    sizes = list(map(add, turn.hand_sizes, turn.board.foot_sizes))
    if turn.rulebook.demands_rules:
        for seat, side in enumerate(turn.rulebook.side_of):
            if side != turn.side:
                sizes[seat] += _CARDS_PER_BOOK * count_needed(turn, side)
    del sizes[turn.side :: turn.rulebook.side_count]
    fewest = min(sizes)
    if fewest <= _FEW_CARDS or turns_left(turn) < len(turn.hand_sizes):
        return Urgency.HIGH
    if fewest <= _FEW_CARDS + _EXTRA_CARDS_PER_WILD_SHARE * deck.wild_share:
        return Urgency.MEDIUM
    return Urgency.LOW


# Drawing: the stock, the top card or the pile

# A wild is spent to take a pile that has this many cards, or is worth this many average cards.
_PILE_WORTH_A_WILD = 4
# The top card is taken if it can be laid and is worth this many average cards for each card that a
# draw would give. Otherwise the stock is better, as it may give a wild or the queen of spades.
_TOP_WORTH_A_DRAW = 1.0
_TAKE_TOP = TakeTop()


def _choose_draw(turn: Turn, deck: DeckFacts) -> Move:
    moves = turn.legal_moves()
    if len(moves) == 1:
        return moves[0]
    take_pile = best_take_pile(turn, moves)
    if take_pile and _wants_pile(turn, deck, take_pile):
        return take_pile
    if _TAKE_TOP in moves and _wants_top(turn, deck):
        return _TAKE_TOP
    return moves[0] if isinstance(moves[0], Draw) else take_pile or moves[0]


def best_take_pile(turn: Turn, moves: tuple[Move, ...]) -> TakePile | None:
    """The `TakePile` among `moves` that spends the fewest wilds and lays the most points."""
    takes = [move for move in moves if isinstance(move, TakePile)]
    return min(takes, key=lambda move: lay_cost(turn, move), default=None)


def _wants_pile(turn: Turn, deck: DeckFacts, move: TakePile) -> bool:
    rulebook, hand, pile = turn.rulebook, turn.hand, turn.board.takeable_pile()
    dead = dead_cards(turn, rulebook.without_aside(pile))
    if 2 * len(dead) > len(pile):  # Each dead card takes a turn to discard.
        return False
    if len(pile) > 1 and urgency_of(turn, deck) is Urgency.HIGH:
        # There will be no second chance to lay the pile's cards. A point left in the hand counts
        # twice: it is not scored, and it is charged.
        cards = sort_cards(hand + without(rulebook.without_aside(pile), dead))
        plan = lay_naturals(Plan(hypothetical_turn(turn, turn.board.to_move, cards)))
        held_before = rulebook.value(rulebook.naturals_in(hand))
        held_after = rulebook.value(rulebook.naturals_in(plan.turn.hand + dead))
        if 2 * (held_after - held_before) > rulebook.value(pile):
            return False
    if rulebook.wilds_in(encode(move.cards)) and len(pile) < _PILE_WORTH_A_WILD:
        return rulebook.value(pile) >= _PILE_WORTH_A_WILD * deck.average_value
    return True


def _wants_top(turn: Turn, deck: DeckFacts) -> bool:
    """Whether to take the top card.

    A card is taken only to lay it, or to keep it if it is wild. Otherwise bots could take and
    discard the same card for ever.
    """
    rulebook, top, accepts = turn.rulebook, turn.board.pile[-1], turn.tableau.accepts
    slot, fits_a_set = rulebook.slot_of[top], top in accepts.fit_own_set
    held = turn.hand.translate(rulebook.to_slots)
    helpers = held.count(slot) + min(held.count(WILD_SET), accepts.most_wilds)
    if slot < JOKERS and helpers < 2 and not fits_a_set:
        return False
    after_taking = turn.after(_TAKE_TOP)
    if top not in after_taking.hand:  # The card is a joker, and has been banked.
        return True
    plan = lay_naturals(Plan(after_taking))
    if top in rulebook.wilds:
        return bool(rulebook.naturals_in(plan.turn.hand)) or would_lay_top(turn, deck, plan)
    worth_of_draw = _TOP_WORTH_A_DRAW * deck.average_value * draw_size(turn.board)
    is_valuable = deck.highest_value[slot] >= worth_of_draw
    # A pair is usually kept in order to take the pile. If the pile cannot be taken, meld it.
    makes_set = not rulebook.has_take_pile and not fits_a_set
    is_needed = fits_a_set and slot in slots_for_books(turn)
    is_useful = is_valuable or makes_set or is_needed or plan.turn.can_empty_hand()
    return is_useful and would_lay_top(turn, deck, plan)


def would_lay_top(turn: Turn, deck: DeckFacts, plan: Plan) -> bool:
    """Whether the bot would lay the top card. `plan` has taken that card and laid the naturals."""
    if plan.wilds or plan.turn.empties_hand():  # Otherwise `choose_lays` has nothing to decide.
        plan = choose_lays(plan, deck, urgency_of(turn, deck))
    return turn.board.pile[-1] not in plan.turn.hand


# Laying, and whether to go out

# Wilds are saved for going out, but one is spent on a set that is worth this many average cards.
_SET_WORTH_A_WILD = 3.0


def choose_lays(plan: Plan, deck: DeckFacts, urgency: Urgency) -> Plan:
    """All the lays of the turn, given the `plan` that lays the naturals."""
    turn = plan.turn
    if turn.has_foot and plan_to_empty_hand(plan):
        # The foot brings more cards to lay, which would otherwise be charged.
        with_books, _ = build_books(plan, is_last_chance=False)
        return plan_to_empty_hand(with_books) or plan_to_empty_hand(plan) or plan
    if turn.board.round.has_opening_minimum and not (turn.has_opened or plan_to_empty_hand(plan)):
        plan = _complete_opening(plan)
    plan, saves_wilds = build_books(plan, is_last_chance=urgency is Urgency.HIGH)
    if going_out := plan_to_empty_hand(plan):
        if plan.turn.has_foot:
            return going_out
        with_books, _ = build_books(plan, is_last_chance=True)
        if with_books is not plan:
            going_out = plan_to_empty_hand(with_books) or going_out
        return going_out if _should_go_out(going_out, deck, urgency) else stay_in(going_out)
    if saves_wilds and urgency is not Urgency.HIGH:
        return _keep_a_natural(spend_wilds(plan, deck, Urgency.LOW)) if plan.wilds else plan
    return spend_wilds(plan, deck, urgency)


def spend_wilds(plan: Plan, deck: DeckFacts, urgency: Urgency) -> Plan:
    """Lay the wilds that are worth laying, for a seat that cannot go out."""
    if not plan.wilds:
        return plan
    if urgency is not Urgency.LOW:
        return lay_everything(plan, keep_wilds=0 if urgency is Urgency.HIGH else 1)
    rulebook, points_per_wild = plan.turn.rulebook, _SET_WORTH_A_WILD * deck.average_value
    if is_natural(rulebook, plan.turn.tableau.sets):
        points_per_wild *= rulebook.variant.natural_out_multiplier
    return lay_valuable_sets(plan, points_per_wild)


def stay_in(going_out: Plan) -> Plan:
    """Shorten a plan until a card is left after the discard. If none can be, keep it whole."""
    plan: Plan | None = going_out
    while plan and (plan.turn.empties_hand() or not plan.turn.discards()):
        plan = plan.previous
    return plan or going_out


def _keep_a_natural(plan: Plan) -> Plan:
    """Shorten a plan until it leaves a card other than a wild to discard."""
    while plan.previous and plan.wilds == plan.turn.hand:
        plan = plan.previous
    return plan


def _complete_opening(plan: Plan) -> Plan:
    """If the side needs points or several sets to open, open with as many wilds as that takes."""
    if not plan.turn.opening.points and plan.turn.opening.sets == 1:
        return plan
    while not plan.turn.has_opened and (longer := lay_one_more(plan)):
        plan = lay_naturals(longer)
    return plan


def _should_go_out(going_out: Plan, deck: DeckFacts, urgency: Urgency) -> bool:
    """Whether to go out now.

    The bot stays in if going out would lose the match. While there is no hurry, it also stays in if
    its partners would be charged more than its opponents.
    """
    turn = going_out.turn
    last_lay = next(reversed(going_out.moves), None)
    round = round_if_out(turn, last_lay if turn.is_out else Discard(CARDS[turn.hand[0]]), deck)
    if round.winners:
        return turn.side in round.winners
    sides = round.results[-1].sides
    ours = sides[turn.side]
    held_by_opponents = sum(side.held for side in sides) - ours.held
    return urgency is not Urgency.LOW or ours.held <= held_by_opponents + ours.going_out_bonus


# Discarding

# What it is worth to keep a card, in average cards.
_KEEP_WILD = 1000.0  # more than any natural
_KEEP_DEAD = -1000.0  # less than any card that can be laid
_KEEP_PAIR = 3.0
_KEEP_PER_UNSEEN = 0.15  # for each card of the same rank that may still be drawn
# The share of its value that a card in the hand is expected to score, or to be charged when the
# round is about to end.
_SHARE_SCORED = 0.5
_SHARE_CHARGED = 0.7
# The cost of giving the next player a set, or the pile, for each point in it. These are above 1
# because the set, or the larger hand, goes on to earn more points.
_COST_OF_GIVING_SET = 1.5
_COST_OF_GIVING_PILE = 2.0
# The chance that the next player has a wild to spend on the pile.
_CHANCE_OF_WILD = 0.4
# Players lay off what they can, so they seldom hold a rank that their side has on the table.
_CHANCE_NOT_LAID_OFF = 0.15


def ways_to_end_turn(
    plan: Plan, deck: DeckFacts, urgency: Urgency, tie_breaks: TieBreaks
) -> Iterator[Line]:
    """The lines that play `plan` and end the turn, best first. They lay more only if they must."""
    while plan.turn.hand:
        if costs := _discard_costs(plan.turn, deck, urgency):
            costs.sort(key=lambda entry: entry[0] + tie_breaks[code_of(entry[1].card)])
            return ((*plan.moves, discard) for _, discard in costs)
        if not (longer := lay_one_more(plan)):
            return iter([(*plan.moves, Pass())])
        plan = longer
    return iter([plan.moves])


def _discard_costs(turn: Turn, deck: DeckFacts, urgency: Urgency) -> list[tuple[float, Discard]]:
    """Each legal discard with its cost in points: what we lose plus what the next player gains."""
    board, rulebook, hand, average = turn.board, turn.rulebook, turn.hand, deck.average_value
    seat = board.to_move
    is_urgent = urgency is Urgency.HIGH
    dead = dead_cards(turn, hand)

    visible = [hand, board.face_up(), *board.known[:seat], *board.known[seat + 1 :]]
    seen_slots = b"".join(visible).translate(rulebook.to_slots)
    held_slots = hand.translate(rulebook.to_slots)
    unseen = len(rulebook.deck) - len(seen_slots)

    # "They" are the next player.
    next_seat = (seat + 1) % len(board.known)
    their_tableau = board.tableau_of(next_seat)
    their_sets, they_accept = their_tableau.sets, their_tableau.accepts
    their_known_slots = board.known[next_seat].translate(rulebook.to_slots)
    their_hidden = turn.hand_sizes[next_seat] - len(their_known_slots)
    cost_of_giving_pile = _COST_OF_GIVING_PILE * rulebook.value(_pile_under_discard(turn))

    costs: list[tuple[float, Discard]] = []
    previous_key = None
    for move in turn.discards():
        card = code_of(move.card)
        if rulebook.equivalents[card] == previous_key:  # Only the suit differs from the last card.
            costs.append((costs[-1][0], move))
            continue
        previous_key = rulebook.equivalents[card]
        slot, value = rulebook.slot_of[card], rulebook.values[card]
        if card in dead:
            costs.append((_KEEP_DEAD * average - value, move))
            continue
        if slot == WILD_SET:
            costs.append((_KEEP_WILD * average + value, move))
            continue

        # What we lose by parting with the card.
        unseen_of_rank = deck.card_count[slot] - seen_slots.count(slot)
        above_average = value - average if value > average else 0.0
        cost = _KEEP_PER_UNSEEN * average * unseen_of_rank
        if unseen_of_rank and held_slots.count(slot) > 1:
            cost += _KEEP_PAIR * average + (0 if is_urgent else value)
        cost += -_SHARE_CHARGED * value if is_urgent else _SHARE_SCORED * above_average

        # What they gain by taking the card, or the pile with it.
        their_set, known_of_rank = their_sets[slot], their_known_slots.count(slot)
        by_pair, by_wild = ways_to_take_pile(rulebook, slot, their_set, they_accept.has_a_set)
        pile_cost = cost_of_giving_pile if by_pair else 0.0
        if by_pair and rulebook.score_set_rules:
            pile_cost += worth_towards_book(turn, slot, len(their_set))
        chance_of_wild = _CHANCE_OF_WILD if by_wild else 0.0
        chance = _pair_chance(known_of_rank, unseen_of_rank, their_hidden, unseen, chance_of_wild)
        top_cost = above_average if rulebook.always_gives_top else 0.0
        if len(their_set) >= 3 and rulebook.variant.pile_by_lay_off:
            cost += pile_cost + top_cost
        elif card in they_accept.fit_own_set:
            still_held = 1 if known_of_rank > 1 else _CHANCE_NOT_LAID_OFF
            cost += chance * pile_cost * still_held + top_cost
        elif by_pair or rulebook.always_gives_top:
            cost += chance * (pile_cost + _COST_OF_GIVING_SET * (value + deck.highest_value[slot]))
        costs.append((cost, move))
    return costs


def _pile_under_discard(turn: Turn) -> bytes:
    """The cards that a player who takes the pile would get along with the next discard."""
    pile = turn.board.takeable_pile()
    return pile[1:] if len(pile) == turn.rulebook.variant.pile_limit else pile


@lru_cache(maxsize=1 << 14)
def _pair_chance(
    known_of_rank: int, unseen_of_rank: int, hidden: int, unseen: int, chance_of_wild: float
) -> float:
    """The chance that a hand holds two cards of a rank, or one of them and a wild.

    The hand is known to hold `known_of_rank` cards of the rank. Its `hidden` cards are drawn from
    all the `unseen` cards, of which `unseen_of_rank` have the rank.
    """
    if known_of_rank > 1:
        return 1.0
    possible_hands, other_ranks = comb(unseen, hidden), unseen - unseen_of_rank
    none = comb(other_ranks, hidden) / possible_hands
    if known_of_rank:
        return 1 - none + none * chance_of_wild
    one = unseen_of_rank * comb(other_ranks, hidden - 1) / possible_hands if hidden else 0.0
    return 1 - none - one + one * chance_of_wild
