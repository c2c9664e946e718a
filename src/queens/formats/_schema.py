"""JSON Schemas, derived from the same classes and layouts that the converter reads."""

from enum import EnumType
from types import NoneType
from typing import Any, Never, get_args

import attrs

from queens._engine.board import Phase
from queens._model.cards import Card, Rank
from queens._model.events import Event
from queens._model.moves import Move
from queens._model.refusals import DETAILS
from queens._variant.option_kinds import Cards, Choice, Flag, Kind, Number, Ranks, Rules, Values
from queens._variant.options import OPTIONS, Option
from queens._variant.rule import Rule
from queens._variant.rule_validation import rule_fields
from queens._variant.values import MAX_VALUE
from queens._variant.variant import Variant
from queens.formats import _documents as documents
from queens.formats import _layouts as layouts
from queens.formats import _rules
from queens.formats._converter import converter
from queens.formats._hints import is_fixed_tuple, is_list, is_literal, item_types, union_members
from queens.formats._rules import SHELF, RuleClasses, RulesByName
from queens.rules._fields import Within

Schema = dict[str, Any]

_SIMPLE_TYPES: dict[object, Schema] = {
    NoneType: {"type": "null"},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    layouts.Fields: {"type": "object"},
    Any: {},
    Never: {"not": {}},
}
_RANK_PATTERN = "([2-9JQKA]|10)"
_CARD_PATTERN = f"({_RANK_PATTERN}[CDHS]|JK)"
_MOVE_PATTERN = (
    f"^(draw|take|deal|pass|pile(( {_CARD_PATTERN}){{2}})?|meld( {_CARD_PATTERN}){{3}}"
    f"|discard {_CARD_PATTERN}|layoff {_CARD_PATTERN}( on ({_RANK_PATTERN}|JK))?)$"
)


def json_schema(cls: object, *, rules: RuleClasses | None = None) -> dict[str, Any]:
    """The JSON Schema (draft 2020-12) of the documents that `to_dict` writes for a class.

    Args:
        cls: Any class that `from_dict` accepts.
        rules: The classes of `Rule` that a variant may have, besides the shelf's. The schema then
            has all that a form needs: what each option means, and each rule's fields.
            If `rules` is left out, the schema accepts any rule.

    >>> json_schema(Variant)["properties"]["decks"]
    {'type': 'integer', 'minimum': 1, 'maximum': 10}
    >>> win_by = json_schema(Variant, rules=[])["properties"]["rules"]["items"]["anyOf"][-1]
    >>> win_by["properties"]["fields"]["properties"]
    {'margin': {'type': 'integer', 'minimum': 1, 'maximum': 1000000, 'default': 100}}
    """
    kind = documents.document_kind(cls)
    writer = _SchemaWriter(None if rules is None else _rules.rules_by_name(rules))
    body = writer.definition(documents.CONTENT_TYPES[kind])
    for choice in body.get("oneOf", [body]):
        header = {"kind": {"const": kind}, "version": {"const": documents.VERSION}}
        properties = header | choice["properties"] | {"meta": {"type": "object"}}
        choice.update(_object(properties, [*header, *choice["required"]]))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"queens {kind}, format version {documents.VERSION}",
        **body,
        "$defs": writer.definitions,
    }


