"""The shelf's rules on going out: `LaidOnlyToGoOut`, `PartnersInFoot` and the kinds of book."""

import random
from collections import Counter
from functools import cache

import attrs
import pytest

from queens import Discard, Draw, InvalidStateError, LayOff, Pass, Rank, Rule, TakePile
from queens.rules import BooksToGoOut, LaidOnlyToGoOut, PartnersInFoot
from tests.engine.test_own_rules import with_rules
from tests.helpers import BANK, MILLE, PARTNERSHIP, laying, listed, play, position, refusal

KINGS = ["KC KD KH"]


class TestLaidOnlyToGoOut:
    variant = with_rules(LaidOnlyToGoOut(), base=PARTNERSHIP)

    @pytest.mark.parametrize(
        ("rest", "may_lay"),
        [
            ("", True),
            ("9C", True),
            ("9C KS", True),
            ("9C 9D", False),
            ("9C 9D 2C", True),
            ("9C 9D 2C 5C", True),
            ("9C 9D 2C 5C 5D", False),
            ("9C 5C 2C 2D", False),
        ],
    )
    def test_they_are_laid_only_if_the_rest_can_follow(self, rest, may_lay):
        state = laying(self.variant, f"3C 3S 3S {rest}", KINGS)
        assert ("meld 3C 3S 3S" in listed(state)) is may_lay

    def test_once_they_are_laid_every_move_leads_out(self):
        state = play(laying(self.variant, "3C 3S 3S 9C 9D 2C 5C", KINGS), "meld 3C 3S 3S")
        assert listed(state) == ["meld 9C 9D 2C"]
        assert str(refusal(state, "discard 5C")) == (
            "If you lay threes, you must go out in the same turn."
        )

    def test_they_take_no_wild(self):
        assert str(refusal(laying(self.variant, "3C 3S 2C"), "meld 3C 3S 2C")) == (
            "Threes take no wild."
        )

    def test_they_wait_for_the_foot(self):
        variant = self.variant.replace(foot_size=3)
        assert not listed(laying(variant, "3C 3S 3S", KINGS, feet=["KS", 3, 3, 3]), "meld")
        state = laying(variant, "KS", KINGS, feet=["3C 3S 3S", 3, 3, 3])
        assert play(state, "layoff KS", "meld 3C 3S 3S").rounds[0].went_out == 0

    def test_they_take_the_pile_only_to_go_out(self):
        assert listed(position(self.variant, "3C 3S", KINGS, pile="9C 3S"), "pile")
        assert not listed(position(self.variant, "3C 3S", KINGS, pile="9C 9D 3S"), "pile")

    def test_a_wild_from_the_top_of_the_pile_is_laid_too(self):
        variant = with_rules(LaidOnlyToGoOut("2"), pile_on_wild="natural_pair")
        state = play(position(variant, "9C 9D KS 5C", KINGS, pile="2H"), "pile 9C 9D")
        assert listed(state) == ["layoff KS"]
        assert not listed(position(variant, "9C 9D 6C 5C", KINGS, pile="2H"), "pile")

    def test_a_hopeless_hand_is_refused_with_no_search(self):
        pairs = " ".join(
            f"{rank}C {rank}D" for rank in ["5", "6", "7", "8", "9", "10", "J", "Q", "A"]
        )
        state = laying(self.variant, f"3C 3S 3S {pairs} 2C 2D 2H 2S 2S", KINGS)
        assert refusal(state, "meld 3C 3S 3S").details.keys() == {"rule", "sentence", "ahead"}

    def test_they_are_not_a_forced_set(self):
        state = laying(with_rules(LaidOnlyToGoOut(), base=BANK), "3C 3S 3S 9C 5C")
        assert listed(state) == listed(state, "discard") != []


@attrs.frozen
class TakeNoWild(Rule):
    """The half of `LaidOnlyToGoOut` that needs no looking ahead."""

    ranks: frozenset[Rank]

    def refuse_set(self, rank, naturals, wilds):
        return "No wilds." if wilds and rank in self.ranks else None


@cache
def can_go_out(state):
    if state.rounds or state.to_move != 0:
        return bool(state.rounds) and state.rounds[0].went_out == 0
    return any(can_go_out(state.apply(move)) for move in state.legal_moves())


