"""Rules of the pile."""

from collections.abc import Iterator

import attrs

from queens import Card, Draw, Move, PlayerView, RoundStart, Rule, Take, TakePile, TakeTop
from queens._model.cards import plural
from queens._model.text import join_words
from queens.demands import Demand, LayTopCard, PileWaits
from queens.rules._fields import ADDED_LATER, as_text, card_set, check_flag, check_parsed


@attrs.frozen
class StopCards(Rule):
    """Nothing is taken from the pile while one of these cards is on top."""

    cards: frozenset[Card] = attrs.field(
        default="3C 3S", converter=card_set, validator=check_parsed, repr=as_text
    )
    """The cards that stop the pile."""

    def refuse_take(self, view: PlayerView, side: int, way: Take) -> str | None:
        if (top := view.pile[-1]) in self.cards:
            return f"Nothing can be taken from the pile while {top} is on top."
        return None

    def describe(self) -> str:
        if not self.cards:
            return "No card stops the pile."
        cards = join_words(sorted(self.cards), "or")
        return f"Nothing is taken from the pile while {cards} is on top."


@attrs.frozen
class FrozenPile(Rule):
    """A pile that holds a wild, or one of `aside_cards`, is taken only with two naturals.

    Its top card may still be taken alone, where the options allow that. Every card of the pile
    counts, even one below `pile_limit`. For a wild on top, see `pile_on_wild`.
    """

    until_opened: bool = attrs.field(default=False, validator=check_flag, metadata=ADDED_LATER)
    """Whether the pile is also frozen for a side that has not opened."""

    def refuse_take(self, view: PlayerView, side: int, way: Take) -> str | None:
        if way in (Take.TOP, Take.NATURAL_PAIR):
            return None
        variant = view.variant
        if variant.is_wild(view.pile[-1]) and variant.pile_on_wild == "two_wilds":
            return "The wild on top freezes the pile, and no natural cards match it."
        if card := _freezing_card(view):
            what = "a wild" if variant.is_wild(card) else card
            return f"The pile holds {what}, so you need two natural cards to take it."
        if self.until_opened and not view.has_opened[side]:
            return "Your side has not opened, so you need two natural cards to take the pile."
        return None

    def describe(self) -> str:
        also = ", and until your side has opened" if self.until_opened else ""
        return (
            f"The pile is frozen while it holds a wild or a card to lay aside{also}. A frozen pile "
            "is taken only with two naturals."
        )


@attrs.frozen
class MustTakePile(Rule):
    """With no stock left, a seat must take the pile if its top card fits one of its side's sets.

    It need not if the pile is frozen, as `FrozenPile` has it.
    """

    may_give_way = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        if view.stock_size or not (isinstance(move, Draw | TakeTop) and view.pile):
            return None
        variant, top = view.variant, view.pile[-1]
        can_refill = view.reshuffled < variant.reshuffles and len(view.pile) > 1
        sets = view.sets[variant.side_of(view.to_move)]
        sizes = [len(laid.cards) for laid in sets if laid.rank is top.rank]
        fits = any(size >= 3 and size != variant.close_sets_at for size in sizes)
        can_take = any(isinstance(other, TakePile) for other in view.legal_moves())
        if fits and can_take and not (can_refill or _freezing_card(view)):
            return f"The stock is gone and {top} fits your {plural(top.rank)}, so take the pile."
        return None

    def describe(self) -> str:
        return (
            "With no stock left, you must take the pile if its top card fits one of your side's "
            "sets. You need not if the pile holds a wild or a card to lay aside."
        )


@attrs.frozen
class OpenFromHand(Rule):
    """Of the pile, only the top card helps to open. The others wait until the side has opened."""

    remembers = True

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        yield PileWaits("The cards that came with the pile cannot be laid until you have opened.")


@attrs.frozen
class MustUseTopCard(Rule):
    """A card taken alone from the pile must be laid in that turn."""

    remembers = True

    def demands(self, start: RoundStart, side: int) -> Iterator[Demand]:
        yield LayTopCard(
            "A card that you take alone from the pile must be laid before you discard."
        )


def _freezing_card(view: PlayerView) -> Card | None:
    wild_ranks, aside = view.variant.wild_ranks, view.variant.aside_cards
    return next((card for card in view.pile if card.rank in wild_ranks or card in aside), None)
