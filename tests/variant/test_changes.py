"""A change to a table acts, or is refused."""

from pathlib import Path

import attrs
import pytest

from queens import Game, GameState, InvalidVariantError, Rule, ScorePad, Variant, formats, tables
from queens.demands import StayIn
from queens.formats import format_house_rules, parse_house_rules
from queens.rules import (
    BookBonus,
    BooksToGoOut,
    ByRound,
    FrozenPile,
    HeldPenalty,
    OpeningByScore,
    PartnersInFoot,
    UnlaidRanks,
    WinBy,
)
from tests.gallery import TABLES
from tests.helpers import PARTNERSHIP, position
from tests.house_rules import PileTax

C4, H4, CHILDREN = tables.canasta(), tables.hand_and_foot(), TABLES["children"]
CHILDREN_FILE = (Path(__file__).parents[2] / "examples/gallery/children.toml").read_text()


class TestRules:
    def test_one_is_added_to_the_others(self):
        assert C4.with_rules(PileTax()).rules == (*C4.rules, PileTax())

    def test_one_takes_the_place_of_those_of_its_name(self):
        twice = PARTNERSHIP.with_rules(HeldPenalty(), WinBy(), HeldPenalty("QS"))
        assert twice.rules == (HeldPenalty(), WinBy(), HeldPenalty("QS"))
        assert twice.with_rules(HeldPenalty("JD")).rules == (HeldPenalty("JD"), WinBy())
        assert H4.with_rules(BookBonus(wild=2000)).rules == (*H4.rules[:-1], BookBonus(wild=2000))

    @pytest.mark.parametrize("given", [FrozenPile, "frozen_pile", "Frozen Pile", "FrozenPile"])
    def test_one_is_dropped_by_its_name_or_class(self, given):
        assert C4.without_rules(given).rules == (C4.rules[0], *C4.rules[2:])

    @pytest.mark.parametrize(
        ("variant", "given", "message"),
        [
            (C4, "frozen", "no rule named 'frozen'. Did you mean 'frozen_pile'"),
            (C4, WinBy, "no rule named 'win_by'"),
            (C4, 3, "no rule named 3"),
            (PARTNERSHIP, "win_by", "It has none"),
        ],
    )
    def test_dropping_one_that_is_not_there(self, variant, given, message):
        with pytest.raises(InvalidVariantError, match=message):
            variant.without_rules(given)

    def test_adding_what_is_no_rule(self):
        with pytest.raises(InvalidVariantError, match="with brackets"):
            C4.with_rules(WinBy)


class TestNames:
    @pytest.mark.parametrize("name", tables.NAMES)
    def test_each_is_the_base_of_that_name(self, name):
        assert tables.named(name) == parse_house_rules(f"base = {name}")
        assert tables.named(name.upper(), 2) == parse_house_rules(f"base = {name}", "players = 2")

    def test_others_are_refused(self):
        with pytest.raises(InvalidVariantError, match="Did you mean 'canasta'"):
            tables.named("canesta")
        with pytest.raises(InvalidVariantError, match=r"tables\.named"):
            Variant.preset("canasta")


class TestFiles:
    def test_canasta_with_another_target_is_three_lines(self):
        text = format_house_rules(C4.replace(target=3000))
        assert text == 'base = "canasta"\nplayers = 4\ntarget = 3000\n'

    @pytest.mark.parametrize(
        "variant",
        [
            H4.without_rules(PartnersInFoot).with_rules(BookBonus(), PileTax(), WinBy()),
            tables.canasta(3).replace(values={"QS": 100, "3D": None}, teams=None),
            C4.replace(rules=C4.rules[::-1]),
            C4.replace(rules=[]).replace(opening_points=200, rules=C4.rules),
        ],
    )
    def test_what_is_written_reads_back(self, variant):
        assert parse_house_rules(format_house_rules(variant), rules=[PileTax]) == variant


@attrs.frozen
class Dearer(Rule):
    def points_to_open(self, start, side, usual):
        return usual + 10


@attrs.frozen
class Recursive(Rule):
    def round_options(self, start):
        return {"cut_bonus": len(start.variant.replace(hand_size=5, decks=3).deck())}


@pytest.mark.parametrize(
    ("variant", "change", "option", "drop"),
    [
        (C4, {"opening_points": 200}, "opening_points", "opening_by_score"),
        (C4, {"opening_points": 0}, "opening_points", "opening_by_score"),
        (H4, {"opening_points": 50}, "opening_points", "by_round"),
        (C4, {"bury_wild_upcard": True}, "bury_wild_upcard", "cover_wild_upcard"),
        (CHILDREN, {"hand_size": 9}, "hand_size", "by_round"),
        (CHILDREN, {"wild_ranks": "K"}, "wild_ranks", "by_round"),
        (H4, {"max_wilds": 3}, "max_wilds", "wilds_never_outnumber"),
        (H4, {"min_naturals": 1}, "min_naturals", "wilds_never_outnumber"),
        (
            C4,
            {"rules": [*C4.rules, ByRound(hand_size=[9], opening_points=[90, 120])]},
            "rules.by_round.opening_points",
            "opening_by_score",
        ),
    ],
)
def test_an_overruled_change_is_refused(variant, change, option, drop):
    with pytest.raises(InvalidVariantError, match=f"would do nothing.*{drop}") as caught:
        variant.replace(**change)
    assert caught.value.option == option


