"""Finding where two variants differ, by playing them side by side from the same positions."""

from collections.abc import Callable, Iterator
from itertools import chain, cycle, islice, product
from typing import NamedTuple, final

import attrs

from queens import GameState, InvalidVariantError, Move, Variant
from queens._engine.rulebook import rulebook_for
from queens._model.arguments import check_instance
from queens._model.cards import cards_text
from queens._model.codes import replace_at
from queens._model.text import join_words
from queens._play.internals import board_of, last_move_of, position_of, turn_of
from queens.render._python import variant_call
from queens.testing import _autoplay as autoplay
from queens.testing import _snippets as snippets
from queens.testing._autoplay import STYLES, Budget, Playthrough, Scenario, Thresholds

_EFFORT = 60_000
_LONG_ROUND = 12_000  # The effort for a round that is played to its limits, on top of `_EFFORT`.
_FIRST_DEALS = 40  # The dealer's cut may differ in only a few of them.
_MAX_ENDINGS = 30
_MAX_SCORES = 1_000
_DIFFERING_ROUNDS = 60  # How many rounds are played under options that differ.


@final
@attrs.frozen(repr=False)
class Difference:
    """A position at which two variants differ, from `difference`.

    Printing it shows what each variant does there, and Python that rebuilds the position.
    """

    state: GameState
    """The position, under the first variant. It is small, unless the deal is what differs."""
    move: Move | None
    """The move that only one variant allows, or after which they differ. None for a deal."""
    _text: str

    def __repr__(self) -> str:
        return self._text


def difference(first: Variant, second: Variant) -> Difference | None:
    """Find a position at which two variants differ, or return None if seeded play finds none.

    It compares the deal, the legal moves, what a move does, the scores and the winners. The names
    of rules and the wording of refusals do not count. The play looks for rare positions, but only
    for ones that a match could reach, so any difference that it reports is real.

    >>> print(difference(Variant.mille(), Variant.mille().replace(going_out_bonus=5)))
    The variants differ in the scores after '...'...
    """
    for name, variant in (("first", first), ("second", second)):
        check_instance(name, variant, Variant, InvalidVariantError)
    for seed in range(_FIRST_DEALS):
        pair = _Pair(GameState.new(first, seed=seed), GameState.new(second, seed=seed))
        if mismatch := pair.compare_deals():
            calls = [f"GameState.new({variant_call(one)}, seed={seed})" for one in (first, second)]
            return mismatch.report(*calls)
    thresholds = Thresholds([first, second])
    for scenario, budget in _scenarios(first, second, thresholds):
        playthrough = scenario.play(first, budget)
        pair = _Pair(next(playthrough).state, scenario.deal(second, stacked_for=first))
        if mismatch := pair.compare_deals():
            return mismatch.report(*(_deal_call(state, scenario) for state in pair))
        if mismatch := _compare_round(pair, playthrough, thresholds):
            return _shrink_and_report(mismatch)
    return None


class _Mismatch(NamedTuple):
    """One thing in which two variants differ."""

    pair: "_Pair"
    move: Move | None
    what: str
    descriptions: tuple[str, str]  # by variant

    def report(self, state: str, other: str) -> Difference:
        """The arguments are Python for the position under the first variant and the second."""
        after = f" after '{self.move}'" if self.move and self.what != _LEGAL_MOVES else ""
        lines = [
            f"The variants differ in {self.what}{after}.",
            f"  first:  {self.descriptions[0]}",
            f"  second: {self.descriptions[1]}",
            "",
            *_code(self.pair.first.match_variant, self.pair.second.match_variant, state, other),
            *([f"move = {self.move!r}"] if self.move else []),
        ]
        return Difference(self.pair.first, self.move, "\n".join(lines))


def _code(first: Variant, second: Variant, state: str, other: str) -> list[str]:
    """The code that sets `state` and `other`. An old and a new rule may have one class name."""
    classes = {*snippets.classes_in(first), *snippets.classes_in(second)}
    names = [cls.__name__ for cls in classes]
    if all(snippets.module_of(cls) or names.count(cls.__name__) == 1 for cls in classes):
        imports = snippets.import_lines(first)
        later = [line for line in snippets.import_lines(second) if line not in imports]
        return [*imports, f"state = {state}", *later, f"other = {other}"]
    return [
        "from queens import *",
        "# Two rules have one name, so set `first` and `second` to your variants.",
        f"state = {state.replace(variant_call(first), 'first')}",
        f"other = {other.replace(variant_call(second), 'second')}",
    ]


