"""Dealing at random the cards that one seat has not seen, for `PlayerView.sample`."""

from collections.abc import Iterable

from queens._engine import solver
from queens._engine.board import PLAY, Board, Hands, Mover, Position
from queens._engine.duties import duties_of
from queens._engine.effects import could_hold_after_draw
from queens._engine.outcomes import UNLIMITED
from queens._model.chance import derived_seed, shuffled
from queens._model.codes import JOKER, SINGLE, replace_at, sort_cards, without

# How many random hands are tried for one that can finish the turn, before it is chosen.
_ATTEMPTS = 100


def sample(
    board: Board, seat: int | None, hand: bytes, hand_sizes: tuple[int, ...], seed: int
) -> Position:
    rulebook, mover = board.round.rulebook, board.to_move
    seen = board.known if seat is None else replace_at(board.known, seat, hand)
    unseen = _unseen(rulebook.deck, board.face_up() + b"".join(seen))
    aside, unseen = rulebook.aside_in(unseen), rulebook.without_aside(unseen)
    if board.phase is PLAY and seat != mover:
        held = sample_movers_cards(board, seen[mover], hand_sizes[mover], unseen, seed)
        seen = replace_at(seen, mover, sort_cards(seen[mover] + held))
        unseen = without(unseen, held)
    hands, rest = fill_hands(seen, hand_sizes, shuffled(unseen, seed, "sample/shuffle"))
    if aside:  # No hand holds one, but a foot or the stock may.
        rest = shuffled(rest + aside, seed, "sample/aside")
    feet, stock = fill_hands((b"",) * len(hands), board.foot_sizes, rest)
    return Position(board, hands, feet, stock, derived_seed(seed, "sample/seed"))


def sample_for_rules(mover: Mover) -> Position:
    """A position to score by house rules. They see every hand, so the hidden ones are made up."""
    return sample(mover.board, mover.board.to_move, mover.hand, mover.hand_sizes, seed=0)


def fill_hands(hands: Hands, sizes: Iterable[int], stock: bytes) -> tuple[Hands, bytes]:
    """The hands once each has drawn up to its size, and the stock that is left."""
    full = []
    for cards, size in zip(hands, sizes, strict=True):
        if lacking := size - len(cards):
            cards, stock = sort_cards(cards + stock[:lacking]), stock[lacking:]
        full.append(cards)
    return tuple(full), stock


def sample_movers_cards(board: Board, known: bytes, size: int, unseen: bytes, seed: int) -> bytes:
    """Pick the hidden cards of the mover, once it has drawn. Empty if any cards at all would do."""
    rulebook, count = board.round.rulebook, size - len(known)
    if rulebook.banks_jokers:
        if not could_hold_after_draw(board, SINGLE[JOKER] * size):
            unseen = unseen.replace(SINGLE[JOKER], b"")
        return shuffled(unseen, seed, "sample/mover")[:count]
    if not board.round.has_restrictions:
        return b""
    if duties_of(board, sort_cards(known + unseen[:count])).may_end_turn():
        return b""
    # It has more to lay, so it holds what it needs for that.
    for attempt in range(_ATTEMPTS):
        held = shuffled(unseen, seed, f"sample/opening/{attempt}")[:count]
        if duties_of(board, sort_cards(known + held)).can_finish():
            return held
    # An arranged or saved turn may be one that a rule would not let it finish.
    picked = _needed_cards(board, known, count, unseen)
    picked = picked or _needed_cards(board.without_rules(), known, count, unseen)
    return (picked + shuffled(without(unseen, picked), seed, "sample/mover"))[:count]


def _needed_cards(board: Board, known: bytes, count: int, unseen: bytes) -> bytes:
    """Up to `count` unseen cards that let the mover finish its turn. Empty if there are none."""
    rulebook, terms = board.round.rulebook, duties_of(board, known).terms
    unseen = unseen.translate(None, terms.never_laid)
    wilds = rulebook.highest_first(rulebook.wilds_in(unseen))[:count]
    for wild_count in reversed(range(len(wilds) + 1)):
        hand, hidden = sort_cards(known + wilds[:wild_count]), count - wild_count
        for goal in duties_of(board, hand).goals():
            naturals = rulebook.naturals_in(unseen)
            if goal.most_left == UNLIMITED:
                naturals = naturals.translate(None, terms.only_to_go_out)
            goal = goal._replace(hand_size=len(hand) + hidden, hidden_count=hidden, unseen=naturals)
            if (lays := solver.best_lays(goal)) is not None:
                laid = b"".join([board.placement(lay)[1] for lay in lays])
                return wilds[:wild_count] + without(laid, hand)
    return b""


def _unseen(deck: bytes, seen: bytes) -> bytes:
    """Like `without`, but twice as fast when many cards go."""
    cards = bytearray(deck)
    for card in seen:
        cards.remove(card)
    return bytes(cards)
