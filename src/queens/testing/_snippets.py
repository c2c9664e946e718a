"""Writing a game or a position as Python to paste, and shrinking a position to what matters."""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from itertools import islice
from typing import Any, TypeAlias

import attrs
import hypothesis

from queens import Discard, Draw, Game, GameState, Move, Rule, Variant
from queens._engine.dealing import start_of
from queens._model.arguments import check_instance
from queens._model.cards import cards_text
from queens._model.codes import replace_at
from queens._model.errors import InvalidStateError, QueensError, RuleError
from queens._model.text import PrintsAsRepr
from queens._play.internals import board_of, first_deal_of, position_of
from queens._variant.rule_validation import rule_fields
from queens.render._python import variant_call

Keywords: TypeAlias = dict[str, Any]  # For `GameState.arrange`, with cards as text.

_MAX_MOVES_TO_READ = 20
_FEW_CARDS = 20
_CARD_KEYWORDS = ("hands", "feet", "sets", "aside", "known", "pile", "stock", "history")


@attrs.frozen(repr=False)
class GameSnippet(PrintsAsRepr):
    """Python that rebuilds a game. Few examples are printed, so the text is built on demand."""

    _game: Game
    _history_matters: bool = True

    def __repr__(self) -> str:
        game, variant = self._game, self._game.start.match_variant
        # A position reads better than a long list of moves, but `arrange` has no earlier rounds.
        is_long = game.move_count > _MAX_MOVES_TO_READ
        if is_long and not self._history_matters and game.state.round_number == 1:
            return position_snippet(variant, keywords_of(game.undo().state), game.moves[-1])
        lines = import_lines(variant)
        if first_deal_of(game.start) is None:
            start = arrange_call(variant, keywords_of(game.start))
            lines += [f"start = {start}", "game = Game(start)"]
        else:
            seed = position_of(game.start).seed
            lines.append(f"game = Game.new({variant_call(variant)}, seed={seed})")
        if game.moves:
            # Hide the spaces inside each move, so that no line breaks there.
            moves = ", ".join(repr(move).replace(" ", "\0") for move in game.moves)
            listing = textwrap.indent(textwrap.fill(moves, 84).replace("\0", " "), "    ")
            lines += ["for move in [", listing, "]:", "    game = game.apply(move)"]
        return "\n".join([*lines, "state = game.state"])


def position_snippet(variant: Variant, keywords: Keywords, move: Move | None = None) -> str:
    """Python that sets `state` to a position or, given a move, to the position after that move."""
    call = arrange_call(variant, keywords)
    if move:
        lines = [f"before = {call}", f"move = {move!r}", "state = before.apply(move)"]
    else:
        lines = [f"state = {call}"]
    return "\n".join([*import_lines(variant), *lines])


def arrange_call(variant: Variant, keywords: Keywords) -> str:
    """A call of `GameState.arrange`, with the size of the stock and pile if they are not plain."""
    given = {name: f"{name}={value!r}" for name, value in keywords.items()}
    cards = [given.pop(name) for name in _CARD_KEYWORDS if name in given]
    arguments = [variant_call(variant), *cards, ", ".join(given.values())]
    call = "GameState.arrange(\n" + "".join(f"    {line},\n" for line in arguments) + ")"
    with suppress(QueensError):  # A rule may refuse to deal the round at all.
        if "rest" in keywords or "stock" not in keywords:
            state = GameState.arrange(variant, **keywords)
            call += f"  # The stock has {len(state.stock)}, and the pile {len(state.pile)}."
    return call


def import_lines(variant: Variant) -> list[str]:
    """The imports that a variant needs. The reader must define a rule that cannot be imported."""
    call = variant_call(variant)
    names = defaultdict[str | None, list[str]](list)
    for cls in classes_in(variant):
        if re.search(rf"\b{cls.__name__}\b", call):
            names[module_of(cls)].append(cls.__name__)
    names["queens"] = ["tables"] if call.startswith("tables.") else []
    lines = [f"from {at} import {', '.join(own)}" for at, own in names.items() if at and own]
    return ["from queens import *", *lines]


