"""Guessing the hidden cards, for `SearchBot`.

A uniform sample deals cards that their holder would have laid or discarded long ago, and too few of
the pairs that players save. So cards are swapped between each hand and the stock by the Metropolis
algorithm, which makes each possible hand appear in proportion to its odds.
"""

from collections.abc import Iterator
from random import Random

from queens._engine.board import Board, Position
from queens._engine.drawing import ways_to_take_pile
from queens._engine.plan_lay import find_lays
from queens._engine.rulebook import SLOTS, WILD_SET
from queens._engine.sampling import fill_hands
from queens._engine.turn import Turn, hypothetical_turn
from queens._model.codes import SINGLE, sort_cards, without
from queens._play.internals import position_of, turn_of
from queens._play.state import PlayerView
from queens.bots._bot import DeckFacts
from queens.bots._heuristic import spend_wilds, urgency_of
from queens.bots._plans import Plan

# The odds that cards are in a hand, relative to a uniform deal. They are tuned so that guessed
# hands have as many wilds, pairs and points as `HeuristicBot`'s hands, and go out as often.
_ODDS_WILD = 1.15
_ODDS_LAYABLE = 0.01
_ODDS_SINGLE_PER_TURN = 0.78  # Players discard their single cards...
_ODDS_HIGH_VALUE_SINGLE = 1.5  # ...but discard the high-value ones last.
_ODDS_DISCARDED_RANK = 0.35  # for each card of a rank that the seat has discarded
_ODDS_UNUSED_PAIR = 0.12  # for a pair that could have taken the pile
_VALUE_EXPONENT = 0.3  # The odds of a high-value card grow with its value, to this power.
_MAX_TURNS_COUNTED = 9  # for `_ODDS_SINGLE_PER_TURN`

# How many swaps are proposed for each hidden card: at the start, and between two guesses.
_INITIAL_SWAPS = 20
_SWAPS_PER_GUESS = 3
# How many hands are tried in the search for one that the seat would have kept.
_MAX_TRIES = 8


def guesses(view: PlayerView, deck: DeckFacts, rng: Random) -> Iterator[Position]:
    """An endless stream of positions that fit the view, with realistic hands in the other seats."""
    turn = turn_of(view)
    sample = position_of(view.sample(rng.getrandbits(64)))
    hands, stock = list(sample.hands), list(sample.stock + b"".join(sample.feet))
    seats = [(view.to_move - turns_ago) % len(hands) for turns_ago in range(1, len(hands))]
    hidden_hands = [_HiddenHand(turn, seat, hands[seat], deck) for seat in seats]
    for hidden in hidden_hands:
        hidden.swap_with(stock, rng, _INITIAL_SWAPS)
    while True:
        for hidden in hidden_hands:
            hands[hidden.seat] = hidden.next_guess(stock, rng)
        shuffled = bytes(sorted(stock, key=lambda _: rng.random()))  # Faster than `rng.shuffle`.
        # Nobody has seen a foot, so the feet are as likely as the stock to hold any of these cards.
        feet, rest = fill_hands((b"",) * len(hands), sample.board.foot_sizes, shuffled)
        yield sample._replace(hands=tuple(hands), feet=feet, stock=rest, seed=rng.getrandbits(64))


