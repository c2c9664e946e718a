"""Lenient reading of house-rules files, which people type by hand. It takes two steps.

1. `parse_leniently` repairs the syntax of TOML or JSON, such as missing quotes, and gives data.
2. `interpret_options` works out which names and values were meant, such as True for "yes".
"""

import json
import re
import tomllib
from collections.abc import Collection
from contextlib import suppress
from itertools import cycle
from string import digits
from types import NoneType
from typing import Any, get_args

from queens._model.cards import Card, Rank, words
from queens._model.errors import InvalidVariantError, ParseError, option_at_fault, quoted
from queens._model.spoken_cards import AmbiguousTextError, check_no_plurals, each_card, rank_words
from queens._model.text import letters_of
from queens._variant.option_kinds import Cards, Flag, Number, Ranks, Values
from queens._variant.options import OPTIONS, JokerRule, no_such_option
from queens._variant.rule import Rule
from queens._variant.rule_validation import rule_fields
from queens.formats._converter import VERSION_HINT, converter
from queens.formats._hints import is_list, is_literal, item_types, union_members
from queens.formats._rules import SHELF, RulesByName
from queens.formats._text import (
    JSON_STRING,
    MAX_DEPTH,
    MAX_DIGITS,
    check_nesting,
    not_unicode,
    read_json,
)

# Turns a word processor's curly quotes and special spaces back into plain ones.
_STRAIGHTEN = str.maketrans("“”„‘’\xa0\u202f", '"""\'\'  ')

_NOT_TEXT = re.compile(r"[\0\udc80-\udcff]")  # A zero, or a byte that could not be decoded.
_STRING_OR_COMMENT = re.compile(rf"(\"{{3}}|'{{3}})|{JSON_STRING}|'[^'\n]*+'?|#.*")
_SETTING = re.compile(rf"^([^=#\[\n]++)=((?:{JSON_STRING}|[^#\n])*+)")  # key = value
_HEADING = re.compile(r"^\s*+\[([^][#=]++)\]")  # [table]
# key = [items], perhaps over several lines
_LIST = re.compile(rf'^([^=#"\[\n]++=[ \t]*+\[)((?:{JSON_STRING}|#.*|[^][=])*+)\]', re.MULTILINE)
_QUOTE = re.compile(r"\"|(?<!\w)'")  # A ' after a letter or a digit is an apostrophe, not a quote.
# An item of a list: in double quotes, in single quotes, or bare. In single quotes, a ' before a
# letter is an apostrophe. If a quote is never closed, the item takes the rest of the line, so that
# nothing is read twice.
_ITEM = re.compile(r"""("(?:[^"\\]|\\.)*+")|'((?:[^']|'(?=\w))*+)'|(["'].*|[^,\s][^,"]*+)""")

_JSON_TOKEN = re.compile(
    rf"""{JSON_STRING}
    | '(?P<quoted>(?:[^'\n]|'(?=\w))*+)'?
    | (?P<comment>(?://|\#).*+)
    | (?P<bare>[^][{{}}:,"/\#\s][^][{{}}:,"/\#\n]*+)
    """,
    re.VERBOSE,
)
_TRAILING_COMMA = re.compile(rf"({JSON_STRING})|,(?=\s*+[]}}])")
_JSON_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?")

_TWICE = "To use a rule twice, number the second, as in [rules.held_penalty_2]."

_YES_OR_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
# Thousands may have a separator, but not a point: many people read "2.000" as two.
_WHOLE_NUMBER = re.compile(
    r"(?P<whole>[+-]?([0-9]{1,20}|[1-9][0-9]{0,2}([\s,_'’][0-9]{3}){1,6}))(\.(0|00|0{4,}))?"
)
_THOUSANDS_WITH_POINTS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3}){1,6}")
# In a list, "1 500" and "12 500" may have thousands. "90 120" and "100,200" are two numbers.
_ONE_NUMBER_OR_TWO = re.compile(
    r"\b([1-9][,\s][0-9]{3}|[1-9][0-9][,\s]500|[1-9][0-9]{0,2}[,\s]0[0-9]{2})\b"
)


