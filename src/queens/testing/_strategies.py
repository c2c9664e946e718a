"""Hypothesis strategies for games, states, cards, moves and the other public types.

Every game and state is reached by legal play from a real deal. An example either plays towards one
of the `_GOALS`, or plays with no goal and then picks a position that was rare.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations, islice, product
from typing import Any, TypeAlias

import attrs
from hypothesis import assume, note
from hypothesis import strategies as st

from queens import CardSet, CardValues, Game, Opening, Played, ScorePad, Variant, tables
from queens._engine.board import GAME_OVER, PLAY, ROUND_OVER, Phase
from queens._engine.dealing import at_the_deal, start_of
from queens._engine.scoring import ending_of, round_end
from queens._engine.turn import Turn
from queens._model.arguments import check_instance
from queens._model.cards import CARDS, Card, Rank
from queens._model.codes import RANK_OF
from queens._model.errors import InvalidVariantError, QueensError
from queens._model.events import KINDS, Event, Passed
from queens._model.moves import Deal, Discard, Draw, LayOff, Meld, Move, Pass, TakePile, TakeTop
from queens._model.results import RoundResult, SideScore
from queens._model.standing import PileStatus, ToGoOut
from queens._play.internals import board_of, last_move_of, position_of, turn_of, with_entry
from queens._play.pad_entries import Entry
from queens._play.state import GameState, Holding, PlayerView
from queens._variant.options import Options, settings
from queens._variant.rule import RoundEnd, RoundStart
from queens._variant.rule_validation import rules_with
from queens.testing import _autoplay as play
from queens.testing._autoplay import STYLES, Budget, Playthrough, Style, autoplay
from queens.testing._snippets import GameSnippet
from queens.testing._variants import SHELF_RULES, variants

Variants: TypeAlias = Variant | st.SearchStrategy[Variant] | None
Goal: TypeAlias = Callable[[Game], bool]

# The most moves that an example plays. The short limits are there for shrinking. The long one is
# repeated so that nine examples in ten are not cut short.
_MOVE_LIMITS = [*range(30), *range(30, 130, 10), *[2_000] * 360]
_MAX_MOVES_WITH_NO_GOAL = 500
_MAX_MOVES_TO_A_PHASE = 20_000  # A phase may never come.
_EFFORT_PER_EXAMPLE = 750
_LONG_MATCHES = 32
_MAX_SEED = 2**14  # A seed shrinks only by luck, and each of its bits costs many tries.
# A quarter of the examples have a goal. The rest find the edge cases that `_GOALS` lacks.
_GOAL_CHANCE_IN_256 = 64
# While Hypothesis shrinks what a test draws later, it asks for the same game again and again.
_kept_for_shrinking = lru_cache(maxsize=32)


def games(variant: Variants = None) -> st.SearchStrategy[Game]:
    """Games of any length, in which rare positions and events are made common.

    When a test fails, the shrunk game is printed as Python to paste.

    Args:
        variant: A variant, or a strategy for variants. By default, `variants()`.
    """
    return drawn_games(as_strategy(variant), None).map(_noted)


def states(
    variant: Variants = None, phase: Phase | str | None = None
) -> st.SearchStrategy[GameState]:
    """The positions that `games` reach.

    Args:
        variant: As for `games`.
        phase: If given, only states in this phase.
    """
    wanted = None if phase is None else Phase(phase)
    if variant is None and wanted is GAME_OVER:
        variant = variants(max_rounds=st.integers(1, 3))
    elif variant is None and wanted is ROUND_OVER:
        later_rounds = st.none() | st.integers(2, 4)
        variant = variants(max_rounds=later_rounds, target=st.none() | st.just(2000))
    elif isinstance(variant, Variant) and not _can_reach(variant, wanted):
        raise QueensError(f"No match of {variant!r} reaches {wanted}: see target and max_rounds.")
    drawn = drawn_games(as_strategy(variant), wanted)
    return drawn.map(lambda game: _noted(game, history_matters=False).state)


def as_strategy(variant: Variants) -> st.SearchStrategy[Variant]:
    if variant is None:
        return variants()
    if isinstance(variant, st.SearchStrategy):
        return variant
    return st.just(check_instance("variant", variant, Variant, InvalidVariantError))


def _noted(game: Game, *, history_matters: bool = True) -> Game:
    note(GameSnippet(game, history_matters))
    return game


@st.composite
def drawn_games(draw: st.DrawFn, variants: st.SearchStrategy[Variant], phase: Phase | None) -> Game:
    """Like `games`, but the caller chooses what to print when a test fails."""
    tracer = stop_tracing()
    variant = draw(variants)
    assume(_can_reach(variant, phase))
    # Hypothesis shrinks earlier draws first, and a shorter game helps the reader most.
    max_moves, seed = draw(st.sampled_from(_MOVE_LIMITS)), draw(st.integers(0, _MAX_SEED))
    # Not an integer: Hypothesis often gives two integers one value, which would repeat examples.
    [byte] = draw(st.binary(min_size=1, max_size=1))
    if byte < _GOAL_CHANCE_IN_256 or phase is GAME_OVER:
        goal, styles = draw(st.sampled_from(_GOALS))
        style, offset = draw(st.sampled_from(styles)), draw(st.sampled_from(_MOVES_PAST_A_GOAL))
        if phase is GAME_OVER and len(variant.rules) > 3:
            start = _last_deal(variant, seed % _LONG_MATCHES)
        else:
            start = Game.new(variant, seed=seed)
        game = _near_a_goal(start, seed, max_moves, goal, style, offset)
    else:
        game = _at_a_rare_position(variant, seed, byte, max_moves, phase)
    game = game if phase is None else _in_phase(game, phase, seed)
    if tracer:
        sys.settrace(tracer)
    return game


def stop_tracing() -> Any:
    """Stop and return any tracer of Hypothesis's. On Python 3.11 it slows shrinking fivefold."""
    if getattr(tracer := sys.gettrace(), "__module__", "").startswith("hypothesis."):
        sys.settrace(None)
        return tracer
    return None