def classes_in(variant: Variant) -> list[type]:
    """The classes of rules and enums that a variant's repr names."""
    values = nested_values(variant.rules)
    return [*dict.fromkeys(type(value) for value in values if isinstance(value, Rule | Enum))]


def module_of(cls: type) -> str | None:
    """The public module from which a class can be imported, if there is one."""
    name = re.sub(r"^(queens(\.rules)?)\._.*", r"\1", cls.__module__)
    is_there = getattr(sys.modules.get(name), cls.__name__, None) is cls
    return name if is_there and name != "__main__" else None


def nested_values(value: object) -> Iterator[object]:
    """A value and everything inside it: the items of collections, and the fields of rules."""
    yield value
    if isinstance(value, Rule):
        fields = rule_fields(type(value)).values()
        value = tuple(getattr(value, field.attribute) for field in fields)
    if isinstance(value, tuple | frozenset):
        for item in value:
            yield from nested_values(item)


def keywords_of(state: GameState) -> Keywords:
    """The keywords that rebuild a state in play, except for the results of earlier rounds."""
    numbers = ("to_move", "turn", "dealer", "cut", "reshuffled", "round_number")
    return {
        "hands": [cards_text(hand) for hand in state.hands],
        "sets": [[str(one) for one in side] for side in state.sets],
        **({"feet": [*map(cards_text, state.feet)]} if any(state.feet) else {}),
        **({"aside": [*map(cards_text, state.aside)]} if any(state.aside) else {}),
        "known": [cards_text(known) for known in state.known],
        "pile": cards_text(state.pile),
        "stock": cards_text(state.stock),
        "phase": str(state.phase),
        "taken": state.taken and str(state.taken),
        **{name: getattr(state, name) for name in numbers},
        "scores": list(state.scores),
        "seed": position_of(state).seed,
        **({"history": list(state.history)} if board_of(state).history else {}),
    }


def shrink(state: GameState, fails: Callable[[GameState], object]) -> GameState:
    """Return a small position for which `fails` is still true, and print it as Python to paste.

    Under ``@given`` it is printed only for the failure that is reported. Real play may not reach
    the position. If it cannot be made smaller, as when earlier rounds matter, `state` is returned.
    """
    variant = check_instance("state", state, GameState).match_variant
    if not fails(state):
        raise QueensError("fails must return True for the state that is to be shrunk.")
    keywords, move = (keywords_of(state), None) if board_of(state).in_play else _last_move(state)

    def still_fails(start: GameState) -> object:
        with suppress(Exception):  # The position may now lack something that `fails` looks up.
            return fails(start.apply(move) if move else start)
        return False

    small = shrunk_keywords(variant, keywords, still_fails)
    show = hypothesis.note if hypothesis.currently_in_test_context() else print
    show(position_snippet(variant, small, move) if small else "# No smaller position fails.")
    return arranged(variant, small, move) if small else state


def _last_move(scored: GameState) -> tuple[Keywords, Move]:
    """A scored round cannot be arranged, so this is a position and a move that end one alike."""
    keywords = keywords_of(scored)
    history = keywords.pop("history", [])
    players, turn, went_out = len(scored.hands), scored.turn, scored.rounds[-1].went_out
    aside = scored.variant.aside_cards  # A foot that has joined its hand may have held some.
    hands = [[card for card in hand if card not in aside] for hand in scored.hands]
    pile, seat = [*scored.pile], (scored.dealer + turn + 1) % players
    move: Move = Draw()
    if pile and (went_out is not None or not scored.variant.pile_outlasts_stock):
        if went_out != seat:  # The round did end with a discard.
            seat, turn = (seat - 1) % players, turn - 1
            keywords |= {"history": history[:-1]} if history else {}
        hands[seat].append(pile[-1])
        move = Discard(pile.pop())
    keywords |= {"hands": [*map(cards_text, hands)], "pile": cards_text(pile), "taken": None}
    keywords |= {"to_move": seat, "turn": turn, "phase": "draw" if move == Draw() else "play"}
    del keywords["known"]
    return keywords | {"scores": list(start_of(board_of(scored)).scores)}, move


