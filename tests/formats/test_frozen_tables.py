"""Files saved by 0.4.0: both tables, feet, cards laid aside, closed sets, a checkpoint, a pass."""

import json

import attrs
import pytest

from queens import LaidAside, Pass, Rank, UpcardCovered, tables
from queens.formats import dumps, load_variant, loads
from queens.rules import BooksToGoOut, ConcealedBonus, HeldPenalty
from tests.formats.test_documents import CLASSES, FROZEN, VALIDATORS, without_answers
from tests.recorded import of_recorded_kinds

FOLDER = FROZEN / "0.4.0"
NAMES = [
    *(f"canasta_{kind}" for kind in ("variant", "game", "events", "score_pad")),
    *(f"hand_and_foot_{kind}" for kind in ("variant", "game", "state", "view", "events")),
    "hand_and_foot_checkpoint",
    "passed_game",
]


def saved(name):
    text = (FOLDER / f"{name}.json").read_text()
    return loads(text, CLASSES[json.loads(text)["kind"]])


@pytest.mark.parametrize("name", NAMES)
def test_each_opens_whole(name):
    text = (FOLDER / f"{name}.json").read_text().strip()
    assert without_answers(dumps(saved(name))) == text
    data = json.loads(text)
    VALIDATORS[data["kind"]].validate(data)


@pytest.mark.parametrize("name", ["canasta", "hand_and_foot"])
def test_a_file_that_only_names_a_table_keeps_its_meaning(name):
    then = saved(f"{name}_variant")
    # Canasta has since been given the classic waiver of the opening.
    rules = [
        attrs.evolve(rule, waives_opening=True) if isinstance(rule, ConcealedBonus) else rule
        for rule in then.rules
    ]
    assert load_variant(FOLDER / f"{name}.toml") == then.replace(rules=rules)


def test_the_house_rules_change_drop_and_repeat_rules():
    house = load_variant(FOLDER / "house_rules.toml")
    assert house.replace(rules=[]) == tables.hand_and_foot(2).replace(foot_size=11, rules=[])
    assert "unlaid_ranks" not in [rule.name for rule in house.rules]
    assert BooksToGoOut(clean=2, dirty=2) in house.rules
    assert house.rules[-2:] == (HeldPenalty("3C 3S"), HeldPenalty("QS", points=30))


def test_canasta_is_dealt_and_scored_as_it_was():
    game, events = saved("canasta_game"), saved("canasta_events")
    assert {LaidAside, UpcardCovered} <= set(map(type, events))
    assert of_recorded_kinds(game.events(0))[: len(events)] == events
    assert game.state.scores == (115 - 130 + 200, 380 - 75 + 100 + 100 + 300)


def test_the_pad_keeps_the_cards_laid_aside():
    assert saved("canasta_score_pad").scores == (1160, -125)


def test_the_state_keeps_its_feet_its_closed_sets_and_its_future():
    state, game = saved("hand_and_foot_state"), saved("hand_and_foot_game")
    assert (state.foot_sizes, tuple(map(len, state.aside))) == ((13, 0, 13, 13), (2, 3))
    assert [len(laid.cards) for laid in state.sets[0] if laid.rank is Rank.EIGHT] == [7, 6]
    assert state.view(state.to_move) == saved("hand_and_foot_view")
    events = saved("hand_and_foot_events")
    assert of_recorded_kinds(game.events(0))[: len(events)] == events
    for move in game.moves[75:]:
        state = state.apply(move)
    assert (state, state.scores) == (game.state, (3810, 4750))


def test_the_checkpoint_goes_on_from_its_move():
    game, whole = saved("hand_and_foot_checkpoint"), saved("hand_and_foot_game")
    assert (game.moves_before, game.move_count, game.state) == (75, 151, whole.state)


def test_the_game_keeps_its_pass_and_the_totals_carried_over():
    game = saved("passed_game")
    assert game.moves[199] == Pass()
    assert (game.state.round_number, game.state.scores) == (3, (925, 565))
