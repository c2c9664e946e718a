"""Events: what happened in a match, as one seat may know it.

The engine adds them to an `EventLog`, in `effects.py` and `dealing.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ParamSpec, final

import attrs

from queens._model.cards import Card, Rank, cards_text, plural
from queens._model.results import RoundResult
from queens._model.text import Names, join_words, seat_name, side_name

if TYPE_CHECKING:
    from queens import PlayerView

P = ParamSpec("P")


@attrs.frozen(kw_only=True)
class Event(ABC):
    """The base of all events. Later releases may add kinds, so skip those that you do not know."""

    # It is required. Type checkers are shown a default, so that `EventLog.add` can fill it in.
    move_number: int = 0 if TYPE_CHECKING else attrs.field()
    """The move that caused this, counted from 1; 0 for what came before the first move."""

    @abstractmethod
    def describe(self, names: Sequence[str] | None = None) -> str:
        """A sentence for a log, with the players' `names` by seat. `str` gives it without names."""

    def __str__(self) -> str:
        return self.describe()


@final
@attrs.frozen(kw_only=True)
class Resumed(Event):
    """The game starts from a checkpoint, or from another position that is not a first deal."""

    view: "PlayerView"
    """That position, as the seat sees it."""

    def describe(self, names: Names = None) -> str:
        mover = seat_name(self.view.to_move, names)
        return f"{mover} is to move, as play starts in round {self.view.round_number}."


@final
@attrs.frozen(kw_only=True)
class CutForDeal(Event):
    """A seat cut a card to see who deals first."""

    seat: int
    card: Card

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} cut {self.card} for the deal."


@final
@attrs.frozen(kw_only=True)
class DealerCut(Event):
    """The dealer tried to lift exactly the cards needed."""

    seat: int
    cut: int
    """How many cards were lifted."""
    needed: int
    """How many would earn the bonus."""

    def describe(self, names: Names = None) -> str:
        miss = "exactly right" if self.cut == self.needed else f"needing {self.needed}"
        return f"{seat_name(self.seat, names)} cut the deck at {self.cut}, {miss}."


@final
@attrs.frozen(kw_only=True)
class Dealt(Event):
    """A round was dealt."""

    seat: int
    """The dealer."""
    round_number: int
    hand: tuple[Card, ...]
    """The cards dealt to the seat whose events these are; none for a spectator."""
    upcard: Card

    def describe(self, names: Names = None) -> str:
        dealer = seat_name(self.seat, names)
        return f"{dealer} dealt round {self.round_number} and turned up {self.upcard}."


@final
@attrs.frozen(kw_only=True)
class UpcardBuried(Event):
    """A wild or an aside card was turned up before the upcard, and went back into the stock."""

    card: Card
    is_aside: bool = False
    """Whether the card is one of `aside_cards`, and not a wild."""

    def describe(self, names: Names = None) -> str:
        why = "it cannot start the pile" if self.is_aside else "it is wild"
        return f"{self.card} came up first, and was buried in the stock because {why}."


@final
@attrs.frozen(kw_only=True)
class UpcardCovered(Event):
    """A wild or an aside card was turned up before the upcard, and stays in the pile under it."""

    card: Card

    def describe(self, names: Names = None) -> str:
        return f"{self.card} came up first, and was covered with another card."


@final
@attrs.frozen(kw_only=True)
class Reshuffled(Event):
    """The pile, except its top card, became the stock."""

    stock_size: int
    """The size of the new stock, before the draw."""

    def describe(self, names: Names = None) -> str:
        return f"The pile was shuffled into a new stock of {self.stock_size}."


@final
@attrs.frozen(kw_only=True)
class Drew(Event):
    """A seat drew a card from the stock, in its draw or to replace a card laid aside.

    A draw of several cards gives one event for each.
    """

    seat: int
    card: Card | None
    """The card, for the seat that drew it; None for everybody else."""

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} drew {self.card or 'a card'} from the stock."


@final
@attrs.frozen(kw_only=True)
class TookTop(Event):
    """A seat took the top card of the pile."""

    seat: int
    card: Card

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} took {self.card} from the pile."


@final
@attrs.frozen(kw_only=True)
class TookPile(Event):
    """A seat took the pile, or as much of it as `pile_limit` allows."""

    seat: int
    cards: tuple[Card, ...]
    """The two cards that it laid from its hand; none if the top card went on a set alone."""
    top: Card
    """The top of the pile, which was laid with them."""
    onto: Rank | None
    """The rank of the set that they started or joined; None for the wild set."""
    picked_up: tuple[Card, ...]
    """The cards from under the top one, which went into its hand or were then laid aside."""

    def describe(self, names: Names = None) -> str:
        rest = f" and picking up {len(self.picked_up)} more" if self.picked_up else ""
        laid = (
            f"laying {cards_text(self.cards)} with {self.top}"
            if self.cards
            else f"laying off {self.top}"
        )
        return f"{seat_name(self.seat, names)} took the pile, {laid}{rest}."


