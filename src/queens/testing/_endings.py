"""The ends of rounds, at which every seat goes out in each way that it can.

Random play seldom goes out at a table that asks for books, and checking a move costs far more than
making it. So a bot plays each round unchecked, and only each seat's last turn is checked.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, tee

from queens import Discard, Game, GameState, Move, Played, QueensError, Variant
from queens._engine.board import DRAW
from queens._model.codes import decode, rank_groups, replace_at, sort_cards
from queens._play.internals import board_of, last_move_of, position_of
from queens.bots import Bot, HeuristicBot
from queens.testing import _autoplay as play
from queens.testing._autoplay import Budget, Playthrough, Scenario, Style, autoplay

_EFFORT_OF_CHECKING = 300  # For the endings of one round.
_RANKS_TRIED = 4
_BLOCKED_ENDINGS = 4  # How many other ways the last turns of a blocked round are played.
_LAST_MOVES = 40


def endings(variant: Variant, budget: Budget, seed: int) -> Iterator[Playthrough]:
    rng = random.Random(seed)
    thresholds = play.Thresholds([variant], seed)
    slowly = play.keeping(frozenset(filter(variant.is_wild, variant.deck())), play.dawdling)
    for scenario in thresholds.rare_scenarios():
        # With the next dealer the same cards go to the next seats, so each seat gets its turn.
        for dealer in range(variant.players):
            if budget.left <= 0:
                return
            style: Style | Bot = slowly if rng.random() < 0.2 else HeuristicBot(seed=scenario.seed)
            played = scenario._replace(dealer=dealer, style=style)
            last_turns, copy = tee(_last_turns(played, variant, budget))
            yield last_turns
            games = list(copy)
            budget.left -= _EFFORT_OF_CHECKING
            end = games[-1]
            if board_of(end.state).in_play:
                continue
            before, move = end.undo().state, last_move_of(end)
            close = islice(thresholds.close_finishes(before, end.state), 2)
            yield from (_one_move(state, move) for state in close if state.is_legal(move))
            if end.state.rounds[-1].went_out is None:
                for again in range(_BLOCKED_ENDINGS):
                    yield autoplay(games[0], slowly, again, Budget(_LAST_MOVES), rounds=1)
            else:
                yield from _other_ways_out(before, type(move), rng)
                yield from _before_the_others_feet(end, played)


def _one_move(state: GameState, move: Move) -> Playthrough:
    yield Game(state)
    yield Game(state).apply(move)


def _last_turns(scenario: Scenario, variant: Variant, budget: Budget) -> Playthrough:
    games: list[Game] = []
    try:
        games.extend(scenario.play(variant, budget))
    except QueensError:
        yield games[-1]  # The caller looks for the fault in the last game that it was given.
        raise
    first = games[-1].state.turn - variant.players
    yield from (game for game in games if game.state.turn >= first)


def _before_the_others_feet(end: Game, scenario: Scenario) -> Iterator[Playthrough]:
    """The last turn again, as if no other seat had reached its foot."""
    if not (size := end.state.variant.foot_size):
        return
    while end.state.phase is not DRAW:
        end = end.undo()
    state = end.state
    feet = replace_at((size,) * len(state.feet), state.to_move, len(state.feet[state.to_move]))
    with suppress(QueensError):  # The stock may be too thin to give them feet.
        start = Game(state.replace(feet=feet))
        yield autoplay(start, scenario.style, scenario.seed, Budget(_LAST_MOVES), rounds=1)


def _other_ways_out(before: GameState, kind: type, rng: random.Random) -> Iterator[Playthrough]:
    """Go out by each other kind of move, with other last cards from the stock."""
    kinds = {kind}
    groups = rank_groups(sort_cards(position_of(before).stock), 3)
    for cards in rng.sample(groups, min(len(groups), _RANKS_TRIED)):
        with suppress(QueensError):  # The table may allow no such position.
            for state in _with_last_cards(before, cards):
                view = state.view(state.to_move)
                for move in view.legal_moves():
                    if type(move) not in kinds and view.after(move).goes_out:
                        kinds.add(type(move))
                        yield _one_move(state, move)


def _with_last_cards(before: GameState, same_rank: bytes) -> Iterator[GameState]:
    """The mover holds one card, or three, or a turn later a pair that matches a pile of one."""
    cards = decode(same_rank[:3])
    seat, players = before.to_move, len(before.hands)
    for count in (1, 3):
        yield before.replace(hands=replace_at(before.hands, seat, cards[:count]))
    turn, history = before.turn + players, board_of(before).history
    discard = Played(turn - 1, (seat - 1) % players, Discard(cards[2]), ())
    yield before.replace(
        hands=replace_at(before.hands, seat, cards[:2]),
        pile=cards[2:],
        phase=DRAW,
        taken=None,
        turn=turn,
        history=None if history is None else [*history, discard],
    )
