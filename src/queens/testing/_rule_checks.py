"""Finding faults in users' rules and properties.

`check_definition` checks one rule without any play. `RuleChecker` records what the rules answer
during play, and checks that the answers are pure, survive saving and leave a move.
"""

import linecache
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from inspect import isfunction
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TypeAlias

import hypothesis
from hypothesis.errors import UnsatisfiedAssumption

from queens import Game, IllegalMoveError, Reason, ScorePad, formats
from queens._engine import rule_calls
from queens._engine.board import DRAW
from queens._engine.dealing import round_options, round_terms, start_of
from queens._engine.drawing import way_of
from queens._engine.house_rules import HouseTurn
from queens._engine.rule_calls import Answer, ask
from queens._engine.rulebook import rank_of, rulebook_for
from queens._engine.scoring import ending_of, next_dealer, scored_round
from queens._engine.tableau import card_sets, shape_of
from queens._model.codes import RANK_OF, SINGLE, without
from queens._model.errors import InvalidStateError, QueensError, RuleError, quoted
from queens._model.moves import Deal, Draw, Lay, Move, TakePile, TakeTop
from queens._model.text import join_words
from queens._play.internals import board_of, last_move_of, position_of, turn_of
from queens._play.state import GameState, state_at
from queens._variant.rule import FLAGS, METHODS, RoundStart, Rule
from queens._variant.rule_validation import rule_fields, rules_with
from queens._variant.variant import Variant, differences
from queens.render._python import variant_call
from queens.testing import _snippets as snippets
from queens.testing._autoplay import Playthrough, deal_scenarios
from queens.testing._invariants import check_no_dead_end, require
from queens.testing._snippets import GameSnippet

Property: TypeAlias = Callable[[GameState, Move, GameState], object]

_FAULTS = (AssertionError, RuleError, IllegalMoveError)
_RETRIES = 20  # A rule that answers at random may give the same answer a few times by luck.
_PAD_NOTE = "A score pad calls the rule with None for last_move and history."
_PAD_SNIPPET = """
ScorePad(state.match_variant, round_number=state.round_number).add(
    sets=state.sets, hands=state.hands, aside=state.aside,
    went_out=state.rounds[-1].went_out, dealer=state.dealer,
)"""
_SAVING_SNIPPET = """from queens import formats
assert formats.loads(formats.dumps(variant), Variant, rules=rules) == variant
assert formats.parse_house_rules(formats.format_house_rules(variant), rules=rules) == variant"""


def assume(condition: object) -> None:
    """In a property, say that it applies only if the condition is true. Otherwise it is skipped.

    Unlike an ``if``, this lets `check_variant` count the moves to which the property applied. Under
    ``@given`` it is `hypothesis.assume`.
    """
    if hypothesis.currently_in_test_context():
        hypothesis.assume(condition)
    elif not condition:
        raise UnsatisfiedAssumption


class UserProperty:
    """A user's property, with the number of moves to which it has applied."""

    def __init__(self, function: Property) -> None:
        if not callable(function):
            raise QueensError(f"A property must be a function, not {quoted(function)}.")
        self.function, self.name = function, getattr(function, "__name__", "a property")
        self.applied = 0

    def check(self, before: GameState, move: Move, after: GameState) -> None:
        try:
            answer = self.function(before, move, after)
        except UnsatisfiedAssumption:
            return
        except Exception as error:
            raise AssertionError(f"{self.name} fails: {_what_failed(error)}") from error
        # A property that forgot to assert could otherwise never fail.
        require(answer is not False, f"{self.name} fails", "it returned False")
        self.applied += 1


def _what_failed(error: Exception) -> str:
    """The user's line that raised an error, the error's text, and the values that the line uses."""
    _, *steps = traceback.walk_tb(error.__traceback__)
    told = "".join(traceback.format_exception_only(error)).strip().removeprefix("AssertionError")
    if not steps:  # The call itself failed.
        return told
    file = steps[0][0].f_code.co_filename
    frame, number = [step for step in steps if step[0].f_code.co_filename == file][-1]
    line = linecache.getline(file, number).strip()
    names = re.findall(r"(?<![.\w])\w+", line) if line else frame.f_locals
    values = {name: frame.f_locals[name] for name in names if name in frame.f_locals}
    details = [told.removeprefix(": "), *(f"{name} = {one!r:.300}" for name, one in values.items())]
    return "\n  ".join(
        [f"{line} ({Path(file).name}, line {number})".strip(), *filter(None, details)]
    )


