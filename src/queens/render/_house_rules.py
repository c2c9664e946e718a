"""How house rules show in the printed rules.

A rule may change the options from round to round, so a point in the other sections may hold only in
some rounds, and is labelled with them. The rules also get a section of their own.
"""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

import attrs

from queens._engine import rule_calls
from queens._engine.dealing import round_options, round_terms
from queens._engine.playable import USUAL_ROUNDS, sample_starts
from queens._engine.rulebook import Rulebook, may_have_opening_minimum, rulebook_for
from queens._engine.terms import NO_TERMS, Terms
from queens._model.errors import RuleError
from queens._model.text import join_words, one_line
from queens._variant.options import settings
from queens._variant.rule import METHODS, RoundStart, Rule
from queens._variant.rule_validation import rules_with
from queens._variant.variant import Variant, with_options

T = TypeVar("T", bound=Hashable)

_MAX_ALTERNATIVES = 30  # The longest run of points that each hold in only some rounds.
# A rule that has only these methods does nothing but set options.
_ROUND_METHODS = ("round_options", "points_to_open", "describe")


def variants_by_round(variant: Variant) -> dict[int, list[Variant]]:
    """By round number, the options that it may have, found by asking about sample rounds."""
    match = rulebook_for(variant)
    if not match.round_options_rules:
        return {1: [variant]}
    rounds: defaultdict[int, list[Variant]] = defaultdict(list)
    for start in sample_starts(variant):
        with suppress(RuleError):  # A round that cannot be dealt has no rules to state.
            in_force, _ = round_options(match, start)
            rounds[start.round_number].append(in_force)
    return rounds


def sample_terms(variant: Variant) -> list[Terms]:
    """What the rules may demand of a side, found by asking them about sample rounds."""
    return [terms for sides in _terms_by_round(rulebook_for(variant)).values() for terms in sides]


@lru_cache(maxsize=8)
def _terms_by_round(match: Rulebook) -> dict[int, list[Terms]]:
    if not match.demands_rules:
        return {1: [NO_TERMS]}
    rounds: defaultdict[int, list[Terms]] = defaultdict(list)
    for start in sample_starts(match.variant):
        with suppress(RuleError):
            in_force, _ = round_options(match, start)
            rounds[start.round_number] += round_terms(match, start, in_force)
    return rounds


def section_points(
    section: Callable[[T], Iterable[str]], rounds: Mapping[int, Sequence[T]]
) -> list[str]:
    """The points that `section` gives for each round's cases, with the rounds of any that vary."""
    cases = dict.fromkeys(case for of_round in rounds.values() for case in of_round)
    points = {case: list(section(case)) for case in cases}
    first, *others = points.values()
    always = [point for point in first if all(point in other for other in others)]
    # The other points go in the gaps between those: gaps[i] comes just before always[i].
    gaps: list[dict[str, None]] = [{} for _ in range(len(always) + 1)]
    for of_case in points.values():
        index = 0
        for point in of_case:
            if point in always:
                index += 1
            else:
                gaps[index][point] = None

    def labelled(point: str) -> str:
        holds = {n: {point in points[case] for case in rounds[n]} for n in rounds}
        return f"{_rounds_label(holds)}: {point}"

    lines = []
    for index, gap in enumerate(gaps):
        if len(gap) > _MAX_ALTERNATIVES:
            lines.append("More is settled for each round by a house rule, below.")
        else:
            lines += map(labelled, gap)
        lines += always[index : index + 1]
    return lines


def _rounds_label(holds: dict[int, set[bool]]) -> str:
    """Say in which rounds a point holds, as in "In rounds 3 to 6".

    For each round, `holds` contains True if the point can hold in it, and False if it can fail to.
    """
    numbers = [number for number, answers in holds.items() if True in answers]
    first, last = min(numbers), max(numbers)
    is_consecutive = len(numbers) == last - first + 1
    if {True, False} in holds.values() or not is_consecutive:
        return "In some rounds"
    if last == USUAL_ROUNDS:
        return f"From round {first} on"
    return f"In round {first}" if first == last else f"In rounds {first} to {last}"


