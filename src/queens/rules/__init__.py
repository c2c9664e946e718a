"""The shelf: house rules that many tables play, ready to use.

Every reader of files knows them by name. They decide by the public API alone, as your own rules
would, and are examples to copy. Only their sentences use the library's helpers for wording.

>>> from queens import Variant
>>> house = Variant.partnership().with_rules(OpeningByScore(), BooksToGoOut(count=2))
>>> house.rules[1].describe()
'A side needs two sets of seven to go out.'
"""

from queens.rules._deal import ByRound, LoserDeals, OpeningByScore
from queens.rules._laying import (
    BooksToGoOut,
    LaidOnlyToGoOut,
    NoWildDiscards,
    PartnersInFoot,
    UnlaidRanks,
    WildsNeverOutnumber,
)
from queens.rules._pile import FrozenPile, MustTakePile, MustUseTopCard, OpenFromHand, StopCards
from queens.rules._scoring import AsideBonus, BookBonus, ConcealedBonus, HeldPenalty, WinBy

__all__ = [
    "AsideBonus",
    "BookBonus",
    "BooksToGoOut",
    "ByRound",
    "ConcealedBonus",
    "FrozenPile",
    "HeldPenalty",
    "LaidOnlyToGoOut",
    "LoserDeals",
    "MustTakePile",
    "MustUseTopCard",
    "NoWildDiscards",
    "OpenFromHand",
    "OpeningByScore",
    "PartnersInFoot",
    "StopCards",
    "UnlaidRanks",
    "WildsNeverOutnumber",
    "WinBy",
]
