"""`PlayerView`: what one seat can see."""

from __future__ import annotations

from typing import final

import attrs

from queens._engine.planning import plan_lay
from queens._engine.refusals import refusal, wrong_seat
from queens._engine.sampling import sample
from queens._engine.turn import fault, legal_moves
from queens._model.cards import Card, CardsLike, Rank, to_cards
from queens._model.chance import to_seed
from queens._model.codes import decode, encode
from queens._model.errors import IllegalMoveError
from queens._model.moves import LayOff, Meld, Move
from queens._play import state as _state
from queens._play.in_sight import PublicFields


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

    @property
    def hand(self) -> tuple[Card, ...]:
        """This seat's cards, sorted; none for a spectator."""
        return decode(self._hand)

    def legal_moves(self) -> tuple[Move, ...]:
        """The state's legal moves if this seat is to move, and otherwise none."""
        return legal_moves(self._board, self._hand) if self.seat == self._board.to_move else ()

    def why_not(self, move: Move) -> IllegalMoveError | None:
        """None for a legal move, or the error that ``apply(move, seat=view.seat)`` would raise."""
        board, hand = self._board, self._hand
        if self.seat != board.to_move:
            return wrong_seat(self.seat, move)
        reason = fault(board, hand, move)
        return None if reason is None else refusal(reason, board, hand, move)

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
        selection, rank = encode(to_cards(cards)), None if onto is None else Rank(onto)
        if self.seat != self._board.to_move:
            raise wrong_seat(self.seat, None)
        return plan_lay(self._board, self._hand, selection, rank)

    def sample(self, seed: int) -> _state.GameState:
        """A playable state that gives this same view, with the unseen cards dealt at random.

        It takes no account of what earlier play implies. Its own seed is derived from `seed`, so
        it does not foresee the deals of ``GameState.new(variant, seed=seed)``.
        """
        position = sample(self._board, self.seat, self._hand, self.hand_sizes, to_seed(seed))
        return _state.GameState(*position)

    def __repr__(self) -> str:
        whose = "a spectator" if self.seat is None else f"seat {self.seat}"
        return f"<PlayerView of {whose}: {self._summary()}>"

    def _repr_svg_(self) -> str:
        # The one upward import: a notebook asks the view itself for its picture.
        from queens.render import svg

        return svg(self)
