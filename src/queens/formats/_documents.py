"""Writing and reading documents. A document is a `kind`, a format `version` and an object's fields.

The public functions come first. Below them are the converter's hooks for the game's own objects,
whose errors say where in the document the data is wrong, and why.
"""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextvars import ContextVar
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, overload

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn

from queens._model.arguments import require, whole_number
from queens._model.chance import to_seed
from queens._model.errors import ParseError, QueensError, quoted, suggestion
from queens._model.events import KINDS, Event, Resumed, RoundScored
from queens._model.moves import Move, parse_move
from queens._model.refusals import DETAILS, IllegalMoveError
from queens._model.text import snake_case
from queens._play.game import Game
from queens._play.score_pad import ScorePad
from queens._play.state import GameState, PlayerView
from queens._variant.options import OPTIONS, plain_options
from queens._variant.values import CardValues
from queens._variant.variant import Variant
from queens.formats import _layouts as layouts
from queens.formats import _rules
from queens.formats._converter import VERSION_HINT, PathError, converter, expect, with_location
from queens.formats._layouts import MAX_MOVES, check_move_count, required_keys
from queens.formats._rules import RuleClasses, RulesByName
from queens.formats._text import MAX_SIZE, decoded, read_json, start_clock

VERSION = 1

T = TypeVar("T")
ReadHook = Callable[[Any, Any], Any]  # Takes the data and the type to read.
Saveable = (
    Variant
    | GameState
    | PlayerView
    | Game
    | ScorePad
    | Move
    | Event
    | Sequence[Event]
    | IllegalMoveError
)


@attrs.frozen
class _OneMove:
    move: Move


@attrs.frozen
class _Events:
    events: tuple[Event, ...]


# For each kind of document, the class whose fields it holds.
CONTENT_TYPES: dict[str, type] = {
    "variant": Variant,
    "state": GameState,
    "view": PlayerView,
    "game": Game,
    "score_pad": ScorePad,
    "event": Event,
    "move": _OneMove,
    "events": _Events,
    "error": IllegalMoveError,
}

attrs.resolve_types(Resumed, {"PlayerView": PlayerView})  # Its module cannot import that class.
EVENT_TYPES = {snake_case(kind.__name__): kind for kind in KINDS}

# The rule classes that the caller allows. cattrs cannot pass extra arguments to its hooks.
_rule_classes: ContextVar[RulesByName] = ContextVar("rule_classes")


def to_dict(obj: Saveable) -> dict[str, Any]:
    """A variant, state, view, game, pad, move, event, list of events or refusal as JSON data.

    >>> from queens import Discard
    >>> to_dict(Discard("QS"))
    {'kind': 'move', 'version': 1, 'move': 'discard QS'}
    """
    content: object = obj
    if isinstance(obj, tuple | list) and all(isinstance(item, Event) for item in obj):
        content = _Events(tuple(obj))
    elif isinstance(obj, Move):
        content = _OneMove(obj)
    kind = document_kind(type(content))
    return {"kind": kind, "version": VERSION, **converter.unstructure(content, CONTENT_TYPES[kind])}


@overload
def from_dict(
    data: object, cls: Callable[..., T], *, rules: RuleClasses = (), max_moves: int = MAX_MOVES
) -> T: ...
@overload
def from_dict(
    data: object, cls: UnionType, *, rules: RuleClasses = (), max_moves: int = MAX_MOVES
) -> Move: ...
def from_dict(
    data: object, cls: Any, *, rules: RuleClasses = (), max_moves: int = MAX_MOVES
) -> Any:
    """Validate data that `to_dict` wrote, in this or an earlier release, and rebuild the object.

    Args:
        data: The plain data.
        cls: `Variant`, `GameState`, `PlayerView`, `Game`, `ScorePad`, `Move`, `Event`,
            ``list[Event]`` or `IllegalMoveError`.
        rules: The classes of `Rule` that may be built. Loading never imports code.
        max_moves: A longer game is refused before any of it is played. A server can bound its
            work by setting this below the format's own limit.

    Raises:
        QueensError: The data is malformed, or breaks a rule. The message says where and why.
    """
    kind = document_kind(cls)
    fields = dict(expect(data, dict))
    version = fields.pop("version", None)
    if not isinstance(fields.pop("meta", {}), dict):  # Programs keep their own data there.
        raise ParseError("meta: Expected an object.")
    if type(version) is not int or version < 1:
        raise ParseError(f"version: Expected a format version from 1 up, not {quoted(version)}.")
    if version > VERSION:
        raise ParseError(
            f"version: This is format version {quoted(version)}, and this release reads up to "
            f"{VERSION}. Upgrade queens-cards."
        )
    if (saved_kind := fields.pop("kind", None)) != kind:
        raise ParseError(f"kind: Expected {kind!r}, not {quoted(saved_kind)}.")
    whole_number("max_moves", max_moves, 0, MAX_MOVES)
    if kind == "game" and isinstance(moves := fields.get("moves"), list):
        check_move_count(len(moves), max_moves)
    content = _read_content(fields, CONTENT_TYPES[kind], _rules.rules_by_name(rules))
    if isinstance(content, _Events):
        return get_origin(cls)(content.events)
    loaded = content.move if isinstance(content, _OneMove) else content
    if not isinstance(loaded, cls):
        raise ParseError(f"Expected a {cls.__name__}, not a {type(loaded).__name__}.")
    return loaded


