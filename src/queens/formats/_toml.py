"""Reading TOML as people type it."""

import json
import re
import tomllib
from typing import Any

from queens._errors import ParseError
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
        cause = str(error).replace("Cannot overwrite a value", "An option is set twice")
        raise ParseError(f"{cause}. Write one 'option = value' on each line.") from None


def _parse(text: str) -> dict[str, Any]:
    if '"""' in text or "'''" in text:  # They could hide brackets from the checks below.
        raise ParseError("No option takes a multi-line string. Use one pair of quotes.")
    code = _STRING_OR_COMMENT.sub("", text)
    check_nesting(code)
    if any(line.count(".") > MAX_DEPTH for line in code.split("\n")):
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
