"""What a player knows of the deck before the deal."""

from functools import lru_cache
from typing import NamedTuple

from queens._engine.rulebook import SLOTS, Rulebook
from queens._model.codes import distinct


class DeckFacts(NamedTuple):
    average: float  # a card's value: the unit in which the bots judge points
    typical: int  # the card whose value is nearest to that
    wild_share: float  # of the deck
    to_slots: bytes  # for `bytes.translate`
    # By slot: how many cards go there, and the value of the dearest.
    copies: tuple[int, ...]
    dearest: tuple[int, ...]
    # By card: the same for any two cards that differ only in a suit that does not score.
    kind: tuple[tuple[int, int], ...]


@lru_cache(maxsize=64)
def deck_facts(rulebook: Rulebook) -> DeckFacts:
    deck = rulebook.deck
    to_slots = rulebook.slot_of.ljust(256, b"\0")
    in_play = [
        [card for card in distinct(deck) if rulebook.slot_of[card] == slot] for slot in SLOTS
    ]
    # With no values at all there is still a round to win, so the unit is never 0.
    average = rulebook.value(deck) / len(deck) or 1.0
    return DeckFacts(
        average=average,
        typical=min(deck, key=lambda card: abs(rulebook.values[card] - average)),
        wild_share=len(rulebook.wilds_in(deck)) / len(deck),
        to_slots=to_slots,
        copies=tuple(map(deck.translate(to_slots).count, SLOTS)),
        dearest=tuple(max((rulebook.values[card] for card in own), default=0) for own in in_play),
        kind=tuple((card // 4, value) for card, value in enumerate(rulebook.values)),
    )
