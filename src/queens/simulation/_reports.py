"""The results of a simulation: `Report`, `Comparison` and `Duel`.

The classes come first, then their tables and charts, then how they are computed from records.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, final

import attrs

from queens._model.text import one_line
from queens._variant.variant import Variant
from queens.render._python import variant_call
from queens.simulation._estimates import Estimate, Ratio, Sums
from queens.simulation._match import Record

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@attrs.frozen(kw_only=True)
class Statistics:
    """Estimates from all the matches played, including those that were cut off."""

    wins_by_side: tuple[Estimate, ...]
    """Each side's share of the matches, from 0 to 1. Sides that tie split a match."""
    wins_by_position: tuple[Estimate, ...]
    """The same shares, starting with the first dealer's side and going round to the left."""
    cut_off_share: Estimate
    """The share of matches that a limit stopped. Nobody wins those."""
    blocked_share: Estimate
    """The share of rounds that were blocked."""
    rounds_per_match: Estimate
    """How many rounds a match lasts."""
    turns_per_match: Estimate
    """How many turns a match lasts."""
    turns_per_round: Estimate
    """How many turns a round lasts, including the turn that goes out."""
    piles_per_round: Estimate
    """How often in a round the whole pile is taken."""
    scores: tuple[Estimate, ...]
    """Each side's final score."""
    score_spread: Estimate
    """A match's highest final score minus its lowest."""
    measures: Mapping[str, Estimate] = attrs.field(factory=dict, hash=False)
    """The mean of each of the caller's `measures`, by name. It is NaN if no match counted."""
    measure_counts: Mapping[str, int] = attrs.field(factory=dict, hash=False)
    """How many matches counted for each measure: those for which it did not return None."""
    _bots_differ: bool = attrs.field(default=True, repr=False)

    def rows(self) -> dict[str, Estimate]:
        """Return every estimate by its label in a table, with shares as percentages."""
        return {label: estimate for panel in _panels(self) for label, estimate in panel.items()}

    def __str__(self) -> str:
        lines = _format_table(self.rows()).split("\n")
        counts = self.measure_counts.values()  # The measures are the last rows.
        for index, count in enumerate(counts, start=len(lines) - len(counts)):
            lines[index] += f" in {_matches(count)}"
        return "\n".join(lines)


@final
@attrs.frozen(kw_only=True)
class Report(Statistics):
    """The `Statistics` of one variant. Printing it gives a table."""

    variant: Variant
    matches: int
    """How many matches were played."""
    cut_off: int
    """How many of them a limit stopped."""

    def plot(self) -> Figure:
        """Return a matplotlib chart of the estimates. This needs the extra `plot`."""
        return _plot([self])


@final
@attrs.frozen(kw_only=True)
class Comparison:
    """Two variants played on the same seeds. Printing it gives a table of the differences."""

    first: Report
    second: Report
    difference: Statistics
    """Second minus first. Fields by side or position are empty if the numbers of sides differ."""

    def plot(self) -> Figure:
        """Return a matplotlib chart with both reports. This needs the extra `plot`."""
        return _plot([self.first, self.second])

    def __str__(self) -> str:
        return f"Difference (second minus first), with 95% intervals\n{self.difference}"


@final
@attrs.frozen(kw_only=True)
class Duel:
    """How one bot, the challenger, did against another. Printing it gives `wins` and `lead`."""

    variant: Variant
    deals: int
    """How many seeds were played, each once from every side."""
    cut_off: int
    """How many of the matches a limit stopped. Nobody wins those."""
    wins: Estimate
    """The challenger's share of the matches. Equal bots would get 1 / (the number of sides)."""
    lead: Estimate
    """The challenger's points per round, minus the average of the other sides' points."""

    def __str__(self) -> str:
        return _format_table({"Matches won (%)": _percent(self.wins), "Lead a round": self.lead})


def _format_table(rows: dict[str, Estimate]) -> str:
    width = max(22, *map(len, rows)) + 2
    return "\n".join(f"{label:{width}}{estimate}" for label, estimate in rows.items())


def _panels(statistics: Statistics) -> list[dict[str, Estimate]]:
    """The rows of the table, in groups that share a scale. Each group is one panel of a chart."""
    # Between equal bots, a side's wins are only noise.
    by_side = statistics.wins_by_side if statistics._bots_differ else ()  # noqa: SLF001
    shares = {f"Side {side} wins": wins for side, wins in enumerate(by_side)}
    for position, wins in enumerate(statistics.wins_by_position):
        shares[f"Dealer + {position} wins" if position else "First dealer wins"] = wins
    shares["Matches cut off"] = statistics.cut_off_share
    shares["Rounds blocked"] = statistics.blocked_share
    scores = {f"Side {side} score": score for side, score in enumerate(statistics.scores)}
    panels = [
        {f"{label} (%)": _percent(share) for label, share in shares.items()},
        {"Rounds a match": statistics.rounds_per_match},
        {"Turns a match": statistics.turns_per_match},
        {"Turns a round": statistics.turns_per_round},
        {"Piles taken a round": statistics.piles_per_round},
        scores | {"Score spread": statistics.score_spread},
    ]
    for name, estimate in statistics.measures.items():
        label = one_line(name)
        while any(label in panel for panel in panels):  # A measure must not hide another row.
            label += "*"
        panels.append({label: estimate})
    return panels


def _plot(reports: list[Report]) -> Figure:
    from queens.simulation._charts import bar_chart  # Only a chart needs matplotlib.

    title = f"{_matches(reports[0].matches)}, with 95% intervals"
    return bar_chart(title, [(variant_call(one.variant), _panels(one)) for one in reports])


