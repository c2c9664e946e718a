"""Choosing the play for `check_variant` and `rule_usage`, and counting what happens in it."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, count, islice, takewhile
from typing import NamedTuple, final

import attrs

from queens import Game, GameState, InvalidVariantError, Rule, Variant
from queens._engine import rule_calls
from queens._engine.board import DRAW
from queens._engine.dealing import start_of
from queens._engine.house_rules import HouseTurn
from queens._engine.restrictions import apply_restrictions
from queens._engine.rule_calls import Answer
from queens._engine.scoring import is_last_round
from queens._engine.search import RETRIES_BUDGET, Search
from queens._engine.turn import TurnBeforeForcedSets
from queens._model.arguments import check_instance, whole_number
from queens._model.chance import to_seed
from queens._model.moves import Move, TakeOrLay
from queens._model.text import PrintsAsRepr, join_words, sanitize
from queens._play.internals import board_of, last_move_of, turn_of
from queens._variant.rule import METHODS
from queens._variant.rule_validation import rules_with
from queens.bots._bot import BotFactory, bot_seed, factories_by_seat
from queens.testing import _autoplay as autoplay
from queens.testing import _rule_checks as checks
from queens.testing._autoplay import Budget, Playthrough, Scenario, Thresholds
from queens.testing._endings import endings
from queens.testing._snippets import arranged, keywords_of, position_snippet, shrunk_keywords

MATCH_EFFORT = 30_000  # For the matches of `check_variant`. An ordinary move costs 1.
_MAX_DEALS, _MOVES_PER_DEAL = 30, 150  # For rules that change the deal.
_BOT_MOVES, _BOT_MOVES_PER_MATCH = 10_000, 2_500
_ROUNDS_TO_GO_OUT = 10  # In so many, somebody is expected to go out.
_HOOKS = [method for method in METHODS if method != "describe"]
_ABOUT_MOVES = ("refuse", "refuse_set", "refuse_take", "demands", "refuse_out")


class IdleRuleWarning(UserWarning):
    """In all the play that `check_variant` tried, a rule never acted, or only ever gave way."""

    __module__ = "queens.testing"


@final
@attrs.frozen(kw_only=True)
class RuleUsage:
    """What one rule did, from `rule_usage`."""

    chances: int
    """The number of decisions, deals and scorings at which the rule was asked."""
    acted: int
    """The number of chances at which it refused a move, gave points, or changed the winners, the
    dealer, an opening or an option."""
    gave_way: int
    """The number of decisions at which it refused every move that was left, and was skipped."""
    example: GameState | None
    """A small position at which it acted, or None if it never did. If it acted at a scoring, this
    is the scored position."""


@final
@attrs.frozen(kw_only=True, repr=False, unsafe_hash=False)
class Coverage(PrintsAsRepr):
    """What a passing `check_variant` has looked at. It prints in a few lines."""

    moves: int
    """The number of moves that were checked."""
    rounds: int
    """The number of them that ended a round."""
    went_out: tuple[Mapping[type[Move], int], ...]
    """By seat, how often it went out by each kind of move."""
    applied: Mapping[str, int]
    """By the name of a property, the number of moves to which it applied. A second property of
    the same name is listed as ``name (2)``."""
    acted: Mapping[str, int]
    """By the name of a rule, how often it acted, as in `RuleUsage`."""

    def __repr__(self) -> str:
        by_seat = {f"seat {seat}": sum(ways.values()) for seat, ways in enumerate(self.went_out)}
        by_move = Counter[str]()
        for ways in self.went_out:
            by_move.update({kind.__name__: times for kind, times in ways.items()})
        lines = [f"Checked {self.moves:,} moves, which ended {self.rounds:,} rounds."]
        for label, counts in [
            ("Went out", by_seat),
            ("Went out by", by_move),
            ("Properties applied", self.applied),
            ("Rules acted", self.acted),
        ]:
            listed = ", ".join(f"{sanitize(name)}: {times:,}" for name, times in counts.items())
            if counts:
                lines.append(f"{label:20}{listed}")
        return "\n".join(lines)


def rule_usage(
    variant: Variant, bots: BotFactory | Sequence[BotFactory] | None = None
) -> Mapping[str, RuleUsage]:
    """Map the name of each rule to what it did in seeded play. The result prints as a table.

    Args:
        variant: The rules.
        bots: The bots that play 10,000 moves, given as for `~queens.simulation.simulate`. By
            default the play is that of `check_variant`, which looks for rare positions.

    >>> from queens.bots import HeuristicBot
    >>> from queens.rules import StopCards
    >>> rule_usage(Variant(rules=[StopCards()]), HeuristicBot)["stop_cards"].example.pile
    (Card.parse('3...'),)
    """
    counter = UsageCounter(variant)
    if variant.rules:
        play = counter.playthroughs(lambda: False) if bots is None else _bot_matches(variant, bots)
        for playthrough in play:
            for _ in counter.counting(playthrough):
                pass
    return counter.usages()


class UsageCounter:
    """Chooses the play for a variant with rules, and counts what the rules do in it."""

    def __init__(self, variant: Variant, seed: int = 0, moves: int | None = None) -> None:
        self.variant = check_instance("variant", variant, Variant, InvalidVariantError)
        self._seed = to_seed(seed)
        self.budget = Budget(MATCH_EFFORT)
        if moves is not None:
            self.budget = Budget(whole_number("moves", moves, 1, None), cost=lambda state: 1)
        # Every rule is asked about every move that is checked, but a few cost little.
        self._share = 1 if moves else 2 / max(2, len(variant.rules))
        self.moves = self.rounds = 0
        self.went_out = tuple(Counter[type[Move]]() for _ in range(variant.players))
        self.chances, self.acted, self.refused, self.gave_way = (Counter[str]() for _ in range(4))
        self._first_acted: dict[str, _Chance] = {}
        self._gave_up_at: list[GameState] = []  # Where the search gave up on a move.

    def playthroughs(self, wants_more: Callable[[], bool]) -> Iterator[Playthrough]:
        """The play of `check_variant`. Rare scenarios follow for an idle rule, or if wanted."""
        variant, rng = self.variant, random.Random(self._seed)
        yield from autoplay.matches(variant, self.budget.times(self._share), rng)
        yield from endings(variant, self.budget.times(1), self._seed)
        yield from _distinct_deals(variant, self.budget.times(0.1 * self._share), rng)
        budget = self.budget.times(0.5 * self._share)
        rare = takewhile(
            lambda _: budget.left > 0, Thresholds([variant], self._seed).rare_scenarios()
        )
        more_endings = endings(variant, self.budget.times(1), self._seed + 1)
        for playthrough in chain((one.play(variant, budget) for one in rare), more_endings):
            idle = any(self._is_idle(rule) and self.chances[rule.name] for rule in variant.rules)
            if not (idle or wants_more()):
                return
            yield playthrough

    def counting(self, playthrough: Playthrough) -> Playthrough:
        """Pass a playthrough on. Each move is counted only after the caller has checked it."""
        yield (game := next(playthrough))
        if (game.state.turn, game.state.phase) == (0, DRAW):
            self._count(_Chance(game.state, is_deal=True))
        for later in playthrough:
            yield later
            self._count_move(game.state, last_move_of(later), later.state)
            game = later

    def usages(self) -> Mapping[str, RuleUsage]:
        table = _UsageTable()
        for name in (rule.name for rule in self.variant.rules):
            table[name] = RuleUsage(
                chances=self.chances[name],
                acted=self.acted[name],
                gave_way=self.gave_way[name],
                example=self._example(name) if name in self._first_acted else None,
            )
        return table

    def idle_warnings(self) -> Iterator[str]:
        """A warning about each rule that seems to do nothing."""
        for rule in filter(self._is_idle, self.variant.rules):
            play = f"in {self.moves:,} moves and {self.rounds:,} rounds of play"
            if times := self.gave_way[rule.name]:
                what = f"gave way each of the {times:,} times that it refused a move, {play}"
            elif any(rules_with((rule,), hook) for hook in _HOOKS):
                what = f"never acted, {play}"
            else:
                what = f"never acted, as it has none of the methods {join_words(_HOOKS, 'or')}"
            yield f"The rule {rule.name!r} {what}."

    def other_warnings(self) -> Iterator[str]:
        """Warnings that rules may keep everybody in, or that the search refused a good move."""
        if self.rounds >= _ROUNDS_TO_GO_OUT and not any(self.went_out):
            rules = self.variant.rules
            refusing = rules_with(rules, "refuse_out") + rules_with(rules, "refuse")
            if names := [repr(rule.name) for rule in refusing if self.acted[rule.name]]:
                suspects = join_words(dict.fromkeys(names), "or")
                yield f"Nobody went out in {self.rounds:,} rounds. Does {suspects} forbid it?"
        if search_warning := self._search_warning():
            yield search_warning

    def coverage(self, applied: Mapping[str, int]) -> Coverage:
        return Coverage(
            moves=self.moves,
            rounds=self.rounds,
            went_out=self.went_out,
            applied=applied,
            acted={rule.name: self.acted[rule.name] for rule in self.variant.rules},
        )

    def _search_warning(self) -> str | None:
        """A warning, if the search gave up on a move after which the turn can be finished."""
        worst_first = sorted(self._gave_up_at, key=lambda state: -len(given_up_moves(state)))
        for state in worst_first[:2]:
            if move := next(wrongly_refused(state), None):
                keywords = keywords_of(state)
                del keywords["stock"], keywords["known"]
                del keywords.get("history", [])[:-8]  # Earlier moves seldom matter.
                return (
                    "The search for a way to finish the turn gave up in "
                    f"{len(self._gave_up_at):,} of {self.moves:,} decisions, and so refused "
                    f"'{move}' here, which has one. The search is shorter if a rule refuses "
                    "the first move that goes wrong. With refuse_set or demands there is none.\n"
                    + position_snippet(self.variant, keywords)
                )
        return None

    def _is_idle(self, rule: Rule) -> bool:
        name = rule.name
        return not self.acted[name] or (self.gave_way[name] > 0 and not self.refused[name])

    def _count_move(self, before: GameState, move: Move, after: GameState) -> None:
        self.moves += 1
        if not board_of(before).in_play:
            self._count(_Chance(after, is_deal=True))
            return
        if isinstance(turn := turn_of(before), HouseTurn):
            self.refused.update(self._count(_Chance(before)))
            self.gave_way.update(rule.name for rule in turn.decision().gave_way)
            if given_up_moves(before):
                self._gave_up_at.append(before)
        if not board_of(after).in_play:
            self.rounds += 1
            if (seat := after.rounds[-1].went_out) is not None:
                self.went_out[seat][type(move)] += 1
            self._count(_Chance(before, move))

    def _count(self, chance: "_Chance") -> list[str]:
        """Count one chance, and return the names of the rules that acted."""
        acts = chance.acts()
        acting = [name for name, has_acted in acts.items() if has_acted]
        self.chances.update(acts.keys())
        self.acted.update(acting)
        for name in acting:
            self._first_acted.setdefault(name, chance)
        return acting

    def _example(self, name: str) -> GameState:
        chance = self._first_acted[name]

        def acts(state: GameState) -> bool:
            is_legal = chance.move is None or state.is_legal(chance.move)
            return is_legal and chance._replace(state=state).acts().get(name, False)

        keywords = keywords_of(chance.state)
        small = shrunk_keywords(self.variant, keywords, acts) or keywords
        return arranged(self.variant, small, chance.move)


class _UsageTable(dict[str, RuleUsage]):
    def __str__(self) -> str:
        rows = [["Rule", "Chances", "Acted", "Gave way"]]
        for name, usage in self.items():
            counts = usage.chances, usage.acted, usage.gave_way
            rows.append([sanitize(name), *(f"{count:,}" for count in counts)])
        width = max(len(row[0]) for row in rows)
        return "\n".join("{:{width}}{:>10}{:>10}{:>10}".format(*row, width=width) for row in rows)


class _Chance(NamedTuple):
    """A point at which rules are asked. By default it is the decision at `state`."""

    state: GameState
    move: Move | None = None  # If given, the chance is the scoring that follows this move.
    is_deal: bool = False  # If true, the chance is the deal of the state's round.

    def acts(self) -> dict[str, bool]:
        """Map the name of each rule that is asked to whether it acts."""
        state, turn = self.state, turn_of(self.state)
        if self.is_deal:
            answers = checks.answers_about_deal(start_of(turn.board))
            # A demand acts only when it decides a move.
            return _acts_by_rule([one for one in answers if one.function is not rule_calls.demands])
        if self.move:
            after = state.apply(self.move)
            return _acts_by_rule(checks.answers_about_move(state, self.move, after))
        if not isinstance(turn, HouseTurn):
            return {}
        refusing = {objection.rule.name for objection in turn.decision().refused.values()}
        # The engine names only the first firm rule that refuses a move, but all of them act.
        for answer in checks.answers_about_position(state):
            may_give_way = answer.function is rule_calls.refuse and answer.rule.may_give_way
            if answer.value and not may_give_way:
                refusing.add(answer.rule.name)
        refusing.update(rule.name for rule in _demands_that_act(turn))
        asked = [
            rule for method in _ABOUT_MOVES for rule in rules_with(state.variant.rules, method)
        ]
        return {rule.name: rule.name in refusing for rule in asked}


def _demands_that_act(turn: HouseTurn) -> Iterator[Rule]:
    """The rules without whose demands the legal moves would differ."""
    if not turn.terms.demands:
        return
    moves = turn.unrestricted_moves()
    allowed = [*apply_restrictions(turn, moves)]
    for made in turn.terms.demands:
        could_act = len(allowed) < len(moves) or made not in turn.terms.limits
        if could_act and [*apply_restrictions(turn, moves, turn.terms.without([made]))] != allowed:
            yield made[0]


def _acts_by_rule(answers: list[Answer]) -> dict[str, bool]:
    acting = {answer.rule.name for answer in answers if _changes_something(answer)}
    return {answer.rule.name: answer.rule.name in acting for answer in answers}


def _changes_something(answer: Answer) -> bool:
    """Whether a rule's answer about a deal or a scoring makes any difference."""
    about, usual = answer.arguments[0], answer.arguments[-1]
    if answer.function in (rule_calls.score, rule_calls.score_set):
        return bool(answer.value)
    if answer.function is rule_calls.round_options:
        return bool(answer.value != about.variant)
    is_overruled = answer.value == () and is_last_round(about.variant, about.round_number)
    return bool(answer.value != usual) and not is_overruled


