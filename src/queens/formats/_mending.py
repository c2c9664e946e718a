"""Reading TOML as people type it."""

import json
import re
import tomllib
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
_SETTING = re.compile(rf"^([^=#\[\n]++)=((?:{JSON_STRING}|[^#\n])*+)")
_QUOTE = re.compile(r"\"|(?<!\w)'")  # After a letter or a digit, it is an apostrophe.
# An item of a list: in quotes, where an apostrophe may stand before a letter, or bare.
# One whose quote is never closed takes the rest of the line, so that nothing is read twice.
_ITEM = re.compile(r"""("(?:[^"\\]|\\.)*+")|'((?:[^']|'(?=\w))*+)'|(["'].*|[^,\s][^,"]*+)""")


def read_toml(text: str) -> dict[str, Any]:
    """Valid TOML is read as it stands; anything else gets its missing quotes first."""
    try:
        return _parse(text)
    except tomllib.TOMLDecodeError:
        mended = "\n".join(map(_mended, text.split("\n")))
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


def _mended(line: str) -> str:
    """A valid line is left alone, so that what it means does not depend on the others."""
    return line if _is_valid(line) else _SETTING.sub(_quoted, line.translate(TYPOGRAPHY))


def _is_valid(line: str) -> bool:
    try:
        _parse(line)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _quoted(setting: re.Match[str]) -> str:
    key, value = setting[1].strip(), setting[2].strip()
    if not _QUOTE.search(key):
        key = ".".join(_string(part.strip()) for part in key.split("."))
    return f"{key} = {_value(value)} "


def _value(text: str) -> str:
    if text.startswith(("[", "{", '"', "'")) and _is_valid(f"value = {text}"):
        return text
    has_brackets = text.startswith("[") and text.endswith("]")
    if has_brackets:
        text = text[1:-1]
    elif not text or text[0] in "[{":
        return text
    if not _QUOTE.search(text):
        return _string(text)
    found = _ITEM.findall(text)
    if any(bare.startswith(('"', "'")) for _, _, bare in found):  # A quote is never closed.
        return text
    items = [done or _string(quoted or bare.strip()) for done, quoted, bare in found]
    return f"[{', '.join(items)}]" if has_brackets or items[1:] else items[0]


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
