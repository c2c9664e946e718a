"""Observations: a view as one vector of numbers.

Seats and sides are listed clockwise from the observer's own. Each part of the vector is packed as
float32 bytes. Most parts stay the same for many moves, so they are cached.
"""

from array import array
from functools import lru_cache
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from queens._engine.board import DRAW, PLAY, Board
from queens._engine.dealing import cards_needed
from queens._engine.rulebook import SLOTS, Rulebook
from queens._engine.tableau import closed_sets
from queens._model.arguments import check_instance
from queens._model.cards import CARDS
from queens._model.codes import SINGLE
from queens._model.errors import QueensError
from queens._play.internals import board_of, hand_of, position_of
from queens._play.state import GameState, PlayerView
from queens.rl._actions import Actions, checked_actions

# The bound of the observation space. float32 holds every whole number up to this exactly.
MAX_VALUE = 2**24

_pack_seat = Struct("3f").pack
_pack_side = Struct(f"{len(SLOTS) + 1}f").pack
_pack_flags = Struct("3f").pack
_pack_counters = Struct("4f").pack
_FLOAT32 = np.dtype(np.float32)
_NO_CARDS = array("f", [0] * len(CARDS))


def observe(view: PlayerView) -> dict[str, Any]:
    """Return the observation and action mask that the environment would give for this view.

    >>> from queens import GameState, Variant
    >>> state = GameState.new(Variant.mille(), seed=1)
    >>> seen = observe(state.view(state.to_move))
    >>> seen["observation"].shape, seen["action_mask"].nonzero()[0].tolist()
    ((469,), [0])
    """
    return observation_and_mask(view, checked_actions(check_instance("view", view, PlayerView)))


def observation_and_mask(view: PlayerView, actions: Actions) -> dict[str, Any]:
    return {"observation": observation(view), "action_mask": actions.mask(view.legal_moves())}


def whole_state(state: GameState) -> NDArray[np.float32]:
    """Seat 0's observation, followed by the cards of the other hands, the stock and any feet."""
    position = position_of(state)
    feet = position.feet if state.match_variant.foot_size else ()
    hidden = (*position.hands[1:], position.stock, *feet)
    counts = np.frombuffer(b"".join(map(_card_counts, hidden)), _FLOAT32)
    return np.concatenate([observation(state.view(0)), counts])


def observation(view: PlayerView) -> NDArray[np.float32]:
    seat, sizes = view.seat, view.hand_sizes
    if seat is None:
        raise QueensError("A spectator has no observation. Give the view of a seat.")
    board = board_of(view)
    round, known, tableaus, pile = board.round, board.known, board.tableaus, board.pile
    parts = [
        _card_counts(hand_of(view)),
        _ONE_HOT[pile[-1] if pile else None],
        _cached_card_counts(pile),
        _ONE_HOT[board.taken],
    ]
    to_move, dealer = board.to_move, round.dealer
    for other in _clockwise(seat, len(sizes)):
        parts.append(_cached_card_counts(known[other]))
        parts.append(_pack_seat(sizes[other], other == to_move, other == dealer))
    for side in _clockwise(round.rulebook.side_of[seat], len(tableaus)):
        parts.append(_side_part(tableaus[side].sets, round.scores[side]))
    cut_is_exact = round.cut is not None and round.cut == cards_needed(round.rulebook.variant)
    parts.append(_pack_flags(board.phase is DRAW, board.phase is PLAY, cut_is_exact))
    parts.append(
        _pack_counters(view.stock_size, board.turns_played, round.reshuffled, round.number)
    )
    variant = round.match_rulebook.variant
    if variant.foot_size or variant.aside_cards or variant.close_sets_at:
        parts += _optional_parts(board, seat)
    return np.frombuffer(bytearray().join(parts), _FLOAT32)  # A bytearray makes it writable.


def _optional_parts(board: Board, seat: int) -> list[bytes]:
    """The parts that only some variants have. They come last, so the others never move."""
    variant = board.round.match_rulebook.variant
    parts = []
    sides = _clockwise(variant.side_of(seat), variant.side_count)
    if variant.foot_size:
        sizes = [board.foot_sizes[other] for other in _clockwise(seat, variant.players)]
        parts.append(array("f", sizes).tobytes())
    if variant.aside_cards:
        parts += [_cached_card_counts(board.aside[side]) for side in sides]
    if variant.close_sets_at:
        parts += [_closed_part(board.round.rulebook, board.tableaus[side].sets) for side in sides]
    return parts


@lru_cache(maxsize=256)
def _clockwise(first: int, count: int) -> tuple[int, ...]:
    return (*range(first, count), *range(first))


def _card_counts(cards: bytes) -> bytes:
    """For each card in sorted order, how many copies of it are among `cards`."""
    counts = _NO_CARDS[:]
    for card in cards:
        counts[card] += 1.0
    return counts.tobytes()


_cached_card_counts = lru_cache(maxsize=1024)(_card_counts)


@lru_cache(maxsize=256)
def _side_part(sets: tuple[bytes, ...], score: int) -> bytes:
    clamped_score = max(-MAX_VALUE, min(MAX_VALUE, score))
    return _card_counts(b"".join(sets)) + _pack_side(*map(len, sets[: len(SLOTS)]), clamped_score)


@lru_cache(maxsize=256)
def _closed_part(rulebook: Rulebook, sets: tuple[bytes, ...]) -> bytes:
    """By slot: its closed sets, how many of those hold a wild, and the wilds in its open set."""
    closed = [closed_sets(sets, slot) for slot in SLOTS]
    with_wilds = [sum(bool(rulebook.wilds_in(cards)) for cards in own) for own in closed]
    open_wilds = [len(rulebook.wilds_in(sets[slot])) for slot in SLOTS]
    return array("f", [*map(len, closed), *with_wilds, *open_wilds]).tobytes()


# The counts for one card, or for None.
_ONE_HOT = {card[0] if card else None: _card_counts(card) for card in (b"", *SINGLE)}
