"""The tables in `examples/gallery/`."""

from examples.web.ways import GALLERY, choose

TABLES = {name: choose(name, "").variant for name in GALLERY}
