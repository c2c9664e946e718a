"""Versioned JSON for everything worth saving or sending, and house-rules files.

>>> from queens import Game, Variant
>>> game = Game.new(Variant.mille(), seed=1)
>>> loads(dumps(game), Game) == game
True
"""

from queens.formats._documents import dumps, from_dict, loads, to_dict
from queens.formats._house_rules import format_house_rules, load_variant, parse_house_rules
from queens.formats._schema import json_schema

__all__ = [
    "dumps",
    "format_house_rules",
    "from_dict",
    "json_schema",
    "load_variant",
    "loads",
    "parse_house_rules",
    "to_dict",
]
