"""Compares the engine with `naive_counts` on hands of 25 to 60 cards at the two tables.

As a program, it compares as many turns as it is told to, and prints what it saw.
"""

import argparse
import random
from collections import Counter

import pytest

from queens import Discard, GameState, LayOff, Meld, Pass, Played, Rank, TakePile, tables
from tests.reference import house_rules as own
from tests.reference import naive_counts as counting
from tests.reference import naive_house as house
from tests.reference import naive_rules as naive
from tests.reference.compare import move_of, position_of, report
from tests.reference.naive_rules import verb

CANASTA = [(tables.canasta(players), counting.canasta(players)) for players in (2, 3, 4)]
HAND_AND_FOOT = [(tables.hand_and_foot(players), counting.HAND_AND_FOOT) for players in range(2, 7)]
RANKS = naive.RANKS[1:-1]
TURN = 12


class Deal:
    """The cards of the first seat's turn, taken at random from one deck."""

    def __init__(self, rng, variant, game):
        self.rng, self.variant, self.game = rng, variant, game
        self.scores = [rng.choice([-100, 0, 1500, 3000, 3000])] * variant.side_count
        self.round_number = rng.randint(1, 4)
        self.options = own.options_by_side(variant, self.round_number, self.scores)[0]
        deck = naive.full_deck(self.options)
        self.left = naive.by_kind(self.options, deck)
        self.left["3"] = [card for card in self.left["3"] if card in ("3C", "3S")]
        self.red_threes = [card for card in deck if card in self.options["aside_cards"]]
        for cards in self.left.values():
            rng.shuffle(cards)
        self.hand, self.sets, self.pile = [], [], []
        self.feet = [rng.choice([0, 0, 0, 0, variant.foot_size]) for _ in range(variant.players)]

    def take(self, kind, count):
        cards, self.left[kind] = self.left[kind][:count], self.left[kind][count:]
        return cards

    def add_set(self, name, naturals, wilds, on_table):
        """Share the cards of a set between the table and the hand."""
        cards = (self.take(name, naturals) if naturals else []) + self.take("wild", wilds)
        laid = cards[: self.rng.randint(3, 8)] if on_table else []
        is_taken = any(
            naive.set_name(self.options, other) == name and len(other) != self.variant.close_sets_at
            for other in self.sets
        )
        if len(laid) < 3 or is_taken or not self.game.allows(*house.shape(self.options, laid)):
            laid = []
        self.sets += [laid] if laid else []
        self.hand += cards[len(laid) :]

    def fill(self, is_thin, laid):
        """Sets that could all go down, or ranks too thin to make many.

        `laid` is the chance that a set has been started.
        """
        rng, is_canasta = self.rng, self.game.is_canasta
        if is_thin:
            for name in RANKS:
                self.add_set(name, rng.choice([1, 2, 2, 2, 2, 2, 3]), 0, False)
            self.hand += self.take("wild", rng.choice([0, 1, 1, 2]))
            self.hand += self.take("3", rng.randint(3, 8))
            return
        if not is_canasta:
            for naturals, wilds in [(7, 0), (7, 0), (6, 1), (5, 2), (0, 7)]:
                name = rng.choice(RANKS) if naturals else "wild"
                self.add_set(name, naturals, wilds, rng.random() < laid)
        sizes = rng.choice([[2, 2, 3], [2, 3, 3, 4], [2, 3, 4, 5, 6, 8]])
        for name in rng.sample(RANKS, rng.randint(7, 11) if is_canasta else rng.randint(0, 6)):
            naturals = rng.choice(sizes)
            self.add_set(name, naturals, int(naturals == 2), rng.random() < laid)
        self.hand += self.take("wild", rng.randint(0, 8 if is_canasta else 2))
        self.hand += self.take(
            "3", rng.choice([1, 2, 3, 3, 3, 4, 4, 4] if is_canasta else [0, 0, 0, 1, 1, 3])
        )

    def arrange(self, phase, has_stock=True):
        players, sides = self.variant.players, self.variant.side_count
        hands, aside = [self.hand] + [1] * (players - 1), None
        if not has_stock:
            hands[1] = [card for cards in self.left.values() for card in cards][players - 2 :]
            aside = [self.red_threes] + [[]] * (sides - 1)
        return GameState.arrange(
            self.variant,
            hands=hands,
            sets=[self.sets] + [[]] * (sides - 1),
            feet=self.feet,
            aside=aside,
            pile=self.pile or None,
            phase=phase,
            scores=self.scores,
            round_number=self.round_number,
            turn=TURN,
            seed=self.rng.getrandbits(32),
            history=[Played(TURN, 0, "draw")] if phase == "play" else [],
        )

    def can_go_out(self):
        position = house.start_round(position_of(self.arrange("play")))
        return counting.may_go_out(self.game, self.options, position)

    def tighten(self):
        """Take cards away until the hand can only just go out, or only just not."""
        if not self.can_go_out():
            return "cannot go out"
        while True:
            wilds = [card for card in self.hand if naive.is_wild(self.options, card)]
            card = self.rng.choice(wilds if wilds and self.rng.random() < 0.7 else self.hand)
            self.hand.remove(card)
            if len(self.hand) < 25 or not self.can_go_out():
                break
        if self.rng.random() < 0.5:
            self.hand.append(card)
            return "can only just go out"
        return "can only just not go out"

    def make_pile(self, has_stock):
        """Move cards from the hand to the pile, so that taking it gives much the same hand."""
        rng, hand = self.rng, self.hand
        rng.shuffle(hand)
        size = len(hand) - rng.randint(3, 10) if rng.random() < 0.5 else rng.choice([1, 3, 7, 15])
        size = size if self.game.is_canasta else min(size, 7)
        if rng.random() < 0.5 or not has_stock:
            hand.sort(key=lambda card: naive.is_wild(self.options, card))  # Not frozen.
        self.pile, self.hand = hand[:size], hand[size:]
        held = Counter(naive.RANK[card] for card in self.hand)
        if not has_stock:
            held = Counter({naive.set_name(self.options, cards): 2 for cards in self.sets})
        self.pile.sort(key=lambda card: min(held[naive.RANK[card]], 2) + 2 * rng.random())
        if not self.game.is_canasta:
            self.pile[:0] = [card for name in RANKS for card in self.take(name, 2)]


