"""What house rules imply for a bot's play: the cards that it cannot meld, and a round's score.

The bots know no rule by name. What the rules say of long sets is in `_books`.
"""

from collections.abc import Iterable
from functools import reduce
from operator import add

from queens._engine.board import Board, Round
from queens._engine.effects import add_to_history, play
from queens._engine.sampling import sample_for_rules
from queens._engine.scoring import Ending, ending_of, scored_round
from queens._engine.tableau import accepts_with_no_sets
from queens._engine.turn import Turn
from queens._model.codes import SINGLE, all_but, replace_at
from queens._model.moves import Move
from queens.bots._bot import DeckFacts


def dead_cards(turn: Turn, cards: bytes) -> bytes:
    """The cards among `cards` that house rules keep off the table, at least until going out."""
    if not turn.board.round.has_refusals:
        return b""
    rulebook, terms = turn.rulebook, turn.terms
    accepts = accepts_with_no_sets(rulebook, True)
    dead = rulebook.naturals_in(accepts.cannot_meld).translate(None, accepts.fit_own_set)
    dead += terms.never_laid + rulebook.naturals_in(terms.only_to_go_out)
    return cards.translate(None, all_but(dead))


def round_if_out(turn: Turn, last_move: Move | None, deck: DeckFacts) -> Round:
    """The scored round if the mover goes out with `last_move`.

    That move has already been made if the turn is out. Otherwise it is the discard still to come.
    Hidden cards are counted as typical ones, unless a house rule changes the result.
    """
    board, seat = turn.board, turn.board.to_move
    if last_move and not turn.is_out:
        board = add_to_history(board, last_move)
    if _has_scoring_rules(turn):
        # Hands full of one typical card could not exist, so the rules are shown sampled hands.
        position = sample_for_rules(turn).after_move(board, b"")
        if round := _round_if_rules_change_it(turn.board, ending_of(position, seat, last_move)):
            return round
    sizes = map(add, turn.hand_sizes, board.foot_sizes)
    hands = tuple(
        known + SINGLE[deck.typical_card] * (size - len(known))
        for known, size in zip(board.known, sizes, strict=True)
    )
    ending = Ending(board.sets(), replace_at(hands, seat, b""), board.aside, seat, last_move)
    return scored_round(board.without_rules().round, ending)


def rules_affect_score(turn: Turn, lines: Iterable[tuple[Move, ...]]) -> bool:
    """Whether a rule would change the scores or winners if the round ended after any of `lines`."""
    if not _has_scoring_rules(turn):
        return False
    start = sample_for_rules(turn)
    for line in lines:
        end = reduce(play, line, start)
        went_out = None if end.board.in_play else end.board.round.results[-1].went_out
        ending = ending_of(end, went_out, line[-1])
        if _round_if_rules_change_it(turn.board, ending):
            return True
    return False


def _has_scoring_rules(turn: Turn) -> bool:
    """Whether any rule can give points or name the winners. This check only saves time."""
    return turn.rulebook.rules_give_points or bool(turn.rulebook.winners_rules)


def _round_if_rules_change_it(board: Board, ending: Ending) -> Round | None:
    """The scored round, or None if the scores and winners would be the same without the rules."""
    actual = scored_round(board.round, ending)
    plain = scored_round(board.without_rules().round, ending)
    return actual if (actual.scores, actual.winners) != (plain.scores, plain.winners) else None
