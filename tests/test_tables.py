"""Canasta and Hand and Foot, rule by rule, on arranged positions.

Many of the positions and the worked scores follow other people's tests of the two games, chiefly
those of github.com/rvenning/canasta, github.com/dvolgyes/open_canasta and
github.com/feudalism-dev/Canasta. `TestOtherReadings` has the points on which they differ from us.
"""

import re
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import attrs
import pytest

from queens import (
    Card,
    GameState,
    IllegalMoveError,
    InvalidStateError,
    InvalidVariantError,
    Rank,
    ScorePad,
    formats,
    parse_cards,
    render,
    rl,
    rules,
)
from queens.bots import GreedyBot
from queens.tables import canasta, hand_and_foot
from tests.helpers import listed, play, refusal, spelt, table

C2, C3, C4 = map(canasta, (2, 3, 4))
H2, H3, H4, H5, H6 = map(hand_and_foot, range(2, 7))
EVERY_SIZE = {f"canasta {one.players}": one for one in (C2, C3, C4)} | {
    f"hand_and_foot {one.players}": one for one in (H2, H3, H4, H5, H6)
}
both = pytest.mark.parametrize("variant", [C4, H4], ids=["canasta", "hand_and_foot"])


def of(rank, count, wilds=""):
    """So many cards of a rank, in the four suits in turn."""
    return " ".join([*(rank + suit for suit in islice(cycle("CDHS"), count)), *wilds.split()])


NINES = [of("9", 3, "JK")]  # Enough to have opened with.
KINGS = of("K", 7)
CLEAN, DIRTY, WILD = [KINGS, of("Q", 7)], [of("J", 6, "2C"), of("10", 5, "2D JK")], [of("2", 7)]
FOURS = of("4", 4).split()
FIVE_BOOKS = CLEAN + DIRTY + WILD


def at(variant, hand, sets=(), *, others=None, other_sets=None, no_stock=False, **fields):
    """Seat 0 is to draw, unless `phase` says otherwise. Each other seat holds a four.

    With `no_stock`, the last seat holds the cards that are not named.
    """
    hands = [hand, *(others or of("4", variant.players - 1).split())]
    sets = [sets, *(other_sets or [[]] * (variant.side_count - 1))]
    fields = {"pile": "6C", "seed": 0} | fields
    state = GameState.arrange(variant, hands=hands, sets=sets, **fields)
    if no_stock:
        stock = parse_cards(fields.get("stock", ""))
        rest = state.stock[len(stock) :]
        aside = [card for card in rest if card in variant.aside_cards]
        held = [*state.hands[-1], *(card for card in rest if card not in aside)]
        state = state.replace(
            hands=[*state.hands[:-1], held], aside=[*state.aside[:-1], [*state.aside[-1], *aside]]
        )
    return state


def drawn(variant, hand, sets=(), **fields):
    return at(variant, hand, sets, phase="play", **fields)


def takes(variant, hand, sets, pile, **fields):
    return listed(at(variant, hand, sets, pile=pile, **fields), "pile")


def lay(state, *selections):
    for cards in selections:
        for move in state.view(0).plan_lay(cards):
            state = state.apply(move)
    return state


def totals(state):
    return [side.total for side in state.rounds[-1].sides]


def bonus(state, name, side=0):
    return dict(state.rounds[-1].sides[side].bonuses).get(name, 0)


def is_blocked(state):
    return bool(state.rounds) and state.rounds[-1].went_out is None


def may_be_a_set(variant, cards):
    """Whether a side that has opened can lay these cards as one set."""
    view = drawn(variant, f"{cards} 6D 7D", [of("A", 3)]).view(0)
    try:
        return bool(view.plan_lay(cards, onto=parse_cards(cards)[0].rank))
    except IllegalMoveError:
        return False


def changed(base, *lines):
    return formats.parse_house_rules(f"base = {base}", *lines)