class RuleChecker(NamedTuple):
    """Checks a variant's rules and the user's properties. A failure gets a small position."""

    variant: Variant
    loaded: dict[Rule, Rule]  # For each of its rules, the same after saving and loading.
    properties: Sequence[UserProperty]
    may_pass: bool

    def check_deals(self) -> None:
        """Ask the rules that change the deal about many rounds, without playing those rounds."""
        for scenario in deal_scenarios(self.variant):
            start = RoundStart(variant=self.variant, **scenario.keywords())
            try:
                self._ask_again(answers_about_deal(start))
            except _FAULTS as error:
                failure = _as_failure(error)
                keywords = scenario.keywords() | {"hands": [1] * self.variant.players}
                failure.add_note(snippets.position_snippet(self.variant, keywords))
                raise failure from failure.__cause__

    def check_playthrough(self, playthrough: Playthrough) -> list[Game]:
        """Check each position and move, and what other draws would lead to. Return the games."""
        game = next(playthrough)
        games, other_draws = [game], 0
        asked: list[tuple[Game, Move | None, list[Answer]]] = []
        while True:
            # Ask before `autoplay` does, as an impure rule may give some answer only once.
            asked.append((game, None, self.check(game, None)))
            try:
                if other_draws <= game.move_count // 3:  # They must not crowd out the play.
                    for drawn in _after_other_draws(game):
                        asked.append((drawn, None, self.check(drawn, None)))
                        other_draws += 1
                after = next(playthrough, None)
            except (RuleError, IllegalMoveError) as error:
                self._find_failing_move(game, error)
            if after is None:
                break
            move = last_move_of(after)
            asked.append((game, move, self.check(game, move)))
            if message := _impure_scoring(game.state, move, after.state):
                self._report(AssertionError(message), game, move)
            games.append(game := after)
        # A rule that remembers its earlier calls answers differently when asked in reverse.
        for game, played, answers in reversed(asked):
            self._recheck(game, played, answers)
        return games

    def check(self, game: Game, move: Move | None) -> list[Answer]:
        """Check a legal move, or the position if `move` is None. Return the rules' answers."""
        try:
            return self._check(game.state, move)
        except _FAULTS as error:
            self._report(_as_failure(error), game, move)

    def _recheck(self, game: Game, move: Move | None, answers: list[Answer]) -> None:
        try:
            self._ask_again(answers)
        except _FAULTS as error:
            self._report(_as_failure(error), game, move)

    def _check(self, state: GameState, move: Move | None) -> list[Answer]:
        if move is None:
            answers = answers_about_position(state)
            try:
                check_no_dead_end(state, may_pass=self.may_pass)
            except AssertionError:
                self._ask_again(answers * _RETRIES)  # An impure rule would explain it better.
                raise
            return answers
        after = state.apply(move)
        answers = answers_about_move(state, move, after)
        if self.variant.rules and not board_of(after).in_play:
            self._ask_again(answers * _RETRIES)  # A pad relies on the rules being pure.
            _check_on_a_score_pad(after)
        for each in self.properties:
            each.check(state, move, after)
        return answers

    def _ask_again(self, answers: list[Answer]) -> None:
        """Ask the loaded rules. They differ if a rule is impure, or if saving has lost a field."""
        for answer in reversed(answers):
            function, rule, arguments, first = answer
            if (again := function(self.loaded[rule], *arguments)) != first:
                change = _describe_change(answer, again)
                asked = [(rule, first)] * _RETRIES + [(self.loaded[rule], again)] * _RETRIES
                is_pure = all(function(copy, *arguments) == value for copy, value in asked)
                require(is_pure, f"{rule.name} is pure", f"asked the same thing twice, {change}")
                raise AssertionError(f"{rule.name} survives saving: once it is loaded, {change}")

    def _find_failing_move(self, game: Game, error: Exception) -> NoReturn:
        """Play raised an error on a move that is not known here, so try every legal move."""
        for _ in range(_RETRIES):
            self._recheck(game, None, self.check(game, None))
            for move in game.state.legal_moves():
                self.check(game, move)
        self._report(AssertionError(f"rules are pure: this failed only once. {error}"), game, None)

    def _report(self, error: Exception, game: Game, move: Move | None) -> NoReturn:
        """Raise a failure with Python that reproduces it, from a shrunk position if possible."""
        invariant = str(error).partition(":")[0]

        def same_failure(state: GameState) -> AssertionError | None:
            for _ in range(_RETRIES if "pure" in invariant else 1):
                try:
                    self._ask_again(self._check(state, move))
                except _FAULTS as again:
                    if str(failure := _as_failure(again)).startswith(f"{invariant}:"):
                        return failure
            return None

        snippet = repr(GameSnippet(game)) + (f"\nbefore, move = state, {move!r}" if move else "")
        if board_of(game.state).in_play:
            keywords = snippets.keywords_of(game.state)
            if small := snippets.shrunk_keywords(self.variant, keywords, same_failure):
                error = same_failure(snippets.arranged(self.variant, small)) or error
                snippet = snippets.position_snippet(self.variant, small, move)
            elif not same_failure(game.state):  # The failure cannot be repeated at all.
                del keywords["stock"]
                snippet = snippets.position_snippet(self.variant, keywords, move)
        error.add_note(snippet + (_PAD_SNIPPET if _PAD_NOTE in str(error) else ""))
        raise error from error.__cause__