def dumps(obj: Saveable, *, meta: Mapping[str, object] | None = None) -> str:
    """Like `to_dict`, but returns JSON text. Anything that `loads` could not read is refused.

    Args:
        obj: What to write.
        meta: Your own data, such as the players' names. Loading skips it, so read it back with
            ``json.loads(text)["meta"]``.
    """
    document = to_dict(obj)
    if meta is not None:
        document["meta"] = _checked_meta(meta)
    return decoded(json.dumps(document), MAX_SIZE)  # The same check of size as on loading.


def _checked_meta(meta: object) -> object:
    if not isinstance(meta, Mapping):
        raise QueensError(f"meta must be a mapping, not {quoted(meta)}.")
    try:
        return read_json(json.dumps({"meta": dict(meta)}, allow_nan=False))["meta"]
    except (TypeError, ValueError, RecursionError) as error:
        raise QueensError(f"meta cannot be saved as JSON: {error}") from None


@overload
def loads(
    text: str | bytes, cls: Callable[..., T], *, rules: RuleClasses = (), max_moves: int = MAX_MOVES
) -> T: ...
@overload
def loads(
    text: str | bytes, cls: UnionType, *, rules: RuleClasses = (), max_moves: int = MAX_MOVES
) -> Move: ...
def loads(
    text: str | bytes, cls: Any, *, rules: RuleClasses = (), max_moves: int = MAX_MOVES
) -> Any:
    """Like `from_dict`, but reads JSON text."""
    return from_dict(read_json(decoded(text, MAX_SIZE)), cls, rules=rules, max_moves=max_moves)


def document_kind(cls: Any) -> str:
    """The `kind` of the documents that hold this class."""
    if cls == Move or cls in get_args(Move):
        return "move"
    if cls in (list[Event], tuple[Event, ...]):
        return "events"
    for kind, content_type in CONTENT_TYPES.items():
        if isinstance(cls, type) and issubclass(cls, content_type):
            return kind
    raise QueensError(
        f"There is no format for {quoted(cls)}. "
        "There is one for Variant, GameState, PlayerView, Game, ScorePad, Move, Event, "
        "list[Event] and IllegalMoveError."
    )


# Hooks for the game's own objects


def _read_content(data: object, cls: Any, rules: RulesByName) -> Any:
    """Run the converter, and put the path of any error at the start of its message."""
    start_clock()
    token = _rule_classes.set(rules)
    try:
        return converter.structure(data, cls)
    except PathError as wrapped:
        raise with_location(wrapped.path.lstrip("."), wrapped.error) from None
    finally:
        _rule_classes.reset(token)


def _expect_keys(data: Any, keys: Collection[str], required: list[str]) -> dict[str, Any]:
    for key in expect(data, dict):
        if key not in keys:
            raise ParseError(f"Unknown key {quoted(key)}. {suggestion(key, keys)} {VERSION_HINT}")
    for key in required:
        if key not in data:
            raise ParseError(f"The key {key!r} is missing.")
    return dict(data)


def _object_reader(cls: type) -> ReadHook:
    """Make the hook for an attrs class. It checks the keys, and reports only the first error."""
    read = make_dict_structure_fn(cls, converter)  # type: ignore[var-annotated]
    keys, required = attrs.fields_dict(cls), required_keys(cls)

    def hook(data: Any, _: Any) -> Any:
        try:
            return read(_expect_keys(data, keys, required), cls)
        except cattrs.ClassValidationError as errors:
            by_field, _others = errors.group_exceptions()
            error, note = by_field[0]
            raise PathError(f".{note.name}", error) from None

    return hook


