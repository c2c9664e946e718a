"""A position with some of its parts changed, and the others fitted round them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, TypeAlias, TypedDict

import attrs

from queens._engine.board import Board, Phase, Position
from queens._engine.invariants import check_position, require
from queens._engine.rounds import rulebook_for
from queens._engine.rulebook import Rulebook
from queens._engine.table import card_sets
from queens._model.arguments import as_int, listed, one_each
from queens._model.cards import CARDS, Card, CardsLike, to_card, to_cards
from queens._model.chain import Chain
from queens._model.codes import decode, encode, without
from queens._model.errors import InvalidStateError
from queens._model.history import Played
from queens._model.sets import SetsLike
from queens._play.reading import read_hands, read_round, read_scores
from queens._play.setup import arranged
from queens._variant.variant import Variant

Keywords: TypeAlias = dict[str, Any]


class Changes(TypedDict, total=False):
    """The keywords of `GameState.replace`."""

    variant: Variant
    hands: Iterable[CardsLike | int]
    sets: SetsLike | None
    pile: CardsLike | None
    stock: CardsLike
    rest: Literal["stock", "pile"]
    to_move: int
    phase: Phase | str
    scores: Iterable[int] | None
    turn: int | None
    dealer: int | None
    cut: int | None
    reshuffled: int
    round_number: int
    known: Iterable[CardsLike] | None
    taken: Card | str | None
    seed: int | None
    history: Iterable[Played] | None


def replaced(position: Position, changes: Changes) -> Position:
    for name in changes.keys() - Changes.__optional_keys__:
        raise TypeError(f"GameState.replace() got an unexpected keyword argument {name!r}")
    old = position.board
    require(old.in_play, "A scored round cannot be changed. Start from the position before it.")
    keywords = _keywords(position) | {name: _reread(value) for name, value in changes.items()}
    match = rulebook_for(keywords["variant"])
    for name, fit in _FITTING.items():
        if name not in changes:
            keywords[name] = fit(match, keywords, old)
    try:
        new, results = arranged(**keywords), old.round.results
    except InvalidStateError as error:
        if "history" in changes or not keywords["history"]:
            raise
        keywords["history"] = ()
        arranged(**keywords)  # Raises if the history is not all that is wrong.
        raise InvalidStateError(f"{error} Give history=[] to forget the moves so far.") from None
    require(
        not results or len(results.last().sides) == match.side_count,
        "variant has another number of sides than the finished rounds.",
    )
    board = new.board._replace(round=attrs.evolve(new.board.round, results=results))
    check_position(board, new.hands, new.stock)
    return new._replace(board=board)


def _keywords(position: Position) -> Keywords:
    board, round = position.board, position.board.round
    return {
        "variant": round.match.variant,
        "hands": list(map(decode, position.hands)),
        "sets": [[one.cards for one in card_sets(sets)] for sets in board.sets()],
        "pile": decode(board.pile),
        "stock": decode(position.stock),
        "rest": "stock",
        "to_move": board.to_move,
        "phase": board.phase,
        "scores": round.scores,
        "turn": board.turns_played,
        "dealer": round.dealer,
        "reshuffled": round.reshuffled,
        "round_number": round.number,
        "seed": position.seed,
    }


def _reread(value: Any) -> Any:
    """A keyword's value is read twice, and an iterator would be empty the second time."""
    return [*map(_reread, value)] if isinstance(value, Iterator | list | tuple) else value


def _held(match: Rulebook, keywords: Keywords) -> list[bytes | int]:
    """By seat, its cards, or how many it has that are not named."""
    hands = one_each("hands", keywords["hands"], match.variant.players, "seat", InvalidStateError)
    return [encode(to_cards(hand)) if as_int(hand) is None else int(hand) for hand in hands]


def _laid(keywords: Keywords) -> bytes:
    sides = listed("sets", keywords["sets"] or (), InvalidStateError)
    sets = [one for side in sides for one in listed("sets", side, InvalidStateError)]
    return b"".join(encode(to_cards(getattr(one, "cards", one))) for one in sets)


def _taken(match: Rulebook, keywords: Keywords, old: Board) -> Card | None:
    if old.taken is None or (keywords["phase"], keywords["to_move"]) != (old.phase, old.to_move):
        return None
    hand = _held(match, keywords)[old.to_move]
    is_there = isinstance(hand, bytes) and old.taken in hand + _laid(keywords)
    return CARDS[old.taken] if is_there else None


def _known(match: Rulebook, keywords: Keywords, old: Board) -> list[tuple[Card, ...]]:
    """The cards that were known and are still held, and one that is newly said to be taken."""
    taken = b"" if keywords["taken"] is None else encode([to_card(keywords["taken"])])
    is_new = old.taken is None or old.taken not in taken
    known = []
    for seat, hand in enumerate(_held(match, keywords)):
        seen = old.known[seat] if seat < len(old.known) and isinstance(hand, bytes) else b""
        if seat == keywords["to_move"] and is_new and taken not in seen:
            seen += taken
        known.append(decode(seen if isinstance(hand, int) else _common(seen, hand)))
    return known


def _stock(match: Rulebook, keywords: Keywords, old: Board) -> tuple[Card, ...]:
    """As it was, less the cards that now lie elsewhere. Unnamed ones come from its bottom."""
    hands, pile = _held(match, keywords), keywords["pile"]
    named = [hand for hand in hands if isinstance(hand, bytes)]
    known = read_hands(match, "known", keywords["known"] or [""] * len(hands))
    named += [seen for seen, hand in zip(known, hands, strict=True) if isinstance(hand, int)]
    free = without(match.deck, b"".join([*named, _laid(keywords), encode(to_cards(pile or ()))]))
    sizes = sum(hand if isinstance(hand, int) else len(hand) for hand in hands)
    room = len(free) - (sizes - len(b"".join(named))) - (pile is None)
    return decode(_common(encode(keywords["stock"]), free)[: max(0, room)])


def _cut(match: Rulebook, keywords: Keywords, old: Board) -> int | None:
    """The old cut, if the new round has one."""
    scores = read_scores(match, keywords["scores"] or [0] * match.side_count)
    round = read_round(match, keywords["round_number"], keywords["dealer"] or 0, scores, Chain())
    return old.round.cut if round.rulebook.variant.cut_bonus else None


def _common(cards: bytes, others: bytes) -> bytes:
    """Those of `cards`, in their order, that `others` has too. Of twins the first stays."""
    return without(cards[::-1], without(cards, others))[::-1]


# What a part that is not named becomes, so as to agree with those that are, in the order needed.
_FITTING: dict[str, Callable[[Rulebook, Keywords, Board], object]] = {
    "taken": _taken,
    "known": _known,
    "stock": _stock,
    "cut": _cut,
    "history": lambda match, _, old: old.history if match.remembers else None,
}