class _HiddenHand:
    """The current guess at the cards of one seat that the mover has not seen."""

    def __init__(self, turn: Turn, seat: int, hand: bytes, deck: DeckFacts) -> None:
        board, rulebook = turn.board, turn.rulebook
        self.turn, self.seat, self.deck = turn, seat, deck
        self.cards = list(without(hand, board.known[seat]))
        # By slot, for the whole hand, known cards included.
        self.counts = list(map(hand.translate(rulebook.to_slots).count, SLOTS))
        turns_ago = (board.to_move - seat) % len(turn.hand_sizes)
        self.has_played = turns_ago <= board.turns_played
        self.slot_odds = [(1.0, 1.0, 1.0)] * len(SLOTS)
        self.card_odds = [1.0] * len(rulebook.values)
        if self.has_played:
            self.slot_odds = _odds_by_slot(board, turns_ago, deck)
            for card in rulebook.naturals:
                relative_value = rulebook.values[card] / deck.average_value
                self.card_odds[card] = max(1, relative_value) ** _VALUE_EXPONENT
        for card in rulebook.aside:
            self.card_odds[card] = 0

    def next_guess(self, stock: list[int], rng: Random) -> bytes:
        """A guess at the whole hand: if possible, one that the seat would have kept last turn."""
        for _ in range(_MAX_TRIES):
            self.swap_with(stock, rng, _SWAPS_PER_GUESS)
            hand = sort_cards(self.turn.board.known[self.seat] + bytes(self.cards))
            if not (self.has_played and self._would_have_laid_wilds(hand)):
                break
        return hand

    def swap_with(self, stock: list[int], rng: Random, times: int) -> None:
        """Propose to swap each hidden card with a stock card, `times` times. `stock` is changed."""
        if not stock:
            return
        cards, counts = self.cards, self.counts
        slot_odds, card_odds = self.slot_odds, self.card_odds
        slot_of, random, stock_size = self.turn.rulebook.slot_of, rng.random, len(stock)
        for hand_index in [*range(len(cards))] * times:
            stock_index = int(random() * stock_size)
            old, new = cards[hand_index], stock[stock_index]
            old_slot, new_slot = slot_of[old], slot_of[new]
            counts[old_slot] -= 1
            old_odds = card_odds[old] * slot_odds[old_slot][min(counts[old_slot], 2)]
            new_odds = card_odds[new] * slot_odds[new_slot][min(counts[new_slot], 2)]
            if random() * old_odds < new_odds:
                cards[hand_index], stock[stock_index] = new, old
                counts[new_slot] += 1
            else:
                counts[old_slot] += 1

    def _would_have_laid_wilds(self, hand: bytes) -> bool:
        """Whether the heuristic, holding this hand, would lay all of it or spend a wild."""
        if not self.turn.rulebook.wilds_in(hand):
            return False
        deck, turn = self.deck, hypothetical_turn(self.turn, self.seat, hand)
        if turn.can_empty_hand() and find_lays(turn, hand):
            return True
        return bool(spend_wilds(Plan(turn), deck, urgency_of(turn, deck)).moves)


def _odds_by_slot(
    board: Board, turns_ago: int, deck: DeckFacts
) -> list[tuple[float, float, float]]:
    """By slot, the odds that a seat holds a first card, a second card, and each further card.

    The seat is the one that played `turns_ago` turns ago.
    """
    rulebook, seats = board.round.rulebook, len(board.known)
    accepts = board.tableau_of((board.to_move - turns_ago) % seats).accepts
    layable = accepts.fit_own_set.translate(rulebook.to_slots)
    pile = board.pile if board.taken is None else board.pile + SINGLE[board.taken]
    pile_slots = pile.translate(rulebook.to_slots)
    # The seat's own discards, and the cards that were on top of the pile when its turns began.
    discarded, declined = pile_slots[-turns_ago::-seats], pile_slots[-turns_ago - 1 :: -seats]
    turns_taken = (board.turns_played - turns_ago) // seats + 1
    single_odds = _ODDS_SINGLE_PER_TURN ** min(turns_taken, _MAX_TURNS_COUNTED)

    def odds(slot: int) -> tuple[float, float, float]:
        if slot == WILD_SET:
            return _ODDS_WILD, _ODDS_WILD, _ODDS_WILD
        if slot in layable:
            return _ODDS_LAYABLE, _ODDS_LAYABLE, _ODDS_LAYABLE
        is_high_value = deck.highest_value[slot] > deck.average_value
        single = single_odds * _ODDS_HIGH_VALUE_SINGLE if is_high_value else single_odds
        could_take_pile = ways_to_take_pile(rulebook, slot, b"", accepts.has_a_set).by_pair
        pair = _ODDS_UNUSED_PAIR if could_take_pile and slot in declined else 1.0
        if slot in discarded:
            single, pair = single * _ODDS_DISCARDED_RANK, _ODDS_DISCARDED_RANK**2
        return single, pair / single, _ODDS_LAYABLE

    return [odds(slot) for slot in SLOTS]
