"""A position as it is, `GameState`, and as one seat sees it, `PlayerView`. Each gives the other."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, Never, final

import attrs

from queens._engine.board import Board, Hands, Phase, Position
from queens._engine.dealing import Prelude
from queens._engine.effects import EFFECTS
from queens._engine.house import HouseTurn
from queens._engine.planning import plan_lay
from queens._engine.sampling import sample
from queens._engine.turn import Turn
from queens._model.arguments import as_int, seat_number
from queens._model.cards import Card, CardsLike, Rank, set_named, to_cards
from queens._model.chance import to_seed
from queens._model.codes import decode, encode
from queens._model.moves import LayOff, Meld, Move
from queens._model.refusals import IllegalMoveError
from queens._model.sets import CardSet
from queens._play import setup
from queens._play.in_sight import InSight
from queens._play.seats import ANY_SEAT, Unchecked, wrong_seat
from queens._play.typed_moves import reading_of
from queens._variant.variant import Variant


@final
@attrs.frozen(init=False, repr=False, match_args=False, weakref_slot=False)
class GameState(InSight):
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
    _prelude: Prelude | None = attrs.field(eq=False, repr=False)

    def __init__(self, *arguments: Never, **keywords: Never) -> None:
        raise TypeError(
            "A GameState is not made this way. Call GameState.new(variant) to deal one, "
            "or GameState.arrange(variant, hands=...) to set one up."
        )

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
        position, prelude = setup.first_deal(variant, seed, dealer, deck, cut)
        return state_at(position, prelude)

    @staticmethod
    def arrange(
        variant: Variant,
        *,
        hands: Iterable[CardsLike | int],
        sets: Iterable[Iterable[CardSet | CardsLike]] | None = None,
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

        The keywords are named as the state's fields, and cards may be text. A number in place of
        a hand stands for that many cards that are not named. The others are shuffled by `seed` and
        go under the `stock` given, or with ``rest="pile"`` under the `pile`.
        By default everybody has had a turn, the pile has one card, the cut was not exact,
        and only a card just `taken` is `known`.

        Raises:
            InvalidStateError: The position has a card too many, an impossible set, or the like.

        >>> state = GameState.arrange(
        ...     Variant.mille(), hands=["QS QH 2C", "5D 5H"], sets=[["7C 7D 7H"], []], pile="QD"
        ... )
        >>> [str(move) for move in state.legal_moves()]
        ['draw', 'pile QH QS']
        """
        position = setup.arranged(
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
        return state_at(position)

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
        turn = self._turn()
        turn.offered = turn.legal_moves()
        return turn.offered

    def is_legal(self, move: Move) -> bool:
        """Whether `move` is among the legal moves."""
        return self._turn().fault(move) is None

    def apply(self, move: Move, *, seat: int | Unchecked | None = ANY_SEAT) -> GameState:
        """The state after `move`.

        Args:
            move: The move of the seat on turn.
            seat: Who sent the move. If given, any seat but the one to move is refused, None
                included, before the move is looked at.

        Raises:
            IllegalMoveError: The move is not legal.
        """
        board = self._board
        if seat is not ANY_SEAT and as_int(seat) != board.to_move:
            raise wrong_seat(board, seat).error(move)
        turn = self._turn()
        # A move that was just taken from the list needs no second look.
        if id(move) not in map(id, turn.offered) and (fault := turn.fault(move)):
            raise fault.error(move)
        return state_at(EFFECTS[type(move)](board, self._hands, self._stock, self._seed, move))

    def view(self, seat: int | None) -> PlayerView:
        """What a seat can see, or for None what a spectator can."""
        hands = self._hands
        if seat is not None:
            seat = seat_number(seat, len(hands))
        hand = b"" if seat is None else hands[seat]
        return _view_at(self._board, seat, hand, tuple(map(len, hands)), len(self._stock))

    def _turn(self) -> Turn:
        board, hands, turn = self._board, self._hands, _latest_turn
        hand = hands[board.to_move]
        if turn and turn.board is board and turn.hand is hand:
            return turn
        return _new_turn(board, hand, tuple(map(len, hands)), len(self._stock))

    def __repr__(self) -> str:
        return f"<GameState: {self._summary()}>"


@final
@attrs.frozen(repr=False, match_args=False, weakref_slot=False)
class PlayerView(InSight):
    """What one seat can see, from `GameState.view`. It holds no hidden card and no seed."""

    seat: int | None
    """Whose view this is; None for a spectator's."""
    _hand: bytes = attrs.field(repr=False)
    hand_sizes: tuple[int, ...]
    """By seat, how many cards it holds."""
    stock_size: int
    """How many cards the stock holds."""

    @property
    def hand(self) -> tuple[Card, ...]:
        """This seat's cards, sorted; none for a spectator."""
        return decode(self._hand)

    def legal_moves(self) -> tuple[Move, ...]:
        """The state's legal moves if this seat is to move, and otherwise none."""
        return self._turn().legal_moves() if self.seat == self._board.to_move else ()

    def why_not(self, move: Move) -> IllegalMoveError | None:
        """None for a legal move, or the error that ``apply(move, seat=view.seat)`` would raise."""
        on_turn = self.seat == self._board.to_move
        fault = self._turn().fault(move) if on_turn else wrong_seat(self._board, self.seat)
        return fault.error(move) if fault else None

    def plan_lay(
        self, cards: CardsLike, onto: Rank | str | None = None
    ) -> tuple[Meld | LayOff, ...]:
        """The legal moves, in order, that lay a whole selection of cards.

        Args:
            cards: Cards of the hand, of one rank or several. Wilds go with the naturals selected
                if they can, and otherwise wherever there is room.
            onto: The rank of the one set that all the cards must go on. A wild rank stands for
                the wild set.

        Raises:
            IllegalMoveError: The cards cannot all go down.

        >>> from queens import GameState, Variant
        >>> state = GameState.arrange(Variant.mille(), hands=["7C 7D 7H 7S 2C", "5D"], phase="play")
        >>> [str(move) for move in state.view(0).plan_lay("7C 7D 7H 7S 2C")]
        ['meld 7C 7D 7H', 'layoff 7S', 'layoff 2C on 7']
        """
        selection, rank = encode(to_cards(cards)), set_named(onto)
        if self.seat != self._board.to_move:
            raise wrong_seat(self._board, self.seat).error(None)
        return plan_lay(self._turn(), selection, rank)

    def parse(self, text: str) -> tuple[Move, ...]:
        """The moves, in order, that a typed line means. Suits are needed only where they matter.

        It reads ``draw``, ``take``, ``pile 7 7``, ``meld 7 7 7 2``, ``lay off 2 on K``,
        ``discard queen of spades`` and ``deal``. Lays are planned as by `plan_lay`; whether any
        other move is legal is for `GameState.apply` to say.

        Raises:
            ParseError: The line is not a move, or leaves a doubt. The message says which.
            IllegalMoveError: This seat is not to move, or no legal move could be meant.

        >>> from queens import Variant
        >>> state = GameState.arrange(Variant.mille(), hands=["7C 7D 7H QS 2C", 15], phase="play")
        >>> state.view(0).parse("meld 7 7 7 2")
        (Meld('7C 7D 7H'), LayOff('2C', onto='7'))
        """
        read = reading_of(text)
        if self.seat != self._board.to_move:
            raise wrong_seat(self._board, self.seat).error(None)
        return read(self._turn())

    def sample(self, seed: int) -> GameState:
        """A playable state that gives this same view, with the unseen cards dealt at random.

        It takes no account of what earlier play suggests. Its own seed is derived from `seed`, so
        it does not foresee the deals of ``GameState.new(variant, seed=seed)``.
        """
        position = sample(self._board, self.seat, self._hand, self.hand_sizes, to_seed(seed))
        return state_at(position)

    def _turn(self) -> Turn:
        turn = _latest_turn
        if turn and turn.board is self._board and turn.hand is self._hand:
            return turn
        return _new_turn(self._board, self._hand, self.hand_sizes, self.stock_size)

    def __repr__(self) -> str:
        whose = "a spectator" if self.seat is None else f"seat {self.seat}"
        return f"<PlayerView of {whose}: {self._summary()}>"

    def _repr_svg_(self) -> str:
        # The one upward import: a notebook asks the view itself for its picture.
        from queens.render import svg

        return svg(self)


def _draft_of(frozen: type) -> Any:
    """A subclass that can be filled in, in a third of the time that the frozen class takes."""
    thawed = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    return type(f"Draft{frozen.__name__}", (frozen,), {"__slots__": (), **thawed})


_DraftState, _DraftView = _draft_of(GameState), _draft_of(PlayerView)


def state_at(position: Position, prelude: Prelude | None = None) -> GameState:
    state = _DraftState()
    state._board, state._hands, state._stock, state._seed = position
    state._prelude = prelude
    state.__class__ = GameState
    return state  # type: ignore[no-any-return]


def _view_at(
    board: Board, seat: int | None, hand: bytes, hand_sizes: tuple[int, ...], stock_size: int
) -> PlayerView:
    view = _DraftView()
    view._board, view.seat, view._hand = board, seat, hand
    view.hand_sizes, view.stock_size = hand_sizes, stock_size
    view.__class__ = PlayerView
    return view  # type: ignore[no-any-return]


class _HouseTurn(HouseTurn):
    __slots__ = ()
    make_view = staticmethod(_view_at)


# Kept so that choosing a move and then making it needs one turn, and asks users' rules only once.
# Positions that share a board, as samples do, have the same sizes.
_latest_turn: Turn | None = None


def _new_turn(board: Board, hand: bytes, hand_sizes: tuple[int, ...], stock_size: int) -> Turn:
    global _latest_turn
    kind = _HouseTurn if board.round.rulebook.refusers and board.in_play else Turn
    turn = _latest_turn = kind(board, hand, hand_sizes, stock_size)
    return turn
