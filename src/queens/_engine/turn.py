"""`Turn`: the one place to ask what is legal."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Never, Self, assert_never

from queens._engine.board import DRAW, GAME_OVER, PLAY, ROUND_OVER, Board, Mover, Phase
from queens._engine.discarding import discard_fault, discards
from queens._engine.drawing import (
    can_reshuffle,
    draw_size,
    draws,
    take_pile_fault,
    take_top_fault,
    way_of,
)
from queens._engine.duties import Duties, duties_of
from queens._engine.effects import is_blocked, preview
from queens._engine.laying import lay_off_fault, lays, meld_fault
from queens._engine.opening import cards_taken_back, has_opened
from queens._engine.pile import needs_pair_fault, pile_stopped_fault, pile_ways, would_take_by_set
from queens._engine.restrictions import apply_restrictions, is_plainly_allowed, restriction_fault
from queens._engine.rule_calls import Objection, first_objection
from queens._engine.tableau import NO_SETS, add_to_set
from queens._model.codes import JOKER, SINGLE, replace_at, sort_cards, without
from queens._model.errors import quoted
from queens._model.moves import (
    Deal,
    Discard,
    Draw,
    Lay,
    LayOff,
    M,
    Meld,
    Move,
    Pass,
    Take,
    TakeOrLay,
    TakePile,
    TakeTop,
)
from queens._model.refusals import Fault, Reason

if TYPE_CHECKING:
    from queens import PlayerView


class Turn(Mover):
    """A seat in its turn. It gives its legal moves, the fault of a move, and itself `after` one.

    The legal moves are generated, which is much faster than asking for the fault of every move.
    So each basic rule is written twice, and the tests check that the two agree.
    """

    __slots__ = ()

    def legal_moves(self) -> tuple[Move, ...]:
        moves = self.unrestricted_moves()
        if not (self.board.round.has_restrictions and moves):
            return moves
        # Lays come first and takes last, so that move is the likeliest to be restricted.
        if is_plainly_allowed(self, moves[0 if self.board.phase is PLAY else -1]):
            return moves
        return tuple(apply_restrictions(self, moves))

    def unrestricted_moves(self) -> tuple[Move, ...]:
        """The moves that are allowed in themselves, whatever they would leave."""
        phase = self.board.phase
        if phase is PLAY:
            laying = lays(self.rulebook, self.tableau.accepts, self.hand)
            return (*laying, *discards(self)) if laying else tuple(discards(self, may_lay=False))
        if phase is not DRAW:
            return (Deal(),) if phase is ROUND_OVER else ()
        moves = draws(self)
        if len(moves) > 1 and self.rulebook.refuse_take_rules:
            refused = self._take_objections(moves)
            return tuple([move for move in moves if move not in refused]) if refused else moves
        return moves

    def fault(self, move: Move) -> Fault | None:
        """The first rule that a move breaks, or None if it is legal."""
        if type(move) is Draw and self.board.phase is DRAW:  # The commonest move of all.
            return None
        fault = self.own_fault(move)
        if fault or not self.board.round.has_restrictions or is_plainly_allowed(self, move):
            return fault
        return restriction_fault(self, move)

    def own_fault(self, move: Move) -> Fault | None:
        """What is wrong with a move in itself, whatever it would leave."""
        if type(move) is Discard:
            return self.phase_fault(PLAY) or discard_fault(self, move)
        if type(move) is Draw:
            return self.phase_fault(DRAW)
        if type(move) is LayOff:
            return self.phase_fault(PLAY) or self._lay_off_fault(move)
        if type(move) is Meld:
            return self.phase_fault(PLAY) or meld_fault(self, move)
        if type(move) is TakeTop:
            return self.phase_fault(DRAW) or take_top_fault(self) or self._take_fault(move)
        if type(move) is TakePile:
            return self.phase_fault(DRAW) or self._take_pile_fault(move)
        if type(move) is Deal:
            return self.phase_fault(ROUND_OVER)
        if type(move) is Pass:  # The options always leave some other move.
            return Fault(Reason.CANNOT_PASS) if self.board.in_play else self.phase_fault(PLAY)
        return _not_a_move(move)

    @property
    def spectator(self) -> "PlayerView | None":
        """The view that is passed to `refuse_take`. Only a `HouseTurn` can make one."""
        return None

    @property
    def has_opened(self) -> bool:
        return has_opened(self.board, self.side)

    def pile_fault(self, fault: Fault | None = None, tried: Take | None = None) -> Fault:
        """The best fault to report for the pile: that it is stopped, this one, or what it takes."""
        ways = pile_ways(self, self.spectator)
        if stopped := pile_stopped_fault(self, ways, tried):
            return stopped
        if fault and fault.reason is not Reason.PILE_NEEDS_PAIR:
            return fault
        advice = needs_pair_fault(self, ways)
        if would_take_by_set(self, self.spectator):
            advice.details["or_set"] = True
        return advice

    def phase_fault(self, needed: Phase) -> Fault | None:
        """Why a move that needs this phase cannot be made now, or None if it can."""
        phase = self.board.phase
        if phase is needed:
            return None
        if phase is GAME_OVER:
            return Fault(Reason.GAME_OVER)
        if phase is ROUND_OVER:
            return Fault(Reason.ROUND_OVER)
        if needed is ROUND_OVER:
            return Fault(Reason.ROUND_NOT_OVER)
        return Fault(Reason.MUST_DRAW_FIRST if needed is PLAY else Reason.ALREADY_DREW)

    def lays(self, cards: bytes) -> Iterator[Lay]:
        """After the draw, the legal lays that use only `cards`, a sorted part of the hand.

        House rules are asked about each only when it is reached, as one is often enough.
        """
        return iter(self._legal_among(lays(self.rulebook, self.tableau.accepts, cards)))

    def best_lay(self, key: Callable[[Lay], Any]) -> Lay | None:
        """After the draw, the legal lay with the lowest key. None if no lay is legal."""
        candidates = sorted(lays(self.rulebook, self.tableau.accepts, self.hand), key=key)
        return next(iter(self._legal_among(candidates)), None)

    def discards(self) -> list[Discard]:
        """After the draw, the legal discards."""
        return list(self._legal_among(discards(self)))

    def after(self, move: TakeOrLay) -> Self:
        """This seat's turn after a legal take or lay. An empty hand stays so, even with a foot."""
        board, hand = preview(self.board, self.hand, move)
        return self._with(board, hand, replace_at(self.hand_sizes, board.to_move, len(hand)))

    def duties(self) -> Duties:
        """After the draw, what the rest of the turn must meet."""
        return duties_of(self.board, self.hand)

    def cards_after(self, move: Move) -> tuple[bytes, tuple[bytes, ...]]:
        """The hand and the side's sets after a legal move. Cards from the stock are left out."""
        hand, sets = self.hand, self.tableau.sets
        if isinstance(move, Discard):
            return without(hand, SINGLE[move.card._code]), sets
        if isinstance(move, Lay):  # As below, but quicker. Rules ask this about every lay.
            slot, cards = self.board.placement(move)
            return without(hand, cards), add_to_set(self.rulebook, sets, slot, cards)
        if isinstance(move, TakeOrLay):
            board, hand = preview(self.board, hand, move)
            return hand, board.tableau_of(board.to_move).sets
        if isinstance(move, Pass):
            taken_back = cards_taken_back(self.board)
            return sort_cards(hand + taken_back), NO_SETS if taken_back else sets
        if isinstance(move, Draw | Deal):
            return hand, sets
        assert_never(move)

    def sets_if_out(self, move: Move) -> tuple[bytes, ...] | None:
        """The side's sets if a legal move would go out by the player's choice; otherwise None."""
        if not self.could_go_out():
            return None
        hand, sets = self.cards_after(move)
        return sets if self.board.is_out(self.board.to_move, hand) else None

    def blocks_round(self, move: Move) -> bool:
        """Whether a legal move is sure to block the round, by what every seat can see."""
        board, rulebook = self.board, self.rulebook
        if isinstance(move, Discard | Pass):
            card = SINGLE[move.card._code] if isinstance(move, Discard) else b""
            return is_blocked(board.next_turn(board.pile + card, board.known), self.stock_size)
        if not isinstance(move, Draw) or can_reshuffle(board):
            return False
        # The cards to lay aside that are neither face up nor in a foot must be in the stock.
        unseen = len(rulebook.aside_in(rulebook.deck)) - len(rulebook.aside_in(board.face_up()))
        most_kept = self.stock_size - max(0, unseen - sum(board.foot_sizes))
        return not most_kept or most_kept < min(self.stock_size, draw_size(board))

    def can_empty_hand(self) -> bool:
        """After the draw, whether the options and demands let the seat go out or reach its foot."""
        rulebook, unmelded = self.rulebook, self.tableau.accepts.cannot_meld + SINGLE[JOKER]
        slots = self.hand.translate(rulebook.to_slots, unmelded)
        # Nearly every hand lacks the wilds to meld its singles and pairs, even after a discard.
        lacking = sum([3 - count for count in map(slots.count, set(slots)) if count < 3]) - 2
        return lacking <= len(rulebook.wilds_in(self.hand)) and self.duties().can_empty_hand()

    def empties_hand(self) -> bool:
        """Whether the hand is empty, or would be after a legal discard."""
        return not self.hand or (len(self.hand) == 1 and bool(self.discards()))

    def _take_objections(self, moves: Iterable[Move]) -> dict[Move, Objection]:
        """The moves that a rule's `refuse_take` bars."""
        rules = self.rulebook.refuse_take_rules
        if not (rules and (view := self.spectator)):
            return {}
        ways = {m: way_of(self.rulebook, m) for m in moves if isinstance(m, TakeTop | TakePile)}
        why = {}
        for way in dict.fromkeys(ways.values()):  # Many pairs are the same way, so ask only once.
            why[way] = first_objection(rules, "refuse_take", view, self.side, way)
        return {move: objection for move, way in ways.items() if (objection := why[way])}

    def _take_fault(self, move: Move) -> Fault | None:
        objection = self._take_objections([move]).get(move)
        return objection.fault() if objection else None

    def _take_pile_fault(self, move: TakePile) -> Fault | None:
        fault = take_pile_fault(self, move)
        if fault and fault.reason is not Reason.HOUSE_RULE:
            return self.pile_fault(fault, way_of(self.rulebook, move))
        barred = self._take_fault(move)
        return self.pile_fault(barred, way_of(self.rulebook, move)) if barred else fault

    def _lay_off_fault(self, move: LayOff) -> Fault | None:
        fault = lay_off_fault(self, move)
        if fault and fault.details.get("fits_elsewhere"):
            # Advise another set only if the card may really go there.
            others = lays(self.rulebook, self.tableau.accepts, SINGLE[move.card._code])
            faults = [self.fault(other) for other in others]
            return faults[0] if all(faults) else fault
        return fault

    def _legal_among(self, moves: list[M]) -> Iterable[M]:
        """Filter moves that the basic rules allow."""
        return apply_restrictions(self, moves) if self.board.round.has_restrictions else moves

    def _with(self, board: Board, hand: bytes, hand_sizes: tuple[int, ...]) -> Self:
        return type(self)(board, hand, hand_sizes, self.stock_size)


class TurnBeforeForcedSets(Turn):
    """A turn that ignores `forced_sets`, which is applied only after the firm house rules."""

    __slots__ = ()

    applies_forced_sets = False


def without_rules(turn: Turn) -> Turn:
    """The turn as house rules see it. It must not call them, which would recurse for ever."""
    return TurnBeforeForcedSets(
        turn.board.without_rules(), turn.hand, turn.hand_sizes, turn.stock_size
    )


class HypotheticalTurn(Turn):
    """A turn with a made-up hand. Its position may be impossible, so no house rule is shown it."""

    __slots__ = ()


def hypothetical_turn(turn: Turn, seat: int, hand: bytes) -> HypotheticalTurn:
    """The turn that a seat would have on this board, if it had just drawn and held `hand`."""
    board = turn.board._replace(phase=PLAY, to_move=seat, taken=None)
    return HypotheticalTurn(board, hand, turn.hand_sizes, turn.stock_size)


def _not_a_move(value: Never) -> Fault:
    """Users may pass anything. The type `Never` makes mypy report a kind of move that is missed."""
    return Fault(Reason.NOT_A_MOVE, given=quoted(value))
