"""`check_variant`, and its checks of the engine. The checks of rules are in `_rule_checks`."""

import random
import warnings
from collections import Counter
from itertools import pairwise

from queens import Deal, Game, IllegalMoveError, Move, RuleError, Variant, formats
from queens._play.internals import board_of, last_move_of
from queens._play.state import GameState, PlayerView
from queens.testing._autoplay import STYLES
from queens.testing._invariants import check_state, check_transition, require
from queens.testing._rule_checks import (
    Property,
    RuleChecker,
    UserProperty,
    check_definition,
    saved_and_loaded,
)
from queens.testing._snippets import GameSnippet
from queens.testing._strategies import near_moves
from queens.testing._usage import Coverage, IdleRuleWarning, UsageCounter

_ROUNDS_CHECKED = 2  # Of the first match in each style.
_MOVES_CHECKED_IN_FULL = 200  # After these, only the moves that end or deal a round are checked.
_MOVES_BETWEEN_SLOW_CHECKS = 40
_SHARE_WITHOUT_RULES = 0.1  # The options alone have few faults to find.
# A property gets more play if it has applied to fewer moves than the first, and then a warning.
_APPLIES_OFTEN, _APPLIES_ENOUGH = 100, 10
_HOW_TO_SILENCE = (
    "If that is what you intend, silence this with "
    'warnings.simplefilter("ignore", queens.testing.IdleRuleWarning).'
)


def check_variant(
    variant: Variant,
    *properties: Property,
    may_pass: bool = False,
    seed: int = 0,
    moves: int | None = None,
) -> Coverage:
    """Play a variant in several styles, and raise `AssertionError` if anything breaks.

    Besides `check_transition`, it checks that nearly legal moves are refused, that *rounds end*,
    that *views keep secrets* and that *formats round-trip*. Each `Rule` must answer without error,
    be pure and survive saving, and together the rules must always leave a move. If the mover holds
    few cards, it tries a draw of each rank. Rules that change the deal are also asked about late
    rounds and unusual scores. The play is seeded, and a failure comes with Python that reproduces
    it. A pass returns what it covered.

    Args:
        variant: The rules.
        properties: Functions ``(before, move, after)`` that assert, run on every move played.
            Use `assume` in one that applies only to some moves.
        may_pass: Allow positions that leave only `~queens.Pass`. By default they are dead ends.
        seed: Another seed gives other deals and other play.
        moves: About how many moves to play. By default up to 30,000, and fewer if they are slow.

    Warns:
        IdleRuleWarning: A rule never acted, or gave way every time that it refused a move. See
            `rule_usage`.
        UserWarning: A property applied fewer than ten times, a rule seems to let nobody go out, or
            the search for a way to finish a turn gave up on a move that has one.

    >>> check_variant(Variant.partnership().replace(wild_ranks="A 2", hand_size=7))
    Checked ... moves, which ended ... rounds.
    Went out            seat 0: ..., seat 1: ..., seat 2: ..., seat 3: ...
    Went out by         ...
    """
    counted = [UserProperty(function) for function in properties]
    counter = run_checks(variant, counted, may_pass, seed, moves)
    for rare in (each for each in counted if each.applied < _APPLIES_ENOUGH):
        message = f"{rare.name} applied to only {rare.applied} of {counter.moves:,} moves, "
        warnings.warn(f"{message}so it has hardly been checked. Try more moves=.", stacklevel=2)
    for finding in counter.idle_warnings():
        warnings.warn(f"{finding} {_HOW_TO_SILENCE}", IdleRuleWarning, stacklevel=2)
    for finding in counter.other_warnings():
        warnings.warn(finding, stacklevel=2)
    applied, times_named = {}, Counter[str]()
    for each in counted:
        times_named[each.name] += 1
        number = times_named[each.name]
        applied[each.name if number == 1 else f"{each.name} ({number})"] = each.applied
    return counter.coverage(applied)


