"""Saying where in a document an error arose."""

from queens._model.errors import InvalidVariantError, QueensError
from queens._model.refusals import IllegalMoveError


def prefixed(place: str, error: BaseException) -> BaseException:
    """The same error, with the place where it arose at the front of its message."""
    if isinstance(error, IllegalMoveError):
        return IllegalMoveError(f"{place}: {error}", error.reason, error.move, error.details)
    if isinstance(error, InvalidVariantError):
        return type(error)(f"{place}: {error}", option=error.option)
    return type(error)(f"{place}: {error}") if isinstance(error, QueensError) else error
