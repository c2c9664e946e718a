"""The shelf in Python, in files and on the command line."""

import ast
import pickle
from pathlib import Path

import attrs
import numpy as np
import pytest

import queens
from queens import Card, InvalidVariantError, QueensError, Rank, Rule, Variant, rules
from queens.formats import dumps, format_house_rules, loads, parse_house_rules, to_dict
from queens.rules import BooksToGoOut, ByRound, FrozenPile, OpeningByScore, StopCards, UnlaidRanks

SHELF = [getattr(rules, name) for name in rules.__all__]


def test_the_shelf_imports_nothing_private():
    for path in Path(rules.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module == "queens":
                assert {alias.name for alias in node.names} <= set(queens.__all__)
            elif isinstance(node, ast.ImportFrom | ast.Import):
                module = getattr(node, "module", None) or node.names[0].name
                names = {alias.name for alias in node.names}
                is_wording = module == "queens._model.text" or names == {"plural"}
                is_reading = path.name == "_fields.py" and module.endswith("cards")
                assert (
                    is_wording
                    or is_reading
                    or module.startswith(("queens.rules._", "queens.demands"))
                    or not module.startswith("queens")
                )


def test_every_rule_is_a_value_that_is_read_back_with_no_classes_given():
    variant = Variant(rules=[kind() for kind in SHELF if kind is not ByRound] + [ByRound(3, "K")])
    twins = [loads(dumps(variant), Variant), parse_house_rules(format_house_rules(variant))]
    twins += [pickle.loads(pickle.dumps(variant)), eval(repr(variant), vars(queens) | vars(rules))]
    assert twins == [variant] * 4


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        (rules.BookBonus, "wild", 0),
        (BooksToGoOut, "clean", 1),
        (BooksToGoOut, "dirty", 2),
        (BooksToGoOut, "wild", 1),
        (rules.ConcealedBonus, "by_player", True),
        (rules.ConcealedBonus, "book", 7),
        (FrozenPile, "until_opened", True),
        (rules.WildsNeverOutnumber, "ratio", 2),
    ],
)
def test_a_newer_field_is_saved_only_when_it_is_in_use(kind, field, value):
    usual, changed = Variant(rules=[kind()]), Variant(rules=[kind(**{field: value})])
    before, after = (to_dict(variant)["rules"][0]["fields"] for variant in (usual, changed))
    assert field not in before
    assert after == before | {field: value}
    assert f"\n{field} =" not in format_house_rules(usual)
    assert (
        loads(dumps(changed), Variant) == changed == parse_house_rules(format_house_rules(changed))
    )