def arranged(variant: Variant, keywords: Keywords, move: Move | None = None) -> GameState:
    """The state that `position_snippet` sets."""
    start = GameState.arrange(variant, **keywords)
    return start.apply(move) if move else start


def shrunk_keywords(
    variant: Variant, keywords: Keywords, holds: Callable[[GameState], object]
) -> Keywords | None:
    """Remove cards and keywords from a position, for as long as `holds` stays true of it.

    The result shows the cause, even if that is a keyword's default or the size of the pile. It is
    None if `holds` is false from the start.
    """

    def holds_for(keywords: Keywords) -> bool | None:
        """None if the keywords give no valid position."""
        try:
            return bool(holds(arranged(variant, keywords)))
        except (InvalidStateError, RuleError):
            return None

    def smallest(keywords: Keywords) -> Keywords:
        skipped = 0  # The steps that have just failed are tried again only after all the others.
        while True:
            steps = islice(enumerate(_one_step_smaller(keywords)), skipped, None)
            found = next((step for step in steps if holds_for(step[1])), None)
            if found:
                skipped, keywords = found
            elif skipped:
                skipped = 0
            else:
                return keywords

    if not holds_for(keywords):
        return None
    # Cards that are removed go under the stock. If that has to stay thin, they go under the pile.
    small = smallest(keywords)
    if _cards_outside_the_pile(small) > _FEW_CARDS:
        small = min(small, smallest(keywords | {"rest": "pile"}), key=_cards_outside_the_pile)
    # Put back any keyword whose default is the cause.
    state = arranged(variant, small)
    for name, others in _other_values(state).items():
        if name not in small and any(holds_for(small | {name: x}) is False for x in others):
            small[name] = keywords_of(state)[name]
    return small


def _one_step_smaller(keywords: Keywords) -> Iterator[Keywords]:
    def without(*names: str) -> Keywords:
        return {name: value for name, value in keywords.items() if name not in names}

    yield from (without(name) for name in keywords if name not in ("hands", "pile", "rest", "seed"))
    if keywords["seed"]:
        yield keywords | {"seed": 0}
    history = keywords.get("history", [])
    if len(history) > 2:
        half = len(history) // 2
        yield from (keywords | {"history": part} for part in (history[half:], history[:half]))
    for index in range(len(history)):
        yield keywords | {"history": history[:index] + history[index + 1 :]}
    for name in ("pile", "stock", "hands", "feet", "sets", "aside", "known"):
        for value in _with_fewer_cards(keywords.get(name, ""), may_drop_items=False):
            yield keywords | {name: value}
    if "pile" in keywords:  # Last, as the card that takes its place may match by luck.
        yield without("pile")


def _with_fewer_cards(cards: Any, may_drop_items: bool) -> Iterator[Any]:
    """Smaller copies of a text of cards, or of a list of them. Seats and sides are not dropped."""
    if isinstance(cards, str):
        words = cards.split()
        if len(words) > 2:
            yield from (words[-1], " ".join(words[len(words) // 2 :]))
        for index in range(len(words)):
            yield " ".join(words[:index] + words[index + 1 :])
        return
    for index, item in enumerate(cards):
        if may_drop_items:
            yield cards[:index] + cards[index + 1 :]
        for fewer in _with_fewer_cards(item, may_drop_items=True):
            yield [*cards[:index], fewer, *cards[index + 1 :]]


def _cards_outside_the_pile(keywords: Keywords) -> int:
    """How many cards are listed anywhere but in the pile."""
    sets = [one for side in keywords.get("sets", []) for one in side]
    others = [*keywords.get("feet", []), *keywords.get("aside", []), keywords.get("stock", "")]
    return len(" ".join([*keywords["hands"], *sets, *others]).split())


def _other_values(state: GameState) -> dict[str, list[Any]]:
    """For each keyword whose default could cause a failure, some other values to try."""
    sides, players = range(len(state.scores)), state.variant.players
    no_scores = (0,) * len(sides)
    return {
        "scores": [replace_at(no_scores, side, n) for side in sides for n in (5000, -500)],
        "round_number": [2, 3, 9],
        "turn": [0, state.turn + players, state.turn + 20 * players],
        "dealer": list(range(players)),
        "reshuffled": [1],
    }
