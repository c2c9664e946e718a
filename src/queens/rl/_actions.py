"""The action space: a number for each move that a variant can ever allow."""

from functools import lru_cache
from itertools import combinations_with_replacement
from typing import assert_never, get_args

import numpy as np
from numpy.typing import NDArray

from queens._engine.dealing import rules_changing, start_of
from queens._model.arguments import whole_number
from queens._model.cards import Card, Rank
from queens._model.codes import code_of
from queens._model.errors import QueensError, quoted
from queens._model.moves import Deal, Discard, Draw, LayOff, Meld, Move, Pass, TakePile, TakeTop
from queens._play.internals import board_of, codes_of
from queens._play.public_fields import PublicFields
from queens._variant.rule import RoundStart
from queens._variant.variant import Variant

_INT8 = np.dtype(np.int8)
_MOVE_TYPES = frozenset(get_args(Move))
# The options that the actions depend on and that a rule can change, with their names in messages.
_ACTION_OPTIONS = {"wild_ranks": "the wild ranks", "pile_by_lay_off": "the ways to take the pile"}

# The options that add to the observation if the match's variant has them.
_OBSERVED_OPTIONS = ("foot_size", "aside_cards", "close_sets_at")


class Actions:
    """Converts between a variant's moves and their action numbers."""

    def __init__(self, variant: Variant) -> None:
        self.moves = all_moves(variant)
        self._numbers = {_key(move): number for number, move in enumerate(self.moves)}

    def move_of(self, action: object) -> Move:
        if type(action) is int and 0 <= action < len(self.moves):
            return self.moves[action]
        return self.moves[whole_number("An action", action, 0, len(self.moves) - 1)]

    def action_of(self, move: Move) -> int:
        if type(move) not in _MOVE_TYPES or _key(move) not in self._numbers:
            raise QueensError(f"No action stands for {quoted(move)} in this variant.")
        return self._numbers[_key(move)]

    def mask(self, moves: tuple[Move, ...]) -> NDArray[np.int8]:
        """An array with 1 for the action of each of these moves, and 0 for the other actions."""
        mask, numbers = bytearray(len(self.moves)), self._numbers
        for move in moves:
            if type(move) is Discard:  # Most moves are discards, so save the call to `_key`.
                mask[numbers[code_of(move.card)]] = 1
            elif (key := _key(move)) is not None:
                mask[numbers[key]] = 1
        return np.frombuffer(mask, _INT8)


actions_of = lru_cache(maxsize=16)(Actions)


def checked_actions(source: PublicFields) -> Actions:
    """The actions of a state's or view's match. Check that no rule changes them in this round."""
    match = source.match_variant
    if source.variant is not match:
        check_actions_unchanged(start_of(board_of(source)))
    return actions_of(match)


def check_actions_unchanged(start: RoundStart) -> None:
    """Check that in this round no rule changes an option that the actions depend on."""
    for option, description in _ACTION_OPTIONS.items():
        if (rule := next(rules_changing(option, start), None)) is not None:
            raise QueensError(
                f"The rule {rule.name!r} changes {description} in round {start.round_number}. The "
                f"actions of queens_v0 depend on {option}, so no round may change it."
            )
    for option in _OBSERVED_OPTIONS:
        if getattr(start.variant, option):
            continue
        if (rule := next(rules_changing(option, start), None)) is not None:
            raise QueensError(
                f"The rule {rule.name!r} switches on {option} in round {start.round_number}. The "
                f"observations of queens_v0 have room for it only if the variant sets it too."
            )


def all_moves(variant: Variant) -> tuple[Move, ...]:
    """The move of each action, in order. Trained policies depend on this order.

    The list ignores most options, so some of its moves may never be legal.
    """
    cards = list(dict.fromkeys(variant.deck()))
    wilds = [card for card in cards if card.rank in variant.wild_ranks]
    ranks = list(dict.fromkeys(card.rank for card in cards if card not in wilds))
    return (
        Draw(),
        TakeTop(),
        *map(TakePile, _same_rank_combinations(cards, wilds, ranks, 2)),
        *map(Meld, _same_rank_combinations(cards, wilds, ranks, 3)),
        *map(LayOff, cards),
        *(LayOff(wild, onto=rank) for wild in wilds for rank in ranks),
        *map(Discard, cards),
        *([TakePile()] if variant.pile_by_lay_off else []),
    )


def _key(move: Move) -> object:
    """A dictionary key for a move, several times quicker to hash than the move itself.

    The result is None for a kind of move that has no action. Every other kind is in `all_moves`.
    """
    if type(move) is Discard:
        return code_of(move.card)
    if type(move) is LayOff:
        return code_of(move.card), move.onto
    if type(move) is Draw or type(move) is TakeTop:
        return type(move)
    if type(move) is Meld or type(move) is TakePile:
        return codes_of(move)
    if type(move) is Deal or type(move) is Pass:  # These are played for the agent.
        return None
    assert_never(move)


def _same_rank_combinations(
    cards: list[Card], wilds: list[Card], ranks: list[Rank], count: int
) -> list[tuple[Card, ...]]:
    """Every combination of `count` cards in which the naturals, if any, have one rank."""
    combinations = list(combinations_with_replacement(wilds, count))
    for rank in ranks:
        naturals = [card for card in cards if card.rank is rank]
        combinations += [
            some_naturals + some_wilds
            for natural_count in range(1, count + 1)
            for some_naturals in combinations_with_replacement(naturals, natural_count)
            for some_wilds in combinations_with_replacement(wilds, count - natural_count)
        ]
    return combinations