def run_checks(
    variant: Variant, properties: list[UserProperty], may_pass: bool, seed: int, moves: int | None
) -> UsageCounter:
    """Run the checks of `check_variant`, and return the counts of what the rules did."""
    counter = UsageCounter(variant, seed, moves)
    if not (variant.rules or properties or moves):
        counter.budget.left *= _SHARE_WITHOUT_RULES
    try:
        for rule in variant.rules:
            check_definition(rule)
        loaded, parsed = saved_and_loaded(variant)
    except RuleError as error:
        raise AssertionError(f"rules answer: {error}") from error
    require(loaded == variant, "formats round-trip", "a Variant came back changed")
    require(parsed == variant, "formats round-trip", "the house-rules file gives another variant")
    copies = dict(zip(variant.rules, loaded.rules, strict=True))
    checker = RuleChecker(variant, copies, properties, may_pass)
    checker.check_deals()
    try:
        Game.new(variant, seed=0)
    except RuleError as error:
        raise AssertionError(f"the match starts: {error}") from error
    play = counter.playthroughs(lambda: any(each.applied < _APPLIES_OFTEN for each in properties))
    first_matches: list[list[Game]] = []
    for playthrough in play:
        games = checker.check_playthrough(counter.counting(playthrough))
        if len(first_matches) < len(STYLES):
            first_matches.append(games)
    for games in first_matches:  # This comes last, as an impure rule would seem an engine's fault.
        _check_engine(games, may_pass)
    return counter


def _check_engine(games: list[Game], may_pass: bool) -> None:
    """Check the engine's invariants in the first rounds of a match that has been played."""
    games = [game for game in games if game.state.round_number <= _ROUNDS_CHECKED]
    game = games[0]
    try:
        check_state(game.state, may_pass=may_pass)
        for number, (earlier, game) in enumerate(pairwise(games)):
            move, state = last_move_of(game), game.state
            is_early = number < _MOVES_CHECKED_IN_FULL
            ended = not board_of(state).in_play
            in_time = ended or state.turn < state.variant.turn_limit
            require(in_time, "rounds end", "play went on past turn_limit")
            if ended or is_early or isinstance(move, Deal):
                check_transition(earlier.state, move, state, may_pass=may_pass)
            if ended or (is_early and number % _MOVES_BETWEEN_SLOW_CHECKS < 2):
                _check_refusals_and_views(state, number)
        _check_round_trip(game, game.state.variant)
    except AssertionError as error:
        error.add_note(repr(GameSnippet(game)))
        raise


def _check_refusals_and_views(state: GameState, seed: int) -> None:
    """A sample of a view is the same position, with other cards wherever that seat cannot see."""
    mover, legal = state.to_move, set(state.legal_moves())
    for seat in (mover, random.Random(seed).choice([*range(state.variant.players), None])):
        view = state.view(seat)
        is_same = formats.dumps(view.sample(seed).view(seat)) == formats.dumps(view)
        require(is_same, "views keep secrets", f"the view of seat {seat} depends on hidden cards")
    twin = state.view(mover).sample(seed)
    for move in near_moves(state):
        refusal = refusal_of(state, move, mover)
        agree = (refusal is None) == (move in legal)
        require(agree, "legality", f"apply and legal_moves disagree about '{move}'")
        is_same = refusal == refusal_of(twin, move, mover)
        require(is_same, "views keep secrets", f"refusing '{move}' depends on hidden cards")
    _check_round_trip(state, state.variant)
    _check_round_trip(state.view(mover), state.variant)


def _check_round_trip(value: GameState | PlayerView | Game, variant: Variant) -> None:
    classes = [type(rule) for rule in variant.rules]
    loaded = formats.loads(formats.dumps(value), type(value), rules=classes)
    require(loaded == value, "formats round-trip", f"a {type(value).__name__} came back changed")


def refusal_of(state: GameState, move: Move, seat: int | None) -> tuple[str, str] | None:
    """The reason and the message with which `apply` refuses a move, or None if it accepts it."""
    try:
        state.apply(move, seat=seat)
    except IllegalMoveError as error:
        return error.reason, str(error)
    return None
