"""Checking, before a match starts, that every round can be played and that somebody can go out."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product

import attrs

from queens._engine.board import Round
from queens._engine.dealing import deal, new_round, round_options, round_terms, shuffled_deck
from queens._engine.outcomes import UNLIMITED
from queens._engine.rulebook import JOKERS, Rulebook, rulebook_for
from queens._engine.scoring import ending_of, scored_round, scoreless_rounds
from queens._engine.solver import Goal, is_possible
from queens._engine.tableau import NO_SETS, Shape, accepts_with_no_sets, set_fault
from queens._engine.terms import Quota, Terms, always_keeps_in
from queens._model.cards import CARDS
from queens._model.codes import JOKER, without
from queens._model.errors import InvalidVariantError, RuleError
from queens._model.moves import Discard
from queens._model.persistent_list import PersistentList
from queens._model.refusals import Fault
from queens._model.sets import BookKind, Opening
from queens._variant.options import JokerRule
from queens._variant.rule import RoundStart
from queens._variant.variant import Variant, with_options

# Used in place of `target` and `max_rounds` where those are None.
USUAL_TARGET, USUAL_ROUNDS = 2_000, 100
_ROUNDS_SAMPLED_WITH_SCORES = (2, 3, 5, 10)
# The options that may keep a side from going out, each with the value at which it does not.
_LEAST_STRICT = {
    "opening_points": 0,
    "opening_sets": 1,
    "wild_sets": True,
    "close_sets_at": None,
    "max_wilds": None,
    "min_naturals": 1,
}


@lru_cache(maxsize=64)
def check_playable(match: Rulebook) -> None:
    """Raise if some round of the match could not be played, or if nobody could ever go out."""
    _check_rounds(match)
    if not can_anybody_go_out(match.variant):
        raise _nobody_goes_out(match.variant)


def _check_rounds(match: Rulebook) -> None:
    if not match.rules_change_the_deal:
        check_banking(match)
        return
    for start in scoreless_starts(match):
        try:
            variant, _ = round_options(match, start)
            round_terms(match, start, variant)
        except RuleError as error:
            playable = start.round_number - 1
            hint = f" Fix that, or set max_rounds to {playable}." if playable else ""
            raise RuleError(f"{error}{hint}") from error.__cause__
        if match.refuse_set_rules and variant.jokers is JokerRule.BANKED:
            check_banking(rulebook_for(variant))
    if match.points_to_open_rules and match.banks_jokers and match.variant.max_rounds != 1:
        # Any points to open clash with banking, at whatever score a rule first asks for them.
        scores_to_try = likely_scores if match.variant.target else sample_scores
        for scores in scores_to_try(match.variant):
            new_round(match, 2, 0, scores, scoreless_rounds(1, match.side_count))


def can_anybody_go_out(variant: Variant) -> bool:
    """Whether, in some round, the options and demands would let the whole deck make an ending."""
    match, tried = rulebook_for(variant), set()
    for start in sample_starts(variant):
        try:
            round = _round_at(match, start)
        except RuleError:
            return True  # The rule is at fault, and is reported when such a round comes.
        for side in zip(round.openings, round.terms, strict=True):
            if (round.rulebook, side) not in tried and _can_go_out(round.rulebook, *side):
                return True
            tried.add((round.rulebook, side))
        if not match.rules_change_the_deal:  # Then every round is like the first.
            break
    return False


def _can_go_out(rulebook: Rulebook, opening: Opening, terms: Terms) -> bool:
    if any(map(always_keeps_in, terms.stay_in)):
        return False
    deck = rulebook.without_aside(rulebook.deck).translate(None, terms.never_laid)
    # Books and the opening are asked about apart, which is far quicker.
    if terms.quotas and not _can_make_books(rulebook, deck, terms.quotas):
        return False
    points = 0 if terms.waives_opening else opening.points
    if points or opening.sets > 1:
        return _can_lay(rulebook, deck, points, opening.sets, ())
    rooms = accepts_with_no_sets(rulebook, True).rooms
    return rulebook.banks_jokers or any(rooms[rulebook.slot_of[card]].meld_wilds for card in deck)


@lru_cache(maxsize=16)
def _can_make_books(rulebook: Rulebook, deck: bytes, quotas: tuple[Quota, ...]) -> bool:
    """A large deck is slow to solve, so the usual answers are tried first."""
    for quota in quotas:
        is_closed_short = (rulebook.variant.close_sets_at or quota.size) < quota.size
        if is_closed_short or (quota.kind is BookKind.WILD and not rulebook.variant.wild_sets):
            return False
    some = deck[:: max(1, rulebook.variant.decks // 2)]  # It is sorted, so this is about two decks.
    most_wilds = sum([quota.needed * quota.size for quota in quotas])
    enough = without(deck, rulebook.wilds_in(deck)[most_wilds:])
    return any(_can_lay(rulebook, cards, 0, 0, quotas) for cards in (some, enough))


def _can_lay(
    rulebook: Rulebook, cards: bytes, points: int, sets: int, quotas: tuple[Quota, ...]
) -> bool:
    stages = ((cards, b""),)
    goal = Goal(rulebook, NO_SETS, len(cards), stages, 0, points, sets, quotas, 0, UNLIMITED)
    return is_possible(goal)


def _nobody_goes_out(variant: Variant) -> InvalidVariantError:
    """The error, which names the options and the rules of which dropping any one would do."""
    ways = {}
    for name, value in _LEAST_STRICT.items():
        is_stricter = getattr(variant, name) != value
        if is_stricter and can_anybody_go_out(with_options(variant, **{name: value})):
            ways[name] = f"change {name}"
    match = rulebook_for(variant)
    setters = match.round_options_rules + match.points_to_open_rules
    for rule in dict.fromkeys(match.demands_rules + match.refuse_set_rules + setters):
        others = [other for other in variant.rules if other != rule]
        if can_anybody_go_out(with_options(variant, rules=others)):
            ways[f"rules.{rule.name}"] = f"change or drop the rule {rule.name!r}"
    advice = ", or ".join(ways.values()) or "ask for less, or add decks"
    return InvalidVariantError(
        f"Nobody could ever go out, even with the whole deck in hand. To mend that, {advice}.",
        option=next(iter(ways), None),
    )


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


def sample_starts(variant: Variant) -> Iterator[RoundStart]:
    """Starts to ask the rules about: every round at no score, and some other dealers and scores."""
    others = []
    for start in scoreless_starts(rulebook_for(variant)):
        yield start
        if start.round_number == 1:
            others += [attrs.evolve(start, dealer=seat) for seat in range(1, variant.players)]
        elif start.round_number in _ROUNDS_SAMPLED_WITH_SCORES:
            others += [attrs.evolve(start, scores=scores) for scores in likely_scores(variant)]
    yield from others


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


def _round_at(match: Rulebook, start: RoundStart) -> Round:
    rounds = PersistentList.of(start.rounds)
    return new_round(match, start.round_number, start.dealer, start.scores, rounds)


def _is_sure_to_go_on(match: Rulebook, start: RoundStart) -> bool:
    """Whether the match goes on if this round is blocked at once. A rule may end it there."""
    with suppress(RuleError):
        round = _round_at(match, start)
        dealt, _ = deal(round, shuffled_deck(match, 0, round.number), 0)
        ending = ending_of(dealt, None, Discard(CARDS[dealt.board.pile[-1]]))
        return not scored_round(round, ending).winners
    return False
