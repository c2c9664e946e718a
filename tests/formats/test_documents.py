"""`python -m tests.formats.test_documents` writes the published schemas again."""

import copy
import json
import tracemalloc
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import (
    Discard,
    Draw,
    Drew,
    Event,
    Game,
    GameState,
    IllegalMoveError,
    InvalidStateError,
    InvalidVariantError,
    Move,
    ParseError,
    PlayerView,
    QueensError,
    ScorePad,
    Variant,
)
from queens.formats import _layouts, dumps, from_dict, json_schema, loads, to_dict
from queens.formats._documents import CONTENT_TYPES
from queens.formats._text import MAX_SIZE, decoded
from queens.rules import HeldPenalty
from queens.testing import games
from tests.helpers import MILLE, position, spelt
from tests.recorded import of_recorded_kinds

FROZEN = Path(__file__).with_name("frozen") / "v1"
CLASSES = {
    "variant": Variant,
    "state": GameState,
    "view": PlayerView,
    "game": Game,
    "score_pad": ScorePad,
    "move": Move,
    "event": Event,
    "events": tuple[Event, ...],
}
SAVED = {kind: json.loads((FROZEN / f"{kind}.json").read_text()) for kind in CLASSES}
VALIDATORS = {
    kind: jsonschema.Draft202012Validator(json_schema(cls)) for kind, cls in CLASSES.items()
}


@settings(max_examples=40)
@given(games())
def test_everything_comes_back_equal_and_fits_its_schema(game):
    state, events = game.state, game.events(0)
    values = [state.variant, state, state.view(state.to_move), state.view(None), game]
    for value in [*values, *game.moves[-1:], events[-1], events[:3] + events[-6:]]:
        data = to_dict(value)
        assert json.loads(dumps(value)) == data
        assert loads(dumps(value), CLASSES[data["kind"]]) == value
        VALIDATORS[data["kind"]].validate(data)
    assert loads(dumps(game), Game).events(0) == events


@pytest.mark.parametrize("kind", CLASSES)
def test_the_frozen_files_of_version_1_open_whole(kind):
    assert dumps(from_dict(SAVED[kind], CLASSES[kind])) == json.dumps(SAVED[kind])
    VALIDATORS[kind].validate(SAVED[kind])
    assert not VALIDATORS[kind].is_valid(SAVED[kind] | {"extra": 1})


def without_answers(text):
    """A document without the answers that a view has had since 0.5.0. They come last."""
    before, found, _ = text.partition(', "pile_status":')
    return before + "}" if found else text


def test_the_frozen_files_keep_their_future():
    game, state = from_dict(SAVED["game"], Game), from_dict(SAVED["state"], GameState)
    events = from_dict(SAVED["events"], list[Event])
    assert len(set(map(type, events))) == 16  # Every kind that the first release had.
    assert list(of_recorded_kinds(game.events(1))) == events[:-1]
    assert game.state.is_over
    while game.moves and game.state != state:
        game = game.undo()
    assert (game.state, state.view(state.to_move)) == (state, from_dict(SAVED["view"], PlayerView))


def test_the_frozen_game_with_the_options_of_0_2_opens_whole():
    text = (FROZEN / "game_with_later_options.json").read_text().strip()
    game = loads(text, Game)
    assert (dumps(game), game.state.is_over) == (text, True)
    assert to_dict(game.state.variant).keys() - SAVED["variant"].keys() == {
        "pile_needs_new_set",
        "pile_on_wild",
        "opening_points",
        "opening_sets",
        "discard_to_go_out",
        "pile_outlasts_stock",
    }
    VALIDATORS["game"].validate(json.loads(text))


PUBLISHED = sorted(Path(__file__).parents[2].glob("docs/schemas/*.json"))


@pytest.mark.parametrize("kind", ["variant", "view", "event"])
def test_the_published_schemas_are_current(kind):
    [published] = [path for path in PUBLISHED if path.stem == kind]
    jsonschema.Draft202012Validator.check_schema(json_schema(CLASSES[kind]))
    assert json.loads(published.read_text()) == json_schema(CLASSES[kind])


def test_a_seed_is_a_string_and_a_view_has_none():
    state = GameState.new(MILLE, seed=2**100)
    assert to_dict(state)["seed"] == str(2**100)
    assert not {"seed", "hands", "stock"} & to_dict(state.view(0)).keys()


def test_a_program_may_keep_its_own_data_under_meta():
    data = SAVED["game"] | {"meta": {"names": ["North", "South"]}}
    assert from_dict(data, Game) == from_dict(SAVED["game"], Game)
    VALIDATORS["game"].validate(data)
    assert dumps(from_dict(data, Game), meta={"names": ("North", "South")}) == json.dumps(data)


@pytest.mark.parametrize(
    "meta",
    [
        [],
        {"a": object()},
        {"a": float("nan")},
        {1: 1, "1": 2},
        json.loads('{"a":' * 20 + "1" + "}" * 20),
    ],
)
def test_meta_that_would_not_load_is_not_written(meta):
    with pytest.raises(QueensError, match=r"^meta"):
        dumps(MILLE, meta=meta)


