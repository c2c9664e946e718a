"""The ways of playing that the lobby offers: the presets, and the gallery's tables."""

import re
from pathlib import Path

from examples.gallery.dame_de_pique import JokersDoNotOpen, JokerStopsThePile, OwnSetFirst
from examples.gallery.queen_of_spades import CutWithoutTheUpcard
from examples.gallery.queens_with_blocking import FirstToTheTarget
from queens import QueensError, Variant, formats

RULES = [FirstToTheTarget, JokerStopsThePile, OwnSetFirst, JokersDoNotOpen, CutWithoutTheUpcard]
PRESETS = {name: f"base = {name}" for name in ("partnership", "solo", "bank", "mille")}
GALLERY = {
    path.stem: path.read_text("utf-8")
    for path in sorted(Path(__file__).parents[1].glob("gallery/*.toml"))
}


def chosen_variant(way: object, typed: object) -> Variant:
    """A way of playing with the lines typed for it. A whole file that is pasted stands alone."""
    if way is None or re.search(r"""(?im)(^|[{,])[\s"']*(base|kind)\b""", str(typed)):
        return formats.parse_house_rules(typed, rules=RULES)
    if (text := (PRESETS | GALLERY).get(str(way))) is None:
        raise QueensError("There is no such way of playing.")
    return formats.parse_house_rules(text, typed, rules=RULES)