def given_up_moves(state: GameState) -> list[TakeOrLay]:
    """The moves that are refused because the search for a way to finish the turn gave up."""
    turn = turn_of(state)
    refused = turn.decision().refused.items() if isinstance(turn, HouseTurn) else ()
    return [move for move, why in refused if why.gave_up and isinstance(move, TakeOrLay)]


def wrongly_refused(state: GameState, effort: float = 4 * RETRIES_BUDGET) -> Iterator[Move]:
    """The moves on which the search gave up, but for which a longer search finishes the turn.

    That search spends up to `effort` in all, and up to `RETRIES_BUDGET` on one move.
    """
    turn = turn_of(state)
    if isinstance(turn, HouseTurn):
        start = TurnBeforeForcedSets(turn.board, turn.hand, turn.hand_sizes, turn.stock_size)
        search = Search(turn.rulebook.look_ahead_rules, turn.view_of, by_order=False)
        for move in given_up_moves(state):
            if not search.objection_to(start, move, min(RETRIES_BUDGET, effort - search.spent)):
                yield move


def _distinct_deals(variant: Variant, budget: Budget, rng: random.Random) -> Iterator[Playthrough]:
    """The start of one round for each of the ways in which rules change the deal."""
    distinct: dict[object, Scenario] = {}
    for scenario in autoplay.deal_scenarios(variant):
        distinct.setdefault(scenario.options(variant), scenario)
    scenarios = [*distinct.values()][:_MAX_DEALS]
    for scenario in scenarios:
        seed, style = rng.getrandbits(32), rng.choice([autoplay.eager, autoplay.uniform])
        changed = scenario._replace(seed=seed, style=style)
        yield islice(changed.play(variant, budget.times(1 / len(scenarios))), _MOVES_PER_DEAL)


def _bot_matches(variant: Variant, bots: object) -> Iterator[Playthrough]:
    factories, budget, seeds = factories_by_seat(variant, bots), Budget(_BOT_MOVES), count()

    def play(seed: int) -> Playthrough:
        players = [make(bot_seed(seed, seat)) for seat, make in enumerate(factories)]
        yield (game := Game.new(variant, seed=seed))
        while not game.state.is_over and game.move_count < _BOT_MOVES_PER_MATCH and budget.left:
            budget.left -= 1
            seat = game.state.to_move
            yield (game := game.apply(players[seat].choose(game.state.view(seat))))

    while budget.left:
        yield play(next(seeds))