def changed(data, path, value):
    data = inner = copy.deepcopy(data)
    for step in path[:-1]:
        inner = inner[step]
    if value is ...:
        del inner[path[-1]]
    else:
        inner[path[-1]] = value
    return data


@pytest.mark.parametrize(
    ("kind", "path", "value", "error", "message"),
    [
        ("state", ["version"], 2, ParseError, "format version 2.*Upgrade"),
        ("state", ["version"], True, ParseError, "^version"),
        ("state", ["kind"], "view", ParseError, "Expected 'state', not 'view'"),
        ("state", ["turn"], 2.9, ParseError, "^turn: Expected a whole number, not 2.9"),
        ("state", ["turn"], "2", ParseError, "^turn: Expected a whole number"),
        ("state", ["turn"], 2**53, ParseError, "^turn: .* too large"),
        ("state", ["is_over"], "no", ParseError, "^is_over: Expected true or false"),
        ("state", ["is_over"], True, InvalidStateError, "is_over and phase disagree"),
        ("state", ["phase"], "plya", ParseError, "^phase: .*Did you mean 'play'"),
        (
            "state",
            ["trun"],
            2,
            ParseError,
            "Unknown key 'trun'. Did you mean 'turn'.* newer release",
        ),
        ("state", ["stock"], ..., ParseError, "'stock' is missing"),
        ("state", ["seed"], 7, ParseError, "^seed: Expected a string"),
        ("state", ["seed"], "1e9", ParseError, "^seed: A seed is a string"),
        ("state", ["pile"], "QS", ParseError, "^pile: Expected a list"),
        ("state", ["hands", 1, 0], "1S", ParseError, r"^hands\[1\]\[0\]: '1S' is not a card"),
        ("state", ["pile"], ["QS"] * 3, InvalidStateError, "a card too many"),
        (
            "state",
            ["sets", 1],
            [{"rank": "7", "cards": ["7C"]}],
            InvalidStateError,
            r"^sets\[1\]: 7C is an impossible set",
        ),
        (
            "state",
            ["rounds", 0, "sides", 1, "total"],
            1,
            InvalidStateError,
            r"^rounds\[0\].sides\[1\]: total must be",
        ),
        (
            "state",
            ["rounds", 0, "sides", 1, "held"],
            -1,
            InvalidStateError,
            "Only total and the points in bonuses can be negative",
        ),
        ("state", ["rounds", 0, "went_out"], 9, InvalidStateError, "went_out is not a seat"),
        (
            "state",
            ["prelude"],
            {"cuts": [], "buried": []},
            InvalidStateError,
            "prelude must be null",
        ),
        (
            "state",
            ["variant", "wild_sets"],
            "no",
            InvalidVariantError,
            "^variant: wild_sets must be",
        ),
        ("variant", ["decks"], 2.9, InvalidVariantError, "decks must be a whole number"),
        ("variant", ["decks"], ..., ParseError, "'decks' is missing"),
        ("variant", ["values", "Q"], ..., InvalidVariantError, "add Q"),
        ("view", ["stock_size"], 500, InvalidStateError, "do not add up"),
        ("view", ["hand_sizes"], [1], InvalidStateError, "hand_sizes needs one entry"),
        ("view", ["seat"], None, InvalidStateError, "empty for a spectator"),
        ("view", ["legal_moves"], ["deal"], InvalidStateError, "legal_moves"),
        (
            "game",
            ["moves", 2],
            "deal",
            IllegalMoveError,
            r"^moves\[2\]: move 3, 'deal', is illegal. The next round",
        ),
        ("game", ["moves", 2], "fold", ParseError, r"^moves\[2\]: 'fold' is not a move"),
        (
            "game",
            ["start", "prelude", "cuts", 0, "seat"],
            9,
            InvalidStateError,
            "^start: prelude.cuts",
        ),
        ("game", ["start", "prelude", "buried"], ["5C"], InvalidStateError, "natural card"),
        ("events", ["events", 1, "type"], "drwe", ParseError, r"^events\[1\].type: .*'drew'"),
        ("events", ["events", 0, "seat"], -1, InvalidStateError, "seat cannot be negative"),
        ("game", ["meta"], 5, ParseError, "^meta"),
        ("event", ["scores"], [], InvalidStateError, "one entry for each side"),
    ],
)
def test_a_bad_document_is_refused_with_the_place_and_the_cause(kind, path, value, error, message):
    with pytest.raises(error, match=message):
        from_dict(changed(SAVED[kind], path, value), CLASSES[kind])


