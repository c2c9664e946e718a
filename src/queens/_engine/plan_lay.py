"""Planning the moves that lay a whole selection of cards, for `PlayerView.plan_lay`."""

from collections.abc import Collection, Sequence
from functools import cached_property, reduce
from itertools import product

from queens._engine.board import PLAY, Position
from queens._engine.house_rules import HouseTurn
from queens._engine.rulebook import JOKERS, SLOTS, WILD_SET, rank_of
from queens._engine.sampling import sample_for_rules
from queens._engine.scoring import ending_of, rule_points, set_points, sets_value
from queens._engine.search import RETRIES_BUDGET, Search
from queens._engine.tableau import closed_sets, no_such_set, set_fault, shapes_of
from queens._engine.turn import HypotheticalTurn, Turn, TurnBeforeForcedSets
from queens._model.cards import CARDS, Rank
from queens._model.codes import JOKER, decode, rank_groups, sort_cards, without
from queens._model.moves import Lay, LayOff, Meld, Move
from queens._model.refusals import Fault, IllegalMoveError, Reason


def plan_lay(turn: Turn, cards: bytes, onto: Rank | None) -> tuple[Lay, ...]:
    """Legal moves that lay these cards, all on the set of one rank if that is given."""
    rulebook, cards = turn.rulebook, sort_cards(cards)
    if fault := turn.phase_fault(PLAY):
        raise fault.error(None)
    if not cards:
        raise Fault(Reason.TOO_FEW_CARDS, count=0, rank=None).error(None)
    if fault := turn.not_in_hand_fault(cards):
        raise fault.error(None)
    if onto:
        slot = WILD_SET if onto in rulebook.variant.wild_ranks else onto._place
        if strays := rulebook.naturals_in(cards).translate(None, rulebook.cards_of[slot]):
            stray = CARDS[strays[0]]
            raise Fault(Reason.NOT_WILD, card=stray, rank=onto).error(LayOff(stray, onto))
        return _plan_within(turn, cards, [slot])
    if not (spoilt := _spoilt_by_a_stray(turn, cards)):
        return _plan_within(turn, cards, SLOTS)
    try:
        return _plan_within(turn, cards, [slot for slot in SLOTS if slot not in spoilt])
    except IllegalMoveError:
        moves = find_lays(turn, cards)
        if moves and not reduce(type(turn).after, moves, turn).duties().can_stay_in():
            return moves  # Going out is worth a spoilt book.
        raise


def _spoilt_by_a_stray(turn: Turn, cards: bytes) -> list[int]:
    """The sets, other than those of the naturals selected, that a wild would cost points."""
    rulebook = turn.rulebook
    naturals, wilds = rulebook.naturals_in(cards), rulebook.wilds_in(cards)
    if not (naturals and wilds and SetBonuses.can_change(turn)):
        return []
    own = naturals.translate(rulebook.to_slots)
    others = [slot for slot in SLOTS if turn.tableau.sets[slot] and slot not in own]
    loss = SetBonuses(turn).lost_by
    return [slot for slot in others if loss(LayOff(CARDS[wilds[0]], rank_of(slot)))]


def _plan_within(turn: Turn, cards: bytes, slots: Collection[int]) -> tuple[Lay, ...]:
    """Try the few ways to lay the cards that can differ in outcome, the most obvious first.

    Naturals have no choice of set, and a set is best started with as few wilds as possible. That
    leaves two questions: whether to start the wild set, and whether jokers go down singly.
    If none of those ways is legal, the solver finds any other.
    """
    naturals = turn.rulebook.naturals_in(cards)
    wild_set_choices = [False]
    if len(cards) - len(naturals) >= 3 and WILD_SET in slots:
        wild_set_choices = [False, True] if naturals else [True, False]
    joker_choices = [True, False] if JOKER in naturals else [True]
    errors = []
    for start_wild_set, meld_jokers in product(wild_set_choices, joker_choices):
        try:
            return _Attempt(turn, cards).run(slots, start_wild_set, meld_jokers)
        except IllegalMoveError as error:
            errors.append(error)
    if moves := find_lays(turn, cards, slots):
        return moves
    # Prefer any other error to "too few cards", which an unsuitable attempt also runs into.
    raise min(errors, key=lambda error: error.reason is Reason.TOO_FEW_CARDS)


def find_lays(turn: Turn, cards: bytes, slots: Collection[int] = SLOTS) -> tuple[Lay, ...]:
    """Legal moves that lay these cards in these slots, or none."""
    solved = turn.duties().plan(cards, slots)
    if solved is None:
        return ()
    moves = _legal_start(turn, solved, cards)
    if not moves and isinstance(turn, HouseTurn):
        # A rule's `refuse` or `refuse_out` bars that way.
        search = Search(turn.rulebook.refuse_rules, turn.view_of, by_order=False)
        start = TurnBeforeForcedSets(turn.board, turn.hand, turn.hand_sizes, turn.stock_size)
        moves = _legal_start(turn, search.finish(start, RETRIES_BUDGET, cards, slots) or (), cards)
    return moves