class _FloatWithText(float):
    """A float that prints as it was written, because 2.000 may have been meant as 2000."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


# Step 1: syntax


def parse_leniently(text: str) -> Any:
    """Parse the text as JSON if it starts with a brace, and otherwise as TOML."""
    is_json = re.match(r"(\s|(//|#).*)*+\{", text)
    comment = "(#|//).*" if is_json else "#.*"
    code = re.sub(rf"({JSON_STRING}|(?<!\w)'[^'\n]*+')|{comment}", r"\1", text)
    if found := _NOT_TEXT.search(code):
        raise not_unicode(code[: found.start()])
    return _parse_lenient_json(text) if is_json else _parse_lenient_toml(text)


def _parse_lenient_json(text: str) -> Any:
    """Parse JSON. If it is not valid, repair its quotes, commas and comments, and try again."""
    try:
        return _parse_strict_json(text)
    except ParseError:
        unquoted = re.sub(JSON_STRING, "", text)
    # Curly quotes that appear only inside straight ones are part of the text, so they stay.
    if unquoted.translate(_STRAIGHTEN) != unquoted:
        text = text.translate(_STRAIGHTEN)
    repaired = _JSON_TOKEN.sub(_repair_json_token, text)
    try:
        return _parse_strict_json(_TRAILING_COMMA.sub(r"\1", repaired))
    except ParseError as error:  # The repairs keep line numbers, but may change the column.
        raise ParseError(re.sub(r", column \d+", "", str(error))) from None


def _parse_strict_json(text: str) -> Any:
    data = read_json(text, _FloatWithText)
    _check_thousands_in_lists(re.sub(JSON_STRING, "", text))
    return data


def _repair_json_token(token: re.Match[str]) -> str:
    if token["comment"]:
        return ""
    if token["quoted"] is not None:
        return json.dumps(token["quoted"])
    is_key = token.string.startswith(":", token.end())
    if token["bare"] and (is_key or not _JSON_LITERAL.fullmatch(token["bare"].strip())):
        return json.dumps(token["bare"].strip())
    return token[0]


def _parse_lenient_toml(text: str) -> dict[str, Any]:
    """Parse TOML. If it is not valid, add the missing quotes, and try again."""
    try:
        return _parse_strict_toml(text)
    except tomllib.TOMLDecodeError:
        lines = _LIST.sub(_join_list_lines, text).split("\n")
        repaired = "\n".join(map(_repair_toml_line, lines))
    try:
        return _parse_strict_toml(repaired)
    except tomllib.TOMLDecodeError as error:
        raise ParseError(_toml_error_message(str(error), text)) from None


def _parse_strict_toml(text: str) -> dict[str, Any]:
    # A multi-line string could hide brackets from the checks below.
    if any(_STRING_OR_COMMENT.findall(text)):  # Its one group is a triple quote.
        raise ParseError("No option takes a multi-line string. Use one pair of quotes.")
    code = _STRING_OR_COMMENT.sub("", text)
    check_nesting(code)
    if any(part.count(".") > MAX_DEPTH for part in re.split(r"[\n,=]", code)):
        raise ParseError(f"A key is nested more than {MAX_DEPTH} deep.")
    if re.search(rf"\w{{{MAX_DIGITS + 1}}}", code):
        raise ParseError(f"A number or word has more than {MAX_DIGITS} digits or letters.")
    data = tomllib.loads(text, parse_float=_FloatWithText)
    _check_thousands_in_lists(code)
    return data


def _is_valid_toml(line: str) -> bool:
    try:
        _parse_strict_toml(line)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _toml_error_message(error: str, text: str) -> str:
    """The parser's error, quoting the line as written. Its column would be the repaired line's."""
    cause, _, place = error.rpartition(" (at ")
    lines = text.rstrip().split("\n")
    found = re.search(r"\d+", place)  # The place may be "end of document".
    number = min(int(found[0]), len(lines)) if found else len(lines)
    if cause == "Cannot overwrite a value":
        cause = "It is set twice"
    hint = _TWICE if "declare ('rules'," in cause else "Write one option = value a line."
    return f"Line {number}, {quoted(lines[number - 1])}: {cause}. {hint}"


def _join_list_lines(setting: re.Match[str]) -> str:
    """Put an invalid list of several lines on one, adding empty lines to keep the line numbers."""
    lines = re.sub(rf"({JSON_STRING})|#.*", r"\1", setting[2]).split("\n")
    if len(lines) == 1 or _is_valid_toml(setting[0]):
        return setting[0]
    items = filter(None, (line.strip(", \t") for line in lines))
    return f"{setting[1]}{', '.join(items)}]" + "\n" * (len(lines) - 1)


def _repair_toml_line(line: str) -> str:
    """Repair one line. A valid line is left alone, so its meaning never depends on other lines."""
    if _is_valid_toml(line):
        return line
    line = _HEADING.sub(lambda found: f"[{_repair_key(found[1])}]", line.translate(_STRAIGHTEN))
    return _SETTING.sub(lambda found: f"{_repair_key(found[1])} = {_repair_value(found[2])} ", line)


def _repair_key(text: str) -> str:
    if _QUOTE.search(text):
        return text
    return ".".join(_quote(part.strip()) for part in text.split("."))


def _repair_value(text: str) -> str:
    """Add the quotes and brackets that a value lacks. If that fails, return the text as it is."""
    text = text.strip()
    if text.startswith(("[", "{", '"', "'")) and _is_valid_toml(f"value = {text}"):
        return text
    has_brackets = text.startswith("[") and text.endswith("]")
    if has_brackets:
        text = text[1:-1]
    elif not text or text[0] in "[{":
        return text
    if not _QUOTE.search(text):
        return _quote(text)
    found = _ITEM.findall(text)
    if any(bare.startswith(('"', "'")) for _, _, bare in found):  # A quote is never closed.
        return text
    items = [double or _quote(single or bare.strip()) for double, single, bare in found]
    return f"[{', '.join(items)}]" if has_brackets or len(items) > 1 else items[0]


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _check_thousands_in_lists(code: str) -> None:
    """Refuse a list like [500, 1,500]. It parses as three numbers, but its spacing suggests two."""
    for items in re.findall(r"\[([^][]*+)\]", code):
        if re.search(r",\s", items) and (found := re.search(r"\b[1-9][0-9]?,[0-9]{3}\b", items)):
            raise _ambiguous_number_error(found[0])


def _ambiguous_number_error(written: str) -> AmbiguousTextError:
    first, second = re.split(r"[,\s]", written)
    return AmbiguousTextError(
        f"{written} may be one number or two. Write {first}{second}, or {first}, {int(second)}."
    )


# Step 2: names and values


def interpret_options(data: dict[str, Any], classes: RulesByName) -> dict[str, Any]:
    """The options that a parsed file sets, under their real names and with the values meant."""
    options: dict[str, Any] = {}
    for key, value in data.items():
        name = _normalize(key)
        with option_at_fault(name):
            if name not in (*OPTIONS, "base"):
                if (rule := _match_name(key, classes)) in classes:
                    raise InvalidVariantError(f"{rule} is a rule. Write rules.{rule} = yes.")
                raise InvalidVariantError(f"{no_such_option(key, name, 'base')} {VERSION_HINT}")
            if name in options:
                raise InvalidVariantError(f"{name} is set twice. Keep one of them.")
            if name == "rules":
                options[name] = _interpret_rules(value, classes)
            else:
                options[name] = _interpret_option(name, value)
    return options


def _interpret_option(name: str, value: object) -> object:
    """The value that was meant. An unclear one is returned unchanged, for `Variant` to refuse."""
    kind = OPTIONS[name].kind if name in OPTIONS else None
    if isinstance(kind, Number):
        return _interpret_number(value, name)
    if isinstance(kind, Flag):
        flag = _YES_OR_NO.get(_normalize(value), value)
        if not isinstance(flag, bool):
            raise InvalidVariantError(f'{name} must be "yes" or "no", not {quoted(value)}.')
        return flag
    if isinstance(kind, Ranks | Cards):
        only = value[0] if isinstance(value, list) and len(value) == 1 else value
        if value is None or _normalize(only) == "none":
            return []
        return [value] if isinstance(value, int) else value
    if isinstance(kind, Values):
        return _interpret_card_values(value) if isinstance(value, dict) else value
    return _normalize(value) or value


def _interpret_card_values(table: dict[str, object]) -> dict[str, object]:
    for key, value in table.items():
        name = _normalize(key)
        # "jokers" is both an option and a rank.
        if name in OPTIONS and (name != "jokers" or _normalize(value) in list(JokerRule)):
            raise InvalidVariantError(f"{name} is under [values]. Move it above that line.")
    return {key: _interpret_number(table[key], f"The value of {quoted(key)}") for key in table}


def _interpret_rules(
    value: Any, classes: RulesByName
) -> list[str] | dict[str, dict[str, Any] | None]:
    """Either a list of names, or a dict from each name to its fields (None if switched off)."""
    if isinstance(value, str):
        parts = [] if _normalize(value) == "none" else value.split(",")
        value = []
        for part in parts:  # Spaces part names, except inside the name of a known rule.
            value += [part] if _match_name(part, classes) in classes else words(part)
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return [_match_rule(name, classes) for name in value]
    if not isinstance(value, dict):
        raise InvalidVariantError(
            f"rules must name rules, as in [rules.no_early_queens], not {quoted(value)}."
        )
    rules: dict[str, dict[str, Any] | None] = {}
    for written, fields in value.items():
        name = _match_rule(written, classes)
        if name in rules:
            raise InvalidVariantError(f"The rule {quoted(name)} is named twice. {_TWICE}")
        if isinstance(fields, dict):
            kind = classes.get(class_name(name, classes))
            rules[name] = _match_field_names(name, fields, kind) if kind else fields
        elif isinstance(is_on := interpret_field(fields, bool), bool):
            rules[name] = {} if is_on else None
        else:
            hint = f" {_TWICE}" if isinstance(fields, list) else ""
            raise InvalidVariantError(
                f'rules.{written} must be a table of its fields, "yes" or "no", '
                f"not {quoted(fields)}.{hint}"
            )
    return rules


def _match_rule(written: str, classes: RulesByName) -> str:
    """The name of the rule that was meant, with its number if it has one."""
    number = written.removeprefix(written.rstrip(digits))
    numbered = [f"{name}_{number}" for name in classes] if number else []
    return _match_name(written, {*classes, *numbered})


def class_name(name: str, classes: RulesByName) -> str:
    """A rule's name without the number that sets a second use of it apart."""
    return name if name in classes else re.sub(r"_[0-9]+$", "", name)