def random_turn(rng, counts):
    """A state, and the judge of any position of its turn."""
    variant, game = rng.choice(rng.choice([CANASTA, CANASTA, HAND_AND_FOOT]))
    style = rng.random() < 0.15, rng.choice([0, 0, 0.2, 0.5])
    while True:
        deal = Deal(rng, variant, game)
        deal.fill(*style)
        is_short = naive.is_short_of_opening(deal.options, dict(enumerate(deal.sets)))
        if is_short or not 25 <= len(deal.hand) <= 60:
            continue
        kind = deal.tighten() if rng.random() < 0.8 else "as they came"
        if len(deal.hand) >= 25:
            break
    phase = rng.choice(["draw", "play"])
    has_stock = phase == "play" or not game.is_canasta or not deal.sets or rng.random() < 0.5
    if phase == "draw":
        deal.make_pile(has_stock)
    counts.update([f"hands: {kind}", f"turns: from the {phase} phase"])
    counts[f"turns: {'opened' if deal.sets else 'unopened'}"] += 1
    counts["turns: with a foot"] += deal.feet[0] > 0
    twins = [own.twin_of(rule) for rule in variant.rules]

    def judge_of(position):
        return counting.CountingJudge(game, deal.options, twins, position)

    return deal.arrange(phase, has_stock), judge_of


def ends_turn(state, move):
    return isinstance(move, Discard) or not state.view(0).after(move).hand


def play_out(state, move, rng, seen, counts):
    """Play offered moves to the end of the turn, or to counts from which that has been done."""
    counts["moves played out"] += 1
    while not ends_turn(state, move):
        state = state.apply(move)
        moves = state.legal_moves()
        assert moves != (Pass(),), state.history
        sets = tuple((laid.rank, laid.naturals, laid.wilds) for laid in state.sets[0])
        key = tuple(card.rank for card in state.hands[0]), sets
        if key in seen:
            return
        seen.add(key)
        discards = [move for move in moves if isinstance(move, Discard)]
        move = rng.choice(discards or moves)


def check_verdicts(state, judge, rng, counts):
    verdict, view = judge.verdict(), state.view(0)
    legal = set(map(str, state.legal_moves()))
    assert legal == set(verdict.legal)
    assert "pass" not in legal
    refused = sorted(verdict.grounds)
    for move in rng.sample(refused, min(len(refused), 5)):
        assert not view.why_not(move_of(move)).details.get("gave_up"), move
    ahead = [move for move in refused if not verdict.grounds[move]]
    counts.update({"positions": 1, "moves offered": len(legal), "moves refused": len(refused)})
    counts["positions with 25 cards or more"] += len(state.hands[0]) >= 25
    counts["positions where the pile must be taken"] += "draw" in refused
    counts.update(f"refused by looking ahead: {verb(move)}" for move in ahead)
    threes = any(laid.rank is Rank.THREE for laid in state.sets[0])
    counts["positions with black threes laid"] += threes
    return verdict.legal


def choose(legal, rng):
    """Lay to the end, and black threes early, as every later lay must then lead out."""
    lays = [move for move in legal if verb(move) in house.NEEDS_A_WAY]
    threes = [move for move in lays if move.startswith("meld 3")]
    return rng.choice(threes if threes and rng.random() < 0.7 else lays or legal)


def compare_turn(seed, counts):
    rng = random.Random(seed)
    state, judge_of = random_turn(rng, counts)
    position, seen = house.start_round(position_of(state)), set()
    while True:
        judge = judge_of(position)
        try:
            legal = check_verdicts(state, judge, rng, counts)
            # Every move is played out at the start, after the take and after the black threes.
            last = position["history"][-1].move if position["history"] else "pile"
            if last.startswith(("pile", "meld 3")):
                for move in state.legal_moves():
                    if isinstance(move, TakePile | Meld | LayOff):
                        play_out(state, move, rng, seen, counts)
        except Exception as error:
            error.add_note(f"compare_turn({seed}, Counter())\n{position | {'stock': '...'}}")
            raise
        move = choose(legal, rng)
        if move == "draw" or ends_turn(state, move_of(move)):
            counts["turns: went out"] += (
                move != "draw" and state.apply(move_of(move)).hands[0] == ()
            )
            return
        state, position = state.apply(move_of(move)), judge.after(position, move)


def compare(turns, seed):
    rng, counts = random.Random(seed), Counter()
    for _ in range(turns):
        compare_turn(rng.getrandbits(32), counts)
    return counts


@pytest.mark.long
def test_counting_agrees_on_large_hands():
    counts = compare(60, seed=0)
    wanted = ["hands: can only just go out", "hands: can only just not go out"]
    wanted += [f"refused by looking ahead: {kind}" for kind in ("meld", "layoff")]
    wanted += ["positions with black threes laid", "turns: went out", "turns: with a foot"]
    assert [what for what in wanted if counts[what] == 0] == [], counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turns", type=int, nargs="?", default=1_000)
    parser.add_argument("--seed", type=int, default=1)
    report(compare(**vars(parser.parse_args())))
