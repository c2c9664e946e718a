"""The engine's data: the `Board` that everybody sees, the whole `Position`, and the `Mover`."""

from enum import auto
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import attrs

from queens._engine.rulebook import Rulebook
from queens._engine.tableau import Tableau
from queens._engine.terms import Terms
from queens._model.codes import JOKER, SINGLE, decode, holds, without
from queens._model.errors import WordEnum
from queens._model.history import History
from queens._model.moves import Lay, LayOff, Meld, TakePile
from queens._model.persistent_list import PersistentList
from queens._model.refusals import Fault, Reason
from queens._model.results import RoundResult
from queens._model.sets import Opening
from queens.demands import StayIn

Hands: TypeAlias = tuple[bytes, ...]  # by seat
Sets: TypeAlias = tuple[tuple[bytes, ...], ...]  # by side and slot


class Phase(WordEnum):
    """What the game is waiting for."""

    DRAW = auto()
    """The seat to move must draw."""
    PLAY = auto()
    """The seat to move has drawn; it may lay, and must discard."""
    ROUND_OVER = auto()
    """The round is scored, and the seat to move deals the next."""
    GAME_OVER = auto()
    """The match has ended."""


# Looking a member up on its class is slow on Python 3.11.
DRAW = Phase.DRAW
PLAY = Phase.PLAY
ROUND_OVER = Phase.ROUND_OVER
GAME_OVER = Phase.GAME_OVER

_new = tuple.__new__  # It makes a named tuple in half the time that calling the class does.


@attrs.frozen
class Round:
    """The facts that seldom change, kept apart so that many boards can share them."""

    match_rulebook: Rulebook = attrs.field(eq=attrgetter("variant"))  # the match's options
    rulebook: Rulebook = attrs.field(eq=attrgetter("variant"))  # this round's options
    openings: tuple[Opening, ...]  # By side, all that it must lay in order to open.
    terms: tuple[Terms, ...] = attrs.field(eq=False)  # By side. They follow from the rest.
    number: int
    dealer: int
    cut: int | None
    scores: tuple[int, ...]
    results: PersistentList[RoundResult] = attrs.field(hash=False)  # Too slow in a long match.
    reshuffled: int = 0
    winners: tuple[int, ...] = ()
    # Whether any side needs points, or several sets, to open.
    has_opening_minimum: bool = attrs.field(init=False, eq=False, repr=False)
    has_restrictions: bool = attrs.field(init=False, eq=False, repr=False)  # See `restrictions`.
    has_refusals: bool = attrs.field(init=False, eq=False, repr=False)  # by any house rule
    # The same round with no house rules, which is how those rules see it. None if it has none.
    # It keeps the openings, and what waives them.
    without_rules: "Round | None" = attrs.field(init=False, eq=False, repr=False)

    @has_opening_minimum.default
    def _has_opening_minimum(self) -> bool:
        return any(needed.points > 0 or needed.sets > 1 for needed in self.openings)

    @has_restrictions.default
    def _has_restrictions(self) -> bool:
        by_options = self.has_opening_minimum or self.rulebook.variant.discard_to_go_out
        return by_options or any(terms.limits for terms in self.terms)

    @has_refusals.default
    def _has_refusals(self) -> bool:
        return self.rulebook.has_refusals or any(terms.limits for terms in self.terms)

    @without_rules.default
    def _without_rules(self) -> "Round | None":
        if not self.rulebook.variant.rules:
            return None
        return attrs.evolve(
            self,
            match_rulebook=self.match_rulebook.options_only,
            rulebook=self.rulebook.options_only,
            terms=tuple(terms.without(terms.limits) for terms in self.terms),
        )


