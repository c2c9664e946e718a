"""Reading and replacing a file so that nothing is lost, whenever the program stops."""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises RuntimeError on a loop of links."""
    return Path(os.path.realpath(path))


def contents(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return file.read(limit)


def is_read_only(path: Path) -> bool:
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Make other `queens` commands wait for this file, and clear up after any that was killed."""
    lock = _beside(path, "lock")
    with ExitStack() as stack:
        with suppress(OSError):  # A read-only folder can hold no lock, but its saves must open.
            lock.parent.stat()  # filelock would make a missing folder.
            stack.enter_context(FileLock(lock, mode=0o666))  # A save may be shared by users.
            if os.name != "nt":  # There filelock removes it.
                stack.callback(lock.unlink, missing_ok=True)  # While held, so never another's.
            _beside(path, "draft").unlink(missing_ok=True)
        yield


def replace(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its mode and owner. A new one is its owner's alone."""
    path, draft = real_path(path), _beside(path, "draft")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            _copy_access(path.stat(), draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # Any member may keep the group, but only root the owner.
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(PermissionError):  # Some file systems have no modes.
        draft.chmod(stat.S_IMODE(old.st_mode))


def _beside(path: Path, purpose: str) -> Path:
    path = real_path(path)
    return path.parent / f".{path.name}.queens-{purpose}"
