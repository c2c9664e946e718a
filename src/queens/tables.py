"""Canasta and Hand and Foot, each made of nothing but options and rules from the shelf.

>>> from queens import GameState
>>> state = GameState.new(hand_and_foot(players=4))
>>> len(state.hands[0]), state.foot_sizes
(13, (13, 13, 13, 13))
"""

from queens import InvalidVariantError, Options, Variant, rules
from queens._model.errors import quoted, suggestion
from queens._model.text import letters_of
from queens._variant.presets import PRESETS

__all__ = ["NAMES", "canasta", "hand_and_foot", "named"]

# What the two games have in common.
_BOTH: Options = {
    "wild_ranks": "2 JK",
    "values": {"8": 10, "QS": None, "3D": 100, "3H": 100},  # The rest are as in Queens.
    "aside_cards": "3D 3H",
    "take_top": "never",
    "take_pile_needs_opening": False,
    "min_naturals": 2,
    "reshuffles": 0,
    "going_out_bonus": 100,
    "charge_partners": True,
}


def canasta(players: int = 4) -> Variant:
    """Classic Canasta, for four in pairs, or for two or three who each play alone."""
    _check_players("Canasta", players, most=4)
    return Variant(**_BOTH).replace(
        players=players,
        teams=2 if players == 4 else None,
        decks=2,
        hand_size={2: 15, 3: 13, 4: 11}[players],
        cover_wild_upcard=True,
        draw_count=1 if players == 4 else 2,
        take_pile="pair_or_wild",
        pile_by_lay_off=True,
        max_wilds=3,
        pile_outlasts_stock=True,
        target=7500 if players == 3 else 5000,
        rules=[
            rules.StopCards("3C 3S"),
            rules.FrozenPile(until_opened=True),
            rules.MustTakePile(),
            rules.OpeningByScore(scores=[0, 1500, 3000], points=[15, 50, 90, 120]),
            rules.OpenFromHand(),
            rules.LaidOnlyToGoOut("3"),
            rules.BooksToGoOut(count=2 if players == 2 else 1),
            rules.BookBonus(clean=500, dirty=300),
            rules.ConcealedBonus(100, by_player=True, book=7, waives_opening=True),
            rules.AsideBonus(all=400, against_unopened=True),
        ],
    )


def hand_and_foot(players: int = 4) -> Variant:
    """Hand and Foot, for four or six in two teams, or for two, three or five each alone."""
    _check_players("Hand and Foot", players, most=6)
    has_teams = players in (4, 6)
    return Variant(**_BOTH).replace(
        players=players,
        teams=2 if has_teams else None,
        decks=players + 1,
        hand_size=13,
        foot_size=13,
        bury_wild_upcard=True,
        draw_count=2,
        take_pile="natural_pair",
        pile_on_wild="two_wilds",
        pile_limit=7,
        wild_sets=True,
        close_sets_at=7,
        target=None,
        max_rounds=4,
        rules=[
            rules.StopCards("3C 3S"),
            rules.ByRound(opening_points=[50, 90, 120, 150]),
            rules.OpenFromHand(),
            rules.UnlaidRanks("3"),
            rules.WildsNeverOutnumber(ratio=2),
            rules.BooksToGoOut(clean=2, dirty=2, wild=1),
            *([rules.PartnersInFoot()] if has_teams else []),
            rules.BookBonus(clean=500, dirty=300, wild=1500),
        ],
    )


_TABLES = {"canasta": canasta, "hand_and_foot": hand_and_foot}

NAMES: tuple[str, ...] = (*PRESETS, *_TABLES)
"""The names of the presets, and then of the tables here."""


def named(name: str, players: int | None = None) -> Variant:
    """A preset or a table, by the name that a house-rules file would use.

    >>> named("Hand and Foot", players=2) == hand_and_foot(2)
    True
    """
    known = {letters_of(one): one for one in NAMES}
    if not isinstance(name, str) or letters_of(name) not in known:
        hint = suggestion(name, NAMES)
        if "queen" in str(name).lower():
            hint = "Queens is 'partnership'. Queen of Spades is 'solo', or in teams 'bank'."
        message = f"There is no preset or table {quoted(name)}. {hint}"
        raise InvalidVariantError(message, option="base")
    name = known[letters_of(name)]
    if name in PRESETS:
        return Variant.preset(name, players)
    return _TABLES[name]() if players is None else _TABLES[name](players)


def _check_players(game: str, players: object, *, most: int) -> None:
    if isinstance(players, float) or players not in range(2, most + 1):
        message = f"{game} is for 2 to {most} players, not {players!r:.40}."
        raise InvalidVariantError(message, option="players")