class _Pair(NamedTuple):
    """The same position under two variants."""

    first: GameState
    second: GameState

    def compare_deals(self) -> _Mismatch | None:
        mismatch = self.compare_after(None, after=self)
        return mismatch and mismatch._replace(what=f"the deal of round {self.first.round_number}")

    def compare_legal_moves(self) -> _Mismatch | None:
        first, second = self.first.legal_moves(), self.second.legal_moves()
        if first == second:
            return None
        in_only_one = set(first) ^ set(second)
        return self.compare_legality(next(move for move in first + second if move in in_only_one))

    def compare_legality(self, move: Move) -> _Mismatch | None:
        errors = [state.view(state.to_move).why_not(move) for state in self]
        if errors.count(None) != 1:
            return None
        first, second = (
            f"refuses '{move}': {why}" if why else f"allows '{move}'" for why in errors
        )
        return _Mismatch(self, move, _LEGAL_MOVES, (first, second))

    def compare_move(self, move: Move) -> _Mismatch | None:
        return self.compare_after(move, _Pair(self.first.apply(move), self.second.apply(move)))

    def compare_after(self, move: Move | None, after: "_Pair") -> _Mismatch | None:
        """The first of `_PARTS` that differs in the positions to which a move has led."""
        # This quick test settles nearly every pair without building any text.
        if board_of(after.first).in_play and _summary(after.first) == _summary(after.second):
            return None
        for what, describe in _PARTS:
            if (first := describe(after.first)) != (second := describe(after.second)):
                return _Mismatch(self, move, what, (first, second))
        return None


def _summary(state: GameState) -> tuple[object, ...]:
    position, board = position_of(state), board_of(state)
    cards = position.hands, position.feet, position.stock, board.sets(), board.aside, board.pile
    return cards, board.phase, board.to_move, board.round.cut


def _describe_sizes(state: GameState) -> str:
    hands, pile = join_words([len(hand) for hand in state.hands]), len(state.pile)
    return f"the hands hold {hands} cards, the pile {pile} and the stock {len(state.stock)}"


def _describe_cards(state: GameState) -> str:
    hands = " | ".join(map(cards_text, state.hands))
    sets = " | ".join(", ".join(map(str, side)) for side in state.sets)
    return f"hands {hands}; sets {sets}; pile {cards_text(state.pile[-12:])}"


_LEGAL_MOVES = "the legal moves"
# The parts of a state that can differ, each with a function that describes it.
_PARTS: list[tuple[str, Callable[[GameState], str]]] = [
    ("the sides", lambda state: f"{len(state.hands)} seats play as {len(state.scores)} sides"),
    ("the end of the round", lambda s: f"the round {'goes on' if board_of(s).in_play else 'ends'}"),
    ("the feet", lambda state: f"the feet hold {join_words(state.foot_sizes)} cards"),
    ("the cards laid aside", lambda state: f"they are {[*map(cards_text, state.aside)]}"),
    ("where the cards lie", _describe_sizes),
    ("where the cards lie", _describe_cards),
    ("the feet", lambda state: f"the feet are {' | '.join(map(cards_text, state.feet))}"),
    ("the stock", lambda state: f"the stock is {cards_text(state.stock)}"),
    ("the cut", lambda state: f"the dealer cuts {state.cut}" if state.cut else "nobody cuts"),
    ("the scores", lambda state: f"the scores are {list(state.scores)}"),
    ("the winners", lambda s: f"the winners are {[*s.winners]}" if s.winners else "play goes on"),
    ("the next dealer", lambda state: "" if state.is_over else f"seat {state.to_move} is to move"),
]


def _scenarios(
    first: Variant, second: Variant, thresholds: Thresholds
) -> Iterator[tuple[Scenario, Budget]]:
    """The rounds to compare, the most ordinary first, each with the budget that pays for it."""
    budget, no_scores = Budget(_EFFORT), (0,) * first.side_count
    rare = thresholds.rare_scenarios()
    for seed, style in enumerate(STYLES * 2):
        yield Scenario(1, 0, no_scores, seed, style), budget
    differing = cycle(_with_differing_options(first, second, thresholds))
    for scenario, other in zip(islice(differing, _DIFFERING_ROUNDS), rare, strict=False):
        yield scenario._replace(seed=other.seed, style=other.style), budget
    for seed, style in enumerate([autoplay.stalling, autoplay.hoarding]):
        yield Scenario(1, 0, no_scores, seed, style, max_moves=_LONG_ROUND), Budget(_LONG_ROUND)
    while budget.left > 0:
        yield next(rare), budget


