"""What a side may take from the pile, and what keeps it from going out."""

from typing import final

import attrs

from queens._model.moves import Take


@final
@attrs.frozen
class PileStatus:
    """What one side may take from the pile with this card on top. ``str()`` says what it takes."""

    ways: frozenset[Take]
    """The ways that the options and the rules leave the side, whatever it holds."""
    is_frozen: bool
    """Whether a rule bars some way, and leaves the natural pair."""
    _text: str

    @property
    def is_stopped(self) -> bool:
        """Whether there is no way at all."""
        return not self.ways

    def __str__(self) -> str:
        return self._text


@final
@attrs.frozen
class ToGoOut:
    """What keeps a side from going out. ``str()`` says what is still missing."""

    books: int
    """How many more books it needs; 0 if something else bars it."""
    _text: str

    def __str__(self) -> str:
        return self._text
