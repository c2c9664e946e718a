"""Reading and writing house-rules files, which name a base and the options that differ."""

import json
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from queens import GameState, tables
from queens._model.arguments import check_instance
from queens._model.errors import InvalidVariantError, ParseError, QueensError, quoted, suggestion
from queens._variant.options import OPTIONS, settings
from queens._variant.presets import PRESETS, preset_options
from queens._variant.rule import Rule
from queens._variant.values import with_changes
from queens._variant.variant import Variant, nearest_preset
from queens.formats._converter import expect, with_location
from queens.formats._documents import from_dict
from queens.formats._lenient import class_name, interpret_field, interpret_options, parse_leniently
from queens.formats._rules import RuleClasses, RulesByName, build_rules, rules_by_name, write_fields
from queens.formats._text import JSON_STRING, UNKNOWN_ENCODING, decoded, encoding_of

MAX_FILE_SIZE = 100_000
TABLES: dict[str, Callable[..., Variant]] = {name: getattr(tables, name) for name in tables.__all__}
BASES = [*PRESETS, *TABLES]

_NOT_TEXT = re.compile(r"[\0\udc80-\udcff]")  # A zero, or a byte that could not be decoded.


def load_variant(path: str | os.PathLike[str], *changes: str, rules: RuleClasses = ()) -> Variant:
    """Read a house-rules file, TOML or JSON, or a variant that `dumps` wrote.

    `changes` and `rules` mean the same as in `parse_house_rules`.

    Raises:
        QueensError: The file cannot be read or understood. The message starts with its path.
    """
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ParseError(f"Expected the path of a house-rules file, not {quoted(path)}.")
    try:
        with Path(path).open("rb") as file:
            return parse_house_rules(file.read(MAX_FILE_SIZE + 1), *changes, rules=rules)
    except QueensError as error:
        raise with_location(os.fspath(path), error) from None
    except OSError as error:
        raise ParseError(f"{os.fspath(path)}: {error.strerror}.") from error


def parse_house_rules(text: str | bytes, *changes: str, rules: RuleClasses = ()) -> Variant:
    """Read the text of a house-rules file.

    Args:
        text: TOML or JSON.
        changes: More lines, such as ``"decks = 3"``, each overriding what came before it.
        rules: The classes of `Rule` that may be built. Reading a file never imports code.

    >>> parse_house_rules('Base = "Mille"\\nTarget = 500', "target = 2,000")
    Variant.mille().replace(target=2000)
    """
    classes = rules_by_name(rules)
    try:
        return _variant_of(_read_layers([text, *changes], classes), classes)
    except QueensError as error:
        # The letters that the error quotes may not be those that were typed.
        quotes_letters = not str(error).isascii()
        if quotes_letters and isinstance(text, bytes) and encoding_of(text) == "Windows-1252":
            hint = "Read as Windows-1252 (if its encoding is another, save it as UTF-8)"
            raise with_location(hint, error) from None
        raise


def _variant_of(layers: list[dict[str, Any]], classes: RulesByName) -> Variant:
    options = {name: value for layer in layers for name, value in layer.items()}
    if "base" not in options:
        raise InvalidVariantError(
            f'base is missing. Start with a line like base = "partnership", naming one of '
            f"{', '.join(BASES)}.",
            option="base",
        )
    base = _base_layer(options.pop("base"), options.get("players"))
    options["values"] = Variant().values
    for layer in (base, *layers):
        options["values"] = with_changes(options["values"], layer.get("values", {}))
    options["rules"] = build_rules(_merge_rules([base, *layers], classes), classes, interpret_field)
    # Apply all the options at once, as some are valid only together: ten players need a third deck.
    variant = Variant(**{**base, **options})
    if base.get("rules") and options.get("opening_points"):
        _check_opening_is_used(variant, base["rules"])
    return variant


def _check_opening_is_used(variant: Variant, inherited: Collection[str]) -> None:
    """Refuse `opening_points` where a rule that the file does not show would override it."""
    for rule in variant.rules:
        alone = variant.replace(rules=[rule])
        openings = {
            GameState.new(alone.replace(opening_points=points), seed=0).to_open for points in (1, 2)
        }
        if len(openings) == 1 and rule.name in inherited:
            raise InvalidVariantError(
                f"opening_points would do nothing, as this table's rule {rule.name} sets the "
                f'opening. Change that rule, or drop it with rules.{rule.name} = "no".',
                option="opening_points",
            )


