"""Demands, and the solver that decides them with the options and `refuse_set`."""

import attrs
import pytest

from queens import (
    Game,
    GameState,
    IllegalMoveError,
    InvalidStateError,
    Played,
    QueensError,
    Rank,
    Rule,
    RuleError,
    ScorePad,
    Take,
    formats,
    render,
)
from queens._engine import search
from queens.bots import HeuristicBot
from queens.demands import Books, Demand, PileWaits, StayIn
from queens.rules import (
    BookBonus,
    BooksToGoOut,
    ConcealedBonus,
    LaidOnlyToGoOut,
    MustUseTopCard,
    OpenFromHand,
    UnlaidRanks,
    WildsNeverOutnumber,
)
from queens.tables import canasta, hand_and_foot
from tests.helpers import MILLE, PARTNERSHIP, laying, listed, play, position, refusal, table

FIVES = "5C 5C 5D 5D 5H 5H 5S"
KINGS = "KC KC KD KD KH KH KS"


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    monkeypatch.delattr(search, "Search")


def drawn(variant, hand, sets=(), **fields):
    hands = [hand] + [1] * (variant.players - 1)
    return laying(
        variant, hand, sets, hands=hands, turn=8, history=[Played(8, 0, "draw")], **fields
    )


def laid(state, cards, onto=None):
    return play(state, *map(str, state.view(0).plan_lay(cards, onto)))


class TestLargeHands:
    def test_a_lay_that_leads_out_is_legal_after_black_threes(self):
        sets = ["5C 5H 5H 5S", "8C 8D 8H", "9C 9D 9H 9S", "10C 10D 10H"]
        sets += ["JC JH JH", "KC KC KD", "AD AD AS"]
        hand = "3C 3C 3S 3S 4C 4D 4H 4H 5C 5D 9H 9S 10C 10D 10H 10S JD JD JS KD KH KS AH AH"
        state = drawn(canasta(2), f"{hand} 2C 2D 2H 2S JK", sets)
        state = play(state, "meld 3C 3C 3S", "layoff KH")
        assert laid(state, state.hands[0]).rounds[0].went_out == 0

    def test_a_hand_that_cannot_go_out_is_told_which_rule_bars_it(self):
        sets = ["6C 6H 6S 6S", "8C 8D 8H", "10D 10D 10H", "KD KH KS KS"]
        state = drawn(canasta(2), "3C 3C 3S 9H 9S 2C 2D 2D JK JK", sets)
        with pytest.raises(IllegalMoveError) as caught:
            state.view(0).plan_lay(state.hands[0])
        assert caught.value.details["rule"] in ("books_to_go_out", "laid_only_to_go_out")
        assert "gave_up" not in caught.value.details

    def test_a_plan_may_need_a_second_set_of_a_rank(self):
        sets = ["4C 4C 4D 4D 4H 4H 4S", "2C 2C 2C 2D 2D 2D JK", "6C 6D 6S", "9D 9D 9D"]
        sets += ["10D 10H 10S 10S", "KC KC KD KS", "AC AC AC AH"]
        state = drawn(hand_and_foot(), "6C 6C 6D 6H 9C 10D AS 2H 2S JK JK JK", sets)
        assert laid(state, state.hands[0]).rounds[0].went_out == 0


class TestTheWaiver:
    def test_seven_fives_and_a_discard_go_out(self):
        state = laid(drawn(canasta(), f"{FIVES} 9C"), FIVES)
        result = play(state, "discard 9C").rounds[0]
        assert result.went_out == 0
        assert dict(result.sides[0].bonuses) == {"book_bonus": 500, "concealed_bonus": 100}

    def test_the_seat_must_then_go_out(self):
        state = play(drawn(canasta(), f"{FIVES} 9C"), "meld 5C 5C 5D")
        assert "so you must go out" in str(refusal(state, "discard 9C"))
        variant = MILLE.replace(opening_points=90, rules=[ConcealedBonus(waives_opening=True)])
        state = play(drawn(variant, "5C 5D 5H 6C 6D 2C 9C"), "meld 5C 5D 5H")
        assert refusal(state, "layoff 2C on 5").details["rule"] == "concealed_bonus"

    def test_a_turn_that_relies_on_it_is_saved_and_sampled(self):
        game = Game(drawn(canasta(), f"{FIVES} 9C"))
        game = game.apply(game.state.legal_moves()[0])
        assert formats.loads(formats.dumps(game.state), GameState) == game.state
        for seed in range(5):
            sample = game.state.view(1).sample(seed)
            assert listed(sample, "meld") + listed(sample, "layoff")

    def test_a_pad_accepts_it_only_from_the_side_that_went_out(self):
        pad = ScorePad(canasta(3))
        assert pad.add(sets=[[FIVES], [], []], hands=["", "9", "4"], went_out=0).scores[0] == 735
        with pytest.raises(InvalidStateError, match="short of its opening"):
            pad.add(sets=[[FIVES], [KINGS], []], hands=["9", "", "4"], went_out=1)