def dealt_with(variant, upcards):
    """A deal with no red three in any hand, after which these cards are turned."""
    rest = list((Counter(variant.deck()) - Counter(parse_cards(upcards))).elements())
    rest.sort(key=lambda card: card in variant.aside_cards)
    count = variant.players * (variant.hand_size + variant.foot_size)
    return GameState.new(
        variant, seed=0, deck=[*rest[:count], *parse_cards(upcards), *rest[count:]]
    )


class TestBoth:
    @pytest.mark.parametrize(
        ("variant", "sides", "cards", "hand", "foot", "draw"),
        [
            (C2, 2, 108, 15, 0, 2),
            (C3, 3, 108, 13, 0, 2),
            (C4, 2, 108, 11, 0, 1),
            (H2, 2, 3 * 54, 13, 13, 2),
            (H3, 3, 4 * 54, 13, 13, 2),
            (H4, 2, 5 * 54, 13, 13, 2),
            (H5, 5, 6 * 54, 13, 13, 2),
            (H6, 2, 7 * 54, 13, 13, 2),
        ],
        ids=EVERY_SIZE,
    )
    def test_the_sides_the_decks_the_deal_and_the_draw(
        self, variant, sides, cards, hand, foot, draw
    ):
        state = GameState.new(variant, seed=1)
        assert (len(state.scores), len(variant.deck())) == (sides, cards)
        assert ({*map(len, state.hands)}, {*state.foot_sizes}) == ({hand}, {foot})
        assert len(play(state, "draw").hands[state.to_move]) == hand + draw

    @pytest.mark.parametrize("name", EVERY_SIZE)
    def test_each_size_in_files_in_print_and_for_learning(self, name):
        (base, players), variant = name.split(), EVERY_SIZE[name]
        assert changed(base, f"players = {players}") == variant
        assert formats.format_house_rules(variant) == f'base = "{base}"\nplayers = {players}\n'
        printed = render.rules(variant)
        assert printed.lower().startswith(f"# {base.replace('_', ' ')}\n")
        assert ("partner" in printed) == bool(variant.teams)
        env = rl.env(variant)
        env.reset(seed=0)
        for _ in range(10):
            seen = env.last()[0]
            assert env.observation_space(env.agent_selection).contains(seen)
            env.step(int(seen["action_mask"].argmax()))

    @pytest.mark.parametrize(
        ("make", "players", "message"),
        [
            (canasta, 1, "Canasta is for 2 to 4 players, not 1."),
            (canasta, 5, "Canasta is for 2 to 4 players, not 5."),
            (canasta, 4.0, "not 4.0"),
            (hand_and_foot, 7, "Hand and Foot is for 2 to 6 players, not 7."),
            (hand_and_foot, "4", "not '4'"),
        ],
    )
    def test_another_number_of_players(self, make, players, message):
        with pytest.raises(InvalidVariantError, match=message) as caught:
            make(players)
        assert caught.value.option == "players"

    @both
    def test_the_cards(self, variant):
        values = {100: "3D 3H", 50: "JK", 20: "AS 2C", 10: "8C 9C 10C JD QS KC"}
        values[5] = "3C 3S 4C 5C 6C 7C"
        assert all({*map(variant.value, parse_cards(c))} == {v} for v, c in values.items())
        assert variant.wild_ranks == {Rank.TWO, Rank.JOKER}

    @both
    def test_a_red_three_is_laid_aside_and_replaced(self, variant):
        state = play(at(variant, "5C 5H", stock="3H 8D 9C"), "draw")
        assert (spelt(state.aside[0]), len(state.hands[0])) == ("3H", 2 + variant.draw_count)

    @both
    def test_the_top_card_is_never_taken_alone_and_a_black_three_stops_the_pile(self, variant):
        assert listed(at(variant, "5C 7C", NINES, pile="KC")) == ["draw"]
        state = at(variant, "3C 3S", [KINGS], pile="3S")
        assert refusal(state, "pile 3C 3S").details["rule"] in ("stop_cards", "unlaid_ranks")

    @both
    def test_a_set_needs_two_naturals(self, variant):
        assert may_be_a_set(variant, "QC QD 2S")
        assert not may_be_a_set(variant, "QD 2S JK")

    @pytest.mark.parametrize(("variant", "books"), [(C4, [KINGS]), (H4, FIVE_BOOKS)], ids="ch")
    @pytest.mark.parametrize("last", ["layoff 9S", "discard 9S"])
    def test_going_out_needs_no_discard_and_the_partner_is_charged(self, variant, books, last):
        state = play(drawn(variant, "9S", books + NINES, others=["4C", "AC", "4D"]), last)
        own = state.rounds[0].sides[0]
        assert (own.going_out_bonus, own.held) == (100, 20)