def format_house_rules(variant: Variant) -> str:
    """A short house-rules file, in TOML, that gives this variant.

    >>> print(format_house_rules(Variant.solo().replace(target=None, values={"JD": 50})))
    base = "solo"
    target = "none"
    <BLANKLINE>
    [values]
    JD = 50
    """
    check_instance("variant", variant, Variant, InvalidVariantError)
    for name, table in TABLES.items():
        with suppress(InvalidVariantError):  # The table is not for this number of players.
            if variant == table(variant.players):
                return f"{_toml_line('base', name)}\n{_toml_line('players', variant.players)}\n"
    base, changes = nearest_preset(variant)
    # A preset's teams depend on the number of players, so compare with its teams for this number.
    teams = preset_options(base, variant.players).get("teams", Variant().teams)
    if (None if teams == variant.players else teams) == variant.teams:
        changes.pop("teams", None)
    else:
        changes["teams"] = variant.teams
    values = changes.pop("values", {})
    changes.pop("rules", None)  # Each rule gets a table of its own, below.
    lines = [_toml_line("base", base)]
    lines += [_toml_line(name, changes[name]) for name in OPTIONS if name in changes]
    if values:
        lines += ["", "[values]", *(_toml_line(key, value) for key, value in values.items())]
    for heading, rule in _headings(variant).items():
        lines += ["", f"[rules.{_toml_key(heading)}]"]
        lines += [_toml_line(*field) for field in write_fields(rule, interpret_field).items()]
    return "\n".join(lines) + "\n"


def _read_layers(texts: list[str | bytes], classes: RulesByName) -> list[dict[str, Any]]:
    """Read each text as a layer: a dict of options, which overrides the layers before it.

    A saved variant sets every option, so the layers before it are dropped.
    """
    layers: list[dict[str, Any]] = []
    saved = None
    for text in texts:
        data = expect(parse_leniently(_as_text(text)), dict)
        if _is_saved_document(data):
            saved = from_dict(data, Variant, rules=classes.values())
            layers = [{"base": "partnership"} | _as_layer(saved)]
            continue
        layers.append(interpret_options(data, classes))
        if saved and "base" in layers[-1]:
            raise InvalidVariantError(
                "base cannot change a saved variant, which names every option. "
                "Leave one of the two out.",
                option="base",
            )
    return layers


def _as_text(data: str | bytes) -> str:
    """The text of a file. Its comments may be in any encoding, as nothing reads them."""
    # Old editors end a file with Ctrl-Z, or pad it with zeros.
    text = decoded(data, MAX_FILE_SIZE, errors="surrogateescape").rstrip("\x1a\0")
    text = re.sub(r"\r\n?", "\n", text)
    if _NOT_TEXT.search(re.sub(rf"({JSON_STRING})|(#|//).*", r"\1", text)):
        raise ParseError(UNKNOWN_ENCODING)
    return text


def _base_layer(name: object, players: int | None) -> dict[str, Any]:
    """The options of a preset or a table, for this number of players if one is given."""
    if isinstance(name, str) and name in TABLES:
        return _as_layer(TABLES[name]() if players is None else TABLES[name](players))
    if not (isinstance(name, str) and name in PRESETS):
        message = f"There is no preset or table {quoted(name)}. {suggestion(name, BASES)}"
        raise InvalidVariantError(message, option="base")
    return dict(preset_options(name, players))


def _as_layer(variant: Variant) -> dict[str, Any]:
    rules = {heading: write_fields(rule) for heading, rule in _headings(variant).items()}
    return settings(variant) | {"rules": rules}


def _headings(variant: Variant) -> dict[str, Rule]:
    """Each rule under its name in a file. A rule that is used again is numbered: `name_2`."""
    names, headings = {rule.name for rule in variant.rules}, {}
    for rule in variant.rules:
        heading, number = rule.name, 1
        while heading in headings or (number > 1 and heading in names):
            number += 1
            heading = f"{rule.name}_{number}"
        headings[heading] = rule
    return headings


def _is_saved_document(data: dict[str, Any]) -> bool:
    is_marked = data.get("kind") == "variant" or {"kind", "version"} <= data.keys()
    return is_marked and "base" not in data


def _merge_rules(
    layers: list[dict[str, Any]], classes: RulesByName
) -> list[tuple[str, dict[str, Any]]]:
    """The name and fields of each rule that is in play after all the layers are applied."""
    wanted: dict[str, dict[str, Any]] = {}
    seen = {name for layer in layers for name in layer.get("rules", {})}
    # A numbered rule needs a first one, or "win_by_200" would be win_by with its default margin.
    real = {name: first if (first := class_name(name, classes)) in seen else name for name in seen}
    for named in (layer.get("rules", {}) for layer in layers):
        # A list of names replaces the rules in play. Those that stay keep their fields.
        if isinstance(named, list):
            wanted = {name: wanted.get(name, {}) for name in named}
            continue
        for name, fields in named.items():
            if fields is None and real[name] in classes:
                wanted.pop(name, None)
            else:
                wanted[name] = wanted.get(name, {}) | (fields or {})
    return [(real[name], fields) for name, fields in wanted.items()]


def _toml_line(key: str, value: object) -> str:
    return f"{_toml_key(key)} = {_toml_value(value)}"


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key)


def _toml_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml_value, value))}]"
    text = json.dumps("none" if value is None else value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
