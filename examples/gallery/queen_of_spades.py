"""The rule that queen_of_spades.toml needs."""

import attrs

from queens import RoundEnd, Rule


@attrs.frozen
class CutWithoutTheUpcard(Rule):
    """A cut of just the hands, with no upcard, counts as exact too."""

    def score(self, end: RoundEnd, side: int) -> int:
        variant = end.variant
        just_the_hands = end.cut == variant.players * variant.hand_size
        return variant.cut_bonus if just_the_hands and variant.side_of(end.dealer) == side else 0
