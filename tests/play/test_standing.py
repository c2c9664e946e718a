"""What a table says of itself: the pile, the books, going out and the points so far."""

import json

import attrs
import pytest

from queens import (
    BookKind,
    CardSet,
    Discard,
    Draw,
    GameState,
    PlayerView,
    Reason,
    Rule,
    RuleError,
    Take,
    formats,
    render,
)
from queens.demands import Books, LayTopCard, NeverLaid, StayIn
from queens.rules import (
    BooksToGoOut,
    FrozenPile,
    LaidOnlyToGoOut,
    MustUseTopCard,
    StopCards,
    UnlaidRanks,
)
from queens.tables import canasta, hand_and_foot
from tests.formats.test_documents import VALIDATORS
from tests.helpers import BANK, MILLE, PARTNERSHIP, PRESETS, SOLO, laying, play, position, refusal
from tests.test_tables import CLEAN, DIRTY, FIVE_BOOKS, KINGS, NINES, WILD, at, drawn, of

C4, H4 = canasta(), hand_and_foot()
PAIRS = {Take.NATURAL_PAIR, Take.PAIR_WITH_WILD}


class TestThePile:
    @pytest.mark.parametrize(
        ("pile", "sets", "ways", "is_frozen", "text"),
        [
            (
                "4C 3S",
                NINES,
                set(),
                False,
                "Nothing can be taken from the pile while 3S is on top.",
            ),
            ("4H 2D 7C 8S", NINES, {Take.NATURAL_PAIR}, True, "you need two natural eights."),
            ("4H 8S", [], {Take.NATURAL_PAIR}, True, "The pile is frozen."),
            ("4H 8S", NINES, PAIRS, False, "you need two eights, or one and a wild."),
            ("4H 9S", NINES, {*PAIRS, Take.LAY_OFF}, False, "a set of nines on the table, or two"),
            ("4H 9S", [of("9", 2, "2C 2D JK")], {Take.NATURAL_PAIR, Take.LAY_OFF}, False, "nines."),
            ("4H 2D", NINES, set(), False, "wilds make no set"),
        ],
    )
    def test_at_canasta(self, pile, sets, ways, is_frozen, text):
        status = at(C4, "5C 6D", sets, pile=pile).pile_status[0]
        assert (status.ways, status.is_frozen, status.is_stopped) == (ways, is_frozen, not ways)
        assert text in str(status)

    def test_each_side_has_its_own(self):
        state = at(C4, "5C 6D", [], other_sets=[NINES], pile="4H 8S")
        assert [status.is_frozen for status in state.pile_status] == [True, False]
        assert state.view(3).pile_status == state.view(None).pile_status == state.pile_status

    def test_another_side_is_judged_at_its_own_next_draw(self):
        statuses = position(SOLO, "5C", turn=2, pile="9C").pile_status
        assert [status.ways for status in statuses] == [set(), {Take.TOP}, {Take.TOP}]

    def test_the_options_alone_never_freeze_it(self):
        status = position(PARTNERSHIP, "5C", pile="9C").pile_status[0]
        assert (status.ways, status.is_frozen) == ({Take.TOP}, False)
        assert str(status).endswith("take the pile. The top card may be taken alone.")

    def test_a_card_that_would_have_to_be_laid_and_cannot(self):
        variant = PARTNERSHIP.with_rules(UnlaidRanks("3"), MustUseTopCard())
        assert position(variant, "5C", NINES[:0], pile="3C").pile_status[0].is_stopped
        variant = variant.without_rules(MustUseTopCard)
        assert position(variant, "5C", pile="3C").pile_status[0].ways == {Take.TOP}

    def test_a_stop_card_bars_the_top_card_too(self):
        state = position(PARTNERSHIP.with_rules(StopCards()), "5C", ["KC KD KH"], pile="3C")
        assert str(state.pile_status[0]) == "Nothing can be taken from the pile while 3C is on top."

    def test_once_the_round_is_over_it_is_stopped(self):
        state = play(drawn(C4, "5C", [KINGS]), "discard 5C")
        assert all(status.is_stopped for status in state.pile_status)

    @pytest.mark.parametrize(
        ("pile", "sentence"),
        [
            ("4C 3S", "Nothing can be taken from the pile while 3S is on top."),
            (
                "4H 2D 7C 8S",
                "The pile is frozen. To take it with 8S on top you need two natural eights.",
            ),
        ],
    )
    def test_a_hand_with_no_pair_is_told_the_truth(self, pile, sentence):
        state = at(C4, "5C 6D KS", NINES, pile=pile)
        assert str(refusal(state, "pile")) == str(refusal(state, "pile 5C 6D")) == sentence
        with pytest.raises(ValueError, match=sentence):
            state.view(0).parse("pile")

    def test_a_stopped_pile_is_not_called_frozen(self):
        variant = C4.replace(rules=[FrozenPile(), StopCards("8S")])
        assert "Nothing can" in str(refusal(at(variant, "8C 2C", pile="2D 8S"), "pile 8C 2C"))

    def test_a_stopped_pile_is_blamed_on_what_bars_the_way_that_was_tried(self):
        variant = C4.replace(close_sets_at=7, decks=3)
        state = at(variant, "9C 9D 5C", [of("9", 6)], pile="2D 9S")
        assert refusal(state, "pile 9C 9D").reason is Reason.SET_TOO_LONG
        by_lay_off = refusal(state, "pile")
        assert by_lay_off.details["rule"] == "frozen_pile"
        assert str(by_lay_off) == "Nothing can take the pile while 9S is on top."


