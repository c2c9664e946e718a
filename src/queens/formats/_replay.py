"""Playing a saved game again, to check its moves and its scores."""

from collections.abc import Iterable

from queens._engine.house_rules import firm_refusal, saved_move_fault
from queens._engine.scoring import without_bonuses
from queens._model.errors import InvalidStateError, warn
from queens._model.moves import Move
from queens._model.refusals import IllegalMoveError
from queens._model.results import RoundResult
from queens._model.text import join_words
from queens._play import internals
from queens._play.game import Game
from queens._play.internals import board_of, turn_of
from queens._play.state import GameState
from queens._variant.rule import Rule
from queens.formats._text import check_clock

_SCORING_CHANGED_ADVICE = (
    'Load it with the rules as they were, or delete its "rounds" and "winners" to score it again.'
)


def replay(
    game: Game, moves: tuple[Move, ...], rounds: tuple[RoundResult, ...], winners: tuple[int, ...]
) -> Game:
    """Play the moves, checking them against the options alone, and compare the saved scores."""
    scored, warning = 0, None
    for index, move in enumerate(moves):
        check_clock()
        turn, number = turn_of(game.state), game.move_count + 1
        if fault := saved_move_fault(turn, move):
            message = f"moves[{index}]: move {number}, '{move}', is illegal. {fault.error(move)}"
            raise IllegalMoveError(message, fault.reason, move, fault.details)
        if not warning and (fault := firm_refusal(turn, move)):
            warning = (
                f"Move {number} of the saved game, '{move}' in round {game.state.round_number}, "
                f'is refused by the rule {fault.details["rule"]!r}: "{fault.error(move)}" '
                "The game is kept as it was played."
            )
        game = internals.with_move(game, move)
        # A program may have cut `moves` short, so it is no error if a saved round is never reached.
        if scored < len(rounds) and not board_of(game.state).in_play:
            won = winners if scored == len(rounds) - 1 else ()
            if change := _scoring_change(game.state, rounds[scored], won):
                raise InvalidStateError(
                    f"rounds[{scored}]: In round {game.state.round_number}, {change}. "
                    f"{_SCORING_CHANGED_ADVICE}"
                )
            scored += 1
    if warning:
        warn(warning)
    return game


def _scoring_change(state: GameState, saved: RoundResult, winners: tuple[int, ...]) -> str | None:
    """If the round just scored differs from the saved one, say how, and because of which rule."""
    round = board_of(state).round
    match, result = round.match_rulebook, round.results[-1]
    if without_bonuses(result) != without_bonuses(saved):
        # Apart from bonuses, only these two kinds of rule can change what the same moves score.
        under = _under_rules(match.round_options_rules + match.next_dealer_rules)
        return f"the cards no longer score as they did{under}"
    for side, (then, now) in enumerate(zip(saved.sides, result.sides, strict=True)):
        gave, gives = dict(then.bonuses), dict(now.bonuses)
        for name in gave | gives:
            if gave.get(name, 0) != gives.get(name, 0):
                return (
                    f"the rule {name!r} gave side {side} {gave.get(name, 0):,} points, "
                    f"and now gives {gives.get(name, 0):,}"
                )
    if state.winners != winners:
        under = _under_rules(match.winners_rules)
        return f"the winners were {list(winners)}, and are {list(state.winners)}{under}"
    return None


def _under_rules(rules: Iterable[Rule]) -> str:
    """The end of a sentence that names these rules, or "" if there are none."""
    names = dict.fromkeys(repr(rule.name) for rule in rules)
    return f" under the rule{'s' if len(names) > 1 else ''} {join_words(names)}" if names else ""
