"""Validating a caller's hands, sets, scores and history, and converting them for the engine."""

from collections.abc import Iterable

from queens._engine.board import Hands, Round
from queens._engine.dealing import new_round
from queens._engine.rulebook import Rulebook, rank_of
from queens._engine.tableau import NO_SETS, add_closed_set
from queens._engine.validation import check_aside, check_sets
from queens._model.arguments import as_tuple, check_instance, one_for_each, require, require_number
from queens._model.cards import CardsLike, to_cards
from queens._model.codes import encode, replace_at, sort_cards
from queens._model.errors import InvalidStateError
from queens._model.history import History, Played, no_history
from queens._model.persistent_list import PersistentList
from queens._model.results import RoundResult
from queens._model.sets import CardSet, SetsLike
from queens._variant.option_kinds import MAX_NUMBER

# Low enough that no play can take a score past what a saved state can hold.
_MAX_SCORE = 10**12


def read_round(
    match: Rulebook,
    number: int,
    dealer: int,
    scores: tuple[int, ...],
    results: PersistentList[RoundResult],
) -> Round:
    """A new round. Its numbers are validated first, so no rule is asked about an impossible one."""
    number = read_round_number(match, number)
    dealer = require_number("dealer", dealer, 0, match.variant.players - 1)
    return new_round(match, number, dealer, scores, results)


def read_round_number(match: Rulebook, number: int) -> int:
    return require_number("round_number", number, 1, match.variant.max_rounds or MAX_NUMBER)


def read_hands(rulebook: Rulebook, name: str, hands: Iterable[CardsLike]) -> Hands:
    given = one_for_each(name, hands, rulebook.variant.players, "seat")
    return tuple(sort_cards(encode(to_cards(hand))) for hand in given)


def read_aside(rulebook: Rulebook, aside: Iterable[CardsLike] | None) -> tuple[bytes, ...]:
    if aside is None:
        return (b"",) * rulebook.side_count
    given = one_for_each("aside", aside, rulebook.side_count, "side")
    cards = tuple(sort_cards(encode(to_cards(own))) for own in given)
    check_aside(rulebook, cards)
    return cards


def read_scores(
    rulebook: Rulebook, scores: Iterable[int] | None, name: str = "scores"
) -> tuple[int, ...]:
    if scores is None:
        return (0,) * rulebook.side_count
    given = one_for_each(name, scores, rulebook.side_count, "side")
    return tuple(
        require_number(f"{name}: a score", score, -_MAX_SCORE, _MAX_SCORE) for score in given
    )


def read_history(rulebook: Rulebook, moves: Iterable[Played] | None) -> History | None:
    if moves is not None and not rulebook.remembers:
        raise no_history(InvalidStateError)
    given = as_tuple("history", () if moves is None else moves, InvalidStateError)
    checked = []
    for place, played in enumerate(given):
        where = f"history[{place}]"
        check_instance(where, played, Played, InvalidStateError)
        turn = require_number(f"{where}.turn", played.turn)
        seat = require_number(f"{where}.seat", played.seat)
        checked.append(Played(turn, seat, played.move, played.took))
    return PersistentList.of(checked) if rulebook.remembers else None


def read_sets(rulebook: Rulebook, sets: SetsLike) -> list[tuple[bytes, ...]]:
    """A caller's sets, checked, by side and slot."""
    sides = one_for_each("sets", sets, rulebook.side_count, "side")
    return [_read_side(rulebook, side, given) for side, given in enumerate(sides)]


def _read_side(rulebook: Rulebook, side: int, given: object) -> tuple[bytes, ...]:
    sets, close_at = NO_SETS, rulebook.variant.close_sets_at
    for entry in as_tuple(f"sets[{side}]", given, InvalidStateError):
        cards = sort_cards(encode(entry.cards if isinstance(entry, CardSet) else to_cards(entry)))
        require(cards, f"sets[{side}] has a set with no cards.")
        slot = rulebook.slot_for(cards)
        if isinstance(entry, CardSet):
            require(
                entry.rank is rank_of(slot),
                f"sets[{side}] has a set whose rank is not that of its natural cards.",
            )
        if len(cards) == close_at:
            sets = add_closed_set(sets, slot, cards)
        else:
            fix = "Join them into one."
            if close_at:
                fix = f"All but one must be closed, with {close_at} cards."
            require(not sets[slot], f"sets[{side}] has two sets of one rank. {fix}")
            sets = replace_at(sets, slot, cards)
    check_sets(rulebook, side, sets)
    return sets
