"""JSON Schemas, derived from the layouts that the converter reads."""

from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import attrs

from queens._engine.board import Phase
from queens._model.cards import Card, Rank
from queens._model.moves import Move
from queens._model.results import SideScore
from queens._play.events import Event
from queens._play.game import Game
from queens._play.positions import GameState, PlayerView
from queens._play.score_pad import ScorePad
from queens._variant.kinds import Choice, Flag, Kind, Number, Ranks, Rules, Values
from queens._variant.options import OPTIONS
from queens._variant.values import MAX_VALUE
from queens._variant.variant import Variant
from queens.formats import _records as records
from queens.formats._converter import EVENT_TYPES, required_keys
from queens.formats._documents import LAYOUTS, VERSION, kind_of

Schema = dict[str, Any]

_RECORDS: dict[type, type] = {
    GameState: records.StateRecord,
    PlayerView: records.ViewRecord,
    Game: records.GameRecord,
    ScorePad: records.ScorePadRecord,
    SideScore: records.SideScoreRecord,
}
_SIMPLE = {int: "integer", bool: "boolean", str: "string", records.Fields: "object"}
_RANK = "([2-9JQKA]|10)"
_CARD = f"({_RANK}[CDHS]|JK)"
_MOVE = (
    f"^(draw|take|deal|pile(( {_CARD}){{2}})?|meld( {_CARD}){{3}}|discard {_CARD}"
    f"|layoff {_CARD}( on ({_RANK}|JK))?)$"
)


def json_schema(cls: object) -> dict[str, Any]:
    """The JSON Schema (draft 2020-12) of what `to_dict` gives for a class that it can save.

    >>> json_schema(Variant)["properties"]["decks"]
    {'type': 'integer', 'minimum': 1, 'maximum': 8}
    """
    kind, definitions = kind_of(cls), dict[str, Schema]()
    body = _shape(LAYOUTS[kind], definitions)
    for choice in body.get("oneOf", [body]):
        header = {"kind": {"const": kind}, "version": {"const": VERSION}}
        properties = header | choice["properties"] | {"meta": {"type": "object"}}
        choice.update(_object(properties, [*header, *choice["required"]]))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"queens {kind}, format version {VERSION}",
        **body,
        "$defs": definitions,
    }


def _reference(cls: Any, definitions: dict[str, Schema]) -> Schema:
    """The schema of a field, with each named type defined only once."""
    if cls in _SIMPLE:
        return {"type": _SIMPLE[cls]}
    if get_origin(cls) is tuple:
        return {"type": "array", "items": _reference(get_args(cls)[0], definitions)}
    if isinstance(cls, UnionType) and NoneType in get_args(cls):
        return _or_null(_reference(get_args(cls)[0], definitions))
    name = "Move" if cls == Move else cls.__name__.removesuffix("Record")
    if name not in definitions:
        definitions[name] = _shape(cls, definitions)
    return {"$ref": f"#/$defs/{name}"}


def _shape(cls: Any, definitions: dict[str, Schema]) -> Schema:
    if cls == Move:
        return {"type": "string", "pattern": _MOVE}
    if cls is Card:
        return {"type": "string", "pattern": f"^{_CARD}$"}
    if cls is records.Seed:
        return {"type": "string", "pattern": "^-?[0-9]+$"}
    if cls is records.Bonus:
        pair = [{"type": "string"}, {"type": "integer"}]
        return {"type": "array", "prefixItems": pair, "minItems": 2, "maxItems": 2}
    if cls in (Rank, Phase):
        return {"enum": list(map(str, cls))}
    if cls is Variant:
        options = {name: _option(option.kind, definitions) for name, option in OPTIONS.items()}
        return _object(options, required_keys(Variant))
    if cls is Event:
        return {"oneOf": [_event(name, kind, definitions) for name, kind in EVENT_TYPES.items()]}
    layout = _RECORDS.get(cls, cls)
    return _object(_fields(layout, definitions), required_keys(layout))


def _fields(cls: type, definitions: dict[str, Schema]) -> dict[str, Schema]:
    return {field.name: _reference(field.type, definitions) for field in attrs.fields(cls)}


def _event(name: str, kind: type, definitions: dict[str, Schema]) -> Schema:
    fields = {"type": {"const": name}, **_fields(kind, definitions), "text": {"type": "string"}}
    return _object(fields, ["type", *required_keys(kind), "text"])


def _option(kind: Kind, definitions: dict[str, Schema]) -> Schema:
    match kind:
        case Flag():
            return {"type": "boolean"}
        case Choice():
            return {"enum": list(kind.choices)}
        case Number():
            number = _integer(kind.low, kind.high)
            return _or_null(number) if kind.or_none else number
        case Ranks():
            return _reference(tuple[Rank, ...], definitions)
        case Rules():
            return _reference(tuple[records.RuleRecord, ...], definitions)
        case Values():
            return {
                "type": "object",
                "propertyNames": {"pattern": f"^({_RANK}|{_CARD})$"},
                "properties": {str(rank): _integer(0, MAX_VALUE) for rank in Rank},
                "additionalProperties": _integer(0, MAX_VALUE),
                "required": list(map(str, Rank)),
            }
    raise NotImplementedError(kind)


def _object(properties: dict[str, Any], required: list[str]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _integer(low: int, high: int) -> Schema:
    return {"type": "integer", "minimum": low, "maximum": high}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}