class TestThePileInCanasta:
    HAND = "QS QD JK 8H 8S"

    @pytest.mark.parametrize("upcards", ["2C 9C", "3H JK 9C", "3S"])
    def test_a_wild_or_a_red_three_that_is_turned_up_is_covered(self, upcards):
        assert spelt(dealt_with(C4, upcards).pile) == upcards

    def test_it_is_taken_whole_in_three_ways(self):
        assert takes(C4, self.HAND, NINES, "6C QH") == ["pile QD QS", "pile QD JK", "pile QS JK"]
        state = play(at(C4, "5H 5D", NINES, pile=f"{of('7', 8)} 9S"), "pile")
        assert (len(state.hands[0]), state.pile, len(state.sets[0][0].cards)) == (10, (), 5)

    @pytest.mark.parametrize("card", ["2C", "JK", "3H"])
    def test_a_frozen_pile_needs_two_naturals(self, card):
        assert takes(C4, self.HAND, NINES, f"{card} QH") == ["pile QD QS"]
        assert takes(C2, "5H 5D", NINES, f"{card} 9S") == []
        state = at(C4, "9H 9S 2S KS 5D", NINES, pile=f"{card} 9D")
        assert listed(state, "pile") == ["pile 9H 9S"]
        assert [len(one.cards) for one in play(state, "pile 9H 9S").sets[0]] == [7]

    def test_a_black_three_below_the_top_does_not_freeze_it(self):
        assert takes(C4, "5H 5D", NINES, "3S 9S") == ["pile"]

    def test_it_is_frozen_until_the_side_has_opened(self):
        assert takes(C4, "9S JK AH AS AD KD", [], "6C 9D") == []
        assert takes(C4, "9S 9C AH AS AD KD", [], "6C 9D") == ["pile 9C 9S"]

    @pytest.mark.parametrize("top", ["3S", "2D", "JK"])
    def test_a_black_three_or_a_wild_on_top_stops_it(self, top):
        assert takes(C4, f"{self.HAND} 2C 2H 9S 9S", NINES, f"6C {top}") == []

    def test_a_red_three_in_it_is_not_replaced(self):
        state = play(at(C4, "7H 7H 2S KS 9D", NINES, pile="3H 7D"), "pile 7H 7H")
        assert (spelt(state.hands[0]), spelt(state.aside[0])) == ("9D KS 2S", "3H")

    def test_it_is_not_taken_if_that_would_lead_out_with_no_book(self):
        assert takes(C4, "JS", NINES, "9S") == []
        assert listed(at(C4, "JS", NINES, pile="9S", no_stock=True)) == ["draw"]


