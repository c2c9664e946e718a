"""`GameState`, a whole position, and `PlayerView`, the part of it that one seat can see."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import Literal, Never, Unpack, final

import attrs

from queens._engine.board import GAME_OVER, PLAY, Board, Phase, Position
from queens._engine.dealing import DealRecord
from queens._engine.effects import play
from queens._engine.house_rules import HouseTurn
from queens._engine.plan_lay import plan_lay
from queens._engine.playable import banking_fault, check_banking
from queens._engine.sampling import sample
from queens._engine.tableau import card_sets
from queens._engine.turn import Turn
from queens._model.arguments import as_int, seat_number
from queens._model.cards import Card, CardsLike, Rank, cards_text, to_cards, to_set_rank
from queens._model.chance import to_seed
from queens._model.codes import decode, encode
from queens._model.errors import QueensError, quoted
from queens._model.history import Played
from queens._model.moves import Deal, LayOff, Meld, Move, TakeOrLay, TakePile, TakeTop
from queens._model.refusals import Fault, IllegalMoveError, Reason
from queens._model.sets import CardSet
from queens._model.text import PrintsAsRepr
from queens._play.arranging import Arrangement, arrange_position, deal_first_round, replace_position
from queens._play.public_fields import PublicFields
from queens._play.typed_moves import parse_line
from queens._variant.variant import Variant


class Unchecked(Enum):
    """The default of `seat=`. It cannot be None, which is a spectator and must be refused."""

    SEAT = "any seat"

    def __repr__(self) -> str:
        return "<any seat>"


ANY_SEAT = Unchecked.SEAT


@final
@attrs.frozen(init=False, repr=False, match_args=False, weakref_slot=False)
class GameState(PublicFields):
    """One moment of a match. Make one with `new` or `arrange`; `apply` gives the next.

    A state holds every hidden card and the seed. Give players a `view` of it, never the state.

    >>> state = GameState.new(Variant.mille(), seed=1)
    >>> state = state.apply(state.legal_moves()[0])
    >>> state.phase, len(state.hands[state.to_move])
    (<Phase.PLAY: 'play'>, 16)
    """

    # Rich prints the fields of an attrs class, in tracebacks too, unless they have repr=False.
    _position: Position = attrs.field(repr=False)
    _turn: Turn = attrs.field(eq=False, repr=False)  # It decides what is legal.
    # Only on the first state of a match, for its events. It does not affect play.
    _first_deal: DealRecord | None = attrs.field(eq=False, repr=False)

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
        scores: Iterable[int] | None = None,
        round_number: int = 1,
    ) -> GameState:
        """Cut for deal, and deal round 1. Or deal a later round, from totals carried over.

        Args:
            variant: The rules.
            seed: Decides all chance in the match. By default, 128 random bits. A small seed can
                be guessed from one hand, so leave this out when people play.
            dealer: Who deals this round. By default, the seat that wins the cut for deal, or in a
                later round the seat to which the deal would have passed from it.
            deck: The whole deck, top first, in place of this round's shuffle.
            cut: How many cards the dealer cuts in this round.
            scores: By side, its total so far.
            round_number: The round to deal. A seed shuffles it as it would in the whole match.

        Raises:
            RuleError: A rule makes this round, or a later one, impossible to play.
        """
        return state_at(*deal_first_round(**locals()))

    @staticmethod
    def arrange(
        variant: Variant,
        *,
        hands: Iterable[CardsLike | int],
        sets: Iterable[Iterable[CardSet | CardsLike]] | None = None,
        feet: Iterable[CardsLike | int] | None = None,
        aside: Iterable[CardsLike] | None = None,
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
        history: Iterable[Played] | None = None,
    ) -> GameState:
        """Set up a position inside a round, for a test, a puzzle or a tutorial.

        The keywords are named as the state's fields, and cards may be text. A number in place of
        a hand or a foot stands for that many cards that are not named. The others are shuffled by
        `seed` and go under the `stock` given, or with ``rest="pile"`` under the `pile`.

        By default everybody has had a turn, no foot is left, the pile has one card, the cut was
        not exact, and only a card just `taken` is `known`. Where a rule remembers, `history` is
        empty by default. It may leave moves out, but those that it has must fit the position.

        Raises:
            InvalidStateError: The position has a card too many, an impossible set, or the like.

        >>> state = GameState.arrange(
        ...     Variant.mille(), hands=["QS QH 2C", "5D 5H"], sets=[["7C 7D 7H"], []], pile="QD"
        ... )
        >>> [str(move) for move in state.legal_moves()]
        ['draw', 'pile QH QS']
        """
        return state_at(arrange_position(**locals()))

    def replace(self, /, **keywords: Unpack[Arrangement]) -> GameState:
        """This position with some of `arrange`'s keywords changed, or its `variant`.

        All else is kept, the finished rounds and the seed too. Cards that you name are taken from
        the stock, and those that they replace go where `rest` says. A card stays `known` or
        `taken` while it is still there. The result is checked as `arrange` checks.

        Raises:
            InvalidStateError: The position cannot exist, or this one's round has been scored.

        >>> state = GameState.arrange(Variant.mille(), hands=["QS QH", "5C"], pile="4C")
        >>> state.replace(pile="4C QD").legal_moves()
        (Draw(), TakePile('QH QS'))
        """
        return state_at(replace_position(self, keywords))

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, its cards, sorted."""
        return tuple(map(decode, self._position.hands))

    @property
    def feet(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, its foot, sorted; empty once it is picked up, or the round is scored."""
        return tuple(map(decode, self._position.feet))

    @property
    def stock(self) -> tuple[Card, ...]:
        """The face-down cards, top first."""
        return decode(self._position.stock)

    def legal_moves(self) -> tuple[Move, ...]:
        """Every legal move, once each. Empty only when the match is over.

        The order is fixed: `Draw`, `TakeTop`, then each `TakePile` by its cards; or each `Meld`
        by its set's rank (the wild set last) and its cards, each `LayOff` by its card and `onto`
        (None first), then each `Discard` by its card. `Deal` and `Pass` each come alone.
        """
        return self._turn.legal_moves()

    def is_legal(self, move: Move) -> bool:
        """Whether `move` is among the legal moves."""
        return self._turn.fault(move) is None

    def apply(self, move: Move, *, seat: int | Unchecked | None = ANY_SEAT) -> GameState:
        """The state after `move`.

        Args:
            move: The move of the seat on turn.
            seat: Who sent the move. If given, any seat but the one to move is refused, None
                included, before the move is looked at.

        Raises:
            IllegalMoveError: The move is not legal.
        """
        if seat is not ANY_SEAT and as_int(seat) != self.to_move:
            raise wrong_seat(self._board, seat).error(move)
        if fault := self._turn.fault(move):
            raise fault.error(move)
        position = play(self._position, move)
        # A rule may switch banking on at some score, which could not be checked at the start.
        if type(move) is Deal and not banking_fault(self._turn.rulebook):
            check_banking(position.board.round.rulebook)
        return state_at(position)

    def view(self, seat: int | None) -> PlayerView:
        """What a seat can see, or for None what a spectator can."""
        board, hands, turn = self._board, self._position.hands, self._turn
        if seat is not None:
            seat = seat_number(seat, len(hands))
        if seat == board.to_move:
            return view_of(turn)
        hand = b"" if seat is None else hands[seat]
        return PlayerView(board, seat, hand, turn.hand_sizes, turn.stock_size, None)

    def _spectator(self, board: Board) -> PlayerView:
        return view_at(board, None, b"", self._turn.hand_sizes, self._turn.stock_size)

    def __reduce__(self) -> tuple[object, ...]:
        return state_at, (self._position, self._first_deal)

    def __repr__(self) -> str:
        return f"<GameState: {self._summary()}>"


@final
@attrs.frozen(repr=False, match_args=False, weakref_slot=False)
class PlayerView(PublicFields):
    """What one seat can see, from `GameState.view`. It holds no hidden card and no seed."""

    seat: int | None
    """Whose view this is; None for a spectator's."""
    _hand: bytes = attrs.field(repr=False)
    hand_sizes: tuple[int, ...]
    """By seat, how many cards it holds."""
    stock_size: int
    """How many cards the stock holds."""
    _turn: Turn | None = attrs.field(eq=False, repr=False)  # If this seat is to move.

    @property
    def hand(self) -> tuple[Card, ...]:
        """This seat's cards, sorted; none for a spectator."""
        return decode(self._hand)

    def legal_moves(self) -> tuple[Move, ...]:
        """The state's legal moves if this seat is to move, and otherwise none."""
        return self._turn.legal_moves() if self._turn else ()

    def why_not(self, move: Move) -> IllegalMoveError | None:
        """None for a legal move, or the error that ``apply(move, seat=view.seat)`` would raise."""
        fault = self._turn.fault(move) if self._turn else wrong_seat(self._board, self.seat)
        return fault.error(move) if fault else None

    def after(self, move: Move) -> Holding:
        """This seat's hand and its side's sets once a legal move is made.

        It shows no unseen card, so for `Draw` and `Deal` both are as they stand. It scores
        nothing, and is cheap enough for a `Rule` to call for every move.

        Raises:
            IllegalMoveError: As ``apply(move, seat=view.seat)`` would.

        >>> from queens import Variant
        >>> state = GameState.arrange(Variant.mille(), hands=["7C 7D 7H QS", 15], phase="play")
        >>> state.view(0).after(Meld("7C 7D 7H"))
        <Holding: hand 'QS', sets ['7C 7D 7H']>
        """
        turn = self._own_turn(move)
        if fault := turn.fault(move):
            raise fault.error(move)
        hand, sets = turn.cards_after(move)
        goes_out = turn.board.in_play and turn.board.is_out(turn.board.to_move, hand)
        return Holding(hand, sets, goes_out, goes_out or turn.blocks_round(move))

    def preview(self, *moves: TakeTop | TakePile | Meld | LayOff) -> PlayerView:
        """This seat's view after some takes and lays, so that a player can try out a turn.

        It shows no unseen card and scores nothing. If the moves empty the hand, the view has no
        cards and no moves, as what follows is the foot or the score.

        Raises:
            IllegalMoveError: A move is not legal when its turn comes.
            QueensError: A move is of another kind.

        >>> from queens import Variant
        >>> state = GameState.arrange(Variant.mille(), hands=["7C 7D 7H QS", 15], phase="play")
        >>> state.view(0).preview(Meld("7C 7D 7H")).legal_moves()
        (Discard('QS'),)
        """
        view = self
        for move in moves:
            if isinstance(move, Move) and not isinstance(move, TakeOrLay):
                raise QueensError(f"Only taking and laying can be previewed, and not '{move}'.")
            if error := view.why_not(move):
                raise error
            turn = view._own_turn().after(move)
            view = view_at(turn.board, view.seat, turn.hand, turn.hand_sizes, turn.stock_size)
        return view

    def plan_lay(
        self, cards: CardsLike, onto: Rank | str | None = None
    ) -> tuple[Meld | LayOff, ...]:
        """The legal moves, in order, that lay a whole selection of cards.

        Args:
            cards: Cards of the hand, of one rank or several. Wilds go with the naturals selected
                if they can. One strays to a set on which it loses points, such as a clean book,
                only if the seat is going out or no natural is selected.
            onto: The rank of the one set that all the cards must go on. A wild rank stands for
                the wild set.

        Raises:
            IllegalMoveError: The cards cannot all go down.

        >>> from queens import GameState, Variant
        >>> state = GameState.arrange(Variant.mille(), hands=["7C 7D 7H 7S 2C", "5D"], phase="play")
        >>> [str(move) for move in state.view(0).plan_lay("7C 7D 7H 7S 2C")]
        ['meld 7C 7D 7H', 'layoff 7S', 'layoff 2C on 7']
        """
        selection, rank = encode(to_cards(cards)), to_set_rank(onto)
        return plan_lay(self._own_turn(), selection, rank)

    def parse(self, text: str) -> tuple[Move, ...]:
        """The moves, in order, that a typed line means. Suits are needed only where they matter.

        It reads ``draw``, ``take``, ``pile 7 7``, ``meld 7 7 7 2``, ``lay off 2 on K``,
        ``discard queen of spades``, ``deal`` and ``pass``. Lays are planned as by `plan_lay`;
        whether any other move is legal is for `GameState.apply` to say.

        Raises:
            ParseError: The line is not a move, or is ambiguous. The message says which.
            IllegalMoveError: This seat is not to move, or no legal move could be meant.

        >>> from queens import Variant
        >>> state = GameState.arrange(Variant.mille(), hands=["7C 7D 7H QS 2C", 15], phase="play")
        >>> state.view(0).parse("meld 7 7 7 2")
        (Meld('7C 7D 7H'), LayOff('2C', onto='7'))
        """
        read = parse_line(text)
        return read(self._own_turn())

    def sample(self, seed: int) -> GameState:
        """A playable state that gives this same view, with the unseen cards dealt at random.

        It takes no account of what earlier play suggests. Its own seed is derived from `seed`, so
        it does not foresee the deals of ``GameState.new(variant, seed=seed)``.
        """
        if self.phase is PLAY and not self.hand_sizes[self.to_move]:
            raise QueensError("This preview has emptied the hand, so no state gives this view.")
        position = sample(self._board, self.seat, self._hand, self.hand_sizes, to_seed(seed))
        return state_at(position)

    def _spectator(self, board: Board) -> PlayerView:
        return view_at(board, None, b"", self.hand_sizes, self.stock_size)

    def _own_turn(self, move: Move | None = None) -> Turn:
        if self._turn is None:
            raise wrong_seat(self._board, self.seat).error(move)
        return self._turn

    def __reduce__(self) -> tuple[object, ...]:
        return view_at, (self._board, self.seat, self._hand, self.hand_sizes, self.stock_size)

    def __repr__(self) -> str:
        whose = "a spectator" if self.seat is None else f"seat {self.seat}"
        return f"<PlayerView of {whose}: {self._summary()}>"

    def _repr_svg_(self) -> str:
        # An upward import: a notebook asks the view itself for its picture.
        from queens.render import svg

        return svg(self)


def state_at(position: Position, first_deal: DealRecord | None = None) -> GameState:
    board, hands = position.board, position.hands
    turn = _turn_at(board, hands[board.to_move], tuple(map(len, hands)), len(position.stock))
    state = object.__new__(GameState)  # Its own __init__ only tells users what to call instead.
    state.__attrs_init__(board, position, turn, first_deal)
    return state


def view_at(
    board: Board, seat: int | None, hand: bytes, hand_sizes: tuple[int, ...], stock_size: int
) -> PlayerView:
    turn = _turn_at(board, hand, hand_sizes, stock_size) if seat == board.to_move else None
    return PlayerView(board, seat, hand, hand_sizes, stock_size, turn)


def _turn_at(board: Board, hand: bytes, hand_sizes: tuple[int, ...], stock_size: int) -> Turn:
    if board.round.has_refusals and board.in_play and hand:  # A preview may have none.
        return HouseTurn(board, hand, hand_sizes, stock_size, view_of)
    return Turn(board, hand, hand_sizes, stock_size)


def view_of(turn: Turn, is_movers: bool = True) -> PlayerView:
    """The view of the seat to move, or else a spectator's."""
    board = turn.board
    if not is_movers:
        return PlayerView(board, None, b"", turn.hand_sizes, turn.stock_size, None)
    return PlayerView(board, board.to_move, turn.hand, turn.hand_sizes, turn.stock_size, turn)


@final
@attrs.frozen(repr=False, match_args=False, weakref_slot=False)
class Holding(PrintsAsRepr):
    """The mover's hand and its side's sets once a move is made, from `PlayerView.after`."""

    _hand: bytes
    _sets: tuple[bytes, ...]
    goes_out: bool
    """Whether the move goes out: it empties the hand, and the seat has no foot left."""
    ends_round: bool
    """Whether the move is sure to end the round, by going out or by blocking it."""

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards left in the hand, sorted. A foot that would be picked up is not shown."""
        return decode(self._hand)

    @property
    def sets(self) -> tuple[CardSet, ...]:
        """The side's sets in the order of their ranks, with the wild set last."""
        return card_sets(self._sets)

    def __repr__(self) -> str:
        return f"<Holding: hand {cards_text(self.hand)!r}, sets {[str(one) for one in self.sets]}>"


def wrong_seat(board: Board, seat: object) -> Fault:
    """The fault of a move sent by a seat that is not to move."""
    if seat is not None and as_int(seat) is None:
        return Fault(Reason.NOT_YOUR_TURN, given=quoted(seat))
    if board.phase is GAME_OVER:
        return Fault(Reason.GAME_OVER)
    return Fault(Reason.NOT_YOUR_TURN, given=None)