def _can_reach(variant: Variant, phase: Phase | None) -> bool:
    if phase is GAME_OVER:
        return bool(variant.target or variant.max_rounds or rules_with(variant.rules, "winners"))
    return phase is not ROUND_OVER or variant.max_rounds != 1


def _in_phase(game: Game, phase: Phase, seed: int) -> Game:
    if phase is PLAY and _round_ended(game):
        game = game.undo()  # Going back tests a round's last move. Playing on would test its first.
    playthrough = autoplay(game, play.eager, seed)
    game = _play_until(lambda game: game.state.phase is phase, playthrough, _MAX_MOVES_TO_A_PHASE)
    while game.state.phase is not phase and game.move_count:  # The phase never came, so go back.
        game = game.undo()
    assume(game.state.phase is phase)
    return game


# Playing towards a goal.


def _round_ended(game: Game) -> bool:
    return not board_of(game.state).in_play


def _just_played(kind: type[Move]) -> Goal:
    return lambda game: (
        game.move_count > 0 and (isinstance(last_move_of(game), kind) or _round_ended(game))
    )


def _reshuffled(game: Game) -> bool:
    return game.state.reshuffled > 0 or _round_ended(game)


def _match_ended(game: Game) -> bool:
    return game.state.is_over or (game.state.round_number > 8 and _round_ended(game))


# Edge cases at which bugs are likely, each with the styles of play that reach it. The simplest come
# first, as Hypothesis shrinks towards them. Those that play with no goal seldom finds are listed
# three times, to be drawn more often.
_GOALS: list[tuple[Goal, tuple[Style, ...]]] = [
    (_round_ended, STYLES),
    (_just_played(Meld), STYLES[:3]),
    (_just_played(TakePile), STYLES[:3]),
    *[(_round_ended, (play.holding_back,))] * 3,
    (_reshuffled, (play.hoarding,)),
    (_round_ended, (play.hoarding,)),
    *[(_match_ended, (play.eager,))] * 3,
]
# Bugs also lie just before and after a goal, so some examples undo moves (negative) or play on.
_MOVES_PAST_A_GOAL = [0, 0, 0, 0, -1, -1, -2, -3, 1, 1, 2, 5, 12, 31]


@_kept_for_shrinking
def _near_a_goal(
    start: Game, seed: int, max_moves: int, goal: Goal, style: Style, offset: int
) -> Game:
    playthrough = autoplay(start, style, seed, Budget(_EFFORT_PER_EXAMPLE))
    game = _play_until(goal, playthrough, max_moves)
    for _ in range(min(-offset, game.move_count)):
        game = game.undo()
    later = list(islice(playthrough, max(0, offset)))
    return later[-1] if later else game


@lru_cache(maxsize=_LONG_MATCHES)
def _last_deal(variant: Variant, seed: int) -> Game:
    """A match up to its last round. At a slow table, examples share it and differ from there on."""
    game = _in_phase(Game.new(variant, seed=seed), GAME_OVER, seed)
    while game.move_count and last_move_of(game) != Deal():
        game = game.undo()
    return game


def _play_until(goal: Goal, playthrough: Playthrough, max_moves: int) -> Game:
    """The first game that meets the goal, or the last one if none does within `max_moves`."""
    for game in islice(playthrough, 1 + max_moves):
        if goal(game):
            break
    return game


