"""Checking, before a match starts, that its house rules let every round be played."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product

import attrs

from queens._engine.dealing import deal, new_round, round_options, round_terms, shuffled_deck
from queens._engine.rulebook import JOKERS, Rulebook, rulebook_for
from queens._engine.scoring import ending_of, scored_round, scoreless_rounds
from queens._engine.tableau import Shape, set_fault
from queens._model.cards import CARDS
from queens._model.codes import JOKER
from queens._model.errors import RuleError
from queens._model.moves import Discard
from queens._model.persistent_list import PersistentList
from queens._model.refusals import Fault
from queens._variant.options import JokerRule
from queens._variant.rule import RoundStart
from queens._variant.variant import Variant

# Used in place of `target` and `max_rounds` where those are None.
USUAL_TARGET, USUAL_ROUNDS = 2_000, 100


@lru_cache(maxsize=64)
def check_playable(match: Rulebook) -> None:
    """Raise `RuleError` if some round of the match could not be played."""
    if not match.rules_change_the_deal:
        check_banking(match)
        return
    for start in scoreless_starts(match):
        try:
            variant, _ = round_options(match, start)
            round_terms(match, attrs.evolve(start, variant=variant))
        except RuleError as error:
            hint = f" Fix that, or set max_rounds to {start.round_number - 1}."
            raise RuleError(f"{error}{hint * (start.round_number > 1)}") from error.__cause__
        if match.refuse_set_rules and variant.jokers is JokerRule.BANKED:
            check_banking(rulebook_for(variant))
    if match.points_to_open_rules and match.banks_jokers and match.variant.max_rounds != 1:
        # Any points to open clash with banking, at whatever score a rule first asks for them.
        for scores in (likely_scores if match.variant.target else sample_scores)(match.variant):
            new_round(match, 2, 0, scores, scoreless_rounds(1, match.side_count))


def check_banking(rulebook: Rulebook) -> None:
    if fault := banking_fault(rulebook):
        raise RuleError(
            f"Jokers are banked by themselves, but the rule {fault.details['rule']!r} would refuse "
            f'the set that they make: "{fault.details["sentence"]}" '
            "Set jokers to 'singly' or 'sets', or change the rule."
        )


def banking_fault(rulebook: Rulebook) -> Fault | None:
    """A rule's refusal of any set that banking jokers could make, counting wilds laid on it."""
    if not (rulebook.banks_jokers and rulebook.refuse_set_rules):
        return None
    jokers, wilds = rulebook.deck.count(JOKER), len(rulebook.wilds_in(rulebook.deck))
    waiting, seen = [Shape(JOKERS)], set()
    while waiting:
        if (laid := waiting.pop()) in seen or laid.naturals >= jokers or laid.wilds > wilds:
            continue
        if laid.size == rulebook.variant.close_sets_at:  # The next joker starts another set.
            continue
        seen.add(laid)
        if fault := set_fault(rulebook, *laid.plus(1, 0)):
            return fault
        # A wild may come with two jokers when the pile is taken, or be laid off on two or more.
        with_a_wild = [laid.plus(2, 1), *([laid.plus(0, 1)] if laid.size >= 2 else [])]
        waiting += [grown for grown in with_a_wild if not set_fault(rulebook, *grown)]
        waiting.append(laid.plus(1, 0))
    return None


def scoreless_starts(match: Rulebook) -> Iterator[RoundStart]:
    """The start of each round of a match in which nobody scores, up to round 100."""
    variant, scores = match.variant, (0,) * match.side_count
    for number in range(1, min(variant.max_rounds or USUAL_ROUNDS, USUAL_ROUNDS) + 1):
        dealer = (number - 1) % variant.players
        rounds = scoreless_rounds(number - 1, match.side_count)
        start = RoundStart(
            variant=variant, round_number=number, dealer=dealer, scores=scores, rounds=rounds
        )
        yield start
        if match.winners_rules and not _is_sure_to_go_on(match, start):
            return


def sample_scores(variant: Variant) -> list[tuple[int, ...]]:
    """High, low and negative scores: with all sides level, and with the first or the last apart."""
    sides, top = range(variant.side_count), variant.target or USUAL_TARGET
    levels = [0, -5, -top, top // 4, top // 2, top - 5, top, 2 * top, 50 * top, -50 * top]
    totals = [tuple(level for _ in sides) for level in levels]
    for level, alone in product(levels[1:], (sides[0], sides[-1])):
        totals.append(tuple(level if side == alone else 0 for side in sides))
    return totals


def likely_scores(variant: Variant) -> list[tuple[int, ...]]:
    """Those of the `sample_scores` at which a round is likely to start."""
    top = variant.target or USUAL_TARGET
    return [scores for scores in sample_scores(variant) if -top <= min(scores) <= max(scores) < top]


def _is_sure_to_go_on(match: Rulebook, start: RoundStart) -> bool:
    """Whether the match goes on if this round is blocked at once. A rule may end it there."""
    with suppress(RuleError):
        rounds = PersistentList.of(start.rounds)
        round = new_round(match, start.round_number, start.dealer, start.scores, rounds)
        dealt, _ = deal(round, shuffled_deck(match, 0, round.number), 0)
        ending = ending_of(dealt, None, Discard(CARDS[dealt.board.pile[-1]]))
        return not scored_round(round, ending).winners
    return False