class _SchemaWriter:
    """Writes one schema, in which each named type is defined only once."""

    def __init__(self, rules: RulesByName | None) -> None:
        self.rules = rules
        self.definitions: dict[str, Schema] = {}

    def field(self, cls: Any) -> Schema:
        """The schema for a field of this type. For a named type it is a reference."""
        if cls in _SIMPLE_TYPES:
            return dict(_SIMPLE_TYPES[cls])
        if is_list(cls):
            return self.array(cls)
        if is_literal(cls):
            return {"const": converter.unstructure(*get_args(cls))}
        if cls == Move or cls == Move | None:
            move = self.reference("Move", {"type": "string", "pattern": _MOVE_PATTERN})
            return move if cls == Move else _or_null(move)
        if union_members(cls):
            return {"anyOf": list(map(self.field, union_members(cls)))}
        if isinstance(cls, EnumType) and cls not in (Rank, Phase):
            # Written inline, as a user's enum could have the same name as one of our types.
            return self.definition(cls)
        return self.reference(cls.__name__.removesuffix("Record"), self.definition(cls))

    def reference(self, name: str, definition: Schema) -> Schema:
        """Add a definition to `$defs`, and return a reference to it."""
        self.definitions[name] = definition
        return {"$ref": f"#/$defs/{name}"}

    def array(self, cls: Any) -> Schema:
        items = [self.field(kind) for kind in item_types(cls)]
        different = [item for place, item in enumerate(items) if item not in items[:place]]
        any_item = items[0] if len(different) == 1 else {"anyOf": different}
        schema: Schema = {"type": "array", "items": any_item}
        if is_fixed_tuple(cls):
            # `items` then adds nothing, but some generators of TypeScript ignore `prefixItems`.
            size = len(get_args(cls))
            schema |= {"prefixItems": items, "minItems": size, "maxItems": size}
        return schema

    def definition(self, cls: Any) -> Schema:
        """The full schema of a named type."""
        if cls is Card:
            return {"type": "string", "pattern": f"^{_CARD_PATTERN}$"}
        if cls is layouts.Seed:
            return {"type": "string", "pattern": "^-?[0-9]+$"}
        if cls is layouts.Bonus:
            return self.array(tuple[str, int])
        if cls is layouts.Details:
            known = {name: self.field(kind) for name, kind in DETAILS.items()}
            return {"type": "object", "properties": known}
        if isinstance(cls, EnumType):
            return {"enum": converter.unstructure([*cls])}
        if cls is Variant:
            options = {name: self.option(option) for name, option in OPTIONS.items()}
            return _object(options, layouts.required_keys(Variant))
        if cls is Event:
            kinds = documents.EVENT_TYPES.items()
            return {"oneOf": [self.event(name, kind) for name, kind in kinds]}
        saved = layouts.LAYOUTS[cls].record_class if cls in layouts.LAYOUTS else cls
        return _object(self.fields(saved), layouts.required_keys(saved))

    def fields(self, cls: type) -> dict[str, Schema]:
        return {field.name: self.field(field.type) for field in attrs.fields(cls)}

    def event(self, name: str, kind: type) -> Schema:
        fields = {"type": {"const": name}, **self.fields(kind), "text": {"type": "string"}}
        return _object(fields, ["type", *layouts.required_keys(kind), "text"])

    def option(self, option: Option) -> Schema:
        description = {} if self.rules is None else {"description": option.meaning}
        return self.option_values(option.kind) | description

    def option_values(self, kind: Kind) -> Schema:
        match kind:
            case Flag():
                return {"type": "boolean"}
            case Choice():
                return {"enum": [*kind.choices]}
            case Number():
                number = _integer(kind.low, kind.high)
                return _or_null(number) if kind.or_none else number
            case Ranks():
                return self.array(tuple[Rank, ...])
            case Cards():
                return self.array(tuple[Card, ...])
            case Rules() if self.rules:
                return {"type": "array", "items": {"anyOf": [*map(self.rule, self.rules.values())]}}
            case Rules():
                return self.array(tuple[layouts.RuleRecord, ...])
            case Values():
                return {
                    "type": "object",
                    "propertyNames": {"pattern": f"^({_RANK_PATTERN}|{_CARD_PATTERN})$"},
                    "properties": {str(rank): _integer(0, MAX_VALUE) for rank in Rank},
                    "additionalProperties": _integer(0, MAX_VALUE),
                    "required": [*map(str, Rank)],
                }
        raise NotImplementedError(kind)

    def rule(self, kind: type[Rule]) -> Schema:
        fields = {key: self.field(hint) for key, hint in _rules.field_types(kind).items()}
        required = [key for key, field in rule_fields(kind).items() if field.required]
        if kind in SHELF.values():
            # With fewer, loading would take it for a user's own rule.
            required = [key for key, field in rule_fields(kind).items() if not field.is_new]
            for field in attrs.fields(kind):  # type: ignore[arg-type]
                if isinstance(within := field.validator, Within):
                    # The limits go on the number, which may be beside a null or inside a list.
                    schema = fields[field.name]
                    number = schema["anyOf"][0] if within.or_none else schema.get("items", schema)
                    number.update(_integer(within.low, within.high))
        for key, value in _rules.default_fields(kind).items():
            fields[key]["default"] = value
        parts = {"name": {"const": kind.name}, "fields": _object(fields, required)}
        # `Rule.describe` reads the docstring. The class's own version may need its fields' values.
        return {"description": Rule.describe(object.__new__(kind)), **_object(parts, [*parts])}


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