@attrs.frozen
class RisingBooks(Rule):
    """Books to go out rise by round."""

    def demands(self, start, side):
        count = min(start.round_number, 2)
        yield Books(f"Your side needs {count} of its sets to be books.", count=count, size=5)


class TestAUsersOwnDemand:
    variant = PARTNERSHIP.replace(rules=[RisingBooks()], max_rounds=3, target=None)

    @pytest.mark.parametrize(("round_number", "may_go_out"), [(1, True), (2, False)])
    def test_the_moves_obey_it(self, round_number, may_go_out):
        state = laying(self.variant, "KS 9C", ["KC KC KD KD"], round_number=round_number)
        assert ("layoff KS" in listed(state)) is may_go_out

    def test_a_pad_obeys_it(self):
        entry = {"sets": [["K K K K K"], []], "hands": ["", "5", "5", "5"], "went_out": 0}
        with pytest.raises(InvalidStateError, match="needs 2 of its sets"):
            ScorePad(self.variant).add(**entry).add(**entry)

    def test_the_printed_rules_state_it(self):
        text = " ".join(render.rules(self.variant).split())
        assert "In round 1: Your side needs 1 of" in text
        assert "In rounds 2 to 3: Your side needs 2 of" in text

    def test_the_bots_play_for_it(self):
        state, bot = GameState.new(self.variant, seed=0), HeuristicBot(0)
        while not state.is_over:
            state = state.apply(bot.choose(state.view(state.to_move)))
        assert all(result.went_out is not None for result in state.rounds)


def test_the_bots_keep_sets_clean_for_many_clean_books():
    variant = PARTNERSHIP.replace(decks=6, rules=[BooksToGoOut(clean=6)])
    state = laying(
        variant, "2C 2D 2H 9C 5D 6S", ["KC KC KD KD KH"], hands=["2C 2D 2H 9C 5D 6S", 1, 1, 1]
    )
    assert "on K" not in str(HeuristicBot(0).choose(state.view(0)))


def test_a_pad_refuses_black_threes_from_a_side_that_did_not_go_out():
    pad, sets = ScorePad(canasta()), [[KINGS, "3C 3C 3S"], ["Q Q Q Q Q Q Q"]]
    assert pad.add(sets=sets, hands=["", "4", "4", "4"], went_out=0).scores == (680, 560)
    with pytest.raises(InvalidStateError, match="must go out in the same turn"):
        pad.add(sets=sets, hands=["4", "", "4", "4"], went_out=1)


def test_a_book_of_one_rank():
    rules = [BooksToGoOut(size=4), BooksToGoOut(size=4, rank="7"), BookBonus(4, 50, rank="7")]
    variant = MILLE.replace(rules=rules)
    error = refusal(laying(variant, "KS", ["KC KD KH", "7C 7D 7H"]), "layoff KS")
    assert (
        str(error) == "Your side needs a set of four sevens to go out. "
        "It would still lack one book of four sevens."
    )
    state = play(laying(variant, "7S", ["KC KC KD KH", "7C 7D 7H"]), "layoff 7S")
    assert state.rounds[0].sides[0].bonuses == (("book_bonus", 50),)


