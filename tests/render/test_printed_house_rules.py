"""The printed rules say only what holds."""

import attrs

from queens import Rule, render
from queens.rules import (
    BooksToGoOut,
    ByRound,
    NoWildDiscards,
    OpenFromHand,
    OpeningByScore,
    WildsNeverOutnumber,
)
from tests.engine.test_own_rules import calling, with_rules
from tests.gallery import TABLES
from tests.helpers import PARTNERSHIP, SOLO
from tests.house_rules import GrowingHands, MovingWild, Rising


def printed(*rules, **options):
    return " ".join(render.rules(with_rules(*rules, **{"base": PARTNERSHIP, **options})).split())


def test_options_that_go_by_round_are_given_for_each():
    text = render.rules(TABLES["children"])
    assert "Twos are wild" not in text
    assert "Deal 11" not in text
    for number, wild in enumerate(["Threes", "Fours", "Fives", "Sixes", "Sevens"], 1):
        assert f"- In round {number}: {wild} are wild" in text
        assert f"- In round {number}: Deal {number + 2} cards each" in text


def test_so_are_those_of_a_users_rule():
    text = printed(GrowingHands(5))
    assert "In round 2: Deal 4 cards" in text
    assert "From round 3 on: Deal 5 cards" in text
    assert "In rounds 3 to 6: Deal 5 cards" in printed(GrowingHands(5), max_rounds=6)
    assert "In some rounds: Kings are wild" in printed(MovingWild())


def test_an_option_that_is_changed_in_every_round_is_stated_plainly():
    assert "- Deal 7 cards each" in printed(ByRound(hand_size=7))


def test_an_option_that_goes_by_the_score_is_not_said_to_go_by_round():
    rule = calling("round_options", lambda start: {"draw_count": 1 + (max(start.scores) > 500)})
    text = printed(rule)
    assert "In some rounds: Draw the top card" in text
    assert "In some rounds: Draw the top 2 cards" in text


def test_too_many_alternatives_are_left_to_the_rules_own_sentence():
    text = printed(calling("round_options", lambda start: {"going_out_bonus": start.round_number}))
    assert "goes out earns" not in text
    assert "More is settled for each round by a house rule" in text


def test_of_two_openings_only_the_one_that_counts_is_stated():
    for rules in (
        [ByRound(opening_points=[30, 60]), OpeningByScore()],
        [OpeningByScore(), ByRound(opening_points=[30, 60])],
        [Rising(), OpeningByScore()],
    ):
        assert printed(*rules).endswith(f"above. - {OpeningByScore().describe()}")
    text = printed(ByRound(hand_size=[9, 11], opening_points=[30, 60]), OpeningByScore())
    assert "the cards dealt are 9 and 11; the points to open are 30 and 60" in text
    assert "(Another of these rules has the last word on the opening points.)" in text


def test_a_rule_that_is_sometimes_overruled_says_so():
    @attrs.frozen
    class LeadersPayMore(Rule):
        def points_to_open(self, start, side, usual):
            return 90 if start.scores[side] >= 1000 else usual

    text = printed(OpeningByScore(), LeadersPayMore())
    assert "3,000. (Another of these rules has the last word on the opening points.)" in text


def test_what_a_set_may_hold_follows_the_rules():
    assert "one or two may be wilds" in printed(base=SOLO)
    assert "of which one may be a wild" in printed(WildsNeverOutnumber(), base=SOLO)


def test_an_opening_that_goes_by_round_is_explained_once_and_may_be_taken_back():
    text = printed(ByRound(opening_points=[50, 90]), BooksToGoOut())
    assert text.count("must open in the turn") == 1
    assert "From round 2 on: To open, lay cards worth at least 90 points." in text
    assert "take back an unfinished opening" in text
    assert "take back" not in printed(ByRound(hand_size=[7, 9]), BooksToGoOut())
    assert "take back" in printed(OpeningByScore(), BooksToGoOut())


def test_how_much_of_the_pile_helps_to_open():
    options = {"opening_points": 50, "take_pile_needs_opening": False}
    assert "take the pile, it helps" in printed(**options)
    assert "take the pile, only its top card helps" in printed(OpenFromHand(), **options)
    assert "If you take the pile" not in printed(OpenFromHand(), opening_points=50)


def test_a_pile_with_a_limit_is_not_said_to_be_taken_whole():
    assert "whole pile" in printed()
    assert "whole pile" not in printed(pile_limit=7)


def test_passing_and_giving_way_are_stated_where_they_apply():
    assert "pass:" in printed(BooksToGoOut())
    assert "gives way" not in printed(BooksToGoOut())
    assert "pass:" not in printed(NoWildDiscards())
    assert "gives way if it would leave you no move" in printed(NoWildDiscards())
