"""Reading and writing house-rules files, which name a base and the options that differ."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from queens import tables
from queens._engine.changes import check_change
from queens._model.arguments import check_instance
from queens._model.errors import InvalidVariantError, ParseError, QueensError, quoted
from queens._variant.options import OPTIONS, settings
from queens._variant.presets import PRESETS, preset_options
from queens._variant.rule import Rule
from queens._variant.values import with_changes
from queens._variant.variant import Variant, differences, nearest_preset
from queens.formats._converter import expect, with_location
from queens.formats._documents import from_dict
from queens.formats._lenient import class_name, interpret_field, interpret_options, parse_leniently
from queens.formats._rules import (
    RuleClasses,
    RulesByName,
    all_fields,
    build_rules,
    rules_by_name,
    write_fields,
)
from queens.formats._text import decoded

MAX_FILE_SIZE = 100_000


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
    return _variant_of(_read_layers([text, *changes], classes), classes)


def _variant_of(layers: list[dict[str, Any]], classes: RulesByName) -> Variant:
    options = _merge_options(layers)
    if "base" not in options:
        raise InvalidVariantError(
            f'base is missing. Start with a line like base = "partnership", naming one of '
            f"{', '.join(tables.NAMES)}.",
            option="base",
        )
    base = _base_layer(options.pop("base"), options.get("players"))
    options["values"] = Variant().values
    for layer in (base, *layers):
        options["values"] = with_changes(options["values"], layer.get("values", {}))
    options["rules"] = _merge_rules([base, *layers], classes)
    # Apply all the options at once, as some are valid only together: ten players need a third deck.
    variant = Variant(**base | options)
    # Refuse any change that the layers before it keep from acting, unless a later one overrides it.
    for count, layer in enumerate(layers):
        earlier = [base, *layers[:count]]
        before = _merge_options(earlier) | {"rules": ()}
        with suppress(QueensError):  # A rule may get some of its fields only from a later layer.
            before["rules"] = _merge_rules(earlier, classes)
        overridden = {name for later in layers[count + 1 :] for name in _settings_in(later)}
        check_change(before, variant, _settings_in(layer) - overridden)
    return variant


def _merge_options(layers: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: value for layer in layers for name, value in layer.items()}


def _settings_in(layer: dict[str, Any]) -> set[str]:
    """The options that a layer names, and its rules' fields as "rules.name.field"."""
    rules = layer["rules"] if isinstance(layer.get("rules"), dict) else {}
    return {*layer, *(f"rules.{name}.{key}" for name in rules for key in rules[name] or ())}


def format_house_rules(variant: Variant) -> str:
    """A short house-rules file, in TOML, that gives this variant from the nearest base.

    >>> print(format_house_rules(Variant.solo().replace(target=None, values={"JD": 50})))
    base = "solo"
    target = "none"
    <BLANKLINE>
    [values]
    JD = 50
    """
    check_instance("variant", variant, Variant, InvalidVariantError)
    texts = [_from_preset(variant)]
    for name in [name for name in tables.NAMES if name not in PRESETS]:
        # The table may not be for so many, or have other rules of these names, or refuse a change.
        with suppress(QueensError):
            text = _from_table(variant, name)
            if parse_house_rules(text, rules={type(rule) for rule in variant.rules}) == variant:
                texts.append(text)
    return min(texts, key=lambda text: text.count("\n"))


def _from_preset(variant: Variant) -> str:
    base, changes = nearest_preset(variant)
    # A preset's teams depend on the number of players, so compare with its teams for this number.
    teams = preset_options(base, variant.players).get("teams", Variant().teams)
    if (teams or variant.players) == variant.side_count:
        changes.pop("teams", None)
    else:
        changes["teams"] = variant.teams
    return _as_toml(base, changes, _rules_to_write(variant))


def _from_table(variant: Variant, name: str) -> str:
    table = tables.named(name, variant.players)
    old, new = _headings(table), _headings(variant)
    rules: dict[str, Any] = {heading: None for heading in old if heading not in new}
    for heading, fields in _rules_to_write(variant).items():
        if heading not in old:
            rules[heading] = fields
        elif new[heading] != old[heading]:
            before, after = all_fields(old[heading]), all_fields(new[heading])
            rules[heading] = {
                key: value for key, value in after.items() if value != before.get(key)
            }
    return _as_toml(name, differences(table, variant) | {"players": variant.players}, rules)


def _rules_to_write(variant: Variant) -> dict[str, dict[str, Any]]:
    return {head: write_fields(rule, interpret_field) for head, rule in _headings(variant).items()}


def _as_toml(base: str, changes: dict[str, Any], rules: Mapping[str, dict[str, Any] | None]) -> str:
    """`rules` has the fields to write under each heading, or None for a rule to drop."""
    lines = [_toml_line("base", base)]
    options = [name for name in OPTIONS if name in changes and name not in ("values", "rules")]
    lines += [_toml_line(name, changes[name]) for name in options]
    lines += [f'rules.{_toml_key(name)} = "no"' for name, fields in rules.items() if fields is None]
    sections = {"values": changes.get("values") or None}
    sections |= {f"rules.{_toml_key(heading)}": fields for heading, fields in rules.items()}
    for heading, fields in sections.items():
        if fields is not None:
            lines += ["", f"[{heading}]", *(_toml_line(*field) for field in fields.items())]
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
    """The text of a file. Bytes that do not decode are kept, as they are harmless in a comment."""
    # Old editors end a file with Ctrl-Z, or pad it with zeros.
    text = decoded(data, MAX_FILE_SIZE, errors="surrogateescape").rstrip("\x1a\0")
    return re.sub(r"\r\n?", "\n", text)


def _base_layer(name: Any, players: int | None) -> dict[str, Any]:
    """The options of a preset or a table, for this number of players if one is given."""
    if isinstance(name, str) and name in PRESETS:  # It may be valid only with the file's options.
        return dict(preset_options(name, players))
    return _as_layer(tables.named(name, players))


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


def _merge_rules(layers: list[dict[str, Any]], classes: RulesByName) -> list[Rule]:
    """The rules that are in play after all the layers are applied."""
    wanted: dict[str, dict[str, Any]] = {}
    seen = {name for layer in layers for name in layer.get("rules", {})}
    # A numbered rule needs a first one, or "win_by_200" would be win_by with its default margin.
    real = {name: class_name(name, classes) for name in seen}
    real |= {name: name for name in seen if real[name] not in seen}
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
    in_play = [(real[name], fields) for name, fields in wanted.items()]
    return build_rules(in_play, classes, interpret_field)


def _toml_line(key: str, value: object) -> str:
    return f"{_toml_key(key)} = {_toml_value(value)}"


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key)


def _toml_value(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml_value, value))}]"
    text = json.dumps("none" if value is None else value, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)
