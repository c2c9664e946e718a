"""The shelf's bonuses for a concealed hand, for cards laid aside and for a book of wilds."""

import pytest

from queens import ScorePad, render
from queens.rules import AsideBonus, BookBonus, ConcealedBonus
from tests.engine.test_own_rules import with_rules
from tests.helpers import MILLE, PARTNERSHIP, laying, play, position
from tests.rules.test_shelf import bonuses

KINGS = ["KC KD KH"]
FIVES = ["meld 5C 5D 5H", "layoff 5S"]


class TestConcealedBonus:
    variant = with_rules(ConcealedBonus(by_player=True), base=PARTNERSHIP, pile_by_lay_off=True)

    @pytest.mark.parametrize(
        ("more", "moves", "points"),
        [
            ("9C", ["discard 9C"], 100),
            ("2C", ["layoff 2C on 5"], 100),
            ("KS", ["layoff KS"], 0),
            ("2C", ["layoff 2C on K"], 0),
        ],
    )
    def test_the_partner_may_have_laid_but_gets_no_card(self, more, moves, points):
        state = laying(self.variant, f"5C 5D 5H 5S {more}", KINGS)
        assert bonuses(play(state, *FIVES, *moves)) == [points, 0]

    @pytest.mark.parametrize(
        ("pair", "top", "points"), [("", "KS", 0), ("KS KS", "KH", 0), ("9C 9D", "9H", 100)]
    )
    def test_nor_the_top_card_of_the_pile(self, pair, top, points):
        state = position(self.variant, f"5C 5D 5H 5S {pair}", KINGS, pile=top)
        assert bonuses(play(state, f"pile {pair}", *FIVES)) == [points, 0]

    @pytest.mark.parametrize(("who_lays", "points"), [(0, 0), (2, 100)])
    def test_the_player_may_not_have_laid(self, who_lays, points):
        hands = ["5C 5D 5H 5S", "4C", "4D", "4H"]
        hands[who_lays] += " KC KD KH"
        state = position(self.variant, "", hands=hands, stock="9C 9D 9H 9S 8C")
        for seat, card in enumerate(["9C", "9D", "9H", "9S"]):
            state = play(state, "draw", *["meld KC KD KH"] * (seat == who_lays), f"discard {card}")
        assert bonuses(play(state, "draw", *FIVES, "discard 8C")) == [points, 0]

    def test_with_no_partner_every_set_is_the_players(self):
        state = laying(with_rules(ConcealedBonus(by_player=True)), "5C 5D 5H 5S", KINGS)
        assert bonuses(play(state, *FIVES)) == [0, 0]

    @pytest.mark.parametrize(("earlier", "points"), [([], 100), (["5C 5D 2C"], 0)])
    def test_a_closed_set_of_the_same_rank_is_not_added_to(self, earlier, points):
        variant = self.variant.replace(close_sets_at=4, decks=3)
        state = laying(variant, "5C 5D 5H 5S", ["5H 5H 5S 5S", *earlier])
        moves = ["layoff 5S", "meld 5C 5D 5H"] if earlier else FIVES
        assert bonuses(play(state, *moves)) == [points, 0]

    @pytest.mark.parametrize(("book", "points"), [(0, 100), (4, 100), (5, 0)])
    def test_a_book_must_be_among_the_sets(self, book, points):
        state = laying(with_rules(ConcealedBonus(book=book)), "5C 5D 5H 5S KC KD KH")
        assert bonuses(play(state, *FIVES, "meld KC KD KH")) == [points, 0]

    def test_the_top_card_and_wilds_count_towards_the_book(self):
        state = position(with_rules(ConcealedBonus(book=4)), "5C 5D 2C", pile="5H")
        assert bonuses(play(state, "pile 5C 5D", "layoff 2C on 5")) == [100, 0]

    def test_the_partners_book_does_not_count(self):
        variant = self.variant.replace(rules=[ConcealedBonus(by_player=True, book=5)])
        state = laying(variant, "5C 5D 5H 5S", ["KC KC KD KD KH"])
        assert bonuses(play(state, *FIVES)) == [0, 0]


class TestAsideBonus:
    table = MILLE.replace(aside_cards="3D 3H", values={"3D": 100, "3H": 100})

    @pytest.mark.parametrize(
        ("rule", "sets", "aside", "points"),
        [
            (AsideBonus(), KINGS, "", 0),
            (AsideBonus(), KINGS, "3D 3D 3H", 300),
            (AsideBonus(), KINGS, "3D 3D 3H 3H", 800),
            (AsideBonus(), [], "3D", -100),
            (AsideBonus(), [], "3D 3D 3H 3H", -800),
            (AsideBonus(all=50, against_unopened=False), [], "3D 3D 3H 3H", 450),
        ],
    )
    def test_at_the_table_and_on_a_pad(self, rule, sets, aside, points):
        variant = self.table.replace(rules=[rule])
        sets, aside = [["QC QD QH"], sets], ["", aside]
        state = laying(variant, "", sets[0], other_sets=sets[1:], hands=["5C", "6C"], aside=aside)
        pad = ScorePad(variant).add(sets=sets, hands=["", "6"], went_out=0, aside=aside)
        assert bonuses(pad) == [0, points]
        assert play(state, "discard 5C").rounds == pad.rounds

    @pytest.mark.parametrize(("count", "points"), [(2, 100), (6, 700)])
    def test_all_is_as_many_as_the_deck_has(self, count, points):
        variant = with_rules(AsideBonus(), aside_cards="JK", jokers_per_deck=3)
        state = laying(variant, "5C", KINGS, aside=["JK " * count, ""])
        assert bonuses(play(state, "discard 5C")) == [points, 0]

    def test_the_cards_and_the_rule_are_read_as_one_line(self):
        variant = self.table.replace(rules=[AsideBonus()])
        state = play(laying(variant, "5C", aside=["", "3D"]), "discard 5C")
        theirs = state.rounds[0].sides[1]
        assert theirs.bonuses == (("laid aside", 100), ("aside_bonus", -200))
        assert [*map(str, state.rounds[0].sides)] == ["no points", "laid aside -100, cards held -5"]
        assert render.score_sheet(state).endswith("  laid aside -100")

    def test_a_table_with_no_such_cards_gives_nothing(self):
        assert bonuses(play(laying(with_rules(AsideBonus()), "5C", KINGS), "discard 5C")) == [0, 0]


@pytest.mark.parametrize(("wild", "points"), [(None, 500), (0, 0), (1500, 1500)])
def test_a_book_of_wilds(wild, points):
    variant, sets = with_rules(BookBonus(size=4, wild=wild)), ["2C 2D 2H 2S"]
    assert bonuses(play(laying(variant, "5C", sets), "discard 5C")) == [points, 0]
    assert bonuses(ScorePad(variant).add(sets=[sets, []], hands=["", "5"], went_out=0))[0] == points
