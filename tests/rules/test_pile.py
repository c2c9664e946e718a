"""The shelf's rules on the pile: `FrozenPile`, `MustTakePile` and `OpenFromHand`."""

import pytest

from queens import GameState, formats
from queens.rules import BooksToGoOut, FrozenPile, MustTakePile, OpenFromHand
from tests.engine.test_own_rules import with_rules
from tests.helpers import MILLE, laying, listed, play, position, refusal, table

KINGS = ["KC KD KH"]
OPEN_PILE = MILLE.replace(take_top="never", take_pile="pair_or_wild", pile_by_lay_off=True)


class TestFrozenPile:
    def test_a_card_to_lay_aside_freezes_it(self):
        variant = with_rules(FrozenPile(), base=OPEN_PILE, aside_cards="3H")
        state = position(variant, "KS KS 2C", KINGS, pile="3H KH")
        assert listed(state, "pile") == ["pile KS KS"]
        assert str(refusal(state, "pile")).startswith("The pile holds 3H,")
        assert "pile" in listed(state.replace(pile="3S KH"))

    @pytest.mark.parametrize(
        ("until_opened", "sets", "is_frozen"),
        [(False, [], False), (True, [], True), (True, KINGS, False)],
    )
    def test_until_the_side_has_opened(self, until_opened, sets, is_frozen):
        variant = with_rules(FrozenPile(until_opened), base=OPEN_PILE)
        ways = listed(position(variant, "9C 9D 2C", sets, pile="9H"), "pile")
        assert (ways == ["pile 9C 9D"]) is is_frozen
        assert "pile 9C 9D" in ways


class TestMustTakePile:
    variant = with_rules(MustTakePile(), base=OPEN_PILE, reshuffles=0, pile_outlasts_stock=True)

    def with_no_stock(self, hand, sets, pile, **options):
        """The rest of the deck is in the other hand, so that it does not freeze the pile."""
        variant = self.variant.replace(**options)
        left = len(variant.deck()) - len(" ".join([hand, *sets, pile]).split())
        return position(variant, "", sets, hands=[hand, left], pile=pile)

    def test_a_top_card_that_fits_must_be_taken_in_any_of_the_ways(self):
        state = self.with_no_stock("KS KS 5C", KINGS, "9C KH", take_top="always")
        assert listed(state) == ["pile", "pile KS KS"]
        assert str(refusal(state, "draw")) == (
            "The stock is gone and KH fits your kings, so take the pile."
        )

    def test_not_while_there_is_a_stock(self):
        assert listed(position(self.variant, "5C 6C", KINGS, pile="KS")) == ["draw", "pile"]

    @pytest.mark.parametrize(
        ("sets", "pile", "options"),
        [
            (["QC QD QH"], "9C KH", {}),
            (KINGS, "2C KH", {}),
            (KINGS, "3H 3H KH", {"aside_cards": "3H"}),
            (KINGS, "9C KH", {"reshuffles": 1}),
            (["KC KC KD KD"], "9C KH", {"close_sets_at": 4}),
        ],
        ids=["no set", "a wild", "an aside card", "a reshuffle", "a closed set"],
    )
    def test_when_it_is_a_choice(self, sets, pile, options):
        state = self.with_no_stock("KS KS 5C", sets, pile, **options)
        assert {"draw", "pile KS KS"} <= set(listed(state))

    def test_it_gives_way_if_the_pile_cannot_be_taken(self):
        rules = [MustTakePile(), BooksToGoOut()]
        assert listed(self.with_no_stock("5C", KINGS, "KS", rules=rules)) == ["draw"]
        assert listed(self.with_no_stock("5C", KINGS, "KS", pile_by_lay_off=False)) == ["draw"]


class TestOpenFromHand:
    variant = with_rules(OpenFromHand(), base=OPEN_PILE, opening_points=50, min_naturals=2)

    @pytest.mark.parametrize(
        ("hand", "pile", "may_take"),
        [
            ("KC KD 5C", "KS KS KH", False),
            ("KC KD KS 5C", "KS KH", False),
            ("KC KD KS KS 5C", "9C KH", True),
            # The top card is the twin of a card in the hand, or of one below it.
            ("KC KD KH KS 5C", "9C KH", True),
            ("KC KD KS 5C", "KH KH", False),
            ("KC KD 2C 5C", "2C KH", True),
            ("KC KD 5C", "2C KH", False),
            ("KC KD QC QC 5C", "QD KH", False),
        ],
    )
    def test_only_the_hand_and_the_top_card_count(self, hand, pile, may_take):
        assert ("pile KC KD" in listed(position(self.variant, hand, pile=pile))) is may_take
        assert "pile KC KD" in listed(position(self.variant.replace(rules=[]), hand, pile=pile))

    def test_of_two_twins_one_may_be_laid(self):
        state = position(self.variant, "KC KD KS QC QD QH 5C", pile="KS KH")
        state = play(state, "pile KC KD", "layoff KS")
        assert listed(state) == ["meld QC QD QH"]
        assert str(refusal(state, "layoff KS")) == (
            "The cards that came with the pile cannot be laid until you have opened."
        )
        assert table(play(state, "meld QC QD QH", "layoff KS")) == ["QC QD QH", "KC KD KH KS KS"]

    def test_a_meld_may_not_use_both_twins(self):
        state = play(position(self.variant, "KC KD QC QD QH 5C", pile="QC KH"), "pile KC KD")
        assert listed(state) == ["meld QC QD QH"]

    def test_it_holds_for_the_sets_of_an_opening(self):
        variant = self.variant.replace(opening_points=0, opening_sets=2)
        assert not listed(position(variant, "KC KD 9C 9D 5C", pile="9H KH"), "pile")

    def test_a_side_that_has_opened_lays_what_it_likes(self):
        state = position(self.variant, "KC KD 5C", ["AC AD AH 2C"], pile="KS KH")
        assert "layoff KS" in listed(play(state, "pile KC KD"))

    def test_the_cards_are_the_hands_own_after_a_draw(self):
        state = laying(self.variant, "KC KD KH KS KS 5C", known=["KS KS", ""])
        assert listed(state, "meld")

    def test_a_card_that_goes_aside_is_not_missed(self):
        variant = self.variant.replace(aside_cards="3H")
        state = play(position(variant, "KC KD 2C 5C", pile="3H KS KH"), "pile KC KD")
        assert listed(state) == ["layoff 2C on K"]

    def test_a_saved_state_remembers_what_came_with_the_pile(self):
        state = play(position(self.variant, "KC KD 2C 5C", pile="KS KH"), "pile KC KD")
        assert listed(formats.loads(formats.dumps(state), GameState)) == ["layoff 2C on K"]
