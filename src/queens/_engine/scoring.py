"""The score of a round, and the end of a match."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

from queens._engine import rule_calls
from queens._engine.board import GAME_OVER, ROUND_OVER, Board, Hands, Position, Round, Sets
from queens._engine.dealing import cards_needed
from queens._engine.rule_calls import Answer, ask
from queens._engine.rulebook import Rulebook, rank_of
from queens._engine.tableau import Shape, card_sets, is_natural, shapes_of
from queens._model.codes import decode, sort_cards
from queens._model.history import History
from queens._model.moves import Move
from queens._model.persistent_list import PersistentList
from queens._model.results import RoundResult, SideScore
from queens._variant.rule import RoundEnd
from queens._variant.variant import Variant

LAID_ASIDE = "laid aside"  # The name of those cards' line among the bonuses.


class Ending(NamedTuple):
    """How the cards lay at the end of a round."""

    sets: Sets
    hands: Hands  # Each with its foot, if that was left.
    aside: tuple[bytes, ...]
    went_out: int | None
    last_move: Move | None = None  # None on a score pad, as is the history.
    history: History | None = None
    extra: tuple[int, ...] = ()  # By side, the points written in on a score pad.
    concealed: bool = False  # As entered on a score pad.


def ending_of(position: Position, went_out: int | None, last_move: Move | None) -> Ending:
    board = position.board
    hands = tuple(
        sort_cards(hand + foot) for hand, foot in zip(position.hands, position.feet, strict=True)
    )
    return Ending(board.sets(), hands, board.aside, went_out, last_move, board.history)


def plain_result(round: Round, ending: Ending) -> RoundResult:
    """What each side scores by the options alone."""
    rulebook, sets, hands, went_out = round.rulebook, ending.sets, ending.hands, ending.went_out
    variant, count = rulebook.variant, rulebook.side_count
    sides = []
    for side in range(count):
        out = went_out is not None and rulebook.side_of[went_out] == side
        cut_exactly = round.cut == cards_needed(variant) and rulebook.side_of[round.dealer] == side
        sets_count = out or went_out is None or variant.losers_score_sets
        charged = not out or variant.charge_partners
        aside = rulebook.value(ending.aside[side])
        sides.append(
            SideScore(
                sets=sets_value(rulebook, sets[side], out) if sets_count else 0,
                held=rulebook.value(b"".join(hands[side::count])) if charged else 0,
                cut_bonus=variant.cut_bonus if cut_exactly else 0,
                going_out_bonus=variant.going_out_bonus if out else 0,
                bonuses=[(LAID_ASIDE, aside)] if aside else [],
            )
        )
    return RoundResult(went_out=went_out, sides=sides)


def winners(variant: Variant, scores: Sequence[int], rounds_played: int) -> tuple[int, ...]:
    """The sides that have won, by the options alone."""
    best = max(scores)
    leaders = tuple(side for side, score in enumerate(scores) if score == best)
    if variant.target is not None and best >= variant.target and len(leaders) == 1:
        return leaders
    return leaders if is_last_round(variant, rounds_played) else ()


def is_last_round(variant: Variant, number: int) -> bool:
    return variant.max_rounds is not None and number >= variant.max_rounds


def scored_round(round: Round, ending: Ending, answers: list[Answer] | None = None) -> Round:
    """The round with its result, the new scores and any winners, house rules included."""
    rulebook, result = round.rulebook, plain_result(round, ending)
    if rulebook.rules_give_points or ending.extra:
        result = _with_bonuses(rulebook, round_end(round, ending, result), ending, answers)
    scores = tuple(old + side.total for old, side in zip(round.scores, result.sides, strict=True))
    won = usual = winners(rulebook.variant, scores, round.number)
    for rule in rulebook.winners_rules:
        won = ask(rule_calls.winners, rule, round_end(round, ending, result), won, answers=answers)
    if not won and is_last_round(rulebook.variant, round.number):
        won = usual  # The last round ends the match whatever the rules say.
    return attrs.evolve(round, scores=scores, results=round.results.appended(result), winners=won)


def next_dealer(
    round: Round, ending: Ending, result: RoundResult, answers: list[Answer] | None = None
) -> int:
    """The seat that deals next. `round` is the round before it was scored."""
    dealer = (round.dealer + 1) % len(ending.hands)
    for rule in round.rulebook.next_dealer_rules:
        end = round_end(round, ending, result)
        dealer = ask(rule_calls.next_dealer, rule, end, dealer, answers=answers)
    return dealer


def scored_board(board: Board, ending: Ending) -> Board:
    """The board with its round scored and every hand shown."""
    round = scored_round(board.round, ending)
    return board._replace(
        round=round,
        phase=GAME_OVER if round.winners else ROUND_OVER,
        to_move=next_dealer(board.round, ending, round.results[-1]),
        taken=None,
        known=ending.hands,
        foot_sizes=(0,) * len(ending.hands),
    )


def round_end(round: Round, ending: Ending, result: RoundResult) -> RoundEnd:
    return RoundEnd(
        variant=round.rulebook.variant,
        round_number=round.number,
        dealer=round.dealer,
        cut=round.cut,
        sets=tuple(map(card_sets, ending.sets)),
        hands=tuple(map(decode, ending.hands)),
        aside=tuple(map(decode, ending.aside)),
        went_out=result.went_out,
        last_move=ending.last_move,
        history=ending.history,
        concealed=ending.concealed,
        scores=round.scores,
        rounds=round.results,
        result=result,
    )


def rule_points(round: Round, ending: Ending, side: int) -> int:
    """The points that every rule's `score` would give one side for this ending."""
    end = round_end(round, ending, plain_result(round, ending))
    return sum(rule_calls.score(rule, end, side) for rule in round.rulebook.score_rules)