@pytest.mark.parametrize(("strictly", "takes_it"), [(False, True), (True, False)])
def test_wilds_may_have_to_be_strictly_fewer(strictly, takes_it):
    variant = MILLE.replace(rules=[WildsNeverOutnumber(strictly=strictly)])
    assert bool(listed(laying(variant, "2D 9C 5C", ["KC KD 2C"]), "layoff")) is takes_it


class TestPlans:
    def test_cards_from_the_pile_go_down_after_those_that_open(self):
        hands = ["KC KD AC AD AH 5C 8C 9C", 1, 1, 1]
        state = play(GameState.arrange(canasta(), hands=hands, pile="5H 5S 5S KH"), "pile KC KD")
        sets = table(laid(state, "5C 5H 5S 5S AC AD AH"))
        assert sets == ["5C 5H 5S 5S", "KC KD KH", "AC AD AH"]
        with pytest.raises(IllegalMoveError, match="came with the pile"):
            state.view(0).plan_lay("5C 5S 5S")

    @pytest.mark.parametrize("rule", [UnlaidRanks("2"), LaidOnlyToGoOut("2")])
    def test_there_is_none_for_a_wild_that_may_not_be_laid(self, rule):
        state = laying(MILLE.replace(rules=[rule]), "2C 9C 5C 6D", ["KC KD KH"])
        with pytest.raises(IllegalMoveError) as caught:
            state.view(0).plan_lay("2C")
        assert caught.value.details["rule"] == rule.name

    def test_a_natural_opening_leaves_the_turn_a_way_to_finish(self):
        rules = [MustUseTopCard(), OpenFromHand()]
        variant = MILLE.replace(natural_opening=True, take_top="always", rules=rules)
        assert "take" in listed(position(variant, "5C 5D 5H 9C 2C 4D", pile="9D"))
        assert "take" not in listed(position(variant, "5C 5D 5H 6C 6D 6H 4D", pile="9D"))
        assert "take" not in listed(position(variant, "5C 5D 9C 2C 4D", pile="9D"))
        variant = variant.replace(rules=[*rules, BooksToGoOut()])
        state = play(position(variant, "5C 5D 5H 6C 6D 6H 9C 2C 4D 7C", pile="9D"), "take")
        with pytest.raises(IllegalMoveError):
            state.view(0).plan_lay("9C 9D 2C", onto="9")


@attrs.frozen
class Asks(Rule):
    answer: object

    def demands(self, start, side):
        return self.answer


@attrs.frozen
class Breaks(Rule):
    def demands(self, start, side):
        yield Books("Two books.", count=-2)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Asks(None), "gave None from Asks.demands, which must return a list of values"),
        (Asks(StayIn("Stay.")), "which must return a list"),
        (Asks((Demand("Anything."),)), "which must return a list"),
        (Asks((PileWaits("Wait."),)), "Write remembers = True"),
        (Breaks(), "failed in Breaks.demands.*count"),
    ],
)
def test_a_wrong_demand_stops_the_match_from_starting(rule, message):
    with pytest.raises(RuleError, match=message):
        GameState.new(MILLE.replace(rules=[rule]))


def test_a_demand_starts_with_its_sentence():
    with pytest.raises(QueensError, match="starts with its sentence"):
        Books(2)


def test_a_seat_may_have_to_stay_in_until_a_turn():
    variant = MILLE.replace(rules=[Asks((StayIn("Not yet.", before_turn=6),))])
    assert str(refusal(laying(variant, "KC KD KH", turn=4), "meld KC KD KH")) == "Not yet."
    assert listed(laying(variant, "KC KD KH", turn=6), "meld")


@attrs.frozen
class NoWildPairs(Rule):
    def refuse_take(self, view, side, way):
        assert view.seat is None
        is_barred = way is Take.PAIR_WITH_WILD and view.pile[-1].rank is Rank.KING
        return "Kings need a natural pair." if is_barred else None


def test_refuse_take_bars_one_way_of_taking():
    variant = PARTNERSHIP.replace(rules=[NoWildPairs()])
    state = position(variant, "KC KD 2C 9C", ["5C 5D 5H"], pile="KH")
    assert listed(state, "pile") == ["pile KC KD"]
    assert str(refusal(state, "pile KC 2C")) == "Kings need a natural pair."
