"""Reading and replacing a file so that nothing is lost, whenever the program stops."""

import glob
import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

_DRAFT = ".queens-draft"


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises RuntimeError on a loop of links."""
    return Path(os.path.realpath(path))


def contents(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        return file.read(limit)


def is_read_only(path: Path) -> bool:
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def replace(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its mode and owner. A new one is its owner's alone."""
    path = real_path(path)
    handle, name = tempfile.mkstemp(_DRAFT, f".{path.name}.", path.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        with suppress(FileNotFoundError):
            _copy_access(path.stat(), draft)
        draft.replace(path)
    except FileNotFoundError:  # Another program, as it started, took this draft for a dead one's.
        replace(path, data)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, draft: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # Any member may keep the group, but only root the owner.
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(PermissionError):  # Some file systems have no modes.
        draft.chmod(stat.S_IMODE(old.st_mode))


def remove_drafts(path: Path) -> None:
    """Clear up after programs that were killed as they replaced this file."""
    path = real_path(path)
    with suppress(OSError):
        for draft in path.parent.glob(f".{glob.escape(path.name)}.*{_DRAFT}"):
            draft.unlink()
