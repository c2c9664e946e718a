"""Scoring for a real table, with no `GameState`."""

from collections.abc import Iterable
from typing import NamedTuple, final

import attrs

from queens._engine.board import Hands, Round
from queens._engine.dealing import cards_needed
from queens._engine.invariants import require
from queens._engine.rulebook import Rulebook
from queens._engine.scoring import Ending, scored_round, winners
from queens._model.arguments import seat_number, whole_number
from queens._model.cards import CardsLike
from queens._model.chain import Chain
from queens._model.errors import QueensError
from queens._model.names import counted
from queens._model.printing import PrintsAsRepr
from queens._model.results import RoundResult
from queens._model.sets import SetsLike
from queens._play.reading import read_as_called, read_scores, rulebook_for
from queens._variant.variant import Variant


class Entry(NamedTuple):
    """One round, as the cards lay at its end."""

    sets: tuple[tuple[bytes, ...], ...]
    hands: Hands
    went_out: int | None
    dealer: int
    cut_was_exact: bool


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

        Unless it is named or cut exactly, the dealer is the left of the last, or at first seat 0.
        """
        if self.winners:
            raise QueensError("The match is over. To correct its last round, undo that first.")
        rulebook = rulebook_for(self.variant)
        usual = self._entries.last().dealer + 1 if self._entries else 0
        entry = _entry(rulebook, sets, hands, went_out, exact_cut, dealer, usual)
        for seat, hand in enumerate(entry.hands):
            require(
                hand or seat == entry.went_out, f"hands[{seat}] is empty, but it did not go out."
            )
        round = _scored(rulebook, entry, len(self._entries) + 1, self.scores, self._results)
        return self._with(round.scores, round.winners, round.results, self._entries.then(entry))

    def undo(self) -> "ScorePad":
        """The pad before its last round. With no round, this raises `QueensError`."""
        if not self._entries:
            raise QueensError("There is no round to undo.")
        last = zip(self.scores, self._results.last().sides, strict=True)
        scores = tuple(score - side.total for score, side in last)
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
    A `Rule` is told that this is the first round; a `ScorePad` knows better.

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
    rulebook = rulebook_for(variant)
    entry = _entry(rulebook, sets, hands, went_out, exact_cut, dealer=None, usual_dealer=0)
    return _scored(rulebook, entry, 1, (0,) * rulebook.side_count, Chain()).results.last()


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


def _entry(
    rulebook: Rulebook,
    sets: SetsLike,
    hands: Iterable[CardsLike],
    went_out: int | None,
    exact_cut: int | None,
    dealer: int | None,
    usual_dealer: int,
) -> Entry:
    players = rulebook.variant.players
    laid, held = read_as_called(rulebook, sets, hands)
    went_out, exact_cut, dealer = (
        None if seat is None else seat_number(seat, players)
        for seat in (went_out, exact_cut, dealer)
    )
    if went_out is not None:
        require(
            not held[went_out], f"Seat {went_out} went out, so hands[{went_out}] must be empty."
        )
    if dealer is None:
        dealer = usual_dealer % players if exact_cut is None else exact_cut
    require(exact_cut in (None, dealer), "exact_cut must be the dealer.")
    return Entry(tuple(laid), held, went_out, dealer, exact_cut is not None)


def _scored(
    rulebook: Rulebook,
    entry: Entry,
    number: int,
    scores: tuple[int, ...],
    results: Chain[RoundResult],
) -> Round:
    cut = (
        cards_needed(rulebook.variant)
        if entry.cut_was_exact and rulebook.variant.cut_bonus
        else None
    )
    round = Round(rulebook, number, entry.dealer, cut, scores, results)
    return scored_round(round, Ending(entry.sets, entry.hands, entry.went_out))
