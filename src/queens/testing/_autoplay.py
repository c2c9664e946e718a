"""Seeded, automatic play, which is how the kit finds positions.

`autoplay` plays a game in some `Style` until a `Budget` runs out. It starts either from a first
deal, or from a `Scenario`: a round that play from the first deal would be slow to reach.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple, TypeAlias

import attrs

from queens import Card, Game, InvalidStateError, Variant
from queens._engine import dealing
from queens._engine.board import Round
from queens._engine.house_rules import HouseTurn
from queens._engine.playable import USUAL_ROUNDS, USUAL_TARGET, sample_scores
from queens._engine.rulebook import rulebook_for
from queens._engine.scoring import winners
from queens._model.codes import RANK_OF, RANKS, decode, replace_at
from queens._model.moves import Discard, Draw, LayOff, Meld, Move, TakePile, TakeTop
from queens._model.persistent_list import PersistentList
from queens._play.internals import board_of, position_of, turn_of
from queens._play.state import GameState, state_at
from queens.bots import Bot, HeuristicBot
from queens.testing._snippets import nested_values

Moves: TypeAlias = tuple[Move, ...]
Style: TypeAlias = Callable[[Moves, random.Random], Move]  # It chooses one of the legal moves.
Playthrough: TypeAlias = Iterator[Game]  # A game at its start, and then after each move.

_MAX_ROUNDS_PER_MATCH = 20
_EVERY_ROUND_UP_TO = 30  # After this round, only the middle one and the last are tried.
_CLOSE_FINISHES = 4  # How many other scores a round's last move is tried with.


def effort(state: GameState) -> int:
    """The cost of a move: 1, and more for a long list, many rules, and a search for `refuse`."""
    turn = turn_of(state)
    cost = 1 + len(turn.legal_moves()) // 25 + len(state.variant.rules) // 4
    if isinstance(turn, HouseTurn):
        calls = len(turn.rulebook.refuse_rules) + 4 * len(turn.rulebook.look_ahead_rules)
        cost += calls * len(turn.legal_moves()) // 16 + turn.search_effort // 6
    return cost


@attrs.define
class Budget:
    """How much work is left. It is counted and not timed, so every run plays the same moves."""

    left: float
    cost: Callable[[GameState], int] = effort

    def times(self, factor: float) -> "Budget":
        return Budget(self.left * factor, self.cost)


def autoplay(
    game: Game,
    style: Style | Bot,
    seed: int,
    budget: Budget | None = None,
    *,
    rounds: float = math.inf,
) -> Playthrough:
    """Play until the match ends, the budget runs out, or so many rounds have ended."""
    rng = random.Random(seed)
    budget = budget or Budget(math.inf)
    last_round = game.state.round_number + rounds - 1
    yield game
    while budget.left > 0 and (moves := game.state.legal_moves()):
        budget.left -= budget.cost(game.state)
        seat = game.state.to_move
        move = style(moves, rng) if callable(style) else style.choose(game.state.view(seat))
        yield (game := game.apply(move))
        if not board_of(game.state).in_play and game.state.round_number == last_round:
            return


def matches(variant: Variant, budget: Budget, rng: random.Random) -> Iterator[Playthrough]:
    """Matches from the first deal. The `STYLES` take turns, and share the budget equally."""
    shares = {style: budget.times(1 / len(STYLES)) for style in STYLES}
    while styles := [style for style in STYLES if shares[style].left > 0]:
        for style in styles:
            seed = rng.getrandbits(32)
            game = Game.new(variant, seed=seed)
            yield autoplay(game, style, seed, shares[style], rounds=_MAX_ROUNDS_PER_MATCH)


# Styles of play. They rely on the order of the legal moves: `Draw` and lays come first, and
# `TakePile` and discards come last.


def eager(moves: Moves, rng: random.Random) -> Move:
    """Take every pile and make every lay, and so go out soon."""
    if isinstance(moves[-1], TakePile):
        return moves[-1]
    return rng.choice(moves) if isinstance(moves[0], Discard) else moves[0]


def uniform(moves: Moves, rng: random.Random) -> Move:
    return rng.choice(moves)


def hoarding(moves: Moves, rng: random.Random) -> Move:
    """Only draw and discard, so that the stock runs out and the round is blocked."""
    if isinstance(moves[0], Draw):
        return moves[0]
    return rng.choice([move for move in moves if isinstance(move, Discard)] or moves)


def patient(moves: Moves, rng: random.Random) -> Move:
    """Let the pile grow before taking it, so that hands get large."""
    if isinstance(moves[-1], TakeTop):
        return rng.choice(moves)
    return (eager if rng.random() < 0.25 else hoarding)(moves, rng)


STYLES: tuple[Style, ...] = (eager, uniform, patient, hoarding)


def holding_back(moves: Moves, rng: random.Random) -> Move:
    """Keep the last card that could be laid off, so as to go out later with no discard."""
    fitting = {move.card for move in moves if isinstance(move, LayOff)}
    useless = [move for move in moves if isinstance(move, Discard) and move.card not in fitting]
    return useless[0] if len(fitting) == len(useless) == 1 else eager(moves, rng)


def stalling(moves: Moves, rng: random.Random) -> Move:
    """Avoid drawing from the stock, so that the round goes on to its turn limit."""
    if TakeTop() in moves:
        return TakeTop()
    return moves[-1] if isinstance(moves[-1], Discard) else hoarding(moves, rng)


def dawdling(moves: Moves, rng: random.Random) -> Move:
    """Only start sets, so that the stock runs out with sets on the table."""
    may_meld = isinstance(moves[0], Meld) and len(moves) > 5
    return moves[0] if may_meld else hoarding(moves, rng)


def keeping(cards: frozenset[Card], style: Style) -> Style:
    """Like `style`, but play these cards only if forced to, so that hands shrink to just them."""

    def keeps_them(move: Move) -> bool:
        if isinstance(move, Discard | LayOff):
            return move.card not in cards
        return not isinstance(move, Meld | TakePile) or cards.isdisjoint(move.cards)

    return lambda moves, rng: style(tuple(filter(keeps_them, moves)) or moves, rng)


def cards_to_keep(variant: Variant, rng: random.Random) -> frozenset[Card]:
    """Choose the wilds, the cards of one rank, or the cards of the highest value."""
    deck = variant.deck()
    rank, highest = rng.choice(deck).rank, max(map(variant.value, deck))
    kinds: list[Callable[[Card], bool]] = [
        variant.is_wild,
        lambda card: card.rank is rank,
        lambda card: variant.value(card) == highest,
    ]
    return frozenset(filter(rng.choice(kinds), deck))


class Scenario(NamedTuple):
    """How one round starts and is played. It suits any variant with the same number of sides."""

    round_number: int
    dealer: int
    scores: tuple[int, ...]
    seed: int = 0
    style: Style | Bot = eager
    is_stacked: bool = False
    max_moves: int = 600

    def play(self, variant: Variant, budget: Budget | None = None) -> Playthrough:
        played = autoplay(Game(self.deal(variant)), self.style, self.seed, budget, rounds=1)
        return islice(played, 1 + self.max_moves)

    def deal(self, variant: Variant, stacked_for: Variant | None = None) -> GameState:
        deck = dealing.shuffled_deck(rulebook_for(variant), self.seed, self.round_number)
        if self.is_stacked:
            deck = _stack(deck, self.round(stacked_for or variant), random.Random(self.seed))
        dealt = GameState.new(variant, seed=self.seed, deck=decode(deck), **self.keywords())
        # Not marked as a first deal, which a failure would print as just a variant and a seed.
        return state_at(position_of(dealt))

    def round(self, variant: Variant) -> Round:
        return dealing.new_round(
            rulebook_for(variant), self.round_number, self.dealer, self.scores, PersistentList()
        )

    def options(self, variant: Variant) -> object:
        """The round's options, openings and demands, as the rules set them, for comparing."""
        round = self.round(variant)
        return round.rulebook.options_only.variant, round.openings, round.terms

    def keywords(self) -> dict[str, Any]:
        """The start of the round, as keywords for `GameState.arrange` or `RoundStart`."""
        return {"round_number": self.round_number, "dealer": self.dealer, "scores": self.scores}