@pytest.mark.parametrize(
    ("text", "change", "option"),
    [
        ("base = canasta", "opening_points = 0", "opening_points"),
        ("base = canasta", "rules.by_round.opening_points = [90]", "rules.by_round.opening_points"),
        ("base = canasta", "bury_wild_upcard = true", "bury_wild_upcard"),
        ("base = hand_and_foot", "rules.books_to_go_out.count = 2", "rules.books_to_go_out.count"),
        ("base = hand_and_foot", "rules.books_to_go_out.count = 1", "rules.books_to_go_out.count"),
        (CHILDREN_FILE, "hand_size = 9", "hand_size"),
    ],
)
def test_so_is_a_line_of_a_file(text, change, option):
    for texts in [(text, change), *([(f"{text}\n{change}",)] if text != CHILDREN_FILE else [])]:
        with pytest.raises(InvalidVariantError, match="would do nothing") as caught:
            parse_house_rules(*texts)
        assert caught.value.option == option


def test_a_change_that_acts_is_accepted():
    assert C4.without_rules(OpeningByScore).replace(opening_points=200).opening_points == 200
    assert C4.replace(bury_wild_upcard=True, cover_wild_upcard=False).bury_wild_upcard
    assert H4.replace(max_wilds=1).max_wilds == 1
    assert CHILDREN.replace(wild_ranks="2 JK").is_wild("JK")
    assert GameState.new(H4.with_rules(OpeningByScore())).to_open[0].points == 50
    dearer = PARTNERSHIP.with_rules(Dearer()).replace(opening_points=30)
    assert GameState.new(dearer).to_open[0].points == 40
    assert tables.canasta(2).with_rules(BooksToGoOut(clean=1, dirty=1))
    assert PARTNERSHIP.with_rules(Recursive()).replace(take_top="never", max_wilds=None)
    lines = ["opening_points = 50", "rules.opening_by_score = no"]
    assert parse_house_rules("base = canasta", *lines).opening_points == 50
    assert parse_house_rules("base = hand_and_foot", "rules.books_to_go_out.count = 6")


@attrs.frozen
class Never(Rule):
    rounds: int = 1000

    def demands(self, start, side):
        return [StayIn("Stay in.")] if start.round_number <= self.rounds else []


@pytest.mark.parametrize(
    ("variant", "advice"),
    [
        (H4.replace(wild_sets=False), "change wild_sets, or change or drop the rule 'books_to"),
        (H4.replace(close_sets_at=6), "change close_sets_at"),
        (PARTNERSHIP.with_rules(BooksToGoOut(wild=1)), "change wild_sets"),
        (PARTNERSHIP.with_rules(BooksToGoOut(clean=1, size=9)), "drop the rule 'books_to_go_out'"),
        (PARTNERSHIP.with_rules(BooksToGoOut(dirty=9)), "drop the rule 'books_to_go_out'"),
        (PARTNERSHIP.with_rules(BooksToGoOut(rank="3"), UnlaidRanks()), "'unlaid_ranks'"),
        (PARTNERSHIP.replace(opening_points=2000), "change opening_points"),
        (PARTNERSHIP.with_rules(Never()), "drop the rule 'never'"),
        (PARTNERSHIP.with_rules(Never()).replace(opening_points=2000), "ask for less"),
    ],
)
def test_a_match_in_which_nobody_could_go_out_does_not_start(variant, advice):
    for start in (GameState.new, ScorePad):
        with pytest.raises(InvalidVariantError, match=f"Nobody could ever go out.*{advice}"):
            start(variant)
    game = Game(position(variant, "5C 6C", hands=["5C 6C", 1, 1, 1]))
    assert formats.loads(formats.dumps(game), Game, rules=[Never]) == game


def test_a_match_starts_if_somebody_could():
    assert GameState.new(PARTNERSHIP.with_rules(Never(rounds=2)))
    assert GameState.new(PARTNERSHIP.with_rules(BooksToGoOut(dirty=8)))


def test_what_was_saved_with_such_settings_still_opens():
    rules = [OpeningByScore(), ByRound(hand_size=[3], opening_points=[9]), BooksToGoOut(2, clean=3)]
    options = {"opening_points": 200, "hand_size": 9, "cover_wild_upcard": True}
    variant = Variant.mille().replace(**options, bury_wild_upcard=True, rules=rules)
    assert formats.loads(formats.dumps(variant), Variant) == variant
    assert parse_house_rules(format_house_rules(variant)) == variant
    assert parse_house_rules(formats.dumps(variant), "target = 9") == variant.replace(target=9)
    assert eval(repr(variant)) == variant


def test_a_rule_that_fails_only_at_some_scores_does_not_keep_the_match_from_starting():
    @attrs.frozen
    class StuckUntilItFails(Rule):
        def demands(self, start, side):
            assert not any(start.scores)
            return [StayIn("Never.")]

    assert GameState.new(PARTNERSHIP.with_rules(StuckUntilItFails())).round_number == 1
