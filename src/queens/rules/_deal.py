"""Rules of the deal."""

from bisect import bisect_right
from typing import Any

import attrs

from queens import Options, Rank, RoundEnd, RoundStart, Rule
from queens._model.cards import plural
from queens._model.text import counted, join_words
from queens.rules._fields import Within, check_parsed, field_error, number_list, rank_list

_POINTS = Within(0, 10_000, each=True)


@attrs.frozen
class OpeningByScore(Rule):
    """The higher a side's score, the more points it needs to open."""

    scores: tuple[int, ...] = attrs.field(
        default=(0, 1500, 3000), converter=number_list, validator=Within(-(10**6), 10**6, each=True)
    )
    """The scores at which the opening changes, from the lowest up."""
    points: tuple[int, ...] = attrs.field(
        default=(15, 50, 90, 120), converter=number_list, validator=_POINTS
    )
    """The points to open with a score below the first of `scores`, and then from each of them."""

    def __attrs_post_init__(self) -> None:
        if list(self.scores) != sorted(set(self.scores)):
            raise field_error(self, "scores", f"must be in rising order, not {list(self.scores)}.")
        if len(self.points) != len(self.scores) + 1:
            count = f"{len(self.scores) + 1} numbers, not {len(self.points)}"
            raise field_error(self, "points", f"must be one longer than scores: {count}.")

    def points_to_open(self, start: RoundStart, side: int, usual: int) -> int:
        return self.points[bisect_right(self.scores, start.scores[side])]

    def describe(self) -> str:
        first, *later = self.points
        below = f" while its score is below {self.scores[0]:,}" if self.scores else ""
        steps = [f"{points:,} from {at:,}" for at, points in zip(self.scores, later, strict=True)]
        return f"To open, a side needs {join_words([counted(first, 'point') + below, *steps])}."


@attrs.frozen
class ByRound(Rule):
    """Options that change from round to round. Each field gives the value for round 1, 2 and so on.

    The last value holds for all later rounds, and an empty field changes nothing.
    """

    hand_size: tuple[int, ...] = attrs.field(
        default=(), converter=number_list, validator=Within(2, 50, each=True)
    )
    """How many cards each seat is dealt."""
    wild_rank: tuple[Rank, ...] = attrs.field(
        default=(), converter=rank_list, validator=check_parsed
    )
    """The rank that takes the place of every wild rank but the joker."""
    opening_points: tuple[int, ...] = attrs.field(
        default=(), converter=number_list, validator=_POINTS
    )
    """How many points a side needs to open."""
    opening_sets: tuple[int, ...] = attrs.field(
        default=(), converter=number_list, validator=Within(1, 5, each=True)
    )
    """How many sets a side needs to open."""

    def round_options(self, start: RoundStart) -> Options:
        fields = attrs.asdict(self, recurse=False).items()
        now: Any = {name: values[: start.round_number][-1] for name, values in fields if values}
        if rank := now.pop("wild_rank", None):
            now["wild_ranks"] = {rank} | (start.variant.wild_ranks & {Rank.JOKER})
        return now  # type: ignore[no-any-return]

    def describe(self) -> str:
        changes = {
            "the cards dealt are {}": self.hand_size,
            "the wilds, besides any wild jokers, are {}": [*map(plural, self.wild_rank)],
            "the points to open are {}": self.opening_points,
            "the sets to open are {}": self.opening_sets,
        }
        parts = [words.format(join_words(values)) for words, values in changes.items() if values]
        if not parts:
            return "Every round is played alike."
        return f"Round by round, {'; '.join(parts)}. Later rounds are played as the last of these."


@attrs.frozen
class LoserDeals(Rule):
    """The side that scored least in a round deals the next.

    The dealer is the first seat of such a side, counting clockwise from the usual dealer.
    """

    def next_dealer(self, end: RoundEnd, usual: int) -> int:
        players = end.variant.players
        seats = [(usual + step) % players for step in range(players)]
        return min(seats, key=lambda seat: end.result.sides[end.variant.side_of(seat)].total)
