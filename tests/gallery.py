"""The tables in `examples/gallery/`."""

from pathlib import Path

from examples.gallery.dame_de_pique import JokerStopsThePile
from examples.gallery.queen_of_spades import CutWithoutTheUpcard
from examples.gallery.queens_with_blocking import FirstToTheTarget
from queens import formats

RULES = [FirstToTheTarget, JokerStopsThePile, CutWithoutTheUpcard]
TABLES = {
    path.stem: formats.load_variant(path, rules=RULES)
    for path in sorted(Path(__file__).parents[1].glob("examples/gallery/*.toml"))
}
