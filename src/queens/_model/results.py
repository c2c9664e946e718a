"""The score of one round."""

from collections import Counter
from collections.abc import Iterable
from typing import final

import attrs

from queens._model.arguments import as_tuple
from queens._model.text import sanitize


def _as_pairs(bonuses: Iterable[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    return tuple([(name, points) for name, points in bonuses])


@final
@attrs.frozen(kw_only=True, repr=False)
class SideScore:
    """What one side scored in one round. ``str()`` lists what gave or cost it points."""

    sets: int
    """The value of its cards on the table, multipliers included."""
    held: int
    """The value of the cards that it is charged for, as a positive number."""
    cut_bonus: int
    """Its bonus for an exact cut."""
    going_out_bonus: int
    """Its bonus for going out."""
    bonuses: tuple[tuple[str, int], ...] = attrs.field(default=(), converter=_as_pairs)
    """The name of each `Rule` that gave or took points, with those points. The points for
    cards laid aside come first, as "laid aside". On a score pad, `extra` points come last, as
    "written in"."""

    @property
    def total(self) -> int:
        """Sets, minus held, plus all bonuses."""
        from_rules = sum([points for _, points in self.bonuses])
        return self.sets - self.held + self.cut_bonus + self.going_out_bonus + from_rules

    def __str__(self) -> str:
        own = [("sets", self.sets), ("exact cut", self.cut_bonus)]
        own += [("going out", self.going_out_bonus), *self.bonuses, ("cards held", -self.held)]
        return points_text(own) or "no points"

    def __repr__(self) -> str:
        fields = attrs.asdict(self, recurse=False).items()
        shown = [f"{name}={value!r}" for name, value in fields if value != ()]
        return f"SideScore({', '.join(shown)})"


def points_text(lines: Iterable[tuple[str, int]]) -> str:
    """Points by their names, as a player reads them: "sets +70, cards held -5"."""
    totals = Counter[str]()
    for name, points in lines:
        # That rule makes the cards count against a side by taking their values off twice.
        label = "laid aside" if name == "aside_bonus" else sanitize(name).replace("_", " ")
        totals[label] += points
    return ", ".join(f"{label} {points:+}" for label, points in totals.items() if points)


def _as_tuple(sides: Iterable[SideScore]) -> tuple[SideScore, ...]:
    return as_tuple("sides", sides)


@final
@attrs.frozen(kw_only=True)
class RoundResult:
    """How a round ended, and what each side scored."""

    went_out: int | None
    """The seat that went out; None if the round was blocked."""
    sides: tuple[SideScore, ...] = attrs.field(converter=_as_tuple)
    """The scores, by side."""
