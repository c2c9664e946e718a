"""`Rule`, the base class of house rules, and what its methods are told about a round."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from inspect import isfunction
from typing import TYPE_CHECKING, ClassVar, cast, final

import attrs

from queens._model.cards import Card
from queens._model.history import Played, no_history
from queens._model.moves import Move, Take
from queens._model.results import RoundResult
from queens._model.sets import CardSet
from queens._model.text import snake_case
from queens.demands import Demand

if TYPE_CHECKING:
    from queens import Options, PlayerView, Rank, Variant


@final
@attrs.frozen(kw_only=True)
class RoundStart:
    """A round that is about to be dealt, as it is passed to a `Rule`."""

    variant: Variant
    """The match's variant, with the changes that the earlier rules have made for this round. In
    `Rule.points_to_open` and `Rule.demands` it has the changes of every rule."""
    round_number: int
    """The number of this round, from 1."""
    dealer: int
    """The seat that deals it."""
    scores: tuple[int, ...]
    """By side, its score before this round."""
    rounds: Sequence[RoundResult] = ()
    """The results of the earlier rounds, oldest first. Use it like a tuple. Rounds are missing if
    the match began from totals carried over, or from an arranged position."""


@final
@attrs.frozen(kw_only=True)
class RoundEnd:
    """The table at the end of a round, with every hand shown, as it is passed to a `Rule`."""

    variant: Variant
    """The rules being played, with the options in force in this round."""
    round_number: int
    """The number of this round, from 1."""
    dealer: int
    """The seat that dealt it."""
    cut: int | None
    """How many cards the dealer cut. None if nobody cuts, or on a score pad if it was not exact."""
    sets: tuple[tuple[CardSet, ...], ...]
    """By side, its sets, closed ones included."""
    hands: tuple[tuple[Card, ...], ...]
    """By seat, the cards that it was left with, including any foot."""
    aside: tuple[tuple[Card, ...], ...] = attrs.field(
        default=attrs.Factory(lambda end: ((),) * len(end.sets), takes_self=True)
    )
    """By side, its cards laid aside, sorted."""
    went_out: int | None
    """The seat that went out; None if the round was blocked."""
    last_move: Move | None
    """The move that ended the round; None on a score pad."""
    concealed: bool = False
    """Whether a score pad was told that the side went out concealed. In play, see `history`."""
    scores: tuple[int, ...]
    """By side, its score before this round."""
    rounds: Sequence[RoundResult] = ()
    """The results of the earlier rounds, as in `RoundStart`."""
    result: RoundResult
    """This round's score. In `Rule.score` it leaves out the points of all rules."""
    _history: Sequence[Played] | None = attrs.field(default=None, repr=False)

    @property
    def history(self) -> Sequence[Played] | None:
        """The round's moves, the last one included; None on a score pad.

        Raises:
            QueensError: No rule of the variant `~Rule.remembers`.
        """
        if self._history is None and not any(rule.remembers for rule in self.variant.rules):
            raise no_history()
        return self._history


class _UnlessItMayGiveWay:
    """The default of `Rule.looks_ahead`, which depends on each class's `may_give_way`."""

    def __get__(self, rule: Rule | None, kind: type[Rule]) -> bool:
        return not kind.may_give_way


