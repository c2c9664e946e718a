"""Why a move is refused: the reasons, and the sentence that a player reads for each."""

from collections.abc import Mapping
from enum import auto
from types import MappingProxyType
from typing import Any

from queens._model.cards import Card, Rank, cards_text, plural
from queens._model.errors import QueensError, WordEnum
from queens._model.text import counted, join_words


class Reason(WordEnum):
    """Why a move is refused, for code to branch on or translate. Later releases may add reasons.

    The details named here are the keys of `IllegalMoveError.details`.
    """

    NOT_A_MOVE = auto()
    """The value is not one of the eight kinds of move. Details: ``given``, as text."""
    NOT_YOUR_TURN = auto()
    """Another seat is to move. Details: ``given``, which is None unless the value given was not a
    seat at all, and then is that value as text."""
    GAME_OVER = auto()
    """The match has ended."""
    ROUND_OVER = auto()
    """The round has been scored, and only a deal can follow."""
    ROUND_NOT_OVER = auto()
    """A deal was asked for during a round."""
    MUST_DRAW_FIRST = auto()
    """A lay or a discard came before the draw."""
    ALREADY_DREW = auto()
    """A turn has only one draw."""
    NOT_IN_HAND = auto()
    """The hand does not hold the cards. Details: the ``cards`` that it lacks, and ``some_held`` if
    it holds too few of one. If a typed line named just a rank, there is also that ``rank``, and
    ``cards`` is the rank in every suit."""
    FIRST_TURN_FROM_STOCK = auto()
    """A seat's first draw of the round must come from the stock."""
    TAKE_TOP_NOT_ALLOWED = auto()
    """This variant never gives the top of the pile alone."""
    NOT_LONE_CARD = auto()
    """The top of the pile may be taken only when it is the pile's only card."""
    NOT_WILD_UPCARD = auto()
    """The top of the pile may be taken only when it is a wild upcard."""
    TAKE_PILE_NOT_ALLOWED = auto()
    """This variant never gives the whole pile."""
    PILE_NEEDS_OPENING = auto()
    """The side must open before it takes the pile."""
    PILE_NEEDS_PAIR = auto()
    """The two cards do not match the top of the pile. Details: the top ``card``, and the ``pair``
    that is needed: ``natural_pair``, ``pair_or_wild`` or ``one_and_wild`` of its rank,
    ``two_wilds``, ``any_pair`` or ``none``. ``or_set`` is there, and True, if a set of that rank
    would do instead; so is ``frozen``, if a rule bars some other way."""
    MIXED_RANKS = auto()
    """The naturals are not all of one rank."""
    SET_EXISTS = auto()
    """The side already has that set. Cards join it only as lay-offs."""
    WILD_SETS_NOT_ALLOWED = auto()
    """This variant has no sets of wilds only. Details: the ``card`` on top of a pile that
    therefore cannot be taken, or None for a meld."""
    TOO_FEW_NATURALS = auto()
    """A new set needs more naturals. Details: the ``limit``."""
    TOO_MANY_WILDS = auto()
    """The set would hold more wilds than the variant allows. Details: the ``limit``."""
    OPENING_MUST_BE_NATURAL = auto()
    """A side's first set may not mix naturals and wilds."""
    NO_SUCH_SET = auto()
    """The side has no set to lay that card on. Details: the ``card``, the set's ``rank`` (None for
    the wild set), and ``fits_elsewhere`` if another set would take it. If the side has only a
    closed set of that rank, there is also ``closed``, which is True."""
    NOT_WILD = auto()
    """Only a wild can go on the set of another rank. Details: the ``card``, and the set's
    ``rank``."""
    JOKER_NEEDS_OPENING = auto()
    """The side must open before it lays a single joker."""
    LONE_JOKER = auto()
    """A lone joker takes no wild."""
    TOO_FEW_CARDS = auto()
    """A selection is too small to be laid. Details: the ``count`` of its cards that were left to
    lay, and the ``rank`` that has too few, or None. ``closed`` is there, and True, if a set of
    that rank is closed, or would be by the other cards."""
    MUST_LAY_SET = auto()
    """Three naturals of one rank must go down before the discard. Details: their ``rank``."""
    CANNOT_DISCARD_TAKEN = auto()
    """The card just taken may not go straight back. Details: the ``card``."""
    NOT_YOUR_MOVE = auto()
    """Another seat made the move that was to be undone."""
    PILE_STOPPED = auto()
    """A wild is on top of the pile and no set may hold one, so the pile cannot be taken. Details:
    that ``card``."""
    PILE_NEEDS_NEW_SET = auto()
    """The pile can be taken only to start a set, and the side has that set."""
    MUST_KEEP_DISCARD = auto()
    """The move would leave no card to discard."""
    OPENING_OUT_OF_REACH = auto()
    """After the move, the side could not lay all that an opening needs. Details: the ``points`` and
    ``sets`` that it needs, the ``best_points`` and ``best_sets`` that it could have, and
    ``by_move`` if those are this move's best and not the hand's."""
    OPENING_UNFINISHED = auto()
    """The side has begun to open, and must lay more before the discard. Details: the ``points`` and
    ``sets`` that it still lacks."""
    HOUSE_RULE = auto()
    """One of the variant's `rules` refuses the move, in its own words. Details: the name of the
    ``rule``, and its ``sentence``. If the rule allows the move itself but refuses every way to end
    the turn after it, ``ahead`` is True. ``gave_up`` is True too if the search for such a way
    reached its limit. If the side lacks books, ``missing`` names them in English."""
    CANNOT_PASS = auto()
    """A seat may pass only when it has no other move."""
    PILE_EMPTY = auto()
    """There is nothing to take, as the last seat emptied the pile and then passed."""
    ASIDE_CARD_ON_TOP = auto()
    """Nothing is taken from a pile with one of `aside_cards` on top. Details: that ``card``."""
    SET_TOO_LONG = auto()
    """The move would take a set past the size at which it is closed. Details: that ``limit``."""


