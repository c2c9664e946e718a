"""The fields that every seat can see, which `GameState` and `PlayerView` both have."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from queens._engine import standing
from queens._engine.board import GAME_OVER, Board, Phase
from queens._engine.opening import has_opened, still_to_lay
from queens._engine.tableau import card_sets
from queens._model.arguments import check_instance
from queens._model.cards import CARDS, Card
from queens._model.codes import decode
from queens._model.history import Played, no_history
from queens._model.results import RoundResult
from queens._model.sets import BookKind, CardSet, Opening
from queens._model.standing import PileStatus, ToGoOut
from queens._model.text import PrintsAsRepr
from queens._variant.variant import Variant

if TYPE_CHECKING:
    from queens import PlayerView


@attrs.frozen(repr=False, match_args=False, weakref_slot=False)
class PublicFields(PrintsAsRepr):
    _board: Board = attrs.field(repr=False)

    @property
    def variant(self) -> Variant:
        """The rules being played, with the options in force in this round."""
        return self._board.round.rulebook.variant

    @property
    def match_variant(self) -> Variant:
        """The variant that the match was started with, which is also the one saved.

        It differs from `variant` only where a rule has `~Rule.round_options`.
        """
        return self._board.round.match_rulebook.variant

    @property
    def phase(self) -> Phase:
        """What the game is waiting for."""
        return self._board.phase

    @property
    def to_move(self) -> int:
        """The seat to move. Once a round is scored, the seat that deals next."""
        return self._board.to_move

    @property
    def dealer(self) -> int:
        """The seat that dealt this round."""
        return self._board.round.dealer

    @property
    def round_number(self) -> int:
        """The number of the round on the table, from 1."""
        return self._board.round.number

    @property
    def turn(self) -> int:
        """How many turns have ended in this round, by a discard or a pass."""
        return self._board.turns_played

    @property
    def cut(self) -> int | None:
        """How many cards the dealer cut; None if the variant has no cut bonus."""
        return self._board.round.cut

    @property
    def sets(self) -> tuple[tuple[CardSet, ...], ...]:
        """By side, its sets in the order of their ranks, with the wild set last.

        Closed sets come before the open set of their rank.
        """
        return tuple([card_sets(table.sets) for table in self._board.tableaus])

    @property
    def aside(self) -> tuple[tuple[Card, ...], ...]:
        """By side, its cards laid aside, sorted."""
        return tuple(map(decode, self._board.aside))

    @property
    def foot_sizes(self) -> tuple[int, ...]:
        """By seat, how many cards its foot has; 0 once it is picked up, or the round is scored."""
        return self._board.foot_sizes

    @property
    def to_open(self) -> tuple[Opening, ...]:
        """By side, what it has still to lay in order to open."""
        round = self._board.round
        sides = zip(self._board.sets(), round.openings, strict=True)
        return tuple([still_to_lay(round.rulebook, sets, needed) for sets, needed in sides])

    @property
    def has_opened(self) -> tuple[bool, ...]:
        """By side, whether it has laid all that its opening needs."""
        return tuple([has_opened(self._board, side) for side in self._sides()])

    @property
    def to_go_out(self) -> tuple[ToGoOut | None, ...]:
        """By side, what house rules would keep it in for, with these sets; None if nothing."""
        return tuple([standing.to_go_out(self._board, side) for side in self._sides()])

    @property
    def laid_points(self) -> tuple[int, ...]:
        """By side, the values of its sets and aside cards, and what `~Rule.score_set` gives.

        No hand is counted, and no multiplier.
        """
        board = self._board
        sides = zip(board.sets(), board.aside, strict=True)
        return tuple([standing.laid_points(board.round.rulebook, *side) for side in sides])

    def book_kind(self, laid: CardSet) -> BookKind | None:
        """The kind of book that a set is; None if it is no book.

        A book is a set that one of the `~Rule.demands` would count, or `~Rule.score_set` pays for.
        """
        return standing.book_kind(self._board.round, check_instance("laid", laid, CardSet))

    def is_closed(self, laid: CardSet) -> bool:
        """Whether a set takes no more cards, so that another of its rank may be started."""
        return len(check_instance("laid", laid, CardSet).cards) == self.variant.close_sets_at

    @property
    def pile_status(self) -> tuple[PileStatus, ...]:
        """By side, how it may take from the pile at its next draw, if this card is still on top.

        A rule's `~Rule.refuse` goes by the hand, so it is left out.
        """
        board = self._board
        view = self._spectator(board.without_rules())
        return tuple([standing.pile_status(board, side, view) for side in self._sides()])

    @property
    def pile(self) -> tuple[Card, ...]:
        """The discards, top last."""
        return decode(self._board.pile)

    @property
    def taken(self) -> Card | None:
        """The card taken by `TakeTop` in this turn, if any."""
        return None if self._board.taken is None else CARDS[self._board.taken]

    @property
    def known(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards seen going into its hand, as from the pile, and not seen leaving.

        Once the round is scored, the whole hand.
        """
        return tuple(map(decode, self._board.known))

    @property
    def history(self) -> Sequence[Played]:
        """This round's moves in order, as the whole table saw them. Use it like a tuple.

        Raises:
            QueensError: No rule of the variant `~Rule.remembers`.
        """
        if self._board.history is None:
            raise no_history()
        return self._board.history

    @property
    def reshuffled(self) -> int:
        """How often in this round the pile has become a new stock."""
        return self._board.round.reshuffled

    @property
    def scores(self) -> tuple[int, ...]:
        """By side, the total of the rounds scored so far."""
        return self._board.round.scores

    @property
    def rounds(self) -> tuple[RoundResult, ...]:
        """The result of each round scored so far."""
        return tuple(self._board.round.results)

    @property
    def winners(self) -> tuple[int, ...]:
        """The sides that won the match; empty until it is over."""
        return self._board.round.winners

    @property
    def is_over(self) -> bool:
        """Whether the match has ended."""
        return self._board.phase is GAME_OVER

    def _sides(self) -> range:
        return range(len(self._board.tableaus))

    def _spectator(self, board: Board) -> "PlayerView":
        """A spectator's view, with this board."""
        raise NotImplementedError

    def _summary(self) -> str:
        return (
            f"round {self.round_number}, turn {self.turn}, {self.phase}, "
            f"seat {self.to_move} to move, scores {self.scores}"
        )

    def __rich_repr__(self) -> list[str]:
        return [self._summary()]
