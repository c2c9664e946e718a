"""The words that the text and the picture share."""

import unicodedata

from queens._engine.board import Phase
from queens._model.cards import Card, Suit
from queens._model.names import Names, joined, seat_name, side_name
from queens._play.in_sight import InSight
from queens._play.score_pad import ScorePad

SIGNS = dict(zip(Suit, "♣♦♥♠", strict=True))


def seat_names(source: InSight | ScorePad, names: Names) -> list[str]:
    players = source.variant.players
    return [seat_name(seat, names) for seat in range(players)]


def side_names(source: InSight | ScorePad, names: Names) -> list[str]:
    sides, players = source.variant.side_count, source.variant.players
    return [side_name(side, sides, players, names) for side in range(sides)]


def status(source: InSight, names: Names) -> str:
    """One line on what the table is waiting for."""
    mover = seat_names(source, names)[source.to_move]
    match source.phase:
        case Phase.DRAW:
            return f"Round {source.round_number}: {mover} to draw"
        case Phase.PLAY:
            return f"Round {source.round_number}: {mover} to lay or discard"
        case Phase.ROUND_OVER:
            return f"Round {source.round_number} is over: {mover} to deal"
    return outcome(source, names)


def outcome(source: InSight | ScorePad, names: Names) -> str:
    winners = joined([side_names(source, names)[side] for side in source.winners])
    return f"{winners} {'won' if len(source.winners) == 1 else 'tied for'} the match"


def pretty(card: Card) -> str:
    return f"{card.rank}{SIGNS[card.suit]}" if card.suit else str(card)


def width(text: str) -> int:
    """How many terminal columns the text fills."""
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def clipped(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    text = text[:columns]
    while width(text) > columns - 2:
        text = text[:-1]
    return text + ".."
