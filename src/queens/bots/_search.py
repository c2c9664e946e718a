"""`SearchBot`: the search, the candidate lines that it compares, and the playouts that test them.

The heuristic's line is the baseline, and every other candidate is a rival. A rival's gain is its
result minus the baseline's result on the same guess at the hidden cards. `_guessing` makes the
guesses, and `_evaluation` values the position at the end of a playout.
"""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import final

from queens._engine.board import DRAW, PLAY, Position
from queens._engine.drawing import draw_size
from queens._engine.effects import play
from queens._engine.scoring import ending_of, scored_round
from queens._engine.tableau import each_set
from queens._engine.turn import Turn
from queens._model.arguments import whole_number
from queens._model.cards import CARDS
from queens._model.codes import code_of
from queens._model.moves import Discard, Draw, Move, Pass, TakePile, TakeTop
from queens._play.internals import turn_of
from queens._play.state import PlayerView, state_at
from queens.bots._books import books_matter, books_needed
from queens.bots._bot import DeckFacts, Line, LineFollower, bot_rng, deck_facts
from queens.bots._evaluation import expected_scores
from queens.bots._guessing import guesses
from queens.bots._heuristic import (
    TieBreaks,
    best_take_pile,
    choose_lays,
    heuristic_line,
    random_tie_breaks,
    stay_in,
    urgency_of,
    ways_to_end_turn,
    would_lay_top,
)
from queens.bots._house_rules import rules_affect_score
from queens.bots._plans import (
    Plan,
    lay_everything,
    lay_mixed_set,
    lay_naturals,
    lay_wild_set,
    plans_to_go_out_by_discard,
    unmelded_groups,
)

# No rival is dropped before this many guesses. A larger budget waits longer: one guess for each
# `_BUDGET_PER_GUESS` playouts.
_MIN_GUESSES = 6
_BUDGET_PER_GUESS = 45
# A rival is dropped if its best case is below the baseline, or below another rival's worst case.
# Each case is this many standard errors from the mean gain.
_BEST_CASE = 1.5
_WORST_CASE = -1.0
# Stopping the search early decides the move, so it uses a stricter worst case.
_WORST_CASE_TO_STOP = -2.5
# The next three constants are in average cards, so that they suit any table of values.
# A few guesses can agree by luck and look certain, so the variance starts with one large swing.
_INITIAL_SWING = 10
# Most rivals are a little worse than the baseline, so that is assumed until playouts disprove it.
_PRIOR_GAIN = -1.0
_PRIOR_SPREAD = 1.2
# Playouts are slower with a large hand or pile, and much slower where the rules are about books.
_MANY_CARDS = 30
_COST_WITH_BOOKS = 9


