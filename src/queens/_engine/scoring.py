"""The score of a round, and the end of a match."""

from collections.abc import Sequence

from queens._engine.board import GAME_OVER, ROUND_OVER, Board, Hands
from queens._engine.dealing import cards_needed
from queens._engine.rulebook import Rulebook
from queens._engine.table import is_natural
from queens._model.results import RoundResult, SideScore
from queens._variant.variant import Variant


def score(
    rules: Rulebook,
    sets: Sequence[tuple[bytes, ...]],
    hands: Hands,
    went_out: int | None,
    exact_cut: int | None,
) -> RoundResult:
    variant, count = rules.variant, rules.side_count
    sides = []
    for side in range(count):
        out = went_out is not None and rules.side_of[went_out] == side
        cut_exactly = exact_cut is not None and rules.side_of[exact_cut] == side
        sets_count = out or went_out is None or variant.losers_score_sets
        charged = not out or variant.charge_partners
        sides.append(
            SideScore(
                sets=_sets_value(rules, sets[side], out) if sets_count else 0,
                held=rules.value(b"".join(hands[side::count])) if charged else 0,
                cut_bonus=variant.cut_bonus if cut_exactly else 0,
                going_out_bonus=variant.going_out_bonus if out else 0,
            )
        )
    return RoundResult(went_out=went_out, sides=sides)


def winners(variant: Variant, scores: Sequence[int], rounds_played: int) -> tuple[int, ...]:
    best = max(scores)
    leaders = tuple(side for side, score in enumerate(scores) if score == best)
    if variant.target is not None and best >= variant.target and len(leaders) == 1:
        return leaders
    if variant.max_rounds is not None and rounds_played >= variant.max_rounds:
        return leaders
    return ()


def result_of(board: Board, hands: Hands, went_out: int | None) -> RoundResult:
    round = board.round
    exact_cut = round.dealer if round.cut == cards_needed(round.rules.variant) else None
    return score(round.rules, [table.sets for table in board.tables], hands, went_out, exact_cut)


def scored(board: Board, hands: Hands, went_out: int | None) -> Board:
    """The board with the round booked and every hand shown."""
    round, result = board.round, result_of(board, hands, went_out)
    scores = tuple(old + side.total for old, side in zip(round.scores, result.sides, strict=True))
    won = winners(round.rules.variant, scores, round.number)
    return board._replace(
        round=round._replace(scores=scores, results=round.results.then(result), winners=won),
        phase=GAME_OVER if won else ROUND_OVER,
        to_move=(round.dealer + 1) % len(hands),
        taken=None,
        known=hands,
    )


def _sets_value(rules: Rulebook, sets: tuple[bytes, ...], went_out: bool) -> int:
    variant = rules.variant
    full = b"".join(rules.full_sets.intersection(sets))
    total = rules.value(b"".join(sets)) + rules.value(full) * (variant.full_set_multiplier - 1)
    if went_out and is_natural(rules, sets):
        return total * variant.natural_out_multiplier
    return total
