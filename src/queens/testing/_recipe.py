"""A game as Python to paste."""

import textwrap

import attrs

from queens._game import Game
from queens._printing import PrintsAsRepr


@attrs.frozen(repr=False)
class Recipe(PrintsAsRepr):
    """Its text is built only if somebody prints it, which for most examples nobody does."""

    _game: Game

    def __repr__(self) -> str:
        start = self._game.start
        # Each move is one word while the list is wrapped.
        moves = ", ".join(repr(move).replace(" ", "\0") for move in self._game.moves)
        listing = textwrap.fill(moves, 88, initial_indent="    ", subsequent_indent="    ")
        lines = [
            "from queens import *",
            f"game = Game.new({start.variant!r}, seed={start._seed})",
        ]
        if moves:
            lines += [
                "for move in [",
                listing.replace("\0", " "),
                "]:",
                "    game = game.apply(move)",
            ]
        return "\n".join([*lines, "state = game.state"])