class TestLayingInCanasta:
    @pytest.mark.parametrize(
        ("score", "points"), [(-5, 15), (0, 50), (1495, 50), (1500, 90), (2995, 90), (3000, 120)]
    )
    def test_the_points_to_open(self, score, points):
        assert at(C4, "5C", scores=[score, 0]).to_open[0].points == points

    def test_the_turn_cannot_end_short_of_them(self):
        state = lay(drawn(C4, "KH KS KD 5H 5S 5D AC AD AH 9C 10C"), "5H 5S 5D")
        assert not listed(state, "discard")
        assert not listed(lay(state, "KH KS KD"), "discard")
        assert listed(lay(state, "AC AD AH"), "discard")

    def test_red_threes_do_not_help(self):
        assert not listed(drawn(C4, "5H 5S 5D 6H 6S 6D 9C 8C", aside=["3D 3H", ""]), "meld")

    def test_of_the_pile_only_the_top_card_helps(self):
        state = at(C4, "KH KD QH QS 2C 6H", pile="KC QD 9H KS")
        opened = lay(play(state, "pile KD KH"), "QH QS 2C")
        assert (spelt(opened.hands[0]), opened.to_open[0].points) == ("6H 9H QD KC", 0)
        assert takes(C4, "KH KD QH QS 2C 6H", [], "KC QD 9H KS", scores=[1600, 0]) == []
        assert takes(C4, "7H 7H KS 9D", [], "AC AC AD 7D") == []

    def test_a_frozen_pile_may_be_taken_to_open(self):
        assert takes(C2, "QH QD AH AD AS 5C 6D", [], "2H QS") == ["pile QD QH"]
        assert takes(C2, "QH QD 5C 6D", [], "2H QS") == []

    @pytest.mark.parametrize(
        ("cards", "is_a_set"),
        [
            ("KD KC 2C 2D JK", True),
            ("KD KC KH 2C 2D JK", True),
            ("KH KS 2C 2D JK JK", False),
            ("5H 5D 5S 2S 2S 2C JK", False),
            ("2C 2D JK", False),
            (of("K", 8, "2C"), True),
        ],
    )
    def test_three_wilds_at_most_no_wild_set_and_a_book_may_grow(self, cards, is_a_set):
        assert may_be_a_set(C4, cards) is is_a_set

    def test_a_set_with_three_wilds_takes_only_naturals(self):
        state = drawn(C4, "9D 2D 5C 5D", ["9H 9S 2S JK 2H"])
        assert listed(state, "layoff") == ["layoff 9D"]

    @pytest.mark.parametrize(
        ("hand", "sets", "melds"),
        [
            ("3C 3S 3C 9H", [KINGS], ["meld 3C 3C 3S"]),
            ("3C 3S 3C", [KINGS], ["meld 3C 3C 3S"]),
            ("3C 3S 3C 9H 9D", [KINGS], []),
            ("3C 3S 3C 9H", NINES, []),
            ("3C 3S 2H", [KINGS], []),
        ],
    )
    def test_black_threes_are_laid_only_to_go_out_and_with_no_wild(self, hand, sets, melds):
        assert listed(drawn(C4, hand, sets), "meld") == melds

    def test_four_black_threes_are_a_set_and_red_ones_are_not(self):
        assert lay(drawn(C4, "3C 3C 3S 3S", [KINGS]), "3C 3C 3S 3S").rounds
        with pytest.raises(InvalidStateError):
            at(C4, "5C", ["3H 3D 3H"])

    @pytest.mark.parametrize(("variant", "books"), [(C2, 2), (C3, 1), (C4, 1)], ids="234")
    def test_the_books_to_go_out(self, variant, books):
        sets = [KINGS, of("Q", 5, "2C 2D")][:books]
        assert "layoff 9S" in listed(drawn(variant, "9S 5H", sets + NINES))
        assert not listed(drawn(variant, "9S 5H", sets[1:] + NINES), "layoff")


