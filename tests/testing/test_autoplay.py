import random

import pytest

import queens as q
from queens import testing
from queens.testing._autoplay import STYLES, Budget, Scenario, eager, holding_back, keeping
from queens.testing._snippets import GameSnippet
from tests.helpers import MILLE, PARTNERSHIP, laying, position
from tests.testing.test_strategies import examples

TWOS = frozenset(q.parse_cards("2C 2D 2H 2S"))


@pytest.mark.long
def test_an_example_lists_few_moves_even_if_each_hand_has_thousands(monkeypatch):
    variant = MILLE.replace(decks=8, hand_size=50, wild_ranks="2 3 4 5 6 7 8 9 10 J K A")
    listed, legal_moves = [], q.GameState.legal_moves

    def counted(state):
        listed.append(len(moves := legal_moves(state)))
        return moves

    monkeypatch.setattr(q.GameState, "legal_moves", counted)
    examples(testing.states(variant), 30)
    assert max(listed) > 4_000
    assert sum(listed) < 30 * 25_000


@pytest.mark.parametrize("style", [*STYLES, holding_back, keeping(TWOS, eager)])
def test_a_style_chooses_among_whatever_moves_are_left_to_it(style):
    rng = random.Random(0)
    for state in [
        position(PARTNERSHIP, "7C 7D 2C", ["9C 9D 9H"], pile="7H"),
        laying(PARTNERSHIP, "7C 7D 7H 9S 2C KS", ["9C 9D 9H"]),
    ]:
        moves = state.legal_moves()
        for _ in range(100):
            left = tuple(move for move in moves if rng.random() < 0.4) or moves
            assert style(left, rng) in left


def test_kept_cards_go_only_when_nothing_else_can():
    def choice(hand):
        moves = laying(PARTNERSHIP, hand, ["9C 9D 9H"]).legal_moves()
        return str(keeping(TWOS, eager)(moves, random.Random(0)))

    assert choice("7C 7C 2C") == "discard 7C"
    assert choice("2C 2C") == "layoff 2C on 9"


def test_the_code_for_a_scenario_rebuilds_its_deal():
    scenario = Scenario(round_number=3, dealer=1, scores=(100, 250), seed=5, is_stacked=True)
    *_, game = scenario.play(MILLE, Budget(4))
    exec(repr(GameSnippet(game)), names := {})
    assert names["state"] == game.state