def random_table(chance):
    jokers = chance.choice(["wild", "sets", "singly", "banked"])
    return MILLE.replace(
        decks=3,
        jokers_per_deck=2,
        jokers="sets" if jokers == "wild" else jokers,
        wild_ranks="2 JK" if jokers == "wild" else "2",
        opening_points=0 if jokers == "banked" else chance.choice([0, 40]),
        min_naturals=chance.randint(1, 3),
        max_wilds=chance.choice([None, None, 0, 1]),
        wild_sets=chance.random() < 0.5,
        close_sets_at=chance.choice([None, 4, 5]),
        discard_to_go_out=chance.random() < 0.3,
        take_top="never",
        take_pile="pair_or_wild",
        pile_by_lay_off=True,
        pile_on_wild=chance.choice(["two_wilds", "natural_pair"]),
    )


def compare_with_every_line_of_play(chance, table):
    """For each move that lays one of the ranks in a random position, whether it is legal."""
    rule = LaidOnlyToGoOut(chance.choice(["3", "3 K", "2"]))
    cards = chance.choices(
        ["3S", "KC", "KC", "9C", "9C", "5C", "2C", "2C", "JK"], k=chance.randint(1, 5)
    )
    hand = " ".join([chance.choice(["3C 3C 3S", "3C 3S", ""]), *cards])
    sets = chance.choice([[], ["9D 9D 9H 9H"], ["5D 5D 5H", "9D 9D 9H 2H"]])
    fields = {
        "phase": chance.choice(["draw", "play"]),
        "pile": chance.choice(["3D", "KD", "2D", "9S 2D", "5S 3D"]),
    }
    try:
        free = position(table.replace(rules=[TakeNoWild(rule.ranks)]), hand, sets, **fields)
    except InvalidStateError:
        return
    legal = position(table.replace(rules=[rule]), hand, sets, **fields).legal_moves()
    for move in free.legal_moves():
        if not isinstance(move, Draw | Discard | Pass):
            laid = (move.card,) if isinstance(move, LayOff) else move.cards
            laid += free.pile[-1:] if isinstance(move, TakePile) else ()
            if any(card.rank in rule.ranks for card in laid):
                assert (move in legal) == can_go_out(free.apply(move)), (table, hand, sets, move)
                yield move in legal


@pytest.mark.long
@pytest.mark.parametrize("tables", [12, pytest.param(400, marks=pytest.mark.proof)])
def test_a_lay_is_legal_exactly_if_some_line_of_play_goes_out(tables):
    chance, answers = random.Random(0), Counter()
    for _ in range(tables):
        table = random_table(chance)
        for _ in range(20):
            answers.update(compare_with_every_line_of_play(chance, table))
    assert min(answers[True], answers[False]) > tables


class TestPartnersInFoot:
    variant = with_rules(PartnersInFoot(), base=PARTNERSHIP, players=6, decks=3, foot_size=3)

    @pytest.mark.parametrize(
        ("feet", "may_go_out"),
        [([0, 3, 0, 3, 0, 3], True), ([0, 0, 3, 0, 0, 0], False), ([0, 0, 0, 0, 3, 0], False)],
    )
    def test_every_partner_counts_and_no_opponent(self, feet, may_go_out):
        state = laying(self.variant, "KS 5C", KINGS, feet=feet)
        assert ("layoff KS" in listed(state)) is may_go_out

    def test_the_first_hand_may_be_emptied(self):
        state = play(laying(self.variant, "5C", feet=[3] * 6), "discard 5C")
        assert state.foot_sizes == (0, 3, 3, 3, 3, 3)

    def test_nor_does_the_pile_lead_out(self):
        state = position(self.variant, "KS KS", KINGS, pile="KH", feet=[0, 0, 3, 0, 0, 0])
        assert str(refusal(state, "pile KS KS")) == (
            "You cannot go out until every partner has picked up the foot."
        )

    def test_a_player_alone_waits_for_nobody(self):
        state = laying(with_rules(PartnersInFoot(), foot_size=3), "5C", feet=[0, 3])
        assert play(state, "discard 5C").rounds[0].went_out == 0


BOOKS = {"c": "KC KD KH KS", "C": "QC QD QH QS", "d": "9C 9D 9H 2C", "w": "2D 2D 2H 2H"}


@pytest.mark.parametrize(
    ("fields", "enough", "too_few"),
    [
        ({"clean": 1}, "c", "dw"),
        ({"dirty": 1}, "d", "cw"),
        ({"wild": 1}, "w", "cd"),
        ({"clean": 2, "dirty": 1}, "cCd", "cdw"),
        ({"count": 3, "clean": 1}, "cdw", "cC"),
    ],
)
def test_books_of_each_kind(fields, enough, too_few):
    variant = with_rules(BooksToGoOut(size=4, **fields))
    assert listed(laying(variant, "5C", [BOOKS[kind] for kind in enough])) == ["discard 5C"]
    assert listed(laying(variant, "5C", [BOOKS[kind] for kind in too_few])) == ["pass"]
