import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import (
    Discard,
    IllegalMoveError,
    Meld,
    Move,
    ParseError,
    QueensError,
    Reason,
    Suit,
    TakePile,
)
from queens.rules import BookBonus, HeldPenalty, StopCards
from queens.tables import canasta, hand_and_foot
from queens.testing import legal_moves, states
from tests.engine.test_own_rules import Ban, calling
from tests.helpers import MILLE, PARTNERSHIP, SOLO, laying, position
from tests.test_tables import at, of

LAYING = laying(PARTNERSHIP, "7C 7D 7H QH QS KS 2C", ["KC KD KH", "5C 5D 5H"])
DRAWING = position(PARTNERSHIP, "7C 7D 2C", ["KC KD KH"], pile="7H")
TWOS = laying(MILLE, "7C 7D 7H 2C 2D 2H")
WILDS = laying(MILLE.replace(jokers_per_deck=2, wild_ranks="2 JK"), "4C 4D KC KD JK 2C 9C")
FOURS = laying(MILLE, "4C 4D 4H 4S 2C 9C")
QUEENS = position(MILLE, "QC QD QH QS 2C 9C", pile="QH")
WILD_SET = laying(WILDS.variant, "JK 2C 9C", ["2D 2H 2S", "KC KD KH"])
TWO_SETS = position(MILLE, "KD KH AD AH AS 2C 9C", pile="KC")
ACES = laying(WILDS.variant, "AC AD KS 7C JK 9C", ["KC KD KH", "AH AH AS"])


@pytest.mark.parametrize(
    ("state", "line", "moves"),
    [
        (DRAWING, "D", "draw"),
        (DRAWING, " take ", "take"),
        (DRAWING, "deal", "deal"),
        (DRAWING, "pile 7, 2", "pile 7C 2C"),
        (position(PARTNERSHIP, "7C 7D 7S", ["KC KD KH"], pile="7H"), "pile", "pile 7C 7D"),
        (position(MILLE, "5C 7C 7D", pile="7H"), "take the pile", "pile 7C 7D"),
        (DRAWING, "take pile 7c7d", "pile 7C 7D"),
        (LAYING, "discard queen of spades", "discard QS"),
        (LAYING, "Discard  Queen  of  Spades", "discard QS"),
        (LAYING, "discard the queen of spades", "discard QS"),
        (DRAWING, "take the pile 7 7", "pile 7C 7D"),
        (laying(MILLE, "2C 9C", ["2D 2H 2S", "7C 7D 7H"]), "layoff 2C", "layoff 2C"),
        (WILD_SET, "layoff JK", "layoff JK"),
        (WILD_SET, "lay off 2 on wilds", "layoff 2C"),
        (WILD_SET, "lay off 2 on the wild set", "layoff 2C"),
        (TWO_SETS, "pile K K, A A A", "pile KD KH; meld AD AH AS"),
        (TWO_SETS, "pile K K, 2", "pile KD KH; layoff 2C on K"),
        (LAYING, "discard SQ", "discard QS"),
        (LAYING, "discard 🂭", "discard QS"),
        (LAYING, "lay off 2 on K", "layoff 2C on K"),
        (LAYING, "layoff 2 on Ks", "layoff 2C on K"),
        (LAYING, "lay-off two of clubs on to the kings", "layoff 2C on K"),
        (LAYING, "meld 7c7d7h", "meld 7C 7D 7H"),
        (laying(MILLE.replace(rules=[Ban(("7C",))]), "7C 7D 7H 7S"), "meld 7 7 7", "meld 7D 7H 7S"),
        (laying(MILLE.replace(rules=[Ban(("7C",))]), "7C 7D"), "discard 7", "discard 7D"),
        (LAYING, "meld 7 7 2", "meld 7C 7D 2C"),
        (LAYING, "m 7h 7 7 2", "meld 7C 7D 7H; layoff 2C on 7"),
        (LAYING, "lay q q two k", "meld QH QS 2C; layoff KS"),
        (LAYING, "layoff 2 on 5s", "layoff 2C on 5"),
        (LAYING, "l 2 onto kings", "layoff 2C on K"),
        (LAYING, "x Q♥", "discard QH"),
        (laying(SOLO, "7C 7S", taken="7C"), "discard 7", "discard 7S"),
        (TWOS, "meld 7 7 7, 2 2 2", "meld 7C 7D 7H; meld 2C 2D 2H"),
        (TWOS, "meld 7,7,7 2,2,2", "meld 7C 7D 7H; meld 2C 2D 2H"),
        (TWOS, "meld 7c7d7h 2c2d2h", "meld 7C 7D 7H; meld 2C 2D 2H"),
        (TWOS, "meld 2, 2, 2; 7, 7, 7", "meld 2C 2D 2H; meld 7C 7D 7H"),
        (TWOS, "meld three sevens and 3 twos", "meld 7C 7D 7H; meld 2C 2D 2H"),
        (TWOS, "meld 3 7s", "meld 7C 7D 7H"),
        (TWOS, "meld 7 7, 2", "meld 7C 7D 2C"),
        (TWOS, "meld 7, 7, 7, 2", "meld 7C 7D 7H; layoff 2C on 7"),
        (WILDS, "meld 4 4 joker, K K 2", "meld 4C 4D JK; meld KC KD 2C"),
        (WILDS, "meld 4 4 2 / K K joker", "meld 4C 4D 2C; meld KC KD JK"),
        (WILDS, "meld 4 4 joker K K 2", "meld 4C 4D JK; meld KC KD 2C"),
        (WILDS, "meld two kings and a joker", "meld KC KD JK"),
        (WILDS, "discard a king", "discard KC"),
        (WILDS, "discard kings", "discard KC"),
        (
            laying(SOLO, "4C 4D 2C KC KD KH 9C"),
            "meld 4 4 2, K K K",
            "meld KC KD KH; meld 4C 4D 2C",
        ),
        (LAYING, "layoff K 2, 7 7 7", "layoff KS; layoff 2C on K; meld 7C 7D 7H"),
        (LAYING, "layoff a king", "layoff KS"),
        (LAYING, "meld 7 7 7, 2", "meld 7C 7D 7H; layoff 2C on 7"),
        (FOURS, "meld 4 4s", "meld 4C 4D 4H; layoff 4S"),
        (FOURS, "meld four fours and a 2", "meld 4C 4D 4H; layoff 4S; layoff 2C on 4"),
        (QUEENS, "pile Q Q Q Q", "pile QC QD; layoff QH; layoff QS"),
        (QUEENS, "pile 2 and 4 queens", "pile QC QD; layoff QH; layoff QS; layoff 2C on Q"),
        (position(MILLE, "2C 2D 2S 9C", pile="2H"), "pile 2 2 2", "pile 2C 2D; layoff 2S"),
        (ACES, "layoff A K", "layoff AC; layoff KS"),
        (ACES, "layoff a a, joker", "layoff AC; layoff AD; layoff JK on A"),
        (
            position(PARTNERSHIP.replace(wild_ranks="JK"), "AC JK", ["KC KD KH"], pile="AH"),
            "pile a joker",
            "pile AC JK",
        ),
    ],
)
def test_moves_as_people_type_them(state, line, moves):
    assert "; ".join(map(str, state.view(0).parse(line))) == moves


