"""A view as one vector of numbers, with seats and sides counted from the observer's own."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from queens._engine.board import Phase
from queens._engine.dealing import cards_needed
from queens._model.cards import CARDS, Card, Rank
from queens._model.codes import code_of
from queens._play.positions import PlayerView

# The largest whole number below which float32 is exact.
LIMIT = 2**24


def observation(view: PlayerView, seat: int) -> NDArray[np.float32]:
    variant = view.variant
    seats = [(seat + step) % variant.players for step in range(variant.players)]
    sides = [variant.side_of(other) for other in seats[: variant.side_count]]
    pile, known, sets = view.pile, view.known, view.sets
    numbers = [
        *_counts(view.hand),
        *_counts(pile[-1:]),
        *_counts(pile),
        *_counts([view.taken] if view.taken else []),
    ]
    for other in seats:
        numbers += _counts(known[other])
        numbers += [view.hand_sizes[other], other == view.to_move, other == view.dealer]
    for side in sides:
        sizes = {one.rank: len(one.cards) for one in sets[side]}
        numbers += _counts(card for one in sets[side] for card in one.cards)
        numbers += [sizes.get(rank, 0) for rank in (*Rank, None)]
        numbers.append(max(-LIMIT, min(LIMIT, view.scores[side])))
    numbers += [
        view.phase is Phase.DRAW,
        view.phase is Phase.PLAY,
        view.cut == cards_needed(variant),
    ]
    numbers += [view.stock_size, view.turn, view.reshuffled, view.round_number]
    return np.array(numbers, dtype=np.float32)


def _counts(cards: Iterable[Card]) -> list[int]:
    counts = [0] * len(CARDS)
    for card in cards:
        counts[code_of(card)] += 1
    return counts
