"""Checking that a position is possible, whether it was played, arranged or loaded.

No house rule is asked what it refuses, as a saved position must open even if that has changed.
"""

from queens._engine.board import DRAW, GAME_OVER, PLAY, Board, Hands, Position, Round
from queens._engine.drawing import can_reshuffle
from queens._engine.duties import duties_of
from queens._engine.effects import could_hold_after_draw, is_blocked
from queens._engine.opening import is_short_of_opening, still_to_lay
from queens._engine.replay import Replay
from queens._engine.rulebook import JOKERS, Rulebook
from queens._engine.scoring import ending_of, is_last_round, plain_result, winners, without_bonuses
from queens._engine.tableau import each_set, set_fault
from queens._model.arguments import require, require_number
from queens._model.cards import CARDS, cards_text, plural
from queens._model.codes import RANKS, decode, holds, sort_cards, without
from queens._model.errors import InvalidStateError
from queens._model.refusals import Reason
from queens._model.text import counted

# A programmer who arranges a position needs the option's name more than the player's sentence.
_OPTIONS_BROKEN = {
    Reason.WILD_SETS_NOT_ALLOWED: "wild_sets is off",
    Reason.TOO_FEW_NATURALS: "min_naturals is {limit}",
    Reason.TOO_MANY_WILDS: "max_wilds is {limit}",
    Reason.SET_TOO_LONG: "close_sets_at is {limit}",
}


def check_position(position: Position) -> None:
    board, hands, stock = position.board, position.hands, position.stock
    rulebook = board.round.rulebook
    if missing := spare_cards(rulebook, position.cards()):
        raise InvalidStateError(f"Cards are missing from the position: {_first_cards(missing)}.")
    _check_feet(position)
    check_aside(rulebook, board.aside)
    _check_counters(board)
    for side, tableau in enumerate(board.tableaus):
        check_sets(rulebook, side, tableau.sets)
    for seat, (hand, known) in enumerate(zip(hands, board.known, strict=True)):
        require(holds(hand, known), f"known[{seat}] has a card that is not in that seat's hand.")
    if board.taken is not None:
        require(board.phase is PLAY, "taken is set only in the play phase.")
        own = b"".join([board.known[board.to_move], *board.tableau_of(board.to_move).sets])
        require(
            board.taken in own,
            "taken must be known to be in the mover's hand, or lie among its side's sets.",
        )
    _check_openings(board, hands)
    check_history(board)
    if board.in_play:
        _check_in_play(board, hands, stock)
    else:
        _check_scored(position)


def spare_cards(rulebook: Rulebook, named: bytes) -> bytes:
    """The cards of the deck that are left once `named` are taken from it."""
    if extra := sort_cards(without(named, rulebook.deck)):
        raise InvalidStateError(
            f"There is a card too many: {named.count(extra[0])} of {CARDS[extra[0]]}, "
            f"when the deck has {rulebook.deck.count(extra[0])}."
        )
    return without(rulebook.deck, named)


def check_sets(rulebook: Rulebook, side: int, sets: tuple[bytes, ...]) -> None:
    for slot, cards in each_set(sets):
        if problem := _set_problem(rulebook, slot, cards, max(map(len, sets)) >= 3):
            raise InvalidStateError(
                f"sets[{side}]: {_first_cards(cards)} is an impossible set: {problem}."
            )


def check_aside(rulebook: Rulebook, aside: tuple[bytes, ...]) -> None:
    for side, cards in enumerate(aside):
        if others := rulebook.without_aside(cards):
            raise InvalidStateError(
                f"aside[{side}] has {CARDS[others[0]]}, which is not one of aside_cards."
            )


def _check_feet(position: Position) -> None:
    board = position.board
    limit = board.round.rulebook.variant.foot_size
    for seat, foot in enumerate(position.feet):
        require(
            len(foot) <= limit,
            f"feet[{seat}] has {counted(len(foot), 'card')}, but foot_size is {limit}.",
        )
        require(
            board.in_play or not foot,
            f"feet[{seat}] must have joined its hand, as the round is scored.",
        )


def _set_problem(rulebook: Rulebook, slot: int, cards: bytes, has_a_set: bool) -> str | None:
    if aside := rulebook.aside_in(cards):
        return f"{CARDS[aside[0]]} is one of aside_cards"
    wilds = len(rulebook.wilds_in(cards))
    if cards.translate(None, rulebook.other_naturals[slot]) != cards:
        return f"a set of {plural(RANKS[slot])} cannot hold naturals of another rank"
    if len(cards) < 3:
        if slot != JOKERS or wilds or not (rulebook.banks_jokers or rulebook.lays_single_jokers):
            return "a set needs three cards"
        return None if has_a_set or rulebook.banks_jokers else "single jokers need an opened side"
    if fault := set_fault(rulebook.options_only, slot, len(cards) - wilds, wilds):
        return _OPTIONS_BROKEN.get(fault.reason, "{sentence}").format(
            **fault.details, sentence=str(fault.error(None)).removesuffix(".")
        )
    return None


