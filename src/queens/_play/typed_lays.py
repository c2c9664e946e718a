"""Where the cards of a typed lay go. No wild is put where the player may not have meant it."""

from contextlib import suppress

from queens._engine.mover import Lay, placing
from queens._engine.planning import plan_lay
from queens._engine.turn import Turn
from queens._model.calling import flat
from queens._model.cards import Card, Rank
from queens._model.codes import encode
from queens._model.errors import ParseError, QueensError
from queens._model.moves import LayOff, Meld
from queens._model.refusals import Fault, IllegalMoveError, Reason

Lays = tuple[Lay, ...]


def lay_onto(rank: Rank | None, turn: Turn, groups: list[list[Card]]) -> Lays:
    return plan_lay(turn, encode(flat(groups)), rank)


def lay_as_written(turn: Turn, groups: list[list[Card]]) -> Lays:
    """A legal move's text means that move, so "layoff 2C" is for the wild set if there is one."""
    [[card]] = groups
    return _lay(turn, [card]) if turn.fault(move := LayOff(card)) else (move,)


def lay_as_grouped(turn: Turn, groups: list[list[Card]]) -> Lays:
    longest = max(map(len, groups), default=0)
    if groups[1:] and longest > 1:
        try:
            return _lay_apart(turn, groups)
        except QueensError:
            if longest >= 3:  # With no whole set among them, as in "7 7, 2", they may be one.
                raise
    moves = _lay(turn, flat(groups))
    if len(runs := _runs(turn, flat(groups))) > 1:
        with suppress(QueensError):
            return _lay_apart(turn, runs)
    return moves


def _runs(turn: Turn, cards: list[Card]) -> list[list[Card]]:
    """The cards by rank, each wild with the natural that was typed before it."""
    is_wild = turn.rulebook.variant.is_wild
    rank = next((card.rank for card in cards if not is_wild(card)), None)
    runs: dict[Rank | None, list[Card]] = {}
    for card in cards:
        rank = rank if is_wild(card) else card.rank
        runs.setdefault(rank, []).append(card)
    return list(runs.values())


def _lay_apart(turn: Turn, groups: list[list[Card]]) -> Lays:
    """Each group on a set of its own. One may have to wait until another has opened."""
    moves: list[Lay] = []
    waiting = list(groups)
    while waiting:
        errors = []
        for group in waiting:
            try:
                laid = _lay_together(turn, group)
                break
            except IllegalMoveError as error:
                errors.append(error)
        else:
            raise errors[0]
        waiting.remove(group)
        moves += laid
        for move in laid:
            turn = turn.after(move)
    return tuple(moves)


def _lay_together(turn: Turn, group: list[Card]) -> Lays:
    ranks = {card.rank for card in group if not turn.rulebook.variant.is_wild(card)}
    if len(ranks) > 1:
        return lay_as_grouped(turn, [group])
    return plan_lay(turn, encode(group), ranks.pop() if ranks else group[0].rank)


def _lay(turn: Turn, cards: list[Card]) -> Lays:
    """A spare wild joins the one set that the other cards go to. Otherwise its set is asked for."""
    moves, is_wild = _planned(turn, cards), turn.rulebook.variant.is_wild
    spare = [isinstance(move, LayOff) and is_wild(move.card) for move in moves]
    slots = [placing(turn.board, move)[0] for move in moves]
    if all(spare) or len(set(slots)) > 1:
        for move, is_spare in zip(moves, spare, strict=True):
            _, card = placing(turn.board, move)
            places = [lay for lay in turn.lays(card) if isinstance(lay, LayOff)] if is_spare else []
            if len(places) > 1:
                if all(spare) and len(cards) >= 3 and not turn.rulebook.variant.wild_sets:
                    raise Fault(Reason.WILD_SETS_NOT_ALLOWED, card=None).error(Meld(cards[:3]))
                ranks = ", ".join(str(place.onto or place.card.rank) for place in places)
                alone = "" if all(spare) else "Lay the other cards first. "
                raise ParseError(f"{alone}Say which set ({ranks}), as in: {places[-1]}")
            turn = turn.after(move)
    return moves


def _planned(turn: Turn, cards: list[Card]) -> Lays:
    try:
        return plan_lay(turn, encode(cards), None)
    except IllegalMoveError as error:
        if error.reason is not Reason.TOO_FEW_CARDS or len(cards) not in (1, 3):
            raise
        # These cards are one move, whose own refusal says more.
        move = Meld(cards) if len(cards) == 3 else LayOff(cards[0])
        raise (fault.error(move) if (fault := turn.fault(move)) else error) from None