class TestTheEndInCanasta:
    FIVES = of("5", 7)

    def test_a_concealed_hand(self):
        state = play(lay(drawn(C4, f"{self.FIVES} 8C", NINES), self.FIVES), "discard 8C")
        assert (state.rounds[0].sides[0].going_out_bonus, bonus(state, "concealed_bonus")) == (
            100,
            100,
        )

    def test_it_adds_to_no_earlier_set_and_lays_a_book(self):
        adding = lay(drawn(C4, f"{self.FIVES} 9S", NINES), self.FIVES, "9S")
        by_the_pile = lay(play(at(C4, self.FIVES, NINES, pile="9S"), "pile"), self.FIVES)
        no_book = lay(drawn(C4, "5H 5D 5S", [KINGS]), "5H 5D 5S")
        assert {bonus(state, "concealed_bonus") for state in (adding, by_the_pile, no_book)} == {0}

    def test_nor_has_the_player_laid_before(self):
        state = at(C4, f"{self.FIVES} AC AD AH", stock="8C 8D 8H 8S 9C")
        state = play(state, "draw", "meld AC AD AH", "discard 8C")
        for card in ("8D", "8H", "8S"):
            state = play(state, "draw", f"discard {card}")
        state = play(lay(play(state, "draw"), self.FIVES), "discard 9C")
        assert (state.rounds[0].went_out, bonus(state, "concealed_bonus")) == (0, 0)

    def test_with_no_stock_play_goes_on_and_a_card_that_fits_must_be_taken(self):
        state = drawn(C4, "9S 5C", other_sets=[NINES], no_stock=True)
        assert listed(play(state, "discard 9S")) == ["pile"]
        assert is_blocked(play(state, "discard 5C", "draw"))

    def test_a_frozen_pile_or_a_new_set_is_a_choice(self):
        assert listed(at(C4, "QD 5S", NINES, pile="2C 9S", no_stock=True)) == ["draw"]
        state = at(C4, "KH KH QD", NINES, pile="8C KS", no_stock=True)
        assert listed(state) == ["draw", "pile KH KH"]
        assert is_blocked(play(state, "draw"))

    def test_a_red_three_as_the_last_card_ends_the_round(self):
        state = play(at(C4, "5C 5H", stock="3D", no_stock=True), "draw")
        assert (is_blocked(state), spelt(state.aside[0])) == (True, "3D")

    def test_the_last_card_is_a_whole_draw_for_two_players(self):
        state = play(at(C2, "5C 5H", stock="9C", no_stock=True), "draw")
        assert (spelt(state.hands[0]), state.rounds) == ("5C 5H 9C", ())

    @pytest.mark.parametrize(("variant", "target"), [(C2, 5000), (C3, 7500), (C4, 5000)], ids="234")
    def test_the_target(self, variant, target):
        def after(score):
            scores = [score] + [0] * (variant.side_count - 1)
            return play(drawn(variant, "5C", CLEAN, scores=scores), "discard 5C")

        needed = target - after(0).scores[0]
        assert (after(needed - 5).winners, after(needed).winners) == ((), (0,))


