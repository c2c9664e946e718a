"""Scoring for a real table, with no `GameState`."""

from collections.abc import Iterable

from queens._engine.board import Round
from queens._engine.dealing import cards_needed
from queens._engine.invariants import require, spare_cards
from queens._engine.scoring import booked, winners
from queens._model.arguments import seat_number, whole_number
from queens._model.cards import CardsLike
from queens._model.chain import Chain
from queens._model.errors import QueensError
from queens._model.results import RoundResult
from queens._model.sets import SetsLike
from queens._play.reading import read_hands, read_scores, read_sets, rules_for
from queens._variant.variant import Variant


def score_round(
    variant: Variant,
    *,
    sets: SetsLike,
    hands: Iterable[CardsLike],
    went_out: int | None,
    exact_cut: int | None = None,
    round_number: int = 1,
    dealer: int | None = None,
    scores: Iterable[int] | None = None,
) -> RoundResult:
    """Score a round from the cards as they lie.

    Args:
        variant: The rules.
        sets: For each side, a list of its sets.
        hands: For each seat, the cards that it still holds.
        went_out: The seat that went out, or None if the round was blocked.
        exact_cut: The dealer's seat, if the cut was exact.
        round_number: The round's number. This and the next two matter only to a `Rule`.
        dealer: Who dealt. By default the seat that cut exactly, or else seat 0 dealt first.
        scores: For each side, its score before this round. By default, 0.

    >>> result = score_round(
    ...     Variant.solo(players=2), sets=[["QS QH QD"], []], hands=["", "5C KD"], went_out=0
    ... )
    >>> [side.total for side in result.sides]
    [120, -15]
    """
    rules = rules_for(variant)
    laid, held = read_sets(rules, sets), read_hands(rules, "hands", hands)
    spare_cards(rules, b"".join([*held, *(b"".join(side) for side in laid)]))
    if went_out is not None:
        went_out = seat_number(went_out, variant.players)
        require(
            not held[went_out], f"Seat {went_out} went out, so hands[{went_out}] must be empty."
        )
    number = whole_number("round_number", round_number, 1, None)
    if dealer is None:
        dealer = (number - 1) % variant.players if exact_cut is None else exact_cut
    dealer, cut = seat_number(dealer, variant.players), None
    if exact_cut is not None:
        require(seat_number(exact_cut, variant.players) == dealer, "exact_cut must be the dealer.")
        cut = cards_needed(variant) if variant.cut_bonus else None
    before = read_scores(rules, [0] * rules.side_count if scores is None else scores)
    round = Round(rules, number, dealer, cut, before, Chain())
    return booked(round, laid, held, went_out, None).results.last()


def match_winners(variant: Variant, scores: Iterable[int], rounds_played: int) -> tuple[int, ...]:
    """The sides that have won, given the scores by side; empty if the match goes on.

    >>> match_winners(Variant.partnership(), [1510, 1620], rounds_played=5)
    (1,)
    """
    rules = rules_for(variant)
    for rule in rules.deciders:
        raise QueensError(
            f"The rule {rule.name!r} names the winners from the cards, not from the scores alone."
        )
    played = whole_number("rounds_played", rounds_played, 0, None)
    return winners(variant, read_scores(rules, scores), played)
