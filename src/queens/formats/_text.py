"""Decoding bytes to text and parsing JSON, with limits that keep hostile input cheap to refuse."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from itertools import accumulate
from typing import Any

from queens._model.errors import ParseError, quoted

MAX_SIZE = 16_000_000
MAX_DEPTH = 20
MAX_DIGITS = 100
MAX_LISTS = 1_000_000  # Lists and objects. Each takes far more memory than its two bytes.
MAX_SECONDS = 45  # To load one document. No count bounds that, as one move may be costly to check.

_deadline: ContextVar[float] = ContextVar("deadline")

# The quantifiers are possessive and the closing quote is optional, so that it never backtracks.
JSON_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'


def decoded(data: object, limit: int, errors: str = "strict") -> str:
    """Check the size of `data`, and return it as text. `errors` is as for `bytes.decode`."""
    if not isinstance(data, str | bytes | bytearray):
        raise ParseError(f"Expected text or bytes, not {quoted(data)}.")
    if len(data) > limit:
        raise ParseError(f"The text is larger than the limit of {limit:,} bytes.")
    if not isinstance(data, str):
        try:
            data = data.decode(json.detect_encoding(data), errors)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, "replace")
            raise not_unicode(before) from None
    if data.count("[") + data.count("{") > MAX_LISTS:
        raise ParseError(f"The text has more than the limit of {MAX_LISTS:,} lists and objects.")
    return data.lstrip("\ufeff")


def not_unicode(text_before: str) -> ParseError:
    line = text_before.count("\n") + 1
    return ParseError(f"Line {line} is not in a Unicode encoding. Save the file as UTF-8.")


def start_clock() -> None:
    # Only this thread's own work counts, so a busy machine refuses no more than an idle one.
    _deadline.set(time.thread_time() + MAX_SECONDS)


def check_clock() -> None:
    if time.thread_time() > _deadline.get():
        raise ParseError(f"Loading this takes longer than the limit of {MAX_SECONDS} seconds.")


def check_nesting(code: str) -> None:
    """Refuse deep nesting before a parser recurses into it. Remove strings from `code` first."""
    steps = (1 if bracket in "[{" else -1 for bracket in re.sub(r"[^][{}]+", "", code))
    if max(accumulate(steps), default=0) > MAX_DEPTH:
        raise ParseError(f"The text is nested more than {MAX_DEPTH} deep.")


def read_json(text: str, parse_float: Callable[[str], float] = float) -> Any:
    """Parse JSON, refusing deep nesting, very long numbers and duplicate keys."""
    code = re.sub(JSON_STRING, "", text)
    check_nesting(code)
    if re.search(rf"(?<![0-9.])[0-9]{{{MAX_DIGITS + 1}}}", code):
        raise ParseError(f"A number has more than {MAX_DIGITS} digits.")
    try:
        return json.loads(
            text, object_pairs_hook=_object_without_duplicates, parse_float=parse_float
        )
    except json.JSONDecodeError as error:
        raise ParseError(
            f"Not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None


def _object_without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ParseError(f"The key {quoted(key)} appears twice. Keep one of them.")
    return members
