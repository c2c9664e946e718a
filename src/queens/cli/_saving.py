"""Saved games. The file is an ordinary game document, with the seating under "meta"."""

import json
import os
import shlex
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from queens import Game, QueensError, Rule, formats
from queens.cli._choices import BotKind, Seat


class SaveFile(NamedTuple):
    path: Path
    seats: list[Seat]
    meta: dict[str, object]  # What another program kept there, which must not be lost.
    rule_files: list[Path]

    def resume_command(self) -> str:
        rules = [word for path in self.rule_files for word in ("--rules", str(path))]
        return shlex.join(["queens", "play", "--resume", str(self.path), *rules])

    def write(self, game: Game) -> None:
        meta = self.meta | {"seats": [seat._asdict() for seat in self.seats]}
        _replace(self.path, formats.dumps(game, meta=meta))


def _replace(path: Path, text: str) -> None:
    """Replace the file in one step, so that it is whole whenever the program stops."""
    draft = None
    try:
        handle, draft = tempfile.mkstemp(dir=path.resolve().parent, prefix=f".{path.name}.")
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path.resolve())
    except OSError as error:
        raise QueensError(f"Cannot save to {path}: {error.strerror}.") from None
    finally:
        if draft:
            Path(draft).unlink(missing_ok=True)


def load(path: Path, rules: list[type[Rule]]) -> tuple[Game, list[Seat] | None, dict[str, object]]:
    """The game, its seating if this command saved it, and all of its "meta"."""
    data = path.read_bytes()
    try:
        game = formats.loads(data, Game, rules=rules)
    except QueensError as error:
        raise QueensError(f"{path}: {error}") from None
    # JSON has no NaN, so one that another program wrote is kept as null.
    meta = json.loads(data, parse_constant=lambda _: None).get("meta", {})
    return game, _seats(meta, game.state.variant.players), meta


def _seats(meta: Any, players: int) -> list[Seat] | None:
    try:
        seats = [Seat(str(s["name"]), s["bot"] and BotKind(s["bot"])) for s in meta["seats"]]
    except (LookupError, TypeError, ValueError):
        return None
    return seats if len(seats) == players and not all(seat.bot for seat in seats) else None