# The type of each detail, whichever reason it belongs to.
DETAILS: dict[str, Any] = {
    "card": Card | None,
    "cards": tuple[Card, ...],
    "rank": Rank | None,
    "given": str | None,
    **dict.fromkeys(["pair", "rule", "sentence", "missing"], str),
    **dict.fromkeys(["limit", "count", "points", "sets", "best_points", "best_sets"], int),
    **dict.fromkeys(["some_held", "or_set", "frozen", "fits_elsewhere", "by_move"], bool),
    **dict.fromkeys(["ahead", "gave_up", "closed"], bool),
}


class IllegalMoveError(QueensError):
    """The rules refuse a move. The message is a sentence to show to the player.

    Attributes:
        reason: The rule that the move breaks.
        move: What was refused; None if it was not a single move, but a selection of cards, a
            typed line or an undo.
    """

    __module__ = "queens"

    def __init__(
        self, message: str, reason: Reason, move: object, details: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.move: Any = move
        self._details = dict(details or {})

    @property
    def details(self) -> Mapping[str, Any]:
        """The facts in the message, for wording it differently. Each `Reason` lists its own."""
        return MappingProxyType(self._details)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.reason, self.move), self.__dict__


class Fault:
    """Why a move is illegal: a `Reason` and its details. `error` turns it into the exception.

    The engine returns faults, and does not raise, as it often needs only to know if there is one.
    """

    __slots__ = ("details", "reason")

    def __init__(self, reason: Reason, **details: object) -> None:
        self.reason = reason
        self.details = details

    def error(self, move: object) -> IllegalMoveError:
        message = _sentence(self.reason, self.details)
        return IllegalMoveError(message, self.reason, move, self.details)


def _sentence(reason: Reason, details: dict[str, Any]) -> str:
    """The player's sentence: a special case here, or else the template in `_SENTENCES`."""
    match reason, details:
        case Reason.NOT_YOUR_TURN, {"given": str(given)}:
            return f"{given} is not a seat. Seats are whole numbers."
        case Reason.NOT_IN_HAND, {"rank": rank, "some_held": some_held}:
            return f"You do not hold {'enough' if some_held else 'any'} {plural(rank)}."
        case Reason.NOT_IN_HAND, {"cards": cards, "some_held": some_held}:
            return f"You do not hold {'enough of ' if some_held else ''}{cards_text(cards)}."
        case Reason.PILE_NEEDS_PAIR, _:
            return _needs_pair(**details)
        case Reason.WILD_SETS_NOT_ALLOWED, {"card": top} if top:
            return f"The pile cannot be taken with {top} on top: wilds make no set in this game."
        case Reason.TOO_MANY_WILDS, {"limit": 0}:
            return "In this game the set of a rank cannot hold a wild."
        case Reason.TOO_MANY_WILDS, {"limit": 1}:
            return "A set can hold at most one wild."
        case Reason.NO_SUCH_SET, {"rank": rank, "closed": True}:
            name = f"set of {plural(rank)}" if rank else "wild set"
            return f"Your side's {name} is closed. It takes three cards to start another."
        case Reason.NO_SUCH_SET, {"card": card, "rank": None, "fits_elsewhere": True}:
            return f"Your side has no wild set: choose the set that {card} should go on."
        case Reason.NO_SUCH_SET, {"card": card, "rank": None}:
            return f"Your side has no set for {card} to go on."
        case Reason.TOO_FEW_CARDS, {"count": 0}:
            return "Choose the cards to lay."
        case Reason.TOO_FEW_CARDS, {"rank": rank, "closed": True}:
            return f"Once a set of {plural(rank)} is closed, it takes three cards to start another."
        case Reason.HOUSE_RULE, _:
            return _house_rule(**details)
        case Reason.OPENING_OUT_OF_REACH, _:
            return _out_of_reach(**details)
        case Reason.OPENING_UNFINISHED, {"points": points, "sets": sets}:
            amounts = {"more set": sets, "more point": points}
            lacking = [counted(number, thing) for thing, number in amounts.items() if number]
            return f"Lay {join_words(lacking)} before you discard."
    rank = details.get("rank")
    return _SENTENCES[reason].format(**details, ranks=rank and plural(rank))