@attrs.frozen
class Asks(Rule):
    wanted: tuple

    def demands(self, start, side):
        return self.wanted


@attrs.frozen
class LongSet(Rule):
    """You need a set of five."""

    size: int | None = 5

    def refuse_out(self, sets):
        return None if max(len(laid.cards) for laid in sets) >= self.size else "Too short."


class TestGoingOut:
    def test_the_books_that_are_missing(self):
        ours, theirs = drawn(H4, "5C", CLEAN + DIRTY[:1]).to_go_out
        assert (ours.books, theirs.books) == (2, 5)
        assert str(ours) == "Going out still takes one dirty book and one wild book."
        assert drawn(H4, "5C", FIVE_BOOKS).to_go_out[0] is None
        assert position(MILLE, "5C").to_go_out == (None, None)

    def test_a_refusal_names_them_too(self):
        error = refusal(drawn(H4, "9S 5C", [*CLEAN, *DIRTY, *NINES]), "layoff 9S")
        assert str(error).endswith("It would still lack one wild book.")

    def test_a_partners_foot(self):
        barred = drawn(H4, "5C", FIVE_BOOKS, feet=[0, 0, 5, 0]).to_go_out[0]
        assert (barred.books, "picked up the foot" in str(barred)) == (0, True)

    @pytest.mark.parametrize(
        ("wanted", "books"),
        [
            ([{"count": 2}, {"rank": "7"}], 2),
            ([{"rank": "8"}, {"rank": "7"}], 2),
            ([{"clean": 1}, {"dirty": 1}], 2),
            ([{"clean": 1}, {"rank": "7"}], 1),
            ([{"wild": 1}, {"rank": "7"}], 2),
            ([{"count": 3, "clean": 1}], 3),
        ],
    )
    def test_one_book_may_meet_several_demands(self, wanted, books):
        rule = Asks(tuple(Books("Books.", **fields) for fields in wanted))
        assert position(MILLE.with_rules(rule), "5C").to_go_out[0].books == books

    def test_other_sizes_and_ranks_are_named(self):
        variant = MILLE.with_rules(BooksToGoOut(3, 5, clean=1), BooksToGoOut(rank="7"))
        assert str(position(variant, "5C").to_go_out[0]) == (
            "Going out still takes one clean book and two other books of five cards, "
            "and one book of sevens."
        )

    def test_a_users_rules_count(self):
        variant = MILLE.with_rules(LongSet(), Asks((StayIn("Not yet.", before_turn=4),)))
        state = position(variant, "5C", ["KC KD KH"], turn=2)
        assert [*map(str, state.to_go_out)] == [
            "Not yet. Too short.",
            "Not yet. You need a set of five.",
        ]
        assert position(variant, "5C", [of("K", 5)], turn=4).to_go_out[0] is None
        with pytest.raises(RuleError):
            _ = position(MILLE.with_rules(LongSet(None)), "5C", ["KC KD KH"]).to_go_out


def test_books_closed_sets_and_points():
    state = drawn(H4, "5C", [CLEAN[0], DIRTY[0], *WILD, *NINES], aside=["3H", ""])
    kinds = [state.book_kind(laid) for laid in state.sets[0]]
    assert kinds == [None, BookKind.DIRTY, BookKind.CLEAN, BookKind.WILD]
    assert [state.is_closed(laid) for laid in state.sets[0]] == [False, True, True, True]
    assert state.laid_points == (80 + 80 + 70 + 140 + 100 + 2300, 0)
    assert state.has_opened == (True, False)
    assert position(MILLE, "5C").book_kind(CardSet("K", KINGS)) is None


def test_a_side_has_opened_only_with_all_its_points():
    state = play(drawn(C4, f"{of('K', 5)} 5C 6C"), "meld KC KD KH")
    assert state.has_opened == (False, False)
    assert play(state, "layoff KC", "layoff KS").has_opened == (True, False)


