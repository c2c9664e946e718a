"""A strategy for variants."""

from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from queens._model.arguments import instance
from queens._model.cards import CARDS, Rank
from queens._model.errors import InvalidVariantError
from queens._variant.options import CHOICES, FLAGS, NAMES, NUMBERS, checked
from queens._variant.presets import PRESETS
from queens._variant.values import MAX_VALUE, CardValues, changed
from queens._variant.variant import Variant

# Most of an option's range plays alike, so most draws stay at or below these.
_USUALLY_AT_MOST = {
    "players": 6,
    "teams": 3,
    "decks": 3,
    "hand_size": 13,
    "cut_bonus": 100,
    "cut_spread": 2,
    "max_wilds": 3,
    "reshuffles": 2,
    "turn_limit": 30,
    "going_out_bonus": 100,
    "target": 300,
    "max_rounds": 3,
}


def _numbers(low: int, usual: int, high: int) -> st.SearchStrategy[int]:
    return st.sampled_from([usual, usual, usual, high]).flatmap(lambda top: st.integers(low, top))


def _option(name: str) -> st.SearchStrategy[Any]:
    if name in FLAGS:
        return st.booleans()
    if name in CHOICES:
        return st.sampled_from(CHOICES[name])
    if name in NUMBERS:
        low, high, or_none = NUMBERS[name]
        numbers = _numbers(low, _USUALLY_AT_MOST.get(name, high), high)
        return (
            st.sampled_from([numbers, numbers, st.none()]).flatmap(lambda s: s)
            if or_none
            else numbers
        )
    if name == "wild_ranks":
        ranks = st.sampled_from(list(reversed(Rank)))
        return st.frozensets(ranks, max_size=3) | st.frozensets(ranks, max_size=12)
    keys = [*map(str, Rank), *map(str, CARDS[:-1])]
    return st.dictionaries(st.sampled_from(keys), _numbers(0, 100, MAX_VALUE), max_size=4)


_PRESETS = st.sampled_from(
    sorted(map(Variant.preset, PRESETS), key=lambda preset: preset != Variant())
)
_CHANGE = st.one_of([st.tuples(st.just(name), _option(name)) for name in NAMES])
# A list shrinks by losing entries, which leads back to the preset.
_CHANGES = st.lists(_CHANGE, max_size=40).map(dict)
# Some corners need several options at once: a tie is likely only if little can be scored.
_TIE_PRONE = {"max_rounds": 1, "turn_limit": 4, "values": CardValues(dict.fromkeys(Rank, 0))}
_THEMES: st.SearchStrategy[dict[str, Any]] = st.sampled_from(
    [{}] * 9 + [_TIE_PRONE, {"max_rounds": 2}, {"turn_limit": 10}]
)


def variants(base: Variant | None = None, **options: Any) -> st.SearchStrategy[Variant]:
    """Valid variants. Without a `base` they are of every kind, and shrink towards a preset.

    Args:
        base: Gives the options that are not named.
        options: For any option, a value to pin it to or a strategy to draw it from.

    Options that are not named give way where they must: ``players=st.integers(2, 10)`` adds decks
    and drops teams as needed.
    """
    if base is not None:
        instance("base", base, Variant, InvalidVariantError)
    for name, value in options.items():
        if name not in NAMES or not isinstance(value, st.SearchStrategy):
            checked(name, value)
    return _variants(base, options)


@st.composite
def _variants(draw: st.DrawFn, base: Variant | None, options: dict[str, Any]) -> Variant:
    start, changes = (base, {}) if base else (draw(_PRESETS), draw(_THEMES) | draw(_CHANGES))
    drawn = {name for name, value in options.items() if isinstance(value, st.SearchStrategy)}
    named = {name: draw(value) if name in drawn else value for name, value in options.items()}
    chosen = {name: getattr(start, name) for name in NAMES}
    chosen |= {name: checked(name, value) for name, value in (changes | named).items()}
    chosen["values"] = changed(start.values, chosen["values"])
    _give_way(chosen, free=set(NAMES) - named.keys())
    try:
        return Variant(**chosen)
    except InvalidVariantError:
        if not drawn:
            raise
        reject()  # Only the caller's own strategies can have clashed.


def _give_way(chosen: dict[str, Any], free: set[str]) -> None:
    """Change the free options, as little as it takes, to make the variant valid."""
    teams = chosen["teams"]
    fewest = 2
    if teams and "teams" not in free and "players" in free:
        fewest = 2 * teams if 2 * teams <= NUMBERS["players"].high else teams
        chosen["players"] = max(fewest, chosen["players"] // teams * teams)

    def cards_short() -> bool:
        deck = chosen["decks"] * (52 + chosen["jokers_per_deck"])
        return bool(chosen["players"] * chosen["hand_size"] + 2 > deck)

    for name, step, limit in [
        ("decks", 1, NUMBERS["decks"].high),
        ("hand_size", -1, NUMBERS["hand_size"].low),
        ("players", -1 if fewest == 2 else -teams, fewest),
        ("jokers_per_deck", 1, NUMBERS["jokers_per_deck"].high),
    ]:
        while name in free and chosen[name] != limit and cards_short():
            chosen[name] += step
    if teams and chosen["players"] % teams and "teams" in free:
        chosen["teams"] = None
    if Rank.JOKER in chosen["wild_ranks"] and chosen["jokers"] != "sets":
        if "jokers" in free:
            chosen["jokers"] = "sets"
        elif "wild_ranks" in free:
            chosen["wild_ranks"] -= {Rank.JOKER}
