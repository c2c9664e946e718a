"""The invariants of a state and of a move, and the message that explains a dead end."""

from queens import Deal, Discard, GameState, InvalidStateError, Move, Pass
from queens._engine.board import Board
from queens._engine.house_rules import HouseTurn
from queens._engine.opening import cards_taken_back
from queens._engine.rulebook import SLOTS
from queens._engine.tableau import closed_sets
from queens._engine.validation import check_position
from queens._model.arguments import check_instance
from queens._model.codes import holds, sort_cards
from queens._model.text import join_words
from queens._play.internals import board_of, position_of, turn_of


def check_state(state: GameState, *, may_pass: bool = False) -> None:
    """Raise `AssertionError`, naming the invariant, unless the state is valid.

    It checks *conservation* (each card is in one place), *possible position* (sets, counters and
    scores obey the variant), *no dead end* (there is a move, and unless `may_pass` it is not
    `~queens.Pass`) and *legality* (each listed move is accepted, and is listed once).
    """
    position = position_of(check_instance("state", state, GameState))
    is_whole = sort_cards(position.cards()) == position.board.round.rulebook.deck
    require(is_whole, "conservation", "the hands, feet, stock and face-up cards are not the deck")
    try:
        check_position(position)
    except InvalidStateError as error:
        raise AssertionError(f"possible position: {error}") from None
    check_no_dead_end(state, may_pass=may_pass)
    turn = turn_of(state)
    moves = turn.legal_moves()
    require(len(set(moves)) == len(moves), "legality", "a move is listed twice")
    refused = [move for move in moves if turn.fault(move)]
    require(not refused, "legality", f"listed but refused: {refused[:3]}")


def check_transition(
    before: GameState, move: Move, after: GameState, *, may_pass: bool = False
) -> None:
    """Raise `AssertionError`, naming the invariant, unless `move` leads from `before` to `after`.

    Besides `check_state` on `after`, it checks *legality*, *turn order*, *other hands stay*,
    *nothing leaves the table*, *scores add up* and *same result* (applying the move again).
    """
    check_instance("before", before, GameState)
    check_state(after, may_pass=may_pass)
    require(move in before.legal_moves(), "legality", f"'{move}' was not legal")
    _check_turn_order(before, move, after)
    if not isinstance(move, Deal):
        _check_cards_stay(before, move, after)
    _check_scores(before, after)
    require(after == before.apply(move), "same result", f"'{move}' leads to another state")


def require(condition: object, invariant: str, detail: str) -> None:
    """Raise `AssertionError` if it is false. Unlike `assert`, it works under ``python -O``."""
    if not condition:
        raise AssertionError(f"{invariant}: {detail}")


def _check_turn_order(before: GameState, move: Move, after: GameState) -> None:
    players, board = before.variant.players, board_of(after)
    number, dealer, turn, to_move = before.round_number, before.dealer, before.turn, before.to_move
    if isinstance(move, Deal):
        number, dealer, turn, to_move = number + 1, to_move, 0, (to_move + 1) % players
    elif isinstance(move, Discard | Pass):
        turn, to_move = turn + 1, (to_move + 1) % players
    if not board.in_play:
        is_chosen = board.round.rulebook.next_dealer_rules
        to_move = after.to_move if is_chosen else (dealer + 1) % players
    expected = (number, dealer, turn, to_move)
    found = (after.round_number, after.dealer, after.turn, after.to_move)
    detail = f"round, dealer, turn and mover are {found}, not {expected}"
    require(found == expected, "turn order", detail)


def _check_cards_stay(before: GameState, move: Move, after: GameState) -> None:
    require(after.variant == before.variant, "same result", "the variant changed")
    mover, old, new = before.to_move, position_of(before), position_of(after)
    for seat in range(before.variant.players):
        had = old.hands[seat], old.feet[seat]
        if not new.board.in_play:  # The foot has joined the hand.
            had = sort_cards(b"".join(had)), b""
        is_same = had == (new.hands[seat], new.feet[seat])
        require(seat == mover or is_same, "other hands stay", f"hand or foot {seat} changed")
    is_taken_back = isinstance(move, Pass) and cards_taken_back(old.board)
    for side in range(before.variant.side_count):
        for was, now in zip(_laid_by(old.board, side), _laid_by(new.board, side), strict=True):
            if was != now:
                has_all = is_taken_back or holds(now, was)
                require(has_all, "nothing leaves the table", f"side {side} lost a card")
                is_own = side == before.variant.side_of(mover)
                require(is_own, "turn order", f"side {side}'s sets grew out of turn")


def _laid_by(board: Board, side: int) -> list[bytes]:
    """A side's cards on the table: those of each slot, open or closed, and then those aside."""
    sets = board.tableaus[side].sets
    by_slot = [b"".join([sets[slot], *closed_sets(sets, slot)]) for slot in SLOTS]
    return [*by_slot, board.aside[side]]


def _check_scores(before: GameState, after: GameState) -> None:
    scored = not board_of(after).in_play
    old, new = board_of(before).round.results, board_of(after).round.results
    require(len(new) == len(old) + scored, "scores add up", "each round is scored once, at its end")
    gains = [side.total for side in new[-1].sides] if scored else [0] * len(before.scores)
    expected = tuple(map(sum, zip(before.scores, gains, strict=False)))
    require(after.scores == expected, "scores add up", f"they are {after.scores}, not {expected}")


def check_no_dead_end(state: GameState, *, may_pass: bool) -> None:
    """Check that there is a move and, unless the seat may pass, that it is not `Pass`."""
    turn = turn_of(state)
    moves = turn.legal_moves()
    if bool(moves) == state.is_over:
        raise AssertionError("no dead end: moves must run out exactly when the match is over")
    if isinstance(turn, HouseTurn) and moves == (Pass(),) and not may_pass:
        raise AssertionError(_dead_end_message(turn))


def _dead_end_message(turn: HouseTurn) -> str:
    """Name the rules that left only `Pass`, each with the first move that it refused."""
    refusals: dict[str, str] = {}
    for move in turn.view.legal_moves():
        if (fault := turn.fault(move)) and (name := fault.details.get("rule")):
            what = f"what must follow '{move}'" if "ahead" in fault.details else f"'{move}'"
            refusals.setdefault(str(name), f'{name} refuses {what}: "{fault.details["sentence"]}"')
    # If no rule refused a move, then `refuse_set` has put the opening out of reach.
    names = [*refusals] or [rule.name for rule in turn.rulebook.refuse_set_rules]
    found = f"no dead end from {join_words(names)}: one was found, where the only move is to pass."
    return " ".join([found, *refusals.values(), _dead_end_advice(turn, names)])


def _dead_end_advice(turn: HouseTurn, names: list[str]) -> str:
    firm = [rule for rule in turn.rulebook.firm_rules if rule.name in names]
    fixes = ["Allow some move"]
    if not_looking := [rule.name for rule in firm if not rule.looks_ahead]:
        fixes.append(f"let {join_words(not_looking)} look ahead")
    if firm:
        fixes.append("set may_give_way = True in the rule that should yield")
    return (
        f"{', or '.join(fixes)}. If passing is what you intend, check with may_pass=True, "
        "or give the command --may-pass"
    )
