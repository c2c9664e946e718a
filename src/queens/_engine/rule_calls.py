"""Calling the methods of house rules, and validating what they return.

Each method of `Rule` has a function of the same name here. An exception in the user's code, or an
answer of the wrong kind, becomes a `RuleError` that names the rule and the method.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from queens._model.arguments import as_int
from queens._model.cards import Rank
from queens._model.errors import InvalidVariantError, RuleError, quoted
from queens._model.moves import Move, Take
from queens._model.refusals import Fault, Reason
from queens._model.sets import CardSet
from queens._model.text import one_line
from queens._variant.options import OPTIONS, JokerRule, validate_option
from queens._variant.rule import RoundEnd, RoundStart, Rule
from queens._variant.variant import Variant, with_options
from queens.demands import Demand

if TYPE_CHECKING:
    from queens import PlayerView

T = TypeVar("T")

# Low enough that no play can take a score past what a saved state can hold.
_MAX_POINTS = 10**9
# These hold for a whole match, so no round may change them.
_FIXED_OPTIONS = ("players", "teams", "decks", "jokers_per_deck", "target", "max_rounds", "rules")


class Objection(NamedTuple):
    """A rule's refusal of a move."""

    rule: Rule
    sentence: str
    ahead: bool = False  # The rule allows the move, but refuses what would have to follow it.
    gave_up: bool = False  # The search for a way to finish the turn reached its limit.

    def fault(self) -> Fault:
        flags = {name: True for name in ("ahead", "gave_up") if getattr(self, name)}
        sentence = one_line(self.sentence)
        return Fault(Reason.HOUSE_RULE, rule=self.rule.name, sentence=sentence, **flags)


class Answer(NamedTuple):
    """A record of one call to a rule."""

    function: Callable[..., Any]  # The function of this module that made the call.
    rule: Rule
    arguments: tuple[Any, ...]
    value: Any


def ask(
    function: Callable[..., T], rule: Rule, *arguments: object, answers: list[Answer] | None
) -> T:
    """Call one of the functions below, and record the call in `answers`, if that is given.

    The testing kit passes a list, and so sees exactly what the engine asks.
    """
    value = function(rule, *arguments)
    if answers is not None:
        answers.append(Answer(function, rule, arguments, value))
    return value


def refuse(rule: Rule, view: "PlayerView", moves: Sequence[Move]) -> dict[Move, Objection]:
    """The rule's objection to each of the moves that it refuses."""
    try:
        answers = [(move, why) for move in moves if (why := rule.refuse(view, move)) is not None]
    except Exception as error:
        raise _failed(rule, "refuse", error) from error
    return {move: Objection(rule, _sentence(rule, "refuse", why)) for move, why in answers}


def first_objection(rules: Sequence[Rule], method: str, *arguments: object) -> Objection | None:
    """The objection of the first of these rules that refuses, by `refuse` or one of its kin."""
    for rule in rules:
        if (answer := _call(rule, method, *arguments)) is not None:
            return Objection(rule, _sentence(rule, method, answer))
    return None


def out_objection(rules: Sequence[Rule], sets: tuple[CardSet, ...]) -> Objection | None:
    return first_objection(rules, "refuse_out", sets)


def refuse_set(rule: Rule, rank: Rank | None, naturals: int, wilds: int) -> str | None:
    return _refusal(rule, "refuse_set", rank, naturals, wilds)


def refuse_take(rule: Rule, view: "PlayerView", side: int, way: Take) -> str | None:
    return _refusal(rule, "refuse_take", view, side, way)


def refuse_out(rule: Rule, sets: tuple[CardSet, ...]) -> str | None:
    return _refusal(rule, "refuse_out", sets)


def demands(rule: Rule, start: RoundStart, side: int) -> tuple[Demand, ...]:
    with _naming_the_round(start):
        answer = _call(rule, "demands", start, side)
        try:
            made = tuple(answer) if isinstance(answer, Iterable) else (None,)
        except Exception as error:  # A generator runs only now.
            raise _failed(rule, "demands", error) from error
        for demand in made:
            if type(demand) is Demand or type(demand).__module__ != Demand.__module__:
                given = answer if demand is None else demand
                raise _wrong_answer(rule, "demands", given, "a list of values from queens.demands")
            if demand._reads_history and not any(one.remembers for one in start.variant.rules):
                raise RuleError(
                    f"The rule {rule.name!r} demands {type(demand).__name__}, which goes by the "
                    "moves of the turn. Write remembers = True, with no type, in its class."
                )
        return made