def _needs_pair(card: Card, pair: str, or_set: bool = False, frozen: bool = False) -> str:
    ranks = plural(card.rank)
    ways = [f"a set of {ranks} on the table"] if or_set else []
    if pair != "none":
        ways.append(_PAIRS[pair].format(f"natural {ranks}" if frozen else ranks))
    start = "The pile is frozen. To take it" if frozen else "To take the pile"
    return f"{start} with {card} on top you need {', or '.join(ways)}."


def _house_rule(
    rule: str, sentence: str, ahead: bool = False, gave_up: bool = False, missing: str = ""
) -> str:
    if missing:
        sentence += f" It would still lack {missing}."
    if gave_up:
        return f"The search gave up before it found a way to end your turn after that. {sentence}"
    return f"After that you could not end your turn. {sentence}" if ahead else sentence


def _out_of_reach(points: int, sets: int, best_points: int, best_sets: int, by_move: bool) -> str:
    needs, best = counted(points, "point"), best_points
    if best_sets < sets:
        needs, best = counted(sets, "set"), best_sets
    elif sets > 1:
        needs += f" in {sets} sets"
    reach = "after this move it could have" if by_move else "this hand can lay"
    return f"Your side needs {needs} to open, and {reach} {best:,} at most."


_PAIRS = {
    "natural_pair": "two {}",
    "pair_or_wild": "two {}, or one and a wild",
    "one_and_wild": "one of the {} and a wild",
    "two_wilds": "two wilds",
    "any_pair": "two natural cards of one rank",
}
_SENTENCES = {
    Reason.NOT_A_MOVE: "{given} is not a move. Pass one at a time: Draw(), or parse_move(text).",
    Reason.NOT_YOUR_TURN: "It is not your turn.",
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
    Reason.PILE_NEEDS_OPENING: "Your side must open before it can take the pile.",
    Reason.MIXED_RANKS: "The natural cards of a set must all be of one rank.",
    Reason.SET_EXISTS: "Your side already has that set, so it cannot start another.",
    Reason.WILD_SETS_NOT_ALLOWED: "In this game wilds cannot make a set of their own.",
    Reason.OPENING_MUST_BE_NATURAL: "Your side's first set cannot mix natural cards and wilds.",
    Reason.JOKER_NEEDS_OPENING: "Your side must lay a set before it can lay a single joker.",
    Reason.LONE_JOKER: "A wild cannot be laid on a lone joker.",
    Reason.TOO_FEW_CARDS: "A new set of {ranks} needs three cards.",
    Reason.NOT_YOUR_MOVE: "You can take back only a move of your own.",
    Reason.PILE_STOPPED: "The pile cannot be taken with {card} on top: no set has room for a wild.",
    Reason.PILE_NEEDS_NEW_SET: (
        "The pile can be taken only to start a set, and your side already has that one."
    ),
    Reason.MUST_KEEP_DISCARD: "You must keep a card to discard: that is the only way to go out.",
    Reason.CANNOT_PASS: "You may pass only when you have no other move.",
    Reason.ASIDE_CARD_ON_TOP: "Nothing can be taken from the pile while {card} is on top.",
    Reason.SET_TOO_LONG: "The cards would not fit, as a set is closed at {limit} cards.",
    Reason.PILE_EMPTY: "The pile is empty, so there is nothing to take.",
    Reason.TOO_FEW_NATURALS: "A new set needs at least {limit} natural cards.",
    Reason.TOO_MANY_WILDS: "A set can hold at most {limit} wilds.",
    Reason.NO_SUCH_SET: "Your side has no set of {ranks}.",
    Reason.NOT_WILD: "{card} is not wild, so it cannot go on {ranks}.",
    Reason.MUST_LAY_SET: "You cannot discard while you hold three {ranks}: lay at least one first.",
    Reason.CANNOT_DISCARD_TAKEN: "You have just taken {card}, so you cannot discard it.",
}
