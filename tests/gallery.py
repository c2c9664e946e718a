"""The tables in `examples/gallery/`."""

from examples.web.ways import GALLERY, chosen_variant

TABLES = {name: chosen_variant(name, "") for name in GALLERY}
