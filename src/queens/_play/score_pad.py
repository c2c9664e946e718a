"""Scoring for a real table, with no `GameState`."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, final

import attrs

from queens._engine.dealing import at_the_deal, new_round
from queens._engine.playable import check_playable
from queens._engine.rulebook import rulebook_for
from queens._engine.scoring import Ending, next_dealer, scored_round, winners
from queens._engine.tableau import card_sets
from queens._model.arguments import as_tuple, whole_number
from queens._model.cards import CardsLike
from queens._model.codes import decode
from queens._model.errors import InvalidStateError, QueensError
from queens._model.persistent_list import PersistentList
from queens._model.results import RoundResult
from queens._model.sets import SetsLike
from queens._model.text import PrintsAsRepr, counted
from queens._play.inputs import read_round_number, read_scores
from queens._play.pad_entries import Entry, dealer_of, read_ending, why_impossible
from queens._variant.variant import Variant


class _Line(NamedTuple):
    entry: Entry  # With every suit named, and the dealer.
    next_dealer: int
    is_possible: bool  # A saved pad may hold a round that `add` now refuses.


@final
@attrs.frozen(init=False, repr=False, match_args=False)
class ScorePad(PrintsAsRepr):
    """The running score of a table that plays with real cards. `add` gives the next pad.

    Args:
        variant: The rules.
        scores: By side, the totals carried over.
        round_number: The round that those totals lead into, which is the first on this pad.

    >>> pad = ScorePad(Variant.mille()).add(sets=[["Q Q QS 2"], []], hands=["", "5 K"], went_out=0)
    >>> pad.scores, pad.winners, pad.undo().scores
    ((140, -15), (), (0, 0))
    """

    variant: Variant
    """The rules being played."""
    scores: tuple[int, ...]
    """By side, the total so far."""
    winners: tuple[int, ...]
    """The sides that won the match; empty until it is over."""
    _first_round: int
    _results: PersistentList[RoundResult]
    _lines: PersistentList[_Line]

    def __init__(
        self, variant: Variant, scores: Iterable[int] | None = None, *, round_number: int = 1
    ) -> None:
        check_playable(rulebook_for(variant))
        self._start(variant, scores, round_number)

    def _start(self, variant: Variant, scores: Iterable[int] | None, round_number: int) -> None:
        match = rulebook_for(variant)
        totals, first = read_scores(match, scores), read_round_number(match, round_number)
        self.__attrs_init__(variant, totals, (), first, PersistentList(), PersistentList())

    @property
    def _next_round(self) -> int:
        return self._first_round + len(self._lines)

    @property
    def rounds(self) -> tuple[RoundResult, ...]:
        """The result of each round so far."""
        return tuple(self._results)

    def add(
        self,
        *,
        sets: SetsLike,
        hands: Iterable[CardsLike],
        went_out: int | None,
        exact_cut: int | None = None,
        dealer: int | None = None,
        extra: Iterable[int] | None = None,
        aside: Iterable[CardsLike] | None = None,
        concealed: bool = False,
    ) -> "ScorePad":
        """The pad with one more round, given as for `score_round`.

        The dealer is `dealer` or `exact_cut`, or else the next in turn, starting with seat 0.
        The cards are read and scored by the options of that round. `extra` has, by side, any
        points to write in by hand, such as a fine.
        """
        return self._then(Entry(sets, hands, went_out, exact_cut, dealer, extra, aside, concealed))

    def correct(
        self,
        round_number: int,
        *,
        sets: SetsLike,
        hands: Iterable[CardsLike],
        went_out: int | None,
        exact_cut: int | None = None,
        dealer: int | None = None,
        extra: Iterable[int] | None = None,
        aside: Iterable[CardsLike] | None = None,
        concealed: bool = False,
    ) -> "ScorePad":
        """The pad with the round of that number replaced, and the later ones scored again.

        Raises:
            QueensError: The match would be won before the pad's last round, or a later round could
                no longer have ended as it did. Undo that first.
        """
        if not self._lines:
            raise QueensError("There is no round to correct.")
        number = whole_number("round_number", round_number, self._first_round, self._next_round - 1)
        place = number - self._first_round
        pad = self._after(place)
        pad = pad._then(Entry(sets, hands, went_out, exact_cut, dealer, extra, aside, concealed))
        for before, (entry, _, was_possible) in pairwise(self._lines[place:]):
            if pad.winners:
                raise QueensError(
                    f"With this correction the match is won in round {pad._next_round - 1}. "
                    "Undo the rounds after that first."
                )
            if entry.dealer == before.next_dealer:  # It was dealt in turn, which may now differ.
                entry = entry._replace(dealer=None)
            try:
                pad = pad._then(entry, must_be_possible=was_possible)
            except InvalidStateError as error:
                raise InvalidStateError(
                    f"With this correction, round {pad._next_round} cannot be scored: {error}"
                ) from None
        return pad

    def undo(self) -> "ScorePad":
        """The pad before its last round. With no round, this raises `QueensError`."""
        if not self._lines:
            raise QueensError("There is no round to undo.")
        scores, results = at_the_deal(self.scores, self._results, is_scored=True)
        return self._with(scores, (), results, self._lines.without_last())

    def _after(self, rounds: int) -> "ScorePad":
        pad = self
        while len(pad._lines) > rounds:
            pad = pad.undo()
        return pad

    def _then(self, entry: Entry, *, must_be_possible: bool = True) -> "ScorePad":
        if self.winners:
            raise QueensError("The match is over. To change a round, correct it or undo it.")
        match = rulebook_for(self.variant)
        dealer = dealer_of(match, entry, self._lines[-1].next_dealer if self._lines else 0)
        round = new_round(match, self._next_round, dealer, self.scores, self._results)
        round, ending = read_ending(round, entry)
        _check_empty_hands(ending)
        problem = why_impossible(round, ending)
        if problem and must_be_possible:
            raise InvalidStateError(problem)
        scored = scored_round(round, ending)
        in_full = Entry(
            sets=tuple(map(card_sets, ending.sets)),
            hands=tuple(map(decode, ending.hands)),
            went_out=ending.went_out,
            exact_cut=None if entry.exact_cut is None else dealer,
            dealer=dealer,
            extra=ending.extra if any(ending.extra) else None,
            aside=tuple(map(decode, ending.aside)) if any(ending.aside) else None,
            concealed=ending.concealed,
        )
        line = _Line(in_full, next_dealer(round, ending, scored.results[-1]), not problem)
        return self._with(scored.scores, scored.winners, scored.results, self._lines.appended(line))

    def _with(
        self,
        scores: tuple[int, ...],
        winners: tuple[int, ...],
        results: PersistentList[RoundResult],
        lines: PersistentList[_Line],
    ) -> "ScorePad":
        pad = object.__new__(ScorePad)
        pad.__attrs_init__(self.variant, scores, winners, self._first_round, results, lines)
        return pad

    def __repr__(self) -> str:
        return f"<ScorePad after {counted(len(self._lines), 'round')}: scores {self.scores}>"


def _check_empty_hands(ending: Ending) -> None:
    empty = [seat for seat, hand in enumerate(ending.hands) if not hand and seat != ending.went_out]
    # In a blocked round, one seat may have laid its last cards aside with none to replace them.
    allowed = 1 if ending.went_out is None and any(ending.aside) else 0
    if len(empty) > allowed:
        raise InvalidStateError(f"hands[{empty[-1]}] is empty, but it did not go out.")


def score_round(
    variant: Variant,
    *,
    sets: SetsLike,
    hands: Iterable[CardsLike],
    went_out: int | None,
    exact_cut: int | None = None,
    aside: Iterable[CardsLike] | None = None,
    concealed: bool = False,
) -> RoundResult:
    """Score a round from the cards as they lie.

    A bare rank will do for a card: ``Q`` is a queen with no value of its own, in some suit.
    House rules are told that this is the first round, with no scores. For a later round, or for a
    variant whose options change from round to round, use a `ScorePad`.

    Args:
        variant: The rules.
        sets: For each side, a list of its sets.
        hands: For each seat, the cards that it still holds, together with any foot.
        went_out: The seat that went out, or None if the round was blocked.
        exact_cut: The dealer's seat, if the cut was exact.
        aside: For each side, its cards laid aside. Here a bare rank is one of `aside_cards`.
        concealed: Whether the side went out concealed, which the cards alone do not show.

    Raises:
        InvalidStateError: No round could end with these cards, under the options or the rules.
        ParseError: A bare rank leaves the result in doubt, as a rule depends on its suit.

    >>> result = score_round(
    ...     Variant.solo(players=2), sets=[["QS Q Q"], []], hands=["", "5 K"], went_out=0
    ... )
    >>> [side.total for side in result.sides]
    [120, -15]
    """
    match = rulebook_for(variant)
    if rules := match.round_options_rules:
        raise QueensError(
            f"The rule {rules[0].name!r} changes the options from round to round, and score_round "
            "knows no round. Keep the score on a ScorePad."
        )
    entry = Entry(sets, hands, went_out, exact_cut, aside=aside, concealed=concealed)
    round = new_round(
        match, 1, dealer_of(match, entry, usual=0), (0,) * match.side_count, PersistentList()
    )
    round, ending = read_ending(round, entry)
    if problem := why_impossible(round, ending):
        hint = " This is scored as round 1. For a later one, keep the score on a ScorePad."
        raise InvalidStateError(problem + hint if match.rules_change_the_deal else problem)
    return scored_round(round, ending).results[-1]


def match_winners(variant: Variant, scores: Iterable[int], rounds_played: int) -> tuple[int, ...]:
    """The sides that have won, given the scores by side; empty if the match goes on.

    >>> match_winners(Variant.partnership(), [1510, 1620], rounds_played=5)
    (1,)
    """
    rulebook = rulebook_for(variant)
    if rules := rulebook.winners_rules:
        raise QueensError(
            f"The rule {rules[0].name!r} names the winners from the cards, not from the scores "
            "alone. Keep the score on a ScorePad."
        )
    played = whole_number("rounds_played", rounds_played, 0, None)
    return winners(variant, read_scores(rulebook, as_tuple("scores", scores)), played)
