"""Loading and saving games, so that nothing is lost whenever the program stops.

A save is an ordinary game document, with the seating under "meta". The file is locked while it is
written, and is replaced in one step.
"""

import json
import os
import re
import shlex
import stat
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from queens import Game, QueensError, Rule, formats
from queens.cli._options import BotKind, Seat
from queens.formats._text import MAX_SIZE, decoded

# The seconds to wait after each try, while another program has the file open.
_WAITS = (0.05, 0.1, 0.25, 0.5, 1.0, 0.0)


class LoadedGame(NamedTuple):
    """A save as it was read. `data` is the file's bytes."""

    game: Game
    seats: list[Seat] | None  # None if the file has no valid seating.
    meta: dict[str, object]  # Written back, so that other programs' data is not lost.
    data: bytes


def load(path: Path, rules: list[type[Rule]]) -> LoadedGame:
    data = read_up_to(path, MAX_SIZE + 1)
    try:
        game = formats.loads(data, Game, rules=rules)
    except QueensError as error:
        raise QueensError(f"{path}: {error}") from None
    # JSON has no NaN, so one that another program wrote is kept as null.
    meta = json.loads(decoded(data, MAX_SIZE), parse_constant=lambda _: None).get("meta", {})
    return LoadedGame(game, _parse_seats(meta, game.state.variant.players), meta, data)


def _parse_seats(meta: Any, players: int) -> list[Seat] | None:
    try:
        seats = [Seat(str(s["name"]), s["bot"] and BotKind(s["bot"])) for s in meta["seats"]]
    except (LookupError, TypeError, ValueError):
        return None
    return seats if len(seats) == players and not all(seat.bot for seat in seats) else None


class SaveFile:
    """The file that a game is saved in. It overwrites only what it has read or written itself."""

    def __init__(
        self, path: Path, seats: list[Seat], loaded: LoadedGame | None, rule_files: list[Path]
    ) -> None:
        self._path, self._rule_files = path, rule_files
        self._meta = (loaded.meta if loaded else {}) | {"seats": [seat._asdict() for seat in seats]}
        # What the file held when it was last read or written, and the game that is saved in it.
        self._known_data = loaded.data if loaded else None
        self._saved_game = loaded.game if loaded and loaded.seats in (seats, None) else None

    def resume_command(self) -> str:
        rules = [word for path in self._rule_files for word in ("--rules", str(path))]
        words = ["queens", "play", "--resume", str(self._path), *rules]
        return " ".join(map(_quote_for_windows if os.name == "nt" else shlex.quote, words))

    def write(self, game: Game) -> str | None:
        """Save the game. If it had to go to another file, return a message that says so."""
        data = f"{formats.dumps(game, meta=self._meta)}\n".encode()
        notice = None
        try:
            if reason := self._overwrite_patiently(game, data):
                old_path = self._path
                self._path = _write_beside(old_path, data)
                self._known_data = data
                notice = f"{old_path} {reason}, so this game is now saved in {self._path}."
        except OSError as error:
            raise QueensError(f"Cannot save to {self._path}: {error.strerror}.") from None
        self._saved_game = game
        return notice

    def _overwrite_patiently(self, game: Game, data: bytes) -> str | None:
        """Windows neither replaces nor removes a file that is open, as in a virus scanner."""
        for wait in _WAITS:
            # FileExistsError is for a draft that could not be removed.
            with suppress(PermissionError, FileExistsError), _locked(self._path):
                return self._overwrite(game, data)
            time.sleep(wait)
        return "cannot be replaced, perhaps because another program has it open"

    def _overwrite(self, game: Game, data: bytes) -> str | None:
        """Bring the file up to date, or return the reason why it must be left as it is."""
        on_disk = self._read()
        is_saved_already = game is self._saved_game and on_disk == self._known_data
        if on_disk != data and not is_saved_already:
            if on_disk is not None and on_disk != self._known_data:
                return "was changed by another program"
            if on_disk is not None and _is_read_only(self._path):
                return "is read-only"
            _replace_atomically(self._path, data)
            on_disk = data
        self._known_data = on_disk
        return None

    def _read(self) -> bytes | None:
        """The file's contents, or None if it does not exist."""
        try:
            if self._path.exists() and not self._path.is_file():  # Reading a pipe could hang.
                raise QueensError(f"Cannot save to {self._path}. Name a file with --save.")
            return read_up_to(self._path, MAX_SIZE + 1)
        except FileNotFoundError:
            return None


def _write_beside(path: Path, data: bytes) -> Path:
    """Save under the first name like "match-2.json" that is not in use."""
    for number in count(2):
        with suppress(FileExistsError):
            _create(other := path.with_stem(f"{path.stem}-{number}"), data)
            break
    return other


def _create(path: Path, data: bytes) -> None:
    """Write a new file that only its owner may read."""
    with open(path, "xb", opener=partial(os.open, mode=0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _quote_for_windows(word: str) -> str:
    """Use double quotes, which both Windows shells accept and no file name there can contain."""
    return word if re.fullmatch(r"[\w\\/:.-]+", word) else f'"{word}"'


def _real_path(path: Path) -> Path:
    """Follow symlinks. Before Python 3.13, `Path.resolve` raises RuntimeError on a loop."""
    return Path(os.path.realpath(path))


def read_up_to(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return file.read(limit)


def _is_read_only(path: Path) -> bool:
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Make other `queens` commands wait for this file, and clean up after any that was killed."""
    lock = _hidden_file(path, "lock")
    with ExitStack() as stack:
        with suppress(OSError):  # A save in a read-only folder must open without a lock.
            lock.parent.stat()  # Fail if the folder is missing, or filelock would create it.
            stack.enter_context(FileLock(lock, mode=0o666))  # Several users may share a save.
            if os.name != "nt":  # On Windows, filelock removes the lock file itself.
                # This runs while we hold the lock, so it never removes another program's.
                stack.callback(lock.unlink, missing_ok=True)
            _hidden_file(path, "draft").unlink(missing_ok=True)
        yield


def _replace_atomically(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its mode and owner. A new file gets mode 0o600."""
    path, draft = _real_path(path), _hidden_file(path, "draft")
    try:
        _create(draft, data)
        with suppress(FileNotFoundError):
            _copy_owner_and_mode(path.stat(), draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_owner_and_mode(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # A member may set the group, but only root may set the owner.
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(PermissionError):  # Some file systems have no modes.
        draft.chmod(stat.S_IMODE(old.st_mode))


def _hidden_file(path: Path, purpose: str) -> Path:
    path = _real_path(path)
    return path.parent / f".{path.name}.queens-{purpose}"
