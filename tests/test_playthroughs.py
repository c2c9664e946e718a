"""One recorded match for each preset and table, so that any change of behaviour shows as a diff.

`python -m tests.test_playthroughs` records them again.
"""

import hashlib
from pathlib import Path

import pytest

from queens import Game, Variant, tables
from tests.helpers import spelt
from tests.recorded import of_recorded_kinds

FOLDER = Path(__file__).with_name("playthroughs")
PRESETS = ["solo", "bank", "partnership", "mille"]
VARIANTS = {name: Variant.preset(name).replace(max_rounds=3) for name in PRESETS} | {
    "canasta": tables.canasta().replace(max_rounds=2),
    "hand_and_foot": tables.hand_and_foot().replace(max_rounds=1),
}


def pick(moves, number):
    """Mostly lay and take piles, by a hash that no version of Python can change."""
    chance = hashlib.sha256(str(number).encode()).digest()
    keen = [move for move in moves if str(move).startswith(("pile", "meld", "layoff", "draw"))]
    choices = keen if keen and chance[0] % 5 else moves
    return choices[chance[1] % len(choices)]


def playthrough(name):
    game = Game.new(VARIANTS[name], seed=2026)
    lines = [repr(game.state.variant), *map(str, of_recorded_kinds(game.events(None)))]
    while not game.state.is_over:
        state, number = game.state, len(game.moves)
        moves = state.legal_moves()
        digest = hashlib.sha256(", ".join(map(str, moves)).encode()).hexdigest()[:6]
        game = game.apply(pick(moves, number))
        events = of_recorded_kinds(game.events(state.to_move, since=number))
        told = " ".join(str(event) for event in events if event.move_number)
        lines.append(f"{spelt(state.hands[state.to_move])} | {len(moves)} moves {digest} | {told}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", VARIANTS)
def test_the_recorded_match_plays_out_as_it_did(name):
    assert playthrough(name).splitlines() == (FOLDER / f"{name}.txt").read_text().splitlines()


if __name__ == "__main__":
    for name in VARIANTS:
        (FOLDER / f"{name}.txt").write_text(playthrough(name))