class TestHandAndFoot:
    @pytest.mark.parametrize("upcards", ["2C 9C", "3H JK 9C"])
    def test_a_wild_or_a_red_three_that_is_turned_up_is_buried(self, upcards):
        assert dealt_with(H4, upcards).pile == (Card.parse("9C"),)

    def test_only_two_naturals_take_the_pile_whatever_it_holds(self):
        assert takes(H2, "9S 2C 5H 5D", NINES, "9H") == []
        assert takes(H2, "9S 9S 2C 5H 5D", NINES, "2D 9H") == ["pile 9S 9S"]

    @pytest.mark.parametrize(("pair", "top"), [("KC KD", "KH"), ("JK JK", "JK")])
    def test_the_top_seven_cards_are_taken(self, pair, top):
        state = play(at(H4, pair, NINES, pile=f"5C 5D {of('7', 6)} {top}"), f"pile {pair}")
        assert (spelt(state.pile), len(state.hands[0])) == ("5C 5D", 6)

    def test_of_the_pile_only_the_top_card_helps_to_open(self):
        assert takes(H4, "9C 9D 2C 5C 7C", [], "5S 9H") == ["pile 9C 9D"]
        assert takes(H4, "9C 9D 5C 7C", [], "2C 9H") == []

    @pytest.mark.parametrize(("number", "points"), [(1, 50), (2, 90), (3, 120), (4, 150)])
    def test_the_points_to_open_and_the_four_rounds(self, number, points):
        assert at(H4, "5C", round_number=number).to_open[0].points == points
        state = drawn(H4, "5C", FIVE_BOOKS, round_number=number, scores=[50_000, 0])
        assert play(state, "discard 5C").is_over == (number == 4)

    @pytest.mark.parametrize(
        ("cards", "is_a_set"),
        [
            ("8C 8D 2H", True),
            ("8C 8D 8H 2H 2S", False),
            ("8C 8D 8H 8S 2H JK", True),
            ("8C 8D 8H 8S 2H 2S JK", False),
            ("2C 2D JK", True),
        ],
    )
    def test_two_naturals_for_each_wild_or_wilds_alone(self, cards, is_a_set):
        assert may_be_a_set(H4, cards) is is_a_set

    def test_a_book_is_closed_and_then_another_may_start(self):
        state = drawn(H2, "KC KD KH 5C 6C", [KINGS])
        assert (listed(state, "layoff"), listed(state, "meld")) == ([], ["meld KC KD KH"])
        assert not listed(drawn(H2, "KC KD KH 5C 6C", [of("K", 6)]), "meld")

    def test_black_threes_are_never_laid(self):
        assert not listed(drawn(H4, "3C 3C 3S", FIVE_BOOKS), "meld")

    def test_the_foot_is_played_at_once_unless_the_hand_ends_with_a_discard(self):
        feet = ["AC AC AC 8C 7C", 13]
        state = lay(drawn(H2, "KC KC KC", NINES, feet=feet), "KC KC KC", "AC AC AC")
        assert (spelt(state.hands[0]), state.to_move) == ("7C 8C", 0)
        state = lay(drawn(H2, "KC KC KC 5C", NINES, feet=feet), "KC KC KC")
        assert state.foot_sizes == (5, 13)
        state = play(state, "discard 5C")
        assert (len(state.hands[0]), state.foot_sizes, state.to_move) == (5, (0, 13), 1)

    @pytest.mark.parametrize("missing", range(5))
    def test_going_out_needs_two_clean_books_two_dirty_and_a_wild_one(self, missing):
        spare = of("8", 6, "JK") if missing < 2 else of("8", 7)
        books = [*FIVE_BOOKS[:missing], spare, *FIVE_BOOKS[missing + 1 :]]
        assert not listed(drawn(H4, "9S 5C", books + NINES), "layoff")

    @pytest.mark.parametrize(
        ("variant", "feet", "may_go_out"),
        [(H4, [0, 13, 0, 13], True), (H4, [0, 0, 13, 0], False), (H6, [0, 0, 0, 0, 13, 0], False)],
        ids=["opponents", "the partner", "one of two partners"],
    )
    def test_and_every_partner_to_have_the_foot(self, variant, feet, may_go_out):
        state = drawn(variant, "9S 5C", FIVE_BOOKS + NINES, feet=feet)
        assert ("layoff 9S" in listed(state)) is may_go_out

    def test_an_empty_stock_blocks_the_round(self):
        assert is_blocked(play(drawn(H2, "5C 7C", pile="6C 6D", no_stock=True), "discard 5C"))

    def test_a_red_three_in_a_foot_is_charged_and_one_aside_earns_even_unopened(self):
        state = drawn(H2, "5C", FIVE_BOOKS, feet=["", "3H 3D 3S"], aside=["", "3H"])
        other = play(state, "discard 5C").rounds[0].sides[1]
        assert (other.held, other.total) == (5 + 205, 100 - 210)


def blocked_round(variant, sets, hands, aside=None):
    """The round ends at the limit on turns. The scores are below 0, so that any set has opened."""
    fields = {"others": hands[1:], "other_sets": sets[1:], "aside": aside, "turn": 999}
    state = drawn(variant, f"{hands[0]} 6D", sets[0], scores=[-5] * len(sets), **fields)
    return play(state, "discard 6D")


