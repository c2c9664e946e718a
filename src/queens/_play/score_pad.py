"""Scoring for a real table, with no `GameState`."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple, final

import attrs

from queens._engine.board import Round
from queens._engine.dealing import cards_needed
from queens._engine.invariants import require
from queens._engine.rounds import new_round, rulebook_for, scores_at_the_deal
from queens._engine.rulebook import Rulebook
from queens._engine.scoring import Ending, next_dealer, scored_round, winners
from queens._model.arguments import seat_number, whole_number
from queens._model.cards import CardsLike, plural
from queens._model.chain import Chain
from queens._model.errors import QueensError
from queens._model.names import counted
from queens._model.printing import PrintsAsRepr
from queens._model.results import RoundResult
from queens._model.sets import SetsLike
from queens._play.reading import Reading, read_as_called, read_scores
from queens._variant.variant import Variant


class Entry(NamedTuple):
    """One round, as the cards lay at its end."""

    ending: Ending
    dealer: int
    cut_was_exact: bool
    next_dealer: int


@final
@attrs.frozen(init=False, repr=False, match_args=False)
class ScorePad(PrintsAsRepr):
    """The running score of a table that plays with real cards. `add` gives the next pad.

    >>> pad = ScorePad(Variant.mille()).add(sets=[["Q Q QS 2"], []], hands=["", "5 K"], went_out=0)
    >>> pad.scores, pad.winners, pad.undo().scores
    ((140, -15), (), (0, 0))
    """

    variant: Variant
    """The rules being played."""
    scores: tuple[int, ...]
    """By side, the total of the rounds so far."""
    winners: tuple[int, ...]
    """The sides that won the match; empty until it is over."""
    _results: Chain[RoundResult]
    _entries: Chain[Entry]

    def __init__(self, variant: Variant) -> None:
        self.__attrs_init__(variant, (0,) * rulebook_for(variant).side_count, (), Chain(), Chain())

    @property
    def rounds(self) -> tuple[RoundResult, ...]:
        """The result of each round so far."""
        return self._results.since(0)

    def add(
        self,
        *,
        sets: SetsLike,
        hands: Iterable[CardsLike],
        went_out: int | None,
        exact_cut: int | None = None,
        dealer: int | None = None,
    ) -> "ScorePad":
        """The pad with one more round, given as for `score_round`.

        Unless it is named or cut exactly, the dealer is the next in turn, or at first seat 0.
        The cards are read and scored by the options of that round.
        """
        if self.winners:
            raise QueensError("The match is over. To correct its last round, undo that first.")
        match, number = rulebook_for(self.variant), len(self._entries) + 1
        usual = self._entries.last().next_dealer if self._entries else 0
        dealer = _dealer(match, exact_cut, dealer, usual)
        round = new_round(match, number, dealer, self.scores, self._results)
        round, ending = _as_it_ended(round, sets, hands, went_out, exact_cut is not None)
        for seat, hand in enumerate(ending.hands):
            require(
                hand or seat == ending.went_out, f"hands[{seat}] is empty, but it did not go out."
            )
        scored = scored_round(round, ending)
        to_deal = next_dealer(round, ending, scored.results.last())
        entries = self._entries.then(Entry(ending, dealer, exact_cut is not None, to_deal))
        return self._with(scored.scores, scored.winners, scored.results, entries)

    def undo(self) -> "ScorePad":
        """The pad before its last round. With no round, this raises `QueensError`."""
        if not self._entries:
            raise QueensError("There is no round to undo.")
        scores = scores_at_the_deal(self.scores, self._results, is_scored=True)
        return self._with(scores, (), self._results.without_last(), self._entries.without_last())

    def _with(
        self,
        scores: tuple[int, ...],
        winners: tuple[int, ...],
        results: Chain[RoundResult],
        entries: Chain[Entry],
    ) -> "ScorePad":
        pad = object.__new__(ScorePad)
        pad.__attrs_init__(self.variant, scores, winners, results, entries)
        return pad

    def __repr__(self) -> str:
        return f"<ScorePad after {counted(len(self._entries), 'round')}: scores {self.scores}>"


def score_round(
    variant: Variant,
    *,
    sets: SetsLike,
    hands: Iterable[CardsLike],
    went_out: int | None,
    exact_cut: int | None = None,
) -> RoundResult:
    """Score a round from the cards as they lie.

    A bare rank will do for a card: ``Q`` is a queen with no value of its own, in some suit.
    A `Rule` is told that this is the first round; a `ScorePad` knows better, and only a pad
    takes a variant whose options change from round to round.

    Args:
        variant: The rules.
        sets: For each side, a list of its sets.
        hands: For each seat, the cards that it still holds.
        went_out: The seat that went out, or None if the round was blocked.
        exact_cut: The dealer's seat, if the cut was exact.

    >>> result = score_round(
    ...     Variant.solo(players=2), sets=[["QS Q Q"], []], hands=["", "5 K"], went_out=0
    ... )
    >>> [side.total for side in result.sides]
    [120, -15]
    """
    match = rulebook_for(variant)
    for rule in match.changers:
        raise QueensError(
            f"The rule {rule.name!r} changes the options from round to round, and score_round "
            "knows no round. Keep the score on a ScorePad."
        )
    dealer = _dealer(match, exact_cut, None, usual=0)
    round = new_round(match, 1, dealer, (0,) * match.side_count, Chain())
    round, ending = _as_it_ended(round, sets, hands, went_out, exact_cut is not None)
    return scored_round(round, ending).results.last()


def match_winners(variant: Variant, scores: Iterable[int], rounds_played: int) -> tuple[int, ...]:
    """The sides that have won, given the scores by side; empty if the match goes on.

    >>> match_winners(Variant.partnership(), [1510, 1620], rounds_played=5)
    (1,)
    """
    rulebook = rulebook_for(variant)
    for rule in rulebook.deciders:
        raise QueensError(
            f"The rule {rule.name!r} names the winners from the cards, not from the scores alone. "
            "Keep the score on a ScorePad."
        )
    played = whole_number("rounds_played", rounds_played, 0, None)
    return winners(variant, read_scores(rulebook, scores), played)


def _dealer(match: Rulebook, exact_cut: int | None, dealer: int | None, usual: int) -> int:
    players = match.variant.players
    named = {seat_number(seat, players) for seat in (exact_cut, dealer) if seat is not None}
    require(len(named) < 2, "exact_cut must be the dealer.")
    return named.pop() if named else usual


def _as_it_ended(
    round: Round,
    sets: SetsLike,
    hands: Iterable[CardsLike],
    went_out: int | None,
    cut_was_exact: bool,
) -> tuple[Round, Ending]:
    variant = round.rulebook.variant
    readings = read_as_called(round.rulebook, sets, hands)
    laid, held, _ = next(readings)
    if went_out is not None:
        went_out = seat_number(went_out, variant.players)
        require(
            not held[went_out], f"Seat {went_out} went out, so hands[{went_out}] must be empty."
        )
    if cut_was_exact and variant.cut_bonus:
        round = attrs.evolve(round, cut=cards_needed(variant))
    ending = Ending(laid, held, went_out)
    if round.rulebook.scorers and (others := list(readings)):
        _warn_if_suits_count(round, ending, others)
    return round, ending


def _warn_if_suits_count(round: Round, ending: Ending, others: Iterable[Reading]) -> None:
    result = scored_round(round, ending).results.last()
    for sets, hands, rank in others:
        other = scored_round(round, ending._replace(sets=sets, hands=hands)).results.last()
        if rank and other != result:
            warnings.warn(
                f"A rule of this table scores {plural(rank)} by their suits, and some were given "
                "with none, so these were guessed. Write each with its suit.",
                stacklevel=4,
            )
            return