@final
class SearchBot:
    """Plays as `HeuristicBot` does, unless a search finds a better line of play.

    The bot plays each of a few lines some turns ahead, on the same guesses at the hidden cards. It
    searches the lays and the discard of a turn together, and does not search at all if it has only
    one line to consider.

    Args:
        seed: Decides the guesses. By default the seed is random.
        playouts: The most playouts that one decision may use: 1 or more. The time taken grows in
            proportion. With fewer than 12 the bot does not search. It uses fewer where they are
            slow: with a large hand or pile, or with rules about books.
    """

    def __init__(self, seed: int | None = None, *, playouts: int = 900) -> None:
        self._playouts = whole_number("playouts", playouts, 1, None)
        self._rng = bot_rng(seed)
        self._tie_breaks = random_tie_breaks(self._rng)
        self._follower = LineFollower()

    def choose(self, view: PlayerView) -> Move:
        """Return a legal move. The view must be that of the seat to move."""
        return self._follower.next_move(view, self._best_line)

    def _best_line(self, view: PlayerView) -> Line:
        turn = turn_of(view)
        deck, tie_breaks = deck_facts(turn.rulebook), self._tie_breaks
        budget = self._playouts // _cost_of_a_playout(turn)
        baseline, *others = candidate_lines(turn, deck, tie_breaks)
        max_rivals = max(0, budget // _MIN_GUESSES - 1)
        rivals = [_Rival(line, deck) for line in others[:max_rivals]]
        guesses_before_dropping = max(_MIN_GUESSES, budget // _BUDGET_PER_GUESS)
        positions = guesses(view, deck, self._rng)
        while rivals and budget > len(rivals):
            budget -= 1 + len(rivals)
            position = next(positions)
            baseline_lead = play_out(position, baseline, deck, tie_breaks)
            for rival in rivals:
                rival.record(play_out(position, rival.line, deck, tie_breaks) - baseline_lead)
            if rivals[0].playouts >= guesses_before_dropping:
                to_beat = max(0.0, *(rival.gain(_WORST_CASE) for rival in rivals))
                rivals = [rival for rival in rivals if rival.gain(_BEST_CASE) > to_beat]
                if len(rivals) == 1 and rivals[0].gain(_WORST_CASE_TO_STOP) > 0:
                    break
        best = max(rivals, key=_Rival.expected_gain, default=None)
        return best.line if best and best.expected_gain() > 0 else baseline


def _cost_of_a_playout(turn: Turn) -> int:
    """How many ordinary playouts take as long as one here. Timing would not be repeatable."""
    most_cards = max(turn.hand_sizes) + len(turn.board.takeable_pile())
    cost = 1 + most_cards // _MANY_CARDS
    if books_matter(turn):  # Each wild is then tried on each set.
        sets = sum(len(each_set(tableau.sets)) for tableau in turn.board.tableaus)
        cost *= _COST_WITH_BOOKS + sets // 3
    return cost


class _Rival:
    """A candidate line, with the statistics of its gains over the baseline."""

    def __init__(self, line: Line, deck: DeckFacts) -> None:
        self.line = line
        self.playouts = 0
        self._unit = deck.average_value
        self._sum = 0.0
        self._sum_of_squares = (_INITIAL_SWING * self._unit) ** 2

    def record(self, gain: float) -> None:
        self.playouts += 1
        self._sum += gain
        self._sum_of_squares += gain * gain

    def gain(self, standard_errors: float) -> float:
        """The mean gain, plus a number of standard errors."""
        return self._sum / self.playouts + standard_errors * sqrt(self._variance_of_mean())

    def expected_gain(self) -> float:
        """The mean gain, pulled towards `_PRIOR_GAIN`. A noisier mean is pulled further."""
        prior_weight = self._variance_of_mean() / (_PRIOR_SPREAD * self._unit) ** 2
        return (self.gain(0) + prior_weight * _PRIOR_GAIN * self._unit) / (1 + prior_weight)

    def _variance_of_mean(self) -> float:
        return (self._sum_of_squares - self._sum**2 / self.playouts) / self.playouts**2


# Candidate lines

# How many different discards are tried after the heuristic's lays. Other lays get one each.
_DISCARDS_TRIED = 5


def candidate_lines(turn: Turn, deck: DeckFacts, tie_breaks: TieBreaks) -> list[Line]:
    """The heuristic's line, and then its rivals. No two differ only in suits that do not score."""
    lines = [heuristic_line(turn, deck, tie_breaks)]
    if turn.board.phase is DRAW:
        lines += _candidate_draws(turn, deck)
    elif turn.board.phase is PLAY:
        lines += _candidate_plays(turn, deck, tie_breaks)
    return list(dict.fromkeys(lines))


def _candidate_draws(turn: Turn, deck: DeckFacts) -> Iterator[Line]:
    moves = turn.legal_moves()
    if Draw() in moves:
        yield (Draw(),)
    if take_pile := best_take_pile(turn, moves):
        yield (take_pile,)
    if TakeTop() in moves and (
        _top_makes_a_pair(turn)
        or would_lay_top(turn, deck, lay_naturals(Plan(turn.after(TakeTop()))))
    ):
        yield (TakeTop(),)


def _top_makes_a_pair(turn: Turn) -> bool:
    slot_of = turn.rulebook.slot_of
    return [slot_of[card] for card in turn.hand].count(slot_of[turn.board.pile[-1]]) == 1


def _candidate_plays(turn: Turn, deck: DeckFacts, tie_breaks: TieBreaks) -> Iterator[Line]:
    """The lines of lays and a discard that are worth searching."""
    urgency, naturals_only = urgency_of(turn, deck), lay_naturals(Plan(turn))
    baseline = choose_lays(naturals_only, deck, urgency)

    def best_lines(plan: Plan, count: int) -> list[Line]:
        """The best ways to end the turn after a plan. A wild is discarded only if that is best."""
        by_discard: dict[int, Line] = {}
        for line in ways_to_end_turn(plan, deck, urgency, tie_breaks):
            if not isinstance(line[-1], Discard):
                return [line]
            card = code_of(line[-1].card)
            if card not in turn.rulebook.wilds or not by_discard:
                by_discard.setdefault(turn.rulebook.equivalents[card], line)
        return list(by_discard.values())[:count]

    def lines(wide: bool) -> Iterator[Line]:
        if baseline.turn.empties_hand():
            plans = [stay_in(baseline)]
            if wide:
                plans += plans_to_go_out_by_discard(turn)
                plans.append(lay_everything(naturals_only, keep_wilds=0))
            for plan in plans:
                yield from best_lines(plan, 1)
            return
        plans = [
            naturals_only,
            lay_everything(naturals_only, keep_wilds=0),
            lay_everything(naturals_only, keep_wilds=1),
            lay_wild_set(naturals_only),
        ]
        for pair in unmelded_groups(baseline, 2)[:2]:
            plans.append(lay_naturals(lay_mixed_set(baseline, pair)))
        # Plans that leave the same hand are equally good, so only one of them is tried.
        by_hand = {plan.turn.hand: plan for plan in plans if plan.turn.hand != baseline.turn.hand}
        for plan in by_hand.values():
            yield from best_lines(plan, 1)
        yield from best_lines(baseline, len(turn.hand) if wide else _DISCARDS_TRIED)
        if wide:
            yield from best_lines(Plan(turn), len(turn.hand))

    if books_needed(baseline.turn, turn.side):
        # A playout is too short to see what it costs to spend the wilds that are saved for books.
        return iter(best_lines(baseline, _DISCARDS_TRIED))
    # The heuristic misses some of the points that house rules give, so try more lines there.
    return lines(wide=rules_affect_score(turn, lines(wide=True)))


# Playouts

# How many turns a playout lasts. More turns add more noise than information.
_PLAYOUT_TURNS = 5
# Winning the match is worth this many average cards, on top of the round's points.
_MATCH_WIN_VALUE = 20


def play_out(position: Position, line: Line, deck: DeckFacts, tie_breaks: TieBreaks) -> float:
    """The mover's lead for the round, after `line` and a few turns of the heuristic's play."""
    board = position.board
    side, scores_before = board.round.rulebook.side_of[board.to_move], board.round.scores
    last_turn = board.turns_played + _PLAYOUT_TURNS
    while True:
        for move in line:
            position = play(position, move)
        board = position.board
        if not board.in_play:
            break
        if isinstance(line[0], TakeTop | TakePile):
            # Skip the cards that were not drawn, so that later turns draw the same in every line.
            stock, count = position.stock, draw_size(board)
            position = position._replace(stock=stock[count:] + stock[:count])
        turn = turn_of(state_at(position))
        line = heuristic_line(turn, deck, tie_breaks)
        # The evaluation ignores the pile, so play on until nobody is about to take it.
        if board.turns_played >= last_turn and isinstance(line[0], Draw):
            expected = expected_scores(turn, position.hands, position.stock, deck)
            return _lead(expected, side) + _lead(_rule_bonuses(position), side)
    round = board.round
    lead = _lead([new - old for new, old in zip(round.scores, scores_before, strict=True)], side)
    if round.winners:
        lead += _MATCH_WIN_VALUE * deck.average_value * (1 if side in round.winners else -1)
    return lead


def _rule_bonuses(position: Position) -> list[int]:
    """By side, its points from house rules and cards laid aside, if the round were blocked now."""
    board = position.board
    if not (board.round.rulebook.rules_give_points or any(board.aside)):
        return [0] * len(board.tableaus)
    last_move = Discard(CARDS[board.pile[-1]]) if board.pile else Pass()
    round = scored_round(board.round, ending_of(position, None, last_move))
    return [sum(points for _, points in side.bonuses) for side in round.results[-1].sides]


def _lead(points: Sequence[float], side: int) -> float:
    """A side's points minus the average of the other sides' points."""
    return points[side] - (sum(points) - points[side]) / (len(points) - 1)