@pytest.mark.parametrize(
    ("state", "line", "reply"),
    [
        (LAYING, "discard q", "not worth the same: QH QS"),
        (LAYING, "layoff 2", r"Say which set \(5, K\)"),
        (LAYING, "lay 7 7 7 k 2", r"Lay the other cards first. Say which set \(5, 7, K\)"),
        (ACES, "layoff a king", "may mean 'A K' or 'K'"),
        (LAYING, "meld sevens", "Say how many"),
        (FOURS, "meld 4 4s and a 2", "may mean '4 4S, 2' or '4 4 4 4, 2'"),
        (laying(MILLE, "7C 7D 7H 2C", ["2D 2H 2S"]), "meld 3 7s and a 2", "or for the wild set"),
        (position(MILLE, "7C 7D KC", pile="7H"), "pile 7 7 K", "KC"),
        (position(MILLE, "7C 7D", pile="7H"), "pile 7C 7D 7S", "do not hold 7S"),
        (position(MILLE, "7C 7D 7S", pile="8H"), "pile 7 7 7", "two eights"),
        (laying(MILLE, "7C 7S 9C"), "meld 7 7s", "needs three cards"),
        (laying(MILLE, "5C 5D 5H 3C"), "meld 5 5 5 3", "A new set of threes needs three cards"),
        (laying(PARTNERSHIP, "7C 7D 7H 2C 2D 2H"), "meld 7 7 7, 2 2 2", "cannot make a set of"),
        (laying(PARTNERSHIP, "2C 2D 2H", LAYING.sets[0]), "lay 2 2 2", "cannot make a set of"),
        (LAYING, "discard " + "7" * 12_000, "too long"),
        (LAYING, "layoff 7C", "no set of sevens"),
        (LAYING, "meld 7 7 QS", "all be of one rank"),
        (LAYING, "discard 9", "any nines"),
        (LAYING, "meld k k k", "enough kings"),
        (LAYING, "meld 7s 7 7", "do not hold 7S"),
        (LAYING, "discard", "Name one card"),
        (LAYING, "discard zz", "neither a rank nor a card"),
        (LAYING, "discard 2 on K", "is not a move"),
        (LAYING, "shuffle", "is not a move. Write it like this"),
        (LAYING, None, "is not a move"),
        (LAYING, "discard 7\u0441", "Cyrillic"),
        (LAYING, "d\u0456scard 7", "Cyrillic"),
        (LAYING, "meld", "Choose the cards"),
        (LAYING, "pile", "already drawn"),
        (DRAWING, "discard 9", "must draw"),
        (position(PARTNERSHIP, "5C 7C 7D", pile="7H"), "pile", "must open before"),
        (position(MILLE, "5C", pile="7H"), "pile", "you need two sevens"),
        (position(MILLE, "5C 6C 7C", pile="7H"), "pile", "you need two sevens"),
        (position(MILLE.replace(rules=[Ban(("pile",))]), "5C 7C 7D", pile="7H"), "p", "Not pile"),
        (position(MILLE, "5C", to_move=1), "draw", "not your turn"),
        (DRAWING, "pile", "pile 7C 7D, or pile 7C 2C"),
    ],
)
def test_a_line_that_leaves_a_doubt_is_questioned(state, line, reply):
    with pytest.raises(QueensError, match=reply):
        state.view(0).parse(line)


