"""From a selection of cards to the moves that lay them all."""

from queens._engine.board import PLAY, Board, movers_table
from queens._engine.effects import laid
from queens._engine.laying import lay_off_slot, meld_slot
from queens._engine.refusals import not_held, refusal
from queens._engine.rulebook import JOKERS, WILD_SET
from queens._engine.turn import fault, phase_fault
from queens._model.cards import CARDS, Rank
from queens._model.codes import RANKS, decode, holds, in_order, rank_groups
from queens._model.errors import IllegalMoveError, Reason
from queens._model.moves import LayOff, Meld


def plan_lay(
    board: Board, hand: bytes, cards: bytes, onto: Rank | None
) -> tuple[Meld | LayOff, ...]:
    """Try each of the few ways that can differ in their outcome, the most natural first.

    Naturals have no choice of set, and a set is best started with as few wilds as possible. That
    leaves two questions: whether to start the wild set, and whether jokers go down singly.
    """
    rules, cards = board.round.rules, in_order(cards)
    if board.phase is not PLAY:
        raise refusal(phase_fault(board, PLAY), board, hand, None)
    if not cards:
        raise IllegalMoveError("Choose the cards to lay.", Reason.TOO_FEW_CARDS, None)
    if not holds(hand, cards):
        raise IllegalMoveError(not_held(hand, cards), Reason.NOT_IN_HAND, None)
    naturals = rules.naturals_in(cards)
    target = None if onto is None else rules.slot_of[4 * onto._place]
    if target is not None and (strays := naturals.translate(None, rules.cards_of[target])):
        raise refusal(Reason.NOT_WILD, board, hand, LayOff(CARDS[strays[0]], onto))

    wild_set_choices = [False]
    if len(cards) - len(naturals) >= 3 and target in (None, WILD_SET):
        wild_set_choices = [False, True] if naturals else [True, False]
    errors = []
    for start_wild_set in wild_set_choices:
        for meld_jokers in (True, False):
            try:
                return _Attempt(board, cards).run(target, start_wild_set, meld_jokers)
            except IllegalMoveError as error:
                errors.append(error)
    # "Too few cards" says the least, as it is also what a detour runs into.
    raise min(errors, key=lambda error: error.reason is Reason.TOO_FEW_CARDS)


class _Attempt:
    """Plays the selection on a private copy of the board, under the real rules."""

    def __init__(self, board: Board, cards: bytes) -> None:
        self.rules = board.round.rules
        self.board = board
        self.left = cards
        self.moves: list[Meld | LayOff] = []

    def run(
        self, target: int | None, start_wild_set: bool, meld_jokers: bool
    ) -> tuple[Meld | LayOff, ...]:
        rules, sets = self.rules, movers_table(self.board).sets
        # The largest group goes first, because it may have to open for the others.
        groups = sorted(rank_groups(rules.naturals_in(self.left), 1), key=len, reverse=True)
        slots = [rules.slot_of[group[0]] for group in groups]
        if start_wild_set:
            self.meld(b"")
        for slot, group in zip(slots, groups, strict=True):
            one_by_one = slot == JOKERS and (sets[slot] or rules.lays_single_jokers)
            if len(sets[slot]) < 3 and (meld_jokers or not one_by_one):
                self.meld(group[:3])
        for natural in rules.naturals_in(self.left):
            self.play(LayOff(CARDS[natural]))
        if target is not None:
            slots = [target]
        elif start_wild_set:
            slots = [WILD_SET]
        else:
            slots += [slot for slot in (WILD_SET, *range(WILD_SET)) if sets[slot]]
        for wild in self.left:
            self.lay_wild(wild, slots)
        return tuple(self.moves)

    def meld(self, naturals: bytes) -> None:
        cards = (naturals + self.rules.wilds_in(self.left))[:3]
        if len(cards) < 3:
            raise refusal(Reason.TOO_FEW_CARDS, self.board, self.left, None)
        self.play(Meld(decode(cards)))

    def lay_wild(self, wild: int, slots: list[int]) -> None:
        if not slots:
            message = f"Your side has no set for {CARDS[wild]} to go on."
            raise IllegalMoveError(message, Reason.NO_SUCH_SET, None)
        moves = [LayOff(CARDS[wild], None if slot == WILD_SET else RANKS[slot]) for slot in slots]
        self.play(next((m for m in moves if not fault(self.board, self.left, m)), moves[0]))

    def play(self, move: Meld | LayOff) -> None:
        if reason := fault(self.board, self.left, move):
            raise refusal(reason, self.board, self.left, move)
        if isinstance(move, Meld):
            slot, cards = meld_slot(self.rules, move._codes), move._codes
        else:
            slot, cards = lay_off_slot(self.rules, move), bytes([move.card._code])
        self.board, self.left = laid(self.board, self.left, slot, cards)
        self.moves.append(move)
