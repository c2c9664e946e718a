"""From the records of matches to figures."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import attrs

from queens._variant.variant import Variant
from queens.simulation._estimates import WHOLE, Estimate, Ratio, Sums
from queens.simulation._match import Record
from queens.simulation._reports import Comparison, Duel, Report, Statistics
from queens.simulation._series import Heat

# A field of `Statistics`, and the side or the name in it if it holds several figures.
Figure: TypeAlias = tuple[str, int | str | None]
Tally: TypeAlias = dict[Figure, Sums]

_SHARES = ("wins_by_side", "wins_by_position", "cut_off_share", "blocked_share")


class Sweep(NamedTuple):
    first: Report
    comparisons: list[Comparison]  # of it with each of the other variants


def sweep_of(variants: Sequence[Variant], heats: Iterable[Heat]) -> Sweep:
    """Each heat has a match of each variant."""
    alone: list[Tally] = [defaultdict(Sums) for _ in variants]
    paired: list[Tally] = [defaultdict(Sums) for _ in variants[1:]]
    for heat in heats:
        first, *others = observed = [_observed(record) for record in heat]
        for tally, seen in zip(alone, observed, strict=True):
            for figure, ratio in seen.items():
                tally[figure].add(ratio)
        for tally, other in zip(paired, others, strict=True):
            same_sides = first.keys() == other.keys()
            for figure, ratio in first.items():
                if same_sides or not isinstance(figure[1], int):
                    tally[figure].add(other[figure], baseline=ratio)
    usual, *rest = map(_report, variants, alone)
    differences = [
        Statistics(**_fields(tally, Sums.difference_of_shares, Sums.mean)) for tally in paired
    ]
    return Sweep(
        usual,
        [
            Comparison(first=usual, second=report, difference=difference)
            for report, difference in zip(rest, differences, strict=True)
        ],
    )


def duel_of(variant: Variant, heats: Iterable[Heat]) -> Duel:
    """Each heat has a match for each side, with the challenger on it."""
    sides, wins, lead, cut_off = variant.side_count, Sums(), Sums(), 0
    for heat in heats:
        wins.add((sum(_win(record, side) for side, record in enumerate(heat)), WHOLE * sides))
        # The lead over all the others together, so that it is a whole number.
        points = sum(sides * one.scores[side] - sum(one.scores) for side, one in enumerate(heat))
        lead.add((points, (sides - 1) * sum(record.rounds for record in heat)))
        cut_off += sum(record.cut_off for record in heat)
    return Duel(
        variant=variant, deals=wins.count, cut_off=cut_off, wins=wins.share(), lead=lead.mean()
    )


def _observed(record: Record) -> dict[Figure, Ratio]:
    rounds, scores = record.rounds, record.scores
    observed: dict[Figure, Ratio] = {
        ("cut_off_share", None): (WHOLE * record.cut_off, WHOLE),
        ("blocked_share", None): (WHOLE * record.blocked_rounds, WHOLE * rounds),
        ("rounds_per_match", None): (rounds, 1),
        ("turns_per_match", None): (record.turns, 1),
        ("turns_per_round", None): (record.turns, rounds),
        ("piles_per_round", None): (record.piles, rounds),
        ("score_spread", None): (max(scores) - min(scores), 1),
    }
    for side, score in enumerate(scores):
        from_dealer = (record.first_dealer + side) % len(scores)
        observed["wins_by_side", side] = _win(record, side), WHOLE
        observed["wins_by_position", side] = _win(record, from_dealer), WHOLE
        observed["scores", side] = score, 1
    for name, value in record.measures.items():
        observed["measures", name] = Fraction(value), 1
    return observed


def _win(record: Record, side: int) -> int:
    return WHOLE // len(record.winners) if side in record.winners else 0


def _report(variant: Variant, tally: Tally) -> Report:
    stopped = tally["cut_off_share", None]
    return Report(
        variant=variant,
        matches=stopped.count,
        cut_off=stopped.totals["top"] // WHOLE,
        **_fields(tally, Sums.share, Sums.mean),
    )


def _fields(
    tally: Tally, of_share: Callable[[Sums], Estimate], of_mean: Callable[[Sums], Estimate]
) -> dict[str, Any]:
    fields: dict[str, Any] = dict.fromkeys(attrs.fields_dict(Statistics), ())
    fields["measures"] = {}
    for (name, place), sums in tally.items():
        estimate = of_share(sums) if name in _SHARES else of_mean(sums)
        if isinstance(place, str):
            fields[name][place] = estimate
        else:
            fields[name] = estimate if place is None else (*fields[name], estimate)
    return fields