@final
@attrs.frozen(kw_only=True)
class JokersBanked(Event):
    """A seat's jokers went to its side's set by themselves."""

    seat: int
    count: int

    def describe(self, names: Names = None) -> str:
        jokers = "a joker" if self.count == 1 else f"{self.count} jokers"
        return f"{seat_name(self.seat, names)} banked {jokers}."


@final
@attrs.frozen(kw_only=True)
class LaidAside(Event):
    """One of `aside_cards` went face up to a seat's side. Any replacement follows, as a `Drew`."""

    seat: int
    card: Card

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} laid {self.card} aside."


@final
@attrs.frozen(kw_only=True)
class FootTaken(Event):
    """A seat emptied its hand, and picked up its foot."""

    seat: int
    count: int
    """How many cards the foot held."""
    cards: tuple[Card, ...]
    """Those cards, for the seat that picked them up; none for everybody else."""

    def describe(self, names: Names = None) -> str:
        cards = f": {cards_text(self.cards)}" if self.cards else ""
        return f"{seat_name(self.seat, names)} picked up a foot of {self.count}{cards}."


@final
@attrs.frozen(kw_only=True)
class Melded(Event):
    """A seat laid three cards as a set."""

    seat: int
    cards: tuple[Card, ...]
    onto: Rank | None
    """The rank of the set; None for the wild set."""

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} melded {cards_text(self.cards)}."


@final
@attrs.frozen(kw_only=True)
class LaidOff(Event):
    """A seat added a card to a set."""

    seat: int
    card: Card
    onto: Rank | None
    """The rank of the set, even for a natural; None for the wild set."""

    def describe(self, names: Names = None) -> str:
        onto = plural(self.onto) if self.onto else "wild set"
        return f"{seat_name(self.seat, names)} laid {self.card} on the {onto}."


@final
@attrs.frozen(kw_only=True)
class Discarded(Event):
    """A seat discarded, and its turn ended."""

    seat: int
    card: Card

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} discarded {self.card}."


@final
@attrs.frozen(kw_only=True)
class Passed(Event):
    """House rules left a seat no move, and its turn ended with no discard."""

    seat: int
    taken_back: tuple[Card, ...]
    """The cards of an unfinished opening, which went from the table into its hand."""

    def describe(self, names: Names = None) -> str:
        cards = f", taking back {cards_text(self.taken_back)}" if self.taken_back else ""
        return f"{seat_name(self.seat, names)} had no move and passed{cards}."


@final
@attrs.frozen(kw_only=True)
class WentOut(Event):
    """A seat emptied its hand, and had no foot left."""

    seat: int

    def describe(self, names: Names = None) -> str:
        return f"{seat_name(self.seat, names)} went out."


@final
@attrs.frozen(kw_only=True)
class RoundScored(Event):
    """The hands were shown and the round was scored."""

    round_number: int
    result: RoundResult
    hands: tuple[tuple[Card, ...], ...]
    """By seat, the cards that it was left with, including any foot."""
    scores: tuple[int, ...]
    """By side, its score with this round's added."""

    def describe(self, names: Names = None) -> str:
        sides, players = len(self.scores), len(self.hands)
        lines = [
            f"{side_name(side, sides, players, names)} {line.total:+} to {score}"
            for side, (line, score) in enumerate(zip(self.result.sides, self.scores, strict=True))
        ]
        ending = "is blocked" if self.result.went_out is None else "is scored"
        return f"Round {self.round_number} {ending}: {'; '.join(lines)}."


@final
@attrs.frozen(kw_only=True)
class MatchWon(Event):
    """The match ended."""

    winners: tuple[int, ...]
    """The sides that won."""
    seats: tuple[int, ...]
    """The seats of those sides."""

    def describe(self, names: Names = None) -> str:
        verb = "won the match" if len(self.winners) == 1 else "tied for the match"
        return f"{join_words([seat_name(seat, names) for seat in self.seats])} {verb}."


# Every kind of event above. `Event.__subclasses__()` may also list classes that attrs replaced.
KINDS: tuple[type[Event], ...] = tuple(
    kind for kind in [*globals().values()] if isinstance(kind, type) and Event in kind.__bases__
)


class EventLog:
    """Collects events, as one seat may know them. The code that changes a position adds to it."""

    def __init__(self, viewer: int | None, move_number: int) -> None:
        self.viewer = viewer  # The seat that is told, or None for a spectator.
        self.move_number = move_number  # Of the move that is being played.
        self.events: list[Event] = []

    def add(self, kind: Callable[P, Event], *args: P.args, **fields: P.kwargs) -> None:
        fields["move_number"] = self.move_number
        self.events.append(kind(*args, **fields))