def score(rule: Rule, end: RoundEnd, side: int) -> int:
    return _points(rule, "score", _call(rule, "score", end, side))


def score_set(rule: Rule, rank: Rank | None, naturals: int, wilds: int) -> int:
    return _points(rule, "score_set", _call(rule, "score_set", rank, naturals, wilds))


def winners(rule: Rule, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
    answer, sides = _call(rule, "winners", end, usual), range(len(end.scores))
    if not isinstance(answer, tuple | list) or any(as_int(side) not in sides for side in answer):
        raise _wrong_answer(
            rule, "winners", answer, f"a tuple of sides from 0 to {sides[-1]}, or ()"
        )
    return tuple(side for side in sides if side in answer)


def next_dealer(rule: Rule, end: RoundEnd, usual: int) -> int:
    answer, seats = _call(rule, "next_dealer", end, usual), range(len(end.hands))
    if (seat := as_int(answer)) is None or seat not in seats:
        raise _wrong_answer(rule, "next_dealer", answer, f"a seat from 0 to {seats[-1]}")
    return seat


def round_options(rule: Rule, start: RoundStart) -> Variant:
    """The variant of `start`, with the rule's changes."""
    with _naming_the_round(start):
        changes = _call(rule, "round_options", start)
        if not (isinstance(changes, Mapping) and all(type(name) is str for name in changes)):
            raise _wrong_answer(rule, "round_options", changes, "a dict of options, or {}")
        if fixed := [name for name in _FIXED_OPTIONS if name in changes]:
            message = f"The rule {rule.name!r} sets {fixed[0]}, which holds for a whole match."
            raise RuleError(message)
        try:
            return with_options(start.variant, **changes) if changes else start.variant
        except InvalidVariantError as error:
            message = f"The rule {rule.name!r} gives options that cannot be played. {error}"
            raise RuleError(message) from None


def points_to_open(rule: Rule, start: RoundStart, side: int, usual: int) -> int:
    with _naming_the_round(start):
        answer = _call(rule, "points_to_open", start, side, usual)
        try:
            number = cast(int, validate_option("opening_points", answer))
        except InvalidVariantError:
            expected = f"a whole number from {OPTIONS['opening_points'].kind.allowed}"
            raise _wrong_answer(rule, "points_to_open", answer, expected) from None
        if number and start.variant.jokers is JokerRule.BANKED:
            raise RuleError(
                f"The rule {rule.name!r} asks for points to open, but banked jokers would open a "
                "side by themselves. Set jokers to 'singly' or 'sets'."
            )
        return number


def describe(rule: Rule) -> str:
    answer = _call(rule, "describe")
    if not (isinstance(answer, str) and answer.strip()):
        raise _wrong_answer(rule, "describe", answer, "a sentence")
    return one_line(answer)


def _call(rule: Rule, method: str, *arguments: object) -> object:
    try:
        return getattr(rule, method)(*arguments)
    except Exception as error:
        raise _failed(rule, method, error) from error


def _refusal(rule: Rule, method: str, *arguments: object) -> str | None:
    answer = _call(rule, method, *arguments)
    return None if answer is None else _sentence(rule, method, answer)


def _sentence(rule: Rule, method: str, answer: object) -> str:
    if not (isinstance(answer, str) and answer.strip()):
        raise _wrong_answer(rule, method, answer, "a sentence or None")
    return answer


def _points(rule: Rule, method: str, answer: object) -> int:
    number = as_int(answer)
    if number is None or abs(number) > _MAX_POINTS:
        expected = f"a whole number of at most {_MAX_POINTS:,}, or 0"
        raise _wrong_answer(rule, method, answer, expected)
    return number


@contextmanager
def _naming_the_round(start: RoundStart) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise RuleError(f"In round {start.round_number}: {error}") from error.__cause__


def _failed(rule: Rule, method: str, error: Exception) -> RuleError:
    cause = one_line(f"{type(error).__name__}: {error}")
    return RuleError(f"The rule {rule.name!r} failed in {type(rule).__name__}.{method}. {cause}")


def _wrong_answer(rule: Rule, method: str, answer: object, expected: str) -> RuleError:
    return RuleError(
        f"The rule {rule.name!r} gave {quoted(answer)} from {type(rule).__name__}.{method}, "
        f"which must return {expected}."
    )