def hearts(cards):
    return sum(card.suit is Suit.HEARTS for card in cards)


@pytest.mark.parametrize(
    "rule",
    [
        HeldPenalty(),
        StopCards("3C 3S"),
        calling("score", lambda end, side: -hearts(end.hands[side])),
        calling("score", lambda end, side: -hearts(end.hands[side]) * (end.went_out is not None)),
        calling("score", lambda end, side: sum(hearts(one.cards) for one in end.sets[side])),
    ],
)
def test_the_suit_is_asked_for_where_a_rule_goes_by_it(rule):
    variant = MILLE.replace(rules=[rule])
    with pytest.raises(ParseError, match="not worth the same: 3C 3H"):
        laying(variant, "3C 3H 9C").view(0).parse("discard 3")
    with pytest.raises(ParseError, match="Say which cards"):
        position(variant, "3D 3S 3H 9C", pile="3D").view(0).parse("pile")
    assert laying(variant, "4C 4S 9C").view(0).parse("discard 4") == (Discard("4C"),)


def test_a_rule_that_ignores_suits_asks_for_none():
    view = laying(MILLE.replace(rules=[BookBonus()]), "3C 3H 9C").view(0)
    assert view.parse("discard 3") == (Discard("3C"),)


@settings(max_examples=50)
@given(states(), st.data())
def test_the_text_of_a_legal_move_means_that_move(state, data):
    if not state.is_over:
        move, view = data.draw(legal_moves(state)), state.view(state.to_move)
        if not str(move).startswith("meld"):  # Three cards may also go down one by one.
            assert view.parse(str(move)) == (move,)


WORDS = st.sampled_from(
    ["meld", "pile", "x", "lay", "off", "on", "of", "7", "2", "K", "qs", "take", "a", ",", "kings"]
)


@given(st.sampled_from([LAYING, DRAWING]), st.lists(WORDS | st.text(max_size=4), max_size=5))
def test_any_line_gives_moves_or_a_queens_error(state, words):
    try:
        moves = state.view(0).parse(" ".join(words))
    except QueensError:
        return
    assert moves
    assert all(isinstance(move, Move) for move in moves)


