"""Telling the user which extra a module needs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wrap the imports of packages that only `extra` installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{feature} needs {error.name}. Install queens-cards with its {extra!r} extra: "
            f'in a clone, pip install ".[{extra}]".',
            name=error.name,
        ) from error