def test_fields_are_converted():
    assert StopCards("3♣, 3♠") == StopCards(["3c", Card.parse("3S")]) == StopCards("3s3c")
    assert UnlaidRanks("threes") == UnlaidRanks(3) == UnlaidRanks([Rank.THREE]) == UnlaidRanks()
    assert repr(ByRound(np.arange(3, 5), "K, aces")) == repr(ByRound((3, 4), [Rank.KING, "A"]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: StopCards("3X"), "cards, in the rule 'stop_cards', .* '3X' is not a card"),
        (lambda: StopCards(None), "cards, in the rule 'stop_cards', cannot be read"),
        (lambda: UnlaidRanks("3C"), "ranks, in the rule .* '3C' is a card, not a rank"),
        (lambda: ByRound(wild_rank=[1]), "wild_rank, in the rule .* 1 is not a rank"),
        (lambda: ByRound(hand_size=[3, 1]), "hand_size, in the rule 'by_round', .* from 2 to 50"),
        (lambda: ByRound(hand_size="3 4"), "must be a list of whole numbers"),
        (lambda: BooksToGoOut(count=0), "count, in the rule 'books_to_go_out', .* not 0"),
        (lambda: BooksToGoOut(wild=-1), "wild, in the rule 'books_to_go_out', .* not -1"),
        (lambda: rules.BookBonus(wild="many"), "wild, in the rule 'book_bonus', .* not 'many'"),
        (lambda: rules.WildsNeverOutnumber(0), "ratio, .* from 1 to 10, not 0"),
        (lambda: rules.LaidOnlyToGoOut("3C"), "ranks, .* '3C' is a card, not a rank"),
        (lambda: rules.AsideBonus(against_unopened="no"), "against_unopened, .* True or False"),
        (lambda: FrozenPile(1), "until_opened, .* True or False, not 1"),
        (lambda: BooksToGoOut(size=True), "size, .* not True"),
        (lambda: BooksToGoOut(size=7.0), "size, .* not 7.0"),
        (
            lambda: OpeningByScore(points=[50]),
            "points, .* one longer than scores: 4 numbers, not 1",
        ),
        (lambda: OpeningByScore(scores=[0, 9, 9]), "scores, .* in rising order"),
    ],
)
def test_fields_are_checked(make, message):
    with pytest.raises(InvalidVariantError, match=message):
        make()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[rules.Books To Go Out]\nCount = 2", [BooksToGoOut(2)]),
        ("[Rules . books-to-go-out]  # two\ncount = 2", [BooksToGoOut(2)]),
        ("[rules.BooksToGoOut]", [BooksToGoOut()]),
        ("rules = books to go out, frozen pile", [BooksToGoOut(), FrozenPile()]),
        ("rules = frozen_pile stop_cards", [FrozenPile(), StopCards()]),
        ('[rules.stop_cards]\ncards = "3♦ 3♥"', [StopCards("3D 3H")]),
        ("[rules.stop_cards]\ncards = queen of spades, 3c3d", [StopCards("QS 3C 3D")]),
        ("[rules.unlaid_ranks]\nranks = threes, 4", [UnlaidRanks("3 4")]),
        ("[rules.frozen_pile]\nuntil opened = yes", [FrozenPile(until_opened=True)]),
        ("[rules.book_bonus]\nwild = 1,500", [rules.BookBonus(wild=1500)]),
        ("[rules.unlaid_ranks]\nranks = 3", [UnlaidRanks()]),
        ("[rules.by_round]\nhand size = 7\nwild_rank = [3, K]", [ByRound(7, "3 K")]),
        ("[rules.opening_by_score]\nscores = 0, 1,500, 3,000", [OpeningByScore()]),
    ],
)
def test_as_people_type_them(text, expected):
    assert parse_house_rules(f"base = partnership\n{text}") == Variant(rules=expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[rules.book_to_go_out]", "Did you mean 'books_to_go_out'"),
        ("[rules.opening_by_score]\npoints = [1, 2]", "^points, in the rule 'opening_by_score'"),
        ("[rules.win_by]\nmargin = 0", "^margin, in the rule 'win_by'"),
        ("[rules.stop_cards]\ncards = threes", "^cards, in the rule 'stop_cards'"),
    ],
)
def test_a_mistake_in_a_file(text, message):
    with pytest.raises(QueensError, match=message):
        parse_house_rules(f"base = partnership\n{text}")


@pytest.mark.parametrize("name", ["frozen_pile", "Frozen Pile"])
def test_a_class_of_the_same_name_wins(name):
    own = attrs.frozen(type("Own", (Rule,), {"name": name}))
    variant = parse_house_rules("base = solo\n[rules.FROZEN-PILE]", rules=[own])
    assert variant.rules == (own(),)
    assert loads(dumps(variant), Variant, rules=[own]) == variant


def test_a_saved_rule_of_a_users_own_is_not_taken_for_the_shelfs():
    own = attrs.frozen(type("BookBonus", (Rule,), {}))
    saved = dumps(Variant.mille().replace(rules=[own()]))
    with pytest.raises(QueensError, match="'book_bonus' is not the shelf's, which has size, clean"):
        loads(saved, Variant)
    assert loads(saved, Variant, rules=[own]).rules == (own(),)
