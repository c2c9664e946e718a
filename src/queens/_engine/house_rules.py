"""How house rules decide the legal moves.

1. Start from the moves that the options and `refuse_set` allow, leaving `forced_sets` aside.
2. Take away each move that a firm rule refuses.
3. Keep a take or a lay only if a way is found to finish the turn after it by such moves.
4. Apply `forced_sets` to what is left.
5. The rules that may give way filter what is left, in order. One that would leave none is skipped.
6. If no move is left, the seat passes.

`HouseTurn` follows these steps. For the rules' demands, `restrictions` does steps 2 and 3 exactly.
For `refuse` and `refuse_out`, step 3 is in `search`.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, Self, TypeAlias

from queens._engine import rule_calls
from queens._engine.board import PLAY, Board
from queens._engine.discarding import threes_of_a_kind, uses_one_of
from queens._engine.restrictions import outright_objection
from queens._engine.rule_calls import Objection, first_objection
from queens._engine.search import LookAhead, ViewOf, objection_to_going_out
from queens._engine.turn import Turn, TurnBeforeForcedSets, without_rules
from queens._model.cards import CARDS, Rank
from queens._model.moves import Discard, Lay, M, Move, Pass, TakeOrLay
from queens._model.refusals import Fault, Reason
from queens._variant.rule import Rule

if TYPE_CHECKING:
    from queens import PlayerView

Refused: TypeAlias = dict[Move, Objection]


class Decision(NamedTuple):
    """The legal moves of a position, and why `refuse` or `refuse_out` bars each of the others."""

    moves: tuple[Move, ...]
    refused: Refused
    forced: Rank | None  # The rank for which `forced_sets` bars the discards.
    gave_way: tuple[Rule, ...]


class HouseTurn(TurnBeforeForcedSets):
    """A turn at a table where house rules may refuse moves."""

    __slots__ = ("_decision", "_look_ahead", "_view", "search_effort", "view_of")

    def __init__(
        self,
        board: Board,
        hand: bytes,
        hand_sizes: tuple[int, ...],
        stock_size: int,
        view_of: ViewOf,
    ) -> None:
        TurnBeforeForcedSets.__init__(self, board, hand, hand_sizes, stock_size)
        self.view_of = view_of
        self.search_effort = 0  # What step 3 has cost. The testing kit counts it.
        self._view: PlayerView | None = None
        self._decision: Decision | None = None
        self._look_ahead: LookAhead | None = None

    @property
    def view(self) -> "PlayerView":
        """The view that is passed to `refuse`."""
        if self._view is None:
            self._view = self.view_of(without_rules(self), True)
        return self._view

    @property
    def spectator(self) -> "PlayerView":
        return self.view_of(without_rules(self), False)

    def legal_moves(self) -> tuple[Move, ...]:
        return self.decision().moves

    def fault(self, move: Move) -> Fault | None:
        # Most moves are picked from the list, and finding one there is quicker than judging it.
        if self._decision and id(move) in map(id, self._decision.moves):
            return None
        if type(move) is Pass and self.legal_moves() == (move,):
            return None
        return super().fault(move) or self._house_fault(move)

    def decision(self) -> Decision:
        """The outcome of the six steps. It is cached."""
        if self._decision is None:
            self._decision = self._decide()
        return self._decision

    def firm_objection(self, move: Move) -> Objection | None:
        """Step 2, for one move of step 1."""
        firm = self.rulebook.firm_rules
        objection = first_objection(firm, "refuse", self.view, move) if firm else None
        return objection or objection_to_going_out(self, move)

    def _decide(self) -> Decision:
        moves, refused = super().legal_moves(), Refused()
        for rule in self.rulebook.firm_rules:
            moves = _remove(moves, rule_calls.refuse(rule, self.view, moves), refused)
        if self.rulebook.refuse_out_rules and self.could_go_out():
            going_out = {move: why for move in moves if (why := objection_to_going_out(self, move))}
            moves = _remove(moves, going_out, refused)
        if self.rulebook.needs_search:
            moves = _remove(moves, self._dead_ends(moves), refused)
        if forced := self._forced_rank(moves):
            moves = tuple([move for move in moves if type(move) is not Discard])
        gave_way: tuple[Rule, ...] = ()
        if not moves:
            return Decision((Pass(),), refused, forced, gave_way)
        for rule in self.rulebook.soft_rules:
            if len(disliked := rule_calls.refuse(rule, self.view, moves)) == len(moves):
                gave_way += (rule,)
            else:
                moves = _remove(moves, disliked, refused)
        return Decision(moves, refused, forced, gave_way)

    def _dead_ends(self, moves: tuple[Move, ...]) -> Refused:
        """Step 3. A soft rule that looks ahead counts as firm, unless that leaves no move."""
        rulebook = self.rulebook
        firm = [rule for rule in rulebook.firm_rules if rule.looks_ahead]
        soft = [rule for rule in rulebook.soft_rules if rule.looks_ahead]

        def refused_with(rules: list[Rule]) -> Refused:
            """The moves that are refused if these soft rules count as firm."""
            left, refused = moves, Refused()
            for rule in rules:
                left = _remove(left, rule_calls.refuse(rule, self.view, left), refused)
            if not (firm or rules or rulebook.refuse_out_rules):
                return refused
            look_ahead = LookAhead(self, [*firm, *rules], self.view_of)
            refused |= look_ahead.dead_ends(left)
            self.search_effort += sum(search.spent for search in look_ahead.searches)
            return refused

        refused = refused_with(soft)
        if not soft or len(refused) < len(moves):
            return refused
        # Together they leave no move, so keep each in turn only if it leaves one.
        kept: list[Rule] = []
        refused = refused_with(kept)
        if len(soft) > 1:  # A lone one has just been tried.
            for rule in soft:
                if len(trial := refused_with([*kept, rule])) < len(moves):
                    kept, refused = [*kept, rule], trial
        return refused

    def _forced_rank(self, moves: tuple[Move, ...]) -> Rank | None:
        """Step 4: the lowest rank of which the hand holds three naturals, and may lay one."""
        if self.rulebook.variant.forced_sets and self.board.phase is PLAY:
            for three in threes_of_a_kind(self):
                if uses_one_of(self, three, (move for move in moves if isinstance(move, Lay))):
                    return CARDS[three[0]].rank
        return None

    def _house_fault(self, move: Move) -> Fault | None:
        """Steps 2 to 5, for one move of step 1."""
        if self._decision is None:
            if objection := self.firm_objection(move):
                return objection.fault()
            if self._is_surely_legal(move):
                return None
        decision = self.decision()
        if objection := decision.refused.get(move):
            return objection.fault()
        is_barred = decision.forced and type(move) is Discard
        return Fault(Reason.MUST_LAY_SET, rank=decision.forced) if is_barred else None

    def _is_surely_legal(self, move: Move) -> bool:
        """Whether a move that passed step 2 is surely legal. It saves judging all the others."""
        rulebook, soft = self.rulebook, self.rulebook.soft_rules
        if soft and first_objection(soft, "refuse", self.view, move):
            return False
        if type(move) is Discard:
            return not (rulebook.variant.forced_sets and threes_of_a_kind(self))
        if not isinstance(move, TakeOrLay) or not rulebook.needs_search:
            return True
        if self._look_ahead is None:
            self._look_ahead = LookAhead(self, rulebook.look_ahead_rules, self.view_of)
        return self._look_ahead.first_try(move) is None

    def _legal_among(self, moves: list[M]) -> Iterable[M]:
        rulebook, allowed = self.rulebook, super()._legal_among(moves)
        if not (rulebook.refuse_rules or rulebook.refuse_out_rules or rulebook.variant.forced_sets):
            return allowed
        return (move for move in allowed if not self._house_fault(move))

    def _with(self, board: Board, hand: bytes, hand_sizes: tuple[int, ...]) -> Self:
        return type(self)(board, hand, hand_sizes, self.stock_size, self.view_of)


def saved_move_fault(turn: Turn, move: Move) -> Fault | None:
    """What is wrong with a move in a saved game or view. It is checked against the options alone.

    House rules may have refused other moves when it was saved. That could have allowed a pass, or a
    discard despite `forced_sets`, so those are accepted.
    """
    if not turn.rulebook.variant.rules:
        return turn.fault(move)
    if type(move) is Pass and turn.board.in_play:
        return None
    return without_rules(turn).fault(move)


def firm_refusal(turn: Turn, move: Move) -> Fault | None:
    """A firm rule's refusal of a move that the options allow. It does not look ahead."""
    if not isinstance(turn, HouseTurn) or type(move) is Pass:
        return None
    if (fault := turn.own_fault(move)) and fault.reason is Reason.HOUSE_RULE:
        return fault
    objection = turn.firm_objection(move)
    if not objection and isinstance(move, Discard | TakeOrLay):
        objection = outright_objection(turn, move)
    return objection.fault() if objection else None


def _remove(moves: tuple[Move, ...], more: Refused, refused: Refused) -> tuple[Move, ...]:
    """Return the moves without those in `more`, and add `more` to `refused`."""
    if not more:
        return moves
    refused |= more
    return tuple([move for move in moves if move not in more])
