import xml.etree.ElementTree as ET

import attrs
import pytest
from hypothesis import given, settings

from examples.own_rules import HOUSE, CaughtQueen
from queens import GameState, QueensError, Rule, Variant, render
from queens._variant.options import OPTIONS
from queens.testing import states, variants
from tests.helpers import BANK, MILLE, PARTNERSHIP, laying, play, position

HOSTILE = ['<script>alert("x")</script>', "\x1b[2J&\u202e\x00\nZoë 王"]
SVG = "{http://www.w3.org/2000/svg}"


@settings(max_examples=50)
@given(states())
def test_any_view_fits_its_page(state):
    view = state.view(state.to_move)
    text = render.text(view, ascii=True)
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 79
    assert text.partition("Hand:")[2].split() == ([*map(str, view.hand)] or ["empty"])
    picture = ET.fromstring(view._repr_svg_())
    cards = [
        g.get("transform").removeprefix("translate(").partition(")")[0]
        for g in picture.iter(f"{SVG}g")
    ]
    assert len(cards) >= len(view.hand) + sum(len(one.cards) for side in view.sets for one in side)
    for x, y in (map(float, card.split()) for card in cards):
        assert 0 < x < int(picture.get("width")) - 37
        assert 0 < y < int(picture.get("height")) - 52


def test_a_team_table_as_text():
    state = position(PARTNERSHIP, "QS 10H JK", ["7C 7D 2H"], pile="9C", known=["", "3C", "", ""])
    assert render.text(state.view(0), ascii=True).splitlines() == [
        "Round 1: Seat 0 to draw",
        "Seats 0 & 2: 0 points",
        "  Seat 0 holds 3, to move",
        "  Seat 2 holds 1",
        "  [7C 7D 2H]",
        "Seats 1 & 3: 0 points",
        "  Seat 1 holds 1 (3C)",
        "  Seat 3 holds 1, dealer",
        "Stock: 98   Pile (1): 9C <- top",
        "Hand: 10H QS JK",
    ]
    assert "Hand" not in render.text(state.view(None))


def test_names_stay_text():
    state = play(laying(MILLE, "5C"), "discard 5C")
    picture = ET.fromstring(render.svg(state.view(0), names=HOSTILE))
    assert {node.tag.removeprefix(SVG) for node in picture.iter()} == {
        "svg",
        "title",
        "rect",
        "text",
        "g",
    }
    assert HOSTILE[0] in [node.text for node in picture.iter()]
    for text in (
        render.text(state.view(0), names=HOSTILE),
        render.score_sheet(state, names=HOSTILE),
    ):
        assert "?[2J&???Zoë 王" in text
    assert "Zoe ?" in render.text(state.view(0), names=HOSTILE, ascii=True)


def test_a_score_sheet_with_scores_carried_in():
    variant = BANK.replace(target=500)
    state = laying(variant, "5C", ["QS QH QD"], scores=[400, 90], round_number=4, dealer=1, cut=52)
    assert render.score_sheet(
        play(state, "discard 5C"), names=["N", "E", "S", "W"]
    ).splitlines() == [
        "Round  Side   Sets  Held  Bonus  Score  Total  Out",
        "       N & S                              400",
        "       E & W                               90",
        "    4  N & S   120     0      0    120    520  N",
        "       E & W     0   -10    100     90    180",
        "N & S won the match.",
    ]


BASE = Variant(cut_bonus=5, decks=3)
OTHER_VALUES = {
    "players": 6,
    "teams": None,
    "wild_ranks": "A",
    "values": {"JD": 1},
    "take_top": "lone_card",
    "take_pile": "natural_pair",
    "pile_on_wild": "natural_pair",
    "max_wilds": 2,
    "aside_cards": "3H",
    "close_sets_at": 7,
    "jokers": "singly",
    "max_rounds": 3,
    "rules": [CaughtQueen()],
}


