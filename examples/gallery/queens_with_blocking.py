"""The rule that queens_with_blocking.toml needs."""

import attrs

from queens import RoundEnd, Rule


@attrs.frozen
class FirstToTheTarget(Rule):
    """Sides count clockwise from the one that went out, and the first to reach the target wins."""

    def winners(self, end: RoundEnd, usual: tuple[int, ...]) -> tuple[int, ...]:
        variant = end.variant
        if end.went_out is None or variant.target is None:
            return usual
        for step in range(variant.side_count):
            side = variant.side_of((end.went_out + step) % variant.players)
            if end.scores[side] + end.result.sides[side].total >= variant.target:
                return (side,)
        return usual
