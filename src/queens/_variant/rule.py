"""`Rule`: the base of a user's own rule, and `RoundEnd`, which it scores from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, final

import attrs

from queens._model.cards import Card
from queens._model.history import Played, no_history
from queens._model.moves import Move
from queens._model.names import snake_case
from queens._model.results import RoundResult
from queens._model.sets import CardSet

if TYPE_CHECKING:
    from queens import PlayerView, Variant


class Rule:
    """The base of your own rule: a frozen attrs class or dataclass whose fields are plain data.

    Override any of the methods. Each must be pure: its answer may depend only on its arguments
    and the rule's fields.

    >>> from queens import Rank, TakeTop, Variant
    >>> @attrs.frozen
    ... class NoCheapJokers(Rule):
    ...     '''A joker may not be taken alone from the pile.'''
    ...
    ...     def refuse(self, view, move):
    ...         if isinstance(move, TakeTop) and view.pile[-1].rank is Rank.JOKER:
    ...             return "A joker cannot be taken alone."
    >>> Variant.partnership().replace(rules=[NoCheapJokers()]).rules[0].name
    'no_cheap_jokers'
    """

    __slots__ = ()

    name: ClassVar[str] = "rule"
    """What files and score sheets call the rule. By default, the class's name in snake case."""
    may_give_way: ClassVar[bool] = False
    """A rule that would leave no move is skipped for that decision. `check_variant` counts that
    as a fault, unless this is True."""

    looks_ahead: ClassVar[bool] = False
    """If True, no card is taken or laid unless the turn can then be ended without this rule giving
    way. The player is never led into a corner."""
    remembers: ClassVar[bool] = False
    """If True for any rule of a variant, states, views and `RoundEnd` have a `history`."""

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        if "name" not in vars(cls):
            cls.name = snake_case(cls.__name__)

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        """A sentence that tells the player why the move is forbidden, or None to allow it.

        It is asked only about moves that the options allow, and never about `Deal`. The view is
        the mover's, and knows nothing of users' rules: its legal moves are the options' alone.
        A rule that refuses every move that is left is skipped; see `may_give_way`.
        """
        return None

    def score(self, end: RoundEnd, side: int) -> int:
        """Points, above or below 0, to add to a side's round. They are never multiplied."""
        return 0

    def winners(self, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
        """The sides that have won the match, now that a round is scored, or () to play on.

        `usual` is the answer of the options and of the rules before this one. After `max_rounds`
        the match ends whatever this says, and the leaders win if it names nobody.
        """
        return usual

    def describe(self) -> str:
        """The sentence for the printed rules. By default, the docstring's first paragraph."""
        for kind in type(self).__mro__:
            text = (kind.__doc__ or "").strip() if issubclass(kind, Rule) else ""
            # A dataclass with no docstring is given its signature for one.
            if text and kind is not Rule and not text.startswith(f"{kind.__name__}("):
                return " ".join(re.split(r"\n\s*\n", text)[0].split())
        return f"{self.name.replace('_', ' ').capitalize()}."


class _Newcomer:
    """A member of `Rule` that is younger than some users' fields of the same name.

    A dataclass would take it for such a field's default, so it hides from a class that has one.
    """

    def __init__(self, name: str) -> None:
        self._name, self._member = name, vars(Rule)[name]

    def __get__(self, rule: Rule | None, kind: type) -> object:
        if rule is None and kind is not Rule and self._name in kind.__annotations__:
            raise AttributeError(self._name)
        return self._member


for _name in ("looks_ahead", "remembers"):
    setattr(Rule, _name, _Newcomer(_name))


@final
@attrs.frozen(kw_only=True)
class RoundEnd:
    """The table at the end of a round, with every hand shown, as a `Rule` is given it."""

    variant: Variant
    """The rules being played."""
    round_number: int
    """The number of this round, from 1."""
    dealer: int
    """The seat that dealt it."""
    cut: int | None
    """How many cards the dealer cut. None if nobody cuts, or on a score pad if it was not exact."""
    sets: tuple[tuple[CardSet, ...], ...]
    """By side, its sets."""
    hands: tuple[tuple[Card, ...], ...]
    """By seat, the cards that it was left with."""
    went_out: int | None
    """The seat that went out; None if the round was blocked."""
    last_move: Move | None
    """The move that ended the round; None on a score pad."""
    scores: tuple[int, ...]
    """By side, its score before this round."""
    result: RoundResult
    """This round's score: for `Rule.score` from the options alone, for `Rule.winners` complete."""
    _history: Sequence[Played] | None = attrs.field(default=None, repr=False)

    @property
    def history(self) -> Sequence[Played] | None:
        """The round's moves, the last one included; None on a score pad.

        Raises:
            QueensError: No rule of the variant `~Rule.remembers`.
        """
        if self._history is None and not flagged(self.variant.rules, "remembers"):
            raise no_history()
        return self._history


def overriding(rules: tuple[Rule, ...], method: str) -> tuple[Rule, ...]:
    """The rules that have something to say through one method."""
    return tuple(rule for rule in rules if getattr(type(rule), method) is not getattr(Rule, method))


def flagged(rules: tuple[Rule, ...], flag: str) -> tuple[Rule, ...]:
    """The rules whose class sets a flag. A field of that name is the user's own affair."""
    return tuple(
        rule
        for rule in rules
        if getattr(type(rule), flag, False) is True and flag not in _attributes(type(rule))
    )


def _attributes(kind: type[Rule]) -> set[str]:
    return {field.attribute for field in rule_fields(kind).values()}


def is_decorated(kind: type) -> bool:
    return attrs.has(kind) or hasattr(kind, "__dataclass_fields__")


class RuleField(NamedTuple):
    attribute: str
    required: bool
    compared: bool


def rule_fields(kind: type[Rule]) -> dict[str, RuleField]:
    """The fields that a rule is built from, by their keywords."""
    if attrs.has(kind):
        return {
            field.alias: RuleField(field.name, field.default is attrs.NOTHING, bool(field.eq))
            for field in attrs.fields(kind)
            if field.init
        }
    import dataclasses  # Loaded already, if the rule is one.

    missing = dataclasses.MISSING
    return {
        field.name: RuleField(
            field.name, field.default is missing is field.default_factory, field.compare
        )
        for field in dataclasses.fields(kind)  # type: ignore[arg-type]
        if field.init
    }