class TestWorkedScores:
    def test_out_with_a_discard_on_the_partners_book(self):
        state = drawn(C4, "KH KS KD 4H", [of("9", 7)], others=["4D JD", "4C", "4S"])
        assert totals(play(state, "meld KD KH KS", "discard 4H")) == [100 + 500 + 100 - 5, -20]

    def test_out_with_black_threes(self):
        state = lay(drawn(C4, "KH KS KD 3S 3C 3S", [of("9", 7)]), "3S 3C 3S", "KH KS KD")
        assert (state.rounds[0].sides[0].sets, totals(state)[0]) == (115, 710)

    @pytest.mark.parametrize(
        ("aside", "scores"),
        [
            (["3D 3D 3H", "3H"], [-300, 100]),
            (["3D 3H", ""], [-200, 0]),
            (["3D 3D 3H 3H", ""], [-800, 0]),
            (["", "3D 3D 3H 3H"], [0, 800]),
        ],
    )
    def test_red_threes_of_a_side_that_has_not_opened_and_of_one_that_has(self, aside, scores):
        state = blocked_round(C4, [[], [of("8", 3)]], FOURS, aside)
        assert totals(state) == [scores[0] - 10, scores[1] + 30 - 10]

    def test_a_clean_and_a_dirty_book(self):
        state = blocked_round(C4, [[KINGS, of("5", 6, "JK")], []], FOURS)
        assert totals(state)[0] == 800 + 150 - 10

    def test_every_part_of_a_score(self):
        sets = [of("A", 7), of("K", 5, "JK JK"), of("Q", 4, "JK 2C"), of("5", 4)]
        pad = ScorePad(C4).add(
            sets=[sets, []], hands=["", "4", "A K 4", "4"], went_out=0, aside=["3D 3H", ""]
        )
        assert totals(pad)[0] == 420 + 800 + 200 + 100 - 35

    def test_three_players_score_each_alone(self):
        assert totals(blocked_round(C3, [[], [of("K", 3)], []], FOURS[:3])) == [-5, 25, -5]
        sets = [[of("9", 3)], [KINGS], [of("5", 3)]]
        assert totals(blocked_round(C3, sets, ["4H", "4D", "4C QD"], ["", "3H", ""])) == [
            25,
            665,
            0,
        ]

    def test_five_books_and_out(self):
        pad = ScorePad(H4).add(
            sets=[FIVE_BOOKS, []], hands=["", "4", "A 4", "4"], went_out=0, aside=["3D 3D 3H", ""]
        )
        own = pad.rounds[0].sides[0]
        assert own.total - own.sets == 1000 + 600 + 1500 + 100 + 300 - 25

    def test_books_count_when_nobody_is_out(self):
        state = blocked_round(H4, [CLEAN + DIRTY[:1] + WILD, []], FOURS, ["3H", ""])
        assert sum(points for _, points in state.rounds[0].sides[0].bonuses) == 2900
        state = blocked_round(H2, [[of("5", 7), of("A", 3)], [of("K", 6)]], [of("K", 3), "4C"])
        assert totals(state) == [505 + 60, 60 - 5]


