"""Saved games. The file is an ordinary game document, with the seating under "meta"."""

import json
import os
import tempfile
from pathlib import Path

from queens import Game, QueensError, formats
from queens.cli._choices import BotKind, Seat


def save(path: Path, game: Game, seats: list[Seat]) -> None:
    """Replace the file in one step, so that it is whole whenever the program stops."""
    document = formats.to_dict(game) | {"meta": {"seats": [seat._asdict() for seat in seats]}}
    draft = None
    try:
        handle, draft = tempfile.mkstemp(dir=path.resolve().parent, prefix=f".{path.name}.")
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(json.dumps(document) + "\n")
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path.resolve())
    except OSError as error:
        raise QueensError(f"Cannot save to {path}: {error.strerror}.") from None
    finally:
        if draft:
            Path(draft).unlink(missing_ok=True)


def load(path: Path) -> tuple[Game, list[Seat] | None]:
    """The game, and its seating if this command saved it."""
    data = path.read_bytes()
    try:
        game = formats.loads(data, Game)
    except QueensError as error:
        raise QueensError(f"{path}: {error}") from None
    try:
        saved = json.loads(data)["meta"]["seats"]
        seats = [
            Seat(str(s["name"]), None if s["bot"] is None else BotKind(s["bot"])) for s in saved
        ]
    except (LookupError, TypeError, ValueError):
        return game, None
    usable = len(seats) == game.state.variant.players and not all(seat.bot for seat in seats)
    return game, seats if usable else None
