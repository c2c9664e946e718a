"""Play a match of four-handed partnership, and print its score sheet."""

import random

from queens import Discard, GameState, Move, TakePile, Variant, render

NAMES = ["North", "East", "South", "West"]


def choose(state: GameState, rng: random.Random) -> Move:
    """Take the pile when possible, lay whatever fits, and throw the cheapest card."""
    moves = state.legal_moves()
    discards = [move for move in moves if isinstance(move, Discard)]
    if len(discards) == len(moves):
        rng.shuffle(discards)
        return min(discards, key=lambda discard: state.variant.value(discard.card))
    # The first move listed is always the draw from the stock, a lay, or the deal.
    return next((move for move in moves if isinstance(move, TakePile)), moves[0])


def main() -> None:
    rng = random.Random(1)
    state = GameState.new(Variant.partnership(players=4).replace(max_rounds=20), seed=1)
    while not state.is_over:
        state = state.apply(choose(state, rng))
    print(render.score_sheet(state, names=NAMES))


if __name__ == "__main__":
    main()