class TestEndsRound:
    def ends(self, state, move):
        is_sure = state.view(0).after(move).ends_round
        assert not is_sure or state.apply(move).rounds
        return is_sure

    def test_going_out(self):
        assert self.ends(drawn(C4, "5C", [KINGS]), Discard("5C"))
        assert not self.ends(drawn(C4, "5C 6C", [KINGS]), Discard("5C"))
        assert not self.ends(drawn(H4, "5C", NINES, feet=[3, 0, 0, 0]), Discard("5C"))

    def test_drawing_from_an_empty_stock(self):
        assert self.ends(at(C4, "5C", no_stock=True), Draw())
        assert not self.ends(at(C4, "5C", stock="9C", no_stock=True), Draw())
        assert not self.ends(position(MILLE, "5C", rest="pile"), Draw())

    def test_drawing_what_must_be_a_red_three(self):
        assert self.ends(at(C4, "5C", stock="3H", no_stock=True), Draw())
        assert not self.ends(at(C4, "5C", stock="3H 9C", no_stock=True), Draw())

    def test_the_last_discard(self):
        assert self.ends(position(MILLE, "5C 6C", phase="play", turn=999), Discard("5C"))
        state = position(BANK, "5C 6C", phase="play", rest="pile", reshuffled=1)
        assert self.ends(state, Discard("5C"))
        assert not self.ends(state.replace(reshuffled=0), Discard("5C"))


def test_a_views_json_has_the_answers_where_rules_give_them():
    view = at(C4, "5C", [KINGS, *NINES], pile="2D 8S", no_stock=True).view(0)
    data = json.loads(formats.dumps(view))
    VALIDATORS["view"].validate(data)
    assert data["pile_status"][0] == {
        "ways": ["natural_pair"],
        "is_stopped": False,
        "is_frozen": True,
        "text": str(view.pile_status[0]),
    }
    assert data["to_go_out"] == [None, {"books": 1, "text": "Going out still takes one book."}]
    assert (data["book_kind"], data["is_closed"]) == ([[None, "clean"], []], [[False, False], []])
    assert (data["has_opened"], data["ends_round"]) == ([True, False], ["draw"])
    assert data["laid_points"] == list(view.laid_points)
    assert formats.from_dict(data, PlayerView) == view
    plain = MILLE.with_rules(UnlaidRanks("3 2"), MustUseTopCard())
    assert "pile_status" not in formats.to_dict(GameState.new(plain).view(0))


@pytest.mark.parametrize("draw", [render.text, render.svg])
def test_pictures_show_the_answers_only_where_rules_give_them(draw):
    shown = draw(at(C4, "5C", [KINGS], pile="2D 8S").view(0))
    assert all(words in shown for words in ("is frozen", "clean", "still takes one book"))
    for preset in PRESETS:
        assert "take" not in draw(GameState.new(preset, seed=0).view(0))


class TestARankThatIsNeverLaid:
    @staticmethod
    def table(rank, *demands, **options):
        rule = Remembering((NeverLaid("Never those.", rank), *demands))
        return MILLE.replace(**options).with_rules(rule)

    def test_is_named_before_a_count_of_wilds(self):
        state = position(self.table("9", min_naturals=2), "9C 2C 2D 5C 6C", phase="play")
        assert str(refusal(state, "meld 9C 2C 2D")) == "Never those."

    def test_leaves_no_pair_with_a_wild_if_it_is_the_wild_one(self):
        status = position(self.table("2", take_pile="pair_or_wild"), "5C", pile="9C").pile_status[0]
        assert status.ways == {Take.NATURAL_PAIR}

    def test_is_passed_over_for_a_natural_opening(self):
        variant = self.table("3", LayTopCard("Lay it."), natural_opening=True, take_top="always")
        state = position(variant, "3C 3S 3S KC KD 9C", pile="KS")
        assert "take" in map(str, state.legal_moves())
        status = position(variant, "5C", pile="3S").pile_status[0]
        assert status.is_stopped
        assert "Lay it." in str(status)


@attrs.frozen
class Remembering(Asks):
    remembers = True


def test_no_advice_is_given_for_a_rank_of_which_no_set_is_allowed():
    variant = MILLE.replace(pile_by_lay_off=True).with_rules(UnlaidRanks("3"))
    with pytest.raises(ValueError, match="hrees"):
        position(variant, "3S 3S 9C", phase="play").view(0).plan_lay("3S 3S")


def test_a_set_is_not_advised_where_the_side_has_it_and_cannot_use_it():
    state = at(C4, "5C 6D", NINES, pile="2D 9S")
    assert "set of" not in str(refusal(state, "pile 5C 6D"))


def test_a_rule_is_blamed_if_only_all_its_demands_together_bar_the_move():
    rules = LaidOnlyToGoOut("2 JK"), BooksToGoOut(), Asks((StayIn("Stay in.", before_turn=50),))
    variant = PARTNERSHIP.replace(wild_ranks="2 JK", opening_points=70).with_rules(*rules)
    state = position(variant, "4C 4S 8D KD KS 2C 2S JK", phase="play")
    assert refusal(state, "meld 4C 4S JK").details["rule"] == "laid_only_to_go_out"


def test_what_a_side_lacks_to_open_prints_as_a_sentence():
    view = laying(MILLE.replace(opening_points=45), "7C 7D 7H KC KD KH 4S").view(0)
    views = [view.preview(*view.plan_lay("7C 7D 7H KC KD KH")[:count]) for count in range(3)]
    assert [str(one.to_open[0]) for one in views] == [
        "Opening still takes 1 set and 45 points.",
        "Opening still takes 30 points.",
        "The side has opened.",
    ]
