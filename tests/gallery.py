"""The tables in `examples/gallery/`, and those of `queens.tables`."""

from examples.web.ways import GALLERY, choose

TABLES = {name: choose(name, "").variant for name in [*GALLERY, "canasta", "hand_and_foot"]}