def _with_differing_options(
    first: Variant, second: Variant, thresholds: Thresholds
) -> list[Scenario]:
    """One scenario for each way in which the two variants' options or openings differ.

    Rules about the deal are quick to ask, so this tries every round, and scores in small steps.
    """
    if not any(rulebook_for(variant).rules_change_the_deal for variant in (first, second)):
        return []
    no_scores = (0,) * first.side_count
    step, top = thresholds.score_step, thresholds.top_score
    stride = step * (1 + top // step // _MAX_SCORES)
    scores = [*range(-40 * step, top + stride, stride), *thresholds.numbers]
    by_score = (
        Scenario(min(2, thresholds.last_round), 0, replace_at(no_scores, side, score))
        for score, side in product(scores, (0, first.side_count - 1))
    )
    by_round = (
        Scenario(number + 1, dealer, no_scores)
        for number, dealer in product(range(thresholds.last_round), range(first.players))
    )
    differing: dict[tuple[object, object], Scenario] = {}
    for scenario in chain(by_score, by_round):
        if thresholds.is_reachable(scenario.round_number, scenario.scores):
            options = scenario.options(first), scenario.options(second)
            if options[0] != options[1]:
                differing.setdefault(options, scenario)
    return list(differing.values())


def _compare_round(
    pair: _Pair, playthrough: Playthrough, thresholds: Thresholds
) -> _Mismatch | None:
    """Follow a round of the first variant, and make the same moves under the second."""
    for game in playthrough:
        move = last_move_of(game)
        if mismatch := pair.compare_legal_moves() or _compare_endings(pair):
            return mismatch
        after = _Pair(game.state, pair.second.apply(move))
        if mismatch := pair.compare_after(move, after):
            return mismatch
        if not board_of(after.first).in_play:
            for first in thresholds.close_finishes(pair.first, after.first):
                if second := autoplay.with_scores(pair.second, first.scores):
                    other = _Pair(first, second)
                    if mismatch := other.compare_legal_moves() or other.compare_move(move):
                        return mismatch
        pair = after
    return None


def _compare_endings(pair: _Pair) -> _Mismatch | None:
    """Try each move that could end the round, as a score may depend on which move ends it."""
    turn = turn_of(pair.first)
    if turn.stock_size and not turn.could_go_out():
        return None
    return next(filter(None, map(pair.compare_move, turn.legal_moves()[:_MAX_ENDINGS])), None)


def _deal_call(state: GameState, scenario: Scenario) -> str:
    keywords = {"hands": [*map(len, state.hands)], "cut": state.cut, "seed": scenario.seed}
    return snippets.arrange_call(state.match_variant, keywords | scenario.keywords())


def _shrink_and_report(mismatch: _Mismatch) -> Difference:
    """Report the smallest position that shows the same kind of mismatch with the same move."""
    first, second = (state.match_variant for state in mismatch.pair)
    # Shrink under a variant that keeps a history, if either does.
    uses_second = board_of(mismatch.pair.first).history is None
    start = mismatch.pair.second if uses_second else mismatch.pair.first
    move, what = mismatch.move, mismatch.what
    assert move is not None

    def mismatch_at(state: GameState) -> _Mismatch | None:
        other = state.replace(variant=first if uses_second else second)
        pair = _Pair(other, state) if uses_second else _Pair(state, other)
        found = pair.compare_legality(move)
        if not found and pair.first.is_legal(move):
            found = pair.compare_move(move)
        return found if found and found.what == what else None

    keywords = snippets.keywords_of(start)
    keywords = snippets.shrunk_keywords(start.match_variant, keywords, mismatch_at) or keywords
    mismatch = mismatch_at(GameState.arrange(start.match_variant, **keywords)) or mismatch
    history = ""
    if uses_second and "history" in keywords:
        history = f", history={keywords.pop('history')!r}"
    other = f"state.replace(variant={variant_call(second)}{history})"
    return mismatch.report(snippets.arrange_call(first, keywords), other)