def _as_failure(error: Exception) -> AssertionError:
    """Any of `_FAULTS` as an `AssertionError` that starts with the invariant's name."""
    if isinstance(error, AssertionError):
        return error
    message = f"rules answer: {error}"
    if isinstance(error, IllegalMoveError):
        broken = "rules are pure" if error.reason is Reason.HOUSE_RULE else "legality"
        message = f"{broken}: '{error.move}' was listed as legal, and then refused. {error}"
    failure = AssertionError(message)
    failure.__cause__ = error
    return failure


def _after_other_draws(game: Game) -> Iterator[Game]:
    """If the mover holds few cards, the positions after it draws each rank in the stock.

    One particular draw can leave such a hand with no move, and play alone would seldom make it.
    """
    position, turn = position_of(game.state), turn_of(game.state)
    can_be_stuck = turn.rulebook.firm_rules or turn.rulebook.refuse_out_rules or turn.terms.limits
    if can_be_stuck and turn.board.phase is DRAW and len(turn.hand) <= 2 and not turn.fault(Draw()):
        for card in {RANK_OF[card]: SINGLE[card] for card in position.stock}.values():
            stock = card + without(position.stock, card)
            yield Game(state_at(position._replace(stock=stock))).apply(Draw())


# Recording what the rules answer, and checking those answers.


def answers_about_position(state: GameState) -> list[Answer]:
    """What each rule says about each move that the options allow.

    The engine stops at the first rule that refuses a move, so its own calls would miss some.
    """
    turn = turn_of(state)
    if not isinstance(turn, HouseTurn):
        return []
    rulebook, moves = turn.rulebook, turn.view.legal_moves()
    answers: list[Answer] = []
    for rule in rulebook.refuse_rules:
        ask(rule_calls.refuse, rule, turn.view, moves, answers=answers)
    for rule in rulebook.refuse_set_rules:
        laid = [turn.board.placement(move) for move in moves if isinstance(move, Lay | TakePile)]
        shapes = [shape_of(rulebook, slot, turn.tableau.sets[slot] + cards) for slot, cards in laid]
        for slot, naturals, wilds in dict.fromkeys(shapes):
            ask(rule_calls.refuse_set, rule, rank_of(slot), naturals, wilds, answers=answers)
    for rule in rulebook.refuse_take_rules:
        takes = [move for move in moves if isinstance(move, TakeTop | TakePile)]
        for way in dict.fromkeys(way_of(rulebook, take) for take in takes):
            ask(rule_calls.refuse_take, rule, turn.spectator, turn.side, way, answers=answers)
    for rule in rulebook.refuse_out_rules:
        for sets in dict.fromkeys(filter(None, map(turn.sets_if_out, moves))):
            ask(rule_calls.refuse_out, rule, card_sets(sets), answers=answers)
    return answers


def answers_about_deal(start: RoundStart) -> list[Answer]:
    """What each rule says about a round that is about to be dealt."""
    answers: list[Answer] = []
    match = rulebook_for(start.variant)
    variant, _ = round_options(match, start, answers)
    round_terms(match, start, variant, answers)
    return answers


