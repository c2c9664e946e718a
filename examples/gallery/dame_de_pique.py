"""The rule that dame_de_pique.toml needs."""

import attrs

from queens import Move, PlayerView, Rank, Rule, TakePile


@attrs.frozen
class JokerStopsThePile(Rule):
    """The pile cannot be taken while a joker is on top."""

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        if isinstance(move, TakePile) and view.pile[-1].rank is Rank.JOKER:
            return "A joker on top stops the pile."
        return None
