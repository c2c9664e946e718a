"""A round's entry on the score sheet, with a line for each thing that gave or cost points."""

from collections.abc import Iterator
from typing import Any

from queens import PlayerView, Rule, Variant, match_winners


def entry(view: PlayerView) -> dict[str, Any]:
    """Describe the round that has just been scored."""
    result = view.rounds[-1]
    scoring = {name for side in result.sides for name, _ in side.bonuses}
    rules = _deciding_rules(view) + [rule for rule in view.variant.rules if rule.name in scoring]
    notes = [f"{rule.name.replace('_', ' ').capitalize()}: {rule.describe()}" for rule in rules]
    return {
        "round_number": view.round_number,
        "went_out": result.went_out,
        "stock_size": view.stock_size,
        "winners": view.winners,
        "sides": [
            {"lines": str(score).split(", "), "score": score.total, "total": view.scores[side]}
            for side, score in enumerate(result.sides)
        ],
        "notes": [*notes, *_notes_on_sets(view.variant)],
    }


def _deciding_rules(view: PlayerView) -> list[Rule]:
    """The rules that name the winners, if the scores alone would have ended otherwise."""
    usual = match_winners(view.variant.replace(rules=[]), view.scores, view.round_number)
    if view.winners == usual:
        return []
    return [rule for rule in view.variant.rules if type(rule).winners is not Rule.winners]


def _notes_on_sets(variant: Variant) -> Iterator[str]:
    """Why the sets may score more or less than their cards."""
    if (times := variant.full_set_multiplier) > 1:
        yield f"A set with all of its rank counts ×{times}."
    if (times := variant.natural_out_multiplier) > 1:
        yield f"The sets of a side that goes out with no wild count ×{times}."
    if not variant.losers_score_sets:
        yield "When a side goes out, the others lose their sets."