def answers_about_move(before: GameState, move: Move, after: GameState) -> list[Answer]:
    """What each rule says about the round that a move ended or dealt. Other moves give []."""
    board = board_of(after)
    if board.in_play:
        return answers_about_deal(start_of(board)) if isinstance(move, Deal) else []
    round, result = board_of(before).round, board.round.results[-1]
    ending = ending_of(position_of(after), result.went_out, move)
    answers: list[Answer] = []
    scored_round(round, ending, answers)
    next_dealer(round, ending, result, answers)
    return answers


def _describe_change(answer: Answer, again: Any) -> str:
    method, first = answer.function.__name__, answer.value
    if method == "round_options":
        return f"its round_options changed {join_words([*differences(again, first)])}"
    if method != "refuse":
        return f"its {method} gave {quoted(first)} and then {quoted(again)}"
    _, moves = answer.arguments
    move = next(move for move in moves if first.get(move) != again.get(move))
    was, now = (found[move].sentence if move in found else None for found in (first, again))
    return f"its refuse gave {was!r} and then {now!r} for '{move}'"


def _impure_scoring(before: GameState, move: Move, after: GameState) -> str | None:
    """A failure's message, if a move ended the round and ends it differently when applied again."""
    if board_of(after).in_play or (again := before.apply(move)) == after:
        return None
    sides = zip(after.rounds[-1].sides, again.rounds[-1].sides, strict=True)
    names = {name for first, then in sides for name, _ in {*first.bonuses} ^ {*then.bonuses}}
    method = "score"
    if not names:
        method = "winners" if after.winners != again.winners else "next_dealer"
        names = {rule.name for rule in rules_with(after.variant.rules, method)}
    who = " or ".join(sorted(names))
    return f"{who} is pure: asked the same thing twice, its {method} gave two answers"


def _check_on_a_score_pad(scored: GameState) -> None:
    """Score the round on a `ScorePad` too, as a pad tells the rules less than a game does."""
    went_out = scored.rounds[-1].went_out
    table: dict[str, Any] = {"sets": scored.sets, "hands": scored.hands, "aside": scored.aside}
    try:
        pad = ScorePad(scored.match_variant, round_number=scored.round_number)
        with suppress(InvalidStateError):  # Arranged cards may end in a way that a pad refuses.
            pad.add(**table, went_out=went_out, dealer=scored.dealer)
    except RuleError as error:
        raise AssertionError(f"{_as_failure(error)} ({_PAD_NOTE})") from error


# Checks that need no play.


def check_definition(rule: Rule) -> None:
    """Check that a rule has no misspelt method or flag, describes itself and survives saving."""
    alone = Variant(rules=[rule])
    _check_spelling(rule)
    rule_calls.describe(rule)
    try:
        changed = [copy.rules[0] for copy in saved_and_loaded(alone) if copy != alone]
        problem = changed and f"{rule!r} is not equal to the loaded {changed[0]!r}"
    except QueensError as error:
        problem = str(error)
    if problem:
        failure = AssertionError(f"{rule.name} survives saving: {problem}")
        setting = f"variant, rules = {variant_call(alone)}, [{type(rule).__name__}]"
        failure.add_note("\n".join([*snippets.import_lines(alone), setting, _SAVING_SNIPPET]))
        raise failure


def saved_and_loaded(variant: Variant) -> tuple[Variant, Variant]:
    """The variant as it comes back from JSON, and as it comes back from a house-rules file."""
    classes = [type(rule) for rule in variant.rules]
    return (
        formats.loads(formats.dumps(variant), Variant, rules=classes),
        formats.parse_house_rules(formats.format_house_rules(variant), rules=classes),
    )


def _check_spelling(rule: Rule) -> None:
    """A misspelt method is never called and a misspelt flag is never read, without any error."""
    cls = type(rule)
    unused = [name for name in METHODS if not rules_with((rule,), name)]
    for name in dir(cls):
        if hasattr(Rule, name) or name.startswith("_"):
            continue
        member = getattr(cls, name)
        is_flag = isinstance(member, bool) and name not in rule_fields(cls)
        meant = get_close_matches(name, FLAGS if is_flag else unused, cutoff=0.8)
        if meant and (is_flag or isfunction(member)):
            problem = f"nothing {'reads' if is_flag else 'calls'} {name}"
            raise AssertionError(f"{rule.name} is obeyed: {problem}. Did you mean {meant[0]}?")
