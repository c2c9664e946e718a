"""House-rules files: a preset, and what one table does differently."""

import json
import os
import re
from pathlib import Path
from typing import Any

from queens._model.arguments import instance
from queens._model.errors import InvalidVariantError, ParseError, QueensError, shown, suggestion
from queens._variant.kinds import Flag, Number, Ranks, Values
from queens._variant.options import OPTIONS, JokerRule, settings
from queens._variant.presets import PRESETS, preset_options
from queens._variant.values import changed
from queens._variant.variant import Variant, nearest_preset
from queens.formats._converter import MAYBE_NEWER, expect, prefixed
from queens.formats._documents import from_dict
from queens.formats._text import decoded, read_json
from queens.formats._toml import read_toml

MAX_FILE_SIZE = 100_000

_YES_OR_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
# Thousands may be set apart, but never by a point: "2.000" is two to many readers.
_WHOLE_NUMBER = re.compile(r"[+-]?([0-9]{1,20}|[0-9]{1,3}([, _'\xa0\u202f][0-9]{3}){1,6})")


def load_variant(path: str | os.PathLike[str], *changes: str) -> Variant:
    """Read a house-rules file, TOML or JSON, or a variant that `dumps` wrote.

    `changes` are as for `parse_house_rules`.

    Raises:
        QueensError: The file cannot be read or understood. The message starts with its name.
    """
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ParseError(f"Expected the path of a house-rules file, not {shown(path)}.")
    try:
        with Path(path).open("rb") as file:
            return parse_house_rules(file.read(MAX_FILE_SIZE + 1), *changes)
    except QueensError as error:
        raise prefixed(os.fspath(path), error) from None
    except OSError as error:
        raise ParseError(f"{os.fspath(path)}: {error.strerror}.") from error


def parse_house_rules(text: str | bytes, *changes: str) -> Variant:
    """Read the text of a house-rules file.

    Args:
        text: TOML or JSON.
        changes: More lines, such as ``"decks = 3"``, each overriding what came before it.

    >>> parse_house_rules('Base = "Mille"\\nTarget = 500', "target = 2,000")
    Variant.mille().replace(target=2000)
    """
    layers = [_read(layer) for layer in (text, *changes)]
    options = {name: value for layer in layers for name, value in layer.items()}
    if "base" not in options:
        raise InvalidVariantError(
            f'base is missing. Start with a line like base = "partnership", naming one of '
            f"{', '.join(PRESETS)}."
        )
    preset = preset_options(options.pop("base"), options.get("players"))
    options["values"] = Variant().values
    for layer in (preset, *layers):
        options["values"] = changed(options["values"], layer.get("values", {}))
    # All at once, as ten players and a third deck are valid only together.
    return Variant(**{**preset, **options})


def format_house_rules(variant: Variant) -> str:
    """The shortest house-rules file, in TOML, that gives this variant.

    >>> print(format_house_rules(Variant.solo().replace(target=None, values={"JD": 50})))
    base = "solo"
    target = "none"
    <BLANKLINE>
    [values]
    JD = 50
    """
    base, changes = nearest_preset(instance("variant", variant, Variant, InvalidVariantError))
    # The number of players can change a preset's teams, so teams is judged against that.
    teams = preset_options(base, variant.players).get("teams", Variant().teams)
    if (None if teams == variant.players else teams) == variant.teams:
        changes.pop("teams", None)
    else:
        changes["teams"] = variant.teams
    values = changes.pop("values", {})
    lines = [
        _line("base", base),
        *(_line(name, changes[name]) for name in OPTIONS if name in changes),
    ]
    if values:
        lines += ["", "[values]", *(_line(key, value) for key, value in values.items())]
    return "\n".join(lines) + "\n"


def _line(key: str, value: object) -> str:
    return f"{key} = {json.dumps('none' if value is None else value)}"


def _read(text: str | bytes) -> dict[str, Any]:
    text = decoded(text, MAX_FILE_SIZE)
    data = expect(read_json(text), dict) if text.lstrip().startswith("{") else read_toml(text)
    if "kind" in data or "version" in data:
        saved = from_dict(data, Variant)
        return {"base": "partnership"} | settings(saved)
    return _options(data)


def _options(data: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for key, value in data.items():
        name = _word(key)
        if name not in (*OPTIONS, "base"):
            hint = suggestion(name, (*OPTIONS, "base"))
            raise InvalidVariantError(f"There is no option {shown(key)}. {hint} {MAYBE_NEWER}")
        if name in options:
            raise InvalidVariantError(f"{name} is set twice. Keep one of them.")
        options[name] = _value(name, value)
    return options


def _value(name: str, value: object) -> object:
    """What a person meant. Anything doubtful is passed on as it is, for `Variant` to refuse."""
    kind = OPTIONS[name].kind if name in OPTIONS else None
    if isinstance(kind, Number):
        return _number(value)
    if isinstance(kind, Flag):
        flag = _YES_OR_NO.get(_word(value), value)
        if not isinstance(flag, bool):
            raise InvalidVariantError(f'{name} must be "yes" or "no", not {shown(value)}.')
        return flag
    if isinstance(kind, Ranks):
        only = value[0] if isinstance(value, list) and len(value) == 1 else value
        if value is None or _word(only) == "none":
            return []
        return [value] if isinstance(value, int) else value
    if isinstance(kind, Values):
        return _values(value) if isinstance(value, dict) else value
    return _word(value) or value


def _values(table: dict[str, object]) -> dict[str, object]:
    for key, value in table.items():
        # "jokers" is both an option and a rank.
        if _word(key) in OPTIONS and (_word(key) != "jokers" or _word(value) in list(JokerRule)):
            raise InvalidVariantError(f"{_word(key)} is under [values]. Move it above that line.")
    return {key: _number(value) for key, value in table.items()}


def _number(value: object) -> object:
    if _word(value) == "none":
        return None
    if isinstance(value, str) and _WHOLE_NUMBER.fullmatch(value.strip()):
        return int(re.sub(r"[^0-9-]", "", value))
    return value


def _word(text: object) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().lower()) if isinstance(text, str) else ""
