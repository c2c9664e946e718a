"""Reading JSON as people type it."""

import json
import re
from typing import Any

from queens._model.errors import ParseError
from queens.formats._text import JSON_STRING, TYPOGRAPHY, TypedFloat, read_json

_PIECE = re.compile(
    rf"""{JSON_STRING}
    | '(?P<quoted>(?:[^'\n]|'(?=\w))*+)'?
    | (?P<comment>(?://|\#).*+)
    | (?P<bare>[^][{{}}:,"/\#\s][^][{{}}:,"/\#\n]*+)
    """,
    re.VERBOSE,
)
_LAST_COMMA = re.compile(rf"({JSON_STRING})|,(?=\s*+[]}}])")
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?")


def read_typed_json(text: str) -> Any:
    """Valid JSON is read as it stands. Anything else gets its quotes and commas mended first."""
    try:
        return read_json(text, TypedFloat)
    except ParseError:
        unquoted = re.sub(JSON_STRING, "", text)
    if unquoted.translate(TYPOGRAPHY) != unquoted:  # Inside straight quotes, curly ones are text.
        text = text.translate(TYPOGRAPHY)
    mended = _PIECE.sub(_mended, text)
    try:
        return read_json(_LAST_COMMA.sub(r"\1", mended), TypedFloat)
    except ParseError as error:  # Its line is the one that was typed, but its column may not be.
        raise ParseError(re.sub(r", column \d+", "", str(error))) from None


def _mended(piece: re.Match[str]) -> str:
    if piece["comment"]:
        return ""
    if piece["quoted"] is not None:
        return json.dumps(piece["quoted"])
    is_key = piece.string.startswith(":", piece.end())
    if piece["bare"] and (is_key or not _LITERAL.fullmatch(piece["bare"].strip())):
        return json.dumps(piece["bare"].strip())
    return piece[0]
