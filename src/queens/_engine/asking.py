"""Putting questions to users' rules, and checking their answers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from queens._model.arguments import as_int
from queens._model.errors import RuleError, shown
from queens._model.moves import Move
from queens._model.names import one_line
from queens._variant.rounds import RoundEnd
from queens._variant.rule import Rule

if TYPE_CHECKING:
    from queens import PlayerView

# Low enough that no play can take a score past what a saved state can hold.
_MOST_POINTS = 10**9


def objections(rule: Rule, view: "PlayerView", moves: Sequence[Move]) -> dict[int, str]:
    """The rule's sentence for each move that it refuses, by the move's place."""
    sentences = {}
    try:
        for place, move in enumerate(moves):
            if (answer := rule.refuse(view, move)) is not None:
                sentences[place] = answer
    except Exception as error:
        raise _raised(rule, "refuse", error) from error
    for answer in sentences.values():
        _check_sentence(rule, answer)
    return sentences


def is_objected_to(rules: Sequence[Rule], view: "PlayerView", move: Move) -> bool:
    for rule in rules:
        try:
            answer = rule.refuse(view, move)
        except Exception as error:
            raise _raised(rule, "refuse", error) from error
        if answer is not None:
            _check_sentence(rule, answer)
            return True
    return False


def _check_sentence(rule: Rule, answer: object) -> None:
    if not (isinstance(answer, str) and answer.strip()):
        raise _wrong(rule, "refuse", answer, "a sentence or None")


def points(rule: Rule, end: RoundEnd, side: int) -> int:
    answer = _ask(rule, "score", end, side)
    number = as_int(answer)
    if number is None or abs(number) > _MOST_POINTS:
        raise _wrong(rule, "score", answer, f"a whole number of at most {_MOST_POINTS:,}, or 0")
    return number


def named_winners(rule: Rule, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
    answer, sides = _ask(rule, "winners", end, usual), range(len(end.scores))
    if not isinstance(answer, tuple | list) or any(as_int(side) not in sides for side in answer):
        raise _wrong(rule, "winners", answer, f"a tuple of sides from 0 to {sides[-1]}, or ()")
    return tuple(side for side in sides if side in answer)


def description(rule: Rule) -> str:
    answer = _ask(rule, "describe")
    if not (isinstance(answer, str) and answer.strip()):
        raise _wrong(rule, "describe", answer, "a sentence")
    return one_line(answer)


def _ask(rule: Rule, method: str, *arguments: object) -> object:
    try:
        return getattr(rule, method)(*arguments)
    except Exception as error:
        raise _raised(rule, method, error) from error


def _raised(rule: Rule, method: str, error: Exception) -> RuleError:
    cause = one_line(f"{type(error).__name__}: {error}")
    return RuleError(f"The rule {rule.name!r} failed in {_method(rule, method)}. {cause}")


def _wrong(rule: Rule, method: str, answer: object, expected: str) -> RuleError:
    return RuleError(
        f"The rule {rule.name!r} gave {shown(answer)} from {_method(rule, method)}, "
        f"which must return {expected}."
    )


def _method(rule: Rule, method: str) -> str:
    return f"{type(rule).__name__}.{method}"