def test_the_class_asked_for_is_the_class_given():
    assert loads(dumps(Discard("QS")), Discard) == Discard("QS")
    for call in (
        lambda: loads(dumps(Draw()), Discard),
        lambda: from_dict(SAVED["event"], Drew),
        lambda: loads("{}", dict),
        lambda: dumps([Draw()]),
        lambda: dumps(type("Chat", (Event,), {"describe": str})(move_number=0)),
        lambda: loads(None, Game),
    ):
        with pytest.raises(QueensError):
            call()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[" * 1_000_000, "nested"),
        ('{"a":' * 100_000, "nested"),
        ('{"version": ' + "9" * 1_000_000 + "}", "digits"),
        (" " * 16_000_001, "limit"),
        ('"' + '\\"' * 1_000_000, "Not valid JSON"),
        ('{"version": 1,\n "version": 1}', "'version' appears twice"),
        ('{"version": 1,\n}', "Not valid JSON at line"),
        (json.dumps(SAVED["game"] | {"moves": ["draw"] * 250_001}), "250,000 moves"),
        (b"\x81\x8d\x8f", "encoding"),
        (json.dumps(changed(SAVED["game"], ["start", "pile"], ["QS"] * 100_001)), "100,000 items"),
    ],
    ids=range(10),
)
def test_input_past_the_limits_gets_a_parse_error(text, message):
    with pytest.raises(ParseError, match=message):
        loads(text, Game)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: json.dumps(SAVED["game"] | {"moves": ["meld" + " QS" * 1_300_000]}), "too long"),
        (lambda: "[" + "[]," * 5_000_000 + "[]]", "1,000,000 lists"),
    ],
    ids=["one move", "empty lists"],
)
def test_a_flood_is_refused_before_it_fills_the_memory(make, message):
    text = make()
    tracemalloc.start()
    try:
        with pytest.raises(ParseError, match=message):
            loads(text, Game, max_moves=10)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 3 * len(text)


def test_a_game_too_long_to_load_is_not_saved_either(monkeypatch):
    monkeypatch.setattr(_layouts, "MAX_MOVES", 0)
    with pytest.raises(ParseError, match="this has 1"):
        dumps(Game(position(MILLE, "5C")).apply(Draw()))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
def test_saved_bytes_open_in_any_unicode_encoding(encoding):
    state = position(MILLE, "5C")
    assert spelt(loads(dumps(state).encode(encoding), GameState).hands[0]) == "5C"


@pytest.mark.parametrize("name", ["Zoë", "“Mamie’s”", "Q♠ 10♥", "王小明", "😀🂭"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_names_are_read_right_with_no_byte_order_mark(name, encoding):
    text = json.dumps(SAVED["game"] | {"meta": {"name": name}}, ensure_ascii=False)
    assert decoded(text.encode(encoding), MAX_SIZE) == text


def paths(data, path=()):
    steps = data if isinstance(data, dict) else range(min(len(data), 40))
    for step in steps:
        yield (*path, step)
        if isinstance(data[step], dict | list):
            yield from paths(data[step], (*path, step))


PATHS = {kind: list(paths(data)) for kind, data in SAVED.items()}
LEAVES = st.none() | st.booleans() | st.integers(-2, 20) | st.integers() | st.floats() | st.text()
JUNK = st.recursive(
    LEAVES | st.sampled_from(["JK", "2C", "2", "play", "round_over", "deal"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=500)
@given(st.sampled_from(list(CLASSES)), st.integers(0, 10**6), st.just(...) | JUNK)
def test_a_damaged_document_loads_soundly_or_raises_a_queens_error(kind, place, junk):
    path = PATHS[kind][place * 7919 % len(PATHS[kind])]
    try:
        loaded = loads(json.dumps(changed(SAVED[kind], path, junk)), CLASSES[kind])
    except QueensError:
        return
    assert loads(dumps(loaded), CLASSES[kind]) == loaded


@given(st.text() | st.binary() | JUNK.map(json.dumps), st.sampled_from(list(CLASSES.values())))
def test_noise_raises_a_queens_error(text, cls):
    with pytest.raises(QueensError):
        loads(text, cls)


if __name__ == "__main__":
    for path in PUBLISHED:
        path.write_text(json.dumps(json_schema(CLASSES[path.stem]), indent=2) + "\n")


def test_a_server_may_take_only_shorter_games():
    text = json.dumps(SAVED["game"])
    count = len(SAVED["game"]["moves"])
    assert loads(text, Game, max_moves=count).move_count == count
    with pytest.raises(ParseError, match=f"may have {count - 1:,} moves, and this has {count:,}"):
        loads(text, Game, max_moves=count - 1)
    with pytest.raises(QueensError, match="max_moves must be"):
        loads(text, Game, max_moves=None)


def test_every_key_that_a_schema_requires_is_among_its_properties():
    """Strict validators, such as ajv, refuse a schema otherwise."""

    def checked(schema):
        assert set(schema.get("required", [])) <= set(schema.get("properties", []))
        return schema

    for cls in (Variant, GameState, PlayerView, Game, ScorePad, Move, Event, list[Event]):
        json.loads(json.dumps(json_schema(cls)), object_hook=checked)


@pytest.mark.parametrize("kind", ["game", "score_pad", "view"])
def test_loading_stops_at_the_limit_on_time(monkeypatch, kind):
    monkeypatch.setattr("queens.formats._text.MAX_SECONDS", -1)
    with pytest.raises(ParseError, match="takes longer than the limit"):
        loads((FROZEN / f"{kind}.json").read_text(), CONTENT_TYPES[kind])


def test_the_number_of_rules_is_limited():
    with pytest.raises(QueensError, match="200 rules, not 201"):
        Variant(rules=[HeldPenalty(points=points) for points in range(201)])
