"""Moves as people type them: `meld 7 7 2`, with suits only when they matter."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, islice, product

from queens._engine.board import DRAW, PLAY, Phase
from queens._engine.drawing import no_pair_fault
from queens._engine.mover import Lay, placing
from queens._engine.planning import plan_lay
from queens._engine.turn import Turn
from queens._model.cards import CARDS, Card, Rank, set_named, spell, to_rank_or_card
from queens._model.codes import decode, encode, without
from queens._model.errors import ParseError, QueensError
from queens._model.moves import (
    VERBS,
    Deal,
    Discard,
    Draw,
    LayOff,
    Meld,
    Move,
    TakePile,
    TakeTop,
    move_words,
    not_a_move,
)
from queens._model.refusals import Fault, IllegalMoveError, Reason

Moves = tuple[Move, ...]

# A user's rule may care about suits that the values do not, so this many choices are tried.
_MOST_CHOICES = 24


class RankNotHeldError(IllegalMoveError, ParseError):
    """A refusal like any other, and also a line that spells no move: programs catch either."""


def reading_of(text: str) -> Callable[[Turn], Moves]:
    """What a line asks for, to be worked out on a hand."""
    match _spelt_out(move_words(text)):
        case ["draw"]:
            return lambda _: (Draw(),)
        case ["take"]:
            return lambda _: (TakeTop(),)
        case ["deal"]:
            return lambda _: (Deal(),)
        case ["pile"]:
            return _only_way_to_the_pile
        case ["pile", *cards]:
            return _picking(DRAW, cards, lambda _, pair: (TakePile(pair),))
        case ["discard", card]:
            return _picking(PLAY, [card], lambda _, one: (Discard(*one),))
        case ["discard", *_]:
            raise ParseError(f"Name one card to discard, as in: {VERBS['discard'].loose}")
        case ["meld" | "layoff", *cards, "on", rank]:
            onto = set_named(rank)
            return _picking(PLAY, cards, lambda turn, some: plan_lay(turn, encode(some), onto))
        case ["layoff", card] if isinstance(to_rank_or_card(card), Card):
            return _picking(PLAY, [card], _lay_as_written)
        case ["meld" | "layoff", *cards]:
            return _picking(PLAY, cards, _lay)
    raise not_a_move(text, (verb.loose for verb in VERBS.values()))


def _spelt_out(words: list[str]) -> list[str]:
    for name, verb in VERBS.items():
        for alias in map(str.split, verb.aliases):
            if words[: len(alias)] == alias:
                return [name, *words[len(alias) :]]
    return words


def _in_phase(phase: Phase, read: Callable[[Turn], Moves]) -> Callable[[Turn], Moves]:
    """Which cards were meant is beside the point if it is not the time to play any."""

    def checked(turn: Turn) -> Moves:
        try:
            return read(turn)
        except QueensError:
            if turn.board.phase is phase:
                raise
            raise turn.phase_fault(phase).error(None) from None

    return checked


def _picking(
    phase: Phase, words: list[str], play: Callable[[Turn, list[Card]], Moves]
) -> Callable[[Turn], Moves]:
    named = list(map(to_rank_or_card, words))

    def read(turn: Turn) -> Moves:
        choices = list(islice(_choices(turn, named), _MOST_CHOICES))
        for cards in choices if choices[1:] else ():
            with suppress(IllegalMoveError):
                if not turn.fault((moves := play(turn, cards))[0]):
                    return moves
        return play(turn, choices[0])

    return _in_phase(phase, read)


def _choices(turn: Turn, named: list[Card | Rank]) -> Iterator[list[Card]]:
    """The cards that may be meant by words that each name a card or just a rank."""
    cards = [item for item in named if isinstance(item, Card)]
    left = decode(without(turn.hand, encode(cards)))
    ways = []
    for rank, wanted in Counter(item for item in named if isinstance(item, Rank)).items():
        held = [card for card in left if card.rank is rank]
        if len(held) < wanted:
            every = tuple(card for card in CARDS if card.rank is rank)
            fault = Fault(Reason.NOT_IN_HAND, cards=every, some_held=bool(held), rank=rank)
            raise fault.error(None, RankNotHeldError)
        if len(held) > wanted and len(set(map(turn.rulebook.variant.value, held))) > 1:
            raise ParseError(f"Name the suits, as these are not worth the same: {spell(held)}.")
        ways.append(dict.fromkeys(islice(combinations(held, wanted), 10 * _MOST_CHOICES)))
    for picks in product(*ways):
        yield cards + [card for pick in picks for card in pick]


def _planned(turn: Turn, cards: list[Card]) -> tuple[Lay, ...]:
    try:
        return plan_lay(turn, encode(cards), None)
    except IllegalMoveError as error:
        if error.reason is not Reason.TOO_FEW_CARDS or len(cards) not in (1, 3):
            raise
        # These cards are one move, whose own refusal says more.
        move = Meld(cards) if len(cards) == 3 else LayOff(cards[0])
        raise (fault.error(move) if (fault := turn.fault(move)) else error) from None


def _lay_as_written(turn: Turn, cards: list[Card]) -> Moves:
    """A legal move's text means that move, so "layoff 2C" is for the wild set if there is one."""
    return _lay(turn, cards) if turn.fault(move := LayOff(cards[0])) else (move,)


def _lay(turn: Turn, cards: list[Card]) -> Moves:
    """A spare wild joins the one set that the other cards go to. Otherwise its set is asked for."""
    moves, is_wild = _planned(turn, cards), turn.rulebook.variant.is_wild
    spare = [isinstance(move, LayOff) and is_wild(move.card) for move in moves]
    slots = [placing(turn.board, move)[0] for move in moves]
    if all(spare) or len(set(slots)) > 1:
        for move, is_spare in zip(moves, spare, strict=True):
            _, card = placing(turn.board, move)
            places = [lay for lay in turn.lays(card) if isinstance(lay, LayOff)] if is_spare else []
            if len(places) > 1:
                ranks = ", ".join(str(place.onto or place.card.rank) for place in places)
                alone = "" if all(spare) else "Lay the other cards first. "
                raise ParseError(f"{alone}Say which set ({ranks}), as in: {places[-1]}")
            turn = turn.after(move)
    return moves


def _only_way_to_the_pile(turn: Turn) -> Moves:
    if turn.board.phase is not DRAW:
        raise turn.phase_fault(DRAW).error(None)
    value = turn.rulebook.variant.value
    ways = [move for move in turn.legal_moves() if isinstance(move, TakePile)]
    kinds = {tuple((card.rank, value(card)) for card in way.cards): way for way in ways[::-1]}
    if len(kinds) > 1 and TakePile() not in ways:  # Whose text is just "pile".
        raise ParseError(
            f"Say which cards: {', or '.join(str(way) for way in ways if way in kinds.values())}."
        )
    if ways:
        return (ways[0],)
    # If the hand has a pair that matches, whatever stops that is the reason.
    no_cards = [()] if turn.rulebook.variant.pile_by_lay_off else []
    for move in map(TakePile, [*no_cards, *combinations(decode(turn.hand), 2)]):
        if (fault := turn.fault(move)) and fault.reason is not Reason.PILE_NEEDS_PAIR:
            raise fault.error(move)
    raise no_pair_fault(turn).error(None)