def _check_counters(board: Board) -> None:
    round = board.round
    variant = round.rulebook.variant
    unfinished = 1 if board.in_play else 0  # The turn and the round that are being played.
    require_number("to_move", board.to_move, 0, variant.players - 1)
    require_number("turn", board.turns_played, 0, variant.turn_limit - unfinished)
    require_number("reshuffled", round.reshuffled, 0, variant.reshuffles)
    check_cut(round.rulebook, round.cut)
    require(
        len(round.results) <= round.number - unfinished,
        f"rounds has more results than round_number {round.number} allows.",
    )


def check_cut(rulebook: Rulebook, cut: object) -> int | None:
    if rulebook.variant.cut_bonus:
        return require_number("cut", cut, 1, len(rulebook.deck))
    require(cut is None, "cut must be None, because with a cut_bonus of 0 nobody cuts.")
    return None


def _check_openings(board: Board, hands: Hands) -> None:
    round = board.round
    for side, (sets, needed) in enumerate(zip(board.sets(), round.openings, strict=True)):
        if not is_short_of_opening(round.rulebook, sets, needed):
            continue
        if board.phase is PLAY and side == round.rulebook.side_of[board.to_move]:
            is_possible = duties_of(board.without_rules(), hands[board.to_move]).can_finish()
        else:
            is_out = not all(hands[side :: round.rulebook.side_count])
            is_possible = is_out and is_opening_waived(round, side, sets)
        require(
            is_possible,
            f"sets[{side}] is short of its opening, and cannot complete it in this turn.",
        )


def is_opening_waived(round: Round, side: int, sets: tuple[bytes, ...]) -> bool:
    """Whether going out excuses all that these sets lack for the opening."""
    lacking = still_to_lay(round.rulebook, sets, round.openings[side])
    return round.terms[side].waives_opening and not lacking.sets


def _check_in_play(board: Board, hands: Hands, stock: bytes) -> None:
    for seat, hand in enumerate(hands):
        outcome = "ended the round" if board.is_out(seat, hand) else "brought its foot"
        require(hand, f"hands[{seat}] is empty, which would have {outcome}.")
        if aside := board.round.rulebook.aside_in(hand):
            raise InvalidStateError(
                f"hands[{seat}] holds {CARDS[aside[0]]}, which would have been laid aside."
            )
    require(not board.round.winners, "winners must be empty until the match is over.")
    if board.phase is DRAW:
        # Only a pass can leave the pile empty, and only house rules can cause a pass.
        has_house_rules = bool(board.round.rulebook.variant.rules)
        require(board.pile or has_house_rules, "pile cannot be empty when a turn starts.")
        require(
            not is_blocked(board, len(stock)),
            "stock is empty and cannot be refilled, which would have ended the round.",
        )
    else:
        require(
            could_hold_after_draw(board, hands[board.to_move]),
            f"hands[{board.to_move}] holds a joker after the draw, which would have been banked.",
        )


def _check_scored(position: Position) -> None:
    board, hands, round = position.board, position.hands, position.board.round
    last = next(reversed(round.results), None)
    ran_out = not (position.stock or can_reshuffle(board))
    out = [seat for seat, hand in enumerate(hands) if not hand]
    require(len(out) <= 1, "hands: only one seat can have gone out.")
    if ran_out and any(board.aside) and last and last.went_out is None:
        out = []  # A hand can also be emptied by laying aside cards that cannot be replaced.
    has_ended = out or ran_out or is_blocked(board, len(position.stock))
    require(has_ended, "phase: nobody is out and the round is not blocked.")
    require(board.known == hands, "known must show every hand once the round is scored.")
    require(
        round.rulebook.next_dealer_rules or board.to_move == (round.dealer + 1) % len(hands),
        "to_move must be the dealer's left once the round is scored.",
    )
    expected = plain_result(round, ending_of(position, out[0] if out else None, None))
    # The points from house rules may depend on the last move, which a position does not hold.
    require(
        last and without_bonuses(last) == expected,
        "rounds must end with the score of the cards on the table.",
    )
    _check_winners(round)
    require((board.phase is GAME_OVER) == bool(round.winners), "phase and winners disagree.")


def _check_winners(round: Round) -> None:
    rulebook, won = round.rulebook, round.winners
    if not rulebook.winners_rules:
        usual = winners(rulebook.variant, round.scores, round.number)
        require(won == usual, f"winners must be {list(usual)} with these scores.")
    sides = tuple(side for side in range(rulebook.side_count) if side in won)
    require(won == sides, "winners must be sides, in order.")
    require(
        won or not is_last_round(rulebook.variant, round.number),
        "winners cannot be empty after the last round.",
    )


def _first_cards(cards: bytes) -> str:
    return cards_text(decode(cards[:12])) + (" ..." if cards[12:] else "")


def check_history(board: Board) -> bool:
    """Check that the history matches the table, and return whether it has every move of the round.

    The history of an arranged position may leave moves out, so each check allows for gaps.
    """
    if board.history is None:
        return True
    replay = Replay(board)
    for index, played in enumerate(board.history):
        if problem := replay.add(played):
            raise InvalidStateError(f"history[{index}], '{played.move}', {problem}.")
    if problem := replay.finish():
        raise InvalidStateError(f"history {problem}.")
    return replay.is_complete
