"""From a caller's variant, hands, sets and scores to the engine's, checked."""

from collections.abc import Iterable

from queens._engine.board import Hands
from queens._engine.invariants import check_sets, require
from queens._engine.restrictions import in_force
from queens._engine.rulebook import Rulebook, rank_of, rulebook
from queens._engine.table import NO_SETS
from queens._model.arguments import instance, listed, one_each, whole_number
from queens._model.cards import CardsLike, to_cards
from queens._model.codes import encode, in_order
from queens._model.errors import InvalidStateError, InvalidVariantError
from queens._model.sets import CardSet, SetsLike
from queens._variant.variant import Variant

# Low enough that no play can take a score past what a saved state can hold.
_MAX_SCORE = 10**12


def rules_for(variant: Variant) -> Rulebook:
    instance("variant", variant, Variant, InvalidVariantError)
    return rulebook(variant, in_force(variant))


def read_hands(rules: Rulebook, name: str, hands: Iterable[CardsLike]) -> Hands:
    given = one_each(name, hands, rules.variant.players, "seat", InvalidStateError)
    return tuple(in_order(encode(to_cards(hand))) for hand in given)


def read_scores(rules: Rulebook, scores: Iterable[int]) -> tuple[int, ...]:
    given = one_each("scores", scores, rules.side_count, "side", InvalidStateError)
    return tuple(
        whole_number("scores: a score", score, -_MAX_SCORE, _MAX_SCORE, InvalidStateError)
        for score in given
    )


def read_sets(rules: Rulebook, sets: SetsLike) -> list[tuple[bytes, ...]]:
    """A caller's sets, checked, by side and slot."""
    sides = one_each("sets", sets, rules.side_count, "side", InvalidStateError)
    return [_read_side(rules, side, given) for side, given in enumerate(sides)]


def _read_side(rules: Rulebook, side: int, given: object) -> tuple[bytes, ...]:
    sets = list(NO_SETS)
    for entry in listed(f"sets[{side}]", given, InvalidStateError):
        cards = in_order(encode(entry.cards if isinstance(entry, CardSet) else to_cards(entry)))
        require(cards, f"sets[{side}] has a set with no cards.")
        slot = rules.slot_for(cards)
        require(not sets[slot], f"sets[{side}] has two sets of one rank. Join them into one.")
        if isinstance(entry, CardSet):
            require(
                entry.rank is rank_of(slot),
                f"sets[{side}] has a set whose rank is not that of its natural cards.",
            )
        sets[slot] = cards
    check_sets(rules, side, tuple(sets))
    return tuple(sets)
