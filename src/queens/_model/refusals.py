"""The sentence that a player reads for each `Reason`."""

from typing import Any

from queens._engine.board import Board
from queens._engine.discarding import three_of_a_kind
from queens._model.arguments import as_int
from queens._model.cards import CARDS, plural, spell
from queens._model.codes import decode, encode, without
from queens._model.errors import IllegalMoveError, Reason, shown
from queens._model.moves import Discard, LayOff, Meld, TakePile
from queens._variant.options import TakePileRule

_SENTENCES = {
    Reason.GAME_OVER: "The match is over.",
    Reason.ROUND_OVER: "The round is over, and the next one must be dealt first.",
    Reason.ROUND_NOT_OVER: "The next round cannot be dealt until this one is over.",
    Reason.MUST_DRAW_FIRST: "You must draw before you lay or discard.",
    Reason.ALREADY_DREW: "You have already drawn this turn: lay cards or discard.",
    Reason.FIRST_TURN_FROM_STOCK: "On your first turn of a round you must draw from the stock.",
    Reason.TAKE_TOP_NOT_ALLOWED: "In this game the top of the pile cannot be taken alone.",
    Reason.NOT_LONE_CARD: "The top of the pile can be taken alone only if it is the only card.",
    Reason.NOT_WILD_UPCARD: (
        "The top of the pile can be taken alone only if it is a wild upcard, "
        "on the first turn of the round."
    ),
    Reason.TAKE_PILE_NOT_ALLOWED: "In this game the whole pile cannot be taken.",
    Reason.PILE_NEEDS_OPENING: "Your side must lay a set before it can take the pile.",
    Reason.MIXED_RANKS: "The natural cards of a set must all be of one rank.",
    Reason.SET_EXISTS: "Your side already has that set: lay the cards off on it.",
    Reason.WILD_SETS_NOT_ALLOWED: "In this game wilds cannot make a set of their own.",
    Reason.OPENING_MUST_BE_NATURAL: "Your side's first set cannot mix natural cards and wilds.",
    Reason.JOKER_NEEDS_OPENING: "Your side must lay a set before it can lay a single joker.",
    Reason.LONE_JOKER: "A wild cannot be laid on a lone joker.",
    Reason.TOO_FEW_CARDS: "A new set needs three cards of one rank, wilds included.",
}


def refusal(reason: Reason, board: Board, hand: bytes, move: object) -> IllegalMoveError:
    return IllegalMoveError(_sentence(reason, board, hand, move), reason, move)


def wrong_seat(seat: object, move: object) -> IllegalMoveError:
    sentence = "It is not your turn."
    if seat is not None and as_int(seat) is None:
        sentence = f"{shown(seat)} is not a seat. Seats are whole numbers."
    return IllegalMoveError(sentence, Reason.NOT_YOUR_TURN, move)


def not_held(hand: bytes, cards: bytes) -> str:
    missing = without(cards, hand)
    more = "enough of " if any(card in hand for card in missing) else ""
    return f"You do not hold {more}{spell(decode(dict.fromkeys(missing)))}."


def _sentence(reason: Reason, board: Board, hand: bytes, move: Any) -> str:
    rules = board.round.rules
    variant = rules.variant
    match reason:
        case Reason.NOT_A_MOVE:
            return f"{shown(move)} is not a move. Pass one like Draw(), or parse_move(text)."
        case Reason.NOT_IN_HAND:
            return not_held(hand, _cards_played(move))
        case Reason.PILE_NEEDS_PAIR:
            top = CARDS[board.pile[-1]]
            pair = "two wilds" if variant.is_wild(top) else f"two {plural(top.rank)}"
            if variant.take_pile is TakePileRule.PAIR_OR_WILD and not variant.is_wild(top):
                pair += ", or one and a wild"
            return f"To take the pile with {top} on top you need {pair}."
        case Reason.TOO_FEW_NATURALS:
            return f"A new set needs at least {variant.min_naturals} natural cards."
        case Reason.TOO_MANY_WILDS if not variant.max_wilds:
            return "In this game the set of a rank cannot hold a wild."
        case Reason.TOO_MANY_WILDS:
            wilds = "one wild" if variant.max_wilds == 1 else f"{variant.max_wilds} wilds"
            return f"A set can hold at most {wilds}."
        case Reason.NO_SUCH_SET if move.onto is None and variant.is_wild(move.card):
            return f"Your side has no wild set: choose the set that {move.card} should go on."
        case Reason.NO_SUCH_SET:
            return f"Your side has no set of {plural(move.onto or move.card.rank)}."
        case Reason.NOT_WILD:
            return f"{move.card} is not wild, so it cannot go on {plural(move.onto)}."
        case Reason.MUST_LAY_SET if rank := three_of_a_kind(rules, hand):
            return f"You cannot discard while you hold three {plural(rank)}: lay them first."
        case Reason.CANNOT_DISCARD_TAKEN:
            return f"You have just taken {move.card}, so you must discard another card."
    return _SENTENCES[reason]


def _cards_played(move: TakePile | Meld | LayOff | Discard) -> bytes:
    return encode(move.cards if isinstance(move, TakePile | Meld) else [move.card])
