"""Positions that have a move only because a rule gives way, and which rules are to blame."""

from queens._engine.asking import is_objected_to
from queens._engine.board import PLAY
from queens._engine.house import HouseTurn
from queens._engine.ruling import Objection
from queens._model.moves import Move
from queens._model.names import joined, one_line
from queens._play.inside import turn_of
from queens._play.positions import GameState
from queens._variant.rule import Rule


def check_way_on(state: GameState) -> None:
    """That there is a move, and that no rule had to give way unasked to leave one."""
    turn = turn_of(state)
    if bool(turn.legal_moves()) == state.is_over:
        raise AssertionError("no dead end: moves must run out just when it is over")
    if isinstance(turn, HouseTurn):
        for objection in turn.ruling().gave_way:
            if not objection.rule.may_give_way:
                raise AssertionError(_complaint(turn, objection))


def sure_moves(state: GameState) -> tuple[Move, ...]:
    """The legal moves, less any that may lead into a corner as the look-ahead met its limit."""
    turn, moves = turn_of(state), state.legal_moves()
    if not (isinstance(turn, HouseTurn) and (undecided := set(turn.ruling().undecided))):
        return moves
    return tuple([move for move in moves if move not in undecided]) or moves


def _complaint(turn: HouseTurn, objection: Objection) -> str:
    rule = objection.rule
    # The other rules that took away a move which this one would have allowed, with the first such.
    others: dict[Rule, str] = {}
    for move, other in turn.ruling().refused.items():
        if other.rule != rule and not is_objected_to([rule], turn.view, move):
            others.setdefault(other.rule, _refusing(other, move))
    if not others:
        what = "every move would force it to give way later"
        what = what if objection.ahead else "it refuses every move that is left, so it is skipped"
        return f"no dead end from {rule.name}: one was found, where {what}. {_advice(turn, rule)}"
    names = joined([*(other.name for other in others), rule.name])
    refusals = [*others.values(), _refusing(objection, turn.legal_moves()[0])]
    advice = "Let one of them allow a move, or list last the one that should yield, and set "
    advice += "may_give_way = True in its class"
    for earlier in others:
        if earlier.may_give_way and not objection.ahead:
            advice = f"List {earlier.name} after {rule.name}, so that it is the one to give way"
    what = "one was found, where together they leave no move"
    return f"no dead end from {names}: {what}. {' '.join(refusals)} {advice}"


def _refusing(objection: Objection, move: Move) -> str:
    what = f"what must follow '{move}'" if objection.ahead else f"'{move}'"
    return f'{objection.rule.name} refuses {what}: "{one_line(objection.sentence)}"'


def _advice(turn: HouseTurn, rule: Rule) -> str:
    if turn.board.phase is not PLAY or rule in turn.rulebook.lookers:
        return "If that is as you mean it, set may_give_way = True in its class"
    return (
        "So that no earlier move of the turn leads here, set looks_ahead = True, with no type, in "
        "its class. If it is as you mean it, set may_give_way = True"
    )
