"""The search for a way to finish a turn, under rules that can be understood only by trying them.

Those are `refuse` and `refuse_out`. The solver prunes it, as each move that it tries has passed the
restrictions. It is limited by a count of its effort and never by time, so that a position has the
same moves on every machine.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from queens._engine import rule_calls
from queens._engine.board import PLAY
from queens._engine.discarding import discards
from queens._engine.drawing import draws
from queens._engine.laying import lays
from queens._engine.restrictions import apply_restrictions
from queens._engine.rule_calls import Objection, first_objection, out_objection
from queens._engine.rulebook import SLOTS
from queens._engine.tableau import card_sets
from queens._engine.turn import Turn, TurnBeforeForcedSets, without_rules
from queens._model.codes import SINGLE, sort_cards, without
from queens._model.moves import Lay, Move, TakeOrLay, TakePile
from queens._variant.rule import Rule

if TYPE_CHECKING:
    from queens import PlayerView

# It makes the mover's view, or with False a spectator's. The engine cannot import `PlayerView`.
ViewOf: TypeAlias = Callable[[Turn, bool], "PlayerView"]
Line: TypeAlias = tuple[tuple[int, bytes], ...]  # A series of lays, each as its slot and its cards.

# The search's budgets. One unit of effort is about what it costs to ask one rule about one move.
FIRST_TRY_EFFORT = 400  # for the first try at one move
FIRST_TRIES_BUDGET = 30_000  # for the first tries at all the moves of a decision
RETRIES_BUDGET = 15_000  # for more tries at all the moves that are then still undecided


def objection_to_going_out(turn: Turn, move: Move) -> Objection | None:
    rules = turn.rulebook.refuse_out_rules
    sets = turn.sets_if_out(move) if rules else None
    return None if sets is None else out_objection(rules, card_sets(sets))


class LookAhead:
    """It gives each move a short search, and then the undecided ones a longer search."""

    def __init__(self, turn: Turn, rules: Sequence[Rule], view_of: ViewOf) -> None:
        self._turn = TurnBeforeForcedSets(turn.board, turn.hand, turn.hand_sizes, turn.stock_size)
        self._rules, self._view_of = rules, view_of
        self.searches: list[Search] = []
        # Soft rules that look ahead make a decision search several times, on one budget: with all
        # of them, with none, and with each in turn.
        soft = sum([rule.may_give_way for rule in turn.rulebook.look_ahead_rules])
        searches = soft + 2 if soft > 1 else soft + 1  # For a lone rule, "each" is "all".
        # The budget depends only on the position, so `fault` and `legal_moves` always agree.
        is_play = turn.board.phase is PLAY
        moves = lays(turn.rulebook, turn.tableau.accepts, turn.hand) if is_play else draws(turn)
        share = FIRST_TRIES_BUDGET // searches // max(1, len(moves))
        self._first_try_effort = min(FIRST_TRY_EFFORT, share - 1)
        self._retries_budget = RETRIES_BUDGET // searches

    def dead_ends(self, moves: Sequence[Move]) -> dict[Move, Objection]:
        """The takes and lays for which no way to finish the turn is found."""
        steps = [move for move in moves if isinstance(move, TakeOrLay)]
        refused: dict[Move, Objection] = {}
        for step in steps:
            if objection := self.first_try(step):
                refused[step] = objection
        if undecided := [step for step in steps if step in refused and refused[step].gave_up]:
            self._retry(undecided, refused)
            if len(refused) == len(moves) and (line := self._last_resort()):
                refused.pop(line[0], None)
        return refused

    def first_try(self, step: TakeOrLay) -> Objection | None:
        if not self._rules and self._turn.after(step).duties().can_stay_in():
            return None  # Then `refuse_out` is never asked.
        return self._search(by_order=True).objection_to(self._turn, step, self._first_try_effort)

    def _retry(self, undecided: list[TakeOrLay], refused: dict[Move, Objection]) -> None:
        """Double each move's effort, until all are decided or the budget is spent.

        The tries share their dead ends, so each soon gets back to where the last one stopped.
        """
        search, effort = self._search(by_order=False), FIRST_TRY_EFFORT
        while undecided:
            effort *= 2
            for step in undecided:
                if (left := self._retries_budget - search.spent) <= 0:
                    return
                if objection := search.objection_to(self._turn, step, min(effort, left)):
                    refused[step] = objection
                else:
                    del refused[step]
            undecided = [step for step in undecided if step in refused and refused[step].gave_up]

    def _last_resort(self) -> list[Move] | None:
        """The rest of the sequence that the search found when it allowed the previous lay.

        That search went through this position. This one goes on from here in the same order and
        with as much effort, so it finds the sequence again.
        """
        if self._turn.board.phase is not PLAY:
            return None
        found = self._search(by_order=True).finish(self._turn, FIRST_TRY_EFFORT)
        return found or self._search(by_order=False).finish(self._turn, self._retries_budget)

    def _search(self, *, by_order: bool) -> "Search":
        self.searches.append(Search(self._rules, self._view_of, by_order=by_order))
        return self.searches[-1]


class _OutOfEffortError(Exception):
    pass


class Search:
    """A depth-first search for a way to finish a turn. It caches the dead ends that it meets.

    Only a rule that remembers can tell two orders of the same lays apart. Trying every order costs
    far more, so it is done only if `by_order` is set.
    """

    def __init__(self, rules: Sequence[Rule], view_of: ViewOf, *, by_order: bool) -> None:
        self._rules, self._view_of, self._by_order = rules, view_of, by_order
        self._remembers = any(rule.remembers for rule in rules)
        self._dead_ends: dict[Hashable, Objection | None] = {}
        self._objection: Objection | None = None  # The first that this try has met.
        self._limit: float = 0
        self.spent = 0

    def objection_to(self, turn: Turn, step: TakeOrLay, effort: float) -> Objection | None:
        """None if a way is found to finish the turn after the step."""
        self._limit = self.spent + effort
        self._objection = None
        gave_up = False
        try:
            self._spend(_cost_of_a_position(turn))
            after = turn.after(step)
            line = (turn.board.placement(step),) if isinstance(step, Lay) else ()
            if self._finish(after, None if line else step, line) is not None:
                return None
        except _OutOfEffortError:
            gave_up = True
        if self._objection is None:  # It gave up before any rule had objected.
            rule = (*self._rules, *turn.rulebook.refuse_out_rules)[0]
            self._objection = Objection(rule, rule_calls.describe(rule))
        return self._objection._replace(ahead=True, gave_up=gave_up)

    def finish(
        self, turn: Turn, effort: float, first: bytes = b"", onto: Collection[int] = SLOTS
    ) -> list[Move] | None:
        """After the draw, moves that finish the turn, if found. See `Duties.goals` for `first`."""
        self._limit = self.spent + effort
        try:
            return self._finish(turn, None, (), first, onto)
        except _OutOfEffortError:
            return None

    def _finish(
        self,
        turn: Turn,
        take: Move | None,
        line: Line,
        first: bytes = b"",
        onto: Collection[int] = SLOTS,
    ) -> list[Move] | None:
        """`take` and `line` are the moves that the search has made to get here."""
        if not turn.hand:
            return []
        view = self._view_of(without_rules(turn), True) if self._rules else None
        if not first:
            for discard in apply_restrictions(turn, discards(turn)):
                if self._allows(turn, view, discard):
                    return [discard]
        for lay in apply_restrictions(turn, self._likeliest_first(turn, first or turn.hand)):
            slot, cards = turn.board.placement(lay)
            longer = (*line, (slot, cards))
            if first and slot not in onto:
                continue
            if (key := (take, self._key(longer))) in self._dead_ends:
                self._objection = self._objection or self._dead_ends[key]
            elif self._allows(turn, view, lay):
                self._spend(_cost_of_a_position(turn))
                rest = self._finish(turn.after(lay), take, longer, without(first, cards), onto)
                if rest is not None:
                    return [lay, *rest]
                self._dead_ends[key] = self._objection
        return None

    def _allows(self, turn: Turn, view: "PlayerView | None", move: Move) -> bool:
        self._spend(max(1, len(self._rules)))
        objection = first_objection(self._rules, "refuse", view, move) if view else None
        objection = objection or objection_to_going_out(turn, move)
        self._objection = self._objection or objection
        return objection is None

    def _likeliest_first(self, turn: Turn, hand: bytes) -> Iterator[Lay]:
        """The lays of a card just taken, then those with no wild, and then with more and more.

        The whole list can be very long and is seldom needed, so it is made in parts.
        """
        rulebook, taken = turn.rulebook, turn.board.taken
        naturals = rulebook.naturals_in(hand)
        wilds = rulebook.highest_first(rulebook.wilds_in(hand))
        parts = [naturals, naturals + wilds[:1], naturals + wilds[:3], hand]
        if taken is not None and taken in hand:
            others = rulebook.other_naturals[rulebook.slot_of[taken]]
            helpers = naturals.translate(None, others) + wilds[:2]
            parts[:0] = [SINGLE[taken], helpers] if taken in naturals else [SINGLE[taken]]
        tried: set[tuple[int, bytes]] = set()
        for cards in dict.fromkeys(map(sort_cards, parts)):
            listed = lays(rulebook, turn.tableau.accepts, cards)
            self._spend(1 + len(listed))
            for lay in sorted(listed, key=lambda lay: lay_cost(turn, lay)):
                if (placed := turn.board.placement(lay)) not in tried:
                    tried.add(placed)
                    yield lay

    def _key(self, line: Line) -> Hashable:
        """Equal for two lines that end in the same position."""
        if self._remembers:
            return line if self._by_order else tuple(sorted(line))
        return tuple(sorted([(slot, card) for slot, cards in line for card in cards]))

    def _spend(self, effort: int) -> None:
        self.spent += effort
        if self.spent > self._limit:
            raise _OutOfEffortError


def lay_cost(turn: Turn, move: Lay | TakePile) -> tuple[int, int]:
    """A sort key that puts the fewest wilds first, and then the most points."""
    _, cards = turn.board.placement(move)
    return len(turn.rulebook.wilds_in(cards)), -turn.rulebook.value(cards)


def _cost_of_a_position(turn: Turn) -> int:
    return 4 + len(turn.hand) // 4