class Rule:
    """The base of your own rule: a frozen attrs class or dataclass whose fields are plain data.

    Override any of the methods. Each must be pure: its answer may depend only on its arguments
    and the rule's fields.

    >>> import attrs
    >>> from queens import Rank, Variant
    >>> @attrs.frozen
    ... class NoCheapJokers(Rule):
    ...     '''A joker may not be taken alone from the pile.'''
    ...
    ...     def refuse_take(self, view, side, way):
    ...         if way is Take.TOP and view.pile[-1].rank is Rank.JOKER:
    ...             return "A joker cannot be taken alone."
    >>> Variant.partnership().with_rules(NoCheapJokers()).rules[0].name
    'no_cheap_jokers'
    """

    __slots__ = ()

    name: ClassVar[str] = "rule"
    """What files and score sheets call the rule. By default, the class's name in snake case."""
    may_give_way: ClassVar[bool] = False
    """A rule is firm unless this is True: a move that it refuses is never legal. If True, its
    `refuse` is skipped in a decision in which it would leave no move."""
    looks_ahead: ClassVar[bool] = cast(bool, _UnlessItMayGiveWay())
    """Whether a card is taken or laid only if the turn can then be finished without a move that
    `refuse` forbids. By default a firm rule does, and one that may give way does not. Set it to
    False to save that search, for a rule that never forbids a lay or a discard."""
    remembers: ClassVar[bool] = False
    """If True for any rule of a variant, states, views and `RoundEnd` have a `history`."""

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        if "name" not in vars(cls):
            cls.name = snake_case(cls.__name__)

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        """A sentence that tells the player why the move is forbidden, or None to allow it.

        It is asked only about moves that the options allow, and never about `Deal` or `Pass`.
        The view is the mover's, and ignores all house rules. Its legal moves are those that the
        options allow, including any discards that `forced_sets` would bar.
        """
        return None

    def refuse_set(self, rank: Rank | None, naturals: int, wilds: int) -> str | None:
        """A sentence if no set may hold these cards, or None. It is always firm.

        It is asked about a set as a move would leave it, which for jokers may be one or two cards.
        `rank` is None for the wild set. The answers are cached.
        """
        return None

    def refuse_take(self, view: PlayerView, side: int, way: Take) -> str | None:
        """A sentence if this side may not take from the pile in this way, or None.

        It is always firm. The view is a spectator's, so the answer is public. That view ignores all
        house rules, and its pile is not empty.
        """
        return None

    def demands(self, start: RoundStart, side: int) -> Iterable[Demand]:
        """What each turn of a side must meet in this round, as values from `queens.demands`.

        They are always firm, and are decided exactly.
        """
        return ()

    def refuse_out(self, sets: tuple[CardSet, ...]) -> str | None:
        """A sentence if a side with these sets may not go out, or None.

        It is always firm, and always looks ahead. Going out by banking jokers after `Draw` is
        nobody's choice, so it is not asked then.
        """
        return None

    def score(self, end: RoundEnd, side: int) -> int:
        """Points, positive or negative, to add to a side's round. They are never multiplied."""
        return 0

    def score_set(self, rank: Rank | None, naturals: int, wilds: int) -> int:
        """Points for one set, beyond its cards' values. They are added to this rule's `score`.

        The arguments are as for `refuse_set`. The answers are cached.
        """
        return 0

    def winners(self, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
        """The sides that have won the match, now that a round is scored, or () to play on.

        `usual` is the answer of the options and of the rules before this one. After `max_rounds`
        the match ends whatever this says, and the leaders win if it names nobody.
        """
        return usual

    def round_options(self, start: RoundStart) -> Options:
        """The options that differ in this round, as keywords of `Variant.replace`.

        Each round starts again from the match's variant. Any option may change but `players`,
        `teams`, `decks`, `jokers_per_deck`, `target`, `max_rounds` and `rules`.
        """
        return {}

    def points_to_open(self, start: RoundStart, side: int, usual: int) -> int:
        """What a side needs to open in this round, from 0 to 10,000.

        `usual` is the round's `opening_points`, or the answer of the rules before this one.
        """
        return usual

    def next_dealer(self, end: RoundEnd, usual: int) -> int:
        """The seat that deals next, and so the seat to move once the round is scored.

        `usual` is the dealer's left, or the answer of the rules before this one.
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


METHODS = tuple(name for name, one in vars(Rule).items() if isfunction(one) and name[0] != "_")
FLAGS = ("may_give_way", "looks_ahead", "remembers")