def _stack(deck: bytes, round: Round, rng: random.Random) -> bytes:
    """Order a deck so that each hand gets few ranks, which makes for large sets and quick outs."""
    rulebook, variant = round.rulebook, round.rulebook.variant
    ranks = rng.sample(range(len(RANKS)), len(RANKS))
    noise = rng.choice([0.1, 0.3, 0.6, 1.5])
    wilds_together = rng.random() < 0.5

    def place(card: int) -> float:
        if card in rulebook.wilds:
            return rng.uniform(0, 2 if wilds_together else len(RANKS))
        return ranks[RANK_OF[card]] + rng.gauss(0, noise)

    cards, size = sorted(deck, key=place), variant.hand_size
    hands = [cards[seat * size : (seat + 1) * size] for seat in range(variant.players)]
    rest = cards[variant.players * size :]
    rng.shuffle(hands)
    if rng.random() < 0.5:
        rng.shuffle(rest)
    return bytes([*(card for lap in zip(*hands, strict=True) for card in lap), *rest])


def deal_scenarios(variant: Variant) -> Iterator[Scenario]:
    """If rules change the deal: many rounds, with high, low and negative scores and all dealers."""
    if not rulebook_for(variant).rules_change_the_deal:
        return
    last = variant.max_rounds or USUAL_ROUNDS
    totals = sample_scores(variant)
    numbers = sorted({*range(2, min(last, _EVERY_ROUND_UP_TO) + 1), last // 2, last} - {0, 1})
    first_rounds = [(1, totals[0])] * variant.players
    for seed, (number, scores) in enumerate([*first_rounds, *product(numbers, totals)]):
        yield Scenario(number, (seed + number) % variant.players, scores, seed)


class Thresholds:
    """The scores and round numbers at which some variants may change their behaviour."""

    def __init__(self, variants: Sequence[Variant], seed: int = 0) -> None:
        self._variants, self._seed, self._rng = variants, seed, random.Random(seed)
        fields = nested_values(tuple(variant.rules for variant in variants))
        in_rules = {value for value in fields if type(value) is int and abs(value) < 10**9}
        points = [
            n for v in variants for n in (*rulebook_for(v).values, v.cut_bonus, v.going_out_bonus)
        ]
        self.score_step = math.gcd(*points) or 1  # Points that rules give are not counted.
        self.targets = [variant.target for variant in variants if variant.target]
        self.top_score = max(self.targets, default=USUAL_TARGET)
        self.numbers = sorted({0, *self.targets, *in_rules})
        self.last_round = min(variant.max_rounds or USUAL_ROUNDS for variant in variants)

    def rare_scenarios(self) -> Iterator[Scenario]:
        """An endless mix of late rounds, scores near thresholds, stacked decks and odd styles."""
        variant, rng, last = self._variants[0], random.Random(self._seed), self.last_round
        while True:
            numbers = [1, 2, 2, rng.randint(2, 12), rng.choice(self.numbers), last]
            number = min(last, rng.choice(numbers))
            drawn = tuple(self._score(rng) for _ in range(variant.side_count))
            scores = drawn if number > 1 else (0,) * variant.side_count
            if number >= 1 and self.is_reachable(number, scores):
                dealer, is_stacked = rng.randrange(variant.players), rng.random() < 0.5
                style = rng.choice([*STYLES, eager, eager, uniform, holding_back, dawdling])
                if rng.random() < 0.3:
                    style = keeping(cards_to_keep(variant, rng), style)
                seed = rng.getrandbits(32)
                # Only a bot often goes out at a table that asks for books.
                player = HeuristicBot(seed=seed) if rng.random() < 0.25 else style
                yield Scenario(number, dealer, scores, seed, player, is_stacked)

    def close_finishes(self, before: GameState, after: GameState) -> Iterator[GameState]:
        """Copies of the position before a round's last move, whose scores end near a threshold."""
        if before.round_number == 1:
            return
        gains, rng = [side.total for side in after.rounds[-1].sides], self._rng
        for _ in range(_CLOSE_FINISHES):
            best = self._near(rng.choice(self.targets or self.numbers), rng)
            lead = self._near(rng.choice([*self.numbers, rng.randrange(0, 550, 50)]), rng)
            leader = rng.randrange(len(gains))
            finals = replace_at((best - lead,) * len(gains), leader, best)
            scores = [final - gain for final, gain in zip(finals, gains, strict=True)]
            is_reachable = self.is_reachable(before.round_number, scores)
            if is_reachable and (other := with_scores(before, scores)):
                yield other

    def is_reachable(self, round_number: int, scores: Sequence[int]) -> bool:
        """Whether a round could start with these scores under every one of the variants."""
        if round_number == 1:
            return not any(scores)
        return not any(
            # Level scores win nothing, but they do not stay level far beyond the target.
            (winners(variant, scores, round_number - 1) or max(scores) > 2 * self.top_score)
            and not rulebook_for(variant).winners_rules
            for variant in self._variants
        )

    def _score(self, rng: random.Random) -> int:
        almost_won = self.top_score - rng.randrange(0, 300, 50)
        hundreds = rng.randrange(-200, self.top_score + 100, 100)
        return self._near(rng.choice([rng.choice(self.numbers), almost_won, hundreds]), rng)

    def _near(self, number: int, rng: random.Random) -> int:
        """A possible score that is at a number, or one step above or below it."""
        return (number // self.score_step + rng.choice([0, 0, 1, -1])) * self.score_step


def with_scores(state: GameState, scores: Sequence[int]) -> GameState | None:
    """The position with other scores, or None if they would change what the round asks for."""
    with suppress(InvalidStateError):
        other = state.replace(scores=scores)
        is_same = board_of(other).round.terms == board_of(state).round.terms
        if is_same and (other.variant, other.to_open) == (state.variant, state.to_open):
            return other
    return None
