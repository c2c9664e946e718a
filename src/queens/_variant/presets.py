"""The four known ways to play, as their differences from the defaults of `Variant`."""

from queens._model.arguments import as_int
from queens._model.errors import InvalidVariantError, quoted, suggestion
from queens._variant.options import Options

PRESETS: dict[str, Options] = {
    "solo": {
        "players": 3,
        "teams": None,
        "hand_size": 13,
        "wild_ranks": "A 2",
        "values": {"9": 5},
        "bury_wild_upcard": False,
        "cut_bonus": 100,
        "first_turn_from_stock": True,
        "take_pile": "never",
        "take_pile_needs_opening": False,
        "natural_opening": True,
        "min_naturals": 1,
        "wild_sets": True,
        "jokers": "singly",
        "discard_taken": False,
        "target": 2000,
    },
    "bank": {
        "players": 4,
        "decks": 3,
        "hand_size": 13,
        "values": {"9": 5, "10": 5},
        "bury_wild_upcard": False,
        "cut_bonus": 100,
        "cut_includes_upcard": False,
        "take_top": "never",
        "take_pile": "natural_pair",
        "take_pile_needs_opening": False,
        "max_wilds": 1,
        "jokers": "banked",
        "forced_sets": True,
        "losers_score_sets": False,
        "target": 2000,
    },
    "partnership": {"players": 4},
    "mille": {
        "players": 2,
        "teams": None,
        "jokers_per_deck": 0,
        "hand_size": 15,
        "values": {"9": 5, "A": 15, "JD": 50},
        "bury_wild_upcard": False,
        "take_top": "wild_upcard",
        "take_pile": "natural_pair",
        "take_pile_needs_opening": False,
        "min_naturals": 1,
        "wild_sets": True,
        "natural_out_multiplier": 2,
        "full_set_multiplier": 2,
        "target": 1200,
    },
}


def preset_options(name: object, players: int | None) -> Options:
    """A preset's options, not yet checked against each other."""
    if not isinstance(name, str) or name not in PRESETS:
        hint = "For Canasta or Hand and Foot, call queens.tables.named."
        raise InvalidVariantError(
            f"There is no preset {quoted(name)}. {suggestion(name, PRESETS)} {hint}", option="base"
        )
    options = PRESETS[name].copy()
    if players is not None:
        options["players"] = players
    if name == "partnership" and (as_int(players) or 0) % 2:
        options["teams"] = None
    return options
