"""One round as a scorekeeper enters it, read and checked."""

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from queens._engine.board import Round
from queens._engine.dealing import cards_needed
from queens._engine.invariants import require
from queens._engine.opening import is_short_of_opening, still_to_lay
from queens._engine.rulebook import Rulebook
from queens._engine.scoring import Ending, scored_round
from queens._model.arguments import seat_number
from queens._model.cards import CardsLike, plural
from queens._model.errors import InvalidStateError, warn
from queens._model.names import counted, joined
from queens._model.sets import Opening, SetsLike
from queens._play.reading import Reading, read_as_called, read_scores


class Entry(NamedTuple):
    """The arguments of `ScorePad.add`."""

    sets: SetsLike
    hands: Iterable[CardsLike]
    went_out: int | None
    exact_cut: int | None = None
    dealer: int | None = None
    extra: Iterable[int] | None = None


def dealer_of(match: Rulebook, entry: Entry, usual: int) -> int:
    given = [seat for seat in (entry.exact_cut, entry.dealer) if seat is not None]
    named = {seat_number(seat, match.variant.players) for seat in given}
    require(len(named) < 2, "exact_cut must be the dealer.")
    return named.pop() if named else usual


def as_it_ended(round: Round, entry: Entry) -> tuple[Round, Ending]:
    """The round with its cut, and how the cards lay."""
    variant, went_out = round.rulebook.variant, entry.went_out
    readings = read_as_called(round.rulebook, entry.sets, entry.hands)
    laid, held, _ = next(readings)
    if went_out is not None:
        went_out = seat_number(went_out, variant.players)
        require(
            not held[went_out], f"Seat {went_out} went out, so hands[{went_out}] must be empty."
        )
    if entry.exact_cut is not None and variant.cut_bonus:
        round = attrs.evolve(round, cut=cards_needed(variant))
    extra = () if entry.extra is None else read_scores(round.rulebook, entry.extra, "extra")
    ending = Ending(laid, held, went_out, extra=extra)
    if round.rulebook.scorers and (others := list(readings)):
        _warn_if_suits_count(round, ending, others)
    return round, ending


def check_could_end_so(round: Round, ending: Ending, *, knows_the_score: bool) -> None:
    rulebook, seat = round.rulebook, ending.went_out
    if seat is not None and not any(ending.sets[side := rulebook.side_of[seat]]):
        raise InvalidStateError(
            f"Seat {seat} went out, but sets[{side}] is empty. A hand is emptied only by laying "
            "cards, so give that side's sets."
        )
    for side, (sets, needed) in enumerate(zip(ending.sets, round.openings, strict=True)):
        if rulebook.openers and not knows_the_score:  # A rule may set the points by the score.
            needed = Opening(0, needed.sets)
        if is_short_of_opening(rulebook, sets, needed):
            left = still_to_lay(rulebook, sets, needed)
            lacking = [(left.points, "point"), (left.sets, "set")]
            raise InvalidStateError(
                f"sets[{side}] is {joined([counted(*lack) for lack in lacking if lack[0]])} short "
                "of its opening. A side lays all of its opening in one turn, or none of it."
            )


def _warn_if_suits_count(round: Round, ending: Ending, others: Iterable[Reading]) -> None:
    result = scored_round(round, ending).results.last()
    for sets, hands, rank in others:
        other = scored_round(round, ending._replace(sets=sets, hands=hands)).results.last()
        if rank and other != result:
            warn(
                f"A rule of this table scores {plural(rank)} by their suits, and some were given "
                "with none, so these were guessed. Write each with its suit."
            )
            return
