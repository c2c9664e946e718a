"""Cutting a position down to what a failure needs."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from queens._model.cards import spell
from queens._model.errors import InvalidStateError
from queens._play.inside import board_of, position_of
from queens._play.positions import GameState
from queens._variant.variant import Variant

# The keywords of `GameState.arrange`, with cards as text.
Keywords: TypeAlias = dict[str, Any]


def keywords_of(state: GameState) -> Keywords:
    """The keywords that arrange a state in play, but for the results of earlier rounds."""
    seed = position_of(state).seed
    numbers = ("to_move", "turn", "dealer", "cut", "reshuffled", "round_number")
    return {
        "hands": [spell(hand) for hand in state.hands],
        "sets": [[str(one) for one in side] for side in state.sets],
        "known": [spell(known) for known in state.known],
        "pile": spell(state.pile),
        "stock": spell(state.stock),
        "phase": str(state.phase),
        "taken": state.taken and str(state.taken),
        **{name: getattr(state, name) for name in numbers},
        "scores": list(state.scores),
        "seed": seed,
        **({"history": list(state.history)} if board_of(state).history else {}),
    }


def shrunk(variant: Variant, keywords: Keywords, fails: Callable[[GameState], object]) -> Keywords:
    """Take one thing after another away from a position, for as long as it still fails."""

    def still_fails(smaller: Keywords) -> object:
        try:
            state = GameState.arrange(variant, **smaller)
        except InvalidStateError:
            return False
        return fails(state)

    keywords = keywords | {"rest": "pile"}  # So that cards taken away leave a thin stock thin.
    while smaller := next(filter(still_fails, _smaller(keywords)), None):
        keywords = smaller
    return keywords


def _smaller(keywords: Keywords) -> Iterator[Keywords]:
    def without(*names: str) -> Keywords:
        return {name: value for name, value in keywords.items() if name not in names}

    yield from (without(name) for name in keywords if name not in ("hands", "rest", "seed"))
    if keywords["seed"]:
        yield keywords | {"seed": 0}
    history = keywords.get("history", [])
    if len(history) > 2:
        half = len(history) // 2
        yield from (keywords | {"history": part} for part in (history[half:], history[:half]))
    for place in range(len(history)):
        yield keywords | {"history": history[:place] + history[place + 1 :]}
    for name in ("pile", "stock", "hands", "sets", "known"):
        for value in _fewer(keywords.get(name, ""), whole_items=False):
            yield keywords | {name: value}
    if "rest" in keywords:
        yield without("rest", "stock")


def _fewer(cards: Any, whole_items: bool) -> Iterator[Any]:
    """Text with fewer cards; or a list by seat or side, or of one side's sets, with fewer."""
    if isinstance(cards, str):
        words = cards.split()
        if len(words) > 2:
            yield from (words[-1], " ".join(words[len(words) // 2 :]))
        for place in range(len(words)):
            yield " ".join(words[:place] + words[place + 1 :])
        return
    for place, item in enumerate(cards):
        if whole_items:
            yield cards[:place] + cards[place + 1 :]
        for fewer in _fewer(item, whole_items=True):
            yield [*cards[:place], fewer, *cards[place + 1 :]]
