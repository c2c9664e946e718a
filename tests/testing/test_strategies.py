from collections import Counter
from itertools import pairwise

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import queens as q
from queens import rules, testing
from queens._variant.options import OPTIONS
from queens.testing._snippets import GameSnippet
from tests.engine.test_own_rules import calling
from tests.engine.test_refusals import CASES as REFUSALS
from tests.helpers import MILLE, PARTNERSHIP, laying, play


def examples(strategy, count=100):
    found = []

    @settings(max_examples=count)
    @given(strategy)
    def collect(value):
        found.append(value)

    collect()
    return found


def edge_cases(game):
    state, events = game.state, game.events(None)
    kinds = [type(event) for event in events]
    results = state.rounds
    return {
        "pile taken": q.TookPile in kinds,
        "reshuffle": q.Reshuffled in kinds,
        "blocked": any(result.went_out is None for result in results),
        "out with no discard": (q.LaidOff, q.WentOut) in pairwise(kinds),
        "tie": len(state.winners) > 1,
        "finished": state.is_over,
        "later round": state.round_number > 1,
    }


@pytest.mark.proof
@pytest.mark.parametrize(("variant", "count"), [(None, 800), (PARTNERSHIP, 300)])
def test_games_reach_the_edge_cases(variant, count):
    reached = Counter()
    for game in examples(testing.games(variant), count):
        reached.update(edge_cases(game))
    # A preset's match cannot end in a tie, because it has no last round.
    assert {name for name, times in reached.items() if not times} == ({"tie"} if variant else set())


@pytest.mark.long
def test_variants_vary_every_option():
    found = examples(testing.variants(), 300)
    assert [name for name in OPTIONS if len({getattr(v, name) for v in found}) < 2] == ["rules"]


@given(testing.variants(MILLE, players=st.integers(2, 16), target=500))
def test_named_options_are_pinned_or_drawn_and_the_rest_give_way_only_if_they_must(variant):
    assert variant.replace(players=2, decks=2) == MILLE.replace(target=500)
    assert variant.decks == 2 or 15 * variant.players + 2 > 52 * (variant.decks - 1)


@pytest.mark.long
@pytest.mark.parametrize(
    "pinned",
    [
        {"teams": 3},
        {"decks": 1, "hand_size": 25},
        {"jokers": "banked"},
        {"opening_sets": 3},
        {"players": 15},
        {"teams": 4, "decks": 1, "hand_size": 6},
    ],
)
def test_pinned_options_hold(pinned):
    for variant in examples(testing.variants(**pinned), 40):
        assert {name: getattr(variant, name) for name in pinned} == pinned


def test_wild_jokers_make_the_joker_rule_give_way():
    assert {v.jokers for v in examples(testing.variants(wild_ranks="JK"), 30)} == {"sets"}


def test_only_the_callers_own_clashes_are_filtered():
    found = examples(testing.variants(MILLE, players=st.integers(3, 4), teams=2), 10)
    assert {variant.players for variant in found} == {4}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: testing.variants(dekcs=st.just(2)), "'decks'"),
        (lambda: testing.variants(decks=11), "decks"),
        (lambda: testing.variants(players=5, teams=2), "teams"),
        (lambda: testing.states("mille"), "must be a Variant"),
        (lambda: testing.states(phase="over"), "Phase"),
        (lambda: testing.states(MILLE.replace(target=None), "game_over"), "max_rounds"),
    ],
)
def test_an_impossible_request_is_an_error(make, cause):
    with pytest.raises(q.QueensError, match=cause):
        examples(make())


@pytest.mark.long
@pytest.mark.parametrize("phase", q.Phase)
@pytest.mark.parametrize(
    "variant", [None, MILLE, testing.variants(MILLE, max_rounds=2)], ids=["any", "one", "some"]
)
def test_states_in_one_phase(variant, phase):
    assert {state.phase for state in examples(testing.states(variant, phase), 20)} == {phase}


@pytest.mark.parametrize(("state", "reason"), [(case[0], case[2]) for case in REFUSALS])
def test_illegal_moves_are_near_misses_that_reach_every_rule(state, reason):
    moves = examples(testing.illegal_moves(state), 500)  # More than there are.
    assert reason in {state.view(state.to_move).why_not(move).reason for move in moves}


def test_a_match_that_only_a_rule_ends_is_reached():
    variant = MILLE.replace(target=None, rules=[calling("winners", lambda end, usual: (1,))])
    assert {state.winners for state in examples(testing.states(variant, "game_over"), 5)} == {(1,)}


def test_a_finished_match_has_no_legal_move_to_draw():
    assert testing.legal_moves(
        play(laying(MILLE.replace(max_rounds=1), "5C"), "discard 5C")
    ).is_empty


TYPES = [getattr(q, name) for name in q.__all__]


@pytest.mark.parametrize(
    "cls", [t for t in TYPES if isinstance(t, type) and not issubclass(t, Exception | dict)]
)
def test_from_type_gives_every_public_type(cls):
    found = examples(st.from_type(cls), 5)
    assert found
    assert all(isinstance(value, cls) and str(value) for value in found)


@pytest.mark.parametrize("cls", [getattr(rules, name) for name in rules.__all__])
def test_from_type_varies_every_field_of_each_rule_on_the_shelf(cls):
    found = examples(st.from_type(cls), 25)
    assert {type(rule) for rule in found} == {cls}
    for name in attrs.fields_dict(cls):
        assert len({getattr(rule, name) for rule in found}) > 1, name


@pytest.mark.long
def test_variants_draw_on_the_whole_shelf():
    found = examples(testing.variants(PARTNERSHIP, shelf=True), 80)
    assert {type(rule).__name__ for one in found for rule in one.rules} == set(rules.__all__)


def test_from_type_gives_options_that_make_a_variant():
    assert len({q.Variant(**options) for options in examples(st.from_type(q.Options), 5)}) > 1


def pasted(error):
    [snippet] = [note for note in error.__notes__ if note.startswith("from queens")]
    names = {}
    exec(snippet, names)
    return names["game"]


def test_a_failure_shrinks_to_a_few_moves_near_a_preset_and_can_be_pasted():
    @given(testing.states())
    def nobody_lays(state):
        assert not any(state.sets)

    with pytest.raises(AssertionError) as caught:
        nobody_lays()
    game = pasted(caught.value)
    assert any(game.state.sets)
    assert len(game.moves) <= 6
    assert repr(game.start.variant).count("=") <= 1


@given(testing.games())
def test_a_pasted_state_is_the_state_that_failed(game):
    names = {}
    exec(repr(GameSnippet(game, history_matters=False)), names)
    assert names["state"] == game.state
