"""The few lines of play that are worth a search."""

from collections.abc import Iterator

from queens._engine.board import DRAW, PLAY
from queens._engine.turn import Turn
from queens._model.codes import code_of
from queens._model.moves import Discard, Draw, TakeTop
from queens.bots._deck import DeckFacts
from queens.bots._drawing import best_pile, with_top, would_lay_top
from queens.bots._heuristic import Line, TieBreaks, advice, endings
from queens.bots._laying import (
    Plan,
    everything,
    loose_groups,
    mixed_set,
    naturals,
    ways_out_by_discard,
    wild_set,
)
from queens.bots._pace import pace_of
from queens.bots._playing import lays_for, staying_in
from queens.bots._reckoning import rules_score_any

# How many different discards are tried after the heuristic's lays. Other lays get one each.
_DISCARDS = 5


def candidates(turn: Turn, deck: DeckFacts, ties: TieBreaks) -> list[Line]:
    """The heuristic's line, and then its rivals. No two differ only in suits that do not score."""
    lines = [advice(turn, deck, ties)]
    if turn.board.phase is DRAW:
        lines += _draws(turn, deck)
    elif turn.board.phase is PLAY:
        lines += _plays(turn, deck, ties)
    return list(dict.fromkeys(lines))


def _draws(turn: Turn, deck: DeckFacts) -> Iterator[Line]:
    moves = turn.legal_moves()
    if Draw() in moves:
        yield (Draw(),)
    if pile := best_pile(turn, moves):
        yield (pile,)
    if TakeTop() in moves and (_pairs_top(turn) or would_lay_top(turn, deck, with_top(turn))):
        yield (TakeTop(),)


def _pairs_top(turn: Turn) -> bool:
    slot_of = turn.rulebook.slot_of
    return [slot_of[card] for card in turn.hand].count(slot_of[turn.board.pile[-1]]) == 1


def _plays(turn: Turn, deck: DeckFacts, ties: TieBreaks) -> Iterator[Line]:
    pace, first = pace_of(turn, deck), naturals(Plan(turn))
    plan = lays_for(first, deck, pace)

    def best_endings(plan: Plan, count: int) -> list[Line]:
        lines: dict[tuple[int, int], Line] = {}
        for line in endings(plan, deck, pace, ties):
            if not isinstance(line[-1], Discard):
                return [line]
            card = code_of(line[-1].card)
            if card not in turn.rulebook.wilds or not lines:
                lines.setdefault(deck.kind[card], line)
        return list(lines.values())[:count]

    def lines(widely: bool) -> Iterator[Line]:
        if plan.turn.goes_out():
            others = [*ways_out_by_discard(turn), everything(first, 0)] if widely else []
            for rival in (staying_in(plan), *others):
                yield from best_endings(rival, 1)
            return
        rivals = [first, everything(first, 0), everything(first, 1), wild_set(first)]
        rivals += [naturals(mixed_set(plan, pair)) for pair in loose_groups(plan, 2)[:2]]
        # Lays that leave the same hand are as good as one another.
        by_hand = {rival.turn.hand: rival for rival in rivals if rival.turn.hand != plan.turn.hand}
        for rival in by_hand.values():
            yield from best_endings(rival, 1)
        yield from best_endings(plan, len(turn.hand) if widely else _DISCARDS)
        if widely:
            yield from best_endings(Plan(turn), len(turn.hand))

    # The heuristic knows nothing of what users' rules score, so where they do more is worth trying.
    return lines(widely=rules_score_any(turn, lines(widely=True)))
