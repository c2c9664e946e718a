"""`GameState`: a whole position, hidden cards included."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Literal, final

import attrs

from queens._engine.board import Hands, Phase
from queens._engine.dealing import Prelude
from queens._engine.effects import EFFECTS
from queens._engine.refusals import refusal, wrong_seat
from queens._engine.turn import fault, legal_moves
from queens._model.arguments import as_int, seat_number
from queens._model.cards import Card, CardsLike
from queens._model.codes import decode
from queens._model.moves import Move
from queens._play import setup as _setup
from queens._play import view as _view
from queens._play.in_sight import PublicFields
from queens._play.sets import SetsLike
from queens._variant.variant import Variant


class Unchecked(Enum):
    """The default of `seat=`. None will not do: it is a spectator, who must be refused."""

    SEAT = "any seat"

    def __repr__(self) -> str:
        return "<any seat>"


ANY_SEAT = Unchecked.SEAT


@final
@attrs.frozen(repr=False, match_args=False, weakref_slot=False)
class GameState(PublicFields):
    """One moment of a match. Make one with `new` or `arrange`; `apply` gives the next.

    A state holds every hidden card and the seed. Give players a `view` of it, never the state.

    >>> state = GameState.new(Variant.mille(), seed=1)
    >>> state = state.apply(state.legal_moves()[0])
    >>> state.phase, len(state.hands[state.to_move])
    (<Phase.PLAY: 'play'>, 16)
    """

    # Rich prints the fields of an attrs class, in tracebacks too, unless they have repr=False.
    _hands: Hands = attrs.field(repr=False)
    _stock: bytes = attrs.field(repr=False)
    _seed: int = attrs.field(repr=False)
    # Only on the first state of a match, for its events. It has no bearing on play.
    _prelude: Prelude | None = attrs.field(default=None, eq=False, repr=False)

    @staticmethod
    def new(
        variant: Variant,
        *,
        seed: int | None = None,
        dealer: int | None = None,
        deck: CardsLike | None = None,
        cut: int | None = None,
    ) -> GameState:
        """Cut for deal, and deal round 1.

        Args:
            variant: The rules.
            seed: Decides all chance in the match. By default, 128 random bits. A small seed can
                be guessed from one hand, so leave this out when people play.
            dealer: The first dealer, in place of the cut for deal.
            deck: The whole deck, top first, in place of this round's shuffle.
            cut: How many cards the dealer cuts in this round.
        """
        position, prelude = _setup.first_deal(variant, seed, dealer, deck, cut)
        return GameState(*position, prelude)

    @staticmethod
    def arrange(
        variant: Variant,
        *,
        hands: Iterable[CardsLike],
        sets: SetsLike | None = None,
        pile: CardsLike | None = None,
        stock: CardsLike = (),
        rest: Literal["stock", "pile"] = "stock",
        to_move: int = 0,
        phase: Phase | str = Phase.DRAW,
        scores: Iterable[int] | None = None,
        turn: int | None = None,
        dealer: int | None = None,
        cut: int | None = None,
        reshuffled: int = 0,
        round_number: int = 1,
        known: Iterable[CardsLike] | None = None,
        taken: Card | str | None = None,
        seed: int | None = None,
    ) -> GameState:
        """Set up a position inside a round, for a test, a puzzle or a tutorial.

        The keywords are named as the state's fields, and cards may be text. The cards not named
        are shuffled by `seed` and go under the `stock` given, or with ``rest="pile"`` under the
        `pile`. By default everybody has had a turn, the pile has one card, the cut was not exact,
        and only a card just `taken` is `known`.

        Raises:
            InvalidStateError: The position has a card too many, an impossible set, or the like.

        >>> state = GameState.arrange(
        ...     Variant.mille(), hands=["QS QH 2C", "5D 5H"], sets=[["7C 7D 7H"], []], pile="QD"
        ... )
        >>> [str(move) for move in state.legal_moves()]
        ['draw', 'pile QH QS']
        """
        position = _setup.arranged(
            variant,
            hands=hands,
            sets=sets,
            pile=pile,
            stock=stock,
            rest=rest,
            to_move=to_move,
            phase=phase,
            scores=scores,
            turn=turn,
            dealer=dealer,
            cut=cut,
            reshuffled=reshuffled,
            round_number=round_number,
            known=known,
            taken=taken,
            seed=seed,
        )
        return GameState(*position)

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, its cards, sorted."""
        return tuple(map(decode, self._hands))

    @property
    def stock(self) -> tuple[Card, ...]:
        """The face-down cards, top first."""
        return decode(self._stock)

    def legal_moves(self) -> tuple[Move, ...]:
        """Every legal move, once each. Empty only when the match is over.

        The order is fixed: `Draw`, `TakeTop`, then each `TakePile` by its cards; or each `Meld`
        by its set's rank (the wild set last) and its cards, each `LayOff` by its card and `onto`
        (None first), then each `Discard` by its card.
        """
        board = self._board
        return legal_moves(board, self._hands[board.to_move])

    def is_legal(self, move: Move) -> bool:
        """Whether `move` is among the legal moves."""
        return fault(self._board, self._hands[self._board.to_move], move) is None

    def apply(self, move: Move, *, seat: int | Unchecked | None = ANY_SEAT) -> GameState:
        """The state after `move`.

        Args:
            move: The move of the seat on turn.
            seat: Who sent the move. If given, any seat but the one to move is refused, None
                included, before the move is looked at.

        Raises:
            IllegalMoveError: The move is not legal.
        """
        board, hands = self._board, self._hands
        if seat is not ANY_SEAT and as_int(seat) != board.to_move:
            raise wrong_seat(seat, move)
        if reason := fault(board, hands[board.to_move], move):
            raise refusal(reason, board, hands[board.to_move], move)
        return GameState(*EFFECTS[type(move)](board, hands, self._stock, self._seed, move))

    def view(self, seat: int | None) -> _view.PlayerView:
        """What a seat can see, or for None what a spectator can."""
        hands = self._hands
        if seat is not None:
            seat = seat_number(seat, len(hands))
        hand = b"" if seat is None else hands[seat]
        return _view.PlayerView(self._board, seat, hand, tuple(map(len, hands)), len(self._stock))

    def __repr__(self) -> str:
        return f"<GameState: {self._summary()}>"