class TestOtherReadings:
    """Where sources disagree: what the table does, and that the manual's lines give the other."""

    def test_a_concealed_hand_needs_no_opening_unless_it_takes_the_pile(self):
        assert listed(drawn(C4, f"{of('5', 7)} 9C"), "meld")
        assert not listed(drawn(C4, f"{of('5', 7)} 9C 8C"), "meld")
        assert takes(C4, f"{of('5', 7)} 9C", [], "5S") == []

    def test_a_red_three_among_the_last_two_cards_blocks_a_round_of_two(self):
        assert is_blocked(play(at(C2, "5C 5H", stock="3H 9C", no_stock=True), "draw"))

    def test_one_card_may_take_a_pile_of_one_to_go_out(self):
        assert takes(C4, "5C", [KINGS], "KS") == ["pile"]

    def test_any_two_wilds_take_a_wild(self):
        assert takes(H4, "2C 2D 5C 7C", NINES, "JK") == ["pile 2C 2D"]

    def test_each_reading_in_the_manual_changes_its_table(self):
        page = (Path(__file__).parents[1] / "docs" / "tables.md").read_text("utf-8")
        rows, base = re.findall(r"^\|(.*)\|.*\| (`.* = .*`) \|$", page, re.M), ""
        assert rows
        for name, cell in rows:
            base = name.strip() or base
            usual = changed(base, "players = 2")
            assert changed(base, "players = 2", *re.findall("`(.*?)`", cell)) != usual

    def test_one_book_for_two_players(self):
        other = changed(
            "canasta", "players = 2", "draw_count = 1", "rules.books_to_go_out.count = 1"
        )
        assert not listed(drawn(C2, "KS", [KINGS]), "layoff")
        assert play(drawn(other, "KS", [KINGS]), "layoff KS").rounds

    def test_the_round_ends_with_the_stock(self):
        other = changed("canasta", "pile_outlasts_stock = no", "rules.must_take_pile = no")
        assert is_blocked(play(drawn(other, "5C 7C", no_stock=True), "discard 5C"))

    def test_wilds_never_outnumber_in_canasta(self):
        other = changed("canasta", "rules.wilds_never_outnumber.ratio = 1")
        assert not may_be_a_set(other, "KC KD 2C 2D JK")

    def test_a_book_of_four_naturals_and_three_wilds(self):
        other = changed("hand_and_foot", "rules.wilds_never_outnumber.ratio = 1")
        assert not may_be_a_set(H4, of("K", 4, "2H 2H JK"))
        assert may_be_a_set(other, of("K", 4, "2H 2H JK"))

    def test_books_that_grow_and_the_whole_pile(self):
        other = changed("hand_and_foot", "close_sets_at = none", "pile_limit = none")
        state = play(at(other, "KC KD", [KINGS], pile=f"{of('7', 9)} KH"), "pile KC KD")
        assert (len(table(state)[0].split()), len(state.hands[0])) == (10, 9)

    def test_a_book_of_black_threes(self):
        other = changed("hand_and_foot", "rules.unlaid_ranks = no")
        assert may_be_a_set(other, "3C 3C 3C 3C 3S 3S 3S")

    def test_red_threes_that_stay_in_the_hand_and_cost_500(self):
        other = changed("hand_and_foot", "aside_cards = []", "values.3D = 500", "values.3H = 500")
        state = drawn(other, "5C", FIVE_BOOKS, others=["3H", "4C", "3S"])
        assert totals(play(state, "discard 5C"))[1] == -505


@pytest.mark.parametrize(
    ("base", "rule"), [("canasta", "opening_by_score"), ("hand_and_foot", "by_round")]
)
def test_a_files_opening_is_not_lost_under_the_tables_rule(base, rule):
    lines = f"base = {base}", "opening_points = 95"
    with pytest.raises(InvalidVariantError, match=f'drop it with rules.{rule} = "no"'):
        formats.parse_house_rules(*lines)
    variant = formats.parse_house_rules(*lines, f'rules.{rule} = "no"')
    assert GameState.new(variant).to_open[0].points == 95


@pytest.mark.long
@pytest.mark.parametrize("variant", [C2, H4], ids=["canasta", "hand_and_foot"])
def test_the_shortcuts_for_the_shelf_change_no_legal_move(variant):
    def subclassed(rule):  # A subclass may refuse more, so it gets none of the shortcuts.
        return attrs.frozen(type(type(rule).__name__, (type(rule),), {}))(**attrs.asdict(rule))

    hinted = (rules.OpenFromHand, rules.LaidOnlyToGoOut, rules.PartnersInFoot)
    plain = variant.replace(
        rules=[subclassed(rule) if isinstance(rule, hinted) else rule for rule in variant.rules]
    )
    quick, slow, bot = GameState.new(variant, seed=1), GameState.new(plain, seed=1), GreedyBot()
    for _ in range(250):
        assert quick.legal_moves() == slow.legal_moves()
        move = bot.choose(quick.view(quick.to_move))
        quick, slow = quick.apply(move), slow.apply(move)