class Board(NamedTuple):
    """All that every seat can see."""

    round: Round
    phase: Phase
    to_move: int
    turns_played: int
    tableaus: tuple[Tableau, ...]  # by side
    pile: bytes  # top last
    taken: int | None  # The card that `TakeTop` gave in this turn.
    known: Hands  # The cards of each hand that everybody has seen.
    history: History | None  # Kept only if a rule remembers.
    foot_sizes: tuple[int, ...]  # by seat
    aside: tuple[bytes, ...]  # By side, its cards laid aside, sorted.

    @property
    def in_play(self) -> bool:
        """Whether the round has yet to be scored."""
        return self.phase is DRAW or self.phase is PLAY

    def tableau_of(self, seat: int) -> Tableau:
        return self.tableaus[self.round.rulebook.side_of[seat]]

    def sets(self) -> Sets:
        return tuple([tableau.sets for tableau in self.tableaus])

    def face_up(self) -> bytes:
        return b"".join(
            [self.pile, *self.aside, *[b"".join(tableau.sets) for tableau in self.tableaus]]
        )

    def is_out(self, seat: int, hand: bytes) -> bool:
        """Whether a seat that a move leaves with this hand goes out. This is the only such test."""
        return not (hand or self.foot_sizes[seat])

    def must_keep_discard(self) -> bool:
        """Whether `discard_to_go_out` binds the seat to move. It does not while it has a foot."""
        return self.round.rulebook.variant.discard_to_go_out and not self.foot_sizes[self.to_move]

    def binds(self, demand: StayIn, side: int) -> bool:
        """Whether a demand to stay in holds now for a seat of this side that has no foot."""
        feet = self.foot_sizes[side :: len(self.tableaus)]
        if demand.while_foot and not (len(feet) > 1 and any(feet)):
            return False
        return demand.before_turn is None or self.turns_played < demand.before_turn

    def takeable_pile(self) -> bytes:
        """The cards that `TakePile` would take, top last: all of them, or up to `pile_limit`."""
        limit = self.round.rulebook.variant.pile_limit
        return self.pile if limit is None else self.pile[-limit:]

    def placement(self, move: Lay | TakePile) -> tuple[int, bytes]:
        """The slot that a move lays cards in, and those cards."""
        rulebook = self.round.rulebook
        if isinstance(move, LayOff):
            card = move.card._code
            return rulebook.slot_of[card] if move.onto is None else move.onto._place, SINGLE[card]
        cards = move._codes if isinstance(move, Meld) else move._codes + self.pile[-1:]
        return rulebook.slot_for(cards), cards

    def without_rules(self) -> "Board":
        """The same board with no house rules, which is how those rules see it."""
        _, phase, seat, turns, tableaus, pile, taken, known, history, feet, aside = self
        round = self.round.without_rules or self.round
        tableaus = tuple([tableau.by_options or tableau for tableau in tableaus])
        return _new(
            Board, (round, phase, seat, turns, tableaus, pile, taken, known, history, feet, aside)
        )

    # Nearly every move calls one of these. They take a fifth of the time of `_replace`.

    def with_history(self, history: History) -> "Board":
        round, phase, seat, turns, tableaus, pile, taken, known, _, feet, aside = self
        return _new(
            Board, (round, phase, seat, turns, tableaus, pile, taken, known, history, feet, aside)
        )

    def after_draw(self, pile: bytes, known: Hands, taken: int | None = None) -> "Board":
        round, _, seat, turns, tableaus, _, _, _, history, feet, aside = self
        return _new(
            Board, (round, PLAY, seat, turns, tableaus, pile, taken, known, history, feet, aside)
        )

    def after_lay(self, tableaus: tuple[Tableau, ...], known: Hands) -> "Board":
        round, phase, seat, turns, _, pile, taken, _, history, feet, aside = self
        return _new(
            Board, (round, phase, seat, turns, tableaus, pile, taken, known, history, feet, aside)
        )

    def next_turn(self, pile: bytes, known: Hands) -> "Board":
        round, _, seat, turns, tableaus, _, _, _, history, feet, aside = self
        seat = (seat + 1) % len(known)
        turns += 1
        return _new(
            Board, (round, DRAW, seat, turns, tableaus, pile, None, known, history, feet, aside)
        )


class Position(NamedTuple):
    """The board, and everything that is hidden: what a `GameState` holds."""

    board: Board
    hands: Hands
    feet: Hands
    stock: bytes  # top first
    seed: int

    def cards(self) -> bytes:
        """Every card in it, hidden or not."""
        return b"".join([*self.hands, *self.feet, self.stock, self.board.face_up()])

    def after_move(self, board: Board, hand: bytes, cards_drawn: int = 0) -> "Position":
        """The position with a new board, and a new hand for the seat that moved."""
        hands = [*self.hands]
        hands[self.board.to_move] = hand
        return _new(Position, (board, tuple(hands), self.feet, self.stock[cards_drawn:], self.seed))


class Mover:
    """What the seat to move can see. It is the data of a `Turn`, for the rules that `Turn` calls.

    It holds no hidden card, so nothing that is worked out from it can leak one.
    """

    __slots__ = ("board", "hand", "hand_sizes", "rulebook", "stock_size", "tableau")

    applies_forced_sets = True

    def __init__(
        self, board: Board, hand: bytes, hand_sizes: tuple[int, ...], stock_size: int
    ) -> None:
        self.board = board
        self.hand = hand
        self.hand_sizes = hand_sizes
        self.stock_size = stock_size
        self.rulebook = rulebook = board.round.rulebook
        self.tableau = board.tableaus[rulebook.side_of[board.to_move]]  # of its own side

    @property
    def side(self) -> int:
        return self.rulebook.side_of[self.board.to_move]

    @property
    def opening(self) -> Opening:
        """All that its side must lay in order to open."""
        return self.board.round.openings[self.rulebook.side_of[self.board.to_move]]

    @property
    def terms(self) -> Terms:
        """What house rules demand of its side."""
        return self.board.round.terms[self.rulebook.side_of[self.board.to_move]]

    @property
    def is_out(self) -> bool:
        """Whether the seat has gone out. It can be true only of a turn from `Turn.after`."""
        return self.board.is_out(self.board.to_move, self.hand)

    @property
    def has_foot(self) -> bool:
        return self.board.foot_sizes[self.board.to_move] > 0

    def could_go_out(self) -> bool:
        """False if no one move could go out. A move plays three cards at most, besides jokers."""
        return len(self.hand) - self.hand.count(JOKER) <= 3 and not self.has_foot

    def not_in_hand_fault(self, cards: bytes) -> Fault | None:
        """The fault of playing `cards`, if the hand does not hold them."""
        hand = self.hand
        if holds(hand, cards):
            return None
        missing = dict.fromkeys(without(cards, hand))
        some_held = any(card in hand for card in missing)
        return Fault(Reason.NOT_IN_HAND, cards=decode([*missing]), some_held=some_held)
