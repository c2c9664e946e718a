"""A game or a state as Python to paste."""

import textwrap

import attrs

from queens._model.cards import spell
from queens._model.printing import PrintsAsRepr
from queens._play.game import Game
from queens._play.inside import position_of
from queens._play.positions import GameState

_MOST_MOVES_TO_READ = 20


@attrs.frozen(repr=False)
class Recipe(PrintsAsRepr):
    """Its text is built only if somebody prints it, which for most examples nobody does."""

    _game: Game
    _history_matters: bool = True

    def __repr__(self) -> str:
        game = self._game
        # A position reads better than a long way to it, but `arrange` cannot give earlier rounds.
        if (
            self._history_matters
            or game.state.round_number > 1
            or game.move_count <= _MOST_MOVES_TO_READ
        ):
            lines = _by_moves(game)
        else:
            lines = [*_arranged(game.undo().state), f"state = state.apply({game.moves[-1]!r})"]
        return "\n".join(["from queens import *", *lines])


def _by_moves(game: Game) -> list[str]:
    lines = [f"game = Game.new({game.start.variant!r}, seed={_seed(game.start)})"]
    if game.moves:
        # Each move is one word while the list is wrapped.
        moves = ", ".join(repr(move).replace(" ", "\0") for move in game.moves)
        listing = textwrap.indent(textwrap.fill(moves, 84).replace("\0", " "), "    ")
        lines += ["for move in [", listing, "]:", "    game = game.apply(move)"]
    return [*lines, "state = game.state"]


def _arranged(state: GameState) -> list[str]:
    cards = {
        "hands": [spell(hand) for hand in state.hands],
        "sets": [[str(one) for one in side] for side in state.sets],
        "known": [spell(known) for known in state.known],
        "pile": spell(state.pile),
        "stock": spell(state.stock),
    }
    counters = {
        name: getattr(state, name) for name in ("to_move", "turn", "dealer", "cut", "reshuffled")
    }
    counters |= {"phase": str(state.phase), "taken": state.taken and str(state.taken)}
    return [
        "state = GameState.arrange(",
        f"    {state.variant!r},",
        *(f"    {name}={value!r}," for name, value in cards.items()),
        f"    {', '.join(f'{name}={value!r}' for name, value in counters.items())},",
        f"    seed={_seed(state)},",
        ")",
    ]


def _seed(state: GameState) -> int:
    *_, seed = position_of(state)
    return seed