def house_rules_section(variant: Variant) -> list[str]:
    """The paragraphs that state the house rules, without any part that is always overruled."""
    rulebook = rulebook_for(variant)
    preamble = "These come before anything above."
    has_demands = any(terms.limits for terms in sample_terms(variant))
    if has_demands or rulebook.firm_rules or rulebook.refuse_out_rules:
        preamble += (
            " Take or lay a card only if you can then finish your turn without breaking one. If "
            "they leave you no move at all, pass: your turn ends with no discard"
        )
        rounds = variants_by_round(variant).values()
        takes_back = any(may_have_opening_minimum(one) for options in rounds for one in options)
        preamble += ", and you take back an unfinished opening." if takes_back else "."
    sentences = []
    for rule in variant.rules:
        if sentence := _rule_sentence(variant, rule):
            sentences += [sentence, *_changing_demands(rulebook, rule)]
    return [textwrap.fill(preamble, 79), "\n".join(map(_markdown_point, sentences))]


def _changing_demands(match: Rulebook, rule: Rule) -> list[str]:
    """The sentences of those of a rule's demands that hold only in some rounds, with the rounds."""

    def sentences(terms: Terms) -> list[str]:
        return [one_line(demand.sentence) for maker, demand in terms.demands if maker == rule]

    rounds = _terms_by_round(match)
    first = sentences(rounds[1][0])
    return [point for point in section_points(sentences, rounds) if point not in first]


def _rule_sentence(variant: Variant, rule: Rule) -> str | None:
    """What to print for one rule, or None if other rules overrule all that it does."""
    overruled, has_effect = _overruled_options(variant, rule)
    if overruled and not (has_effect or _does_more_than_set_options(rule)):
        return None
    sentence = rule_calls.describe(rule)
    if overruled:
        names = join_words(name.replace("_", " ") for name in overruled)
        sentence += f" (Another of these rules has the last word on the {names}.)"
    if rule.may_give_way and rules_with((rule,), "refuse"):
        sentence += " (This gives way if it would leave you no move.)"
    return sentence


def _does_more_than_set_options(rule: Rule) -> bool:
    return any(rules_with((rule,), method) for method in METHODS if method not in _ROUND_METHODS)


def _overruled_options(variant: Variant, rule: Rule) -> tuple[list[str], bool]:
    """The options on which a later rule overrules this one, and whether any that it sets holds."""
    match = rulebook_for(variant)
    # The points to open are settled after all the other options, whatever the order of the rules.
    in_order = list(dict.fromkeys([*match.round_options_rules, *match.points_to_open_rules]))
    if rule not in in_order[:-1]:  # It sets no options, or it is last and cannot be overruled.
        return [], True
    index, starts = in_order.index(rule), list(sample_starts(variant))

    def options_under(rules: list[Rule]) -> dict[str, list[object]]:
        return _option_values(with_options(variant, rules=rules), starts)

    before, after = options_under(in_order[:index]), options_under(in_order[: index + 1])
    final = options_under(in_order)
    without = options_under([other for other in in_order if other != rule])
    overruled, has_effect = [], False
    for name in final:
        changed = [n for n in range(len(starts)) if after[name][n] != before[name][n]]
        if any(after[name][n] != final[name][n] for n in changed):
            overruled.append(name)
            has_effect = has_effect or final[name] != without[name]
        elif changed:
            has_effect = True
    return overruled, has_effect


def _option_values(variant: Variant, starts: Sequence[RoundStart]) -> dict[str, list[object]]:
    """Each option's value at each of the starts, with None where the round cannot be dealt."""
    match = rulebook_for(variant)
    rows: list[dict[str, object]] = [{} for _ in starts]
    for row, start in zip(rows, starts, strict=True):
        with suppress(RuleError):
            options, openings = round_options(match, attrs.evolve(start, variant=variant))
            row.update(settings(options), opening_points=[opening.points for opening in openings])
    return {name: [row.get(name) for row in rows] for name in settings(variant) if name != "rules"}


def _markdown_point(sentence: str) -> str:
    """A bullet point of a user's text, escaped so that Markdown shows it as it is."""
    escaped = re.sub(r"[][\\`*<>#|~]|&(?=#?\w+;)|\b_|_\b", r"\\\g<0>", sentence)
    lines = textwrap.wrap(escaped, 76, break_long_words=False)
    # At the start of a line, these would begin a list or underline a heading.
    markup = r"^(\d+(?=[.)](?: |$))|(?=[-+=]))"
    return "- " + "\n  ".join(re.sub(markup, r"\1\\", line) for line in lines)