@pytest.mark.parametrize("name", OPTIONS)
def test_every_option_shows_in_the_rules(name):
    old = getattr(BASE, name)
    new = (
        OTHER_VALUES[name]
        if name in OTHER_VALUES
        else (not old if isinstance(old, bool) else (old or 0) + 1)
    )
    assert render.rules(BASE.replace(**{name: new})) != render.rules(BASE)


@given(variants())
def test_the_rules_are_plain_english(variant):
    text = render.rules(variant)
    assert text.isascii()
    assert not any(word in text for word in ("None", "_", "True", "False", "{"))


@pytest.mark.parametrize(
    ("variant", "words"),
    [
        (Variant.partnership(5), "# Queens: partnership ## "),
        (BANK.replace(target=9), "# Queens: bank, with changes"),
        (PARTNERSHIP, "Jokers are not wild."),
        (BANK, "If the cut is exact, and only then,"),
        (BANK, "jokers only once there are two or more of them."),
        (BANK.replace(min_naturals=3), "jokers only once there are three or more of them."),
        (BANK.replace(natural_opening=True), "two jokers take no wild either."),
        (BANK, "left with two at most."),
        (
            MILLE.replace(opening_points=50, opening_sets=2),
            "2 sets of three or more and cards worth",
        ),
    ],
)
def test_the_printed_rules_say(variant, words):
    assert words in " ".join(render.rules(variant).split())


def test_the_printed_rules_have_the_users_own():
    text = " ".join(render.rules(HOUSE.replace(target=None, max_rounds=None)).split())
    assert "- No queen may be discarded while the stock has more than 30 cards." in text
    assert "no set end" not in text


def test_a_rules_words_stay_text():
    words = "1. <b>x</b> *y* [z](w) _v_ a_b &amp; R & R\x1b[2J " + "- " * 30
    members = {"name": "\x1b[2J", "describe": lambda _: words, "score": lambda *_: 5}
    variant = MILLE.replace(rules=[attrs.frozen(type("Loud", (Rule,), members))()])
    first, second = render.rules(variant).splitlines()[-2:]
    assert first.startswith(r"- 1\. \<b\>x\</b\> \*y\* \[z\](w) \_v\_ a_b \&amp; R & R?\[2J")
    assert second.startswith(r"  \- -")
    assert "?[2J +5" in render.score_sheet(play(laying(variant, "5C"), "discard 5C"))


def test_a_score_sheet_names_the_rules_that_gave_points():
    state = laying(HOUSE, "", hands=["QS", "QS", "3C", "3D"])
    assert render.score_sheet(play(state, "discard QS"), names=[*"NESW"]).splitlines() == [
        "Round  Side   Sets  Held  Bonus  Score  Total  Out  House rules",
        "    1  N & S     0     0    200    200    200  N    out on the queen +200",
        "       E & W     0  -105   -100   -205   -205       caught queen -100",
    ]


def test_mistakes():
    state = GameState.new(MILLE)
    for call in (
        lambda: render.text(state),
        lambda: render.svg(state.view(0), names=["North"]),
        lambda: render.score_sheet(MILLE),
        lambda: render.rules("mille"),
    ):
        with pytest.raises(QueensError):
            call()


@pytest.mark.parametrize(
    ("options", "promise"),
    [
        ({"max_wilds": 0}, "one and a wild"),
        ({"min_naturals": 3, "pile_needs_new_set": True}, "one and a wild"),
        ({"max_wilds": 0, "pile_on_wild": "natural_pair", "wild_sets": True}, "on top you need"),
        ({"first_turn_from_stock": True, "take_top": "wild_upcard"}, "very first turn"),
    ],
)
def test_no_way_of_drawing_is_offered_that_another_option_rules_out(options, promise):
    _, *others = options.items()
    assert promise in render.rules(Variant(**dict(others)))
    assert promise not in render.rules(Variant(**options))


def test_a_long_heading_is_wrapped():
    state = GameState.new(Variant.mille(), seed=1, dealer=1)
    lines = render.text(state.view(0), names=["North " * 20, "South"]).splitlines()
    assert max(map(len, lines)) <= 79
