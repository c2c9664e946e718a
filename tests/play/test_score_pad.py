import json
import pickle
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.own_rules import HOUSE
from queens import (
    Card,
    GameState,
    InvalidStateError,
    ParseError,
    QueensError,
    Rank,
    ScorePad,
    formats,
    render,
    score_round,
    tables,
)
from queens.bots import GreedyBot, RandomBot
from queens.rules import (
    BooksToGoOut,
    ConcealedBonus,
    LoserDeals,
    OpeningByScore,
    UnlaidRanks,
    WildsNeverOutnumber,
    WinBy,
)
from queens.testing import variants
from tests.engine.test_own_rules import calling
from tests.formats.test_documents import FROZEN, VALIDATORS
from tests.gallery import TABLES
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO

EMPTY = ScorePad(MILLE.replace(target=300))
ONE = EMPTY.add(sets=[["7 7 7"], ["Q Q QS"]], hands=["5 JD", ""], went_out=1)
WON = ONE.add(sets=[[], ["K K K K 2"]], hands=["J", ""], went_out=1)
SEVENS = {"sets": [["7 7 7"], []], "hands": ["", "3"], "went_out": 0}
OUT = {"sets": [["7 kings", "5 5 5"], []], "hands": ["", "4", "4", "4"], "went_out": 0}
BLOCKED = {"hands": ["4", "4"], "went_out": None}


def test_it_keeps_a_running_score():
    assert [(pad.scores, pad.winners, len(pad.rounds)) for pad in (EMPTY, ONE, WON)] == [
        ((0, 0), (), 0),
        ((-40, 240), (), 1),
        ((-50, 300), (1,), 2),
    ]
    assert repr(ONE) == "<ScorePad after 1 round: scores (-40, 240)>"


def test_it_is_a_value():
    assert WON.undo() == ONE != WON
    for twin in (pickle.loads(pickle.dumps(WON)), formats.loads(formats.dumps(WON), ScorePad)):
        assert (twin, hash(twin), twin.undo().undo()) == (WON, hash(WON), EMPTY)


def test_its_sheet_says_who_went_out_on_that_sides_row():
    assert render.score_sheet(WON, names=["North", "South"]).splitlines() == [
        "Round  Side   Sets  Held  Bonus  Score  Total  Out",
        "    1  North    15   -55      0    -40    -40",
        "       South   240     0      0    240    240  South",
        "    2  North     0   -10      0    -10    -50",
        "       South    60     0      0     60    300  South",
        "South won the match.",
    ]
    assert render.score_sheet(EMPTY).count("0") == 3


