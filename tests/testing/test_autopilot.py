import queens as q
from queens import testing
from tests.helpers import MILLE
from tests.testing.test_strategies import examples


def test_an_example_lists_few_moves_even_if_each_hand_has_thousands(monkeypatch):
    variant = MILLE.replace(decks=8, hand_size=50, wild_ranks="2 3 4 5 6 7 8 9 10 J K A")
    listed, legal_moves = [], q.GameState.legal_moves

    def counted(state):
        listed.append(len(moves := legal_moves(state)))
        return moves

    monkeypatch.setattr(q.GameState, "legal_moves", counted)
    examples(testing.states(variant), 30)
    assert max(listed) > 4_000
    assert sum(listed) < 30 * 20_000