# Playing with no goal.

_SHAPE: tuple[Callable[[Turn], int], ...] = (
    lambda turn: len(turn.hand),
    lambda turn: len(set(turn.hand.translate(RANK_OF))),
    lambda turn: len(turn.rulebook.naturals_in(turn.hand)),
    lambda turn: turn.stock_size,
)
# The pile is left out of a position's shape, because its rarest sizes come just after a deal.
_MEASURES: tuple[Callable[[Turn], int], ...] = (*_SHAPE, lambda turn: len(turn.board.pile))


@_kept_for_shrinking
def _at_a_rare_position(
    variant: Variant, seed: int, byte: int, max_moves: int, phase: Phase | None
) -> Game:
    """Play up to `max_moves`, and pick a rare position: one in `phase`, if play got there."""
    start, rng = Game.new(variant, seed=seed), random.Random(256 * seed + byte)
    style = play.keeping(play.cards_to_keep(variant, rng), rng.choice([*STYLES, play.holding_back]))
    pick = rng.choice([_at_an_extreme, _of_a_rare_shape])
    max_moves = min(max_moves, _MAX_MOVES_WITH_NO_GOAL)
    played = list(islice(_first_rounds(start, style, rng), 1 + max_moves))
    candidates = [game for game in played if phase in (None, game.state.phase)] or played[-1:]
    return rng.choice(pick(candidates, rng))


def _first_rounds(start: Game, style: Style, rng: random.Random) -> Iterator[Game]:
    """Play only the first round of match after match, so that no game has a long history."""
    budget = Budget(_EFFORT_PER_EXAMPLE)
    while budget.left > 0:
        yield from autoplay(start, style, rng.getrandbits(32), budget, rounds=1)
        start = Game.new(start.state.match_variant, seed=rng.getrandbits(32))


def _at_an_extreme(candidates: list[Game], rng: random.Random) -> list[Game]:
    """The games at one measure's minimum or maximum. The one further from the start is likelier."""
    measure = rng.choice(_MEASURES)
    sizes = [measure(turn_of(game.state)) for game in candidates]
    extremes = min(sizes), max(sizes)
    [extreme] = rng.choices(extremes, [1 + abs(size - sizes[0]) for size in extremes])
    return [game for game, size in zip(candidates, sizes, strict=True) if size == extreme]


def _of_a_rare_shape(candidates: list[Game], rng: random.Random) -> list[Game]:
    """Group the games by their rough shape, and choose a group. Small groups are likelier."""
    shapes: defaultdict[tuple[object, ...], list[Game]] = defaultdict(list)
    for game in candidates:
        turn = turn_of(game.state)
        # On a log scale, as one card differs from two as much as eight differ from sixteen.
        sizes = [measure(turn).bit_length() for measure in _SHAPE]
        shapes[turn.board.phase, *sizes].append(game)
    groups = list(shapes.values())
    return rng.choices(groups, [1 / len(group) ** 2 for group in groups])[0]


# Cards and moves.


def cards() -> st.SearchStrategy[Card]:
    """Any of the 53 different cards."""
    return st.sampled_from(CARDS)


def legal_moves(state: GameState) -> st.SearchStrategy[Move]:
    """The legal moves, with each kind equally likely. It is empty once the match is over."""
    return _evenly(check_instance("state", state, GameState).legal_moves(), type)


def illegal_moves(state: GameState) -> st.SearchStrategy[Move]:
    """Moves that are nearly legal, with each `Reason` for refusing them equally likely."""
    turn = turn_of(check_instance("state", state, GameState))
    reasons = {move: fault.reason for move in near_moves(state) if (fault := turn.fault(move))}
    return _evenly(reasons, reasons.get)


def near_moves(state: GameState) -> Iterator[Move]:
    """Moves that the mover might try, legal or not. They use its cards, and a few that it lacks."""
    hand, variant = state.hands[state.to_move], state.variant
    held = list(dict.fromkeys(hand))
    wilds = [card for card in hand if variant.is_wild(card)][-3:]
    lacking = [card for card in CARDS if card not in held]
    yield from (Draw(), TakeTop(), TakePile(), Deal(), Pass())
    yield from map(TakePile, combinations(hand[:2], 2))
    yield from map(Meld, combinations(hand[:3], 3))
    for card in held + lacking[:1]:
        yield from (Discard(card), LayOff(card))
    for card in dict.fromkeys(held[:1] + wilds):
        yield from (LayOff(card, onto=rank) for rank in Rank)
    for rank in dict.fromkeys(card.rank for card in (*hand, *state.pile[-1:])):
        same_rank = [card for card in hand if card.rank is rank and not variant.is_wild(card)][:3]
        not_held = [card for card in lacking if card.rank is rank][:1]
        other_rank = [card for card in held if card.rank is not rank][:1]
        pool = same_rank + wilds + (not_held + other_rank if len(same_rank) > 1 else [])
        yield from map(Meld, islice(dict.fromkeys(combinations(pool, 3)), 20))
        if state.pile and rank is state.pile[-1].rank:
            pairs = combinations(same_rank + wilds + not_held + other_rank, 2)
            yield from map(TakePile, dict.fromkeys(pairs))


