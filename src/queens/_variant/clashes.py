"""Options that cannot go together."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from queens._model.cards import Rank
from queens._variant.options import JokerRule


class Clash(NamedTuple):
    message: str
    # For each option that is to blame, a value that eases the clash. The mildest comes first.
    ways_out: dict[str, Any]


def clashes(chosen: Mapping[str, Any]) -> Iterator[Clash]:
    """What is wrong with options that are each valid alone."""
    players, teams, hand_size = chosen["players"], chosen["teams"], chosen["hand_size"]
    decks, jokers, wild_ranks = chosen["decks"], chosen["jokers_per_deck"], chosen["wild_ranks"]
    if teams and players % teams:
        yield Clash(
            f"{players} players cannot form {teams} equal teams. "
            f"Set teams to None, or to a number that divides {players}.",
            {"teams": None, "players": max(teams, players - players % teams)},
        )
    size, needed = decks * (52 + jokers), players * hand_size + 2
    if size < needed:
        yield Clash(
            f"{players} players with a hand_size of {hand_size} need {needed} cards with "
            f"the upcard and a stock, but the deck has {size}. "
            "Raise decks, or lower hand_size or players.",
            {
                "decks": decks + 1,
                "hand_size": hand_size - 1,
                "players": players - (teams if teams and teams < players else 1),
                "jokers_per_deck": jokers + 1,
            },
        )
    if wild_ranks >= set(Rank) - {Rank.JOKER}:
        yield Clash(
            "wild_ranks holds every rank from two to ace. Leave at least one of them natural.",
            {"wild_ranks": wild_ranks - {Rank.THREE}},
        )
    if Rank.JOKER in wild_ranks and chosen["jokers"] is not JokerRule.SETS:
        yield Clash(
            f"Wild jokers cannot be laid with jokers={chosen['jokers'].value!r}. "
            "Set jokers to 'sets', or take the joker out of wild_ranks.",
            {"jokers": JokerRule.SETS, "wild_ranks": wild_ranks - {Rank.JOKER}},
        )
    for name, off in [("opening_points", 0), ("opening_sets", 1)]:
        if chosen["jokers"] is JokerRule.BANKED and chosen[name] != off:
            yield Clash(
                f"Banked jokers would open a side by themselves, whatever {name} says. "
                f"Set jokers to 'singly' or 'sets', or {name} to {off}.",
                {"jokers": JokerRule.SINGLY, name: off},
            )
