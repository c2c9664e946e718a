"""Reading TOML as people type it."""

import json
import re
import tomllib
from typing import Any

from queens._model.errors import ParseError, shown
from queens.formats._text import JSON_STRING, MAX_DEPTH, MAX_DIGITS, check_nesting

_STRING_OR_COMMENT = re.compile(rf"{JSON_STRING}|'[^'\n]*+'?|#.*")
_SETTING = re.compile(r"^([^=#\[\n]++)=([^#\n]*+)", re.MULTILINE)
_TYPOGRAPHY = str.maketrans("“”„‘’\xa0\u202f", '"""\'\'  ')


def read_toml(text: str) -> dict[str, Any]:
    """Valid TOML is read as it stands; anything else gets its missing quotes first."""
    text = re.sub(r"\r\n?", "\n", text).rstrip("\x1a\0")
    try:
        return _parse(text)
    except tomllib.TOMLDecodeError:
        mended = _SETTING.sub(_quoted, text.translate(_TYPOGRAPHY))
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
    if '"""' in text or "'''" in text:  # They could hide brackets from the checks below.
        raise ParseError("No option takes a multi-line string. Use one pair of quotes.")
    code = _STRING_OR_COMMENT.sub("", text)
    check_nesting(code)
    if any(part.count(".") > MAX_DEPTH for part in re.split(r"[\n,=]", code)):
        raise ParseError(f"A key is nested more than {MAX_DEPTH} deep.")
    if re.search(rf"\w{{{MAX_DIGITS + 1}}}", code):
        raise ParseError(f"A number or word has more than {MAX_DIGITS} digits or letters.")
    return tomllib.loads(text)


def _quoted(setting: re.Match[str]) -> str:
    key, value = setting[1].strip(), setting[2].strip()
    if not re.search("[\"']", key):
        key = ".".join(_string(part.strip()) for part in key.split("."))
    if re.fullmatch(r"\[[^\"']*\]", value):
        value = _string(value[1:-1])
    elif value and value[0] not in "\"'[{":
        value = _string(value)
    return f"{key} = {value} "


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