def _match_field_names(name: str, table: dict[str, Any], kind: type[Rule]) -> dict[str, Any]:
    known, fields = rule_fields(kind), {}
    for written, value in table.items():
        key = _match_name(written, known)
        option = f"rules.{name}.{key}"
        if key not in known and _normalize(key) in (*OPTIONS, "base"):
            message = (
                f"{_normalize(key)} is an option, and no field of [rules.{name}]. "
                "To set it for the whole match, move it above that line."
            )
            raise InvalidVariantError(message, option=option)
        if key in fields:
            raise InvalidVariantError(f"{key} is set twice in [rules.{name}].", option=option)
        fields[key] = value
    return fields


def interpret_field(value: Any, kind: Any) -> Any:
    """The JSON data that was meant for a rule's field. An unclear value is returned unchanged."""
    if isinstance(value, float) and float in union_members(kind):
        return value
    if {Card, Rank} <= set(union_members(kind)):
        check_no_plurals([value], takes_ranks=True)
    # Try None first, or the word "none" would be accepted as a string.
    for member in sorted(union_members(kind), key=lambda member: member is not NoneType):
        meant = interpret_field(value, member)
        with suppress(ValueError):
            converter.structure(meant, member)
            return meant
    if is_literal(kind):
        return interpret_field(value, type(*get_args(kind)))
    if kind is bool:
        return _YES_OR_NO.get(_normalize(value), value)
    if kind in (int, NoneType):
        return _interpret_number(value)
    if kind is Rank and type(value) is int:
        return str(value)
    if kind is float and isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    if is_list(kind):
        kinds = item_types(kind)
        if not isinstance(value, list):
            value = _split_list(value, set(kinds)) if isinstance(value, str) else [value]
        if kinds == [Card]:
            value = each_card(value)
        return list(map(interpret_field, value, cycle(kinds)))
    return value