@pytest.mark.parametrize(
    ("cards", "points"),
    [
        ("Q Q Q Q Q Q", 60),
        ("Q Q Q Q Q Q QS QS", 2 * 260),
        ("q, queen, Q♠ two", 140),
        ([Rank.SEVEN, 7, "7S"], 15),
        ("J J JD", 70),
    ],
)
def test_a_bare_rank_is_a_card_with_no_value_of_its_own(cards, points):
    result = score_round(MILLE, sets=[[cards], []], hands=["3", "3"], went_out=None)
    assert result.sides[0].sets == points


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: EMPTY.add(sets=[["Q Q Q Q"], []], hands=["", "Q Q Q"], went_out=0),
            "more queens .* Write QS",
        ),
        (
            lambda: EMPTY.add(sets=[[], []], hands=["", "JK"], went_out=0),
            "more jokers",
        ),
        (lambda: EMPTY.add(sets=[["7 7 8"], []], hands=["", "3"], went_out=0), "impossible set"),
        (
            lambda: EMPTY.add(sets=[[], []], hands=["", "1"], went_out=0),
            "neither a rank nor a card",
        ),
        (
            lambda: EMPTY.add(sets=[[], []], hands=["", "3"], went_out=0, exact_cut=0, dealer=1),
            "dealer",
        ),
        (lambda: WON.add(sets=[[], []], hands=["", "3"], went_out=0), "match is over"),
        (lambda: EMPTY.add(sets=[[], []], hands=["", "3"], went_out=None), "did not go out"),
        (lambda: EMPTY.add(**SEVENS, extra=[5]), "extra needs one entry for each of the 2 sides"),
        (lambda: EMPTY.add(**SEVENS, extra=[5, "5"]), "extra: a score must be a whole number"),
        (lambda: ScorePad(MILLE, scores=[5]), "scores needs one entry"),
        (lambda: EMPTY.correct(1, **SEVENS), "no round to correct"),
        (lambda: WON.correct(0, **SEVENS), "round_number must be .* from 1 to 2"),
        (lambda: WON.correct(1, **SEVENS, extra=[300, 0]), "won in round 1. Undo"),
        (EMPTY.undo, "no round to undo"),
        (lambda: ScorePad("mille"), "must be a Variant"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(QueensError, match=message):
        call()


def test_the_deal_passes_left_of_whoever_cut_exactly():
    cards = {"sets": [["4 4 4"], [], []], "hands": ["", "3", "3"], "went_out": 0}
    pad = ScorePad(SOLO).add(**cards).add(**cards, exact_cut=2).add(**cards)
    assert [round["dealer"] for round in formats.to_dict(pad)["rounds"]] == [0, 2, 0]
    assert pad.scores == (45, -15, 85)


def test_users_rules_score_and_name_the_winners():
    cards = {"sets": [["K K K"], ["QS Q Q"]], "hands": ["", "QS", "3", "3"], "went_out": 0}
    assert ScorePad(HOUSE).add(**cards).rounds[0].sides[1].bonuses == (("caught_queen", -100),)
    cards["hands"][1] = "3"
    pad = ScorePad(TABLES["queens_with_blocking"].replace(target=30)).add(**cards)
    assert (pad.scores, pad.winners) == ((30, 110), (0,))


def as_written(cards):
    return " ".join(map(str, cards))


def check_pad_follows(variant, seed):
    """Play the first rounds of a match, and enter each on a pad as the cards lie."""
    state, pad = GameState.new(variant, seed=seed), ScorePad(variant)
    bot = (GreedyBot if seed % 2 else RandomBot)(seed=seed)
    while not state.is_over and len(pad.rounds) < 2:
        state = state.apply(bot.choose(state.view(state.to_move)))
        if len(state.rounds) > len(pad.rounds):
            sides = state.rounds[-1].sides
            pad = pad.add(
                sets=[[as_written(laid.cards) for laid in side] for side in state.sets],
                hands=map(as_written, state.hands),
                aside=map(as_written, state.aside),
                went_out=state.rounds[-1].went_out,
                dealer=state.dealer,
                exact_cut=state.dealer if any(side.cut_bonus for side in sides) else None,
                concealed=any("concealed_bonus" in dict(side.bonuses) for side in sides),
            )
    assert (pad.rounds, pad.scores, pad.winners) == (state.rounds, state.scores, state.winners)


@settings(max_examples=60)
@given(
    variants(shelf=True, turn_limit=60) | st.sampled_from([*TABLES.values()]), st.integers(0, 999)
)
def test_it_accepts_every_round_that_is_played_and_scores_it_alike(variant, seed):
    check_pad_follows(variant, seed)


def test_a_foot_may_hold_a_joker_that_would_be_laid_aside():
    variant = MILLE.replace(foot_size=2, jokers_per_deck=1, aside_cards="JK")
    cards = {"sets": [["7 7 7"], []], "hands": ["", "5 6 JK"], "went_out": 0}
    held = 10 + variant.value(Card(Rank.JOKER))
    assert score_round(variant, **cards, aside=["a joker", ""]).sides[1].held == held
    with pytest.raises(InvalidStateError, match="more jokers than the deck has"):
        score_round(variant, **cards, aside=["JK JK", ""])


class TestConcealed:
    PAD = ScorePad(tables.canasta())

    def test_it_earns_the_bonus(self):
        plain, concealed = self.PAD.add(**OUT), self.PAD.add(**OUT, concealed=True)
        assert (plain.scores, concealed.scores) == ((680, -10), (780, -10))
        assert plain.correct(1, **OUT, concealed=True) == concealed == reloaded(concealed)
        assert score_round(tables.canasta(), **OUT, concealed=True) == concealed.rounds[0]
        assert "concealed" not in formats.to_dict(plain)["rounds"][0]

    def test_a_side_that_is_out_with_less_than_its_opening_can_only_have_been(self):
        pad = self.PAD.add(**OUT | {"sets": [["7 fives"], []]})
        assert ("concealed_bonus", 100) in pad.rounds[0].sides[0].bonuses

    def test_the_rules_book_is_still_needed(self):
        variant = MILLE.with_rules(ConcealedBonus(book=4))
        assert score_round(variant, **SEVENS, concealed=True).sides[0].bonuses == ()

    def test_somebody_must_have_gone_out(self):
        with pytest.raises(InvalidStateError, match="nobody went out"):
            self.PAD.add(sets=[[], []], hands=["4", "4", "4", "4"], went_out=None, concealed=True)


class TestALaterRound:
    PAD = ScorePad(tables.hand_and_foot(2), scores=[900, 400], round_number=3)

    def test_it_has_that_rounds_opening(self):
        with pytest.raises(InvalidStateError, match="60 points short"):
            self.PAD.add(sets=[["A A A"], []], **BLOCKED)

    def test_the_match_ends_after_its_last_round(self):
        pad = self.PAD.add(sets=[["six aces"], []], **BLOCKED)
        assert (pad.winners, pad.undo(), reloaded(pad)) == ((), self.PAD, pad)
        assert pad.add(sets=[[], []], **BLOCKED).winners == (0,)

    def test_rounds_go_by_their_own_numbers(self):
        pad = self.PAD.add(sets=[[], []], **BLOCKED)
        assert render.score_sheet(pad).splitlines()[3].split()[0] == "3"
        assert pad.correct(3, sets=[["six aces"], []], **BLOCKED).scores == (1015, 395)
        with pytest.raises(QueensError, match="round_number"):
            pad.correct(1, sets=[[], []], **BLOCKED)
        with pytest.raises(QueensError, match="round_number"):
            ScorePad(tables.hand_and_foot(), round_number=5)


def test_a_saved_pad_is_checked():
    data = json.loads((FROZEN / "score_pad.json").read_text())
    assert formats.from_dict(data, ScorePad) == WON
    data["rounds"][1]["went_out"] = 0
    with pytest.raises(QueensError, match=r"^rounds\[1\]: Seat 0 went out"):
        formats.from_dict(data, ScorePad)


def reloaded(pad):
    VALIDATORS["score_pad"].validate(formats.to_dict(pad))
    return formats.loads(formats.dumps(pad), ScorePad)


def test_it_starts_from_totals_carried_over():
    start = ScorePad(EMPTY.variant, scores=[290, -20])
    pad = start.add(**SEVENS)
    assert (pad.scores, pad.winners, pad.undo()) == ((320, -25), (0,), start)
    assert (reloaded(start), reloaded(pad)) == (start, pad)
    assert render.score_sheet(pad).splitlines()[1].split() == ["Seat", "0", "290"]
    assert ScorePad(EMPTY.variant, scores=[0, 0]) == EMPTY


def test_points_are_written_in_by_side():
    pad = EMPTY.add(**SEVENS, extra=[0, -50])
    assert (pad.scores, pad.rounds[0].sides[1].bonuses) == ((30, -55), (("written in", -50),))
    assert "written in -50" in render.score_sheet(pad)
    assert reloaded(pad) == pad
    assert EMPTY.add(**SEVENS, extra=[0, 0]) == EMPTY.add(**SEVENS)


def test_points_written_in_count_towards_the_win():
    pad = ScorePad(EMPTY.variant.replace(rules=[WinBy(100)]))
    assert pad.add(**SEVENS, extra=[270, 0]).winners == (0,)
    assert pad.add(**SEVENS, extra=[270, 250]).winners == ()


def test_a_corrected_pad_is_the_pad_that_had_no_mistake():
    start = ScorePad(MILLE.replace(rules=[LoserDeals()]), scores=[10, 20])
    wrong = {"sets": [[], ["7 7 7"]], "hands": ["3", ""], "went_out": 1}
    pad = start.add(**wrong).add(**SEVENS, extra=[1, 2]).add(**SEVENS, exact_cut=0)
    right = start.add(**SEVENS).add(**SEVENS, extra=[1, 2]).add(**SEVENS, exact_cut=0)
    assert pad.correct(1, **SEVENS) == reloaded(pad).correct(1, **SEVENS) == right
    assert [entry["dealer"] for entry in formats.to_dict(right)["rounds"]] == [0, 1, 0]


def test_a_correction_can_take_back_a_win():
    pad = WON.correct(1, **SEVENS)
    assert (pad.scores, pad.winners) == ((20, 55), ())


def test_a_correction_checks_the_later_rounds_again():
    pad = ScorePad(MILLE.replace(rules=[OpeningByScore([100], [15, 90])]))
    with pytest.raises(InvalidStateError, match=r"round 2 cannot be scored: .* 75 points short"):
        pad.add(**SEVENS).add(**SEVENS).correct(1, **SEVENS, extra=[100, 0])


@pytest.mark.parametrize(
    ("rule", "sets", "message"),
    [
        (BooksToGoOut(), [["K K K"], []], "Seat 0 went out, but a house rule .* of seven"),
        (UnlaidRanks(), [["K K K"], ["3 3 3"]], r"sets\[1\]: .*'unlaid_ranks'.* never laid"),
        (WildsNeverOutnumber(), [["K 2 2"], []], r"sets\[0\]: .* more wilds than natural"),
    ],
)
def test_a_round_that_breaks_a_rule_is_refused(rule, sets, message):
    variant = MILLE.replace(rules=[rule])
    for score in (ScorePad(variant).add, partial(score_round, variant)):
        with pytest.raises(InvalidStateError, match=message):
            score(sets=sets, hands=["", "5"], went_out=0)


def test_no_book_is_needed_in_a_blocked_round_or_to_go_out_by_banking():
    variant = MILLE.replace(jokers_per_deck=2, jokers="banked", hand_size=2, rules=[BooksToGoOut()])
    assert score_round(variant, sets=[["K K K"], []], hands=["5", "5"], went_out=None)
    assert score_round(variant, sets=[["JK JK JK"], []], hands=["", "5"], went_out=0)


def test_a_suit_that_matters_only_beside_the_others_is_asked_for():
    def score(end, side):
        return 50 * any(len({card.suit for card in laid.cards}) == 4 for laid in end.sets[side])

    with pytest.raises(ParseError, match=r"^sets\[0\]: .* each king"):
        ScorePad(MILLE.replace(rules=[calling("score", score)])).add(
            sets=[["K K K K"], []], hands=["", "5"], went_out=0
        )


@pytest.mark.parametrize(
    ("options", "sets", "message"),
    [
        ({}, [[], ["K K K"]], r"Seat 0 went out, but sets\[0\] is empty"),
        ({"opening_points": 50}, [["A A A A"], ["K K K"]], r"sets\[1\] is 20 points short"),
        ({"opening_sets": 2}, [["K K K"], []], r"sets\[0\] is 1 set short"),
    ],
)
def test_a_round_that_could_not_end_so_is_refused_but_still_opens(options, sets, message):
    variant, cards = MILLE.replace(**options), {"sets": sets, "hands": ["", "3"], "went_out": 0}
    for score in (ScorePad(variant).add, partial(score_round, variant)):
        with pytest.raises(InvalidStateError, match=message):
            score(**cards)
    data = formats.to_dict(ScorePad(MILLE).add(sets=sets, hands=["3", "3"], went_out=None))
    data["variant"] |= options
    data["rounds"][0] |= {"went_out": 0, "hands": [[], ["3C"]]}
    assert formats.to_dict(formats.from_dict(data, ScorePad)) == data


def test_a_side_may_be_out_with_only_banked_jokers():
    result = score_round(BANK.replace(players=2), sets=[["JK"], []], hands=["", "3"], went_out=0)
    assert result.sides[0].sets == BANK.value("JK")


def test_one_round_alone_is_held_to_the_opening_of_the_first():
    variant = MILLE.replace(rules=[OpeningByScore()])
    with pytest.raises(InvalidStateError, match=r"35 points short.* on a ScorePad"):
        score_round(variant, **SEVENS)
    assert ScorePad(variant, scores=[-5, 0]).add(**SEVENS).scores == (25, -5)
    with pytest.raises(InvalidStateError, match="35 points short"):
        ScorePad(variant).add(**SEVENS)


def entered(hand, sets=("4 4 4",)):
    pad = ScorePad(PARTNERSHIP.replace(players=2, wild_ranks="2 JK"))
    [entry] = formats.to_dict(pad.add(sets=[sets, []], hands=["", hand], went_out=0))["rounds"]
    groups = [entry["hands"][1], *(one["cards"] for one in entry["sets"][0])]
    return [" ".join(card if card in ("QS", "JK") else card[:-1] for card in one) for one in groups]


@pytest.mark.parametrize(
    ("called", "cards"),
    [
        ("3 queens", "Q Q Q"),
        ("two kings", "K K"),
        ("2 jokers", "JK JK"),
        ("Two 7’s, an ace and one joker", "7 7 A JK"),
        ("5 9 2 queens of spades", "5 9 QS QS"),
        ("2 joker", "2 JK"),
        ("4 QS", "4 QS"),
        ("10 Js", "10 J"),
        ("k a", "K A"),
        ("2, qs", "QS 2"),
        ("2 JKs and the queen of spades.", "QS JK JK"),
        ("4 A joker", "4 A JK"),
        ("a, king", "K A"),
    ],
)
def test_a_hand_as_it_is_called_out(called, cards):
    assert entered(called)[0] == cards


def test_a_set_is_read_in_the_one_way_that_makes_it_a_set():
    sets = ["3 Ks", "two sevens and a joker", "a a joker"]
    assert entered("3", sets)[1:] == ["7 7 JK", "K K K", "A A JK"]


@pytest.mark.parametrize(
    ("called", "message"),
    [
        ("a 7", "may mean 'A 7' or '7'"),
        ("A joker", "may mean 'A JK' or 'JK'"),
        ("a king", "may mean 'A K' or 'K'"),
        ("A king", "may mean 'A K' or 'K'"),
        ("5 and a joker", "may mean '5 A JK' or '5 JK'"),
        ("3 Qs", "may mean '3 QS' or 'Q Q Q'"),
        ("two 7s", "may mean '2 7S' or '7 7'"),
        ("2 Qs 5", "may mean '2 QS 5' or 'Q Q 5'"),
        ("2 qs", "may mean '2 QS' or 'Q Q'"),
        ("3 3s", "may mean '3 3S' or '3 3 3'"),
        ("a k", "may mean 'A K' or 'K'"),
        ("two K", "may mean '2 K' or 'K K'"),
        ("a 5 a 9", "may mean 'A 5 A 9', .* or '5 9'"),
        ("FIVE AND A KING", "may mean '5 A K' or '5 K'"),
        ("7 7s and a 2", "or '7 7 7 7 7 7 7 2'"),
        ("queens", "Say how many"),
        ("3 4 kings queens", "Say how many, as in '3 queens'"),
        ("40 kings", "'40' is neither a rank nor a card"),
        ("a 5 " * 7, "too many ways"),
        pytest.param("7;" * 500_000, "limit of 2,000 characters", id="a megabyte"),
    ],
)
def test_a_hand_that_could_be_two_is_refused(called, message):
    with pytest.raises(ParseError, match=message):
        entered(called)


def test_threes_by_their_color():
    def scored(hand, aside, variant=None):
        pad = ScorePad(variant or tables.hand_and_foot(2))
        return pad.add(sets=[[], []], hands=[hand, "4"], aside=[aside, ""], went_out=None).rounds

    in_words = scored("2 black threes, red three, 5", "two red threes")
    assert in_words == scored("3C 3S 3D 5", "3H 3H")
    with pytest.raises(InvalidStateError, match="more red threes than the deck has"):
        scored("red three", "6 red threes")
    with pytest.raises(ParseError, match="not worth the same: 3C 3S"):
        scored("black three", "", tables.hand_and_foot(2).replace(values={"3S": 50}))