def _legal_start(turn: Turn, line: Sequence[Move], cards: bytes) -> tuple[Lay, ...]:
    """The first moves of a line, which lay these cards. Empty if one of them is refused."""
    moves: list[Lay] = []
    for move in line:
        if not (cards and isinstance(move, Lay)):
            break
        if turn.fault(move):
            return ()
        moves.append(move)
        cards = without(cards, turn.board.placement(move)[1])
        turn = turn.after(move)
    return tuple(moves)


class SetBonuses:
    """What the mover's side would earn for its sets beyond their cards' values, as it lays more.

    That is the multiplier for a full set, and the points from house rules if the round ended now.
    """

    def __init__(self, turn: Turn) -> None:
        self._start = turn

    @staticmethod
    def can_change(turn: Turn) -> bool:
        rulebook = turn.rulebook
        has_bonuses = rulebook.rules_give_points or rulebook.variant.full_set_multiplier > 1
        return has_bonuses and not isinstance(turn, HypotheticalTurn)

    def at(self, turn: Turn) -> int:
        """The bonuses at the first turn, or at one that lays from it lead to."""
        rulebook, sets = turn.rulebook, turn.tableau.sets
        points = 0
        if rulebook.variant.full_set_multiplier > 1:
            points = sets_value(rulebook, sets, went_out=False) - rulebook.value(b"".join(sets))
        if rulebook.score_set_rules:
            points += sum([set_points(rulebook, shape) for shape in shapes_of(rulebook, sets)])
        if rulebook.score_rules:
            went_out = turn.board.to_move if turn.is_out else None
            ending = ending_of(self._sample.after_move(turn.board, turn.hand), went_out, None)
            points += rule_points(turn.board.round, ending, turn.side)
        return points

    def lost_by(self, move: Lay) -> int:
        """The bonuses that a lay from the first turn would cost; 0 if it costs none."""
        return max(0, self.at(self._start) - self.at(self._start.after(move)))

    @cached_property
    def _sample(self) -> Position:
        return sample_for_rules(self._start)


class _Attempt:
    """Lays the selection one way, move by move."""

    def __init__(self, turn: Turn, cards: bytes) -> None:
        self.turn = turn
        self.left = cards
        self.moves: list[Lay] = []

    def run(
        self, allowed: Collection[int], start_wild_set: bool, meld_jokers: bool
    ) -> tuple[Lay, ...]:
        rulebook, sets = self.turn.rulebook, self.turn.tableau.sets
        # The largest group goes first, because it may have to open for the others.
        groups = sorted(rank_groups(rulebook.naturals_in(self.left), 1), key=len, reverse=True)
        slots = [rulebook.slot_of[group[0]] for group in groups]
        if start_wild_set:
            self.meld(b"")
        for slot, group in zip(slots, groups, strict=True):
            one_by_one = slot == JOKERS and (sets[slot] or rulebook.lays_single_jokers)
            if len(sets[slot]) < 3 and (meld_jokers or not one_by_one):
                self.meld(group[:3])
        while naturals := rulebook.naturals_in(self.left):
            slot = rulebook.slot_of[naturals[0]]
            if self.turn.tableau.sets[slot] or (slot == JOKERS and rulebook.lays_single_jokers):
                self.play(LayOff(CARDS[naturals[0]]))
            else:  # Its set has just been closed.
                self.meld(rank_groups(naturals, 1)[0][:3])
        if start_wild_set:
            slots = [WILD_SET]
        elif len(allowed) == 1:
            slots = [*allowed]
        else:
            wild_set_first = (WILD_SET, *range(WILD_SET))
            slots += [slot for slot in wild_set_first if sets[slot] and slot in allowed]
        for wild in self.left:
            self.lay_wild(wild, slots)
        return tuple(self.moves)

    def meld(self, naturals: bytes) -> None:
        rulebook = self.turn.rulebook
        cards = (naturals + rulebook.wilds_in(self.left))[:3]
        if len(cards) < 3:
            slot, rank = rulebook.slot_of[cards[0]], CARDS[cards[0]].rank
            too_few = Fault(Reason.TOO_FEW_CARDS, count=len(self.left), rank=rank)
            if closed_sets(self.turn.tableau.sets, slot):
                too_few.details["closed"] = True
            # More cards are no use for a rank that is never laid.
            never_laid = self.turn.terms.fault_of_rank(rank)
            if naturals and not self.turn.tableau.accepts.rooms[slot].meld_wilds:
                never_laid = set_fault(rulebook, slot, 3, 0)
            raise (never_laid or too_few).error(None)
        self.play(Meld(decode(cards)))

    def lay_wild(self, wild: int, slots: list[int]) -> None:
        if not slots:
            fault = no_such_set(self.turn.tableau.sets, wild, WILD_SET, fits_elsewhere=False)
            raise fault.error(None)
        moves = [LayOff(CARDS[wild], rank_of(slot)) for slot in slots]
        legal = [move for move in moves if not self.turn.fault(move)] or moves[:1]
        if len(legal) > 1 and SetBonuses.can_change(self.turn):
            legal.sort(key=SetBonuses(self.turn).lost_by)
        self.play(legal[0])

    def play(self, move: Lay) -> None:
        if fault := self.turn.fault(move):
            raise fault.error(move)
        _, cards = self.turn.board.placement(move)
        self.turn = self.turn.after(move)
        self.left = without(self.left, cards)
        self.moves.append(move)