@lru_cache(maxsize=1 << 14)
def set_points(rulebook: Rulebook, shape: Shape) -> int:
    """The points that every rule's `score_set` gives for a set. An empty slot has none."""
    slot, naturals, wilds = shape
    rules = rulebook.score_set_rules if shape.size else ()
    return sum(rule_calls.score_set(rule, rank_of(slot), naturals, wilds) for rule in rules)


def scoreless_rounds(count: int, sides: int) -> PersistentList[RoundResult]:
    """Blocked rounds in which nobody scored, to stand before a round that is only imagined."""
    nothing = SideScore(sets=0, held=0, cut_bonus=0, going_out_bonus=0)
    return PersistentList.of([RoundResult(went_out=None, sides=[nothing] * sides)] * count)


def without_bonuses(result: RoundResult) -> RoundResult:
    """The result without the points that house rules gave."""
    sides = [
        attrs.evolve(side, bonuses=[line for line in side.bonuses if line[0] == LAID_ASIDE])
        for side in result.sides
    ]
    return RoundResult(went_out=result.went_out, sides=sides)


def _with_bonuses(
    rulebook: Rulebook, end: RoundEnd, ending: Ending, answers: list[Answer] | None
) -> RoundResult:
    sides = []
    for side, line in enumerate(end.result.sides):
        by_name: Counter[str] = Counter()  # A rule that is used twice has one line.
        for rule in rulebook.variant.rules:
            if rule in rulebook.score_rules:
                by_name[rule.name] += ask(rule_calls.score, rule, end, side, answers=answers)
            if rule in rulebook.score_set_rules:
                for slot, naturals, wilds in shapes_of(rulebook, ending.sets[side]):
                    laid = rank_of(slot), naturals, wilds
                    by_name[rule.name] += ask(rule_calls.score_set, rule, *laid, answers=answers)
        given = [*by_name.items(), ("written in", ending.extra[side] if ending.extra else 0)]
        bonuses = [(name, points) for name, points in given if points]
        sides.append(attrs.evolve(line, bonuses=[*line.bonuses, *bonuses]))
    return RoundResult(went_out=end.went_out, sides=sides)


def sets_value(rulebook: Rulebook, sets: tuple[bytes, ...], went_out: bool) -> int:
    variant = rulebook.variant
    full = b"".join(rulebook.full_sets.intersection(sets))
    total = rulebook.value(b"".join(sets))
    total += rulebook.value(full) * (variant.full_set_multiplier - 1)
    if went_out and is_natural(rulebook, sets):
        return total * variant.natural_out_multiplier
    return total