def _split_list(text: str, kinds: set[Any]) -> list[str]:
    if kinds <= {Card, Rank}:
        return [] if _normalize(text) == "none" else rank_words(text)
    if kinds == {str}:
        items = text.split(",") if "," in text else words(text)
        return [item.strip() for item in items if item.strip()]
    if kinds == {int} and re.search(r",\s", text):
        return re.split(r",\s+", text.strip(", "))  # A comma with no space separates thousands.
    if found := _ONE_NUMBER_OR_TWO.search(text):
        raise _ambiguous_number_error(found[0])
    return words(text)


def _match_name(written: str, names: Collection[str]) -> str:
    """The one name that matches, ignoring case, spaces, hyphens and underscores, or `written`."""
    matches = [name for name in names if letters_of(name) == letters_of(written)]
    # A user's own rule is preferred to one on the shelf.
    matches = [name for name in matches if name not in SHELF] or matches
    return matches[0] if len(matches) == 1 and written not in names else written


def _interpret_number(value: object, name: str | None = None) -> object:
    """The whole number that was meant, or None for "none". Other values are unchanged.

    If the option's `name` is given, "2.000" is refused with a hint.
    """
    written = str(value).strip() if isinstance(value, str | float) else ""
    if name and _THOUSANDS_WITH_POINTS.fullmatch(written):
        raise InvalidVariantError(
            f"{name} must be a whole number, not {written}. "
            f"Did you mean {written.replace('.', '')}?"
        )
    if found := _WHOLE_NUMBER.fullmatch(written):
        return int(re.sub(r"[^0-9-]", "", found["whole"]))
    return None if written.lower() == "none" else value


def _normalize(text: object) -> str:
    """Text in lower case, with underscores for spaces and hyphens. "" if it is not a string."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower()) if isinstance(text, str) else ""