class TestAWildGoesWhereThePlayerPutIt:
    TABLE = canasta(2).replace(decks=4)
    FULL_SEVENS = (of("7", 4, "2C 2D 2H"), of("9", 7))

    def view(self, hand, sets=FULL_SEVENS):
        return laying(self.TABLE, hand, sets).view(0)

    def laid(self, view, text):
        return {str(one) for one in view.preview(*view.parse(text)).sets[0]} - {
            str(one) for one in view.sets[0]
        }

    @pytest.mark.parametrize("line", ["meld 7 7 and a 2", "meld 7 7 2", "meld 2 7 7", "l 7 2"])
    def test_it_does_not_stray_from_a_set_that_is_full(self, line):
        with pytest.raises(IllegalMoveError) as caught:
            self.view("7S 7S 2S 4C 5C").parse(line)
        assert caught.value.reason is Reason.TOO_MANY_WILDS

    def test_nor_from_several(self):
        sets = [of("7", 4, "2C 2D 2H"), of("8", 4, "2C 2D 2H"), of("9", 3)]
        with pytest.raises(IllegalMoveError, match="wilds"):
            self.view("7S 8S 2S 4C 5C", sets).parse("meld 7 8 2")

    def test_a_selected_wild_strays_only_where_it_loses_nothing(self):
        with pytest.raises(IllegalMoveError) as caught:
            self.view("7S 7S 2S 4C 5C").plan_lay("7S 7S 2S")
        assert caught.value.reason is Reason.TOO_MANY_WILDS
        view = self.view("7S 7S 2S 4C 5C", [*self.FULL_SEVENS, of("K", 3)])
        assert str(view.plan_lay("7S 7S 2S")[-1]) == "layoff 2S on K"

    def test_or_to_go_out(self):
        assert str(self.view("7S 7S 2S 4C").plan_lay("7S 7S 2S")[-1]) == "layoff 2S on 9"

    @pytest.mark.parametrize("card", ["joker", "a joker", "2", "two of spades"])
    def test_the_wild_set_is_not_assumed(self, card):
        view = laying(hand_and_foot(2), "JK 2S 4C 5C", ["2C 2D 2H", of("6", 6)]).view(0)
        with pytest.raises(ParseError, match="Say which set"):
            view.parse(f"lay off {card}")
        assert [str(move) for move in view.parse("layoff jk")] == ["layoff JK"]

    @pytest.mark.parametrize(
        "line", ["meld 2 K K JK 5 5", "meld K K 2 5 5 JK", "meld 2 K K 5 5 JK", "m JK 5 5 2 K K"]
    )
    def test_each_goes_with_the_cards_beside_it(self, line):
        view = self.view("KC KD 5C 5D 2S JK 4C 6C")
        assert self.laid(view, line) == {"KC KD 2S", "5C 5D JK"}

    def test_different_wilds_side_by_side_are_unclear(self):
        with pytest.raises(ParseError, match="Put a comma"):
            self.view("KC KD 5C 5D 2S JK 4C 6C").parse("meld 5 5 K K 2 JK")
        view = self.view("KC KD 5C 5D 2S 2S 4C 6C")
        assert self.laid(view, "meld 5 5 K K 2 2") == {"KC KD 2S", "5C 5D 2S"}


@pytest.mark.parametrize(
    ("hand", "line", "clean"),
    [
        ("KC KD KH KS 2C 2D JK", "meld 4 kings and 2 twos and a joker", "meld K K K K 2 2 JK"),
        ("KC KD KH", "meld KKK", "meld K K K"),
        ("AC AD AH 10C 10D 10H", "MELD AAA 101010", "meld A A A, 10 10 10"),
        ("8C", "discard 8.", "discard 8C"),
        ("2C", "lay off 2 on 9.", "layoff 2C on 9"),
        ("3C 3S", "discard black three", "discard 3C"),
        ("3S", "Discard a Black 3", "discard 3S"),
    ],
)
def test_ordinary_lines(hand, line, clean):
    view = laying(canasta(2), f"{hand} 4C 5C", [of("9", 7)]).view(0)
    assert view.parse(line) == view.parse(clean)


def test_threes_by_their_color():
    view = laying(canasta(2), "3C 3S 3S 4C", [of("9", 7), of("8", 7)]).view(0)
    assert view.parse("meld three black threes") == view.parse("meld 3C 3S 3S")
    with pytest.raises(IllegalMoveError, match="do not hold"):
        view.parse("discard red three")


def test_a_line_without_suits_opens_with_the_hands_own_cards_and_not_the_piles():
    pile = "KC KC KD KD QC QC QD QD 9H"
    state = at(canasta(), "9C 9D KH KH KS QH QH QS 4C", pile=pile, scores=[1500, 0])
    view = state.view(0).preview(TakePile("9C 9D"))
    assert view.parse("meld K K K, Q Q Q") == (Meld("KH KH KS"), Meld("QH QH QS"))