def _matches(count: int) -> str:
    return "1 match" if count == 1 else f"{count:,} matches"


def _percent(share: Estimate) -> Estimate:
    return Estimate(100 * share.value, 100 * share.low, 100 * share.high)


# A field of `Statistics`, with the side or the measure's name if the field has several estimates.
_Key: TypeAlias = tuple[str, int | str | None]
_SumsByKey: TypeAlias = dict[_Key, Sums]

_SHARE_FIELDS = ("wins_by_side", "wins_by_position", "cut_off_share", "blocked_share")
_SIGNED_FIELDS = ("scores", "measures")


class Summary(NamedTuple):
    """The first variant's report, and its comparison with each of the other variants."""

    first: Report
    comparisons: list[Comparison]

    def plot(self) -> Figure:
        return _plot([self.first, *(each.second for each in self.comparisons)])


def summarize(
    variants: Sequence[Variant], bots: Sequence[object], played: Iterable[Record]
) -> Summary:
    """Compute the reports and comparisons. On each seed, `played` has a record of each variant."""
    variant_sums: list[_SumsByKey] = [defaultdict(Sums) for _ in variants]
    difference_sums: list[_SumsByKey] = [defaultdict(Sums) for _ in variants[1:]]
    for records in _by_seed(played):
        ratios_by_variant = [_ratios(record) for record in records]
        for sums, ratios in zip(variant_sums, ratios_by_variant, strict=True):
            for key, ratio in ratios.items():
                sums[key].add(ratio)
        first, *others = ratios_by_variant
        for sums, other in zip(difference_sums, others, strict=True):
            same_sides = first.keys() == other.keys()
            for key, ratio in first.items():
                is_by_side = isinstance(key[1], int)
                if same_sides or not is_by_side:
                    sums[key].add(other[key], baseline=ratio)
    bots_differ = any(bot != bots[0] for bot in bots)
    reports = [_report(*each, bots_differ) for each in zip(variants, variant_sums, strict=True)]
    comparisons = []
    for second, sums in zip(reports[1:], difference_sums, strict=True):
        difference = Statistics(**_fields(sums, bots_differ, is_difference=True))
        comparisons.append(Comparison(first=reports[0], second=second, difference=difference))
    return Summary(reports[0], comparisons)


def summarize_duel(variant: Variant, played: Iterable[Record]) -> Duel:
    """Compute a duel's result. For each seed, record number n has the challenger on side n."""
    sides, cut_off = variant.side_count, 0
    wins, lead = Sums(), Sums()
    for records in _by_seed(played):
        won = sum(_win_share(record, side) for side, record in enumerate(records))
        wins.add((won, sides))
        # Add up the lead over each other side, and divide later, so that it stays a whole number.
        points = sum(
            sides * record.scores[side] - sum(record.scores) for side, record in enumerate(records)
        )
        lead.add((points, (sides - 1) * sum(record.rounds for record in records)))
        cut_off += sum(record.cut_off for record in records)
    return Duel(
        variant=variant, deals=wins.count, cut_off=cut_off, wins=wins.share(), lead=lead.mean()
    )


def _by_seed(played: Iterable[Record]) -> Iterator[list[Record]]:
    return (list(records) for _, records in groupby(played, lambda record: record.seed))


def _ratios(record: Record) -> dict[_Key, Ratio]:
    """What one match adds to each estimate."""
    rounds, scores = record.rounds, record.scores
    ratios: dict[_Key, Ratio] = {
        ("cut_off_share", None): (record.cut_off, 1),
        ("blocked_share", None): (record.blocked_rounds, rounds),
        ("rounds_per_match", None): (rounds, 1),
        ("turns_per_match", None): (record.turns, 1),
        ("turns_per_round", None): (record.turns, rounds),
        ("piles_per_round", None): (record.piles, rounds),
        ("score_spread", None): (max(scores) - min(scores), 1),
    }
    for side, score in enumerate(scores):
        from_dealer = (record.first_dealer + side) % len(scores)
        ratios["wins_by_side", side] = _win_share(record, side), 1
        ratios["wins_by_position", side] = _win_share(record, from_dealer), 1
        ratios["scores", side] = score, 1
    for name, value in record.measures.items():
        ratios["measures", name] = (0, 0) if value is None else (Fraction(value), 1)
    return ratios


def _win_share(record: Record, side: int) -> int | Fraction:
    return Fraction(1, len(record.winners)) if side in record.winners else 0


def _report(variant: Variant, sums: _SumsByKey, bots_differ: bool) -> Report:
    cut_off = sums["cut_off_share", None]
    return Report(
        variant=variant,
        matches=cut_off.count,
        cut_off=cut_off.totals["numerator"],
        **_fields(sums, bots_differ, is_difference=False),
    )


def _fields(sums_by_key: _SumsByKey, bots_differ: bool, *, is_difference: bool) -> dict[str, Any]:
    """The arguments for `Statistics`. Every field that is not a share is estimated as a mean."""
    fields: dict[str, Any] = dict.fromkeys(("wins_by_side", "wins_by_position", "scores"), ())
    fields |= {"measures": {}, "measure_counts": {}, "bots_differ": bots_differ}
    for (field, side_or_name), sums in sums_by_key.items():
        if field in _SHARE_FIELDS:
            estimate = sums.share(-1.0 if is_difference else 0.0)
        else:
            estimate = sums.mean(-math.inf if is_difference or field in _SIGNED_FIELDS else 0.0)
        if side_or_name is None:
            fields[field] = estimate
        elif isinstance(side_or_name, str):
            fields["measures"][side_or_name] = estimate
            fields["measure_counts"][side_or_name] = sums.count
        else:
            fields[field] = (*fields[field], estimate)
    return fields
