"""Reading TOML as people type it."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

from queens._model.errors import ParseError, shown
from queens.formats._text import (
    JSON_STRING,
    MAX_DEPTH,
    MAX_DIGITS,
    TYPOGRAPHY,
    TypedFloat,
    check_nesting,
)

_STRING_OR_COMMENT = re.compile(rf"(\"{{3}}|'{{3}})|{JSON_STRING}|'[^'\n]*+'?|#.*")
_SETTING = re.compile(rf"^([^=#\[\n]++)=((?:{JSON_STRING}|[^#\n])*+)", re.MULTILINE)
# An item of a list: in quotes, where an apostrophe may stand before a letter, or bare.
_ITEM = re.compile(r"""("(?:[^"\\]|\\.)*+")|'((?:[^']|'(?=\w))*+)'|([^,\s][^,"]*+)""")


def read_toml(text: str) -> dict[str, Any]:
    """Valid TOML is read as it stands; anything else gets its missing quotes first."""
    try:
        return _parse(text)
    except tomllib.TOMLDecodeError:
        mended = _SETTING.sub(_quoted, text.translate(TYPOGRAPHY))
    try:
        return _parse(mended)
    except tomllib.TOMLDecodeError as error:
        raise ParseError(_complaint(str(error), text)) from None


def _complaint(error: str, text: str) -> str:
    """The parser's message, with the line as typed in place of a column of the mended one."""
    cause, _, place = error.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    number = min(int(found[0]), len(lines)) if (found := re.search(r"\d+", place)) else len(lines)
    cause = "It is set twice" if cause == "Cannot overwrite a value" else cause
    return f"Line {number}, {shown(lines[number - 1])}: {cause}. Write one option = value a line."


def _parse(text: str) -> dict[str, Any]:
    if any(_STRING_OR_COMMENT.findall(text)):  # One could hide brackets from the checks below.
        raise ParseError("No option takes a multi-line string. Use one pair of quotes.")
    code = _STRING_OR_COMMENT.sub("", text)
    check_nesting(code)
    if any(part.count(".") > MAX_DEPTH for part in re.split(r"[\n,=]", code)):
        raise ParseError(f"A key is nested more than {MAX_DEPTH} deep.")
    if re.search(rf"\w{{{MAX_DIGITS + 1}}}", code):
        raise ParseError(f"A number or word has more than {MAX_DIGITS} digits or letters.")
    return tomllib.loads(text, parse_float=TypedFloat)


def _quoted(setting: re.Match[str]) -> str:
    key, value = setting[1].strip(), setting[2].strip()
    if not re.search("[\"']", key):
        key = ".".join(_string(part.strip()) for part in key.split("."))
    return f"{key} = {_value(value)} "


def _value(text: str) -> str:
    if not text.startswith(("[", "{", '"', "'")):
        return _list(text) if '"' in text else text and _string(text)
    with suppress(tomllib.TOMLDecodeError):
        _parse(f"value = {text}")
        return text
    if text[0] == "[" and text[-1] == "]":
        return _list(text[1:-1]) if re.search(r"\"|(?<!\w)'", text) else _string(text[1:-1])
    return text if text[0] in "[{" else _list(text)


def _list(text: str) -> str:
    """Items of which only some have their quotes. A quote that is never closed is left."""
    items = _ITEM.findall(text)
    if any(bare.startswith(('"', "'")) for _, _, bare in items):
        return text
    return f"[{', '.join(done or _string(quoted or bare.strip()) for done, quoted, bare in items)}]"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
