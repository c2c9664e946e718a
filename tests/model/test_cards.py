import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queens import Card, ParseError, QueensError, Rank, Suit, Variant, parse_cards, parse_move
from queens.testing import cards
from tests.helpers import spelt


@given(cards())
def test_text_and_repr_read_back(card):
    assert Card.parse(str(card)) == eval(repr(card)) == Card(card.rank, card.suit) == card


def test_cards_sort_from_three_to_joker_and_then_by_suit():
    assert (
        spelt(sorted(parse_cards("JK 2C AS KC 10H 3S 3H 3D 3C"))) == "3C 3D 3H 3S 10H KC AS 2C JK"
    )
    assert " ".join(map(str, sorted(set(Rank)))) == "3 4 5 6 7 8 9 10 J Q K A 2 JK"
    assert len(set(Variant().deck())) == 53


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        *[(text, "QS") for text in ["qs", " Qs ", "Q♠", "q♤", "Q♠\ufe0f", "Queen of Spades"]],
        *[(text, "QS") for text in ["SQ", "♠Q", "♠\ufe0fq", "🂭"]],
        *[(text, "10H") for text in ["Th", "10h", "10♥", "ten-of-hearts", "HT", "H10", "🂺"]],
        *[(text, "JK") for text in ["jk", "joker", "JOKER", "🃏", "🃏\ufe0f", "🃟"]],
    ],
)
def test_cards_as_people_type_them(typed, card):
    assert str(Card.parse(typed)) == card


def test_every_card_of_unicode_is_the_card_of_its_name():
    for char in map(chr, range(0x1F0A1, 0x1F0DF)):
        name = unicodedata.name(char, "").removeprefix("PLAYING CARD ")
        if " OF " in name and "KNIGHT" not in name:
            assert Card.parse(char) == Card.parse(name)


@pytest.mark.parametrize(
    "text", ["7c10dJKqs", "7♣\ufe0f10♦ jkQ♠", "C7D10JKSQ", "🃗🃊🃏🂭", "7c10d, joker queen of spades"]
)
def test_cards_that_are_run_together(text):
    assert spelt(parse_cards(text)) == "7C 10D JK QS"


@pytest.mark.parametrize(
    ("read", "text", "script"),
    [
        (Card.parse, "6\u0441", "Cyrillic"),
        (parse_cards, "QS \u039aH", "Greek"),
        (Rank, "\u041a", "Cyrillic"),
        (Suit, "\u0421", "Cyrillic"),
        (parse_move, "dr\u0430w", "Cyrillic"),
        (lambda card: Variant(values={card: 1}), "\uff31S", "Fullwidth"),
        (lambda name: Variant(**{name: 1}), "d\u0435cks", "Cyrillic"),
        (Variant.preset, "s\u043elo", "Cyrillic"),
    ],
)
def test_a_letter_that_only_looks_right_is_named(read, text, script):
    with pytest.raises(QueensError, match=f"is a {script} letter"):
        read(text)


def test_a_list_of_cards_keeps_its_order():
    assert spelt(parse_cards(" qs,2c ,\n ace of clubs\tjoker")) == "QS 2C AC JK"
    assert parse_cards("") == ()


@pytest.mark.parametrize(
    "thing",
    ["", "S12", "SS", "🂬", "🂠", "Q", "1S", "11S", "QX", "JKS", "aces", "QS QS", 7, None, b"QS"],
)
def test_what_is_not_a_card(thing):
    with pytest.raises(ParseError, match="is not a card"):
        Card.parse(thing)


@pytest.mark.parametrize("fields", [(Rank.JOKER, Suit.CLUBS), (Rank.ACE,), ("X", "S"), ("Q", "X")])
def test_a_card_that_does_not_exist(fields):
    with pytest.raises(ParseError):
        Card(*fields)


@pytest.mark.parametrize("typed", [2, "2", "two", "Twos", "deuces", "2's"])
def test_ranks_as_people_type_them(typed):
    assert Rank(typed) is Rank.TWO


@pytest.mark.parametrize(
    ("thing", "hint"),
    [("2s", "write '2'"), ("qeen", "'queen'"), (True, "not a rank"), (11, "not a rank")],
)
def test_what_is_not_a_rank(thing, hint):
    with pytest.raises(ParseError, match=hint):
        Rank(thing)


@given(st.text() | st.text("23TJQKAchdsCHDS♠ ,of") | st.integers() | st.none())
def test_reading_cards_fails_only_with_parse_error(text):
    try:
        read = parse_cards(text)
    except ParseError:
        return
    assert parse_cards(spelt(read)) == read
