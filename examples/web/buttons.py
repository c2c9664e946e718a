"""What each button does with the selected cards. Reasons to refuse come from the library."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from queens import (
    Card,
    Deal,
    Discard,
    Draw,
    IllegalMoveError,
    LayOff,
    Meld,
    Move,
    ParseError,
    Pass,
    Phase,
    PlayerView,
    QueensError,
    TakePile,
    TakeTop,
)

Moves = tuple[Move, ...]


def moves_for(view: PlayerView, button: str, cards: list[str]) -> Moves:
    """Return the moves that a press makes, or raise an error that says why it cannot."""
    plan = buttons(view, list(map(Card.parse, cards))).get(button)
    if plan is None:
        raise QueensError("There is no such button.")
    moves = plan()
    if moves and (refusal := view.why_not(moves[0])):
        raise refusal
    return moves


def hints(view: PlayerView, tried: Moves, cards: list[str]) -> dict[str, dict[str, object]]:
    """For each button, `why` it does not apply after the tried lays, or whether it `ends_round`."""
    staged = view.preview(*tried)
    answers: dict[str, dict[str, object]] = {}
    for button in buttons(staged, []):
        try:
            moves = tried + moves_for(staged, button, cards)
            ends_round = bool(moves) and view.preview(*moves[:-1]).after(moves[-1]).ends_round
            answers[button] = {"ends_round": ends_round}
        except QueensError as error:
            answers[button] = {"why": str(error)}
    return answers


def why_barred(view: PlayerView) -> str:
    """Why the mover can neither draw nor discard now. Empty if it can, and for any other seat."""
    if view.seat != view.to_move or view.phase not in (Phase.DRAW, Phase.PLAY):
        return ""
    moves = [Draw()] if view.phase is Phase.DRAW else map(Discard, view.hand)
    refusals = [view.why_not(move) for move in moves]
    return " ".join(dict.fromkeys(map(str, refusals))) if all(refusals) else ""


def check_wilds_selected(view: PlayerView, moves: Moves, cards: list[str]) -> None:
    """Refuse to take the pile with a wild that the player did not select."""
    match moves:
        case [TakePile(cards=pair)] if len(cards) < 2 and any(map(view.variant.is_wild, pair)):
            named = " and ".join(map(str, pair))
            raise QueensError(f"That would spend a wild. If you mean to, select {named} first.")


def buttons(view: PlayerView, cards: list[Card]) -> dict[str, Callable[[], Moves]]:
    own_sets = view.sets[view.variant.side_of(view.seat)]
    # Any wild rank stands for the wild set.
    ranks = {
        f"set{place}": one.rank or one.cards[0].rank
        for place, one in enumerate(own_sets)
        if not view.is_closed(one)
    }
    return {
        "draw": lambda: (Draw(),),
        "take": lambda: (TakeTop(),),
        "pile": lambda: take_pile(view, cards),
        "pile_click": lambda: take_top_or_pile(view, cards),
        "lay": lambda: lay(view, cards),
        **{name: partial(view.plan_lay, cards, rank) for name, rank in ranks.items()},
        "discard": lambda: discard(view, cards),
        "confirm": lambda: confirm(view),
        "deal": lambda: (Deal(),),
        "pass": lambda: (Pass(),),
    }


def take_pile(view: PlayerView, cards: list[Card]) -> Moves:
    """Take the pile with the selected cards, and lay the rest. A single card stays in the hand."""
    try:
        moves = view.parse(typed("pile", cards if len(cards) > 1 else []))
        if refusal := view.why_not(moves[0]):
            raise refusal
        return moves
    except ParseError:
        raise QueensError("Select the two cards that go with the top card.") from None
    except IllegalMoveError:
        # A typed line sets other ranks apart with commas, which a selection does not have.
        for take in view.legal_moves():
            if isinstance(take, TakePile) and Counter(take.cards) < Counter(cards):
                rest = Counter(cards) - Counter(take.cards)
                return (take, *lay(view.preview(take), list(rest.elements())))
        raise


def take_top_or_pile(view: PlayerView, cards: list[Card]) -> Moves:
    """A click on the pile itself takes its top card if it can, unless a pair is selected."""
    wants_top = len(cards) < 2 and not view.why_not(TakeTop())
    if wants_top or view.variant.take_pile == "never":
        return (TakeTop(),)
    return take_pile(view, cards)


def lay(view: PlayerView, cards: list[Card]) -> Moves:
    with suppress(ParseError):  # It asks where a wild should go.
        return view.parse(typed("lay", cards))
    if all(map(view.variant.is_wild, cards)):
        raise QueensError("Which set is the wild for? Click a set to lay it there.")
    return view.plan_lay(cards)


def typed(verb: str, cards: list[Card]) -> str:
    return " ".join([verb, *map(str, cards)])


def confirm(view: PlayerView) -> Moves:
    """It makes only the lays that were tried, and only if the turn could end after them."""
    if (why := why_barred(view)) and Pass() not in view.legal_moves():
        raise QueensError(why)
    return ()


def cards_spent(moves: Moves) -> list[str]:
    """The cards that these moves take from the hand."""
    single = [move.card for move in moves if isinstance(move, LayOff | Discard)]
    several = [card for move in moves if isinstance(move, Meld | TakePile) for card in move.cards]
    return [str(card) for card in single + several]


def discard(view: PlayerView, cards: list[Card]) -> Moves:
    if not view.hand:  # The tried lays have emptied it, so they are the whole turn.
        return ()
    if len(cards) != 1 and any(isinstance(move, Discard) for move in view.legal_moves()):
        raise QueensError("Select one card to discard.")
    # If no discard is possible, any card will do for asking why.
    return (Discard((cards or view.hand)[0]),)