def _read_seed(data: Any, _: Any) -> int:
    if not re.fullmatch(r"-?[0-9]{1,80}", expect(data, str)):
        raise ParseError(f"A seed is a string of at most 80 digits, not {quoted(data)}.")
    return to_seed(int(data))


def _read_variant(data: Any, _: Any) -> Variant:
    options = _expect_keys(data, OPTIONS, required_keys(Variant))
    options["values"] = CardValues(options["values"])
    try:
        saved = converter.structure(options.get("rules", []), tuple[layouts.RuleRecord, ...])
    except (QueensError, PathError) as error:
        raise PathError(".rules", error) from None
    classes = _rule_classes.get()
    for rule in saved:
        _rules.check_shelf_fields(rule.name, rule.fields, classes)
    options["rules"] = _rules.build_rules([(rule.name, rule.fields) for rule in saved], classes)
    return Variant(**options)


def _write_variant(variant: Variant) -> dict[str, Any]:
    rules = [{"name": rule.name, "fields": _rules.write_fields(rule)} for rule in variant.rules]
    options = plain_options(variant) | {"rules": rules}
    return {
        name: value
        for name, value in options.items()
        if not OPTIONS[name].since or getattr(variant, name) != OPTIONS[name].default
    }


def _read_bonus(data: Any, _: Any) -> tuple[str, int]:
    if len(expect(data, list)) != 2:
        raise ParseError(f"Expected a rule's name and its points, not {quoted(data)}.")
    return expect(data[0], str), converter.structure(data[1], int)


def _read_details(data: Any, _: Any) -> dict[str, Any]:
    details = expect(data, dict).items()
    return {name: converter.structure(value, DETAILS.get(name, Any)) for name, value in details}


def _write_details(details: dict[str, Any]) -> dict[str, Any]:
    data = {name: converter.unstructure(value) for name, value in details.items()}
    _read_details(data, None)  # An error that a program made may hold values that JSON cannot.
    return data


def _read_move(data: Any, cls: Any) -> Move | None:
    if data is None and cls == Move | None:
        return None
    return parse_move(expect(data, str))


def _read_event(data: Any, _: Any) -> Any:
    fields = dict(expect(data, dict))
    try:
        type_name = expect(fields.pop("type", None), str)
        if type_name not in EVENT_TYPES:
            hint = suggestion(type_name, EVENT_TYPES)
            raise ParseError(f"{quoted(type_name)} is unknown. {hint}")
    except ParseError as error:
        raise PathError(".type", error) from None
    kind = EVENT_TYPES[type_name]
    fields.pop("text", None)  # The sentence is for display, and a later release may reword it.
    event: Any = converter.structure(fields, kind)
    for name, value in fields.items():
        items = value if type(value) is list else [value]
        numbers = [item for item in items if type(item) is int]
        require(name == "scores" or min(numbers, default=0) >= 0, f"{name} cannot be negative.")
    if kind is RoundScored:
        require(
            len(event.hands) >= len(event.scores) == len(event.result.sides),
            "scores and result.sides need one entry for each side, and hands one for each seat.",
        )
    return event


def _write_event(event: Event) -> dict[str, Any]:
    if type(event) not in KINDS:
        raise QueensError(f"There is no format for your own kind of event, {type(event).__name__}.")
    fields = converter.unstructure(event, type(event))
    return {"type": snake_case(type(event).__name__), **fields, "text": str(event)}


def _register(cls: Any, write: Callable[[Any], Any], read: ReadHook) -> None:
    # Match by equality, as registering the class itself would catch its subclasses too.
    converter.register_unstructure_hook_func(lambda other: other == cls, write)
    converter.register_structure_hook_func(lambda other: other == cls, read)


def _register_layout(cls: type, layout: layouts.Layout) -> None:
    _register(
        cls,
        lambda value: converter.unstructure(layout.record(value)),
        lambda data, _: layout.restore(converter.structure(data, layout.record_class)),
    )


converter.register_structure_hook_factory(attrs.has, _object_reader)
_register(Move, str, _read_move)
_register(Move | None, lambda move: move and str(move), _read_move)
_register(layouts.Details, _write_details, _read_details)
_register(layouts.Fields, dict, lambda data, _: expect(data, dict))
_register(layouts.Bonus, list, _read_bonus)
_register(layouts.Seed, str, _read_seed)
_register(Variant, _write_variant, _read_variant)
_register(Event, _write_event, _read_event)
for _cls, _layout in layouts.LAYOUTS.items():
    _register_layout(_cls, _layout)