def _evenly(moves: Iterable[Move], key: Callable[[Move], object]) -> st.SearchStrategy[Move]:
    """Choose a key first, and then a move that has it."""
    groups: defaultdict[object, list[Move]] = defaultdict(list)
    for move in moves:
        groups[key(move)].append(move)
    return st.one_of([st.sampled_from(group) for group in groups.values()])


# The other public types.


def _register_types() -> None:
    """Register a strategy for each public type with `st.from_type`."""
    in_play, scored = states(phase="play"), states(phase="round_over")
    results = scored.map(lambda state: state.rounds[-1])
    strategies: dict[type, st.SearchStrategy[object]] = {
        Card: cards(),
        CardSet: st.sampled_from(Rank).flatmap(_card_set),
        CardValues: variants().map(lambda variant: variant.values),
        Variant: variants(),
        Options: variants().map(settings),
        GameState: states(),
        PlayerView: states().flatmap(_views),
        Game: games(),
        TakePile: st.builds(TakePile, st.tuples(cards(), cards()) | st.just(())),
        Meld: st.builds(Meld, st.tuples(cards(), cards(), cards())),
        LayOff: st.builds(LayOff, cards(), st.none() | st.sampled_from(Rank)),
        Discard: st.builds(Discard, cards()),
        Holding: in_play.flatmap(lambda s: legal_moves(s).map(s.view(s.to_move).after)),
        Played: states(tables.canasta(), "play").map(lambda one: one.history[-1]),
        Opening: states().flatmap(lambda state: st.sampled_from(state.to_open)),
        PileStatus: states().flatmap(lambda state: st.sampled_from(state.pile_status)),
        ToGoOut: states(tables.hand_and_foot()).map(lambda state: state.to_go_out[0]).filter(bool),
        RoundStart: states().map(board_of).map(start_of),
        RoundEnd: scored.map(_round_end),
        ScorePad: scored.map(_pad),
        RoundResult: results,
        SideScore: results.flatmap(lambda result: st.sampled_from(result.sides)),
    }
    for cls, strategy in (strategies | SHELF_RULES).items():
        st.register_type_strategy(cls, strategy)
    for kind in KINDS:
        st.register_type_strategy(kind, lambda cls: st.sampled_from(_real_events(cls)))


def _pad(scored: GameState) -> ScorePad:
    pad, went_out = ScorePad(scored.match_variant), scored.rounds[-1].went_out
    return with_entry(pad, Entry(scored.sets, scored.hands, went_out, aside=scored.aside))


def _round_end(scored: GameState) -> RoundEnd:
    board, result = board_of(scored), scored.rounds[-1]
    scores, results = at_the_deal(board.round.scores, board.round.results, is_scored=True)
    round = attrs.evolve(board.round, scores=scores, results=results)
    return round_end(round, ending_of(position_of(scored), result.went_out, None), result)


def _card_set(rank: Rank) -> st.SearchStrategy[CardSet]:
    same_rank = st.sampled_from([card for card in CARDS if card.rank is rank])
    return st.builds(CardSet, st.just(rank), st.lists(same_rank, min_size=3, max_size=8))


def _views(state: GameState) -> st.SearchStrategy[PlayerView]:
    return st.sampled_from([*range(state.variant.players), None]).map(state.view)


@cache
def _real_events(kind: type[Event]) -> list[Event]:
    """The events of a few short matches that between them have every kind."""
    if kind is not Event:
        return [event for event in _real_events(Event) if isinstance(event, kind)]
    variant = Variant.bank().replace(
        take_top="always", bury_wild_upcard=True, wild_ranks="J Q K A 2", decks=2, max_rounds=2
    )
    events: list[Event] = [Passed(move_number=1, seat=0, taken_back=())]
    with_feet = variant.replace(foot_size=3, aside_cards="3D 3H", cover_wild_upcard=True)
    for each, (seed, style) in product([variant, with_feet], enumerate(STYLES)):
        *_, game = islice(autoplay(Game.new(each, seed=seed), style, seed), 1 + 1_000)
        events += [*game.events(seed), *Game(game.state).events(seed)]
    return events


_register_types()
